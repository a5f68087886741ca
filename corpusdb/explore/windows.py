"""The tokens in the windows of occurrences: what `collocates` counts, and what `kwic --near` looks for."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.arrays import ranges
from corpusdb.counts.window import Window
from corpusdb.explore.candidates import counted_as
from corpusdb.search.occurrences import Occurrences
from corpusdb.search.spans import Spans, regrouped
from corpusdb.search.text import Text
from corpusdb.search.windows import windows

BATCH_TOKENS = 3_000_000


def window_types(text: Text, spans: Spans, window: Window, stretches: Spans) -> tuple[np.ndarray, np.ndarray]:
    """The types of the tokens in all the spans' windows, and each window's size. Windows end with the stretches."""
    wide = windows(text, spans, window.left, window.right, window.within_sentence, stretches)
    before, after = spans.start - wide.start, wide.stop - spans.stop
    positions = ranges(np.column_stack([wide.start, spans.stop]).ravel(), np.column_stack([before, after]).ravel())
    return text.types(positions), before + after


class NearFilter:
    """Narrows occurrences to those that have a collocate in their window.

    pairs: how often the collocate was in a window of the hits read so far. This is its `observed` count.
    """

    def __init__(self, hits: Occurrences, word: str, window: Window, pos: Sequence[str] = ()) -> None:
        self.hits, self.word, self.window, self.pairs = hits, word, window, 0
        units = counted_as(hits.scope, window.unit, pos)
        lemma, slash, tag = word.rpartition("/") if window.unit == "lemma-pos" and "/" in word else (word, "", "")
        is_wanted = pc.is_in(units.values, pa.array([word, hits.scope.as_word(lemma) + slash + tag]))
        self._is_wanted = is_wanted.to_numpy(zero_copy_only=False)[units.codes]
        hits.keep(self._passes, f"near {word}")

    @property
    def notes(self) -> list[str]:
        is_repeated = self.hits.is_counted and self.pairs > self.hits.count
        return [f"Their windows hold {self.word} {self.pairs:,} times."] if is_repeated else []

    def marked(self, spans: Spans) -> np.ndarray:
        """Two rows: for each token of the collocate, the number of the hit that it is near, and its position."""
        text, window = self.hits.text, self.window
        wide = windows(text, spans, window.left, window.right, window.within_sentence, self.hits.stretches)
        owners, at = np.repeat(np.arange(len(spans)), wide.length), ranges(wide.start, wide.length)
        is_beside = (at < spans.start[owners]) | (at >= spans.stop[owners])
        return np.stack([owners, at])[:, is_beside & self._is_wanted[text.types(at)]]

    def _passes(self, spans: Spans) -> np.ndarray:
        counts = []
        for batch in regrouped([spans], BATCH_TOKENS, self.window.left + self.window.right):
            types, sizes = window_types(self.hits.text, batch, self.window, self.hits.stretches)
            owners = np.repeat(np.arange(len(batch)), sizes)
            counts.append(np.bincount(owners[self._is_wanted[types]], minlength=len(batch)))
        self.pairs += int(sum(map(np.sum, counts)))
        return np.concatenate(counts) > 0
