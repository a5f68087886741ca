"""Sparse vectors, and their products with a sparse matrix.

scipy does every product, but a vector is two plain arrays, which is quicker. With 230,000 columns, summing three rows
takes 0.03 ms this way, 0.7 ms with scipy arrays and 3 ms as a sparse product. The models do so for each context word.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

# Multiplying only selected rows copies them first, so it costs about three times as much for each cell.
COPY_COST = 3
MIN_CELLS_TO_TRANSPOSE = 500_000


class SparseVector(NamedTuple):
    """A sparse vector, as arrays of indices and values. An index that is repeated holds the sum of its values."""

    indices: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, indices: Sequence[int], values: Sequence[float] | None = None) -> "SparseVector":
        weights = np.ones(len(indices), np.float32) if values is None else np.array(values, np.float32)
        return cls(np.array(indices, np.int32), weights)

    @classmethod
    def sum(cls, vectors: Sequence["SparseVector"]) -> "SparseVector":
        return cls(*map(np.concatenate, zip(cls.of([]), *vectors, strict=True)))

    def scaled(self, factors: float | np.ndarray) -> "SparseVector":
        return SparseVector(self.indices, (self.values * factors).astype(np.float32, copy=False))

    def where(self, is_kept: np.ndarray) -> "SparseVector":
        return SparseVector(self.indices[is_kept], self.values[is_kept])

    def dense(self, size: int) -> np.ndarray:
        values = np.zeros(size, np.float32)
        np.add.at(values, self.indices, self.values)
        return values

    def unit(self) -> "SparseVector":
        """The vector at length 1, with each index once. Zero stays zero."""
        indices, values = self
        if (np.diff(indices) <= 0).any():
            indices, places = np.unique(indices, return_inverse=True)
            values = np.bincount(places, values)
        return SparseVector(indices, values).scaled(1 / (np.linalg.norm(values) or 1))


class SparseMatrix:
    """A sparse matrix with one more row, of zeros, so that row -1 can stand for a word that it lacks."""

    def __init__(self, cells: sparse.csr_array) -> None:
        arrays = (cells.data.astype(np.float32, copy=False), cells.indices, np.append(cells.indptr, cells.indptr[-1]))
        self.cells = sparse.csr_array(arrays, shape=(cells.shape[0] + 1, cells.shape[1]))
        self.lengths = np.diff(self.cells.indptr)
        self.height, self.width = cells.shape

    @cached_property
    def transposed(self) -> "SparseMatrix":
        return SparseMatrix(self.cells.T.tocsr())

    def row(self, row: int) -> SparseVector:
        start = self.cells.indptr[row if row >= 0 else self.height]
        span = slice(start, start + self.lengths[row])
        return SparseVector(self.cells.indices[span], self.cells.data[span])

    def weighted_sum(self, weights: SparseVector) -> np.ndarray:
        """The weighted sum of the matrix's rows, weights @ M, as a dense array."""
        if COPY_COST * self.lengths[weights.indices].sum() > self.cells.nnz:
            return weights.dense(self.height + 1) @ self.cells
        return weights.values @ self.cells[weights.indices]

    def times(self, vector: SparseVector, rows: np.ndarray | None = None) -> np.ndarray:
        """Multiply `rows` of the matrix (default: all) by a sparse vector in the cheapest way, giving a dense array.

        Going by columns makes the ranking of a whole vocabulary up to twice as fast.
        """
        wanted = slice(self.height) if rows is None else rows
        by_rows = np.inf if rows is None else COPY_COST * self.lengths[rows].sum()
        if min(by_rows, self.cells.nnz) > MIN_CELLS_TO_TRANSPOSE:
            by_columns = COPY_COST * self.transposed.lengths[vector.indices].sum()
            if by_columns < min(by_rows, self.cells.nnz):
                return self.transposed.weighted_sum(vector)[wanted]
        if by_rows < self.cells.nnz:
            return self.cells[rows] @ vector.dense(self.width)
        return (self.cells @ vector.dense(self.width))[wanted]
