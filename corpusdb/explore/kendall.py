"""The slope of a rate over time, and Mann and Kendall's test of a steady rise or fall.

scipy's theilslopes and kendalltau take one word at a time, and its exact test allows no ties, such as a word's zeros.
"""

from collections import Counter

import numpy as np
from scipy import special, stats

EXACT_PERIODS = 33
_BLOCK_CELLS = 4_000_000


def slopes_and_scores(rates: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row of `rates`: the Theil-Sen slope against `places`, and S, the rising pairs less the falling ones."""
    first, second = np.nonzero(places[:, None] < places)
    slopes, scores = [], []
    for block in np.array_split(rates, 1 + len(rates) * len(first) // _BLOCK_CELLS):
        steps = block[:, second] - block[:, first]
        slopes.append(np.median(steps / (places[second] - places[first]), axis=1))
        scores.append(np.sign(steps).sum(axis=1))
    return np.concatenate(slopes), np.concatenate(scores)


def score_from_sizes(bursts: np.ndarray) -> np.ndarray:
    """The S to expect of a word with no trend, given how many independent bursts of it each period should have.

    A period with few bursts more often falls below the mean rate than above it. So in a corpus that grows, rare words
    would seem to rise.
    """
    periods = bursts.shape[1]
    return (2 * special.gammainc(bursts, bursts) - 1) @ (periods - 1 - 2 * np.arange(periods))


def p_values(rates: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The chance of so large a |S| if each row's periods were in random order. It is exact for few periods."""
    n = rates.shape[1]
    tied = (stats.rankdata(rates, "max", axis=1) - stats.rankdata(rates, "min", axis=1) + 1).astype(int)
    if n > EXACT_PERIODS:
        variance = (n * (n - 1) * (2 * n + 5) - ((tied - 1) * (2 * tied + 5)).sum(axis=1)) / 18
        return 2 * special.ndtr(-abs(scores) / np.sqrt(np.maximum(variance, 1)))
    found = np.empty(len(rates))
    patterns, pattern_of = np.unique(np.sort(tied, axis=1), axis=0, return_inverse=True)
    for number, pattern in enumerate(patterns):
        ties = [size for size, members in Counter(pattern.tolist()).items() for _ in range(members // size)]
        chances, rows = _inversion_chances(ties), pattern_of.ravel() == number
        found[rows] = 2 * chances.cumsum()[((len(chances) - 1 - abs(scores[rows])) // 2).astype(int)]
    return np.minimum(found, 1)


def _inversion_chances(ties: list[int]) -> np.ndarray:
    """The chance of 0, 1, ... falling pairs among shuffled values, of which `ties` says how many are equal.

    They are the coefficients of the q-multinomial: Π (1 - qⁱ) up to all the values, over the same for each tie.
    """
    pairs = (sum(ties) ** 2 - sum(size**2 for size in ties)) // 2
    ways = np.zeros(pairs + 1, object)  # Python's integers are exact
    ways[0] = 1
    for power in range(1, sum(ties) + 1):
        ways[power:] = ways[power:] - ways[:-power]
    for power in (power for size in ties for power in range(1, size + 1)):
        for start in range(power):
            ways[start::power] = ways[start::power].cumsum()
    return (ways / ways.sum()).astype(float)
