"""Reduce a space to a few dimensions by singular value decomposition."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from corpusdb.errors import CorpusdbError
from corpusdb.spaces.dense import dense_space
from corpusdb.spaces.space import Space

MAX_DIMENSIONS = 2000


def truncated_svd(matrix: Any, dimensions: int, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The SVD (U, S, Vᵀ) cut to `dimensions`, by the randomised method of Halko, Martinsson and Tropp (2011)."""
    if not 1 <= dimensions <= MAX_DIMENSIONS:
        raise CorpusdbError(f"An SVD keeps 1 to {MAX_DIMENSIONS:,} dimensions, not {dimensions}.")
    matrix = matrix.astype(np.float32, copy=False)
    return randomized_svd(matrix, min(dimensions, *matrix.shape), n_iter=2, random_state=seed)


def reduce_space(space: Space, dimensions: int, weighting: str = "ppmi", seed: int = 0) -> Space:
    """Reduce a space to dense vectors: U √S from the weighted matrix's SVD, after Levy, Goldberg and Dagan (2015)."""
    matrix = space.matrix
    if not sparse.issparse(matrix):
        weighting = "none"
    elif weighting == "ppmi":
        matrix = space.ppmi().matrix.astype(np.float32)
    left, values, _ = truncated_svd(matrix, dimensions, seed)
    vectors = left * np.sqrt(values)
    vectors[abs(matrix).sum(axis=1) == 0] = 0  # rounding would give a word without counts a direction
    settings = {"unit": space.settings.get("unit", "word"), "reduced_from": space.name, "weighting": weighting}
    return replace(dense_space(space.name, vectors, space.rows), settings=settings | {"seed": seed})
