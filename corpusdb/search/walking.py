"""Matching a pattern: look its rarest token up in the index, and walk its automaton from every start near that."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import reduce

import numpy as np

from corpusdb.arrays import ranges
from corpusdb.errors import CorpusdbError
from corpusdb.search.automaton import START, Automaton, rarest_anchors
from corpusdb.search.conditions import Conditions
from corpusdb.search.pattern import Condition, Edge, Pattern, Region, Token, labels_set
from corpusdb.search.regions import region_spans
from corpusdb.search.shards import Shard
from corpusdb.search.spans import NOWHERE, Spans

BATCH_STARTS = 50_000
MAX_WALKS = 5_000_000
MAX_WALKS_PER_START = 1_000
_TOO_MANY_WAYS = "The query can match in too many ways. Use fewer labels or optional tokens, or shorter gaps."
# How far a match that starts at each position may run.
Reach = Callable[[np.ndarray], np.ndarray]
# A walk is one partial match. Each state has an array with a column for each walk that is in that state.
# Row 0 says which start the walk began at, and the other rows hold the positions of its labels.
Walks = dict[int, np.ndarray]


class Walker:
    """Finds, from each position, the shortest or longest match of a pattern that meets a global condition.

    tried: the number of start positions tried so far.
    """

    def __init__(self, conditions: Conditions, pattern: Pattern, condition: Condition | None = None) -> None:
        self.conditions, self.text, self.condition = conditions, conditions.text, condition
        self.automaton = Automaton(pattern)
        steps = self.automaton.steps
        self.tried = 0
        self.types = {
            step: conditions.on_types(step.condition) for step in set(steps.values()) if isinstance(step, Token)
        }
        self.by_type = {token for token, (must, may) in self.types.items() if must is may or np.array_equal(must, may)}
        self.is_lookup = isinstance(pattern, Token) and pattern in self.by_type and not condition

        lexicon = self.text.lexicon
        frequency = {token: lexicon.frequency.compress(may).sum() for token, (_, may) in self.types.items()}
        anchors = rarest_anchors(pattern, lambda each: frequency[each.token] * (each.furthest - each.nearest + 1))
        self.nearest, self.furthest = min(each.nearest for each in anchors), max(each.furthest for each in anchors)
        self.anchor_types = reduce(np.logical_or, (self.types[token][1] for token in {each.token for each in anchors}))
        rows = np.flatnonzero(self.anchor_types)
        self.anchor_count = int(lexicon.frequency[rows].sum())
        self._anchor_words, self._anchor_ids = np.sort(lexicon["word_id"].to_numpy()[rows]), lexicon.by_id(rows)
        self._shard: Shard | None = None
        self._regions: dict[Region, Spans] = {}

        # A walk that has passed <s> and must later meet </s> notes where that region ends, and may not go beyond it.
        edges = [step for step in steps.values() if isinstance(step, Edge)]
        self.edge_count, self.labels = len(edges), sorted(labels_set(pattern))
        paired = {
            e.region.name
            for at, e in enumerate(edges)
            if e.is_start and Edge(Region(e.region.name), False) in edges[at:]
        }
        self.region_rows = {name: row for row, name in enumerate(sorted(paired), 1 + len(self.labels))}
        self.follows = defaultdict(list)
        for source, state in sorted(self.automaton.moves):
            self.follows[source].append(state)

    def matches(self, shard: Shard, documents: Spans, reach: Reach, longest: bool) -> Spans:
        """The matches in some neighbouring documents of a shard."""
        if shard is not self._shard:
            self._shard, self._shard_starts, self._regions = shard, self._starts(shard), {}
        starts = self._shard_starts[
            slice(*np.searchsorted(self._shard_starts, [documents.start[0], documents.stop[-1]]))
        ]
        self.tried += len(starts)
        parts = []
        for first in range(0, len(starts), BATCH_STARTS):
            batch = starts[first : first + BATCH_STARTS]
            limits = reach(batch)
            batch, limits = batch[limits > batch], limits[limits > batch]
            if self.is_lookup:
                parts.append(Spans(batch, batch + 1, dict.fromkeys(self.labels, batch)))
            else:
                parts.append(self._walk(shard, batch, limits, longest))
        return Spans.joined(parts)

    def _starts(self, shard: Shard) -> np.ndarray:
        """The positions at which a match may start, in order."""
        if self._shard is None or shard.start < self._shard.start:  # the search has begun, or begun again
            self._anchors_left = self.anchor_count
        if not self._anchors_left:
            return Spans().start
        if indexed := shard.postings(self._anchor_words):
            anchors = np.sort(indexed[1].compress(self._anchor_ids.take(indexed[0], mode="clip")), kind="stable")
        else:
            anchors = shard.positions(np.flatnonzero(self.anchor_types.take(self.text.all_types(shard))))
        self._anchors_left -= len(anchors)
        if not self.furthest:
            return anchors
        stops = np.maximum(anchors - self.nearest + 1, shard.start)
        firsts = np.maximum(anchors - self.furthest, np.append(shard.start, stops)[:-1])
        return ranges(firsts, stops - firsts)

    def _walk(self, shard: Shard, starts: np.ndarray, limits: np.ndarray, longest: bool) -> Spans:
        first = np.full((1 + len(self.labels) + len(self.region_rows), len(starts)), NOWHERE)
        first[0] = np.arange(len(starts))
        best, lengths = first.copy(), np.zeros(len(starts), np.int64)
        live = {START: first}

        def advanced(walks: Walks, kind: type) -> Walks:
            sources = defaultdict(list)
            for source, own in walks.items():
                for state in self.follows[source]:
                    if isinstance(self.automaton.steps[state], kind):
                        sources[state].append(own)
            if sum(each.shape[1] for own in sources.values() for each in own) > MAX_WALKS_PER_START * len(starts):
                raise CorpusdbError(_TOO_MANY_WAYS)
            moved = {
                state: self._step(state, _merged(own), shard, starts, length, limits) for state, own in sources.items()
            }
            return {state: own for state, own in moved.items() if own.size}

        for length in range(self.automaton.longest + 1):
            crossed = live
            for _ in range(self.edge_count):
                crossed = advanced(crossed, Edge)
                live = live | {state: _merged([live.get(state, own[:, :0]), own]) for state, own in crossed.items()}
            for state in sorted(live.keys() & self.automaton.final, reverse=True):
                ended = live[state]
                if self.condition:
                    at = starts[ended[0]]
                    labels = self._labels(ended, at) | {"matchend": at + length - 1}
                    ended = ended[:, self.conditions.on_tokens(self.condition, shard, at, labels)]
                best[:, ended[0]], lengths[ended[0]] = ended, length
            if not longest and live.keys() & self.automaton.final:
                live = {
                    state: own.compress(lengths[own[0]] == 0, axis=1)
                    for state, own in live.items()
                    if self.follows[state]
                }
            if not (live := advanced(live, Token)):
                break
            if sum(own.shape[1] for own in live.values()) > MAX_WALKS:
                raise CorpusdbError(_TOO_MANY_WAYS)
        labels = dict(zip(self.labels, best[1:], strict=False))
        return Spans(starts, starts + lengths, labels)[lengths > 0]

    def _step(
        self, state: int, walks: np.ndarray, shard: Shard, starts: np.ndarray, length: int, limits: np.ndarray
    ) -> np.ndarray:
        """Keep the partial matches that can enter `state`, and record the label that it sets."""
        step, at = self.automaton.steps[state], starts[walks[0]] + length
        if isinstance(step, Edge):
            return self._cross(step, walks, shard, at, length)
        passed = at < limits[walks[0]]
        for row in self.region_rows.values():
            passed &= (at < walks[row]) | (walks[row] == NOWHERE)
        at = np.minimum(at, shard.stop - 1)
        if step.condition and step in self.by_type:
            passed &= self.types[step][0].take(self.text.types(at))
        elif step.condition:
            passed &= self.conditions.on_tokens(step.condition, shard, at, self._labels(walks, starts[walks[0]]))
        walks = walks.compress(passed, axis=1)
        if step.label:
            walks[1 + self.labels.index(step.label)] = at[passed]
        return walks

    def _cross(self, edge: Edge, walks: np.ndarray, shard: Shard, at: np.ndarray, length: int) -> np.ndarray:
        if edge.region not in self._regions:
            self._regions[edge.region] = region_spans(self.conditions, edge.region, shard)
        regions = self._regions[edge.region]
        if not len(regions):
            return walks[:, :0]
        found = regions[regions.index_of(at if edge.is_start else at - 1)]
        passed = at == (found.start if edge.is_start else found.stop)
        if edge.is_start == bool(length):  # that region may belong to a neighbouring document
            passed &= at != self.text.documents.around(at).start
        walks = walks.compress(passed, axis=1)
        if row := self.region_rows.get(edge.region.name):
            walks[row] = found.stop[passed] if edge.is_start else NOWHERE
        return walks

    def _labels(self, walks: np.ndarray, starts: np.ndarray) -> dict[str, np.ndarray]:
        labels = defaultdict(lambda: np.full(len(starts), NOWHERE), zip(self.labels, walks[1:], strict=False))
        labels["match"] = starts
        return labels


def _merged(parts: Iterable[np.ndarray]) -> np.ndarray:
    """Join several arrays of partial matches, and drop the duplicates."""
    first, *rest = parts
    if not rest:
        return first
    walks = np.hstack([first, *rest])
    walks = walks[:, np.lexsort(walks[::-1])]
    return walks[:, np.diff(walks, prepend=NOWHERE).any(axis=0)]
