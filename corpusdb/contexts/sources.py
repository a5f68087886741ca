"""What context vectors are made from: a corpus, word vectors and an encoder."""

from functools import cached_property

import numpy as np
import pyarrow as pa
from sklearn.preprocessing import normalize

from corpusdb.contexts.encoded import EncodedVectors
from corpusdb.contexts.presets import preset_for
from corpusdb.contexts.vector_table import VectorTable
from corpusdb.contexts.word_vectors import WordVectors, centred, shares
from corpusdb.encoders.choices import model_name
from corpusdb.errors import CorpusdbError
from corpusdb.languages import StopWords, load_stop_words
from corpusdb.search.text import Text
from corpusdb.spaces.load import load_space
from corpusdb.spaces.space import Space
from corpusdb.store.directory import Store
from corpusdb.store.scope import Scope


class VectorSources:
    """Loads the word vectors and the encoder that the targets of one command share, each when it is first needed.

    Missing word vectors are built, and unread hits are encoded. Both are then saved in `store` for later commands, so
    use this outside any write. Nothing else in this package writes.

    scope:      its corpus is the one that hits lie in. Contexts are read from the whole of that corpus.
    space:      the space to take word vectors from. Default: ones built from the corpus.
    encoder:    a pretrained model's name or folder, `auto` or `fast`.
    stop_words: words that say nothing of a context's topic. Default: the language's list.
    train_on:   a second corpus that hits may lie in. Word vectors are then built from that one.
    own:        a researcher's own vectors.
    """

    def __init__(
        self,
        store: Store,
        scope: Scope,
        space: str | None = None,
        encoder: str | None = None,
        stop_words: StopWords = None,
        train_on: str | None = None,
        own: VectorTable | None = None,
    ) -> None:
        self.store, self.space, self.train_on, self._own = store, space, train_on, own
        self.scopes = [Scope(scope, corpus) for corpus in dict.fromkeys([scope.corpus, train_on or scope.corpus])]
        self.scope, self.texts = self.scopes[0], [Text.of(each) for each in self.scopes]
        self.stop_words = load_stop_words(stop_words, scope.language)
        self.model = None if encoder is None else model_name(encoder, scope.language)
        self.preset = preset_for(self.model)
        self.word_vectors = WordVectors(store, train_on or scope.corpus, space)
        self._space_words: dict[tuple[Space, bool], pa.Table] = {}

    @cached_property
    def counted_space(self) -> Space | None:
        """The named space as it was saved, for C² and the contextualised vectors."""
        return None if self.space is None else load_space(self.scope, self.space)

    @cached_property
    def encoded(self) -> EncodedVectors:
        if self.model is None:
            raise CorpusdbError("The vectors `encoder` need a pretrained model. Add --encoder auto.")
        return EncodedVectors(self.store, self.scope, self.texts, self.model)

    @property
    def own(self) -> VectorTable:
        if self._own is None:
            raise CorpusdbError("The vectors `own` are for experiments in Python: give a table of them as `vectors=`.")
        return self._own

    def expect_to_encode(self, lines: int) -> None:
        """Say how many lines a command may give to the encoder in all, so that the user is told the whole wait."""
        if self.model is not None:
            self.encoded.wait.expect(lines)

    @cached_property
    def topic_rows(self) -> np.ndarray:
        """The topic vectors at length 1, with all dimensions scaled alike, or the first few would outweigh the rest."""
        return normalize(normalize(self.word_vectors.topic.matrix, axis=0))

    @cached_property
    def order_rows(self) -> np.ndarray:
        """The word-order vectors, centred on their frequency-weighted mean and scaled to length 1."""
        space = self.word_vectors.order
        vectors = normalize(space.matrix)
        return centred(vectors, np.average(vectors, axis=0, weights=shares(space)).astype(np.float32))

    @cached_property
    def topic_frequencies(self) -> np.ndarray:
        """How often the word of each topic vector occurs in the corpus that is learnt from. Stop words count as 0."""
        space, sql = self.word_vectors.topic, self.scopes[-1]
        sql.put("space_words", self.words_of(space, drops_stop_words=True))
        found = sql.table("contexts/space_frequencies", unit=space.settings.get("unit", "word"))
        return np.bincount(found["id"].to_numpy(), found["frequency"].to_numpy(), len(space.rows))

    def words_of(self, space: Space, drops_stop_words: bool) -> pa.Table:
        """A table that maps each normalised `word` to `id`, its row in the space."""
        key = space, drops_stop_words
        if key not in self._space_words:
            self.scope.put("space_labels", pa.table({"word": space.rows["word"], "id": np.arange(len(space.rows))}))
            left_out = self.stop_words if drops_stop_words else []
            self._space_words[key] = self.scope.table("contexts/space_words", stop_words=left_out)
        return self._space_words[key]
