"""Blocks of stored cells against the dense matrix that they stand for."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings, strategies as st
from hypothesis.extra.numpy import arrays

from corpusdb import CorpusdbError
from corpusdb.spaces import cells
from corpusdb.spaces.cells import StoredCells

COUNTS = arrays(int, (6, 6), elements=st.sampled_from([0, 0, 1, 200, 2**40]), fill=st.nothing())


def write(path, rows, columns, counts):
    pq.write_table(pa.table({"row_id": np.int32(rows), "column_id": np.int32(columns), "count": counts}), path)
    return [path]


@settings(max_examples=60)
@given(COUNTS.filter(lambda counts: np.triu(counts).any()), st.booleans(), st.integers(1, 9))
def test_blocks_of_any_size_give_the_matrix_and_its_products(tmp_path, monkeypatch, counts, is_triangle, size):
    monkeypatch.setattr(cells, "CELLS_PER_BLOCK", size)
    stored = np.triu(counts) if is_triangle else counts
    whole = stored + np.triu(counts, 1).T * is_triangle
    files = write(tmp_path / "cells.parquet", *stored.nonzero(), stored[stored > 0])
    blocks = StoredCells.read(files, "count", (6, 6), is_triangle)
    matrix, vector = blocks.matrix(np.int64), np.arange(6.0)
    assert matrix.has_canonical_format
    assert matrix.toarray().tolist() == whole.tolist()
    assert blocks.times(vector) == pytest.approx(whole @ vector)
    assert blocks.times(vector, transposed=True) == pytest.approx(vector @ whole)


def test_a_cell_outside_the_matrix_is_reported(tmp_path):
    with pytest.raises(CorpusdbError, match="damaged"):
        StoredCells.read(write(tmp_path / "cells.parquet", [0], [9], [1]), "count", (2, 2), False)
