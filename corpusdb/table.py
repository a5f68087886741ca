"""The one tidy table that every command returns."""

from __future__ import annotations

import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import lazy_loader

from corpusdb import rendering

if TYPE_CHECKING:
    import pyarrow as pa
else:  # --help loads this module, and need not wait for Arrow
    pa = lazy_loader.load("pyarrow")

PREVIEW_ROWS = 40
BATCH_ROWS = 50_000
MAX_HELD_BYTES = 32_000_000


class Table:
    """Rows of results. `notes` say how to read them, and hold averages, which are never rows.

    total: for a page of a concordance, the number of lines on all its pages. None if they were not counted.
    """

    total: int | None = None

    def __init__(self, rows: pa.Table | list[dict[str, Any]], notes: Sequence[str] = ()) -> None:
        self._held = rows if isinstance(rows, pa.Table) else pa.Table.from_pylist(rows)
        self._spilled: IO[bytes] | None = None
        self._length = len(self._held)
        self.notes = list(notes)

    @classmethod
    def from_batches(cls, batches: Iterable[pa.Table | pa.RecordBatch], notes: Sequence[str] = ()) -> Table:
        """A table of any size, from one batch or more. What does not fit in MAX_HELD_BYTES goes to a temporary file."""
        rest, held, size = map(pa.table, batches), [], 0
        while size < MAX_HELD_BYTES and (batch := next(rest, None)) is not None:
            held.append(batch)
            size += batch.nbytes
        table = cls(pa.concat_tables(held), notes)
        if size >= MAX_HELD_BYTES:
            table._spilled = tempfile.TemporaryFile()  # noqa: SIM115  (it lasts as long as the table)
            weakref.finalize(table, table._spilled.close)
            options = pa.ipc.IpcWriteOptions(compression="lz4")
            with pa.ipc.new_file(table._spilled, table._held.schema, options=options) as writer:
                for batch in rest:
                    writer.write_table(batch, BATCH_ROWS)
                    table._length += len(batch)
        return table

    @property
    def columns(self) -> list[str]:
        return self._held.column_names

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (row for batch in self.batches() for row in batch.to_pylist())

    def __getitem__(self, column: str) -> list[Any]:
        """One column's values."""
        return [value for batch in self.batches() for value in batch[column].to_pylist()]

    def batches(self) -> Iterator[pa.Table]:
        """The rows as Arrow, a part at a time, for a table that is too large for memory. There is at least one."""
        yield from (self._held.slice(start, BATCH_ROWS) for start in range(0, len(self._held) or 1, BATCH_ROWS))
        if self._spilled:
            file = pa.ipc.open_file(self._spilled)
            yield from (pa.table(file.get_batch(number)) for number in range(file.num_record_batches))

    def head(self, limit: int | None) -> Table:
        """The first `limit` rows, or all of them for None."""

        def first_batches(wanted: int) -> Iterator[pa.Table]:
            for batch in self.batches():
                yield batch.slice(0, min(wanted, len(batch)))
                if (wanted := wanted - len(batch)) <= 0:
                    return

        if limit is None or limit >= len(self):
            return self
        first = Table.from_batches(first_batches(limit), self.notes)
        first.total = self.total
        return first

    def to_list(self) -> list[dict[str, Any]]:
        return list(self)

    def to_arrow(self) -> pa.Table:
        return pa.concat_tables(self.batches()) if self._spilled else self._held

    def to_pandas(self) -> Any:
        return self.to_arrow().to_pandas()

    def to_polars(self) -> Any:
        import polars

        return polars.from_arrow(self.to_arrow())

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def render(self, format: str = "table") -> str:
        """Every row as text: `table`, `json`, `csv` or `markdown`."""
        return "".join(rendering.render([self.to_arrow()], format))

    def render_batches(self, format: str) -> Iterator[str]:
        """The text of `render`, a part at a time. As a `table`, each part has its own column widths."""
        return rendering.render(self.batches(), format)

    def write_parquet(self, file: str | Path | IO[bytes]) -> None:
        """Write every row to a Parquet file, a part at a time."""
        rendering.write_parquet(self.batches(), self._held.schema, file)

    def __repr__(self) -> str:
        return "\n".join([self.head(PREVIEW_ROWS).render().rstrip("\n"), *self._preview_notes()])

    def _repr_html_(self) -> str:
        return rendering.as_html(self.head(PREVIEW_ROWS).to_arrow(), self._preview_notes())

    def _preview_notes(self) -> list[str]:
        if len(self) > PREVIEW_ROWS:
            return [f"The first {PREVIEW_ROWS} of {len(self):,} rows.", *self.notes]
        return self.notes
