"""From occurrences to one vector each."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
from sklearn.preprocessing import normalize

from corpusdb.contexts.encoded import EncodedVectors
from corpusdb.contexts.hits import distinct_hits, sample_rows
from corpusdb.contexts.memo import remembered
from corpusdb.contexts.notation import BEST
from corpusdb.contexts.presets import Preset, preset_for
from corpusdb.contexts.registry import Contexts, follows_window
from corpusdb.contexts.surroundings import as_matrix
from corpusdb.contexts.transforms import explicit
from corpusdb.contexts.word_vectors import WordVectors
from corpusdb.counts.window import Window
from corpusdb.errors import CorpusdbError
from corpusdb.languages import StopWords, load_stop_words
from corpusdb.pretrained import model_name
from corpusdb.progress import progress
from corpusdb.search.text import Text
from corpusdb.spaces.load import load_space
from corpusdb.spaces.space import Space
from corpusdb.store.directory import Store
from corpusdb.store.scope import Scope

HITS_AT_ONCE = 30_000


@dataclass(frozen=True)
class ContextVectorizer:
    """Makes context vectors for `hits`: tables of occurrences in the scope's corpus, with `position` and `length`.

    Use it outside any write, because it saves the word vectors that it builds and the vectors that it encodes.

    space:      the space to take word vectors from. Default: ones built from the corpus.
    encoder:    a pretrained model's name or folder, or `auto`.
    stop_words: words that say nothing of a context's topic. Default: the language's list.
    window:     what the paper's vectors count.
    train_on:   a second corpus that hits may lie in. Word vectors are then built from it.
    target:     the word that the hits stand for. Default: the name of the scope, if that is an Occurrences.
    parts:      the words behind a pseudoword, which no vector may show.
    memory:     what has been loaded. Copies made by `dataclasses.replace` share it, so keep their space.
    """

    store: Store
    scope: Scope
    space: str | None = None
    encoder: str | None = None
    stop_words: StopWords = None
    seed: int = 0
    window: Window = field(default_factory=Window)
    train_on: str | None = None
    target: str | None = None
    parts: tuple[str, ...] = ()
    memory: dict[Any, Any] = field(default_factory=dict, repr=False, compare=False)

    def transform(self, hits: pa.Table, vectors: str = BEST) -> Any:
        """(hits, dimensions), with rows of length 1. `vectors` is a recipe, or `best` for the one that is clustered."""
        recipe = self.preset.clustering if vectors == BEST else vectors
        return normalize(explicit(next(self.blocks(recipe, hits, hits[:0]))))

    def blocks(self, recipe: str, training: pa.Table, others: pa.Table) -> Iterator[Any]:
        """Yield the vectors of `training`, and then those of `others` a block at a time.

        Weights, selections and projections are learnt from `training` alone.
        """
        # The paper's features are the words around all of the hits, so those cannot be divided.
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
        """The contexts of all these hits. The last are kept, so the splits of an experiment count only once."""
        hits, last = distinct_hits(*tables), self.memory.get("contexts")
        if last is None or last.vectorizer != self or not last.hits.equals(hits):
            self.memory["contexts"] = Contexts(self, hits)
        return self.memory["contexts"]

    def sample(self, hits: pa.Table, size: int) -> np.ndarray:
        """The sorted row numbers of `size` random hits."""
        scopes = [self.scope, Scope(self.scope, self.train_on)] if self.train_on else [self.scope]
        return sample_rows([Text.of(scope) for scope in scopes], hits, size, self.seed)

    def encode(self, hits: pa.Table) -> np.ndarray:
        """(hits, dimensions) from the encoder. Only hits that it has never read take time."""
        return self._encoded().of(hits, self.parts)

    @property
    def name(self) -> str:
        return self.target or getattr(self.scope, "name", "the target")

    @property
    def model(self) -> str | None:
        """The hub name or folder that `encoder` stands for."""
        return None if self.encoder is None else model_name(self.encoder, self.scope.language)

    @property
    def preset(self) -> Preset:
        return preset_for(self.model)

    @remembered
    def stop_list(self) -> list[str]:
        return load_stop_words(self.stop_words, self.scope.language)

    @remembered
    def counted_space(self) -> Space | None:
        return None if self.space is None else load_space(self.scope, self.space)

    @remembered
    def word_vectors(self) -> WordVectors:
        return WordVectors(self.store, self.train_on or self.scope.corpus, self.space)

    @remembered
    def words_of(self, space: Space, drops_stop_words: bool) -> pa.Table:
        """`word` and `id`: the row of the space that stands for each word of the corpus."""
        sql = Scope(self.scope, self.scope.corpus)
        sql.put("space_labels", pa.table({"word": space.rows["word"], "id": np.arange(len(space.rows))}))
        return sql.table("contexts/space_words", stop_words=self.stop_list() if drops_stop_words else [])

    @remembered
    def frequencies_of(self, space: Space) -> np.ndarray:
        """How often each row of the space occurs in the corpus that is learnt from. Stop words count as 0."""
        sql = Scope(self.scope, self.train_on or self.scope.corpus)
        sql.put("space_words", self.words_of(space, True))
        cells = sql.table("contexts/space_frequencies", unit=space.settings.get("unit", "word"))
        return as_matrix(cells, 1, len(space.rows)).toarray()[0]

    @remembered
    def _encoded(self) -> EncodedVectors:
        if self.model is None:
            raise CorpusdbError("The vectors `encoder` need a pretrained model. Add --encoder auto.")
        return EncodedVectors(self.store, self.scope, self.model, load_stop_words(None, self.scope.language))
