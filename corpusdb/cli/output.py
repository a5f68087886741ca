"""Print a command's table."""

import sys
from collections.abc import Callable

from corpusdb.errors import CorpusdbError
from corpusdb.progress import log
from corpusdb.table import PREVIEW_ROWS, Table


def is_terminal(format: str) -> bool:
    """Whether a person is reading the table on a screen."""
    return format == "table" and sys.stdout.isatty()


def show(table: Table, format: str) -> None:
    """Print the rows to stdout, and the notes to stderr."""
    if format != "parquet":
        sys.stdout.writelines(table.render_batches(format))
    elif sys.stdout.isatty():
        raise CorpusdbError("Parquet is not text. Send it to a file: --format parquet > results.parquet")
    else:
        table.write_parquet(sys.stdout.buffer)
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
