import math

import naive
import numpy as np
import pytest
from hypothesis import example, given, settings, strategies as st

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.counts import pairs, tasks

TOKENS = st.sampled_from(["p", "q", "r", "s", "null", "the", ",", "7"])
CORPORA = st.lists(st.lists(TOKENS, max_size=30), min_size=1, max_size=5).map(lambda some: [*some, ["p"]])
SIZES = st.integers(0, 6)


@settings(max_examples=7)
@given(
    CORPORA,
    SIZES,
    SIZES,
    st.booleans(),
    st.integers(1, 6),
    st.integers(1, 6),
    st.sampled_from(["none", "linear", "harmonic"]),
)
@example([[*"pqrspqrq"] * 9], 1, 3, False, 2, 3, "harmonic")
@example([[*"pqrspqrq"] * 9], 4, 4, True, 4, 4, "linear")
@example([[], ["p", "p"], [], ["q"], ["p"] * 30], 11, 11, True, 5, 5, "none")
def test_counts_equal_a_naive_count(make_db, documents, left, right, is_symmetric, rows, features, decay):
    right = max(right, 1)
    if is_symmetric:
        left, rows = right, features
    db = make_db([" ".join(tokens) for tokens in documents])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairs, "TOKENS_PER_PART", 40)
        patch.setattr(tasks, "MAX_PAIRS_AT_ONCE", 200)
        db.count("s", left=left, right=right, rows=rows, features=features, decay=decay, stop_words=["the"])
    order = naive.ranked(documents, ["the"])
    labels = order[:rows], order[:features]
    assert naive.triples(db, "s") == naive.pairs(documents, *labels, left, right)
    weights = pytest.approx(naive.pairs(documents, *labels, left, right, decay))
    assert naive.triples(db, "s", "weight") == weights
    space = db.space("s")
    assert (space.words, space.features) == labels
    assert naive.cells(space) == weights


@settings(max_examples=4)
@given(st.lists(st.tuples(st.integers(1, 2), CORPORA), min_size=1, max_size=3), st.integers(1, 6))
def test_windows_keep_to_sentences_and_to_a_subcorpus(make_db, documents, size):
    documents = [(1, [["p"]]), *documents]
    rows = [{"text": "\n".join(map(" ".join, sentences)), "year": year} for year, sentences in documents]
    db = make_db(rows, tokenised=True)
    db.count("s", window=size, within_sentence=True, where="year = 1", stop_words="none")
    kept = [tokens for year, sentences in documents if year == 1 for tokens in sentences]
    words = naive.ranked(kept)
    assert db.space("s").words == words
    assert naive.triples(db, "s") == naive.pairs(kept, words, words, size, size)


@pytest.mark.parametrize(
    ("documents", "window", "stop_words", "expected"),
    [
        (["p q", "r s"], 2, "none", {"p q": 1, "q p": 1, "r s": 1, "s r": 1}),
        (["p q p"], 2, "none", {"p p": 2, "p q": 2, "q p": 2}),
        (["p q r"], 1, "none", {"p q": 1, "q p": 1, "q r": 1, "r q": 1}),
        (["cat of the dog"], 2, ["of", "the"], {}),
        (["cat of the dog"], 3, ["of", "The"], {"cat dog": 1, "dog cat": 1}),
        (["Cat OF the dog"], 3, None, {"cat dog": 1, "dog cat": 1}),
    ],
)
def test_small_texts_written_out(make_db, documents, window, stop_words, expected):
    db = make_db(documents)
    db.count("s", window=window, stop_words=stop_words)
    expected = {tuple(pair.split()): count for pair, count in expected.items()}
    assert naive.triples(db, "s") == naive.cells(db.space("s")) == expected


def test_ppmi_of_a_word_with_no_neighbours(make_db):
    db = make_db(["p q", "r"])
    db.count("s", stop_words="none")
    weights = db.space("s").ppmi()
    assert weights.matrix.toarray() == pytest.approx(math.log(2) * np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0]]))
    assert weights.unit_rows().matrix.toarray().tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 0]]


