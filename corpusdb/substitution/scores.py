"""Generalised average precision, and how far to trust its mean."""

from collections.abc import Iterable

import numpy as np

RESAMPLES = 10_000
RESAMPLES_AT_ONCE = 100


def gap(ranked: np.ndarray, gold: Iterable[float]) -> np.ndarray:
    """GAP (Kishida 2005), from 0 to 1.

    ranked: (..., candidates), the gold weight of the candidate at each rank, or 0.
    gold:   the weights of all the gold substitutes, whether or not they are candidates.
    """
    return _precision_total(ranked) / _precision_total(np.array(sorted(gold, reverse=True)))


def _precision_total(weights: np.ndarray) -> np.ndarray:
    return ((weights > 0) * np.cumsum(weights, axis=-1) / np.arange(1, weights.shape[-1] + 1)).sum(axis=-1)


def bootstrap_interval(values: np.ndarray, seed: int) -> tuple[float, float]:
    """The 95% percentile interval of the mean."""
    random, shape = np.random.default_rng(seed), (RESAMPLES_AT_ONCE, len(values))
    means = [random.choice(values, shape).mean(axis=1) for _ in range(RESAMPLES // RESAMPLES_AT_ONCE)]
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)


def randomisation_test(first: np.ndarray, second: np.ndarray, seed: int) -> float:
    """The two-sided p-value of the difference between the means, with the members of each pair swapped at random."""
    random, shape = np.random.default_rng(seed), (RESAMPLES_AT_ONCE, len(first))
    differences = first - second
    totals = [random.choice([-1.0, 1.0], shape) @ differences for _ in range(RESAMPLES // RESAMPLES_AT_ONCE)]
    return float((np.sum(np.abs(totals) >= abs(differences.sum()) - 1e-9) + 1) / (RESAMPLES + 1))
