"""Maldonado-Guerra and Emms's first-order vectors (C¹) and word matrix (WM), counted in SQL."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from corpusdb.contexts import transforms
from corpusdb.contexts.equations import SecondOrder
from corpusdb.contexts.hits import nearby_tokens, written_words
from corpusdb.contexts.notation import Part
from corpusdb.contexts.surroundings import Surroundings, as_matrix
from corpusdb.counts.window import require_unit
from corpusdb.errors import CorpusdbError
from corpusdb.spaces.space import positions_in
from corpusdb.spaces.weighting import row_norms
from corpusdb.store.scope import Scope

# A word matrix multiplies faster as a dense array if it has this many cells, and over a tenth of them are filled.
ARRAY_CELLS = (1_000_000, 150_000_000)


class WindowCounts:
    """The first-order context vectors (C¹) and the word co-occurrence matrix (WM) for some hits of `target`.

    With no space, WM is local: counted from all of the hits' own contexts. With one it is global: the space's vectors
    of the words in those contexts. Hits in the corpus `train_on` get vectors, but add no features.

    features: the labels of C¹'s columns and WM's rows, commonest first.
    """

    def __init__(self, around: Surroundings, target: str, seed: int) -> None:
        self.around, self.target, self.seed, self.space = around, target, seed, around.sources.counted_space
        self.window = replace(around.window, unit=self.space.settings["unit"]) if self.space else around.window
        self.scopes = [self._with_feature_types(scope) for scope in around.sources.scopes]
        self.features = self.scopes[0].table("contexts/local_tokens", **self.window.values)["feature"]
        if self.space is not None:
            self.features = self.features.filter(pc.is_in(self.features, self.space.row_labels))
        if not len(self.features):
            raise CorpusdbError(f"No word near {target!r} is a feature. Check --stop-words and --space.")
        for scope in self.scopes:
            scope.put("features", pa.table({"feature": self.features, "id": np.arange(len(self.features))}))
        self._first_orders: dict[str | None, sparse.csr_array] = {}
        self._word_matrices: dict[Part, Any] = {}
        self._pair_matrices: dict[str, tuple[sparse.csr_array, sparse.csr_array]] = {}

    def vectors(self, part: Part, fit: np.ndarray) -> Any:
        """A matrix of the hits' vectors as `part` specifies, such as `c2:ppmi`. `fit` lists the training rows."""
        if part == Part(part.name, x=part.x):
            return self._unmodified(part.name)
        counts = self._pairs(part.pairs)[0] if part.name == "c1" and part.pairs else self.first_order(part.decay)
        weights = transforms.feature_weights(part, counts[fit], self._frequencies if part.key else None)
        kept = np.flatnonzero(weights)
        if not len(kept):
            raise CorpusdbError(f"No feature of {self.target!r} is left: all occur with every instance.")
        counts = (counts[:, kept] @ sparse.diags_array(weights[kept])).tocsr()
        if part.name == "c1":
            return transforms.first_order(part, counts, fit, self.seed)
        words = self._weighted(Part(part.name, part.pairs, association=part.association, svd=part.svd))
        return transforms.compose(counts, words[kept], part.composition)

    def first_order(self, decay: str | None = None) -> sparse.csr_array:
        """A sparse matrix that counts each word in each hit's window (C¹). `decay` overrides the distance weights."""
        if decay not in self._first_orders:
            values = replace(self.window, decay=decay or self.window.decay).values
            cells = pa.concat_tables(scope.table("contexts/first_order", **values) for scope in self.scopes)
            self._first_orders[decay] = as_matrix(cells, len(self.around.hits), len(self.features))
        return self._first_orders[decay]

    @cached_property
    def word_matrix(self) -> Any:
        """A matrix with each context word's vector (WM). From a square space, only those words' columns are kept."""
        if self.space is None:
            cells = self.scopes[0].table("contexts/local_matrix", **self.window.values)
            return as_matrix(cells, len(self.features), len(self.features))
        rows = positions_in(self.features, self.space.row_labels)
        return (self.space.select(rows, rows).matrix if self.is_square else self.space.matrix[rows]).astype(float)

    @property
    def is_square(self) -> bool:
        return self.space is None or (self.space.kind == "window" and len(self.space.rows) == len(self.space.columns))

    @property
    def as_columns(self) -> sparse.csr_array | None:
        """A 0/1 matrix that maps each feature to the same word's column of the word matrix. None if there is none."""
        if self.space is None or self.is_square:
            return sparse.eye_array(len(self.features), format="csr")
        same_word = sparse.eye_array(*self.space.matrix.shape, format="csr")  # rows and columns share one ranking
        return same_word[positions_in(self.features, self.space.row_labels)] if self.space.kind == "window" else None

    def _with_feature_types(self, of: Scope) -> Scope:
        """Open a SQL scope with the tables that C¹ is counted from: `hits`, `window_tokens` and `feature_types`."""
        scope, hits, sources = Scope(of, of.corpus), self.around.hits, self.around.sources
        require_unit(scope, self.window.unit)
        scope.put("hits", hits)
        scope.put("window_tokens", nearby_tokens(sources.texts, hits, self.window, ["type_id"]))
        own_words = {self.target, *self.around.parts, *written_words(sources.texts, hits)}
        scope.make("counts/candidates", unit=self.window.unit, stop_words=sorted({*sources.stop_words} - own_words))
        scope.make("contexts/feature_types", parts=list(self.around.parts), target=self.target)
        return scope

    def _unmodified(self, name: str) -> Any:
        if name == "c1":
            return self.first_order()
        if self._as_array is None:
            return SecondOrder(self.first_order(), self._weighted(Part(name)))
        # For c2n, divide the counts by the word vectors' lengths. Dividing the vectors would copy a large array.
        lengths = row_norms(self.word_matrix) if name == "c2n" else np.ones(len(self.features))
        scale = sparse.diags_array(1 / np.where(lengths > 0, lengths, 1))
        return SecondOrder(self.first_order() @ scale, self._as_array)

    @cached_property
    def _as_array(self) -> np.ndarray | None:
        matrix = self.word_matrix
        cells = matrix.shape[0] * matrix.shape[1]
        is_worth_it = sparse.issparse(matrix) and matrix.nnz > cells / 10 and ARRAY_CELLS[0] < cells < ARRAY_CELLS[1]
        return matrix.toarray() if is_worth_it else None

    def _weighted(self, part: Part) -> Any:
        """The word co-occurrence matrix under the modifiers in `part`, such as PPMI weighting and SVD. Cached."""
        if part not in self._word_matrices:
            counts = self._pairs(part.pairs)[1] if part.pairs else self.word_matrix
            self._word_matrices[part] = transforms.word_matrix(part, counts, self.seed)
        return self._word_matrices[part]

    def _pairs(self, kind: str) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Count significant word pairs, as hit-by-pair and word-by-word matrices. `kind` is `pairs` or `bigrams`."""
        if kind not in self._pair_matrices:
            scope, is_ordered = self.scopes[0], kind == "bigrams"
            scope.put("context_tokens", self.around.tokens())
            pairs = scope.table(
                "contexts/pair_features", target=self.target, is_ordered=is_ordered, **self.window.values
            )
            size = len(self.around.hits), len(self.features)
            self._pair_matrices[kind] = transforms.pair_matrices(pairs, *size, is_ordered)
        return self._pair_matrices[kind]

    @cached_property
    def _frequencies(self) -> tuple[np.ndarray, float]:
        found = self.scopes[0].table("contexts/feature_frequencies")
        return found["frequency"].to_numpy(), found["total"][0].as_py()
