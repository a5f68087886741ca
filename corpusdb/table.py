"""The one tidy table that every command returns."""

from __future__ import annotations

import json
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, overload

import lazy_loader

from corpusdb import rendering
from corpusdb.files import whole_file
from corpusdb.provenance import Provenance

if TYPE_CHECKING:
    import pyarrow as pa
else:  # --help loads this module, and need not wait for Arrow
    pa = lazy_loader.load("pyarrow")

PREVIEW_ROWS = 40
BATCH_ROWS = 50_000
MAX_HELD_BYTES = 32_000_000

Row = Mapping[str, Any]
Query = dict[str, Any]  # the keyword arguments of `kwic`
Behind = Callable[[Row], dict[str, Query]]


class Table:
    """The rows that a command returns. Index it, loop over it, or convert it to pandas, Polars or Arrow.

    notes: what the command line prints beside the rows: how to read them, and any totals or averages.
    total: for a page of a concordance, the number of lines on all its pages. None if they were not counted.
    provenance: the `command` that made it, the `version` of corpusdb, and the database's `fingerprint`.
    behind: a function from one of the rows to the arguments of `kwic` for each of its counts of hits, by column:
            `db.kwic(**table.behind(table[0])["observed"])` gives the lines that were counted.
    """

    total: int | None = None
    provenance: Provenance | None = None

    def __init__(self, rows: pa.Table | list[dict[str, Any]], notes: Sequence[str] = ()) -> None:
        self._held = rows if isinstance(rows, pa.Table) else pa.Table.from_pylist(rows)
        self._spilled: IO[bytes] | None = None
        self._length = len(self._held)
        self.notes = list(notes)
        self.behind: Behind = _no_counts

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
        """The names of the columns."""
        return self._held.column_names

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (row for batch in self.batches() for row in batch.to_pylist())

    @overload
    def __getitem__(self, key: str) -> list[Any]: ...
    @overload
    def __getitem__(self, key: int) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, key: slice) -> Table: ...
    def __getitem__(self, key: str | int | slice) -> Any:
        """`table["word"]` is a column as a list, `table[0]` is a row as a dict, and `table[2:5]` is a table."""
        if isinstance(key, str):
            if key not in self.columns:
                raise KeyError(f"There is no column {key!r}. Choose from: {', '.join(self.columns)}.")
            return [value for batch in self.batches() for value in batch[key].to_pylist()]
        if not isinstance(key, slice):
            if not -len(self) <= key < len(self):
                raise IndexError(f"There is no row {key}: the table has {len(self):,}.")
            return self[key : key + 1 or None].to_list()[0]
        rows = range(len(self))[key]
        if rows.step == 1:
            part = Table.from_batches(self._between(rows.start, rows.stop), self.notes)
        else:
            part = Table(self.to_arrow().take(pa.array(rows, pa.int64())), self.notes)
        part.total, part.provenance, part.behind = self.total, self.provenance, self.behind
        return part

    def _between(self, start: int, stop: int) -> Iterator[pa.Table]:
        """The batches of the rows from `start` up to `stop`. There is at least one, which may be empty."""
        for batch in self.batches():
            yield batch[max(start, 0) : stop]
            start, stop = start - len(batch), stop - len(batch)
            if stop <= 0:
                return

    def batches(self) -> Iterator[pa.Table]:
        """Yield the rows as one or more Arrow tables, so that a large result need not fit in memory."""
        yield from (self._held[start : start + BATCH_ROWS] for start in range(0, len(self._held) or 1, BATCH_ROWS))
        if self._spilled:
            file = pa.ipc.open_file(self._spilled)
            yield from (pa.table(file.get_batch(number)) for number in range(file.num_record_batches))

    def head(self, n: int | None = 5) -> Table:
        """The first `n` rows, or all of them for None."""
        return self if n is None or n >= len(self) else self[:n]

    def to_list(self) -> list[dict[str, Any]]:
        """Every row as a dict."""
        return list(self)

    def to_arrow(self) -> pa.Table:
        """Every row as an Arrow table."""
        return pa.concat_tables(self.batches()) if self._spilled else self._held

    def to_pandas(self) -> Any:
        """Every row as a pandas data frame. Install pandas yourself."""
        return self.to_arrow().to_pandas()

    def to_polars(self) -> Any:
        """Every row as a Polars data frame. Install Polars yourself."""
        import polars

        return polars.from_arrow(self.to_arrow())

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def render(self, format: str = "table") -> str:
        """Every row as text: `table`, `json`, `csv`, `markdown` or `latex`."""
        return "".join(rendering.render([self.to_arrow()], format, self._comments()))

    def render_batches(self, format: str) -> Iterator[str]:
        """The text of `render`, a part at a time. As a `table`, each part has its own column widths."""
        return rendering.render(self.batches(), format, self._comments())

    def write_parquet(self, file: str | Path | IO[bytes]) -> None:
        """Write every row to a Parquet file, a part at a time. Its metadata has the provenance, under `corpusdb`."""
        schema = self._held.schema.with_metadata({"corpusdb": json.dumps(self._facts())})
        rendering.write_parquet(self.batches(), schema, file)

    def write_xlsx(self, file: str | Path | IO[bytes]) -> None:
        """Write every row to an Excel workbook. Its second sheet has the provenance and the notes."""
        workbook = rendering.as_workbook(self.batches(), len(self), self._facts(), self.notes)
        if isinstance(file, str | Path):
            with whole_file(file) as draft:
                draft.write_bytes(workbook)
        else:
            file.write(workbook)

    def _facts(self) -> dict[str, Any]:
        return asdict(self.provenance) if self.provenance else {}

    def _comments(self) -> list[str]:
        return [str(self.provenance), *self.notes] if self.provenance else self.notes

    def __repr__(self) -> str:
        return "\n".join([self.head(PREVIEW_ROWS).render().rstrip("\n"), *self._preview_notes()])

    def _repr_html_(self) -> str:
        return rendering.as_html(self.head(PREVIEW_ROWS).to_arrow(), self._preview_notes())

    def _preview_notes(self) -> list[str]:
        if len(self) > PREVIEW_ROWS:
            return [f"The first {PREVIEW_ROWS} of {len(self):,} rows.", *self.notes]
        return self.notes


def _no_counts(row: Row) -> dict[str, Query]:
    return {}
