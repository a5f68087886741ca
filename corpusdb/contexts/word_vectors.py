"""The dense word vectors behind `topic` and `sides`: built when first needed, and kept as spaces."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from corpusdb.counts.window import Window
from corpusdb.spaces.derived import DerivedSpace
from corpusdb.spaces.load import load_space, use_space
from corpusdb.spaces.reduce import reduce_space
from corpusdb.spaces.space import Space
from corpusdb.store.directory import Store
from corpusdb.store.scope import Scope
from corpusdb.store.session import Session


def _reduced(counts: Space, dimensions: int) -> Space:
    """Reduce `counts` by SVD. A small vocabulary gets fewer dimensions, as the rest would be noise."""
    return reduce_space(counts, min(dimensions, 4 + len(counts.rows) // 40))


def _reduced_both_ways(counts: Space) -> Space:
    """Dense word vectors, by SVD of the PPMI of each word with the word after it and the word before it."""
    following = counts.ppmi()
    both_ways = sparse.hstack([following.matrix, following.matrix.T], format="csr")
    return _reduced(replace(following, matrix=both_ways), 150)


TOPIC = DerivedSpace("topic", Window(), reduce=partial(_reduced, dimensions=300))
TOPIC_OF_SPACE = replace(TOPIC, suffix="svd", window=None)
ORDER = DerivedSpace("order", Window(0, 1), words=30_000, stop_words="none", reduce=_reduced_both_ways)


@dataclass(frozen=True)
class WordVectors:
    """Dense word vectors of `corpus` or, if one is named, of `space`. Missing ones are built and saved in `store`."""

    store: Store
    corpus: str | None
    space: str | None = None

    @cached_property
    def topic(self) -> Space:
        """A space of dense word vectors in which words are similar if they occur in the same passages."""
        with self.store.read() as session:
            if self.space is None:
                return TOPIC.load(self.store, session, Scope(session, self.corpus), _load)
            name = use_space(session, self.space)
            is_dense = session.manifest.spaces[name].info["kind"] == "dense"
            return _load(session, name) if is_dense else TOPIC_OF_SPACE.load(self.store, session, name, _load)

    @cached_property
    def order(self) -> Space:
        """A space of dense word vectors in which words, function words too, are similar if their adjacent words are."""
        with self.store.read() as session:
            named = session.manifest.spaces[session.manifest.space_name(self.space)].info if self.space else {}
            return ORDER.load(self.store, session, Scope(session, named.get("corpus", self.corpus)), _load)


def shares(space: Space) -> np.ndarray:
    """An array of each word's relative frequency. For imported vectors, it is estimated from rank by Zipf's law."""
    counts = space.rows["frequency"]
    frequencies = 1 / (np.arange(len(counts)) + 10) if counts.null_count else counts.to_numpy().clip(1)
    return frequencies / frequencies.sum()


def centred(vectors: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """Subtract `mean` from each row and scale it to length 1. A row that equals the mean up to rounding becomes 0."""
    offsets = vectors - mean
    return normalize(np.where(abs(offsets) > 1e-5, offsets, 0))


def _load(session: Session, name: str) -> Space:
    file = session.manifest.spaces[name].files["vectors"][0].path
    return session.cache.get("space", ("word vectors", name, file), lambda: load_space(session, name))
