import pytest

from corpusdb import CorpusdbError


def test_a_plain_word_finds_the_tokens_written_so_and_those_of_its_lemma(make_db):
    db = make_db(["It is being done. Human beings err."], language="en")
    db.annotate()
    assert db.kwic("being")["match"] == db.sql("FROM concordance('being')")["match"] == ["being", "beings"]
    assert "the word or lemma being" in db.kwic("being").notes[0]
    assert db.kwic('[lemma="being"]')["match"] == ["beings"]


def test_a_trend_has_one_total_with_senses_and_without(make_db):
    db = make_db([{"text": "One bank. Two banks.", "year": 1900}])
    db.label("bank", [1, 4], sense="money", forms="bank,banks")
    assert [sum(db.trends("bank", by="year", ignore_senses=each)["hits"]) for each in (False, True)] == [2, 2]


def test_a_region_may_be_named_in_quotes(make_db):
    db = make_db(["The owl saw the lark. The lark fled."])
    assert db.kwic("<'s'> 'the'")["position"] == db.kwic('<s> "the"')["position"] == [0, 6]


def test_many_optional_tokens_are_joined_or_refused(make_db):
    db = make_db(["word " * 150 + "bank"])
    assert db.kwic("[]? " * 99 + '"bank"')["position"] == db.kwic('[]{0,99} "bank"')["position"] == [51]
    with pytest.raises(CorpusdbError, match="too many ways"):
        db.kwic('[]? "w.*"? ' * 49 + '"bank"')
