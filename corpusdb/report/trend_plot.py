"""A picture of `trends`: lines with bands over time, or dots with bars for groups that have no order."""

import textwrap
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np

from corpusdb.errors import CorpusdbError
from corpusdb.explore.trends import Trends
from corpusdb.rendering import printable
from corpusdb.report.charts import CHART_WIDTH, MAX_NAME, PALETTE, Row, TrendChart, lay_out_trends
from corpusdb.report.pictures import COLUMN, GRID, Picture

MAX_UNORDERED_GROUPS = 100
MAX_SERIES = 4 * len(PALETTE)
MAX_MARKED_PERIODS = 30
MAX_LINES, MAX_GREY_LINES = 4, 2  # in one panel: the bands of more would hide each other
PANEL_WIDTH, PANEL_HEIGHT = 4.2, 1.9
_RATE = "Hits per million tokens"


def plot_trends(trends: Trends, picture: Picture) -> None:
    """Plot each word's or sense's rate per million, with its confidence interval, to a .png, .svg or .pdf file."""
    if len(trends.series) > MAX_SERIES:
        raise CorpusdbError(f"--plot tells {MAX_SERIES} words or senses apart, and these are {len(trends.series):,}.")
    if not trends.groups.is_ordered and len(trends.groups) > MAX_UNORDERED_GROUPS:
        raise CorpusdbError(
            f"--plot has room for {MAX_UNORDERED_GROUPS} groups that are not numbers or dates, and --by makes "
            f"{len(trends.groups):,}. Keep to some of them with --where."
        )
    groups = [
        {"group": trends.groups.label(group), "place": place}
        for group, place in enumerate(trends.groups.sizes["place"].to_pylist())
    ]
    chart = lay_out_trends([row | group for row, group in zip(trends.table(), cycle(groups))])
    if not chart.is_ordered:
        _draw_groups(chart, picture)
    elif len(chart.series) > (MAX_GREY_LINES if picture.greyscale else MAX_LINES):
        _draw_panels(chart, picture, printable(str(trends.groups)))
    else:
        _draw_lines(chart, picture, printable(str(trends.groups)))


def _draw_lines(chart: TrendChart, picture: Picture, grouped_by: str) -> None:
    with picture.drawing([*chart.series], COLUMN, max(5.5, 0.45 * (picture.width or 0))) as (figure, marks):
        axes = figure.subplots()
        for number, (name, rows) in enumerate(chart.series.items()):
            marks[name] = _draw_line(axes, rows, chart.top, picture.line(number))
        axes.set(xlabel=grouped_by, ylabel=_RATE, ylim=(0, chart.top))
        _mark_periods(axes, chart, figure.bbox.width)
        _mark_rates(axes.yaxis, 5)


def _draw_panels(chart: TrendChart, picture: Picture, grouped_by: str) -> None:
    """Draw each series in a panel of its own, all to one scale."""
    count, names = len(chart.series), picture.names([*chart.series])
    across = 1 if count <= MAX_LINES else max(1, int((picture.width or COLUMN) // PANEL_WIDTH))
    down = -(-count // across)
    with picture.drawing([*chart.series], COLUMN, 1.2 + PANEL_HEIGHT * down) as (figure, _):
        for number, (name, rows) in enumerate(chart.series.items()):
            axes = figure.add_subplot(down, across, number + 1, title=names[name], ylim=(0, chart.top))
            _draw_line(axes, rows, chart.top, picture.line(0) | {"marker": ""})
            _mark_periods(axes, chart, figure.bbox.width / across)
            _mark_rates(axes.yaxis, 2)
            axes.tick_params(labelbottom=number >= count - across, labelleft=number % across == 0)
        figure.supxlabel(grouped_by, fontsize="medium")
        figure.supylabel(_RATE, fontsize="medium")


def _draw_groups(chart: TrendChart, picture: Picture) -> None:
    """Draw a dot and a bar for each series in each group. The groups go down the side, where long names fit."""
    count, groups = len(chart.series), chart.x_ticks
    with picture.drawing([*chart.series], COLUMN, max(4, 1.5 + len(groups) * (0.25 + 0.18 * count))) as (figure, marks):
        axes = figure.subplots()
        for number, (name, rows) in enumerate(chart.series.items()):
            (x, rate, low, high), style = _columns(rows), picture.line(number) | {"linestyle": ""}
            y = x + 0.7 * ((number + 0.5) / count - 0.5) * CHART_WIDTH / len(groups)
            axes.hlines(y, low, high, color=style["color"], lw=0.8)
            (marks[name],) = axes.plot(rate, y, **style)
        axes.set_yticks([each.x for each in groups], [textwrap.fill(printable(each.text), MAX_NAME) for each in groups])
        axes.set(xlabel=_RATE, xlim=(0, None), ylim=(CHART_WIDTH, 0))
        _mark_rates(axes.xaxis, 4)


def _draw_line(axes: Any, rows: Sequence[Row], top: float, style: dict[str, Any]) -> Any:
    x, rate, low, high = _columns(rows)
    axes.fill_between(x, low, high, color=style["color"], alpha=0.15, lw=0)
    beyond = x[high > top]  # a triangle marks an interval that goes on above the plot
    if len(beyond):
        axes.scatter(beyond, np.full(len(beyond), top), 12, marker="^", color=style["color"], lw=0, clip_on=False)
    return axes.plot(x, rate, **style | ({"marker": "", "linewidth": 0.7} if len(x) > MAX_MARKED_PERIODS else {}))[0]


def _columns(rows: Sequence[Row]) -> list[np.ndarray]:
    return [np.array([row[key] for row in rows]) for key in ("x", "per_million", "low", "high")]


def _mark_periods(axes: Any, chart: TrendChart, pixels: float) -> None:
    """Name the periods under a plot of this width: only every second or third, if their names would touch."""
    places, names = [tick.x for tick in chart.x_ticks], [printable(tick.text) for tick in chart.x_ticks]
    axes.set_xticks(places, names)
    widest = max((name.get_window_extent().width for name in axes.get_xticklabels()), default=0)
    room = 0.7 * pixels * min(np.diff(places), default=CHART_WIDTH) / CHART_WIDTH
    every = int(1.1 * widest // room) + 1
    axes.set_xticks(places[::every], names[::every])


def _mark_rates(axis: Any, steps: int) -> None:
    axis.set_major_formatter("{x:,.7g}")
    axis.get_major_locator().set_params(nbins=steps)
    axis.grid(color=GRID)
