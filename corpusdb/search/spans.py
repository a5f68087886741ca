"""Stretches of text, as arrays of positions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa

NOWHERE = -1  # the position of a label that is not set, or of a root's head
Labels = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Spans:
    """Ranges of tokens, each from `start` up to but not including `stop`. Each of `labels` has a value for each span.

    The methods that look positions up need the spans in order of `start`.
    """

    start: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    stop: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    labels: Labels = field(default_factory=dict)

    @classmethod
    def of(cls, rows: pa.Table) -> "Spans":
        """The spans in a table whose first two columns are the start and the length."""
        start = rows[0].to_numpy()
        return cls(start, start + rows[1].to_numpy())

    @classmethod
    def joined(cls, parts: Sequence["Spans"]) -> "Spans":
        """Concatenate several sets of spans."""
        parts = [part for part in parts if len(part)]
        if len(parts) < 2:
            return parts[0] if parts else cls()
        labels = {
            name: np.concatenate([part.label(name) for part in parts])
            for name in {name for part in parts for name in part.labels}
        }
        return cls(np.concatenate([p.start for p in parts]), np.concatenate([p.stop for p in parts]), labels)

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, chosen: np.ndarray | slice) -> "Spans":
        if isinstance(chosen, np.ndarray) and chosen.dtype == bool:
            chosen = slice(None) if chosen.all() else np.flatnonzero(chosen)
        return Spans(self.start[chosen], self.stop[chosen], {name: at[chosen] for name, at in self.labels.items()})

    @property
    def length(self) -> np.ndarray:
        return self.stop - self.start

    def label(self, name: str) -> np.ndarray:
        """A label's positions. `match` is the first token and `matchend` the last."""
        if name in ("match", "matchend"):
            return self.start if name == "match" else self.stop - 1
        return self.labels[name] if name in self.labels else np.full(len(self), NOWHERE)

    def to_arrow(self, **more: object) -> pa.Table:
        return pa.table({"position": self.start, "length": self.length.astype(np.int32), **more})

    def index_of(self, positions: np.ndarray) -> np.ndarray:
        """The last span that starts at or before each position, or -1."""
        if len(positions) > 4 * len(self) and is_sorted(positions):  # quicker: search the positions for each start
            cuts = np.searchsorted(positions, self.start)
            return np.repeat(np.arange(-1, len(self)), np.diff(cuts, prepend=0, append=len(positions)))
        return self.start.searchsorted(positions, "right") - 1

    def around(self, positions: np.ndarray) -> "Spans":
        """The span that holds each position. Every position must lie in one."""
        return self[self.index_of(positions)]

    def between(self, start: int, stop: int) -> "Spans":
        """The spans that start in this range."""
        return self[self.start.searchsorted(start) : self.start.searchsorted(stop)]

    def reach(self, positions: np.ndarray) -> np.ndarray:
        """For each position, the furthest `stop` of a span that starts at or before it. It is 0 if there is none."""
        return self._furthest[self.index_of(positions) + 1]

    def outermost(self) -> "Spans":
        """The spans that do not lie inside an earlier one."""
        return self[self.stop > self._furthest[:-1]]

    def innermost(self) -> "Spans":
        """The spans that do not hold a later one."""
        return self[self.stop < self._nearest[1:]]

    def are_inside(self, outer: "Spans") -> np.ndarray:
        """For each of `outer`, whether it holds one of these spans."""
        return self._nearest[np.searchsorted(self.start, outer.start)] <= outer.stop

    @cached_property
    def _furthest(self) -> np.ndarray:
        return np.maximum.accumulate(np.concatenate([[0], self.stop]))

    @cached_property
    def _nearest(self) -> np.ndarray:
        return np.minimum.accumulate(np.append(self.stop, np.iinfo(np.int64).max)[::-1])[::-1]


def is_sorted(positions: np.ndarray) -> bool:
    return bool((positions[1:] >= positions[:-1]).all())


def regrouped(batches: Iterable[Spans], tokens: int, margin: int = 0) -> Iterator[Spans]:
    """The same spans in new batches of up to about `tokens` tokens. There is at least one batch, which may be empty.

    margin: how many more tokens each span counts for, such as those of its window.
    """
    waiting: list[Spans] = []
    size, is_first = 0, True
    for batch in batches:
        waiting.append(batch)
        size += int(batch.length.sum()) + margin * len(batch)
        if size > tokens // 4:
            spans, waiting, size, is_first = Spans.joined(waiting), [], 0, False
            ends = np.cumsum(spans.length + margin)
            cuts = np.unique([0, *np.searchsorted(ends, np.arange(tokens, ends[-1], tokens), "right"), len(spans)])
            yield from (spans[first:last] for first, last in pairwise(cuts))
    if size or is_first:
        yield Spans.joined(waiting)
