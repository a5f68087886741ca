"""The tokens around hits. Concordances, collocates, context vectors and senses all read them here."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from corpusdb.arrays import ranges
from corpusdb.search.spans import Spans
from corpusdb.search.text import Text

TYPE_COLUMNS = ("type_id", "form", "space_after", "word", "lemma_word", "pos")


def whole_sentences(text: Text, hits: Spans) -> Spans:
    """For each hit, the text from the start of its first sentence to the end of its last."""
    ends = text.sentences(np.concatenate([hits.start, hits.stop - 1]))  # one call reads each shard once
    return Spans(ends.start[: len(hits)], ends.stop[len(hits) :])


def windows(
    text: Text, hits: Spans, left: int, right: int, within_sentence: bool = False, stretches: Spans | None = None
) -> Spans:
    """Each hit with `left` more tokens before it and `right` more after it.

    A window ends with the hit's sentence if `within_sentence`. Otherwise it ends with the stretch of text that holds
    the hit: one of `stretches`, or by default its document.
    """
    edges = whole_sentences(text, hits) if within_sentence else (stretches or text.documents).around(hits.start)
    return Spans(np.maximum(hits.start - left, edges.start), np.minimum(hits.stop + right, edges.stop))


def tokens_around(
    text: Text,
    hits: pa.Table,
    left: int,
    right: int,
    within_sentence: bool = False,
    columns: Sequence[str] = TYPE_COLUMNS,
) -> pa.Table:
    """A row for each token in and around each of `hits` (hit, position, length), like the SQL macro of this name.

    It has `hit`, `position`, `distance` (negative on the left, 0 inside the hit, positive on the right) and `columns`,
    which are those of the token's type, or `sentence`.
    """
    spans = Spans.of(hits.select(["position", "length"]))
    wide = windows(text, spans, left, right, within_sentence)
    positions, owners = ranges(wide.start, wide.length), np.repeat(np.arange(len(hits)), wide.length)
    distance = positions - positions.clip(spans.start[owners], spans.stop[owners] - 1)
    types = text.types(positions)
    described = {
        name: text.sentences(positions).labels[name] if name == "sentence" else text.lexicon[name].take(types)
        for name in columns
    }
    return pa.table({"hit": hits["hit"].take(owners), "position": positions, "distance": distance, **described})
