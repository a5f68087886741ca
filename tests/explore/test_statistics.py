import json
import math

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from nltk.metrics import BigramAssocMeasures
from scipy.spatial.distance import cosine
from scipy.stats import chi2_contingency

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.counts.window import Window
from corpusdb.explore.collocates import collocates


def g_squared(*cells):
    return chi2_contingency(np.reshape(cells, (2, 2)).astype(float), False, "log-likelihood").statistic


def by_word(table):
    return {row["word"]: row for row in table}


@pytest.fixture(scope="module")
def run_sql(parsed):
    with parsed.sql_session() as run:
        yield run


@settings(max_examples=50)
@given(st.integers(1, 10**4), st.integers(0, 10**7), st.integers(0, 10**7), st.integers(1, 10**11))
def test_the_measures_equal_scipys_and_nltks(run_sql, both, first_only, second_only, neither):
    row, column, total = both + first_only, both + second_only, both + first_only + second_only + neither
    counts = f"SELECT {both} AS observed, {row} AS row_total, {column} AS column_total, {total} AS total"
    (found,) = run_sql(f"WITH counts AS ({counts}) FROM with_measures('counts')")
    marginals = both, (row, column), total
    assert found["log_likelihood"] == pytest.approx(g_squared(both, first_only, second_only, neither), abs=1e-3)
    assert found["pmi"] == pytest.approx(BigramAssocMeasures.pmi(*marginals), abs=1e-9)
    assert found["t_score"] == pytest.approx(BigramAssocMeasures.student_t(*marginals), abs=1e-9)
    assert found["log_dice"] == pytest.approx(14 + math.log2(BigramAssocMeasures.dice(*marginals)))


def test_no_measure_is_nan_or_infinite_at_zero(run_sql):
    calls = "log_likelihood(0, 0, 0, 0), pmi(0, 5, 0, 9), t_score(0, 0, 0, 0), log_dice(0, 0, 0), log_ratio(0, 0, 1, 1)"
    assert list(run_sql(f"SELECT {calls}").to_list()[0].values()) == [0, None, None, None, None]


def test_margins_come_from_the_pairs(make_db):
    (row,) = make_db(["p p p p"]).collocates("p", window=1, below_chance=True)
    scores = dict(log_dice=14, log_likelihood=0, pmi=0, t_score=0)
    assert row == dict(word="p", frequency=4, observed=6, expected=6, **scores, lines=4)


def test_the_diagonal_and_the_edges_of_documents(make_db):
    db = make_db(["p q p", "r s"])
    rows = db.collocates("p", window=2, below_chance=True)
    assert {row["word"]: row["observed"] for row in rows} == {"p": 2, "q": 2}
    assert sorted(db.frequencies(ngram=2)["word"]) == ["p q", "q p", "r s"]


def test_stop_words_leave_a_gap_and_change_no_score(make_db):
    db, stopped = make_db(["cat of the dog"]), ["Of", "the"]
    assert not len(db.collocates("cat", window=2, stop_words=stopped))
    assert db.collocates("cat", window=3, stop_words=stopped).to_list() == [
        by_word(db.collocates("cat", window=3))["dog"]
    ]
    assert not len(db.frequencies(ngram=2, stop_words=stopped))
    assert db.frequencies(stop_words="english")["word"] == ["cat", "dog"]


def test_words_that_shun_the_target_are_listed_only_on_request_and_last(make_db):
    db = make_db(["p q", "p r", "q s", "r " * 200])
    assert db.collocates("p", window=1)["word"] == db.sql("FROM collocates('p', size := 1)")["word"] == ["q"]
    rows = db.collocates("p", window=1, measure="log-likelihood", below_chance=True)
    assert rows["word"] == ["q", "r"]
    assert rows["observed"][1] < rows["expected"][1]


def test_each_group_has_the_collocates_of_its_own_text(make_db):
    texts = {1: "owl barn barn x y z", 2: "x y z", 3: "owl wise owl barn x y z", None: "owl wise x y z"}
    db = make_db([{"year": year, "text": text} for year, text in texts.items()] * 2)
    rows = db.collocates("owl", window=1, by="year")
    assert list(zip(rows["year"], rows["word"], rows["rank"], rows["previous_rank"], strict=True)) == [
        (1, "barn", 1, None),
        (3, "wise", 1, None),
        (3, "barn", 2, 1),
        (None, "wise", 1, None),
    ]
    for row, alone in zip(rows[1:3], db.collocates("owl", window=1, where="year = 3"), strict=True):
        assert alone.items() <= row.items()
    assert db.collocates("owl", window=1, by="year", per_group=1)["rank"] == [1, 1, 1]
    assert not len(db.collocates("absent", by="year"))


