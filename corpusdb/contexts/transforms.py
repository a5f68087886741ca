"""Modifiers of first- and second-order context vectors: word pairs, weighting, selection, SVD and composition."""

from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse
from scipy.special import xlogy

from corpusdb.contexts.equations import SecondOrder
from corpusdb.contexts.notation import Part
from corpusdb.errors import CorpusdbError
from corpusdb.spaces.reduce import truncated_svd
from corpusdb.spaces.weighting import ppmi, unit_rows

MAX_DENSE_CELLS = 100_000_000
SIGNIFICANT = 3.841  # G² at p = 0.05
_CELLS_AT_ONCE = 10_000_000


def g_squared(observed: Any, row_total: Any, column_total: Any, total: float) -> np.ndarray:
    """Dunning's log-likelihood (G²) of each count's 2×2 table, or 0 where the count is no more than expected."""
    other_rows, other_columns = total - row_total, total - column_total
    cells = (observed, row_total - observed, column_total - observed, other_rows - column_total + observed, total)
    margins = (row_total, other_rows, column_total, other_columns)
    score = sum(_x_log_x(count) for count in cells) - sum(_x_log_x(count) for count in margins)
    return np.where(observed * total > row_total * column_total, np.maximum(2 * score, 0), 0)


def log_likelihood(counts: sparse.csr_array) -> sparse.csr_array:
    """Replace each count by its log-likelihood (G²), computed from the matrix's own row and column totals."""
    cells = counts.tocoo()
    scores = g_squared(cells.data, counts.sum(axis=1)[cells.row], counts.sum(axis=0)[cells.col], counts.sum())
    weights = sparse.csr_array((scores, cells.coords), counts.shape)
    weights.eliminate_zeros()
    return weights


def pair_matrices(
    pairs: pa.Table, hits: int, words: int, is_ordered: bool
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Count the significant word pairs that occur twice or more, as hit-by-pair and word-by-word matrices.

    pairs: `hit`, `first_word`, `second_word` and `weight`.
    """
    hit, first, second, weight = (column.to_numpy() for column in pairs.columns)
    counts = sparse.csr_array((weight, (first, second)), (words, words))
    if not is_ordered:
        counts = counts + counts.T
    is_chosen = (log_likelihood(counts) > SIGNIFICANT).multiply(counts >= 2)
    if not is_chosen.sum():
        raise CorpusdbError("No pair of words occurs significantly often. Pair features need more instances.")
    kept = is_chosen.tocsr()[first, second]
    chosen, columns = np.unique(first[kept] * words + second[kept], return_inverse=True)
    by_hit = sparse.csr_array((weight[kept], (hit[kept], columns)), (hits, len(chosen)))
    return by_hit, counts.multiply(is_chosen).tocsr()


def feature_weights(part: Part, counts: sparse.csr_array, frequencies: tuple[np.ndarray, float] | None) -> np.ndarray:
    """An array of column weights for `counts`: idf under `tfidf`, else 1, and 0 where `top` or `key` drops a column.

    frequencies: each feature's frequency in the whole corpus, and the total frequency.
    """
    totals, weights = counts.sum(axis=0), np.ones(counts.shape[1])
    if part.tfidf:
        weights = np.log((1 + counts.shape[0]) / (1 + (counts > 0).sum(axis=0)))
    if part.top:
        weights[np.argsort(-totals, kind="stable")[part.top :]] = 0
    if part.key and frequencies:
        # Windows can overlap, so a word may be seen in them more often than it occurs.
        seen = np.minimum(totals, frequencies[0])
        weights[np.argsort(-g_squared(seen, seen.sum(), *frequencies), kind="stable")[part.key :]] = 0
    return weights


def first_order(part: Part, counts: sparse.csr_array, fit: np.ndarray, seed: int) -> Any:
    """Turn counts of context words into first-order vectors, as a term of --vectors such as `c1:ppmi` asks.

    It may weight them by PPMI or G², and reduce them by SVD (Maldonado-Guerra and Emms, equation 5). The SVD is learnt
    from the training rows, whose numbers are `fit`.
    """
    counts = associated(counts, part.association)
    return counts if part.svd is None else counts @ truncated_svd(counts[fit], part.svd, seed)[2].T


def word_matrix(part: Part, counts: Any, seed: int) -> Any:
    """Turn counts into the word vectors that C² sums: by PPMI or G², SVD and unit length, as far as `part` asks."""
    weights = associated(counts, part.association)
    if part.svd is not None:
        left, values, _ = truncated_svd(weights, part.svd, seed)
        weights = left * np.sqrt(values) * (abs(weights).sum(axis=1) > 0)[:, None]
    return unit_rows(weights) if part.name == "c2n" else weights


def associated(counts: Any, association: str | None) -> Any:
    if association is None:
        return counts
    if not sparse.issparse(counts):
        raise CorpusdbError(f"{association} needs counts, and this space is dense.")
    return ppmi(counts) if association == "ppmi" else log_likelihood(counts)


def compose(weights: sparse.csr_array, words: Any, composition: str | None) -> Any:
    """Combine the word vectors in each row of `weights` into one vector: by sum, `mean`, `product` or `max`."""
    if composition is None:
        return SecondOrder(weights, words)
    shares = sparse.diags_array(1 / np.maximum(weights.sum(axis=1), 1e-12)) @ weights
    if composition == "mean":
        return SecondOrder(shares, words)
    if composition == "max":
        return _maxima(weights, words)
    # One zero would wipe out a plain product, so this is the geometric mean of 1 + x, less 1.
    logs = words.log1p() if sparse.issparse(words) else np.log1p(words - words.min(axis=0).clip(max=0))
    return np.expm1(explicit(SecondOrder(shares, logs)))


def explicit(vectors: Any) -> Any:
    """Multiply out C², which is otherwise kept as its two factors. Other vectors stay as they are."""
    if not isinstance(vectors, SecondOrder):
        return vectors
    check_size(vectors.shape)
    return dense(vectors.first_order.astype(np.float32) @ vectors.word_matrix.astype(np.float32))


def _maxima(weights: sparse.csr_array, words: Any) -> np.ndarray:
    check_size((weights.shape[0], words.shape[1]))
    maxima = np.zeros((weights.shape[0], words.shape[1]), np.float32)
    filled, step = np.flatnonzero(np.diff(weights.indptr)), max(1, _CELLS_AT_ONCE // max(1, weights.nnz))
    for start in range(0, words.shape[1] if len(filled) else 0, step):
        columns = dense(words[:, start : start + step]).astype(np.float32)[weights.indices]
        columns *= weights.data[:, None]
        maxima[filled, start : start + step] = np.maximum.reduceat(columns, weights.indptr[filled])
    return maxima


def check_size(shape: tuple[int, int], advice: str = "Narrow them with a modifier, as in c2:svd300.") -> None:
    """Refuse to make a dense array that might not fit in memory."""
    height, width = shape
    if height * width > MAX_DENSE_CELLS:
        raise CorpusdbError(
            f"These vectors would hold {height:,} x {width:,} cells, past the limit of {MAX_DENSE_CELLS:,}. {advice}"
        )


def dense(matrix: Any) -> np.ndarray:
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def _x_log_x(count: Any) -> np.ndarray:
    count = np.maximum(count, 0)  # rounding can leave a weighted count just below 0
    return xlogy(count, count)
