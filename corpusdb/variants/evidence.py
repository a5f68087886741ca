"""What the corpus says of a pair of words: whether they have like neighbours, and whether documents mix them.

The functions take sparse counts with a row for each word, and each pair's rows in `one` and `other`.
"""

import numpy as np
from scipy import sparse

SMOOTHING = 50  # a word's neighbours are mixed with this many that are drawn from the whole corpus
MIN_GAIN = 0.1
CELLS_PER_STEP = 2_000_000


def likeness(neighbours: sparse.csr_array, one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How well a pair's words predict each other's neighbours, as a share of how well they predict their own.

    A prediction's gain is its mean log ratio to the neighbour's rate in the corpus. A word predicts each of its own
    neighbours from the rest. So two spellings of one word are near 1 however rare they are, and unrelated words near 0.

    Returns that share, and the gain on their own neighbours. The share says little where that gain is small.
    """
    sizes = np.maximum(neighbours.sum(axis=1), 1)
    prior = SMOOTHING * neighbours.sum(axis=0)[neighbours.indices] / sizes.sum()
    shares = sparse.diags_array(1 / sizes) @ neighbours
    # The smoothed log ratio is log(1 + count / prior) - log(1 + size / SMOOTHING), of which the first term is sparse.
    predicted, left_out = (_with_values(neighbours, np.log1p((neighbours.data - own) / prior)) for own in (0, 1))
    dilution = np.log1p(sizes / SMOOTHING)
    own_gain = shares.multiply(left_out).sum(axis=1) - np.log1p((sizes - 1) / SMOOTHING)
    gain = -dilution[one] - dilution[other]
    for step in _steps(neighbours, one, other):
        for teller, told in ((one[step], other[step]), (other[step], one[step])):
            gain[step] += predicted[teller].multiply(shares[told]).sum(axis=1)
    own = np.maximum(own_gain[one] + own_gain[other], MIN_GAIN)
    return gain / own, own


def mixing(documents: sparse.csr_array, one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many documents have both words, and how many would if each token were either word at random."""
    observed, expected = np.zeros(len(one), np.int64), np.zeros(len(one))
    totals, spread = documents.sum(axis=1), np.diff(documents.indptr)
    for step in _steps(documents, one, other):
        either = documents[one[step]] + documents[other[step]]
        share = np.repeat(totals[one[step]] / (totals[one[step]] + totals[other[step]]), np.diff(either.indptr))
        has_both = np.where(either.data > 1, 1 - share**either.data - (1 - share) ** either.data, 0)
        observed[step] = spread[one[step]] + spread[other[step]] - np.diff(either.indptr)
        expected[step] = _with_values(either, has_both).sum(axis=1)
    return observed, expected


def _steps(matrix: sparse.csr_array, one: np.ndarray, other: np.ndarray) -> list[np.ndarray]:
    """Divide the pairs into runs whose rows have about CELLS_PER_STEP cells in all, which bounds the memory."""
    cells = np.diff(matrix.indptr).astype(np.int64)
    step_of_pair = np.cumsum(cells[one] + cells[other]) // CELLS_PER_STEP
    return np.split(np.arange(len(one)), np.flatnonzero(np.diff(step_of_pair)) + 1)


def _with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """A matrix with other values in the same cells."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)
