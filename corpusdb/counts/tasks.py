"""The two kinds of task in a window count: `make_pairs` and `sum_part`. They run on threads or on a cluster alike.

SQL makes the pairs and counts them. In between, numpy sorts their keys, several times as fast as DuckDB does.
A task writes to a temporary name and then renames, so it does no harm if it is killed or run twice.
"""

import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from corpusdb.counts.window import Window
from corpusdb.store.sql import Sql, SqlOptions, exact_paths, sql_text

MAX_PAIRS_AT_ONCE = 20_000_000
MEMORY_PER_PAIR = 100
CODING, SENTENCES = "coding.parquet", "sentences.parquet"  # in a plan's scratch folder


@dataclass(frozen=True)
class Plan:
    """The settings and folders that all the tasks of one window count share.

    edges:          the first row of each part, and then the number of rows. A part is summed by one task.
    first_position: an update skips the tokens before it, and adds its counts to `earlier_cells`.
    folder:         holds the pairs of finished shards, and outlives an interruption. `scratch` does not.
    duckdb:         the DuckDB that this process's threads share. None on a cluster, where each task starts one.
    """

    window: Window
    features: int
    edges: list[int]
    is_triangle: bool
    is_subcorpus: bool
    first_position: int
    earlier_cells: list[Path]
    folder: Path
    scratch: Path
    options: SqlOptions
    duckdb: Sql | None

    @property
    def pairs_at_once(self) -> int:
        return min(MAX_PAIRS_AT_ONCE, self.options.memory // MEMORY_PER_PAIR)

    @property
    def column_shift(self) -> int:
        """How many low bits of a word pair's integer key hold its distance. sql/counts/coding.sql describes keys."""
        return 0 if self.window.decay == "none" else (2 * self.window.reach).bit_length()

    @property
    def row_shift(self) -> int:
        return self.column_shift + self.features.bit_length()

    @property
    def values(self) -> dict[str, object]:
        """The parameters for the SQL files in sql/counts/."""
        names = ("features", "is_triangle", "first_position", "row_shift", "column_shift")
        sizes = {"rows": self.edges[-1], "reach": self.window.reach}
        return self.window.values | sizes | {name: getattr(self, name) for name in names}

    def connect(self) -> Sql:
        return self.duckdb.branch() if self.duckdb else new_duckdb(self.options, self.scratch)

    def pairs_of(self, shard: Path) -> Path:
        return self.folder / shard.stem

    def temporary(self) -> Path:
        return self.scratch / uuid.uuid4().hex


def new_duckdb(options: SqlOptions, scratch: Path) -> Sql:
    """Start a DuckDB for counting tasks. It has no worker threads, so each query runs on the calling thread."""
    sql = Sql(options, scratch, threads=1)
    for step in ("counts/set_up", "macros/decay"):
        sql.run(step)
    return sql


def make_pairs(plan: Plan, shard: Path) -> None:
    """Write a shard's word pairs to Arrow files as sorted integer keys, with a record batch for each range of rows."""
    draft = plan.temporary()
    draft.mkdir()
    with plan.connect() as sql:
        for number, keys in enumerate(_sorted_batches(plan, _pair_keys(sql, plan, shard))):
            cuts = keys.searchsorted(np.array(plan.edges, keys.dtype) << plan.row_shift)
            batch = _as_batch(keys)
            with pa.ipc.new_file(draft / f"{number}.arrow", batch.schema) as file:
                for start, stop in pairwise(cuts):
                    file.write_batch(batch[start:stop])
    if not plan.pairs_of(shard).is_dir():
        draft.rename(plan.pairs_of(shard))


def sum_part(plan: Plan, pair_files: list[Path], part: int) -> Path | None:
    """Sum the word pairs of one range of rows into a file of matrix cells. Return its path, or None if it is empty."""

    def read(path: Path) -> pa.Table:
        with pa.OSFile(str(path)) as file:
            return pa.Table.from_batches([pa.ipc.open_file(file).get_batch(part)])

    files = []
    with plan.connect() as sql:
        for keys in _sorted_batches(plan, map(read, pair_files)):
            end = np.array([-1], keys.dtype)  # differs from the last key, and so ends its run
            sql.put("sorted_pairs", _side_by_side(pa.Table.from_batches(map(_as_batch, (keys, end))), 1))
            files.append(_write_cells(sql, plan, "cells" if plan.window.decay == "none" else "cells_with_decay"))
        if plan.earlier_cells or len(files) > 1:
            span = {"first_row": plan.edges[part], "end_row": plan.edges[part + 1]}
            files = [_write_cells(sql, plan, "merged_cells", files=exact_paths(plan.earlier_cells + files), **span)]
    return files[0] if files and pq.read_metadata(files[0]).num_rows else None


def _pair_keys(sql: Sql, plan: Plan, shard: Path) -> Iterator[pa.Table]:
    """Yield a shard's word pairs as integer keys: each token with the next, then the next but one, and so on."""
    coding, sentences = exact_paths([plan.scratch / CODING, plan.scratch / SENTENCES])
    if plan.is_subcorpus:
        whole, shard = shard, plan.temporary()
        sql.copy("counts/part_of_shard", shard, shard=exact_paths([whole]), sentences=sentences)
    coded = sql.table("counts/coded", shard=exact_paths([shard]), coding=coding, **plan.values)
    places = np.concatenate([[0], *map(np.from_dlpack, coded["place"].chunks)])
    if (places[1:] < places[:-1]).any():  # a join on one thread keeps its order, but SQL does not promise it
        coded = coded.sort_by("place")
    distances = range(1, min(plan.window.reach + 1, len(coded)))
    at_once = max(1, plan.pairs_at_once // max(1, len(coded)))
    for first in range(0, len(distances), at_once):
        sql.put("side_by_side", pa.concat_tables(_side_by_side(coded, rows) for rows in distances[first:][:at_once]))
        yield sql.table("counts/triangle_pairs" if plan.is_triangle else "counts/directed_pairs", **plan.values)


def _side_by_side(table: pa.Table, rows: int) -> pa.Table:
    """Pair each row with the one `rows` further down, in columns prefixed `next_`. Unlike `lead`, it copies nothing."""
    names = [*table.column_names, *(f"next_{name}" for name in table.column_names)]
    return pa.table([*table[:-rows].columns, *table[rows:].columns], names)


def _sorted_batches(plan: Plan, tables: Iterable[pa.Table]) -> Iterator[np.ndarray]:
    """Gather the `key` columns of the tables into as few sorted arrays as memory allows."""
    held: list[pa.Table] = []

    def sorted_keys() -> np.ndarray:
        keys = np.concatenate([np.from_dlpack(chunk) for table in held for chunk in table["key"].chunks])
        held.clear()
        keys.sort()
        return keys

    for table in filter(len, tables):
        held.append(table)
        if sum(map(len, held)) >= plan.pairs_at_once:
            yield sorted_keys()
    if held:
        yield sorted_keys()


def _as_batch(keys: np.ndarray) -> pa.RecordBatch:
    """Wrap the keys in an Arrow batch. `pa.array` would import pandas, which adds about 5% to a large count."""
    column = pa.Array.from_buffers(pa.from_numpy_dtype(keys.dtype), len(keys), [None, pa.py_buffer(keys)])
    return pa.record_batch({"key": column})


def _write_cells(sql: Sql, plan: Plan, step: str, **values: object) -> Path:
    """Write an SQL step's matrix cells to a new Parquet file. They are sorted, so delta encoding is small and quick."""
    path = plan.temporary()
    options = "FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0, PARQUET_VERSION v2"
    query = sql_text(f"counts/{step}")
    sql.execute(f"COPY (\n{query}\n) TO $file ({options})", {**plan.values, **values, "file": str(path)})
    return path
