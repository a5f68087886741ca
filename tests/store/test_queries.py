import signal
import subprocess
import sys
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from string import ascii_lowercase

import duckdb
import pandas
import pytest

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.languages import language_of
from corpusdb.progress import Watcher, watcher
from corpusdb.store import queries

ENDLESS = "SELECT sum(hash(range)) FROM range(1_000_000_000_000)"


@pytest.fixture(scope="module")
def db(make_db):
    return make_db([{"text": "owl saw owl", "year": 1}, {"text": "a lark saw", "year": 2}])


def test_a_limit_bounds_the_work(db):
    assert db.sql("FROM range(1_000_000_000_000)", limit=2)["range"] == [0, 1]


def test_an_error_late_in_a_result_gets_its_message(db):
    with pytest.raises(CorpusdbError, match="too far"):
        db.sql("SELECT if(range = 3_000_000, error('too far'), true) FROM range(4_000_000)")


def test_a_query_reads_data_frames_by_name(db):
    frames = {"birds": pandas.DataFrame({"word": ["owl", "lark"]}), "lines": db.kwic("saw")}
    query = (
        "SELECT count(*) AS n FROM tokens JOIN birds USING (word) JOIN lines ON lines.position = tokens.position + 1"
    )
    assert db.sql(query, tables=frames)["n"] == [2]
    with pytest.raises(CorpusdbError, match="birds does not exist"):
        db.sql("FROM birds")
    with pytest.raises(CorpusdbError, match="not a data frame"):
        db.sql("FROM birds", tables={"birds": 3})


@pytest.mark.parametrize(
    ("target", "matches"),
    [("owl", [(0, 1), (2, 1)]), ("Lark saw", [(4, 2)]), ('[] "saw"', [(0, 2), (4, 2)]), ("la*", [(4, 1)]), ("fox", [])],
)
def test_the_macros_take_any_target(db, target, matches):
    found = db.sql("FROM occurrences($target) ORDER BY hit", {"target": target})
    assert list(zip(found["position"], found["length"], strict=True)) == matches


def test_a_macro_explains_a_target_that_it_cannot_look_for(db):
    with pytest.raises(CorpusdbError, match=r"^The query needs a value"):
        db.sql("FROM concordance('[word=')")
    with duckdb.connect() as plain:
        plain.execute(db.init_sql())
        assert [len(plain.sql(f"FROM occurrences('{word}')").fetchall()) for word in ("owl", "fox")] == [2, 0]
        with pytest.raises(duckdb.Error, match="must be one word"):
            plain.sql("FROM occurrences('lark saw')").fetchall()


def test_a_call_leaves_nothing_for_the_next(db):
    db.sql("CREATE OR REPLACE VIEW tokens AS SELECT 1")
    assert len(db.sql("FROM tokens")) == 6


def test_threads_share_a_database_and_see_each_write(make_db):
    db = make_db(["owl saw owl"])
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda word: len(db.kwic(word)), ["owl", "saw"] * 2)) == [2, 1] * 2
    before = db.state
    make_db(["owl"], corpusdb.connect(db.path, memory="1GB"))
    assert len(db.kwic("owl")) == 3
    assert db.state != before


@pytest.mark.parametrize("target", ["manifest.json", "data/tokens-*", "history/*"])
def test_sql_does_not_write_over_the_database(db, target):
    path = next(db.path.glob(target))
    for query, values in (
        (f"SELECT 1; copy (SELECT 1) to '{path}'", None),
        ("COPY tokens TO $file", {"file": str(path)}),
    ):
        with pytest.raises(CorpusdbError, match="part of the database"):
            db.sql(query, values)


def test_no_extension_is_installed_unasked(db):
    assert db.sql("SELECT current_setting('autoinstall_known_extensions') AS is_on")["is_on"] == [False]


def test_a_confined_database_only_reads_itself(db, tmp_path, monkeypatch):
    confined, outside = corpusdb.connect(db.path, confined=True), tmp_path / "outside.txt"
    outside.write_text("private")
    copy = f"COPY tokens TO '{db.path}/new.csv'"
    writes = (
        copy,
        f"EXPLAIN ANALYZE {copy}",
        f"WITH t AS ( /* */ {copy}) SELECT 1",
        "CREATE TABLE t AS PIVOT tokens ON word",
    )
    for query in (*writes, "SET threads = 1", "SELECT 1; SELECT 2"):
        with pytest.raises(CorpusdbError, match="Only one query that reads"):
            confined.sql(query)
    with pytest.raises(CorpusdbError, match="Permission Error"):
        confined.sql(f"FROM read_text('{outside}')")
    with pytest.raises(CorpusdbError, match="Permission Error"):
        confined.kwic("owl", where=f"EXISTS (FROM read_text('{outside}'))")
    with pytest.raises(CorpusdbError, match="--where"):
        confined.kwic("owl", where=f"EXISTS (WITH t AS ({copy}) SELECT 1)")
    assert not (db.path / "new.csv").exists()
    assert len(confined.kwic("saw", where="year = 2")) == 1
    assert confined.sql("PIVOT tokens ON word USING count(*) GROUP BY corpus;")["owl"] == [2]
    assert "Projection" in confined.sql("EXPLAIN SELECT 1")["explain_value"][0]
    monkeypatch.setattr(queries, "MAX_CONFINED_ROWS", 4)
    assert len(confined.sql("FROM tokens")) == 4
    monkeypatch.setattr(queries, "MAX_CONFINED_SECONDS", 0.05)
    with pytest.raises(CorpusdbError, match="was stopped"):
        confined.sql(ENDLESS)


def test_another_thread_can_cancel_a_query(db):
    db.sql("SELECT 1")
    outer = watcher.set(Watcher())
    threading.Timer(0.1, watcher.get().cancel).start()
    with pytest.raises(KeyboardInterrupt):
        db.sql(ENDLESS)
    watcher.reset(outer)
    assert len(db.sql("FROM tokens")) == 6


def test_ctrl_c_gives_one_line_and_leaves_no_spilt_files(db, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    query = "SELECT range FROM range(100_000_000) ORDER BY hash(range)"
    command = [sys.executable, "-m", "corpusdb", "sql", db.path, query, "--memory", "100MB"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not list(tmp_path.glob("*/*")):
            threading.Event().wait(0.02)
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("Interrupted.\n", 130)
    assert not list(tmp_path.iterdir())


def test_no_language_changes_the_letters_a_to_z(db):
    """`Scope.as_word` relies on this."""
    codes = tomllib.loads((Path(corpusdb.__file__).parent / "data/languages.toml").read_text(encoding="utf-8"))
    rules = {"simple", "full", "turkic", *(language_of(code).folding for code in codes)}
    query = "SELECT DISTINCT folded($letters, unnest) AS word FROM unnest($rules)"
    assert db.sql(query, {"letters": ascii_lowercase, "rules": [*rules]})["word"] == [ascii_lowercase]