def test_units(parsed):
    assert parsed.collocates("strong", left=1, right=0, unit="lemma", min_count=2)["word"] == ["drink"]
    tagged = parsed.collocates("out", window=1, unit="lemma-pos", stop_words=["we"])
    assert sorted(tagged["word"]) == ["run/NOUN", "run/VERB"]
    assert parsed.frequencies(unit="lemma-pos", limit=2)["word"] == ["drink/VERB", "strong/ADJ"]
    assert parsed.frequencies(min_count=3)["word"] == ["strong", "tea"]


@pytest.fixture(scope="module")
def two_corpora(make_db):
    db = make_db([{"year": 1, "text": "key " * 10 + "x " * 490}, {"year": 2, "text": "x " * 500}], corpus="a")
    return make_db(["x " * 1000], db=db, corpus="b")


def test_keyness_with_a_zero(two_corpora):
    forward, back = two_corpora.keywords(corpus="a", reference="b"), two_corpora.keywords(corpus="b")
    assert (forward["word"], back["word"]) == (["key", "x"], ["x", "key"])
    for table, sign in (forward, 1), (back, -1):
        row = by_word(table)["key"]
        assert (row["expected"], row["reference_expected"]) == (5, 5)
        assert row["log_likelihood"] == pytest.approx(g_squared(10, 990, 0, 1000))
        assert (round(row["log_likelihood"], 2), round(row["log_ratio"], 2)) == (13.91, sign * 4.32)
        assert "four cells" in table.notes[1]


def test_a_subcorpus_is_compared_with_the_rest_or_with_another(two_corpora):
    rest = two_corpora.keywords(corpus="a", where="year = 1")
    assert rest.to_list() == two_corpora.keywords(corpus="a", where="year = 1", reference_where="year = 2").to_list()
    assert by_word(rest)["key"]["log_likelihood"] == pytest.approx(g_squared(10, 490, 0, 500))
    unequal = by_word(two_corpora.keywords(corpus="a", where="year = 1", reference="b"))["x"]
    assert unequal["log_likelihood"] == pytest.approx(g_squared(490, 10, 1000, 0))
    assert unequal["log_ratio"] == pytest.approx(math.log2(0.98))


@pytest.mark.parametrize(
    ("options", "message"),
    [({}, "two bodies of text"), ({"where": "year > 0"}, "no rest"), ({"where": "year = 0"}, "no text")],
)
def test_keywords_need_something_to_compare(parsed, options, message):
    with pytest.raises(CorpusdbError, match=message):
        parsed.keywords(**options)


def test_a_sketch_groups_lemmas_by_relation(parsed):
    rows = parsed.sketch("tea")
    assert [(row["relation"], row["word"], row["observed"]) for row in rows] == [
        ("amod", "strong", 2),
        ("amod", "green", 1),
        ("obj^-1", "drink", 2),
        ("prep_of^-1", "cup", 1),
    ]
    # Of 27 tokens, 3 modify tea and 3 are strong, and 2 are both.
    strong = rows.to_list()[0]
    assert strong["expected"] == pytest.approx(3 * 3 / 27)
    assert strong["log_dice"] == pytest.approx(14 + math.log2(2 * 2 / (3 + 3)))
    assert strong["log_likelihood"] == pytest.approx(g_squared(2, 1, 1, 23))
    assert parsed.sketch("tea", per_relation=1)["word"] == ["strong", "drink", "cup"]
    assert parsed.sketch("tea", where="year = 2019")["frequency"] == [2, 2]
    assert parsed.sketch("strong tea")["word"] == ["drink", "cup"]


