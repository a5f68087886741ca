"""Running a query over one shard: its patterns, and the operators that combine their matches."""

from functools import cache

import numpy as np

from corpusdb.arrays import ranges
from corpusdb.errors import CorpusdbError
from corpusdb.search.conditions import Conditions
from corpusdb.search.pattern import Constrained, Filter, Listed, Meet, Query, Region, Union, labels_set
from corpusdb.search.regions import region_spans
from corpusdb.search.shards import Shard
from corpusdb.search.spans import Spans
from corpusdb.search.walking import BATCH_STARTS, Reach, Walker

MAX_MEET_WIDTH = 100


class Matcher:
    """Finds a query's matches, a shard at a time. Each lies inside one of `stretches`, the text to be searched.

    strategy: as in CWB. `standard` takes the shortest match from each token and drops one inside an earlier one.
              `shortest` drops the outer one, `traditional` neither, and `longest` takes the longest from each token.
    """

    def __init__(self, conditions: Conditions, query: Query, strategy: str, stretches: Spans) -> None:
        self.conditions, self.query, self.strategy, self.stretches = conditions, query, strategy, stretches
        self._walkers: dict[Query, Walker] = {}
        self._prepare(query)

    @property
    def tried(self) -> int:
        """The number of positions that have been tried so far, as a measure of work."""
        return sum(walker.tried for walker in self._walkers.values())

    @property
    def corpus_count(self) -> int | None:
        """The number of matches in the whole corpus, if the lexicon alone can tell."""
        walker = self._walkers.get(self.query)
        return walker.anchor_count if walker and walker.is_lookup else None

    def matches(self, shard: Shard, documents: Spans) -> Spans:
        """The matches in some neighbouring documents of a shard."""
        self._documents = documents
        first, last = self.stretches.start.searchsorted([documents.start[0], documents.stop[-1]])
        return self._find(self.query, shard, self.stretches.reach, self.strategy) if first < last else Spans()

    def _prepare(self, query: Query) -> None:
        match query:
            case Filter() | Meet():
                self._prepare(query.query)
                self._prepare(query.other)
            case Union(parts):
                for part in parts:
                    self._prepare(part)
            case Constrained(pattern, condition):
                self._walkers[query] = Walker(self.conditions, pattern, condition)
            case _ if not isinstance(query, Region | Listed):
                self._walkers[query] = Walker(self.conditions, query)

    def _find(self, query: Query, shard: Shard, reach: Reach, strategy: str) -> Spans:
        match query:
            case Filter():
                return self._filter(query, shard, reach, strategy)
            case Meet():
                return self._meet(query, shard, self._find(query.query, shard, reach, strategy))
            case Union(parts):
                found = Spans.joined([self._find(part, shard, reach, strategy) for part in parts])
                found = found[np.unique(found.start, return_index=True)[1]]
            case Region():
                found = self._reached(region_spans(self.conditions, query, shard), reach)
            case Listed(spans):
                found = self._reached(spans, reach)
            case _:
                found = self._walkers[query].matches(shard, self._documents, reach, longest=strategy == "longest")
        return (
            found if strategy == "traditional" else found.innermost() if strategy == "shortest" else found.outermost()
        )

    def _others(self, query: Query, shard: Shard, strategy: str) -> Spans:
        """Match the second operand of `within`, `containing` or `meet`. Its matches may lie outside the subcorpus."""
        return self._find(query, shard, self.conditions.text.documents.reach, strategy)

    def _filter(self, query: Filter, shard: Shard, reach: Reach, strategy: str) -> Spans:
        is_within = query.operator == "within"
        others = cache(lambda: self._others(query.other, shard, strategy if is_within else "traditional"))
        if is_within and not query.is_negated:  # as a bound, so that a longest match stops at the region's end
            return self._find(query.query, shard, lambda at: np.minimum(reach(at), others().reach(at)), strategy)
        found = self._find(query.query, shard, reach, strategy)
        if not len(found):
            return found
        passed = others().reach(found.start) >= found.stop if is_within else others().are_inside(found)
        return found[passed != query.is_negated]

    def _meet(self, query: Meet, shard: Shard, found: Spans) -> Spans:
        if not len(found):
            return found
        others = self._others(query.other, shard, "traditional")
        first, stop = self._window(query, shard, found)
        low = np.searchsorted(others.start, first)
        counts = np.maximum(np.searchsorted(others.start, stop) - low, 0)
        if query.is_negated:
            return self._meeting(query, shard, found[counts == 0])
        if not query.condition or not labels_set(query.other):
            counts = np.minimum(counts, 1)
        elif counts.mean() > MAX_MEET_WIDTH:
            raise CorpusdbError("The labels of `meet` can be paired in too many ways. Make its window narrower.")
        parts = []
        for rows in np.array_split(np.arange(len(found)), 1 + counts.sum() // BATCH_STARTS):
            own, near = found[np.repeat(rows, counts[rows])], others[ranges(low[rows], counts[rows])]
            pairs = self._meeting(query, shard, Spans(own.start, own.stop, {**near.labels, **own.labels}))
            parts.append(pairs[np.unique(pairs.start, return_index=True)[1]])
        return Spans.joined(parts)

    def _meeting(self, query: Meet, shard: Shard, found: Spans) -> Spans:
        if not query.condition:
            return found
        labels = {name: found.label(name) for name in {"match", "matchend", *labels_set(query)}}
        return found[self.conditions.on_tokens(query.condition, shard, found.start, labels)]

    def _window(self, query: Meet, shard: Shard, found: Spans) -> tuple[np.ndarray, np.ndarray]:
        """For each match of the first part of `meet`, the range of positions in which the second part must start.

        A negative offset counts back from the match's first token, and a positive one on from its last.
        """
        if isinstance(query.window, Region):
            regions = region_spans(self.conditions, query.window, shard)
            first, stop = np.append(regions.start, 0)[regions.index_of(found.start)], regions.reach(found.start)
            stop = np.where(stop > found.start, stop, 0)
        else:
            first, last = (offset + (found.stop - 1 if offset > 0 else found.start) for offset in query.window)
            stop = last + 1
        documents = self._documents.around(found.start)
        return np.maximum(first, documents.start), np.minimum(stop, documents.stop)

    def _reached(self, spans: Spans, reach: Reach) -> Spans:
        spans = spans.between(self._documents.start[0], self._documents.stop[-1])
        return spans[spans.stop <= reach(spans.start)]
