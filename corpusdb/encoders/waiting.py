"""Tell the user how long an encoder will take."""

import math
from collections.abc import Iterator, Sequence
from time import monotonic
from typing import Any

from corpusdb.progress import ABOUT_THE_WAIT, log

WORTH_TELLING = 10  # seconds
MEASURED_FOR = 1  # seconds


class Wait:
    """Times the first second of a command's encoding, and then says once how long the rest will take."""

    def __init__(self) -> None:
        self._lines_left, self._is_told = 0, False

    def expect(self, lines: int) -> None:
        """Note that up to so many lines are about to be read, unless an outer step has already reckoned with more."""
        self._lines_left = max(self._lines_left, lines)

    def timed(
        self, batches: Iterator[tuple[list[int], Any]], lengths: Sequence[int]
    ) -> Iterator[tuple[list[int], Any]]:
        """Pass on the batches, each of which begins with the numbers of its texts. `lengths` are in word pieces."""
        started, pieces = monotonic(), 0
        for batch in batches:
            pieces += sum(lengths[row] for row in batch[0])
            seconds = monotonic() - started
            if not self._is_told and (seconds >= MEASURED_FOR or pieces == sum(lengths)):
                self._tell(seconds / pieces * sum(lengths) / len(lengths))
            self._lines_left -= len(batch[0])
            yield batch

    def _tell(self, seconds_a_line: float) -> None:
        seconds = self._lines_left * seconds_a_line
        if seconds >= WORTH_TELLING:
            self._is_told = True
            wait = f"{round(seconds, -1):.0f} seconds" if seconds < 90 else f"{math.ceil(seconds / 60)} minutes"
            log.info(
                "The encoder has up to %s lines to read, which takes about %s here. It keeps what it has read.",
                f"{self._lines_left:,}",
                wait,
                extra=ABOUT_THE_WAIT,
            )