def test_cell_numbers_past_32_bits(make_db):
    db = make_db([" ".join(f"w{number:05}" for number in range(70_000))])
    db.count("s", window=1, features=70_000, stop_words="none")
    matrix = db.space("s").matrix.tocoo()
    assert matrix.nnz == 139_998
    assert set(matrix.data) == {1}
    assert set(matrix.row - matrix.col) == {-1, 1}


def test_more_pairs_than_fit_in_memory(make_db):
    repeats = 700_000
    db = make_db(["p q " * repeats])
    corpusdb.connect(db.path, memory="100MB").count("s", stop_words="none")
    tokens = 2 * repeats
    odd, even = (sum(tokens - distance for distance in range(first, 11, 2)) for first in (1, 2))
    assert naive.triples(db, "s") == {("p", "q"): odd, ("q", "p"): odd, ("p", "p"): even, ("q", "q"): even}


def test_lemmas_and_tags_as_units(tmp_path):
    rows = [("Dogs", "dog", "NOUN"), ("dog", "dog", "VERB"), ("cats", "cat", "NOUN")]
    lines = (f"{at}\t{form}\t{lemma}\t{tag}\t_\t_\t_\t_\t_\t_\n" for at, (form, lemma, tag) in enumerate(rows, 1))
    (tmp_path / "a.conllu").write_text("".join(lines))
    db = corpusdb.connect(tmp_path / "db")
    db.ingest(tmp_path / "a.conllu")
    db.count("lemmas", window=1, unit="lemma")
    assert naive.triples(db, "lemmas") == {("dog", "dog"): 2, ("dog", "cat"): 1, ("cat", "dog"): 1}
    db.count("tagged", left=0, right=1, unit="lemma-pos")
    assert naive.cells(db.space("tagged")) == {("dog/NOUN", "dog/VERB"): 1, ("dog/VERB", "cat/NOUN"): 1}


def test_a_stop_list_as_people_save_it(make_db, tmp_path):
    (tmp_path / "stop.txt").write_bytes("\ufeff# my list\r\nP\r\n\r\nq, don’t\r\n".encode())
    db = make_db(["p q r don't s"])
    db.count("s", stop_words=tmp_path / "stop.txt")
    assert db.space("s").words == ["r", "s"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"window": 0}, "A window needs"),
        ({"window": 1001}, "1,000"),
        ({"features": 0}, "--features"),
        ({"unit": "lemma"}, "lemmatised"),
        ({"corpus": "other"}, "Choose from: main"),
        ({"where": "year = 1"}, "The columns are"),
        ({"where": "false"}, "nothing to count"),
        ({"window": 10, "left": 1, "right": 2}, "Leave out --window"),
        ({"min_frequency": 2}, "--min-frequency can only go with"),
        ({"context": "dependency", "window": 10, "unit": "word"}, "Leave out --unit, --window"),
    ],
)
def test_bad_settings_are_refused(make_db, options, message):
    db = make_db(["owl saw owl"])
    with pytest.raises(CorpusdbError, match=message):
        db.count("s", **options)
    assert len(db.sql("FROM spaces")) == 0


def test_a_token_column_of_the_users_may_have_any_name(tmp_path):
    (tmp_path / "a.vrt").write_text("<text>\np\tParis\nq\tRome\n</text>\n")
    db = corpusdb.connect(tmp_path / "db")
    db.ingest(tmp_path / "a.vrt", columns="form,place")
    db.count("s", stop_words="none")
    assert naive.triples(db, "s") == {("p", "q"): 1, ("q", "p"): 1}


def test_search_refuses_options_that_would_have_no_effect(make_db):
    db = make_db(["p q"])
    with pytest.raises(CorpusdbError, match="--sample"):
        db.kwic("p", seed=1)
    with pytest.raises(CorpusdbError, match="Leave out --window"):
        db.collocates("p", window=2, left=1, right=1)
