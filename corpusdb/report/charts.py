"""The colours of a page's charts, and where their marks go. The templates draw them as SVG."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median
from typing import Any

from corpusdb.table import Row as Row, Table

# The first six are from Okabe and Ito's palette for colour-blind readers.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7b5fc0", "#8c6d31", "#9aa61c", "#5f6b76")
MAP_WIDTH, MAP_HEIGHT = 500, 330
MAX_NAME = 18
LETTER_WIDTH, LINE_HEIGHT = 9, 17
CHART_WIDTH, CHART_HEIGHT = 900, 240
MAX_LABELS = 10
_HEADROOM = {"high": 1, "per_million": 1.3}  # the scale ends at the highest interval, or at 1.3 times the highest rate


@dataclass(frozen=True)
class Mark:
    text: str
    x: float
    y: float


def sense_colours(numbers: Mapping[str, int]) -> dict[str, str]:
    """Map each sense's name to a CSS colour class, chosen by its number so that renaming keeps the colour."""
    return {sense: f"c{(number - 1) % len(PALETTE)}" for sense, number in numbers.items()}


def grouped(rows: Iterable[Row], column: str) -> list[tuple[Any, list[Row]]]:
    """Group consecutive rows that have the same value in `column`, as (value, rows) pairs."""
    return [(value, list(run)) for value, run in groupby(rows, lambda row: row[column])]


def map_names(points: Sequence[Row]) -> list[Mark]:
    """Position each sense's name on the scatter plot, near the median of its points but clear of other names."""
    placed: list[Mark] = []
    for sense in dict.fromkeys(point["sense"] for point in points if point["sense"] is not None):
        text = shortened(sense)
        x, y = (median(point[axis] for point in points if point["sense"] == sense) for axis in "xy")
        half = LETTER_WIDTH * len(text) / 2
        x, y = min(max(MAP_WIDTH * x, half), MAP_WIDTH - half), MAP_HEIGHT * y
        beside = [other.y for other in placed if abs(other.x - x) < half + LETTER_WIDTH * len(other.text) / 2]
        rows = sorted(range(0, MAP_HEIGHT + 1, LINE_HEIGHT), key=lambda row: (row in beside, abs(row - y)))
        placed.append(Mark(text, round(x, 1), rows[0]))
    return placed


@dataclass(frozen=True)
class TrendChart:
    """Rates over time or in groups, laid out once for both the pages' SVG and the pictures of `trends --plot`.

    series: for each name in the legend, its rows with their `x`, from 0 to CHART_WIDTH.
    top:    the highest rate on the scale.
    """

    series: dict[str, list[Row]]
    x_ticks: list[Mark]
    top: float
    is_ordered: bool

    @property
    def is_cut(self) -> bool:
        """Whether some interval goes on above the top of the scale."""
        return any(row["high"] > self.top for rows in self.series.values() for row in rows)

    def y(self, rate: float) -> float:
        """The SVG y coordinate at which a rate is drawn."""
        return round(CHART_HEIGHT * (1 - min(rate / self.top, 1)), 1)


def with_conditions(rows: Iterable[Row], groups: Table) -> list[Row]:
    """Add to each row its `group` as text, that group's `place` in time, and the SQL `condition` that selects it."""
    width = groups.columns.index("documents")
    about = {tuple(group.values())[:width]: group for group in groups}
    return [
        {**row, "group": _label(key), "place": about[key]["place"], "condition": about[key]["condition"]}
        for row in rows
        if (key := tuple(row.values())[:width]) in about
    ]


def trend_chart(rates: Sequence[Row]) -> TrendChart | None:
    """Lay out a page's trend chart. None if there are no hits, under two groups, or too many unordered groups."""
    chart = lay_out_trends(rates)
    rows = [row for series in chart.series.values() for row in series]
    groups = len({row["group"] for row in rows})
    is_legible = groups >= 2 and (chart.is_ordered or groups <= MAX_LABELS)
    return chart if is_legible and any(row["hits"] for row in rows) else None


def lay_out_trends(rates: Sequence[Row]) -> TrendChart:
    """Lay out a chart of `trends` rows, which must also have `group` as text and `place` in time (or None)."""
    is_ordered = any(row["place"] is not None for row in rates)
    rows = [row for row in rates if row["per_million"] is not None and (row["place"] is not None or not is_ordered)]
    places = {row["group"]: row["place"] for row in sorted(rows, key=lambda row: row["place"] or 0)}
    places = places if is_ordered else {group: at for at, group in enumerate(places)}
    margin = 0 if is_ordered else 0.5
    first, last = min(places.values(), default=0) - margin, max(places.values(), default=0) + margin
    xs = {group: round(CHART_WIDTH * (place - first) / (last - first or 1), 1) for group, place in places.items()}

    divided = {row["target"] for row in rows if row.get("sense") is not None}
    series: dict[str, list[Row]] = {}
    for row in sorted(rows, key=lambda row: xs[row["group"]]):
        name = row["target"] + (f": {row['sense'] or 'no sense'}" if row["target"] in divided else "")
        series.setdefault(name, []).append({**row, "x": xs[row["group"]]})

    # Round years make the best ticks. Other periods are thinned out until their names fit.
    step = _round_up((last - first or 1) / MAX_LABELS, (1, 2, 5, 10))
    named = [group for group, place in places.items() if place % step == 0] if is_ordered else []
    x_ticks: list[Mark] = []
    for group in named if len(named) > 3 else xs:
        if not is_ordered or not x_ticks or xs[group] - x_ticks[-1].x >= CHART_WIDTH / MAX_LABELS - 1:
            x_ticks.append(Mark(group, xs[group], CHART_HEIGHT))
    # A period with little text has a very wide interval, which must not flatten the lines.
    highest = min(max((row[key] * room for row in rows), default=0) or math.inf for key, room in _HEADROOM.items())
    return TrendChart(series, x_ticks, 4 * _round_up(highest / 4 if rows else 1), is_ordered)


def shortened(name: str) -> str:
    """A name, cut to fit in a chart."""
    return name if len(name) <= MAX_NAME else name[: MAX_NAME - 1] + "…"


def _label(values: tuple[Any, ...]) -> str:
    return ", ".join("(none)" if value is None else str(value) for value in values)


def _round_up(least: float, factors: Sequence[float] = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)) -> float:
    """The smallest product of a factor and a power of ten that is at least `least`."""
    power = 10 ** math.floor(math.log10(least))
    return next(factor * power for factor in factors if factor * power >= least)
