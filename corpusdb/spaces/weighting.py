"""Reweighting the cells of a matrix. A row of zeros stays zero."""

from typing import TypeVar

import numpy as np
from scipy import sparse

Matrix = TypeVar("Matrix", sparse.csr_array, np.ndarray)
_BLOCKS = 16  # weighting all rows at once would hold two more copies of the cells


def row_norms(matrix: Matrix) -> np.ndarray:
    """Each row's Euclidean length."""
    return np.sqrt((matrix * (matrix if matrix.dtype.kind == "f" else matrix.astype(float))).sum(axis=1))


def unit_rows(matrix: Matrix) -> Matrix:
    """A copy of the matrix with each row divided by its Euclidean length."""
    norms = row_norms(matrix)
    return sparse.diags_array(1 / np.where(norms > 0, norms, 1)) @ matrix


def cosines(left: Matrix, right: Matrix) -> np.ndarray:
    """The cosine of each row of `left` with each row of `right`, and 0 with a row of zeros."""
    products = unit_rows(left) @ unit_rows(right).T
    return products.toarray() if sparse.issparse(products) else products


def ppmi(counts: sparse.csr_array) -> sparse.csr_array:
    """Weight counts by positive PMI, max(0, ln(P(w, f) / (P(w) P(f)))), using the matrix's row and column totals."""
    weights = sparse.csr_array(counts, dtype=float, copy=True)
    weights.eliminate_zeros()
    row_totals, column_totals = weights.sum(axis=1), weights.sum(axis=0)
    height = weights.shape[0]
    step = max(1, height // _BLOCKS)
    for first in range(0, height, step):
        last = min(first + step, height)
        values = ppmi_values(weights[first:last], row_totals[first:last], column_totals, row_totals.sum())
        weights.data[weights.indptr[first] : weights.indptr[last]] = values
    weights.eliminate_zeros()
    return weights


def ppmi_values(
    counts: sparse.csr_array, row_totals: np.ndarray, column_totals: np.ndarray, total: float | np.floating
) -> np.ndarray:
    """The PPMI of each stored cell of `counts`, given the row, column and grand totals."""
    expected = column_totals.take(counts.indices)
    expected *= np.repeat(row_totals, np.diff(counts.indptr))
    ratios = np.divide(counts.data * total, expected, out=expected)
    return np.log(np.maximum(ratios, 1, out=ratios), out=ratios)
