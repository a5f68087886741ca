import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import stats

from corpusdb import CorpusdbError
from corpusdb.explore.rates import count_interval, dispersion, monotonic_trends


@pytest.fixture(scope="module")
def years(make_db):
    """Each decade has 5 documents of 100 tokens. `even` and `burst` are as common, but `burst` keeps to one of them."""

    def text(decade, number):
        words = ["up"] * decade + ["down"] * (9 - decade) + ["even"] * 4 + ["burst"] * 20 * (number == 0)
        return " ".join(words + ["filler"] * (100 - len(words)))

    rows = [
        {"year": 1900 + 10 * decade + number, "kind": "$a_" if number else "b", "text": text(decade, number)}
        for decade in range(10)
        for number in range(5)
    ]
    return make_db([*rows, {"year": None, "kind": None, "text": "up"}])


def test_each_target_has_a_rate_in_each_group(years):
    rows = years.trends("up", "absent", by="year // 10 * 10 AS decade")
    assert rows.columns == ["decade", "target", "hits", "tokens", "per_million", "low", "high"]
    assert rows["hits"] == [*range(0, 50, 5), 1] + [0] * 11
    assert rows["per_million"][:10] == pytest.approx(range(0, 100_000, 10_000))
    assert all(row["low"] <= row["per_million"] < row["high"] for row in rows)
    assert "no value for decade: 1" in rows.notes[-1]


def test_uneven_spread_widens_the_interval(years):
    even, burst = years.trends("even", "burst", by="year // 10", where="year < 1910")
    assert even["per_million"] == burst["per_million"]
    assert burst["high"] - burst["low"] > 4 * (even["high"] - even["low"])


def test_a_group_of_one_document_has_the_poisson_interval(years):
    rows = years.trends("even", by="year", where="year = 1900")
    assert (*rows["low"], *rows["high"]) == pytest.approx(stats.chi2.ppf([0.025, 0.975], [8, 10]) / 2 * 1e4)
    assert "one document" in rows.notes[1]


@pytest.mark.parametrize("documents", [3, 10, 50])
def test_the_interval_covers_the_rate_of_a_bursty_word(documents):
    random = np.random.default_rng(0)
    counts = random.poisson(random.gamma(0.5, 20, (300, 10, documents)))
    hits, scatter = counts.sum(axis=2), counts.var(axis=2) * documents
    low, high = count_interval(hits, dispersion(hits, scatter, np.full(10, documents)))
    assert 0.92 < ((low < 10 * documents) & (high > 10 * documents)).mean() < 0.995


@given(st.lists(st.integers(0, 6), min_size=4, max_size=12).filter(lambda values: len(set(values)) > 1))
def test_the_slope_and_its_test_equal_scipys(values):
    places = np.arange(len(values)) ** 2.0
    slope, _, p_value = monotonic_trends(np.array([values], float), places)
    assert slope[0] == pytest.approx(stats.theilslopes(values, places).slope)
    assert p_value[0] == pytest.approx(stats.kendalltau(places, values, method="asymptotic").pvalue)


def test_without_a_target_the_words_that_rose_and_fell_come_first(years):
    rows = years.trends(by="year // 10 * 10")
    assert {(row["target"], row["trend"], round(row["slope"])) for row in rows.head(2)} == {
        ("up", "rose", 1000),
        ("down", "fell", -1000),
    }
    assert rows["q_value"] == pytest.approx(stats.false_discovery_control(rows["p_value"]))
    assert max(rows["q_value"][:2]) < 0.001 < min(rows["q_value"][2:])


def test_a_target_with_senses_has_a_line_for_each(make_db):
    db = make_db([{"year": 1, "text": "owl owl lark"}, {"year": 2, "text": "lark x"}])
    db.pseudoword("owl", "lark")
    rows = db.trends("owl_lark", by="year")
    assert list(zip(rows["sense"], rows["hits"], strict=True)) == [("lark", 1), ("lark", 1), ("owl", 2), ("owl", 0)]
    assert db.trends("owl_lark", by="year", sense="owl")["hits"] == [2, 0]
    assert db.trends("owl_lark", by="year", ignore_senses=True)["hits"] == [3, 1]


@pytest.mark.parametrize("by", ["make_date(year, 1, 1)", "kind"])
def test_the_plot_names_each_line(years, tmp_path, by):
    years.trends("up", "down", by=by, plot=tmp_path / "plot.svg")
    picture = (tmp_path / "plot.svg").read_text(encoding="utf-8")
    assert ">up<" in picture and ">down<" in picture


@pytest.mark.parametrize(
    ("targets", "options", "message"),
    [
        ((), {"by": "kind"}, "numbers or dates"),
        ((), {"by": "year // 50"}, "3 to 500 periods"),
        ((), {"by": "year", "sense": "1"}, "needs a target"),
        (("up",), {"by": "year", "min_count": 1}, "does not go with a target"),
        (("up",), {"by": "year", "where": "year IS NULL"}, "has a value"),
        (("up",), {"by": "year", "where": "year < 0"}, "no text"),
    ],
)
def test_what_cannot_be_shown_is_explained(years, targets, options, message):
    with pytest.raises(CorpusdbError, match=message):
        years.trends(*targets, **options)
