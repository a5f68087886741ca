"""A permutation test of whether a word's contexts are more alike within two subcorpora than between them.

Documents are shuffled, and never occurrences, because the uses of a word in one document are not independent.
"""

from math import comb
from typing import NamedTuple

import numpy as np
from scipy import special

MIN_DOCUMENTS = 3  # on each side
SHUFFLES = (100, 1000)  # the larger number is tried if under MIN_EXCEEDING of the first reach the contrast
MIN_EXCEEDING = 10


class Similarities:
    """The weighted dot products between a word's context vectors in every pair of documents.

    vectors: (documents, dimensions), each the mean context vector of the word in one document.
    weights: a weight for each document.
    """

    def __init__(self, vectors: np.ndarray, weights: np.ndarray) -> None:
        self.weights = weights.astype(np.float32)
        weighted = (vectors * self.weights[:, None]).astype(np.float32, copy=False)
        self.products = weighted @ weighted.T
        np.fill_diagonal(self.products, 0)

    def contrast(self, splits: np.ndarray) -> np.ndarray:
        """Mean similarity within the two subcorpora minus that between them, for each document mask in `splits`.

        No document is paired with itself, so this is an unbiased estimate of half the squared distance between the
        sides' mean vectors, however few and however noisy the documents are (Chen and Qin 2010).
        """
        splits, totals, weights = splits.astype(np.float32), self.products.sum(axis=1), self.weights
        first = np.einsum("ij,ij->i", splits @ self.products, splits)
        between = splits @ totals - first
        second = totals.sum() - first - 2 * between
        sizes, squares = splits @ weights, splits @ weights**2
        other_sizes, other_squares = weights.sum() - sizes, weights @ weights - squares
        within = first / (sizes**2 - squares) + second / (other_sizes**2 - other_squares)
        return within / 2 - between / (sizes * other_sizes)


class Outcome(NamedTuple):
    """A permutation test's statistic (`contrast`), p-value, and standard deviation over shuffles (`error`)."""

    contrast: float
    p_value: float
    error: float


class Shuffler:
    """Runs permutation tests. Shuffles are slow to draw, so words with equally many documents share them."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self._orders: dict[tuple[int, int], np.ndarray] = {}

    def test(self, similarities: Similarities, is_focus: np.ndarray) -> Outcome:
        """Test whether a word's contexts differ between two subcorpora, by shuffling documents between them."""
        size, focus = len(is_focus), int(is_focus.sum())
        observed = float(similarities.contrast(is_focus[None])[0])
        for count in SHUFFLES:
            chance = similarities.contrast(self._shuffles(count, size) < focus)
            exceeding = np.count_nonzero(chance >= observed - 1e-5 * abs(observed) - 1e-6)  # ties, but for rounding
            if exceeding >= MIN_EXCEEDING:
                return Outcome(observed, (exceeding + 1) / (count + 1), float(chance.std()))
        least = (1 + (2 * focus == size)) / comb(size, focus)  # the lowest p-value that so few documents allow
        p_value = max(_tail(observed, chance), exceeding / count, least, 1e-300)
        return Outcome(observed, min(p_value, max((exceeding + 1) / (count + 1), least)), float(chance.std()))

    def _shuffles(self, count: int, size: int) -> np.ndarray:
        if (count, size) not in self._orders:
            numbers = np.tile(np.arange(size, dtype=np.min_scalar_type(size)), (count, 1))
            self._orders[count, size] = np.random.default_rng([self.seed, size]).permuted(numbers, axis=1)
        return self._orders[count, size]


def _tail(observed: float, chance: np.ndarray) -> float:
    """Estimate a p-value from a gamma distribution with the shuffles' mean, variance and skew (Mielke and Berry 2007).

    Counting shuffles cannot give the tiny p-values that a correction for thousands of words needs.
    """
    mean, deviation = chance.mean(dtype=float), max(chance.std(dtype=float), 1e-12)
    shape = 4 / max((((chance - mean) / deviation) ** 3).mean(), 0.1) ** 2
    return float(special.gammaincc(shape, max(shape + (observed - mean) / deviation * shape**0.5, 0)))
