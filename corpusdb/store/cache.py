"""What an open database keeps in memory between calls."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache

Value = TypeVar("Value")

# How many things of each kind are kept. The one that was used longest ago goes first.
LIMITS = {
    "manifest": 4,
    "duckdb": 2,  # with its views made; each may fill the memory limit
    "text": 2,  # a corpus's types and documents
    "word": 1000,  # as typed, and normalised
    "column": 8,  # of one shard
    "memory map": 1,  # the pages that were read count as memory for as long as it is open
    "counts": 4,  # a few numbers for each word of a corpus
    "contexts": 2,  # what was counted around some hits, so that tagging them again is quick
    "saved keys": 20_000,  # what one file of saved vectors has, in some kilobytes
    "space": 4,
    "model": 2,  # pretrained
    "ranker": 1,
}


class Cache:
    """Holds everything that stays in memory between calls, in an LRU cache for each kind. Threads may share it."""

    def __init__(self) -> None:
        self._kept: dict[str, LRUCache[Hashable, Any]] = {kind: LRUCache(limit) for kind, limit in LIMITS.items()}
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Cache, ()  # another process starts with an empty one

    def get(self, kind: str, key: Hashable, make: Callable[[], Value]) -> Value:
        """The value that is kept under `key`, or else the result of `make`, which is then kept.

        The key must cover every input of the value. Stored files never change, so a path identifies a file's contents.
        """
        kept = self._kept[kind]
        with self._lock:
            if key in kept:
                return kept[key]
            if len(kept) == kept.maxsize:
                kept.popitem()  # free its memory before more is taken
        value = make()
        with self._lock:
            return kept.setdefault(key, value)

    def clear(self, *kinds: str) -> None:
        """Drop the cached values of these kinds, or of every kind if none is named."""
        with self._lock:
            for kind in kinds or LIMITS:
                self._kept[kind].clear()
