"""Concordance lines. Hits are filtered and sorted as positions, and text is built only for the lines shown."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.arrays import beside
from corpusdb.counts.window import MAX_WINDOW
from corpusdb.errors import CorpusdbError
from corpusdb.explore.groups import metadata_columns
from corpusdb.explore.lines import joined_words, lines, marks, metadata_at
from corpusdb.explore.streaming import table_batches
from corpusdb.languages import language_of
from corpusdb.progress import log
from corpusdb.search.occurrences import Occurrences
from corpusdb.search.spans import Spans, regrouped
from corpusdb.search.windows import whole_sentences, windows
from corpusdb.table import Table

BATCH_TOKENS = 500_000
_SORTED_WHOLE = 2000  # up to this many hits are sorted without first dropping those that cannot reach the page
_SENTENCE_TOKENS = 40  # a guess, which only sets the size of batches
_SEPARATOR = "\x01"  # it sorts before every letter
_ALL = 2**62


@dataclass
class Concordance:
    """A concordance of some hits. Duplicates are dropped first, then the sample is drawn, then the lines are sorted.

    window: tokens on each side, or None for the rest of the sentence.
    show:   metadata columns to add.
    marked: functions that give the line and position of each token to mark. Lines widen to hold those, and get `marks`.
    """

    hits: Occurrences
    window: int | None = 6
    sort: str = "position"
    unique: bool = False
    sample: int | None = None
    seed: int = 0
    show: Sequence[str] = ()
    with_length: bool = False
    marked: Sequence[Callable[[Spans], np.ndarray]] = ()

    def __post_init__(self) -> None:
        if not 0 <= (self.window or 0) <= MAX_WINDOW:
            raise CorpusdbError(f"--window must be from 0 to {MAX_WINDOW:,} tokens, not {self.window}.")
        self.text = self.hits.text
        self.show = metadata_columns(self.hits.scope, self.show) if self.show else []
        self._margin = _SENTENCE_TOKENS if self.window is None else 2 * self.window
        language = language_of(self.hits.scope.language)
        self._language = language.family or language.code
        self._thinned_to: int | None = None

    def page(self, offset: int = 0, limit: int | None = None, with_total: bool = False) -> Table:
        """One page of lines: `left`, `match`, `right`, `sense` if a line has one, `document`, `position`, metadata."""
        offset = min(offset, _ALL)
        end = _ALL if limit is None else min(offset + limit, _ALL)
        is_plain = self.sort == "position" and not self.unique and not self.sample
        must_count = (with_total or limit == 0) and not self.hits.is_counted
        batches = self.hits.batches(end if is_plain and limit is not None and not must_count else None)
        if self.unique:
            batches = self._through("first_lines", self._keyed(batches, "line"))
        if self.sample:
            keyless = (spans.to_arrow() for spans in regrouped(batches, BATCH_TOKENS))
            batches = self._through("sampled", keyless, seed=self.seed, size=min(self.sample, _ALL))
        if self.sort != "position":
            leading = (self._leading(spans, end) for spans in regrouped(batches, 4 * BATCH_TOKENS))
            batches = self._through("sorted", self._keyed(leading, self.sort), size=end, language=self._language)

        instances = self.hits.instances()
        parts = (
            self._rows(spans, instances)
            for spans in regrouped(_between(batches, offset, end), BATCH_TOKENS, self._margin)
        )
        first = list(islice(parts, 2))
        if len(first) == 1 and instances and first[0]["sense"].null_count == len(first[0]):
            first = [first[0].drop_columns("sense")]
        table = Table.from_batches(chain(first, parts))
        table.total = (
            self._thinned_to if self.unique or self.sample else self.hits.count if self.hits.is_counted else None
        )
        table.notes.append(self.hits.note)
        ours = table.columns[: len(table.columns) - len(self.show)]
        for name in set(self.show) - set(table.columns[len(ours) :]):
            log.warning("The metadata column %s is shown as %s_, as the concordance has one of that name.", name, name)
        return table

    def _contexts(self, spans: Spans) -> Spans:
        """The span of text that each hit's concordance line shows."""
        size = self.window
        return whole_sentences(self.text, spans) if size is None else windows(self.text, spans, size, size)

    def _through(self, step: str, candidates: Iterator[pa.Table], **values: object) -> Iterator[Spans]:
        """Filter or sort hits by a step in sql/explore/kwic, which spills to disk what does not fit in memory."""
        first, size = list(islice(candidates, 2)), 0
        with self.hits.scope.branch() as sql:
            if len(first) == 1:  # one batch needs no tables
                sql.put("candidates", first[0])
                chosen: Iterable[pa.Table] = [sql.table(f"explore/kwic/{step}", **values)]
            else:
                sql.collect("candidates", chain(first, candidates))
                sql.make(f"explore/kwic/{step}", **values)
                chosen = table_batches(sql, step)
            for rows in chosen:
                size += len(rows)
                yield Spans.of(rows)
        if step != "sorted":
            self._thinned_to = size

    def _keyed(self, batches: Iterable[Spans], kind: str) -> Iterator[pa.Table]:
        """The hits with a `key` to sort or compare by: the words of the `left`, `right`, `match` or whole `line`."""
        for spans in regrouped(batches, BATCH_TOKENS, self._margin):
            contexts = self._contexts(spans)
            runs = {
                "left": (spans.start - 1, spans.start - contexts.start, _SEPARATOR, -1),
                "match": (spans.start, spans.length, _SEPARATOR, 1),
                "right": (spans.stop, contexts.stop - spans.stop, _SEPARATOR, 1),
            }
            sides = {"line": list(runs), "match": ["match", "right"]}.get(kind, [kind])
            parts = [joined_words(self.text, *runs[side]) for side in sides]
            yield spans.to_arrow(key=pc.binary_join_element_wise(*parts, 2 * _SEPARATOR))

    def _leading(self, spans: Spans, wanted: int) -> Spans:
        """The hits that may be among the first `wanted` in sorted order, found by comparing a word at a time."""
        ahead, place = [], 0
        while len(spans) > max(2 * wanted, _SORTED_WHOLE):
            contexts = self._contexts(spans)
            at = {"left": spans.start - 1 - place, "match": spans.start + place, "right": spans.stop + place}[self.sort]
            has_word = (contexts.start <= at) & (at < contexts.stop)
            if not has_word.any() or (self.sort == "match" and place >= spans.length.min() < spans.length.max()):
                break
            ranks = np.zeros(len(spans), np.int64)
            ranks[has_word] = self._ranks(self.text.types(at[has_word]))
            last = np.partition(ranks, max(wanted - 1, 0))[max(wanted - 1, 0)]
            ahead.append(spans[ranks < last])
            spans, wanted, place = spans[ranks == last], wanted - len(ahead[-1]), place + 1
        return Spans.joined([*ahead, spans])

    def _ranks(self, types: np.ndarray) -> np.ndarray:
        """The alphabetical rank of each type's word, from 1, in the order that sql/explore/kwic/sorted.sql uses."""
        ranks = np.bincount(types)
        distinct = np.flatnonzero(ranks)
        scope = self.hits.scope
        scope.put("words", pa.table({"type": distinct, "word": self.text.lexicon["word"].take(distinct)}))
        ranks[distinct] = scope.table("explore/kwic/ranks", language=self._language)[0].to_numpy()
        return ranks[types]

    def _marked_lines(self, spans: Spans) -> pa.Table:
        owners, positions = np.unique(np.hstack([find(spans) for find in self.marked]), axis=1)
        contexts = self._contexts(spans)
        np.minimum.at(contexts.start, owners, positions)
        np.maximum.at(contexts.stop, owners, positions + 1)
        places = marks(self.text, spans, contexts, owners, positions)
        return lines(self.text, spans, contexts).append_column("marks", places)

    def _rows(self, spans: Spans, instances: pa.Table | None) -> pa.Table:
        rows = self._marked_lines(spans) if self.marked else lines(self.text, spans, self._contexts(spans))
        if instances:
            rows = rows.append_column("sense", instances["sense"].take(pc.index_in(spans.start, instances["position"])))
        places = {"document": self.text.documents.around(spans.start).labels["document"], "position": spans.start}
        rows = beside(rows, pa.table(places | ({"length": spans.length} if self.with_length else {})))
        if not self.show:
            return rows
        metadata = metadata_at(self.hits.scope, spans.start, self.show)["metadata"]
        names = [f"{name}_" if name.lower() in rows.column_names else name for name in self.show]
        return beside(rows, pa.table([pc.struct_field(metadata, [name]) for name in self.show], names))


def _between(batches: Iterable[Spans], first: int, end: int) -> Iterator[Spans]:
    """Slice `[first:end]` from batches of spans. Every batch is still read, so that the search can count all hits."""
    for spans in batches:
        yield spans[max(first, 0) : max(end, 0)]
        first, end = first - len(spans), end - len(spans)
