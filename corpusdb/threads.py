"""Overlapping work on threads. Arrow, DuckDB, scipy and the decompressors all release Python's lock."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any, TypeVar

from corpusdb.progress import interruptible

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_ahead(function: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """Like `map`, on threads. It works at most `workers` items ahead, so that memory stays bounded."""
    with ThreadPoolExecutor(workers) as pool:
        yield from submit_ahead(pool, function, ((item,) for item in items), workers)


def submit_ahead(
    pool: Executor, task: Callable[..., Result], arguments: Iterable[tuple[Any, ...]], ahead: int
) -> Iterator[Result]:
    """Yield the result of `task` on each tuple of arguments, in order, while up to `ahead` later ones run."""
    pending: deque[Future[Result]] = deque()
    for each in arguments:
        pending.append(pool.submit(task, *each))
        del each  # the arguments may be large, and the task now holds them
        if len(pending) > ahead:
            yield _result(pending.popleft())
    while pending:
        yield _result(pending.popleft())


def _result(future: Future[Result]) -> Result:
    """Wait for a task, in a way that can be cancelled even if no worker ever takes it."""
    while not future.done():
        with interruptible(lambda: None):
            wait([future], timeout=0.5)
    return future.result()


def read_ahead(items: Iterator[Item]) -> Iterator[Item]:
    """The same items, each one made on another thread while the one before is in use."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(list, islice(items, 1))
        while ready := coming.result():
            coming = pool.submit(list, islice(items, 1))
            yield ready.pop()
