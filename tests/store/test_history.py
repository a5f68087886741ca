import json
import shutil

import pyarrow as pa
import pytest

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.options import one_step
from corpusdb.store import history
from corpusdb.store.entries import Entry
from corpusdb.store.manifest import _with_checksum
from corpusdb.store.saved_vectors import load_cached, save_cached


@pytest.fixture(scope="module")
def original(make_db, label):
    db = make_db(["owl saw owl", "the owl slept"])
    db.count("s", stop_words="none")
    label(db, "owl", {0: "bird", 4: "person"})
    return db


@pytest.fixture
def db(original, tmp_path):
    return corpusdb.connect(shutil.copytree(original.path, tmp_path / "db"))


def senses(db):
    return db.sql("SELECT sense FROM instances ORDER BY position")["sense"]


def cache(db, positions):
    rows = pa.table({"position": positions, "vector": pa.array([[0.5]] * len(positions), pa.list_(pa.float32(), 1))})
    with db._store.read() as session:
        save_cached(db._store, session, "main", "encoder", rows)
    return rows


def cached(db):
    with db._store.read() as session:
        return load_cached(session, "main", "encoder", pa.array([0, 2]))


def test_saved_vectors_are_found_in_whichever_files_hold_them(db):
    cache(db, [1, 5])
    assert len(cached(db)) == 0
    for positions in [2, 4], [3], [0]:
        cache(db, positions)
    assert sorted(cached(db)["position"].to_pylist()) == [0, 2]


def test_undo_goes_back_step_by_step_and_never_reuses_an_id(db, make_db):
    db.remove(corpus="main")
    assert [command.split()[0] for command in db.history()["command"]] == ["ingest", "count", "label", "remove"]
    with pytest.raises(CorpusdbError, match="now step 4"):
        db.undo(step=3)
    assert db.undo(step=4)["command"] == ["remove --corpus main"]
    assert senses(db) == ["bird", "person"]
    assert [db.undo()["step"] for _ in range(3)] == [[3], [2], [1]]
    with pytest.raises(CorpusdbError, match="nothing to undo"):
        db.undo()
    assert make_db(["owl"], db).kwic("owl")["position"] == [6]
    assert len(list(db.path.glob("data/tokens-*"))) == 1


def test_redo_goes_forward_until_another_step_is_made_and_no_number_is_used_twice(db):
    assert [db.undo()["step"] for _ in range(2)] == [[3], [2]]
    cache(db, [0, 2])
    assert [db.redo()["step"] for _ in range(2)] == [[2], [3]]
    assert (senses(db), db.sql("FROM spaces")["space"], len(cached(db))) == (["bird", "person"], ["s"], 2)
    db.undo()
    db.remove(space="s")
    assert db.history()["step"] == [1, 2, 4]
    with pytest.raises(CorpusdbError, match="nothing to redo"):
        db.redo()
    with pytest.raises(CorpusdbError, match="now step 4"):
        db.undo(step=3)
    db.check()


def test_all_the_commits_of_a_command_are_one_step(db):
    with one_step("remove"):
        with db._store.write() as transaction:
            space = transaction.manifest.spaces["s"]
            transaction.manifest.spaces["helper"] = Entry(space.info | {"built_from": "s"}, space.files)
        assert len(db.history()) == 3
        db.remove(target="owl")
        db.remove(space="s")
    assert db.undo()["step"] == [4]
    assert (senses(db), db.sql("FROM spaces")["space"]) == (["bird", "person"], ["s", "helper"])


def test_a_cache_is_no_step_and_lasts_until_its_text_is_replaced(db, make_db):
    rows = cache(db, [0, 2])
    cache(db, [4])
    assert db.undo()["step"] == [3]
    assert cached(db) == rows
    assert cached(make_db(["owl saw mice"], db, replace=True)) is None
    db.undo()
    assert cached(db) == rows
    db.check()


def test_only_the_last_steps_keep_their_files(db, monkeypatch):
    monkeypatch.setattr(history, "MAX_UNDOABLE", 1)
    db.remove(space="s")
    assert list(db.path.glob("data/cells-*"))
    db.remove(target="owl")
    assert not list(db.path.glob("data/cells-*"))
    assert db.history()["undoable"] == [False] * 4 + [True]
    db.undo()
    with pytest.raises(CorpusdbError, match=r"Step 4 .* cannot be undone"):
        db.undo()


@pytest.mark.parametrize("damage", [lambda path: path.write_text("1\n1\n"), lambda path: path.unlink()])
def test_undo_restores_a_damaged_manifest_and_takes_nothing_back(db, damage):
    content = (db.path / "manifest.json").read_bytes()
    damage(db.path / "manifest.json")
    for command in (db.info, lambda: db.ingest(pa.table({"text": ["owl"]}))):
        with pytest.raises(CorpusdbError, match="corpusdb undo"):
            command()
    assert "restored" in db.undo().notes[0]
    assert (db.path / "manifest.json").read_bytes() == content
    db.check()


def test_a_writer_keeps_what_a_later_release_has_added(db):
    fields = json.loads((db.path / "manifest.json").read_text())
    del fields["sha256"]
    fields["maps"], fields["spaces"] = fields["spaces"], {}
    fields["motto"] = ["hoot"]
    corpus = fields["corpora"]["main"]
    corpus["colour"] = corpus["info"]["colour"] = corpus["files"]["types"][0]["colour"] = "brown"
    (db.path / "manifest.json").write_bytes(_with_checksum(fields))
    db.compact()
    after = json.loads((db.path / "manifest.json").read_text())
    assert all(after[name] == fields[name] for name in ("maps", "motto", "corpora"))
    assert list(db.path.glob("data/cells-*"))


def test_compact_merges_files_and_changes_no_row(db, make_db):
    for number in (1, 0.5, None):
        make_db([{"text": f"an owl saw {number}", "size": number}], db)
    views = ("documents", "sentences", "tokens", "stored_postings", "stored_sources", "labels", "spaces")
    before = [db.sql(f"FROM {view} ORDER BY ALL").to_list() for view in views]
    assert "Steps 1 to 6 can no longer be undone" in db.compact().notes[0]
    assert [db.sql(f"FROM {view} ORDER BY ALL").to_list() for view in views] == before
    assert len(list(db.path.glob("data/tokens-*"))) == 1
    with pytest.raises(CorpusdbError, match="cannot be undone"):
        db.undo()
    db.count("s", update=True)
    assert db.sql("FROM spaces")["is_stale"] == [False]
    assert db.sql("FROM triples WHERE word = 'owl' AND feature = 'saw'")["count"] == [2 + 3]


def test_a_corpus_beside_something_else_only_says_where(db, make_db):
    make_db(["lark"], db, corpus="other")
    with pytest.raises(CorpusdbError, match="not from the corpus 'other'"):
        db.remove(space="s", corpus="other")
    assert db.remove(space="s", corpus="main").to_list() == [{"removed": "space", "name": "s"}]
    assert senses(db) == ["bird", "person"]
