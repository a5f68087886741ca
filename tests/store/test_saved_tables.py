"""What `frequencies` and `neighbours` keep on disk must equal what they would work out."""

import os

import numpy as np
import pytest

import corpusdb
from corpusdb.explore.frequencies import FrequencyList
from corpusdb.spaces.weighting import cosines
from corpusdb.store import saved_tables

TEXTS = ["The river bank fell.", "One bank lent money to the bank.", "Cats sleep all day by the river."]


@pytest.fixture
def db(make_db, monkeypatch):
    monkeypatch.setattr(saved_tables, "MIN_BYTES", 0)
    return make_db(TEXTS)


def kept(db):
    return len(db._store.manifest().caches)


def test_a_new_process_reads_the_frequency_list_that_was_kept(db, monkeypatch):
    whole, history = db.frequencies().to_list(), db.history().to_list()
    monkeypatch.delattr(FrequencyList, "of_ngrams")
    again = corpusdb.connect(db.path)
    assert again.frequencies().to_list() == whole
    assert again.frequencies(limit=2).to_list() == whole[:2]
    assert (kept(db), again.history().to_list()) == (1, history)


def test_a_kept_list_equals_a_fresh_one_after_each_write(db, make_db):
    choices = [{"limit": 2}, {}, {"stop_words": "english", "min_documents": 2}]
    for write in (lambda: None, lambda: make_db(["Cats and cats and banks."], db), db.undo, db.redo, db.compact):
        write()
        for options in choices * 2:
            assert db.frequencies(**options).to_list() == db.frequencies(**options, where="tokens > 0").to_list()
    assert kept(db) == len(choices)


def test_only_the_latest_tables_are_kept(db, monkeypatch):
    monkeypatch.setattr(saved_tables, "MAX_TABLES", 2)
    for limit in (1, 2, 3):
        db.frequencies(limit=limit)
    assert kept(db) == len(list(db.path.glob("data/cached-*"))) - len(db._store.manifest().retired) == 2


def test_a_busy_read_only_or_small_database_answers_quietly(db, monkeypatch, caplog):
    with corpusdb.connect(db.path)._store.write():
        assert db.frequencies(limit=1)["word"] == ["bank"]
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_: False)
        assert db.frequencies(limit=1)["word"] == ["bank"]
    monkeypatch.undo()
    assert db.frequencies(limit=1)["word"] == ["bank"]
    assert (kept(db), caplog.text) == (0, "")


@pytest.mark.parametrize("shape", [{"window": 2}, {"left": 1, "right": 3, "rows": 9, "features": 6}])
def test_neighbours_equal_the_cosines_of_the_ppmi_matrix_after_an_update(db, make_db, shape):
    db.count("s", stop_words="none", **shape)
    for _ in range(2):
        space = db.space("s").ppmi()
        expected = cosines(space.matrix[[space.words.index("river")]], space.matrix)[0]
        for asking in (db, db, corpusdb.connect(db.path)):  # works them out, has them in memory, reads them from disk
            found = asking.neighbours("river")
            assert np.allclose(found["cosine"], expected[[*map(space.words.index, found["word"])]], atol=1e-6)
        assert kept(db) == 1
        make_db(["Money fell all day by the river bank."] * len(db.history()), db).count("s", update=True)
