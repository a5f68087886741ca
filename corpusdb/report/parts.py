"""The templates, styles and script that the report and the workbench share."""

import re
import unicodedata
from collections import Counter
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from corpusdb import __version__
from corpusdb.rendering import printable_lines
from corpusdb.report import charts
from corpusdb.table import Row

TEMPLATES = Path(__file__).parent / "templates"
_CLINGS = re.compile(r"""[.,;:!?)\]}”…、。，]|["'’»«“](\W|$)|['’]s\b|-\w|%|[\u3040-\u9fff]""")
_OPENS = re.compile(r"""([(\[{$£€¿¡„「\u3040-\u9fff、。，]|(^|\s)["'“‘«»]|\w-)$""")


def environment(*folders: Path) -> jinja2.Environment:
    """A Jinja environment with HTML escaping, which looks in `folders` and then among the shared templates."""
    jinja = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable_lines(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters |= {"count": "{:,}".format, "decimal": decimal, "sides": sides, "direction": direction}
    jinja.globals |= {"version": __version__, "charts": charts}
    return jinja


def stylesheet(own: Path) -> str:
    """A page's CSS: the shared styles, the file `own`, and a class for each colour of the palette."""
    colours = "".join(f".c{number} {{ --colour: {shade}; }}\n" for number, shade in enumerate(charts.PALETTE))
    return _joined(TEMPLATES / "parts.css", own) + colours


def script(*own: Path) -> str:
    """A page's JavaScript: the shared script, followed by the files `own`."""
    return _joined(TEMPLATES / "parts.js", *own)


def decimal(value: float) -> str:
    return f"{value:,.1f}" if abs(value) >= 1 else f"{value:.2f}"


def sides(line: Row) -> tuple[Markup, Markup]:
    """A line's `left` and `right` as HTML, with any `marks`, and a space beside the match where the source has one.

    That is read from the line's `sentence`. If there is none, or it ends there, punctuation decides.
    """
    sentence = line.get("sentence") or {"left": "", "right": ""}
    is_left_apart = sentence["left"][-1].isspace() if sentence["left"] else not _OPENS.search(line["left"])
    is_right_apart = sentence["right"][0].isspace() if sentence["right"] else not _CLINGS.match(line["right"])
    return _marked(line, "left") + " " * is_left_apart, " " * is_right_apart + _marked(line, "right")


def direction(line: Row) -> str:
    """`rtl` if most of a line's letters are written from right to left, or else `ltr`.

    A browser would go by the first letter, which in a concordance line may well be part of a foreign name.
    """
    kinds = Counter(map(unicodedata.bidirectional, line["left"] + line["match"] + line["right"]))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"


def _marked(line: Row, side: str) -> Markup:
    text, html, at = line[side], Markup(), 0
    for mark in line.get("marks", ()):
        if mark["side"] == side and mark["start"] >= at:
            before, word = text[at : mark["start"]], text[mark["start"] : mark["stop"]]
            html += Markup("{}<mark>{}</mark>").format(printable_lines(before), printable_lines(word))
            at = mark["stop"]
    return html + escape(printable_lines(text[at:]))


def _joined(*files: Path) -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in files)
