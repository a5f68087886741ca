import sys

import pytest

from corpusdb import CorpusdbError
from corpusdb.report.plots import check_plot_file, plot_results

pytest.importorskip("matplotlib")

CLUSTERING = [
    {"target": target, "vectors": "c1", "metric": metric, "accuracy": accuracy, "majority": majority}
    for target, metric, accuracy, majority in [
        ("$x^$", "l2", 40, 50),
        ("$x^$", "cosine", 60, 50),
        ("line", "l2", 30, 55),
        ("line", "cosine", 70, 55),
    ]
]


def heights(axes):
    return [bar.get_height() for bar in sorted(axes.patches, key=lambda bar: bar.get_x())]


def test_bars_and_baselines_are_the_rows(tmp_path):
    figure = plot_results(CLUSTERING[2:] * 2, tmp_path / "a.svg")  # as from two corpora with a target of one name
    assert heights(figure.axes[0]) == [30, 70, 30, 70]
    assert [lines.get_segments()[0][0][1] for lines in figure.axes[0].collections] == [55, 55]
    assert [text.get_text() for text in figure.legends[0].texts] == ["c1 l2", "c1 cosine", "majority baseline"]


def test_geometry_has_two_panels_and_no_bar_for_a_missing_figure(tmp_path):
    rows = [
        {"target": "line", "vectors": "c1", "parallelism": None, "spread": 0.2},
        {"target": "line", "vectors": "c2", "parallelism": 0.3, "spread": 0.9},
    ]
    assert [heights(axes) for axes in plot_results(rows, tmp_path / "a.svg").axes] == [[0.3], [0.2, 0.9]]


@pytest.mark.parametrize(("name", "signature"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")])
def test_the_ending_chooses_the_format(tmp_path, name, signature):
    plot_results(CLUSTERING, tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(signature)


def test_a_picture_that_cannot_be_written_is_refused(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    for name, message in [("a.bmp", "End it in"), ("missing/a.png", "no folder"), ("a.png", r"\[plot\]")]:
        with pytest.raises(CorpusdbError, match=message):
            check_plot_file(tmp_path / name)
