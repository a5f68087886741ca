"""Learning curves: accuracy against the number of instances, with one panel for each task."""

from collections.abc import Sequence
from statistics import fmean

from corpusdb.report.charts import Row
from corpusdb.report.pictures import COLUMN, GRID, Picture
from corpusdb.report.plots import BASELINE


def plot_curves(rows: Sequence[Row], by: Sequence[str], picture: Picture) -> None:
    """Plot accuracy against sample size from the rows of `compare`: a curve for each value of the columns `by`."""
    rows = [row for row in rows if row["vectors"]]  # the baselines of clustering have none
    tasks, sizes = list(dict.fromkeys(row["task"] for row in rows)), sorted({row["instances"] for row in rows})
    curves: dict[str, list[Row]] = {}
    for row in rows:
        curves.setdefault(" ".join(str(row[column]) for column in by if row[column]), []).append(row)

    def means(curve: Sequence[Row], task: str, measure: str) -> list[float]:
        return [fmean(row[measure] for row in curve if (row["task"], row["instances"]) == (task, n)) for n in sizes]

    is_stacked = picture.width is not None and picture.width < 0.7 * COLUMN * len(tasks)
    shape = (len(tasks), 1) if is_stacked else (1, len(tasks))
    with picture.drawing([*curves], COLUMN * shape[1], 6 * shape[0]) as (figure, marks):
        for axes, task in zip(figure.subplots(*shape, squeeze=False).flat, tasks, strict=True):
            for number, (name, curve) in enumerate(curves.items()):
                if any(row["task"] == task for row in curve):
                    (marks[name],) = axes.plot(sizes, means(curve, task, "accuracy"), **picture.line(number))
            (marks[BASELINE],) = axes.plot(sizes, means(rows, task, "majority"), color="black", dashes=(7, 3), lw=0.7)
            axes.set(xscale="log", title=f"{task}: accuracy (%)", xlabel="Instances of each word (60% train, 40% test)")
            axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
            axes.minorticks_off()
            axes.grid(color=GRID)
