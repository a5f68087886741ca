"""Where the marks of a page's charts go. The templates draw them as SVG."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median
from typing import Any

from corpusdb.table import Table

Row = Mapping[str, Any]

MAP_WIDTH, MAP_HEIGHT = 500, 330
MAX_NAME = 18
LETTER_WIDTH, LINE_HEIGHT = 9, 17
CHART_WIDTH, CHART_HEIGHT = 900, 240
MAX_LABELS = 10


@dataclass(frozen=True)
class Mark:
    text: str
    x: float
    y: float


def grouped(rows: Iterable[Row], column: str) -> list[tuple[Any, list[Row]]]:
    """The runs of rows that have one value in a column, in their order."""
    return [(value, list(run)) for value, run in groupby(rows, lambda row: row[column])]


def sketch_row(row: Row) -> str:
    """A row of a sketch, as `kwic --relation` takes it."""
    return f"{row['relation']}={row['word']}" + (f"/{row['pos']}" if row["pos"] else "")


def map_names(points: Sequence[Row]) -> list[Mark]:
    """Each sense's name, shortened, in the middle of its points or as near as it can be without covering another."""
    placed: list[Mark] = []
    for sense in dict.fromkeys(point["sense"] for point in points if point["sense"] is not None):
        text = _shortened(sense)
        x, y = (median(point[axis] for point in points if point["sense"] == sense) for axis in "xy")
        half = LETTER_WIDTH * len(text) / 2
        x, y = min(max(MAP_WIDTH * x, half), MAP_WIDTH - half), MAP_HEIGHT * y
        beside = [other.y for other in placed if abs(other.x - x) < half + LETTER_WIDTH * len(other.text) / 2]
        rows = sorted(range(0, MAP_HEIGHT + 1, LINE_HEIGHT), key=lambda row: (row in beside, abs(row - y)))
        placed.append(Mark(text, round(x, 1), rows[0]))
    return placed


@dataclass(frozen=True)
class TrendChart:
    """Rates over time, or in groups, laid out in pixels.

    series: for each (target, sense), its rows with their `x`, and with `y`, `top` and `bottom` for the rate.
    """

    series: dict[tuple[str, str | None], list[Row]]
    x_ticks: list[Mark]
    y_ticks: list[Mark]
    is_ordered: bool


def with_conditions(rows: Iterable[Row], groups: Table) -> list[Row]:
    """Rows that begin with their group's values, each with its `group` as text, its `place` and its `condition`."""
    width = groups.columns.index("documents")
    about = {tuple(group.values())[:width]: group for group in groups}
    return [
        {**row, "group": _label(key), "place": about[key]["place"], "condition": about[key]["condition"]}
        for row in rows
        if (key := tuple(row.values())[:width]) in about
    ]


def trend_chart(rates: Sequence[Row]) -> TrendChart | None:
    """Lay out the rows of `trends`, as `with_conditions` gives them. Many groups with no order make no chart."""
    is_ordered = any(row["place"] is not None for row in rates)
    rows = [row for row in rates if row["per_million"] is not None and (row["place"] is not None or not is_ordered)]
    places = {row["group"]: row["place"] for row in rows}
    if len(places) < 2 or not any(row["hits"] for row in rows) or (len(places) > MAX_LABELS and not is_ordered):
        return None
    places = places if is_ordered else {group: at for at, group in enumerate(places)}
    margin = 0 if is_ordered else 0.5
    first, last = min(places.values()) - margin, max(places.values()) + margin
    xs = {group: round(CHART_WIDTH * (place - first) / (last - first or 1), 1) for group, place in places.items()}
    step = _round_step(1.15 * max(row["per_million"] for row in rows) / 4)

    def height(rate: float) -> float:
        return round(CHART_HEIGHT * (1 - min(rate / (4 * step), 1)), 1)

    series: dict[tuple[str, str | None], list[Row]] = {}
    for row in rows:
        heights = {"y": height(row["per_million"]), "top": height(row["high"]), "bottom": height(row["low"])}
        series.setdefault((row["target"], row.get("sense")), []).append({**row, "x": xs[row["group"]], **heights})
    x_ticks: list[Mark] = []
    for group, x in xs.items():
        if not x_ticks or x - x_ticks[-1].x >= CHART_WIDTH / MAX_LABELS - 1:
            x_ticks.append(Mark(_shortened(group), x, CHART_HEIGHT))
    return TrendChart(series, x_ticks, [Mark(f"{n * step:,g}", 0, height(n * step)) for n in range(5)], is_ordered)


def _shortened(name: str) -> str:
    return name if len(name) <= MAX_NAME else name[: MAX_NAME - 1] + "…"


def _label(values: tuple[Any, ...]) -> str:
    return ", ".join("(none)" if value is None else str(value) for value in values)


def _round_step(least: float) -> float:
    power = 10 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10) if factor * power >= least)
