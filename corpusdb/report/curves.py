"""Learning curves: accuracy against the number of instances, with one panel for each task."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from corpusdb.report.charts import PALETTE, Row
from corpusdb.report.plots import picture


def plot_curves(rows: Sequence[Row], by: Sequence[str], file: str | Path) -> None:
    """Plot accuracy against sample size from the rows of `compare`: a curve for each value of the columns `by`."""
    rows = [row for row in rows if row["vectors"]]  # the baselines of clustering have none
    tasks = list(dict.fromkeys(row["task"] for row in rows))
    with picture(file, 5.5 * len(tasks), 5) as figure:
        for axes, task in zip(figure.subplots(1, len(tasks), squeeze=False)[0], tasks, strict=True):
            _draw_panel(axes, task, [row for row in rows if row["task"] == task], by)


def _draw_panel(axes: Any, task: str, rows: Sequence[Row], by: Sequence[str]) -> None:
    sizes = sorted({row["instances"] for row in rows})
    curves: dict[str, list[Row]] = {}
    for row in rows:
        curves.setdefault(" ".join(str(row[column]) for column in by if row[column]), []).append(row)

    def means(curve: Sequence[Row], measure: str) -> list[float]:
        return [fmean(row[measure] for row in curve if row["instances"] == size) for size in sizes]

    for number, (name, curve) in enumerate(curves.items()):
        axes.plot(sizes, means(curve, "accuracy"), "o-", color=PALETTE[number % len(PALETTE)], label=name, markersize=4)
    axes.plot(sizes, means(rows, "majority"), "k--", lw=1.2, label="majority baseline")
    axes.set(xscale="log", title=f"{task}: accuracy (%)", xlabel="Instances of each word (60% train, 40% test)")
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.minorticks_off()
    axes.grid(color="#e4e4e4")
    axes.legend(frameon=False, fontsize=9, ncols=2, loc="upper center", bbox_to_anchor=(0.5, -0.14))
