"""What all plots share: the file, its size in print, the title, the legend, and how series are told apart."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpusdb import provenance
from corpusdb.errors import CorpusdbError, import_extra
from corpusdb.files import whole_file
from corpusdb.rendering import printable
from corpusdb.report.charts import PALETTE

COLUMN, PAGE = 8.5, 17.5  # the usual widths in a journal, in centimetres
MIN_SIDE, MAX_SIDE = 4, 150
DOTS_PER_INCH, MAX_DOTS = 600, 6000  # a large picture has fewer to the inch
GRID = "#e4e4e4"
_CM = {"cm": 1, "mm": 0.1, "in": 2.54}
_ENDINGS = (".png", ".svg", ".pdf")
_GREYS = ("#000000", "#707070", "#a0a0a0")
_DASHES = ("-", "--", ":", "-.")
_MARKERS = "os^Dv"
_FILLS = ("#555555", "#cccccc", "#ffffff")
_HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\")
_STYLE = {
    "font.size": 8,
    "text.parse_math": False,  # a target may hold dollar signs
    "svg.hashsalt": "corpusdb",  # the same results give the same file
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # TrueType: many publishers refuse the default, Type 3
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "axes.titlelocation": "left",
    "axes.titlesize": 8,
    "grid.linewidth": 0.5,
    "hatch.linewidth": 0.4,
    "lines.linewidth": 1.1,
    "lines.markersize": 3,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "legend.handlelength": 2.6,
    "legend.borderaxespad": 0.1,
}


@dataclass(frozen=True)
class Picture:
    """A plot to write. `width` and `height` are in centimetres, or None to suit what is drawn."""

    path: Path
    title: str | None = None
    legend: Sequence[str] | None = None
    width: float | None = None
    height: float | None = None
    greyscale: bool = False

    @classmethod
    def asked_for(
        cls,
        file: str | Path | None,
        title: str | None,
        legend: str | Sequence[str] | None,
        size: str | None,
        grey: bool,
    ) -> "Picture | None":
        """Check --plot and its options, so that a long run does not fail at its end. None if there is no --plot."""
        if file is None:
            options = {"title": title, "legend": legend, "size": size, "greyscale": grey or None}
            for name in (name for name, value in options.items() if value is not None):
                raise CorpusdbError(f"--{name} goes with --plot.")
            return None
        path = Path(file).expanduser()
        if path.suffix.lower() not in _ENDINGS:
            raise CorpusdbError(f"Cannot tell a picture format from {path.name!r}. End it in {', '.join(_ENDINGS)}.")
        if not path.parent.is_dir():
            raise CorpusdbError(f"Cannot write {path}: there is no folder {path.parent}.")
        import_extra("matplotlib", "plot")
        names = [name.strip() for name in legend.split(",")] if isinstance(legend, str) else legend
        width, height = (None, None) if size is None else _centimetres(size)
        return cls(path, title, names, width, height, grey)

    def names(self, series: Sequence[str]) -> dict[str, str]:
        """What the plot calls each series."""
        if self.legend is not None and len(self.legend) != len(series):
            raise CorpusdbError(f"Give --legend one name for each of these, in order: {', '.join(series)}.")
        return dict(zip(series, map(printable, self.legend or series), strict=True))

    def line(self, number: int) -> dict[str, Any]:
        """matplotlib's style for a series' line. Without colour, each of the first 60 has its own grey and shapes."""
        if self.greyscale:
            colour, dash, marker = (kinds[number % len(kinds)] for kinds in (_GREYS, _DASHES, _MARKERS))
        else:
            lap = number // len(PALETTE)
            colour, dash, marker = PALETTE[number % len(PALETTE)], _DASHES[lap % 4], _MARKERS[lap % 5]
        return {"color": colour, "linestyle": dash, "marker": marker}

    def bar(self, number: int) -> dict[str, Any]:
        """matplotlib's style for a series' bars."""
        if not self.greyscale:
            return {"color": PALETTE[number % len(PALETTE)], "hatch": _HATCHES[number // len(PALETTE) % len(_HATCHES)]}
        fill, hatch = (kinds[number % len(kinds)] for kinds in (_FILLS, _HATCHES))
        return {"color": fill, "hatch": hatch, "edgecolor": "black", "linewidth": 0.5}

    @contextmanager
    def drawing(self, series: Sequence[str], width: float, height: float) -> Iterator[tuple[Any, dict[str, Any]]]:
        """Give a matplotlib figure, and a dict in which to put each series' mark. The file is written at the end.

        width, height: the size that suits the plot, without its title and legend. The user's size wins.
        """
        names = self.names(series)
        import matplotlib.figure

        with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
            across, down = (min(side, MAX_SIDE) / _CM["in"] for side in (self.width or width, self.height or height))
            figure, marks = matplotlib.figure.Figure((across, down), layout="constrained"), dict[str, Any]()
            yield figure, marks
            in_order = {name: marks[name] for name in (*series, *marks) if name in marks}
            added = [_add_legend(figure, in_order, names)] if marks else []
            if self.title:
                added.append(figure.suptitle(printable(self.title), fontsize=9, fontweight="bold", wrap=True))
            if self.height is None:
                figure.set_figheight(down + sum(each.get_window_extent().height for each in added) / figure.dpi)
            with whole_file(self.path) as draft:
                dots = min(DOTS_PER_INCH, MAX_DOTS / max(figure.get_size_inches()))
                figure.savefig(draft, dpi=dots, format=self.path.suffix[1:].lower(), metadata=self._metadata())

    def _metadata(self) -> dict[str, str | None]:
        """The file's record of where it came from. It has no date, so that the same results give the same file."""
        made, ending = printable(str(provenance.current.get() or "")), self.path.suffix.lower()
        if ending == ".pdf":
            return {"Subject": made, "CreationDate": None}
        return {"Description": made} | ({"Date": None} if ending == ".svg" else {})


def _add_legend(figure: Any, marks: Mapping[str, Any], names: Mapping[str, str]) -> Any:
    """Put a legend under the plot, in as many columns as fit its width."""
    labels = [names.get(name, name) for name in marks]
    for columns in range(min(len(labels), 8), 1, -1):
        legend = figure.legend([*marks.values()], labels, loc="outside lower center", ncols=columns)
        if legend.get_window_extent().width <= figure.bbox.width:
            return legend
        legend.remove()
    return figure.legend([*marks.values()], labels, loc="outside lower center")


def _centimetres(size: str) -> tuple[float, float | None]:
    """The width and height of `column`, `page`, 12cm or 3.3x2.5in. A height that is not given is None."""
    text = re.sub(r"\s", "", size.lower()).replace(",", ".")
    text = {"column": f"{COLUMN}cm", "page": f"{PAGE}cm"}.get(text, text)
    parts = re.fullmatch(r"(\d*\.?\d+)(?:(cm|mm|in)?[x×](\d*\.?\d+))?(cm|mm|in)", text)
    if parts is None:
        raise CorpusdbError(f"--size is column, page, or a size with its unit, such as 12x8cm or 3.3in, not {size!r}.")
    width, height = float(parts[1]) * _CM[parts[2] or parts[4]], float(parts[3]) * _CM[parts[4]] if parts[3] else None
    if not all(MIN_SIDE <= side <= MAX_SIDE for side in (width, height) if side is not None):
        raise CorpusdbError(f"Each side in --size must be from {MIN_SIDE} to {MAX_SIDE} cm.")
    return width, height
