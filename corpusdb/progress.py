"""Messages and progress bars. Both go to stderr, never among the results."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

log = logging.getLogger("corpusdb")
_displays: list[Any] = []


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """A function that advances a bar with a time estimate. The bar shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with ExitStack() as stack:
        if not _displays:  # a bar within another joins its display
            _displays.append(stack.enter_context(Progress(console=Console(stderr=True), transient=True)))
            stack.callback(_displays.clear)
        bars = _displays[0]
        task = bars.add_task(escape(description), total=total)
        stack.callback(bars.remove_task, task)
        yield lambda amount: bars.advance(task, amount)
