"""`draft` gives many words the senses that `senses` would, in one step."""

import pytest

from corpusdb import CorpusdbError
from corpusdb.senses import drafting
from corpusdb.senses.drafting import read_headwords


def clusters(db):
    return db.sql("SELECT target, position, sense FROM instances WHERE target != 'bank' ORDER BY ALL").to_list()


def test_a_draft_is_one_step_resumes_and_leaves_a_persons_work_alone(db, saved, monkeypatch):
    db.edit("bank", status="checked")
    steps, draft_word = len(db.history()), drafting._draft_word
    monkeypatch.setattr(drafting, "SAVE_EVERY", 0)

    def interrupted(store, word, *others):
        if word == "water":
            raise KeyboardInterrupt
        return draft_word(store, word, *others)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(drafting, "_draft_word", interrupted)
        db.draft(["river", "money", "water"])
    assert len(db.history()) == steps + 1
    rows = db.draft(["zebra", "bank", "River", "river", "water"], vectors="best")
    outcomes = dict(zip(rows["word"], rows["outcome"], strict=True))
    assert outcomes == {"river": "up to date", "water": "drafted", "bank": "left alone", "zebra": "skipped"}
    assert rows["word"][2:] == ["bank", "zebra"] and rows["doubt"][0] >= rows["doubt"][1]
    drafted = clusters(db)
    db.undo()
    db.senses("water")
    assert clusters(db) == drafted


def test_a_draft_is_made_again_when_the_presets_have_changed(db, monkeypatch):
    db.senses("river", senses=2)
    assert db.draft(["river"])["outcome"] == ["up to date"]
    monkeypatch.setattr("corpusdb.senses.settings.preset_for", lambda model: "other numbers")
    assert [db.draft(["river"])["outcome"] for _ in range(2)] == [["drafted"], ["up to date"]]
    assert len(db.senses("river")) == 2


def test_the_commonest_words_are_drafted_on_a_cluster(db):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=1, processes=False, dashboard_address=None) as cluster:
        rows = db.draft(commonest=3, cluster=cluster.scheduler_address)
    assert {*rows["word"]} == {*db.frequencies(stop_words="en", limit=3)["word"]} == {*db.sql("FROM entries")["word"]}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("words.txt", "\ufeffbank\r\nrun out\r\n"),
        ("words.csv", "bank\nrun out\n"),
        ("words.csv", "# to do\nbank,\nrun out,\n"),
        ("words.txt", "word\tfrequency\nbank\t12\nrun out\t3\n"),
        ("words.csv", "My list\n\npos;Headword\nn;bank\nv;run out\n"),
    ],
)
def test_a_word_list_is_read_as_people_save_it(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert read_headwords(tmp_path / name, "utf-8") == ["bank", "run out"]


def test_a_sheet_without_headwords_is_refused(tmp_path):
    (tmp_path / "words.csv").write_text("a,b\nbank,2\n")
    with pytest.raises(CorpusdbError, match="no column named word"):
        read_headwords(tmp_path / "words.csv", "utf-8")
