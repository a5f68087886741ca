"""The extra spaces that the substitution model `best` needs, counted from the same corpus as the user's space."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from corpusdb import spaces
from corpusdb.counts.window import Window
from corpusdb.spaces.derived import DerivedSpace
from corpusdb.spaces.load import load_space
from corpusdb.spaces.space import Space
from corpusdb.spaces.weighting import unit_rows
from corpusdb.store.directory import Store
from corpusdb.store.session import Session
from corpusdb.substitution.products import SparseMatrix, SparseVector
from corpusdb.substitution.weighted import WeightedSpace
from corpusdb.substitution.words import RowIndex

SVD_WORDS = 20_000
DIMENSIONS = 200
MIN_SHARE_OF_WORDS = 0.001


class Bigrams:
    """Counts of adjacent words.

    after, before: for each word, how often each other word comes just after it, or just before it.
    profiles:      the PPMI of both, side by side.
    """

    def __init__(self, space: Space) -> None:
        self.after = SparseMatrix(space.matrix)
        self.before = self.after.transposed
        weighted = space.ppmi()
        sides = sparse.hstack([weighted.matrix, weighted.matrix.T.tocsr()], format="csr")
        columns = space.columns.take(np.tile(np.arange(len(space.columns)), 2))
        self.profiles = WeightedSpace(replace(weighted, matrix=sides, columns=columns))
        self.lexicon = self.profiles.lexicon
        self.first_totals = self.after.cells.sum(axis=1)
        self.second_totals = np.append(self.after.cells.sum(axis=0), 0)
        self.total = max(1, self.first_totals.sum())


class DenseVectors:
    """A space's dense word vectors at unit length, plus a last row of zeros so that -1 can mean an unknown word."""

    def __init__(self, space: Space) -> None:
        self.lexicon, self.labels = RowIndex(space), space.row_labels
        self.vectors = np.vstack([space.unit_rows().matrix, np.zeros(len(space.columns))]).astype(np.float32)

    def similarities(self, words: SparseVector) -> np.ndarray:
        """Every word's cosine with the weighted sum of the vectors of `words`. Negative cosines become 0."""
        centre = words.values @ self.vectors[words.indices]
        return np.maximum(0, self.vectors @ (centre / (np.linalg.norm(centre) or 1)))


class DependencyCounts:
    """A dependency space's raw counts, by column and by relation. `roles` has SVD vectors of its commonest words."""

    def __init__(self, space: WeightedSpace, counts: sparse.csr_array, roles: DenseVectors) -> None:
        self.roles = roles
        self.role_rows = np.where(space.column_words < len(roles.labels), space.column_words, -1)
        self.by_column = SparseMatrix(counts)
        self.numbers = {relation: number for number, relation in enumerate(space.regions)}
        relations = np.repeat(np.arange(len(self.numbers)), [len(region) for region in space.regions.values()])
        merge = sparse.csr_array((np.ones(len(relations), np.float32), relations, np.arange(len(relations) + 1)))
        self.by_relation = SparseMatrix((self.by_column.cells @ merge).T.tocsr())
        self.column_totals = self.by_column.cells.sum(axis=0)
        self.relation_totals = self.by_relation.cells.sum(axis=1)
        self.word_totals = self.by_relation.cells.sum(axis=0)


@dataclass(frozen=True)
class AuxiliarySpaces:
    """The extra counts and vectors that the substitution model `best` needs, besides the user's space.

    wide:   counts in a window of several words: the user's own space, if that is a window space.
    topics: the SVD of `wide`, in which words are similar if they occur in the same passages.
    syntax: None unless the user's space is a dependency space.
    """

    bigrams: Bigrams
    wide: WeightedSpace
    topics: DenseVectors
    syntax: DependencyCounts | None


def _svd(counts: Space) -> Space:
    """Dense vectors of the most frequent words, by SVD of their unit-length PPMI rows without the rarest columns."""
    height = min(SVD_WORDS, len(counts.rows))
    cells = unit_rows(counts.ppmi().matrix[:height])
    words_with = np.bincount(cells.indices[cells.data > 0], minlength=cells.shape[1])
    cells = cells[:, np.flatnonzero(words_with >= min(words_with.max(), int(height * MIN_SHARE_OF_WORDS)))]
    part = Space("", cells, counts.rows[:height], counts.rows[:0], settings=counts.settings)
    return spaces.reduce_space(part, min(DIMENSIONS, 2 + height // 10), "none")


BIGRAMS = DerivedSpace("adjacent", Window(0, 1, within_sentence=True), words=50_000, stop_words="none")
WIDE = DerivedSpace("wide", Window(5, 5))
WIDE_TOPICS = DerivedSpace("topics", WIDE.window, reduce=_svd)
OWN_TOPICS = DerivedSpace("topics", reduce=_svd)
ROLES = DerivedSpace("roles", reduce=_svd)


def load_auxiliary_spaces(store: Store, session: Session, name: str, space: WeightedSpace) -> AuxiliarySpaces:
    """Load the bigrams and dense vectors that the model `best` needs with the space `name`, building any missing."""

    def load(derived: DerivedSpace) -> Space:
        return derived.load(store, session, name)

    if not space.is_syntactic:
        return AuxiliarySpaces(Bigrams(load(BIGRAMS)), space, DenseVectors(load(OWN_TOPICS)), None)
    topics, roles = DenseVectors(load(WIDE_TOPICS)), DenseVectors(load(ROLES))
    syntax = DependencyCounts(space, load_space(session, name, counts=True).matrix, roles)
    return AuxiliarySpaces(Bigrams(load(BIGRAMS)), WeightedSpace(load(WIDE)), topics, syntax)
