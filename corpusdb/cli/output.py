"""Print a command's table."""

import sys
from collections.abc import Callable

from corpusdb.errors import CorpusdbError
from corpusdb.progress import log
from corpusdb.table import PREVIEW_ROWS, Table

_WRITERS = {"parquet": Table.write_parquet, "xlsx": Table.write_xlsx}


def check_printable(format: str) -> None:
    """Refuse to print a binary format to a terminal."""
    if format in _WRITERS and sys.stdout.isatty():
        raise CorpusdbError(f"The format {format} is not text. Send it to a file: --format {format} > results.{format}")


def is_terminal(format: str) -> bool:
    """Whether a person is reading the table on a screen."""
    return format == "table" and sys.stdout.isatty()


def show(table: Table, format: str) -> None:
    """Print the rows to stdout, and the notes to stderr."""
    if format in _WRITERS:
        _WRITERS[format](table, sys.stdout.buffer)
    else:
        sys.stdout.writelines(table.render_batches(format))
    sys.stdout.flush()
    for note in table.notes:
        log.info("%s", note)


def no_more_than_shown(make: Callable[..., Table], format: str, limit: int | None) -> Table:
    """Call `make` for only the rows to be printed. Without a limit, a terminal gets a long table's first rows."""
    if limit is not None or not is_terminal(format):
        return make(limit=limit)
    table = make(limit=2 * PREVIEW_ROWS + 1)
    if len(table) <= 2 * PREVIEW_ROWS:
        return table
    table.notes.insert(0, f"The first {PREVIEW_ROWS} rows. See more with --limit or --format csv.")
    return table.head(PREVIEW_ROWS)
