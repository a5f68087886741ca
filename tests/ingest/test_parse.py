import pytest
from hypothesis import given, settings, strategies as st

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.ingest import parse

spacy = pytest.importorskip("spacy")


@pytest.fixture(scope="module")
def splitter(tmp_path_factory):
    """A model folder that needs no download: it only splits tokens and sentences."""
    nlp, folder = spacy.blank("en"), tmp_path_factory.mktemp("model")
    nlp.add_pipe("sentencizer")
    nlp.to_disk(folder)
    return str(folder)


def texts_of(db):
    query = "SELECT string_agg(form || space_after, '' ORDER BY position) AS text FROM tokens GROUP BY document"
    return db.sql(f"{query} ORDER BY document")["text"]


def test_white_space_makes_no_tokens(make_db, splitter):
    db = make_db(["Cats  sleep.\nDogs run."], parse=splitter)
    assert db.sql("SELECT form FROM tokens ORDER BY position")["form"] == ["Cats", "sleep", ".", "Dogs", "run", "."]
    assert db.sql("SELECT tokens FROM sentences")["tokens"] == [3, 3]


@settings(max_examples=3)
@given(st.lists(st.text("ab. \n\u200b\u2028é", max_size=60).map(lambda text: f"x{text}x"), min_size=1, max_size=3))
def test_long_documents_are_cut_without_losing_a_character(make_db, splitter, monkeypatch, texts):
    monkeypatch.setattr(parse, "PIECE_CHARACTERS", 8)
    db = make_db(texts, parse=splitter)
    assert texts_of(db) == texts
    assert all(form.strip(" \n\u200b\u2028") == form != "" for form in db.sql("SELECT form FROM tokens")["form"])


def test_several_processes_keep_the_order(make_db, splitter, monkeypatch):
    monkeypatch.setattr(parse, "JOB_CHARACTERS", 30)
    texts = [f"Text number {number}. It ends." for number in range(20)]
    assert texts_of(make_db(texts, parse=splitter)) == texts


def test_labelled_instances_keep_their_word(tmp_path, splitter):
    (tmp_path / "rows.csv").write_text(
        "text,target,sense\nI can't  bank on it.,bank,rely\nThe bank's shut.,bank,money\n"
    )
    db = corpusdb.connect(tmp_path / "db")
    db.ingest(tmp_path / "rows.csv", parse=splitter)
    found = db.sql("SELECT form, sense FROM instances JOIN tokens USING (position) ORDER BY position")
    assert (found["form"], found["sense"]) == (["bank", "bank"], ["rely", "money"])


def test_a_parsed_corpus_gives_triples(make_db, english_model):
    db = make_db(["Students  acquired\nknowledge of birds."], parse=english_model)
    db.count("d", context="dependency")
    found = db.sql("SELECT word || ' ' || relation || ' ' || feature AS arc FROM triples WHERE relation NOT LIKE '%-1'")
    assert sorted(found["arc"]) == ["acquire dobj knowledge", "acquire nsubj student", "knowledge prep_of bird"]


def test_tokenised_text_keeps_its_tokens_and_lines(make_db, english_model):
    db = make_db(["Well-known cats sleep . Dogs run\nBirds don't"], parse=english_model, tokenised=True)
    assert db.sql("SELECT tokens FROM sentences ORDER BY sentence")["tokens"] == [6, 2]
    assert db.sql("SELECT lemma FROM tokens WHERE form = 'cats'")["lemma"] == ["cat"]
    assert db.sql("SELECT count(*) AS roots FROM tokens WHERE head IS NULL")["roots"] == [2]


def test_a_missing_model_is_named(make_db):
    with pytest.raises(CorpusdbError, match="'no_such_model' cannot be loaded"):
        make_db(["Cats sleep."], parse="no_such_model")
