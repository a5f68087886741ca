"""Messages, progress bars and cancelling. Messages and bars go to stderr, never among the results."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import Context, ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from corpusdb import rendering

log = logging.getLogger("corpusdb")
Result = TypeVar("Result")
# The `extra` of a message that is of no interest once the work has ended. The workbench shows it only until then.
ABOUT_THE_WAIT = {"is_about_the_wait": True}


@dataclass(eq=False)
class Bar:
    """The state of one progress bar. `total` is None if it is not known."""

    description: str
    total: float | None
    done: float = 0


@dataclass(eq=False)
class Watcher:
    """Collects the progress and messages of a command that runs on another thread, and can cancel it."""

    bars: list[Bar] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)
    interrupts: list[Callable[[], object]] = field(default_factory=list)
    is_cancelled: bool = False

    def cancel(self) -> None:
        """Stop the command, as Ctrl-C would."""
        self.is_cancelled = True
        for interrupt in [*self.interrupts]:
            interrupt()

    def check(self) -> None:
        """Raise KeyboardInterrupt if the work has been cancelled."""
        if self.is_cancelled:
            raise KeyboardInterrupt

    @contextmanager
    def bar(self, description: str, total: float | None) -> Iterator[Callable[[float], None]]:
        """Add a progress bar for the length of the `with` block, and yield the function that advances it."""

        def advance(amount: float) -> None:
            bar.done += amount
            self.check()

        self.bars.append(bar := Bar(description, total))
        try:
            yield advance
        finally:
            self.bars.remove(bar)


watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class _Silence(Watcher):
    """Watches a step whose progress bars and remarks nobody is to see."""


def quietly(step: Callable[..., Result], *arguments: Any) -> Result:
    """Run one of many like steps, without its own progress bars and remarks. Its warnings still show."""
    context = Context()
    context.run(watcher.set, _Silence())
    return context.run(step, *arguments)


log.addFilter(lambda record: record.levelno > logging.INFO or not isinstance(watcher.get(), _Silence))


@contextmanager
def interruptible(interrupt: Callable[[], object]) -> Iterator[None]:
    """Mark a step that `interrupt` can stop. If the work is cancelled, the step raises KeyboardInterrupt."""
    watching = watcher.get() or Watcher()
    watching.interrupts.append(interrupt)
    try:
        watching.check()
        yield
    except Exception:
        watching.check()
        raise
    finally:
        watching.interrupts.remove(interrupt)


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Give a function that advances a progress bar. The bar shows only in a terminal, or to the current Watcher."""
    if watching := watcher.get():
        with watching.bar(description, total) as advance:
            yield advance
    elif sys.stderr.isatty():
        with rendering.terminal_bar(description, total) as advance:
            yield advance
    else:
        yield lambda _: None
