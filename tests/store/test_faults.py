import json
import os
import resource
import shutil
import signal

import duckdb
import pytest

import corpusdb
from corpusdb import CorpusdbError


@pytest.fixture
def db(make_db):
    db = make_db([{"sentence": "owl saw owl's nest", "word": "nest", "sense": "home"}])
    db.count("s")
    return db


def test_a_second_writer_is_refused_and_readers_go_on(db, cli):
    with db._store.write():
        assert "Another process" in cli("count", db.path, "--name", "t", code=1).stderr
        assert db.info()["tokens"] == [5]


def test_a_reader_keeps_its_state_while_a_writer_removes_it(db):
    with db.sql_session() as query:
        db.remove(corpus="main")
        assert len(query("FROM tokens")) == 5
        assert len(query("FROM triples")) > 0
    assert len(db.sql("FROM tokens")) == 0
    with db._store.write():
        pass
    assert not list(db.path.rglob("*.parquet"))


def test_stray_files_are_no_damage_and_a_writer_clears_them(db):
    strays = [db.path / "data/tokens-0.parquet", db.path / "scratch/left", db.path / ".manifest.json.draft"]
    for stray in strays:
        stray.parent.mkdir(exist_ok=True)
        stray.write_text("half")
    assert set(db.check()["state"]) == {"ok"}
    db.count("t")
    assert not any(stray.exists() for stray in strays)


def test_a_moved_read_only_database_opens(db, tmp_path, monkeypatch):
    moved = corpusdb.connect(shutil.move(db.path, tmp_path / "moved"))
    stamps = {path: path.stat().st_mtime_ns for path in [moved.path, *moved.path.rglob("*")]}
    monkeypatch.setattr(os, "access", lambda *_: False)  # permission bits do not bind root
    assert moved.space("s").matrix.nnz == len(moved.sql("FROM triples")) > 0
    with pytest.raises(CorpusdbError, match="read-only"):
        moved.count("t")
    assert {path: path.stat().st_mtime_ns for path in [moved.path, *moved.path.rglob("*")]} == stamps


def test_check_catches_a_changed_byte_in_any_file(db):
    files = [path for path in db.path.rglob("*") if path.is_file()]
    assert len(files) == len(db.check()) + 1
    for path in files:
        content = path.read_bytes()
        for at in (0, len(content) // 2, len(content) - 1):
            path.write_bytes(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])
            with pytest.raises(CorpusdbError, match=path.name):
                db.check()
        path.write_bytes(content)


@pytest.mark.parametrize("damage", [lambda content: content[:-9], lambda content: bytes(len(content))])
def test_a_damaged_file_gets_a_message(db, damage):
    path = next(db.path.glob("data/cells-*"))
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(CorpusdbError, match="corpusdb check"):
        db.sql("FROM triples")


def test_a_newer_format_gets_a_message(db):
    manifest = db.path / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(CorpusdbError, match="Upgrade corpusdb"):
        db.info()


def test_a_write_that_runs_out_of_room_changes_nothing(db, make_db, cli, tmp_path):
    def little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    text = " ".join(f"w{number}" for number in range(20_000))
    (tmp_path / "a.txt").write_text(text)
    make_db([text], db)
    before = db.check().to_list()
    for command in (["ingest", db.path, tmp_path / "a.txt"], ["count", db.path, "--name", "s"]):
        assert "The database is as it was" in cli(*command, code=1, preexec_fn=little_room).stderr
        assert db.check().to_list() == before


def test_plain_duckdb_reads_the_database(db):
    with duckdb.connect() as plain:
        plain.execute(db.init_sql())
        assert plain.sql("SELECT count(*) FROM tokens WHERE word = 'owl'").fetchall() == [(2,)]
