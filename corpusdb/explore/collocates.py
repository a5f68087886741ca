"""The words that stand near a target, and how much more often than by chance."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa

from corpusdb.arrays import ranges
from corpusdb.counts.window import Window
from corpusdb.explore.candidates import counted_as, type_frequencies
from corpusdb.explore.windows import BATCH_TOKENS, window_types
from corpusdb.search.occurrences import Occurrences
from corpusdb.search.shards import Coded
from corpusdb.search.spans import Spans, regrouped
from corpusdb.search.text import Text
from corpusdb.store.scope import Scope
from corpusdb.threads import map_ahead

Margins = tuple[np.ndarray, np.ndarray]
SENSE_NOTE = "Words seen near this sense in one document only are listed last, as their scores rest on too little."
STOP_NOTE = "The stop words of the corpus's language are left out. --stop-words none lists them."


def collocates(
    hits: Occurrences,
    window: Window,
    *,
    measure: str = "log-dice",
    min_count: int = 1,
    min_documents: int = 1,
    pos: Sequence[str] = (),
    stop_words: Sequence[str] = (),
    limit: int | None = None,
) -> pa.Table:
    """Rank the hits' collocates by `measure`, each with its `frequency`, `observed`, `expected` and four scores.

    All scores come from one 2 x 2 table of (token, token in its window) pairs. For a sense, or with `min_documents`,
    the column `documents` counts the documents in which the word stands near a hit.
    """
    units = counted_as(hits.scope, window.unit, pos)
    by_document = min_documents > 1 or hits.sense is not None

    def tokens_near(spans: Spans) -> pa.Table:
        types, sizes = window_types(hits, spans, window)
        near = {"unit": units.codes.take(types)}
        if by_document:
            near["document"] = np.repeat(hits.text.documents.around(spans.start).labels["document"], sizes)
        return pa.table(near)

    hits.scope.execute("CREATE OR REPLACE TEMP TABLE pairs (unit INTEGER, document BIGINT, count BIGINT)")
    for near in map_ahead(tokens_near, regrouped(hits.batches(), BATCH_TOKENS, window.left + window.right), 1):
        hits.scope.put("near", near)
        hits.scope.run("explore/collocates/add_pairs")
    observed = hits.scope.table("explore/collocates/observed")

    if hits.scope.where is None and not pos:
        frequency, column_total = _corpus_margins(hits.scope, window)
    else:
        frequency, column_total = _margins(hits.text, hits.stretches, window, units, type_frequencies(hits.scope))
    seen = observed["unit"].to_numpy()
    columns = {"word": units.values.take(seen), "frequency": frequency[seen], "column_total": column_total[seen]}
    hits.scope.put("words", pa.table(columns | {name: observed[name] for name in ("observed", "documents")}))
    rows = hits.scope.table(
        "explore/collocates/scores",
        total=int(column_total.sum()),
        unit=window.unit,
        measure=measure,
        min_count=min_count,
        min_documents=min_documents if by_document else 0,
        is_sense=hits.sense is not None,
        stop_words=list(stop_words),
        size=len(seen) if limit is None else min(limit, len(seen)),
    )
    return rows if by_document else rows.drop_columns("documents")


def _margins(text: Text, stretches: Spans, window: Window, units: Coded, frequency: np.ndarray) -> Margins:
    """Each word's or lemma's frequency, and how many windows its tokens lie in, from the `frequency` of each type.

    A token lies in `left + right` windows, less those that the edge of a stretch (or sentence) cuts off. So the margins
    are exact, though only the tokens near an edge are read.
    """
    segments: Iterable[Spans] = [stretches]
    if window.within_sentence:
        segments = (own[stretches.reach(own.start) > own.start] for own in map(text.sentences_of, text.shards))
    width = window.left + window.right
    windows = frequency * float(width)
    for spans in segments:
        for first in range(0, len(spans), BATCH_TOKENS // width):
            batch = spans[first : first + BATCH_TOKENS // width]
            for edge, side, step in ((batch.start, window.right, 1), (batch.stop - 1, window.left, -1)):
                sizes = np.minimum(batch.length, side)
                cut_off = ranges(np.full(len(sizes), side), sizes, -1)
                windows -= np.bincount(text.types(ranges(edge, sizes, step)), cut_off, len(windows))
    return np.bincount(units.codes, frequency).astype(np.int64), np.bincount(units.codes, windows).astype(np.int64)


def _corpus_margins(scope: Scope, window: Window) -> Margins:
    """Each word's frequency and number of windows in the whole corpus, cached for the next target."""
    text = Text.of(scope)
    key = text.lexicon.path, window
    units, frequency = text.lexicon.units(window.unit), text.lexicon.frequency
    return scope.cache.get("counts", key, lambda: _margins(text, text.documents, window, units, frequency))
