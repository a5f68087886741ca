"""Turn each occurrence of a target into a context vector."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.contexts.hits import distinct_hits, sample_rows, written_words
from corpusdb.contexts.registry import Contexts, follows_window
from corpusdb.contexts.sources import VectorSources
from corpusdb.contexts.surroundings import Surroundings
from corpusdb.counts.window import Window
from corpusdb.progress import progress

HITS_AT_ONCE = 30_000
# A word is common above this share of the text. A small text counts as if it had the extra tokens, since its commonest
# words are often only its subject.
COMMON_SHARE, EXTRA_TOKENS = 36e-6, 20_000_000
MAX_COMMONNESS = 2


@dataclass
class ContextVectorizer:
    """Makes the context vectors of one target's `hits`, which are tables with `position` and `length`.

    target: the word that the hits are occurrences of.
    parts:  the real words that make up a pseudoword. They are hidden, or they would give away the sense.
    window: the context window for the count-based vectors c1, c2 and c2n.
    """

    sources: VectorSources
    target: str = "the target"
    parts: tuple[str, ...] = ()
    window: Window = field(default_factory=Window)
    seed: int = 0
    _last: Contexts | None = field(default=None, init=False, repr=False)

    def transform(self, recipe: str, hits: pa.Table) -> Any:
        """A matrix with each hit's context vector, made by a recipe such as c1:tfidf+topic."""
        return next(self.blocks(recipe, hits, hits[:0]))

    def blocks(self, recipe: str, training: pa.Table, others: pa.Table) -> Iterator[Any]:
        """Yield a matrix of context vectors for the hits `training`, and then matrices for `others` in batches.

        Weights, selections and projections are learnt from `training` alone.
        """
        # The columns of c1 and c2 are the words around all of the hits, so these vectors need a single block.
        size = max(1, len(others)) if follows_window(recipe) else HITS_AT_ONCE
        with progress("Reading contexts", len(others)) as advance:
            for start in range(0, max(1, len(others)), size):
                block = others.slice(start, size)
                contexts = self.contexts(training, block)
                rows = contexts.vectors(recipe, contexts.rows_of(training))
                if start == 0:
                    yield rows[contexts.rows_of(training)]
                if len(block):
                    yield rows[contexts.rows_of(block)]
                advance(len(block))

    def contexts(self, *tables: pa.Table) -> Contexts:
        """A `Contexts`, which computes vectors, for the distinct hits in these tables. The latest one is reused."""
        hits = distinct_hits(*tables)
        if self._last is None or not self._last.hits.equals(hits):
            self._last = Contexts(Surroundings(self.sources, hits, self.window, self.parts), self.target, self.seed)
        return self._last

    def commonness(self, hits: pa.Table) -> float:
        """The log of how far the hits' forms exceed COMMON_SHARE in the text behind the word vectors, or else 0."""
        words = self.sources.word_vectors.order.rows
        is_own = pc.is_in(words["word"], pa.array(written_words(self.sources.texts, hits), pa.string()))
        frequencies = words["frequency"].to_numpy()
        share = frequencies[is_own.to_numpy()].sum() / (frequencies.sum() + EXTRA_TOKENS)
        return min(float(np.log(max(share / COMMON_SHARE, 1))), MAX_COMMONNESS)

    def sample(self, hits: pa.Table, size: int) -> np.ndarray:
        """The sorted row numbers of `size` random hits."""
        return sample_rows(self.sources.texts, hits, size, self.seed)
