"""One HTML page that needs no other file and no network."""

import base64
import hashlib
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from corpusdb import provenance
from corpusdb.explore.behind import sketch_row
from corpusdb.files import whole_file
from corpusdb.report import parts
from corpusdb.senses.outputs import output_path

_SEAL = b"\n<!-- sha256 "


def file_stem(target: str) -> str:
    """A target as the name of a file, with hyphens in place of spaces and punctuation."""
    return re.sub(r"[\s\x00-\x2f:-@\[-^`{-\x7f]+", "-", target).strip("-")[:60] or "report"


def page_path(target: str, output: str | Path | None, overwrite: bool) -> Path:
    """The report's path: `output`, or else TARGET.html. An earlier report may be replaced if nobody has edited it."""
    path = Path(f"{file_stem(target)}.html" if output is None else output).expanduser()
    page = path.read_bytes() if path.is_file() else b""
    is_unedited = page == _sealed(page.rpartition(_SEAL)[0])
    output_path(path, [".html", ".htm"], "A report is a web page.", overwrite or is_unedited)
    return path


def _sealed(page: bytes) -> bytes:
    """Append the page's checksum as an HTML comment, so that a later edit can be detected."""
    return page + _SEAL + hashlib.sha256(page).hexdigest().encode() + b" -->\n"


def write_page(path: Path, contents: dict[str, Any]) -> None:
    """Fill the template with the values of `page_contents`, and write it."""
    script = parts.script(parts.TEMPLATES / "page.js")
    template = parts.environment().get_template("page.html")
    page = template.render(
        script=Markup(script),
        script_sha256=Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()),
        style=Markup(parts.stylesheet(parts.TEMPLATES / "page.css")),
        lines_url=lambda **filters: "#" + urlencode(filters),
        line_url=lambda position, length=None: f"#line={position}",
        sketch_row=sketch_row,
        made_by=str(provenance.current.get()),
        **contents,
    )
    with whole_file(path) as draft:
        draft.write_bytes(_sealed(page.encode()))
