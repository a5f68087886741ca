"""The equations of Maldonado-Guerra and Emms: second-order vectors, sense vectors and their geometry."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from corpusdb.spaces.weighting import cosines

PAPER_VECTORS = ("c1", "c2", "c2n")


class SecondOrder(LinearOperator):
    """Second-order context vectors, C² = C¹ × WM (equation 3), kept as two factors, since the product is huge."""

    def __init__(self, first_order: sparse.csr_array, word_matrix: Any) -> None:
        super().__init__(word_matrix.dtype, (first_order.shape[0], word_matrix.shape[1]))
        self.first_order, self.word_matrix = first_order, word_matrix

    def __getitem__(self, rows: np.ndarray) -> "SecondOrder":
        return SecondOrder(self.first_order[rows], self.word_matrix)

    def _matmat(self, columns: np.ndarray) -> np.ndarray:
        return self.first_order @ (self.word_matrix @ columns)

    def _rmatmat(self, columns: np.ndarray) -> np.ndarray:
        return self.word_matrix.T @ (self.first_order.T @ columns)


def sense_vectors(vectors: Any, senses: np.ndarray) -> np.ndarray:
    """A matrix with the mean context vector of each sense, in sorted order of the senses (definition 3)."""
    membership = senses[:, None] == np.unique(senses)
    return (vectors.T @ (membership / membership.sum(axis=0))).T


def parallelism(first_order_senses: np.ndarray, second_order_senses: np.ndarray) -> float:
    """The mean cosine between each sense's first-order and second-order vector."""
    return float(cosines(first_order_senses, second_order_senses).diagonal().mean())


def spread(senses: np.ndarray) -> float:
    """The mean cosine between different rows of a matrix of sense vectors. Higher means less separation."""
    return float(cosines(senses, senses)[np.triu_indices(len(senses), 1)].mean())
