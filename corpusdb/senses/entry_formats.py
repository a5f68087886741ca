"""Writing a drafted entry as Markdown, JSON or TEI Lex-0."""

import html
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2

from corpusdb.files import whole_file
from corpusdb.rendering import markdown_text, printable

_TEMPLATES = Path(__file__).parent / "templates"
# What would begin a list, a heading or a rule at the start of a line of Markdown, or close a heading at its end.
_BLOCK_MARK = re.compile(r"^(?=[-+#=])|^\d+(?=[.)](?: |$))|(?<= )(?=#+$)")
# Every value in a template is escaped, so that corpus text is never read as markup.
_ESCAPES: dict[str, Callable[[str], str]] = {
    ".md": lambda text: _BLOCK_MARK.sub(r"\g<0>\\", markdown_text(text)),
    ".xml": lambda text: html.escape(re.sub("[\ufffe\uffff]", "", text)),
}


def write_entry(entry: dict[str, Any], path: Path) -> None:
    """Write the entry in the format that the file's ending names."""
    suffix = path.suffix.lower()
    if suffix == ".json":
        text = json.dumps(entry, ensure_ascii=False, indent=2) + "\n"
    else:
        environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(_TEMPLATES),
            undefined=jinja2.StrictUndefined,
            finalize=lambda value: _ESCAPES[suffix](printable(str(value))),
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        # A headword may be a query, with characters that an XML id does not allow.
        identifier = "entry." + re.sub(r"[^A-Za-z0-9À-ÖØ-öø-˿Ͱ-ͽͿ-῿぀-퟿]+", "-", entry["headword"])
        text = environment.get_template(f"entry{suffix}").render(entry, id=identifier)
    with whole_file(path) as draft:
        draft.write_text(text, encoding="utf-8")
