"""The text around some of a target's occurrences, given as rows with `position` and `length`."""

import numpy as np
import pyarrow as pa

from corpusdb.arrays import beside, ranges
from corpusdb.explore.lines import lines, widened
from corpusdb.search.occurrences import Occurrences
from corpusdb.search.spans import Spans

WINDOW = 12
_TOKEN_COLUMNS = ("form", "space_after", "word", "lemma_word", "pos")


def with_lines(hits: Occurrences, rows: pa.Table, window: int = WINDOW) -> pa.Table:
    """The rows with `left`, `match` and `right`."""
    spans = Spans.of(rows.select(["position", "length"]))
    return beside(rows, lines(hits.text, spans, widened(hits.text, spans, window)))


def tokens_near(hits: Occurrences, rows: pa.Table, window: int) -> pa.Table:
    """The tokens in and around each row: its `hit`, and their `position`, form, space_after, word, lemma_word and pos.

    `distance` is negative on the left, 0 inside and positive on the right.
    """
    spans = Spans.of(rows.select(["position", "length"]))
    wide = widened(hits.text, spans, window)
    positions, owners = ranges(wide.start, wide.length), np.repeat(np.arange(len(rows)), wide.length)
    types = hits.text.types(positions)
    return pa.table(
        {
            "hit": rows["hit"].take(owners),
            "position": positions,
            "distance": positions - positions.clip(spans.start[owners], spans.stop[owners] - 1),
            **{name: hits.text.lexicon[name].take(types) for name in _TOKEN_COLUMNS},
        }
    )
