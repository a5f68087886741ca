"""The encoders that a form offers, each with an estimate of the wait."""

import math
from typing import Any

from corpusdb.web.declarations import Database, Values
from corpusdb.web.forms import HITS, only

CLUSTERED = 1200  # the most lines of a word that an encoder reads to find its senses
LOADING = 10  # seconds, roughly, before the first line is read
_NAMES = {"auto": "The encoder", "fast": "The small encoder"}


def offers(database: Database, values: Values, most: int | None = CLUSTERED, each: bool = False) -> list[Values]:
    """The encoders that can run, the best first. Each has the `value` of its field, a `name`, and a `cost` in words.

    most: the most lines of the page's word that it would read, or None for all.
    each: it would read `most` lines of each of several words.
    """
    costs = database.encoder_costs(**only(values, "corpus"))
    lines: Any = most if each or not len(costs) else database.kwic(**only(values, HITS), limit=0).total

    def cost(lines_a_second: float, megabytes: int) -> str:
        seconds = min(lines, most or lines) / lines_a_second
        several = f" for a common word, and {_rounded(100 * seconds)} for a hundred" if each else ""
        return f"About {_rounded(LOADING + seconds)}{several}. Its first use downloads {megabytes:,} MB or more."

    return [{"value": (name := row.pop("encoder")), "name": _NAMES[name], "cost": cost(**row)} for row in costs]


def _rounded(seconds: float) -> str:
    if seconds < 90:
        return f"{5 * math.ceil(seconds / 5)} seconds"
    return f"{round(seconds / 60)} minutes" if seconds < 5400 else f"{round(seconds / 3600)} hours"
