"""Dense spaces: making one by SVD, and saving one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from corpusdb.errors import CorpusdbError
from corpusdb.spaces.space import Space
from corpusdb.store.directory import Transaction
from corpusdb.store.entries import Entry
from corpusdb.store.manifest import check_name

MAX_DIMENSIONS = 2000
CORPUS_STATE = ("corpus", "corpus_id", "tokens", "is_outdated")


def truncated_svd(matrix: Any, dimensions: int, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """U, S and Vᵀ, at most `dimensions` wide, by the randomised method of Halko, Martinsson and Tropp (2011)."""
    from sklearn.utils.extmath import randomized_svd

    if not 1 <= dimensions <= MAX_DIMENSIONS:
        raise CorpusdbError(f"An SVD keeps 1 to {MAX_DIMENSIONS:,} dimensions, not {dimensions}.")
    matrix = matrix.astype(np.float32, copy=False)
    return randomized_svd(matrix, min(dimensions, *matrix.shape), n_iter=2, random_state=seed)


def reduce_space(space: Space, dimensions: int, weighting: str = "ppmi", seed: int = 0) -> Space:
    """U √S of the weighted matrix. The root evens out the dimensions (Levy, Goldberg and Dagan 2015)."""
    matrix = space.matrix
    if not sparse.issparse(matrix):
        weighting = "none"
    elif weighting == "ppmi":
        matrix = space.ppmi().matrix.astype(np.float32)
    left, values, _ = truncated_svd(matrix, dimensions, seed)
    vectors = left * np.sqrt(values)
    vectors[abs(matrix).sum(axis=1) == 0] = 0  # rounding would give a word without counts a direction
    settings = {"unit": space.settings.get("unit", "word"), "reduced_from": space.name, "weighting": weighting}
    return replace(dense_space(space.name, vectors, space.rows), settings=settings | {"seed": seed})


def dense_space(name: str, vectors: np.ndarray, rows: pa.Table) -> Space:
    """Its columns are numbered, as they are not words."""
    width = vectors.shape[1]
    text = pa.nulls(width, pa.string())
    numbers = pa.array(np.arange(width)).cast(pa.string())
    columns = pa.table({"feature": numbers, "relation": text, "pos": text, "frequency": pa.nulls(width, pa.int64())})
    return Space(name, vectors.astype(np.float32, copy=False), rows, columns, "dense")


def save_dense(transaction: Transaction, name: str, space: Space, source: Mapping[str, Any]) -> None:
    """Save the space as `name`. It goes stale, and is removed, with the corpus that `source` records."""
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
