"""Make and save dense spaces, whose rows are short vectors of real numbers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from corpusdb.spaces.space import Space
from corpusdb.store.entries import Entry
from corpusdb.store.manifest import check_name
from corpusdb.store.transaction import Transaction

CORPUS_STATE = ("corpus", "corpus_id", "tokens", "is_outdated")


def dense_space(name: str, vectors: np.ndarray, rows: pa.Table) -> Space:
    """A space with one of `vectors` for each of `rows`. Its columns are numbered, as they are not words."""
    width = vectors.shape[1]
    text = pa.nulls(width, pa.string())
    numbers = pa.array(np.arange(width)).cast(pa.string())
    columns = pa.table({"feature": numbers, "relation": text, "pos": text, "frequency": pa.nulls(width, pa.int64())})
    return Space(name, vectors.astype(np.float32, copy=False), rows, columns, "dense")


def save_dense(transaction: Transaction, name: str, space: Space, source: Mapping[str, Any]) -> None:
    """Save a dense space as `name`.

    source: the manifest's `info` for the space it was made from, whose corpus it inherits. Empty if imported.
    """
    check_name(name, "space")
    height, width = space.matrix.shape
    row_ids, column_ids = (pa.array(np.arange(size, dtype=np.int32)) for size in (height, width))
    vectors = pa.LargeListArray.from_arrays(np.arange(height + 1) * width, space.matrix.ravel())
    tables = {
        "rows": space.rows.add_column(0, "row_id", row_ids),
        "columns": space.columns.add_column(0, "column_id", column_ids),
        "vectors": pa.table({"row_id": row_ids, "vector": vectors}),
    }
    state = {key: source[key] for key in CORPUS_STATE if key in source}
    info: Any = {"kind": "dense", **state, "words": height, "features": width, "settings": space.settings}
    transaction.manifest.spaces[name] = Entry(
        info, {table: [transaction.save(table, tables[table])] for table in tables}
    )
