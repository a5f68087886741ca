"""Context vectors from a pretrained encoder. Each occurrence is encoded once, and kept in the database."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
from sklearn.preprocessing import StandardScaler, normalize

from corpusdb.contexts.hits import nearby_tokens
from corpusdb.counts.window import Window
from corpusdb.encoders.pretrained import PretrainedModel, load_model
from corpusdb.languages import load_stop_words
from corpusdb.progress import progress
from corpusdb.search.text import Text
from corpusdb.store.directory import Store
from corpusdb.store.saved_vectors import load_cached, save_cached
from corpusdb.store.scope import Scope

# The tokens that the encoder reads on each side: in the hit's own sentence, and in others.
REACH, OUTER_REACH = 20, 12
TOP_LAYERS = 1 / 3
BACKGROUND_WORDS = 200
SAVE_EVERY = 1000

Key = tuple[int, int]  # a hit's position and length


class EncodedVectors:
    """A hit's vector is the mean of the model's top layers over its word pieces.

    Each dimension is standardised over a sample of the corpus's words, since a few large ones would decide every
    cosine. Centring on the target's own mean would split even a word with one sense into two opposed halves.
    """

    def __init__(self, store: Store, scope: Scope, texts: Sequence[Text], model: str) -> None:
        self.store, self.scope, self.texts, folder = store, scope, texts, Path(model)
        # A model in a folder may be trained further, so the time of its last change is part of its identity.
        changed = max((file.stat().st_mtime for file in folder.glob("*")), default=0) if folder.is_absolute() else 0
        self._identity = model, changed
        self._known: dict[tuple[str, ...], dict[Key, np.ndarray]] = {}

    def of(self, hits: pa.Table, parts: Sequence[str] = ()) -> np.ndarray:
        """(hits, dimensions), with rows of length 1. The words in `parts` are masked."""
        return normalize(self._scaler.transform(self._raw(hits, tuple(parts))))

    def model(self) -> PretrainedModel:
        """The loaded model, which stays in memory for the next command."""
        return self.store.cache.get("model", self._identity, lambda: load_model(self._identity[0]))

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
        with progress("Encoding", len(missing)) as advance:
            for start in range(0, len(missing), SAVE_EVERY):
                self._encode(missing[start : start + SAVE_EVERY], parts)
                advance(SAVE_EVERY)
        return np.array([known[key] for key in keys], np.float32)

    def _encode(self, keys: list[Key], parts: tuple[str, ...]) -> None:
        """Encode these hits and save their vectors. What is finished is saved even after Ctrl-C."""
        model, hits = self.model(), _table(keys).append_column("hit", pa.array(range(len(keys))))
        columns = ("form", "space_after", "word", "lemma_word", "sentence")
        self.scope.put("window_tokens", nearby_tokens(self.texts, hits, Window(REACH, REACH), columns))
        mask = model.tokenizer.mask_token or "something"
        lines = self.scope.rows("contexts/encoder_texts", parts=list(parts), mask=mask, outer_reach=OUTER_REACH)
        texts, done = model.pieces(lines), dict[Key, np.ndarray]()
        try:
            for rows, output in model.run(texts, "Reading lines", output_hidden_states=True):
                layers = output.hidden_states[-max(1, round(TOP_LAYERS * (len(output.hidden_states) - 1))) :]
                states = np.mean([layer.float().cpu().numpy() for layer in layers], axis=0)
                for row, pieces in zip(rows, states, strict=True):
                    done[keys[row]] = pieces[texts[row].start : texts[row].stop].mean(axis=0).astype(np.float16)
        finally:
            if done:
                self._known[parts].update(done)
                vectors = np.array(list(done.values()))
                column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
                saved = _table(list(done)).append_column("vector", column)
                save_cached(self.store, self.scope, self.scope.corpus, self._cache_name(parts), saved)

    def _cache_name(self, parts: tuple[str, ...]) -> str:
        """The name that vectors are saved under. It holds all that they depend on beside the text."""
        return json.dumps([*self._identity, TOP_LAYERS, REACH, OUTER_REACH, parts])


def _keys(hits: pa.Table) -> list[Key]:
    return list(zip(hits["position"].to_pylist(), hits["length"].to_pylist(), strict=True))


def _table(keys: list[Key]) -> pa.Table:
    return pa.table(dict(zip(("position", "length"), np.array(keys).T.copy(), strict=True)))
