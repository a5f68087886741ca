"""The files that the workbench offers: those that commands write, and any page's table."""

from collections.abc import Callable
from pathlib import Path

from corpusdb.table import Table
from corpusdb.web import colleagues, entries
from corpusdb.web.declarations import Download
from corpusdb.web.forms import HITS


def _write_csv(table: Table, path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the byte order mark to read UTF-8
        file.writelines(table.render_batches("csv"))


def _write_latex(table: Table, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(table.render_batches("latex"))


TABLE_FORMATS: dict[str, Callable[[Table, Path], None]] = {
    "csv": _write_csv,
    "xlsx": Table.write_xlsx,
    "tex": _write_latex,
}

DOWNLOADS = {
    "report": Download("report", HITS, "by", suffixes="html"),
    "entry": Download("entry", HITS, suffixes="md json xml"),
    "plot": Download(
        "trends",
        "targets by corpus where sampling_unit sense forms ignore_senses unit pos min_count stop_words",
        "title legend size greyscale",
        labels={"legend": "Names for the lines", "size": "Width"},
        suffixes="pdf svg png",
        into="plot",
    ),
    **entries.DOWNLOADS,
    **colleagues.DOWNLOADS,
}
