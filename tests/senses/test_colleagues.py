"""Blind sheets, notes, agreement, disagreements and rulings."""

import csv
import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings, strategies as st
from nltk.metrics.agreement import AnnotationTask

from corpusdb import CorpusdbError
from corpusdb.senses.agreement import _interval, alpha


def give(db, annotator, senses, **columns):
    frame = pd.DataFrame({"position": list(senses), "sense": list(senses.values()), **columns})
    return db.label("bank", frame, annotator=annotator)


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def fill(path, cells):
    rows = [row | cells.get(int(row["position"]), {}) for row in rows_of(path)]
    pd.DataFrame(rows).to_csv(path, index=False, sep=";")
    return path


def labels(db):
    rows = db.sql("SELECT annotator, position, senses, note FROM labels WHERE origin = 'user'")
    return {(row["annotator"], row["position"]): (*row["senses"], row["note"]) for row in rows}


@settings(max_examples=100)
@given(st.lists(st.lists(st.sampled_from([0, 1, 2, None]), min_size=4, max_size=4), max_size=12))
def test_alpha_is_nltks(lines):
    counts = np.array([[line.count(sense) for sense in range(3)] for line in lines if line.count(None) < 3])
    assume(len(counts) and np.count_nonzero(counts.sum(axis=0)) > 1)
    triples = [(who, at, sense) for at, line in enumerate(lines) for who, sense in enumerate(line) if sense is not None]
    assert alpha(counts) == pytest.approx(AnnotationTask(triples).alpha())


def test_the_interval_is_that_of_plain_resampling():
    chance = np.random.default_rng(1)
    counts = np.concatenate([chance.multinomial(3, shares, 30) for shares in ([0.9, 0.1], [0.2, 0.8])])
    plain = [alpha(counts[chance.integers(60, size=60)]) for _ in range(2000)]
    assert _interval(counts, 0) == pytest.approx(np.quantile(plain, [0.025, 0.975]), abs=0.02)


def test_agreement_with_gaps_and_the_pair_to_merge(db, truth):
    chance, triples = random.Random(0), []
    for name in ("Ann", "Bob", "Cy"):
        finer = {"river": ["river", "shore"], "money": ["money"] * 9 + ["river"]}
        senses = {at: chance.choice(finer[sense]) for at, sense in truth.items() if chance.random() < 0.7}
        triples += [(name, at, sense) for at, sense in senses.items()]
        give(db, name, senses)
    (row,), pairs = db.agreement(), db.agreement("Bank", pairs=True)
    assert row["alpha_low"] < row["alpha"] == pytest.approx(AnnotationTask(triples).alpha())
    assert row["alpha"] < row["alpha_high"] and row["annotators"] == 3
    assert row["disputed"] == len(db.review("bank", disagreements=True))
    assert row["confused"][0] == f"river / shore ({pairs[0]['instances']})"
    db.senses("bank", merge="river,shore")
    assert db.agreement("bank")[0]["alpha"] == pytest.approx(pairs[0]["merged_alpha"])


def test_blind_sheets_come_back_with_their_names_and_notes(db, saved, tmp_path):
    a, b, c = db.review("bank", blind="Ann,Bob Li", sample=3, export=tmp_path / "s.csv")["position"]
    ann, bob, before = tmp_path / "s-Ann.csv", tmp_path / "s-Bob_Li.csv", saved(db)
    for sheet in (ann, bob):
        assert [(int(row["position"]), row["sense"]) for row in rows_of(sheet)] == [(a, ""), (b, ""), (c, "")]
    db.label("bank", fill(ann, {a: {"sense": "1", "note": "= a pun"}, b: {"sense": "2"}, c: {"note": "unclear"}}))
    with pytest.raises(CorpusdbError, match="is Bob Li, not Ann"):
        db.label("bank", fill(bob, {a: {"sense": "2"}, b: {"sense": "2"}}), annotator="ann")
    db.label("bank", bob)
    expected = {("Ann", a): ("1", "= a pun"), ("Ann", b): ("2", None), ("Ann", c): ("unclear",)}
    assert labels(db) == expected | {("Bob Li", a): ("2", None), ("Bob Li", b): ("2", None)}
    assert saved(db)[c] == before[c]
    assert db.review("bank")[0]["opinions"] == "Ann: 1 (= a pun); Bob Li: 2"
    assert [db.agreement()[0][column] for column in ("instances", "agreement", "disputed")] == [2, 0.5, 1]
    with pytest.raises(CorpusdbError, match="--overwrite"):
        db.review("bank", blind="Cy,Ann", export=tmp_path / "s.csv")
    assert not (tmp_path / "s-Cy.csv").exists()
    db.check()


@pytest.mark.parametrize("first", ["Ann", None])
def test_a_ruling_settles_a_line_and_changes_no_judgement(db, saved, tmp_path, first):
    a, b, c = sorted(saved(db))[:3]
    give(db, first, {a: "x", b: "x", c: "y"})
    give(db, "Bob", {a: "y", b: "y", c: "y"})
    judged, before = db.agreement()[0], labels(db)
    assert db.review("bank", disagreements=True, export=tmp_path / "d.csv")["position"] == [a, b]
    db.label("bank", fill(tmp_path / "d.csv", {a: {"sense": "x", "note": "why"}}))
    db.label("bank", [b], sense="y")
    assert labels(db) == before | {("ruling", a): ("x", "why"), ("ruling", b): ("y", None)}
    assert saved(db, "user") == {a: "x", b: "y", c: "y"}
    assert db.agreement()[0] == judged | {"disputed": 0}
    db.label("bank", [b], sense="")
    assert db.review("bank", disagreements=True)["position"] == [b]


def test_disputed_lines_teach_the_tagger_nothing_until_a_ruling(db, truth):
    give(db, "Ann", dict(sorted(truth.items())[::4]))
    disputed = sorted(truth)[1::4]
    give(db, "Ann", dict.fromkeys(disputed, "snow"))
    give(db, "Bob", dict.fromkeys(disputed, "ice"))
    assert set(db.tag("bank")["sense"]) == {"money", "river"}
    db.label("bank", disputed, sense="ice")
    assert "ice" in db.tag("bank")["sense"]


def test_a_query_does_not_overrule_a_colleague(db, saved):
    give(db, "Ann", {min(saved(db)): "x"})
    db.label("bank", "bank", sense="y")
    assert sorted(saved(db).values()) == ["x", *"y" * 95]


@pytest.mark.parametrize(
    ("command", "options", "message"),
    [
        ("agreement", {}, "No line of 'bank' has been labelled by two"),
        ("review", {"blind": "Ann"}, "needs names and a file"),
        ("review", {"sample": 5}, "go with --blind"),
        ("review", {"blind": "Ann", "export": "s.csv", "outliers": True}, "random sample"),
        ("review", {"blind": "Ann,ANN", "export": "s.csv"}, "share a file"),
        ("review", {"blind": "Ruling", "export": "s.csv"}, "cannot name a person"),
    ],
)
def test_refusals(clustered_sample, command, options, message):
    with pytest.raises(CorpusdbError, match=message):
        getattr(clustered_sample, command)("bank", **options)
