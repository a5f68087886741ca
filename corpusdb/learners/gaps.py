"""Finding the groups of like uses that no sense of a dictionary fits."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from corpusdb.learners.definitions import Weights

MIN_USES = 3


def neighbourhoods(uses: np.ndarray) -> np.ndarray:
    """(uses, k): each use and those most like it. k grows with the sample, or chance would find more gaps in it."""
    size = max(MIN_USES + 1, round(0.75 * len(uses) ** 0.5))
    return np.argsort(-uses @ uses.T, axis=1, kind="stable")[:, :size]


def find_gaps(uses: np.ndarray, fits: np.ndarray, weights: Weights) -> list[tuple[np.ndarray, float]]:
    """The rows of each group that fits no sense, from the largest, with the confidence in it from 0 to 1.

    One use may fit badly by chance, so the test is the mean fit of a neighbourhood. Those that fail are joined where
    they overlap, and a group keeps the uses that fit badly themselves or lie among such.
    """
    if len(uses) < MIN_USES:
        return []
    near = neighbourhoods(uses)
    is_centre = fits[near].mean(axis=1) < weights.gap_threshold
    is_member = is_centre | (fits < weights.gap_threshold)
    centres, places = np.nonzero(is_centre[:, None] & is_member[near])
    links = sparse.coo_array((np.ones(len(centres)), (centres, near[centres, places])), (len(uses), len(uses)))
    labels = connected_components(links, directed=False)[1]
    groups = [np.flatnonzero(labels == label) for label in np.unique(labels[is_centre])]
    return [
        (rows, float(expit(weights.gap_slope * (weights.gap_midpoint - fits[rows].mean()))))
        for rows in sorted(groups, key=len, reverse=True)
        if len(rows) >= MIN_USES
    ]
