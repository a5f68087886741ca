"""`headwords` says how far each entry has got, and agrees with the commands that look at one word."""

import pytest

from corpusdb.encoders import choices, costs


def test_the_list_agrees_with_draft_edit_and_agreement(db, truth):
    first, second, third = list(truth)[:3]
    for annotator, sense in ("Ann", "1"), ("Bob", "2"):
        db.label("bank", [first, second], sense=sense, annotator=annotator)
    db.label("bank", [second], sense="1")
    db.edit("bank", sense="1", definition="a firm that keeps money", status="checked")
    db.edit("bank", lines=third, aside=True)
    drafted = {row["word"]: row for row in db.draft(["bank", "river", "water"])}

    rows = db.headwords()
    assert rows["word"] == list(drafted)
    assert rows.notes == ["Entries: 2 draft, 1 checked."]
    for row in rows:
        outline = [sense for sense in db.edit(row["word"]) if sense["number"]]
        assert (row["senses"], row["defined"]) == (len(outline), sum(bool(sense["definition"]) for sense in outline))
        assert all(row[name] == drafted[row["word"]][name] for name in ("status", "instances", "doubt"))
    assert rows["disputed"] == [0, 0, *db.agreement()["disputed"]] == [0, 0, 1]
    assert db.headwords(status="checked")["word"] == ["bank"]
    assert db.headwords(status="done").notes == ["Entries: none."]


def test_only_encoders_that_can_run_are_offered(db, monkeypatch):
    pytest.importorskip("transformers")
    assert db.encoder_costs()["encoder"] == ["auto", "fast"]
    assert [row["megabytes"] for row in costs.encoder_costs("de")] == [1100, 470]
    monkeypatch.setattr(choices, "find_spec", lambda module: None)
    assert db.encoder_costs().to_list() == []
