"""The matrix V of Dinu, Thater and Laue (2012), with a region of columns for each relation, and their map L."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from corpusdb.counts.schemes import inverse
from corpusdb.spaces.space import Space, positions_in
from corpusdb.substitution.products import SparseMatrix, SparseVector
from corpusdb.substitution.words import Candidates, Occurrence, RowIndex

# A window space has no relations, so all its columns form one region with this name.
NO_RELATION = ""
TYPICAL_WORDS = 2000
# These say little about meaning, and go with nearly every word.
FUNCTION_RELATIONS = frozenset(
    ["det", "det:predet", "predet", "aux", "aux:pass", "auxpass", "cop", "cc", "cc:preconj", "preconj", "mark", "expl"]
) | {"neg", "poss", "nmod:poss"}


class WeightedSpace:
    """A co-occurrence matrix weighted by PPMI, with the vector operations that the substitution models need.

    unit:         the matrix with its rows scaled to length 1. `lengths` has their lengths before that.
    column_words: for each column, the row of its word, or -1.
    regions:      the range of columns of each relation.
    """

    def __init__(self, space: Space) -> None:
        weights = space.ppmi().matrix.astype(np.float32)
        weights.eliminate_zeros()
        squares = sparse.csr_array((weights.data**2, weights.indices, weights.indptr), shape=weights.shape)
        self.lengths = np.append(np.sqrt(squares.sum(axis=1)), np.float32(0))
        weights.data /= np.repeat(self.lengths[:-1], np.diff(weights.indptr))
        self.unit = SparseMatrix(weights)
        self.labels = space.row_labels
        self.lexicon, self.settings = RowIndex(space), space.settings
        self.kind, self.is_syntactic = space.kind, space.kind == "dependency"
        self.frequencies = np.append(space.rows["frequency"].to_numpy(), 0)

        words = Space(space.name, None, space.columns.rename_columns({"feature": "word"}), space.columns)
        self.column_words = positions_in(words.row_labels, space.row_labels)
        runs = pc.run_end_encode(space.columns["relation"].fill_null(NO_RELATION).combine_chunks())
        ends = runs.run_ends.to_pylist()
        self.regions = dict(zip(runs.values.to_pylist(), map(range, [0, *ends], ends), strict=False))

    def row(self, word: int) -> SparseVector:
        """The PPMI vector of the word in row `word`, at its original length."""
        return self.unit.row(word).scaled(self.lengths[word])

    def weighted_sum(self, words: SparseVector) -> SparseVector:
        """The weighted sum of a few words' unit-length vectors: words @ V."""
        return SparseVector.sum([self.unit.row(word).scaled(weight) for word, weight in zip(*words, strict=True)])

    def column(self, relation: str, word: int) -> int:
        """The number of the column (relation, word), or -1."""
        region = self.regions.get(relation, range(0))
        found = np.flatnonzero(self.column_words[region.start : region.stop] == word)
        return region.start + int(found[0]) if word >= 0 and len(found) else -1

    def similarities(self, words: SparseVector) -> Callable[[np.ndarray], np.ndarray]:
        """Return a function from row numbers to those words' cosines with `words`, summed by weight: words @ V Vᵀ."""
        return lambda others: self.unit.times(self.weighted_sum(words), others)

    def lift(self, relation: str, by_word: Callable[[np.ndarray], np.ndarray], vector: SparseVector) -> SparseVector:
        """Keep the vector's columns in one relation, and weight each by the value that `by_word` gives its word.

        This is the paper's L_relation(by_word) × vector, where L puts a vector over words into the columns of one
        relation. `by_word` is evaluated only where `vector` is not zero.
        """
        part = self.within(relation, vector)
        return part.scaled(by_word(self.column_words[part.indices])) if len(part.indices) else part

    def within(self, relation: str, vector: SparseVector) -> SparseVector:
        """The part of a vector that lies in the columns of one relation."""
        region = self.regions.get(relation, range(0))
        return vector.where((vector.indices >= region.start) & (vector.indices < region.stop))

    def inverse(self, relation: str) -> str:
        return inverse(relation) if self.is_syntactic else relation

    def context_positions(self, occurrence: Occurrence) -> list[tuple[str, int]]:
        """The (relation, position) of the target's head and dependents or, in a window space, of the words near it."""
        if self.is_syntactic:
            return [arc for arc in occurrence.arcs if arc[0] not in FUNCTION_RELATIONS]
        return [(NO_RELATION, near) for near in occurrence.nearby(self.settings["left"], self.settings["right"])]

    def contexts(self, occurrence: Occurrence) -> dict[str, SparseVector]:
        """Map each relation to a sparse vector that marks the rows of the target's context words in that relation."""
        rows: dict[str, list[int]] = {}
        for relation, position in self.context_positions(occurrence):
            if (row := self.lexicon.find(occurrence.words[position])) >= 0:
                rows.setdefault(relation, []).append(row)
        return {relation: SparseVector.of(words) for relation, words in rows.items()}

    def cosines(self, candidates: Candidates, vector: SparseVector) -> np.ndarray:
        """An array of the cosine between each candidate substitute's PPMI vector and `vector`."""
        return candidates.cells(self.unit, self.lexicon).times(vector.unit())

    @cached_property
    def typicality(self) -> np.ndarray:
        """An array of each word's mean cosine with the most frequent words of the same part of speech."""
        numbers = {tag: number for number, tag in enumerate(self.lexicon.tag_set)}
        tags = np.array([numbers[tag] for tag in self.lexicon.tags])
        values = np.zeros(len(tags) + 1, np.float32)
        for number in numbers.values():
            rows = np.flatnonzero(tags == number)
            frequent = SparseVector.of(rows[:TYPICAL_WORDS].tolist())
            values[rows] = self.unit.cells[rows] @ self.unit.weighted_sum(frequent) / len(frequent.indices)
        return values
