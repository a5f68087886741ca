"""The templates, styles and script that the report and the workbench share."""

import re
from pathlib import Path

import jinja2

from corpusdb import __version__
from corpusdb.rendering import printable_lines
from corpusdb.report import charts

TEMPLATES = Path(__file__).parent / "templates"
_CLINGS = re.compile(r"""[.,;:!?)\]}”…、。，]|["'’»«“](\W|$)|['’]s\b|-\w""")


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
    jinja.filters |= {"count": "{:,}".format, "decimal": decimal, "spaced": spaced}
    jinja.globals |= {"version": __version__, "charts": charts}
    return jinja


def stylesheet(own: Path) -> str:
    """A page's CSS: the shared styles, the file `own`, and a class for each colour of the palette."""
    colours = "".join(f".c{number} {{ --colour: {shade}; }}\n" for number, shade in enumerate(charts.PALETTE))
    return _joined(TEMPLATES / "parts.css", own) + colours


def script(own: Path) -> str:
    """A page's JavaScript: the shared script, followed by the file `own`."""
    return _joined(TEMPLATES / "parts.js", own)


def decimal(value: float) -> str:
    return f"{value:,.1f}" if abs(value) >= 1 else f"{value:.2f}"


def spaced(right: str) -> str:
    """The text on the right of a match, with a space before it unless it begins with closing punctuation."""
    return right if _CLINGS.match(right) else " " + right


def _joined(*files: Path) -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in files)
