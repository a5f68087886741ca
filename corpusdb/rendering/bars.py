"""Progress bars in a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.markup import escape
from rich.progress import Progress

_display = Progress(console=Console(stderr=True), transient=True)  # shared, so that one bar can run within another


@contextmanager
def terminal_bar(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Show a bar on stderr, and give the function that advances it."""
    task = _display.add_task(escape(description), total=total)
    _display.start()
    try:
        yield lambda amount: _display.advance(task, amount)
    finally:
        _display.remove_task(task)
        if not _display.tasks:
            _display.stop()
