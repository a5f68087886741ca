"""A picture of `trends`: lines with bands over time, or dots with bars for groups that have no order."""

from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from corpusdb.errors import CorpusdbError
from corpusdb.explore.trends import Trends
from corpusdb.rendering import printable
from corpusdb.report.charts import CHART_WIDTH, PALETTE, TrendChart, lay_out_trends
from corpusdb.report.plots import picture

MAX_UNORDERED_GROUPS = 100
MAX_SERIES = 4 * len(PALETTE)
_DASHES = ("-", "--", ":", "-.")
_RATE = "Hits per million tokens"


def plot_trends(trends: Trends, file: str | Path) -> None:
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
    height = 4.5 if chart.is_ordered else max(3, 1 + len(chart.x_ticks) * (0.2 + 0.08 * len(chart.series)))
    with picture(file, 9, height) as figure:
        _draw(figure, chart, printable(str(trends.groups)))


def _draw(figure: Any, chart: TrendChart, grouped_by: str) -> None:
    count, ticks = len(chart.series), ([tick.x for tick in chart.x_ticks], [printable(t.text) for t in chart.x_ticks])
    axes, marks = figure.subplots(), []
    for number, rows in enumerate(chart.series.values()):
        x, rate, low, high = (np.array([row[key] for row in rows]) for key in ("x", "per_million", "low", "high"))
        style, colour = number // len(PALETTE), PALETTE[number % len(PALETTE)]
        if chart.is_ordered:
            axes.fill_between(x, low, high, color=colour, alpha=0.15, lw=0)
            marks += axes.plot(x, rate, _DASHES[style], color=colour, marker="o", markersize=3)
        else:  # groups go down the side, where long names fit
            y = x + 0.7 * ((number + 0.5) / count - 0.5) * CHART_WIDTH / len(chart.x_ticks)
            axes.hlines(y, low, high, color=colour, alpha=0.6)
            marks += axes.plot(rate, y, "os^D"[style], color=colour)
    (axes.set_xticks if chart.is_ordered else axes.set_yticks)(*ticks)
    if chart.is_ordered:
        axes.set(xlabel=grouped_by, ylabel=_RATE, ylim=(0, chart.top))
    else:
        axes.set(xlabel=_RATE, xlim=(0, None), ylim=(CHART_WIDTH, 0))
    axes.grid(axis="y" if chart.is_ordered else "x", color="#e4e4e4")
    figure.legend(marks, list(map(printable, chart.series)), loc="outside right upper", frameon=False)
