"""A permutation test of whether a word's contexts are more alike within two subcorpora than between them.

Documents are shuffled, and never occurrences, because the uses of a word in one document are not independent. With
`--sampling-unit`, all the text of one unit counts as one document here.
"""

from math import comb
from typing import Any, NamedTuple

import numpy as np
from scipy import special

MIN_DOCUMENTS = 3  # on each side
SHUFFLES = (100, 1000)  # the larger number is tried if under MIN_EXCEEDING of the first reach the contrast
MIN_EXCEEDING = 10
MIN_SKEW = 0.1
P_NOTE = "p_value asks whether a word changed more than words like it, and chance_p_value whether it changed at all."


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

    def sampling_error(self, is_focus: np.ndarray) -> float:
        """The standard error that the contrast has if the sides really differ, from each document's influence on it."""
        sums, variance = self.products @ np.column_stack([~is_focus, is_focus]).astype(np.float32), 0.0
        for number, side in enumerate([~is_focus, is_focus]):
            weights, others = self.weights[side], self.weights[~side].sum()
            influence = (sums[side, number] / (weights.sum() - weights) - sums[side, 1 - number] / others) / weights
            shares = weights / weights.sum()
            variance += shares**2 @ (influence - shares @ influence) ** 2
        return float(variance**0.5)


class Outcome(NamedTuple):
    """The result of a test against chance, for one word or, as arrays, for many.

    error, skew:    the standard deviation and skew of the contrast when the documents are shuffled.
    sampling_error: that of `Similarities`. It and `skew` are worked out only for a small p-value.
    """

    contrast: Any
    p_value: Any
    error: Any
    skew: Any = MIN_SKEW
    sampling_error: Any = 0.0

    def p_beyond(self, usual: Any) -> Any:
        """The p-value of so large a contrast in a word whose true contrast is `usual`. It is at least `p_value`."""
        usual = np.maximum(usual, 0)
        # The variance that a real difference adds grows in step with the true contrast.
        added = self.sampling_error**2 * usual / np.maximum(np.maximum(self.contrast, usual), 1e-12)
        deviate = (self.contrast - usual) / np.sqrt(self.error**2 + added + 1e-24)
        return np.maximum(self.p_value, (usual > 0) * _tail(deviate, self.skew))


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
        mean, error = chance.mean(dtype=float), max(chance.std(dtype=float), 1e-12)
        skew = max((((chance - mean) / error) ** 3).mean(), MIN_SKEW)
        p_value = max(_tail((observed - mean) / error, skew), exceeding / count, least, 1e-300)
        p_value = min(p_value, max((exceeding + 1) / (count + 1), least))
        return Outcome(observed, p_value, error, skew, similarities.sampling_error(is_focus))

    def _shuffles(self, count: int, size: int) -> np.ndarray:
        if (count, size) not in self._orders:
            numbers = np.tile(np.arange(size, dtype=np.min_scalar_type(size)), (count, 1))
            self._orders[count, size] = np.random.default_rng([self.seed, size]).permuted(numbers, axis=1)
        return self._orders[count, size]


def _tail(deviate: Any, skew: Any) -> Any:
    """The chance of lying so many standard deviations above the mean, in a gamma distribution (Mielke and Berry 2007).

    Counting shuffles cannot give the tiny p-values that a correction for thousands of words needs.
    """
    shape = 4 / skew**2
    return special.gammaincc(shape, np.maximum(shape + deviate * shape**0.5, 0))
