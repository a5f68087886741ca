import pytest

from corpusdb import CorpusdbError
from corpusdb.ingest import parse

TOKENS = "SELECT document, sentence, position, form, space_after, word, word_id FROM tokens ORDER BY position"


def test_dictionary_lemmas_keep_their_case_and_reach_later_texts(make_db):
    db = make_db(["Die Häu-\nser am Weg sind weg."], language="de")
    before = db.sql(TOKENS).to_list()
    assert db.annotate()["lemmas"] == [6]
    assert db.sql(TOKENS).to_list() == before
    lemmas = db.sql("SELECT lemma FROM tokens ORDER BY position")["lemma"]
    assert (lemmas[1], lemmas[3:]) == ("Haus", ["Weg", "sein", "weg", "."])
    make_db(["Die Häuser am Hause"], db)
    assert len(db.kwic("Haus")) == 3
    assert db.sql("SELECT frequency FROM stored_types WHERE form = 'Die'")["frequency"] == [2]


def test_a_corpus_with_no_language_can_be_given_one(make_db, caplog):
    db = make_db(["Häuser geese"])
    db.annotate()
    assert "taken for English" in caplog.text
    assert db.sql("SELECT lemma FROM tokens ORDER BY position")["lemma"] == ["Häuser", "goose"]
    db.annotate(language="de")
    assert db.sql("SELECT lemma FROM tokens ORDER BY position")["lemma"] == ["Haus", "geese"]


def test_a_file_keeps_its_own_lemmas(make_db, tmp_path):
    (tmp_path / "a.vrt").write_text("<text>\n<s>\nsaw\tNN\tsaw\n</s>\n</text>\n")
    db = make_db(["mice saw"], language="en")
    db.ingest(tmp_path / "a.vrt")
    db.annotate()
    assert db.sql("SELECT lemma FROM tokens ORDER BY position")["lemma"] == ["mouse", "see", "saw"]


def test_what_cannot_be_done_is_refused(make_db):
    db = make_db(["p q"], language="yo")
    with pytest.raises(CorpusdbError, match="no dictionary of lemmas for yo"):
        db.annotate()
    with pytest.raises(CorpusdbError, match="--cluster spreads"):
        db.annotate(cluster="unused")


def test_a_parse_keeps_tokens_and_labels_and_equals_one_at_ingest(make_db, english_model):
    rows = [{"text": "Students  acquired\nknowledge of birds. They saw a saw.", "word": "birds", "sense": "animal"}]
    db = make_db(["Owls sleep."], make_db(rows))
    kept = [TOKENS, "FROM instances", "FROM vocabulary ORDER BY word"]
    before = [db.sql(query).to_list() for query in kept]
    db.count("words")
    db.annotate(parse="auto")
    assert [db.sql(query).to_list() for query in kept] == before
    assert db.sql("SELECT is_stale FROM spaces")["is_stale"] == [False]
    assert len(db.kwic("see")) == len(db.kwic("bird")) == 1

    make_db(["Cats purr."], db)  # an append is parsed too
    at_ingest = make_db([rows[0]["text"], "Owls sleep.", "Cats purr."], parse=english_model)
    query = "SELECT form, lemma, pos, relation, head - position AS offset FROM tokens ORDER BY position"
    assert db.sql(query).to_list() == at_ingest.sql(query).to_list()


def test_a_parse_keeps_the_positions_of_a_shard_with_gaps(make_db, english_model):
    db = make_db(["The river bank fell."])
    make_db(["Cats sleep all day."], db, corpus="other")
    make_db(["One bank lent money."], db)
    db.compact()
    before = db.sql(TOKENS).to_list()
    db.annotate(corpus="main", parse=english_model)
    assert db.sql(TOKENS).to_list() == before
    assert db.kwic("bank", corpus="main")["position"] == [2, 11]


def test_a_parse_that_is_cut_short_goes_on_where_it_stopped(make_db, english_model, monkeypatch):
    db = make_db(["Cats sleep.", "Dogs bark.", "Owls hunt."])
    monkeypatch.setattr(parse, "JOB_CHARACTERS", 10)
    real, parsed, fails_at = parse._parse_job, [], ["Owls"]

    def job(model, pieces):
        if pieces[0].forms[0] in fails_at:
            raise KeyboardInterrupt
        parsed.append(pieces[0].forms[0])
        return real(model, pieces)

    monkeypatch.setattr(parse, "_parse_job", job)
    with pytest.raises(KeyboardInterrupt):
        db.annotate(parse=english_model)
    assert db.sql("SELECT count(lemma) AS n FROM tokens")["n"] == [0]
    fails_at.clear()
    db.annotate(parse=english_model)
    assert parsed == ["Cats", "Dogs", "Owls"]
    assert db.sql("SELECT count(relation) AS n FROM tokens")["n"] == [9]
    assert len(db.kwic("cat")) == 1
    assert not list(db.path.glob("resume/*"))
