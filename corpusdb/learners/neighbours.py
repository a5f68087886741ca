"""Find each point's nearest neighbours, and smooth class probabilities over them."""

from typing import Any

import numpy as np
from scipy import sparse

ROUNDS = 5
NEIGHBOURS_WEIGHT = 0.8
POINTS_AT_ONCE = 1500


def nearest_neighbours(cosines: np.ndarray, roots: float) -> sparse.csr_array:
    """A matrix that averages over neighbours: row i has equal weights on the `roots` × √n points most like point i."""
    count = len(cosines)
    number = max(1, round(roots * count**0.5))
    distances = -cosines
    np.fill_diagonal(distances, np.inf)
    nearest = np.argpartition(distances, number - 1, axis=1)[:, :number].ravel()
    weights = np.full(len(nearest), 1 / number, np.float32)
    return sparse.csr_array((weights, nearest, np.arange(count + 1) * number), (count, count))


def propagated(chances: np.ndarray, points: Any) -> np.ndarray:
    """Smooth each point's class probabilities with those of its nearest neighbours (Zhou et al. 2004)."""
    mixed = chances.copy()
    for rows in np.array_split(np.arange(len(chances)), 1 + len(chances) // POINTS_AT_ONCE):
        neighbours = nearest_neighbours(points[rows] @ points[rows].T, 0.5)
        for _ in range(ROUNDS):
            mixed[rows] = (1 - NEIGHBOURS_WEIGHT) * chances[rows] + NEIGHBOURS_WEIGHT * neighbours @ mixed[rows]
    return mixed
