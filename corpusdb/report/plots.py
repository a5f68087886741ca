"""Pictures of the experiments' results: one panel for each measure, one group of bars for each target."""

from collections.abc import Sequence
from typing import Any

from corpusdb.errors import CorpusdbError
from corpusdb.rendering import printable
from corpusdb.report.charts import Row
from corpusdb.report.pictures import COLUMN, GRID, Picture

BASELINE = "majority baseline"
BAR_WIDTH = 0.65  # centimetres, which leave room for a bar's figure above it
# Each measure that is drawn, with its title and the top of its scale.
_MEASURES = {
    "parallelism": ("Parallelism: cosine with the first-order vector", 1),
    "spread": ("Spread: mean cosine between senses", 1),
    "accuracy": ("Accuracy (%)", 100),
}


def plot_results(rows: Sequence[Row], picture: Picture) -> Any:
    """Draw the rows of `geometry`, `disambiguate` or `discriminate` to a picture file, and return the figure."""
    measures = [name for name in _MEASURES if any(row.get(name) is not None for row in rows)]
    if not measures:
        raise CorpusdbError("These results hold no figure to plot.")
    series = list(dict.fromkeys(map(_series, rows)))
    groups = _groups(rows)
    width = 1 + BAR_WIDTH * len(groups) * len(series) / 0.8
    squeeze = (picture.width or width) / width
    with picture.drawing(series, max(COLUMN, width), 5 * len(measures)) as (figure, marks):
        for axes, measure in zip(figure.subplots(len(measures), squeeze=False)[:, 0], measures, strict=True):
            marks |= _draw_panel(axes, measure, groups, {name: picture.bar(at) for at, name in enumerate(series)})
            for label in axes.texts:  # narrow bars have their figures upright, and very narrow ones have none
                label.set(rotation=0 if squeeze > 0.75 else 90, visible=squeeze > 0.45)
            widest = max(name.get_window_extent().width for name in axes.get_xticklabels())
            if widest > 0.8 * figure.bbox.width / len(groups):
                axes.tick_params("x", labelrotation=90)
    return figure


def _series(row: Row) -> str:
    return " ".join(row[column] for column in ("vectors", "metric") if row.get(column))


def _groups(rows: Sequence[Row]) -> list[dict[str, Row]]:
    """Group rows into one dict for each target, keyed by bar name. Same-named targets of two corpora stay apart."""
    groups: list[dict[str, Row]] = []
    for at, row in enumerate(rows):
        if at == 0 or row["target"] != rows[at - 1]["target"] or _series(row) in groups[-1]:
            groups.append({})
        groups[-1][_series(row)] = row
    return groups


def _draw_panel(axes: Any, measure: str, groups: list[dict[str, Row]], styles: dict[str, Any]) -> dict[str, Any]:
    """Draw each series' bars in its style, and return the marks for the legend."""
    (title, top), marks = _MEASURES[measure], {}
    bar_width = 0.8 / len(styles)
    for number, (name, style) in enumerate(styles.items()):
        heights = {at: group.get(name, {}).get(measure) for at, group in enumerate(groups)}
        drawn = {at - 0.4 + (number + 0.5) * bar_width: height for at, height in heights.items() if height is not None}
        if drawn:
            marks[name] = axes.bar(list(drawn), list(drawn.values()), 0.92 * bar_width, **style)
            figures, white = "%.0f" if top == 100 else "%.2f", {"color": "white", "pad": 0.3, "linewidth": 0}
            axes.bar_label(marks[name], fmt=figures, fontsize=6.5, padding=1.5, bbox=white)
    firsts = [next(iter(group.values())) for group in groups]
    for at, row in enumerate(firsts):
        if row.get("majority") is not None:
            marks[BASELINE] = axes.hlines(row["majority"], at - 0.45, at + 0.45, "black", "dashed", lw=0.9)
    axes.set_xticks(range(len(groups)), [printable(row["target"]) for row in firsts])
    axes.set(title=title, xlim=(-0.6, len(groups) - 0.4), ylim=(min(0, axes.dataLim.y0), 1.15 * top))
    axes.grid(axis="y", color=GRID)
    return marks
