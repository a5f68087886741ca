"""Context vectors from a pretrained encoder. Each occurrence is encoded once, and kept in the database."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
from sklearn.preprocessing import StandardScaler, normalize

from corpusdb import encoders
from corpusdb.contexts.hits import nearby_tokens
from corpusdb.counts.window import Window
from corpusdb.encoders.choices import is_adapter
from corpusdb.encoders.loading import identity, load_encoder
from corpusdb.encoders.pretrained import PretrainedModel
from corpusdb.encoders.waiting import Wait
from corpusdb.languages import load_stop_words
from corpusdb.progress import progress
from corpusdb.search.text import Text
from corpusdb.store.directory import Store
from corpusdb.store.saved_vectors import load_cached, save_cached
from corpusdb.store.scope import Scope

# The tokens that the encoder reads on each side: in the hit's own sentence, and in others.
REACH = (20, 12)
# These adapters read less, for speed.
SHORT_REACH = dict.fromkeys(("english-fast", "multilingual", "multilingual-fast"), (12, 0))
BACKGROUND_WORDS = 200
SAVE_EVERY = 1000

Key = tuple[int, int]  # a hit's position and length


class EncodedVectors:
    """The vectors that one encoder gives to the hits of a corpus.

    model: what `model_name` gave.
    """

    def __init__(self, store: Store, scope: Scope, texts: Sequence[Text], model: str) -> None:
        self.store, self.scope, self.texts, self._name = store, scope, texts, model
        self._identity, self._is_trained = identity(model), is_adapter(model)
        self._reach = SHORT_REACH.get(Path(model).stem, REACH) if self._is_trained else REACH
        self._known: dict[tuple[str, ...], dict[Key, np.ndarray]] = {}
        self.wait = Wait()

    def of(self, hits: pa.Table, parts: Sequence[str] = ()) -> np.ndarray:
        """Each hit's unit-length encoder vector. The words in `parts` are masked.

        Without an adapter, each dimension is standardised over a sample of the corpus's words, since a few large ones
        would decide every cosine. Centring on the target's own mean would split even a word with one sense in two.
        """
        vectors = self._raw(hits, tuple(parts))
        return normalize(vectors if self._is_trained else self._scaler.transform(vectors))

    def model(self) -> "PretrainedModel | encoders.TrainedEncoder":
        """The loaded model, which stays in memory for the next command."""
        return self.store.cache.get("model", self._identity, lambda: load_encoder(self._name))

    @cached_property
    def _scaler(self) -> StandardScaler:
        stop_words = load_stop_words(None, self.scope.language)
        words = self.scope.table("contexts/background", size=BACKGROUND_WORDS, stop_words=stop_words)
        return StandardScaler(with_std=len(words) >= 20, with_mean=len(words) >= 20).fit(self._raw(words, ()))

    def _raw(self, hits: pa.Table, parts: tuple[str, ...]) -> np.ndarray:
        """The vectors before standardising: those in memory, then those that were saved, then newly encoded ones."""
        keys, known = _keys(hits), self._known.setdefault(parts, {})
        if not known.keys() >= set(keys):
            with self.store.read() as session:
                saved = load_cached(session, self.scope.corpus, self._cache_name(parts), hits["position"])
            if saved:
                known.update(zip(_keys(saved), saved["vector"].to_numpy(), strict=True))
        missing = sorted(set(keys) - known.keys())
        self.wait.expect(len(missing))
        with progress("Encoding", len(missing)) as advance:
            for start in range(0, len(missing), SAVE_EVERY):
                self._encode(missing[start : start + SAVE_EVERY], parts, advance)
        return np.array([known[key] for key in keys], np.float32)

    def _encode(self, keys: list[Key], parts: tuple[str, ...], advance: Callable[[float], None]) -> None:
        """Encode these hits and save their vectors. What is finished is saved even after Ctrl-C."""
        model, hits = self.model(), _table(keys).append_column("hit", pa.array(range(len(keys))))
        columns, (reach, outer_reach) = ("form", "space_after", "word", "lemma_word", "sentence"), self._reach
        self.scope.put("window_tokens", nearby_tokens(self.texts, hits, Window(reach, reach), columns))
        mask = model.tokenizer.mask_token or "something"
        lines = self.scope.rows("contexts/encoder_texts", parts=list(parts), mask=mask, outer_reach=outer_reach)
        texts, done = model.pieces(lines), dict[Key, np.ndarray]()
        try:
            for rows, vectors in self.wait.timed(model.vectors(texts), [len(text.ids) for text in texts]):
                done.update(zip((keys[row] for row in rows), vectors.astype(np.float16), strict=True))
                advance(len(rows))
        finally:
            if done:
                self._known[parts].update(done)
                vectors = np.array(list(done.values()))
                column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
                saved = _table(list(done)).append_column("vector", column)
                save_cached(self.store, self.scope, self.scope.corpus, self._cache_name(parts), saved)

    def _cache_name(self, parts: tuple[str, ...]) -> str:
        """The name that vectors are saved under. It holds all that they depend on beside the text."""
        return json.dumps([*self._identity, *self._reach, parts])


def _keys(hits: pa.Table) -> list[Key]:
    return list(zip(hits["position"].to_pylist(), hits["length"].to_pylist(), strict=True))


def _table(keys: list[Key]) -> pa.Table:
    return pa.table(dict(zip(("position", "length"), np.array(keys).T.copy(), strict=True)))
