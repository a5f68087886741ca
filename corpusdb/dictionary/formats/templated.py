"""Write a dictionary by a template: as TEI Lex-0, LIFT, Markdown or HTML."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from string import ascii_lowercase
from typing import TextIO

import jinja2

from corpusdb.dictionary.formats import sheet, tei
from corpusdb.dictionary.formats.ids import Ids, as_xml_id
from corpusdb.dictionary.model import Entry, Sense, Title
from corpusdb.rendering import markdown_text

_TEMPLATES = Path(__file__).parent.parent / "templates"
# What would begin a list, a heading or a rule at the start of a line of Markdown, or close a heading at its end.
_BLOCK_MARK = re.compile(r"^(?=[-+#=])|^\d+(?=[.)](?: |$))|(?<= )(?=#+$)")


def template_writer(ending: str) -> Callable[[Iterable[Entry], Title, TextIO], None]:
    def write(entries: Iterable[Entry], title: Title, file: TextIO) -> None:
        environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(_TEMPLATES),
            undefined=jinja2.StrictUndefined,
            # Every value is escaped, so that no text is read as markup.
            autoescape=ending != ".md",
            finalize=_as_markdown if ending == ".md" else None,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        environment.filters |= {
            "unique_id": Ids().unique,
            "xml_id": as_xml_id,
            "language_tag": tei.language_tag,
            "citation_parts": tei.citation_parts,
            "joined": sheet.joined,
            "numbered": _numbered,
            "outline": _outline,
            "facts": _facts,
        }
        template = environment.get_template(f"dictionary{ending}")
        file.writelines(template.generate(title=title, families=_families(entries)))

    return write


def _as_markdown(value: object) -> str:
    return _BLOCK_MARK.sub(r"\g<0>\\", markdown_text(str(value)))


def _families(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """Each main entry, followed by its subentries."""
    family: list[Entry] = []
    for entry in entries:
        if family and not entry.main_entry:
            yield family
            family = []
        family.append(entry)
    yield from filter(None, [family])


def _numbered(senses: list[Sense], above: str = "") -> Iterator[tuple[str, Sense]]:
    """Each of these senses with the number that a dictionary prints: 2 at the top, 2a under 2, and 2a1 under that."""
    for index, sense in enumerate(senses):
        letters = ascii_lowercase[index % 26] * (1 + index // 26)
        yield above + (letters if above[-1:].isdigit() else str(index + 1)), sense


def _outline(senses: list[Sense], above: str = "", depth: int = 0) -> Iterator[tuple[str, Sense, int]]:
    """Every sense and subsense in reading order, with its number and its depth."""
    for number, sense in _numbered(senses, above):
        yield number, sense, depth
        yield from _outline(sense.subsenses, number, depth + 1)


def _facts(sense: Sense) -> list[tuple[str, str]]:
    """What a reader is told about a sense beside its definition and examples, as headings with their text."""
    facts = {
        "translations": ", ".join(each.text for each in sense.translations),
        "note": sense.note,
        **sense.details,
        **{kind: ", ".join(getattr(sense, kind)) for kind in ("patterns", "collocates", "synonyms")},
    }
    return [(kind.replace("_", " ").capitalize(), text) for kind, text in facts.items() if text]
