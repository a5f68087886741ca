"""What a person writes in an entry is shown in it, and no later command loses it."""

import pytest
from corpora.sample import TEXTS
from toy_encoder import toy_encoder

from corpusdb import CorpusdbError, senses


def entry(db):
    (found,) = senses.saved_entries(db._store, None, examples=2)
    return found


def test_an_entry_shows_what_was_written_in_the_chosen_order(db, saved):
    first, second, third = [at for at, sense in sorted(saved(db).items()) if sense == "1"][:3]
    db.edit("bank", sense="2", definition=" the side of\na river", usage="literary", note="see shore", order="2")
    db.edit("bank", sense="building", lines=[first, second], parent="1", pos="noun")
    db.edit("bank", lines=third, aside=True)
    shown = db.edit("bank", status="checked", note="ask about snow")
    assert list(zip(shown["number"], shown["sense"], strict=True)) == [
        *[("1", "2"), ("2", "1"), ("2a", "building"), (None, "aside")]
    ]
    written = entry(db)
    assert (written["status"], written["note"], written["instances"]) == (
        "checked",
        "ask about snow",
        len(saved(db)) - 1,
    )
    river, money, building = written["senses"]
    assert (river["definition"], river["usage"], river["note"]) == ("the side of a river", "literary", "see shore")
    assert (river["hint"], len(money["hint"].split(", ")), building["hint"]) == (None, 3, "building")
    assert (building["parent"], building["pos"], building["instances"]) == (money["id"], "noun", 2)
    assert river["share"] + money["share"] + building["share"] == pytest.approx(100)
    with pytest.raises(CorpusdbError, match="one of its own subsenses"):
        db.edit("bank", sense="1", parent="building")
    db.undo()
    assert set(db.sql("SELECT status FROM entries")["status"]) == {"draft"}


def test_examples_are_pinned_shortened_dropped_and_follow_their_line(db):
    best, *_, last = db.examples("bank", sense="2", per_sense=5)
    words = last["sentence"].split()
    with pytest.raises(CorpusdbError, match="may only leave words out"):
        db.edit("bank", pin=last["position"], shorten=f"{words[2]} {words[1]} zebra")
    short = " ".join(["[It]", *words[2:4], "…", *words[5:]])
    db.edit("bank", pin=last["position"], shorten=short, drop=best["position"])
    now = db.examples("bank", sense="2", per_sense=5)
    assert now[0] == last | {"sentence": short, "score": 1}
    assert len(now) == 5 and not {best["sentence"], last["sentence"]} & {*now["sentence"]}
    db.label("bank", [last["position"]], sense="1")
    assert db.edit("bank")["examples"] == [[short], []]
    assert db.edit("bank", drop="[it]")["examples"] == [[], []]


def test_written_work_survives_every_change_of_senses_and_texts(db, tmp_path):
    quoted = db.examples("bank", sense="2", per_sense=1)[0]
    db.edit("bank", sense="2", definition="a river's side", pin=quoted["position"], status="done")
    db.senses("bank", split="2", senses=2)
    db.edit("bank", sense="2b", definition="a slope")
    db.tag("bank")
    db.senses("bank", merge="2b,2")
    db.senses("bank", afresh=True, senses=2)
    assert db.edit("bank")["instances"][1] > 10
    (tmp_path / "other.txt").write_text("Nothing is left of the old texts.")
    for texts in (TEXTS / "otters.txt", tmp_path / "other.txt"):
        db.ingest(texts, replace=True)
        written = entry(db)
        (river,) = [sense for sense in written["senses"] if sense["definition"]]
        assert (written["status"], river["definition"]) == ("done", "a slope; a river's side")
        assert (river["examples"][0]["sentence"], river["examples"][0]["source"]) == (
            quoted["sentence"],
            quoted["source"],
        )
    db.remove(target="bank")
    assert not db.sql("FROM entries")


def test_a_subentry_holds_exactly_its_phrase_also_in_new_texts(db, saved, tmp_path):
    db.edit("bank", phrase="central bank", definition="a state's own bank")
    (tmp_path / "new.txt").write_text("An otter slid down the central bank of the river. The bank set its rates.")
    db.ingest(tmp_path / "new.txt")
    db.tag("bank")
    expected = {position + 1 for position in db.kwic("central bank")["position"]}
    assert {at for at, sense in saved(db).items() if sense == "central bank"} == expected and len(expected) > 1
    assert db.edit("bank")["phrase"] == [None, None, "central bank"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"definition": "x"}, "needs --sense"),
        ({"sense": "7", "definition": "x"}, "has no sense '7'"),
        ({"pin": 0}, "no occurrence"),
        ({"shorten": "x"}, "goes with one sentence"),
        ({"phrase": "blood bank"}, "is part of 'blood bank'"),
        ({"order": "1,1"}, "twice"),
    ],
)
def test_a_faulty_edit_is_refused_and_changes_nothing(clustered_sample, options, cause):
    before = clustered_sample.state
    with pytest.raises(CorpusdbError, match=cause):
        clustered_sample.edit("bank", status="done", **options)
    assert clustered_sample.state == before


def test_a_dictionarys_definition_is_offered_and_credited_until_it_is_rewritten(db, tmp_path):
    (tmp_path / "d.csv").write_text("word,definition\nbank,the side of a river\nbank,a firm that keeps money\n")
    db.import_dictionary(tmp_path / "d.csv", name="d")
    db.edit("bank", sense="1", definition="a lender")
    with toy_encoder():
        shown = db.edit("bank", dictionary="d", adopt=True)
    assert shown["offered"] == ["a firm that keeps money", None]
    assert (shown["definition"], shown["definition_source"]) == (["a lender", "the side of a river"], [None, "d"])
    assert db.edit("bank", sense="2", definition="a shore")["definition_source"] == [None, None]


def test_no_two_senses_are_offered_one_definition_and_a_subentry_only_its_phrases(db, tmp_path):
    rows = "bank,the side of a river", "bank,a firm that keeps money", "central bank,the state's money"
    (tmp_path / "d.csv").write_text("\n".join(["word,definition", *rows]))
    db.import_dictionary(tmp_path / "d.csv", name="d")
    db.senses("bank", split="2", senses=2)
    db.edit("bank", phrase="central bank")
    db.edit("bank", phrase="the bank")
    with toy_encoder():
        offered = {row["sense"]: row["offered"] for row in db.edit("bank", dictionary="d")}
    assert {offered["2"], offered["2b"]} == {"the side of a river", None}
    assert (offered["central bank"], offered["the bank"]) == ("the state's money", None)


def test_a_phrase_has_one_subentry_however_it_is_typed_and_names_its_cluster(db):
    db.edit("bank", phrase="central bank")
    db.edit("bank", sense="2", phrase="river bank")
    shown = db.edit("bank", phrase="CENTRAL bank", definition="a state's own")
    assert {row["sense"]: (row["phrase"], row["definition"]) for row in shown} == {
        "1": (None, None),
        "river bank": ("river bank", None),
        "central bank": ("central bank", "a state's own"),
    }


def test_a_strong_phrase_is_one_group_whatever_its_topics(db, saved, monkeypatch):
    lines = sorted(saved(db))[::8]
    monkeypatch.setattr("corpusdb.senses.induction.strong_phrases", lambda hits: [("bank on", lines)])
    db.senses("bank", afresh=True)
    assert [at for at, sense in sorted(saved(db).items()) if sense == "bank on"] == lines
    assert db.edit("bank")["phrase"][-1] == "bank on"
