"""The databases in tests/fixtures were written by releases. Never write one again: add a fixture and a migration."""

import json
import shutil
from pathlib import Path

import pyarrow as pa
import pytest

import corpusdb
from corpusdb.store import shards
from corpusdb.store.migrations import FORMAT
from corpusdb.store.saved_vectors import load_cached

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(params=range(1, FORMAT), ids="format-{}".format)
def db(request, tmp_path):
    return corpusdb.connect(shutil.copytree(FIXTURES / f"format-{request.param}", tmp_path / "db"))


def rows(db, query):
    return [tuple(row.values()) for row in db.sql(query)]


def test_every_file_is_intact(db):
    assert set(db.check()["state"]) == {"ok"}


def test_texts_keep_their_spacing_metadata_and_parse(db):
    assert rows(
        db,
        """SELECT year, genre, trim(string_agg(form || space_after, '' ORDER BY position))
        FROM tokens JOIN documents USING (corpus, document) WHERE corpus = 'news' GROUP BY ALL ORDER BY year""",
    ) == [(2020, "finance", "The bank lent money. The bank took money."), (2021, "nature", "The river bank was muddy.")]
    assert rows(
        db, "SELECT lemma, pos, xpos, head, relation FROM tokens WHERE corpus = 'parsed' ORDER BY position"
    ) == [
        ("bank", "NOUN", "NNS", 17, "nsubj"),
        ("lend", "VERB", "VBP", None, "root"),
        ("money", "NOUN", "NN", 17, "obj"),
    ]
    assert db.kwic("bank", corpus="news")["position"] == [1, 6, 12]


def test_spaces_keep_their_cells(db):
    near = db.space("near")
    bank = dict(zip(near.features, near.matrix.toarray()[near.words.index("bank")], strict=True))
    assert bank == {"bank": 0, "money": 2, "lent": 1, "muddy": 1, "river": 1}
    assert rows(db, "SELECT relation, feature, count FROM triples WHERE word = 'lend' ORDER BY ALL") == [
        ("nsubj", "bank", 1),
        ("obj", "money", 1),
    ]
    assert db.space("dense").matrix.tolist() == [[1, 0], [0.5, 0.25]]


def test_labels_and_results_are_kept(db):
    assert rows(db, "SELECT origin, sense, count(*) FROM instances GROUP BY ALL ORDER BY ALL") == [
        ("file", "money", 5),
        ("file", "river", 5),
        ("pseudoword", "lent", 1),
        ("pseudoword", "took", 1),
    ]
    assert rows(db, "SELECT experiment, score FROM results WHERE measure = 'accuracy'") == [("grid", 75)]


def test_it_can_still_grow(db, make_db):
    make_db(["bank money"], db=db, corpus="news")
    db.count("near", update=True)
    assert db.kwic("bank", corpus="news")["position"] == [1, 6, 12, 124]
    assert rows(db, "SELECT count FROM triples WHERE space = 'near' AND word = 'bank' AND feature = 'money'") == [(3,)]


def test_reading_format_1_changes_nothing_and_the_first_write_changes_no_row(tmp_path):
    db = corpusdb.connect(shutil.copytree(FIXTURES / "format-1", tmp_path / "db"))

    def contents():
        return {path: path.read_bytes() for path in db.path.rglob("*") if path.is_file()}

    def every_view():
        return {view: rows(db, f"FROM {view} ORDER BY ALL") for view in db.sql("SHOW TABLES")["name"]}

    files, before = contents(), every_view()
    assert (len(db.history()), len(db.kwic("bank", corpus="news")), contents()) == (0, 3, files)
    db.remove(corpus="news")
    assert json.loads((db.path / "manifest.json").read_text())["format"] == FORMAT
    db.undo()
    assert every_view() == before
    db.compact()
    assert every_view() == before


def test_format_2_keeps_its_history_and_caches(tmp_path):
    db = corpusdb.connect(shutil.copytree(FIXTURES / "format-2", tmp_path / "db"))
    assert db.undo()["command"] == ["remove --space removed"]
    assert "bank" in db.space("removed").words
    with db._store.read() as session:
        assert load_cached(session, "news", "encoder", pa.array([1]))["vector"].to_pylist() == [[0.5, 1]]


@pytest.fixture
def compacted(tmp_path):
    """Each corpus is one shard with gaps in it. `main` was parsed before `compact`, and `other` after it."""
    return corpusdb.connect(shutil.copytree(FIXTURES / "format-2-compacted", tmp_path / "db"))


def test_what_format_2_parsed_and_compacted_gives_right_answers(compacted):
    db = compacted
    banks = db.kwic("bank", corpus="main", window=1)
    assert banks["position"] == [2, 10, 17, 25, 30, 36, 63]
    assert banks["left"] == ["river", "muddy", "its", "One", "The", "Two", "The"]
    assert banks["sense"] == ["river", "river", "2", "money", "money", "money", "money"]
    assert db.kwic("bank", corpus="main", near="river")["position"] == [2, 10, 17]
    assert {row["word"]: row["observed"] for row in db.collocates("bank", corpus="main")}["money"] == 4
    assert db.kwic("being", corpus="main")["match"] == ["being", "beings"]
    assert [(row["position"], row["right"], row["sense"]) for row in db.kwic("owl", corpus="other", window=1)] == [
        (47, "sat", None),
        (79, "saw", "bird"),
    ]
    assert rows(db, "SELECT position, form FROM tokens WHERE word = 'fox' ORDER BY ALL") == [(72, "fox"), (82, "fox")]


def test_a_repair_is_no_step_and_survives_undo_and_redo(compacted):
    for move in (compacted.history, compacted.undo, compacted.undo, compacted.redo, compacted.redo):
        move()
        assert compacted.kwic("fox", corpus="other")["position"] == [72, 82]
        compacted.check()
    assert compacted.history()["step"] == list(range(1, 16))


def test_check_finds_tables_that_disagree(compacted, monkeypatch):
    monkeypatch.setattr(shards, "misnumbered", lambda *_: [])
    with pytest.raises(corpusdb.CorpusdbError, match="other: the tokens of a shard are not those of its documents"):
        compacted.check()
