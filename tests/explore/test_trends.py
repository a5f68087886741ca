from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy import sparse, stats

from corpusdb import CorpusdbError
from corpusdb.explore import kendall
from corpusdb.explore.movements import movements
from corpusdb.explore.uncertainty import Counts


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
    assert all(row["low"] <= row["per_million"] <= row["high"] for row in rows)
    assert "no value for decade: 1" in rows.notes[-1]


def test_uneven_spread_widens_the_interval(years):
    even, burst = years.trends("even", "burst", by="year // 10", where="year < 1910")
    assert even["per_million"] == burst["per_million"]
    assert burst["high"] - burst["low"] > 4 * (even["high"] - even["low"])


def test_a_group_of_one_document_says_what_its_interval_rests_on(years):
    alone, among = years.trends("burst", by="year", where="year = 1900"), years.trends("burst", by="year")
    assert "takes hits as independent" in alone.notes[1] and "neighbouring periods" in among.notes[1]
    assert among["low"][0] < alone["low"][0] / 2


def test_an_author_who_repeats_a_text_adds_no_certainty(make_db):
    rows = [{"author": n, "all": 1, "text": "owl " * 10 * n + "x " * (900 - 10 * n)} for n in range(8)]
    once = make_db(rows, corpus="once")
    db = make_db([row | {"text": row["text"] + f"copy{n}"} for row in rows for n in range(5)], db=once, corpus="more")
    (fair,), (grouped,), (inflated,) = (
        db.trends("owl", by="all", corpus=corpus, sampling_unit=unit)
        for corpus, unit in (("once", None), ("more", "Author"), ("more", None))
    )
    assert grouped["low"] == pytest.approx(fair["low"], rel=0.02) and inflated["low"] > 1.2 * fair["low"]


@settings(max_examples=25)
@given(st.lists(st.integers(0, 4), min_size=3, max_size=6))
def test_the_slope_is_scipys_and_the_p_value_that_of_every_order(values):
    places, rates = np.arange(len(values)) ** 2.0, np.array([values], float)
    slope, score = kendall.slopes_and_scores(rates, places)
    assert slope[0] == pytest.approx(stats.theilslopes(values, places).slope)
    every = kendall.slopes_and_scores(np.array(list(permutations(values))), places)[1]
    assert kendall.p_values(rates, score)[0] == pytest.approx(np.mean(abs(every) >= abs(score)))


@pytest.mark.parametrize(("periods", "method"), [(30, "exact"), (60, "asymptotic")])
def test_the_p_value_of_many_periods_is_scipys(periods, method):
    places = np.arange(periods)
    rates = np.random.default_rng(0).normal(places, 20)[None]
    found = kendall.p_values(rates, kendall.slopes_and_scores(rates, places)[1])
    assert found[0] == pytest.approx(stats.kendalltau(places, rates[0], method=method).pvalue)


def moved(hits, sizes, periods, units=None):
    units = np.arange(len(periods)) if units is None else units
    counts = Counts(sparse.csr_array(hits), np.broadcast_to(sizes, len(periods)), periods)
    return movements(counts, np.unique(periods) * 10.0, units)


def test_a_rise_in_each_of_ten_periods_is_found_among_3000_words():
    hits = np.vstack([10 * np.arange(1, 11), np.random.default_rng(0).poisson(50, (2999, 10))])
    found = moved(hits, 10**5, np.arange(10))
    assert found["trend"][0] == "rose" and np.count_nonzero(found["trend"]) <= 2
    assert found["q_value"][0] == pytest.approx(0.002, abs=2e-4)
    assert moved(hits[:1, :4], 10**5, np.arange(4))["p_value"] == pytest.approx([2 / 24])


def test_each_shape_is_named_with_its_period():
    shapes = {
        ("arrived", 6): [0] * 6 + [5] * 4,
        ("left", 3): [5] * 3 + [0] * 7,
        ("peaked", 4): [1, 1, 1, 6, 12, 1, 1, 1, 1, 1],
        ("rose", 5): [2] * 5 + [9] * 5,
        ("fell", 7): [9] * 7 + [2] * 3,
    }
    periods = np.arange(10).repeat(12)
    found = moved(np.random.default_rng(0).poisson(np.array([*shapes.values()])[:, periods]), 9000, periods)
    assert list(zip(found["trend"], found["period"], strict=True)) == list(shapes)
    assert np.sign(found["growth"]).tolist() == [1, -1, 1, 1, -1]


def test_rare_words_do_not_rise_because_the_corpus_grows():
    random, periods = np.random.default_rng(0), np.arange(24).repeat((1.25 ** np.arange(24)).astype(int))
    hits = random.poisson(random.gamma(0.1, 1, (500, len(periods))))
    assert set(moved(hits, 9000, periods)["trend"]) == {None}


def test_one_authors_word_is_no_trend_if_authors_are_the_units():
    periods, authors = np.arange(20).repeat(6), np.arange(120) // 24
    hits = np.array([9 * (authors == 4)])
    assert moved(hits, 9000, periods)["trend"][0] == "arrived"
    assert moved(hits, 9000, periods, authors)["q_value"][0] > 0.01


def test_without_a_target_the_words_that_rose_and_fell_come_first(years):
    rows = years.trends(by="year // 10 * 10")
    assert {(row["target"], row["trend"], round(row["slope"])) for row in rows.head(2)} == {
        ("up", "rose", 1000),
        ("down", "fell", -1000),
    }
    assert {*rows["trend"][2:], *rows["period"][2:]} == {None}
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
        ((), {"by": "year", "sampling_unit": "writer"}, "no metadata column"),
        ((), {"by": "year", "sense": "1"}, "needs a target"),
        (("up",), {"by": "year", "min_count": 1}, "does not go with a target"),
        (("up",), {"by": "year", "where": "year IS NULL"}, "has a value"),
        (("up",), {"by": "year", "where": "year < 0"}, "no text"),
    ],
)
def test_what_cannot_be_shown_is_explained(years, targets, options, message):
    with pytest.raises(CorpusdbError, match=message):
        years.trends(*targets, **options)
