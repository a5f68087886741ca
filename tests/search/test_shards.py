"""Searching a shard that is large enough for its index and its memory map to be used."""

import numpy as np
import pytest

from corpusdb.search import occurrences


@pytest.fixture(scope="module")
def large(make_db):
    words = np.random.default_rng(0).zipf(1.3, (60, 3000)) % 5000
    return make_db([" ".join(f"w{word}" for word in document) for document in words]), words


def test_the_index_and_the_memory_map_give_each_word_its_positions(large):
    db, words = large
    assert len(list(db.path.glob("data/type_ids-*.arrow"))) == 1
    for word in (1, 40, 4000):
        found = db.kwic(f"w{word}", window=0)
        assert found["position"] == np.flatnonzero(words == word).tolist()
        assert set(found["match"]) == {f"w{word}"}


def test_a_limit_stops_the_search_and_the_note_says_so(large, monkeypatch):
    db, words = large
    monkeypatch.setattr(occurrences, "COUNTING_BUDGET", 10)
    pairs = np.flatnonzero((words == 1) & (np.roll(words, -1, 1) == 2) & (np.arange(3000) < 2999))
    page = db.kwic("w1 w2", offset=2, limit=3)
    assert (page["position"], page.total) == (pairs[2:5].tolist(), None)
    assert page.notes[0].startswith("At least")
    assert db.kwic("w1 w2", limit=0).total == len(pairs)
    assert db.kwic("w1", limit=3).total == (words == 1).sum()
