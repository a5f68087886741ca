"""Pictures of the experiments' results: one panel for each measure, one group of bars for each target."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from corpusdb.errors import CorpusdbError, import_extra
from corpusdb.rendering import printable
from corpusdb.report.charts import PALETTE, Row

_ENDINGS = (".png", ".svg", ".pdf")
# Each measure that is drawn, with its title and the top of its scale.
_MEASURES = {
    "parallelism": ("Parallelism: cosine with the first-order sense vector", 1),
    "spread": ("Spread: mean cosine between senses (higher is less separated)", 1),
    "accuracy": ("Accuracy (%)", 100),
}
_STYLE = {
    "text.parse_math": False,  # a target may hold dollar signs
    "svg.hashsalt": "corpusdb",  # the same results give the same file
    "svg.fonttype": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
}
_BASELINE = "majority baseline"
_NO_DATE = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


def check_plot_file(file: str | Path) -> Path:
    """Check a plot's file name and that matplotlib is installed, so that a long run does not fail at its end."""
    path = Path(file).expanduser()
    if path.suffix.lower() not in _ENDINGS:
        raise CorpusdbError(f"Cannot tell a picture format from {path.name!r}. End it in {', '.join(_ENDINGS)}.")
    if not path.parent.is_dir():
        raise CorpusdbError(f"Cannot write {path}: there is no folder {path.parent}.")
    import_extra("matplotlib", "plot")
    return path


@contextmanager
def picture(file: str | Path, width: float, height: float) -> Iterator[Any]:
    """Give a matplotlib figure to draw on, in the style that all plots share. It is written when the block ends."""
    path = check_plot_file(file)
    import matplotlib.figure

    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        yield (figure := matplotlib.figure.Figure(figsize=(width, height), layout="constrained"))
        figure.savefig(path, dpi=150, metadata=_NO_DATE.get(path.suffix.lower()))


def plot_results(rows: Sequence[Row], file: str | Path) -> Any:
    """Draw the rows of `geometry`, `disambiguate` or `discriminate` to a picture file, and return the figure."""
    measures = [name for name in _MEASURES if any(row.get(name) is not None for row in rows)]
    if not measures:
        raise CorpusdbError("These results hold no figure to plot.")
    series = list(dict.fromkeys(map(_series, rows)))
    groups = _groups(rows)
    width = min(max(7.5, 2.5 + 0.3 * len(groups) * (len(series) + 1)), 60)
    with picture(file, width, 0.6 + 3 * len(measures)) as figure:
        for axes, measure in zip(figure.subplots(len(measures), squeeze=False)[:, 0], measures, strict=True):
            _draw_panel(axes, measure, groups, series)
        marks = {name: mark for ax in figure.axes for mark, name in zip(*ax.get_legend_handles_labels(), strict=True)}
        names = [name for name in (*series, _BASELINE) if name in marks]
        figure.legend([marks[name] for name in names], names, loc="outside right center", frameon=False)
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


def _draw_panel(axes: Any, measure: str, groups: list[dict[str, Row]], series: list[str]) -> None:
    title, top = _MEASURES[measure]
    bar_width = 0.8 / len(series)
    for number, name in enumerate(series):
        heights = {at: group.get(name, {}).get(measure) for at, group in enumerate(groups)}
        drawn = {at - 0.4 + (number + 0.5) * bar_width: height for at, height in heights.items() if height is not None}
        if drawn:
            colour = PALETTE[number % len(PALETTE)]
            bars = axes.bar(list(drawn), list(drawn.values()), 0.92 * bar_width, color=colour, label=name)
            axes.bar_label(bars, fmt="%.0f" if top == 100 else "%.2f", fontsize=8, padding=2)
    firsts = [next(iter(group.values())) for group in groups]
    for at, row in enumerate(firsts):
        if row.get("majority") is not None:
            axes.hlines(row["majority"], at - 0.45, at + 0.45, "black", "dashed", lw=1.2, label=_BASELINE)
    axes.set_xticks(range(len(groups)), [printable(row["target"]) for row in firsts])
    axes.set(title=title, xlim=(-0.6, len(groups) - 0.4), ylim=(min(0, axes.dataLim.y0), 1.08 * top))
    axes.grid(axis="y", color="#e4e4e4")
