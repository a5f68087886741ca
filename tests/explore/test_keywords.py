import pytest
from scipy.stats import false_discovery_control

from corpusdb import CorpusdbError


@pytest.fixture(scope="module")
def halves(make_db):
    texts = ["burst burst burst key x", "key x x x x", "old old x x x", "old rare rare x x"]
    return make_db([{"n": number, "text": text} for number, text in enumerate(texts)])


def test_simple_maths_and_dispersion(halves):
    rows = halves.keywords(where="n < 2", measure="simple-maths", smoothing=100_000)
    assert rows["word"] == ["burst", "key", "x", "rare", "old"]
    assert rows["simple_maths"] == pytest.approx([4, 3, 1, 1 / 3, 1 / 4])
    assert (rows["documents"][:2], rows["dp"][:2]) == ([1, 2], [0.5, 0])


def test_the_floor_on_documents_holds_where_the_word_is_commoner(halves):
    assert halves.keywords(where="n < 2", min_documents=2)["word"] == ["key", "x", "old"]


@pytest.fixture(scope="module")
def novels(make_db):
    """Each of 20 authors has 4 books. All the first 10 use `key`. The first has `hero` in each, and `burst` in one."""

    def text(author, book):
        words = ["key"] * (1 + book) * (author < 10) + ["hero"] * 60 * (not author)
        words += ["burst"] * 900 * (not author + book)
        return " ".join([*words, f"b{author}_{book}", "x " * (1000 - len(words))])

    return make_db([{"author": n, "text": text(n, book)} for n in range(20) for book in range(4)])


def test_words_that_hold_across_the_documents_come_first(novels):
    rows = novels.keywords(where="author < 10", min_count=2)
    assert rows["word"][:3] == ["key", "hero", "burst"]
    assert rows["q_value"][0] < 1e-6 and rows["q_value"][2] > 0.2
    assert rows["q_value"] == pytest.approx(false_discovery_control(rows["p_value"]))
    assert rows["log_ratio_low"][0] > 3 > 0 > rows["log_ratio_low"][2] and rows["log_ratio_high"][0] is None
    assert novels.keywords(where="author < 10", measure="log-likelihood")["word"][:3] == ["burst", "hero", "key"]


def test_the_sampling_unit_makes_one_authors_books_one_sample(novels):
    by_book, by_author = (
        {row["word"]: row["p_value"] for row in novels.keywords(where="author < 3", sampling_unit=unit)}
        for unit in (None, "author")
    )
    assert by_book["hero"] < 0.002 and by_author["hero"] > 0.1


def test_one_document_is_described_and_not_tested(halves):
    rows = halves.keywords(where="n = 0")
    assert set(rows["p_value"]) == {None} and "no p_value" in rows.notes[2]
    assert rows["word"] == halves.keywords(where="n = 0", measure="log-likelihood")["word"]
    assert not len(halves.keywords(where="n < 2", min_count=99))


def test_keywords_of_one_part_of_speech(parsed):
    assert set(parsed.keywords(where="year = 2019", pos="adj")["word"]) == {"strong", "long", "green"}


def test_an_overlap_is_noted_and_a_bad_reference_is_named(halves):
    assert "both sides: 1" in halves.keywords(where="n < 2", reference_where="n > 0").notes[-1]
    with pytest.raises(CorpusdbError, match="--reference-where 'm = 1' failed"):
        halves.keywords(where="n < 2", reference_where="m = 1")
