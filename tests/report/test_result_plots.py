import re
import sys

import pytest

from corpusdb import CorpusdbError
from corpusdb.report import Picture, plot_results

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
    figure = plot_results(
        CLUSTERING[2:] * 2, Picture(tmp_path / "a.svg")
    )  # as from two corpora with a target of one name
    assert heights(figure.axes[0]) == [30, 70, 30, 70]
    assert [lines.get_segments()[0][0][1] for lines in figure.axes[0].collections] == [55, 55]
    assert [text.get_text() for text in figure.legends[0].texts] == ["c1 l2", "c1 cosine", "majority baseline"]


def test_geometry_has_two_panels_and_no_bar_for_a_missing_figure(tmp_path):
    rows = [
        {"target": "line", "vectors": "c1", "parallelism": None, "spread": 0.2},
        {"target": "line", "vectors": "c2", "parallelism": 0.3, "spread": 0.9},
    ]
    assert [heights(axes) for axes in plot_results(rows, Picture(tmp_path / "a.svg")).axes] == [[0.3], [0.2, 0.9]]


@pytest.mark.parametrize(("name", "signature"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")])
def test_the_ending_chooses_the_format(tmp_path, name, signature):
    plot_results(CLUSTERING, Picture(tmp_path / name, width=4, height=4))
    assert (tmp_path / name).read_bytes().startswith(signature)


def test_a_picture_that_cannot_be_written_is_refused(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    for name, message in [("a.bmp", "End it in"), ("missing/a.png", "no folder"), ("a.png", r"\[plot\]")]:
        with pytest.raises(CorpusdbError, match=message):
            Picture.asked_for(tmp_path / name, None, None, None, False)


def test_a_plot_for_print_has_its_size_names_and_provenance_and_no_colour(make_db, tmp_path):
    db = make_db([{"text": f"owl {'owl ' * year} lark", "year": year} for year in range(4)])
    options = {"title": "$Birds$", "legend": "Owls, _Larks", "size": "3 x 2,5 in", "greyscale": True}
    table = db.trends("owl", "lark", by="year", plot=tmp_path / "a.svg", **options)
    drawn = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert 'width="216pt" height="180pt"' in drawn
    assert {"$Birds$", "Owls", "_Larks"} <= {*re.findall(r">([^<]+)</text>", drawn)}
    assert {shade[:2] * 3 == shade for shade in re.findall(r": #(\w{6})", drawn)} == {True}
    assert table.provenance.fingerprint in drawn
    assert str(tmp_path) not in drawn
    for wrong, cause in [
        ({"legend": "A,B"}, "in order: owl"),
        ({"size": "8x6"}, "unit"),
        ({"size": "9mm"}, "4 to 150"),
    ]:
        with pytest.raises(CorpusdbError, match=cause):
            db.trends("owl", by="year", plot=tmp_path / "b.svg", **wrong)
    with pytest.raises(CorpusdbError, match="--title goes with --plot"):
        db.trends("owl", by="year", title="Owls")
