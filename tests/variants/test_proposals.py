import random
from collections import Counter
from math import log

import numpy as np
import pytest
from scipy import sparse

from corpusdb import CorpusdbError
from corpusdb.variants.evidence import SMOOTHING, likeness, mixing


def test_a_planted_correspondence_is_found_in_a_language_with_no_dictionary(make_db):
    """Every third writer has ф for в. Endings are mixed within a text, and the two names have other neighbours."""
    chance = random.Random(0)
    stems = ["".join(chance.choices("бгджзклмн", k=3)) + "в" + "".join(chance.choices("аеиоу", k=2)) for _ in range(16)]

    def text(is_old):
        sentences = [f"л{n}, {stems[n]}{chance.choice(['', '', 'т'])} п{n}." for n in chance.choices(range(16), k=150)]
        return " ".join([*sentences, *["он Мафра шел." if is_old else "у Мавра дом."] * 9]).replace("в", "вф"[is_old])

    db = make_db([text(number % 3 == 0) for number in range(24)])
    sheet = db.spellings()
    words = [stem + ending for stem in stems for ending in ("", "т")]
    assert {row["variant"]: row["standard"] for row in sheet} == {word.replace("в", "ф"): word for word in words}
    assert {*sheet["correspondence"]} == {"ф → в"}
    assert sheet["score"] == sorted(sheet["score"], reverse=True)
    db.annotate(spellings=sheet[2:])
    assert db.spellings().to_list() == sheet[:2].to_list()


def test_a_corpus_that_cannot_show_variants_says_so(make_db):
    db = make_db(["Owls."])
    with pytest.raises(CorpusdbError, match="only one"):
        db.spellings()
    assert "No variants" in make_db(["12"], db).spellings().notes[0]


def test_the_evidence_equals_a_count_token_by_token():
    rows = [[9, 0, 4, 1], [3, 1, 2, 0], [0, 40, 1, 30]]
    counts, pair = sparse.csr_array(np.array(rows, float)), (np.array([0]), np.array([1]))
    tokens = [[*Counter(dict(enumerate(row))).elements()] for row in rows]
    corpus = [token for each in tokens for token in each]

    def gain(seen, token):
        rate = corpus.count(token) / len(corpus)
        return log((seen.count(token) + SMOOTHING * rate) / (len(seen) + SMOOTHING) / rate)

    across = sum(np.mean([gain(tokens[1 - word], token) for token in tokens[word]]) for word in (0, 1))
    own = sum(np.mean([gain(each[:at] + each[at + 1 :], t) for at, t in enumerate(each)]) for each in tokens[:2])
    assert np.ravel(likeness(counts, *pair)) == pytest.approx([across / own, own])

    dealt = np.random.default_rng(0).binomial([12, 1, 6, 1], 14 / 20, (20_000, 4))
    both = ((dealt > 0) & (dealt < [12, 1, 6, 1])).sum(axis=1).mean()
    assert np.ravel(mixing(counts, *pair)) == pytest.approx([2, both], abs=0.01)
