"""The words that stand near a target, and how much more often than by chance."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from corpusdb.arrays import beside, ranges
from corpusdb.counts.window import Window
from corpusdb.explore.candidates import counted_as, type_frequencies
from corpusdb.explore.groups import Groups
from corpusdb.explore.windows import BATCH_TOKENS, window_types
from corpusdb.progress import progress
from corpusdb.search.occurrences import Occurrences
from corpusdb.search.shards import Coded
from corpusdb.search.spans import Spans, regrouped
from corpusdb.search.text import Text
from corpusdb.store.scope import Scope
from corpusdb.table import Table
from corpusdb.threads import map_ahead

Margins = tuple[np.ndarray, np.ndarray]
SENSE_NOTE = "Words seen near this sense in one document only are listed last, as their scores rest on too little."
STOP_NOTE = "The stop words of the corpus's language are left out. --stop-words none lists them."
GROUP_NOTE = "Each group is scored in its own text. Words seen near the target in one document only are ranked last."
RANK_NOTE = "previous_rank is the word's rank in the last period with hits, and is missing if it had none."


class Part(NamedTuple):
    """Some stretches of a scope's text, and the hits that lie in them."""

    hits: Spans
    stretches: Spans


def collocates(
    hits: Occurrences,
    window: Window,
    *,
    measure: str = "log-dice",
    min_count: int = 1,
    min_documents: int = 1,
    below_chance: bool = False,
    pos: Sequence[str] = (),
    stop_words: Sequence[str] = (),
    limit: int | None = None,
    part: Part | None = None,
) -> pa.Table:
    """Rank the hits' collocates by `measure`, each with its `frequency`, `observed`, `expected`, scores and `lines`.

    All scores come from one 2 x 2 table of (token, token in its window) pairs. For a sense, a `part` of the text or
    `min_documents`, the column `documents` counts the documents in which the word stands near a hit.
    """
    units, has_few_hits = counted_as(hits.scope, window.unit, pos), hits.sense is not None or part is not None
    by_document = min_documents > 1 or has_few_hits
    batches, stretches = ([part.hits], part.stretches) if part else (hits.batches(), hits.stretches)

    def tokens_near(spans: Spans) -> pa.Table:
        types, sizes = window_types(hits.text, spans, window, stretches)
        # The hit's number goes in the high bits, so that sorting brings a word's tokens in one window together.
        pairs = np.repeat(np.arange(len(spans), dtype=np.int64) << 32, sizes)
        pairs |= units.codes.take(types)
        pairs.sort()
        is_first = np.ones(len(pairs), np.int8)
        is_first[1:] = pairs[1:] != pairs[:-1]
        near = {"unit": pairs.astype(np.int32), "is_first": is_first}
        if by_document:
            near["document"] = np.repeat(hits.text.documents.around(spans.start).labels["document"], sizes)
        return pa.table(near)

    hits.scope.execute("CREATE OR REPLACE TEMP TABLE pairs (unit INTEGER, document BIGINT, count BIGINT, lines BIGINT)")
    for near in map_ahead(tokens_near, regrouped(batches, BATCH_TOKENS, window.left + window.right), 1):
        hits.scope.put("near", near)
        hits.scope.run("explore/collocates/add_pairs")
    observed = hits.scope.table("explore/collocates/observed")

    if hits.scope.where is None and not pos and not part:
        frequency, column_total = _corpus_margins(hits.scope, window)
    else:
        of_types = _type_frequencies(hits.text, stretches) if part else type_frequencies(hits.scope)
        frequency, column_total = _margins(hits.text, stretches, window, units, of_types)
    seen = observed["unit"].to_numpy()
    columns = {"word": units.values.take(seen), "frequency": frequency[seen], "column_total": column_total[seen]}
    hits.scope.put("words", beside(pa.table(columns), observed))
    rows = hits.scope.table(
        "explore/collocates/scores",
        total=int(column_total.sum()),
        unit=window.unit,
        measure=measure,
        min_count=min_count,
        min_documents=min_documents if by_document else 0,
        below_chance=below_chance,
        has_few_hits=has_few_hits,
        stop_words=list(stop_words),
        size=len(seen) if limit is None else min(limit, len(seen)),
    )
    return rows if by_document else rows.drop_columns("documents")


def collocates_by(hits: Occurrences, window: Window, by: str | Sequence[str], per_group: int, **options: Any) -> Table:
    """The first collocates in each group of `by`, scored in that group's text alone. `options` go to `collocates`."""
    groups, found, ranked = Groups.with_values(hits.scope, by), Spans.joined(list(hits.batches())), []
    runs = hits.scope.table("explore/groups/runs")
    stretches, group_ids = Spans.of(runs), runs["group_id"].to_numpy()
    found = found[stretches.reach(found.start) >= found.stop]
    owners = group_ids[stretches.index_of(found.start)]
    held = np.unique(owners) if len(found) else group_ids[:1]
    with progress("Counting in each group", len(held)) as advance:
        for turn, group in enumerate(held):
            rows = collocates(hits, window, part=Part(found[owners == group], stretches[group_ids == group]), **options)
            # Text with no date follows no period.
            place = {"group_id": group, "turn": turn + int(np.isnan(groups.places[group]))}
            numbers = {name: np.full(len(rows), value) for name, value in place.items()}
            ranked.append(beside(rows, pa.table(numbers | {"rank": np.arange(1, len(rows) + 1)})))
            advance(1)
    hits.scope.put("ranked", pa.concat_tables(ranked))
    rows = groups.labelled(hits.scope.table("explore/collocates/by_group", per_group=min(per_group, hits.scope.tokens)))
    notes = [hits.note, GROUP_NOTE]
    if not groups.is_ordered:
        return Table(rows.drop_columns("previous_rank"), notes + groups.notes)
    return Table(rows, [*notes, RANK_NOTE, *groups.notes])


def _type_frequencies(text: Text, stretches: Spans) -> np.ndarray:
    """How often each type of the lexicon occurs in some stretches of text."""
    frequency = np.zeros(len(text.lexicon), np.int64)
    for batch in regrouped([stretches], BATCH_TOKENS):
        frequency += np.bincount(text.types(ranges(batch.start, batch.length)), minlength=len(frequency))
    return frequency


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
