"""The statistics of a rate: its interval in one group, and its trend over several."""

import numpy as np
from scipy import stats

CONFIDENCE = 0.95
# Each group's dispersion is shrunk toward the pooled estimate, which weighs as much as this many documents.
BORROWED_DOCUMENTS = 4
_BLOCK_CELLS = 4_000_000


def dispersion(hits: np.ndarray, scatter: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """How many times greater the variance of each count is than it would be if hits fell independently. At least 1.

    hits, scatter: (series, groups). Scatter is Σ (hits - rate × tokens)² over a group's documents.
    documents:     (groups,)

    This is the design effect of a cluster sample, widened by (t / z)² for few documents (Korn and Graubard 1998).
    """
    freedom = np.where(hits > 0, documents - 1, 0)
    own = scatter * documents / np.maximum(freedom * hits, 1)
    total = freedom.sum(axis=1, keepdims=True)
    pooled = (freedom * own).sum(axis=1, keepdims=True) / np.maximum(total, 1)
    borrowed = np.minimum(total - freedom, BORROWED_DOCUMENTS)
    degrees = np.maximum(freedom + borrowed, 1)
    level = (1 + CONFIDENCE) / 2
    widening = (stats.t.ppf(level, np.maximum(degrees, BORROWED_DOCUMENTS)) / stats.norm.ppf(level)) ** 2
    return np.where(total > 0, np.maximum((freedom * own + borrowed * pooled) / degrees, 1) * widening, 1)


def count_interval(hits: np.ndarray, dispersions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The exact Poisson interval (Garwood 1936) of hits / dispersion, scaled back to hits."""
    tail, effective = (1 - CONFIDENCE) / 2, hits / dispersions
    low = np.nan_to_num(stats.gamma.ppf(tail, effective))
    return low * dispersions, stats.gamma.isf(tail, effective + 1) * dispersions


def monotonic_trends(rates: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each row of `rates`: the Theil-Sen slope against `places`, Mann-Kendall's S, and the p-value of S.

    scipy's theilslopes and kendalltau give the same, but take one row at a time.
    """
    first, second = np.nonzero(places[:, None] < places)
    slopes, signs = [], []
    for block in np.array_split(rates, 1 + len(rates) * len(first) // _BLOCK_CELLS):
        steps = block[:, second] - block[:, first]
        slopes.append(np.median(steps / (places[second] - places[first]), axis=1))
        signs.append(np.sign(steps).sum(axis=1))
    n, score = len(places), np.concatenate(signs)
    tied = stats.rankdata(rates, "max", axis=1) - stats.rankdata(rates, "min", axis=1) + 1
    variance = (n * (n - 1) * (2 * n + 5) - ((tied - 1) * (2 * tied + 5)).sum(axis=1)) / 18
    return np.concatenate(slopes), score, 2 * stats.norm.sf(abs(score) / np.sqrt(np.maximum(variance, 1)))
