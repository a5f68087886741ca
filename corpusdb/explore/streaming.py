"""Reading a temporary table in parts, so that other SQL can run between them."""

from collections.abc import Iterator
from itertools import count

import pyarrow as pa

from corpusdb.store.sql import Sql, identifier

BATCH_ROWS = 250_000


def table_batches(sql: Sql, name: str) -> Iterator[pa.Table]:
    """The table's rows in order. There is at least one batch."""
    text = f"FROM {identifier(name)} WHERE rowid >= $first AND rowid < $first + $size"
    for first in count(0, BATCH_ROWS):
        rows = sql.query(text, {"first": first, "size": BATCH_ROWS})
        yield rows
        if len(rows) < BATCH_ROWS:
            return