def test_the_difference_of_two_sketches(parsed, cli):
    rows = by_word(json.loads(cli("sketch", parsed.path, "tea", "--versus", "coffee", "--format", "json").stdout))
    tea, coffee = by_word(parsed.sketch("tea")), by_word(parsed.sketch("coffee"))
    assert list(rows) == ["green", "strong", "drink", "cup"]
    assert rows["strong"]["difference"] == pytest.approx(tea["strong"]["log_dice"] - coffee["strong"]["log_dice"])
    assert rows["strong"]["versus_expected"] == coffee["strong"]["expected"]
    assert (rows["green"]["versus_observed"], rows["green"]["difference"]) == (0, tea["green"]["log_dice"])


def test_a_sketch_of_one_sense_against_another(from_file, conllu):
    db = from_file("parsed.conllu", conllu)
    db.pseudoword("tea", "coffee")
    assert db.sketch("tea_coffee", sense="tea").to_list() == db.sketch("tea").to_list()
    senses = db.sketch("tea_coffee", sense="tea", versus_sense="coffee")
    assert senses.to_list() == db.sketch("tea", versus="coffee").to_list()


def test_a_sketch_needs_a_parse(two_corpora):
    with pytest.raises(CorpusdbError, match="needs a parsed corpus"):
        two_corpora.sketch("x", corpus="a")


def test_neighbours_are_ranked_by_the_cosine_of_ppmi_rows(make_db):
    db = make_db([{"year": 1, "text": "p x q x p y q y r z p z z"}, {"year": 2, "text": "lone"}])
    db.count("all", window=1, stop_words="none")
    space = db.space("all")
    counts = space.matrix.toarray()
    expected = np.outer(counts.sum(1), counts.sum(0)) / counts.sum()
    ppmi = dict(zip(space.words, np.log(np.maximum(counts / np.maximum(expected, 1e-9), 1)), strict=True))
    rows = db.neighbours("P")
    assert rows["cosine"] == sorted(rows["cosine"], reverse=True)
    assert dict(zip(rows["word"], rows["cosine"], strict=True)) == pytest.approx(
        {"lone": 0} | {word: 1 - cosine(ppmi["p"], ppmi[word]) for word in "qrxyz"}
    )
    assert set(db.neighbours("lone")["cosine"]) == {0}
    with pytest.raises(CorpusdbError, match="Did you mean lone"):
        db.neighbours("alone")


def test_neighbours_count_the_space_of_a_subcorpus_that_has_none(make_db):
    db = make_db([{"year": 1, "text": "cat dog cat"}, {"year": 2, "text": "cat owl"}])
    db.count("all")
    assert db.neighbours("cat", where="year = 1")["word"] == ["dog"]
    assert db.neighbours("cat", where="year = 2")["word"] == ["owl"]
    assert "the space all" in db.neighbours("cat").notes[0]
    with pytest.raises(CorpusdbError, match="not made from that text"):
        db.neighbours("cat", space="all", where="year = 1")
    with pytest.raises(CorpusdbError):
        db.neighbours("cat", where="year = 3")


def test_neighbours_in_a_dense_space(tmp_path):
    (tmp_path / "vectors.txt").write_text("Paris 1 -2\nq 0 0\nr -1 2\ns 3 1\n")
    db = corpusdb.connect(tmp_path / "db")
    db.import_vectors(tmp_path / "vectors.txt", name="dense")
    found = db.neighbours("paris")
    assert found["word"] == ["s", "q", "r"]
    assert found["cosine"] == pytest.approx([1 - cosine([1, -2], [3, 1]), 0, -1], abs=1e-6)


def test_neighbours_in_a_space_with_tags(from_file, conllu):
    db = from_file("parsed.conllu", conllu)
    db.count("tagged", unit="lemma-pos", window=1, stop_words="none")
    assert "run/VERB" in db.neighbours("run").notes[0]
    assert "run/NOUN" in db.neighbours("Run/noun").notes[0]
    db.count("arcs", context="dependency", min_frequency=1, min_feature_frequency=1)
    assert db.neighbours("tea", space="arcs")["word"][0] == "coffee/NOUN"


def test_collocates_of_the_same_hits_do_not_add_up_from_one_window_to_the_next(make_db):
    with make_db([{"text": "a b bank c d"}])._search("bank", None, None, None, None) as hits:
        found = [collocates(hits, Window(*sides)).to_pydict() for sides in ((2, 2), (1, 0), (0, 1))]
    assert [(each["word"], each["observed"]) for each in found[1:]] == [(["b"], [1]), (["c"], [1])]
