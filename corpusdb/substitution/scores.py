"""Generalised average precision (GAP), with a confidence interval and a significance test for its mean."""

from collections.abc import Iterable

import numpy as np
from scipy import stats

RESAMPLING = {"n_resamples": 10_000, "batch": 100}


def gap(ranked: np.ndarray, gold: Iterable[float]) -> np.ndarray:
    """The generalised average precision of a ranking, from 0 to 1 (Kishida 2005).

    ranked: (..., candidates), the gold weight of the candidate at each rank, or 0.
    gold:   the weights of all the gold substitutes, whether or not they are candidates.
    """
    return _precision_total(ranked) / _precision_total(np.array(sorted(gold, reverse=True)))


def _precision_total(weights: np.ndarray) -> np.ndarray:
    return ((weights > 0) * np.cumsum(weights, axis=-1) / np.arange(1, weights.shape[-1] + 1)).sum(axis=-1)


def bootstrap_interval(values: np.ndarray, seed: int) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the mean of `values`."""
    sample = np.resize(values, max(2, len(values)))  # scipy needs two
    return stats.bootstrap((sample,), np.mean, method="percentile", rng=seed, **RESAMPLING).confidence_interval


def randomisation_test(first: np.ndarray, second: np.ndarray, seed: int) -> float:
    """The two-sided p-value of the difference between the means, with the members of each pair swapped at random."""
    random, differences = np.random.default_rng(seed), first - second
    # scipy's permutation_test gives the same, and takes many times as long.
    return stats.monte_carlo_test(
        differences,
        lambda size: random.choice([-1.0, 1.0], size) * differences,
        lambda sample, axis: np.abs(sample.sum(axis)),
        alternative="greater",
        **RESAMPLING,
    ).pvalue
