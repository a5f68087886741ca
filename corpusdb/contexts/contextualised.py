"""Contexts as the target's vector, contextualised by the syntax-free models of Dinu, Thater and Laue (2012).

Each model is linear in the context words. So it is a second-order vector, C¹ × WM, with a word matrix of its own,
and one product serves every instance.
"""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from corpusdb.contexts.counted import WindowCounts
from corpusdb.errors import CorpusdbError
from corpusdb.spaces.space import positions_in

STRONGEST = 500
CANDIDATES = 200
SUBSTITUTES = 20


class TargetVector:
    """Computes the target word's vector as adapted to each hit's context, by the models ep08, tfp10 and tfp11.

    V is the space under PPMI with rows of length 1, and w the target's row, or the sum of a pseudoword's parts.
    Every model multiplies by a vector that depends on w alone, and only its 500 strongest columns are kept.
    """

    def __init__(self, counts: WindowCounts) -> None:
        space, words = counts.space, counts.around.parts or [counts.target]
        if space is None or not counts.is_square:
            raise CorpusdbError("ep08, tfp10, tfp11 and substitutes need a square window space. Name one with --space.")
        self.own_rows = np.flatnonzero(np.isin(space.rows["word"].to_numpy(), words))
        if not len(self.own_rows):
            raise CorpusdbError(f"The space {space.name!r} has no vector for {words[0]!r} to contextualise.")
        self.first_order, self.feature_rows = counts.first_order(), positions_in(counts.features, space.row_labels)
        self.V = normalize(space.ppmi().matrix.astype(np.float32))
        self.w = self.V[self.own_rows].sum(axis=0)
        self.similarities = self.V @ self.w
        self._vectors: dict[str, np.ndarray] = {}

    def beside(self, model: str) -> np.ndarray:
        """A matrix of the target's vector in each hit's context, under `model`: ep08, tfp10 or tfp11."""
        if model not in self._vectors:
            self._vectors[model] = self.first_order @ self._word_matrix(model, self.feature_rows)
        return self._vectors[model]

    def _word_matrix(self, model: str, contexts: np.ndarray) -> np.ndarray:
        """A matrix of the target's vector as adapted to each single context word. `contexts` are rows of the space."""
        V = self.V
        if model == "tfp10":
            columns = _strongest(self.similarities, STRONGEST)
            return V[contexts][:, columns].toarray() * self.similarities[columns]
        columns = _strongest(self.w, STRONGEST)
        if model == "tfp11":
            return V[contexts] @ V[columns].T.toarray() * self.w[columns]
        fillers = V[:, contexts].T.tocsr()
        return fillers @ V[:, columns].toarray() / np.diff(fillers.indptr).clip(1)[:, None] * self.w[columns]

    def substitutes(self, fit: np.ndarray) -> sparse.csr_array:
        """A 0/1 matrix of hits by the target's 200 nearest words, marking the 20 that best suit each context.

        Each word's scores are first standardised over the training rows, whose numbers are `fit`.
        """
        candidates = np.setdiff1d(_strongest(self.similarities, CANDIDATES), self.own_rows)
        scores = normalize(self.beside("tfp11")) @ self.V[candidates][:, _strongest(self.w, STRONGEST)].T.toarray()
        scores = (scores - scores[fit].mean(axis=0)) / scores[fit].std(axis=0).clip(1e-9)
        ranks = np.argsort(np.argsort(-scores, axis=1, kind="stable"), axis=1)
        return sparse.csr_array(ranks < min(SUBSTITUTES, (len(candidates) + 1) // 2), dtype=np.float32)


def _strongest(values: np.ndarray, count: int) -> np.ndarray:
    return np.sort(np.argsort(-values, kind="stable")[:count])
