"""No command loses or overrides senses and labels unasked."""

import json
import shutil

import pandas as pd
import pytest
from markdown_it import MarkdownIt

import corpusdb
from corpusdb import CorpusdbError

FIRST, SECOND = "name < 'g'", "name >= 'g'"


def files_of_labels(db):
    return {key: entry["files"] for key, entry in json.loads((db.path / "manifest.json").read_text())["labels"].items()}


def sheet_of(path, senses):
    path.write_text("position,sense\n" + "".join(f"{position},{sense}\n" for position, sense in senses.items()))
    return path


def labels(db, origin="user"):
    rows = db.sql(f"SELECT annotator, position, senses[1] AS sense FROM labels WHERE origin = '{origin}'")
    return {(row["annotator"], row["position"]): row["sense"] for row in rows}


def test_naming_moves_no_label_and_keeps_the_numbers(db, saved):
    db.label("bank", [min(saved(db))], sense="2")
    before, files = saved(db), files_of_labels(db)
    db.senses("bank", name={"1": "zebra", "2": "1"})
    assert files_of_labels(db) == files
    assert saved(db) == {at: {"1": "zebra", "2": "1"}[sense] for at, sense in before.items()}
    assert db.sense_numbers("bank") == {"zebra": 1, "1": 2}


def test_a_new_sense_never_takes_the_labels_of_one_that_had_its_name(db, saved):
    first, second = sorted(saved(db))[:2]
    db.label("bank", [first], sense="snow")
    db.senses("bank", name={"snow": "ice"})
    db.senses("bank", afresh=True)  # forgets the former names
    db.label("bank", [second], sense="snow")
    assert labels(db) == {(None, first): "ice", (None, second): "snow"}


def test_the_senses_of_a_released_database_can_be_renamed(request, tmp_path):
    db = corpusdb.connect(
        shutil.copytree(request.config.rootpath / "tests/fixtures/format-2-compacted", tmp_path / "db")
    )
    ((corpus, target),) = {
        tuple(row.values()) for row in db.sql("SELECT corpus, target FROM labels WHERE origin = 'cluster'")
    }
    before, files = db.saved_senses(target, corpus=corpus), files_of_labels(db)
    db.senses(target, corpus=corpus, name={before["sense"][0]: "renamed"})
    after = db.saved_senses(target, corpus=corpus)
    assert after["sense"] == ["renamed", *before["sense"][1:]]
    assert (after["instances"], after["stability"]) == (before["instances"], before["stability"])
    assert any(after["stability"]) and files_of_labels(db) == files


@pytest.mark.parametrize("options", [{}, {"senses": 2}, {"afresh": True}])
def test_a_second_subcorpus_leaves_the_first_alone(db, saved, options):
    db.remove(target="bank")
    db.senses("bank", where=FIRST, senses=2)
    first = saved(db)
    shown = db.senses("bank", where=SECOND, **options)
    assert first.items() < saved(db).items()
    assert len(saved(db)) == 96 and not set(shown["sense"]) & set(first.values())


def test_an_overlapping_subcorpus_is_tagged_with_the_saved_senses(db, saved):
    db.remove(target="bank")
    db.senses("bank", where=FIRST, senses=2)
    first = saved(db)
    assert set(db.senses("bank", where="name > 'c'")["sense"]) == {"1", "2"}
    assert first.items() < saved(db).items()


def test_afresh_and_tag_keep_to_their_subcorpus(db, saved):
    db.senses("bank", name={"1": "money", "2": "river"})
    db.tag("bank")
    outside = {at: saved(db, "tagger")[at] for at in db.kwic("bank", where=SECOND)["position"]}
    assert set(db.senses("bank", where=FIRST, afresh=True, senses=2)["sense"]) == {"3", "4"}
    assert saved(db, "tagger") == outside
    db.tag("bank", where=FIRST)
    assert outside.items() < saved(db, "tagger").items()


def test_a_query_labels_only_its_subcorpus(db, saved):
    db.label("bank", "bank", sense="x", where=FIRST)
    assert sorted(saved(db, "user")) == db.kwic("bank", where=FIRST)["position"]


def test_an_entry_and_a_report_cover_the_forms_and_senses_that_are_not_saved(make_db, tmp_path):
    db = make_db([{"text": "An owl hoots. Two owls hunt. Old owls hunt.", "year": year} for year in (1900, 1901)])
    db.label("owl", "owl", sense="bird")
    entry = db.entry("owl", forms="owl,owls")
    assert sum(entry["instances"]) == 6 and "hunt" in entry["collocates"][0]
    db.report("owls", by="year", output=tmp_path / "owls.html")
    assert "<title>owls: 1, 1900: " in (tmp_path / "owls.html").read_text(encoding="utf-8")


def test_showing_and_exporting_change_no_sense(db, saved, tmp_path):
    db.remove(target="bank")
    db.senses("bank", where=FIRST, senses=3)
    before = db.sql("FROM labels ORDER BY ALL").to_list()
    assert set(db.entry("bank", forms="bank,banks")["sense"]) == {"1", "2", "3"}
    assert sum(db.entry("river")["instances"]) == len(db.kwic("river"))
    assert db.report("bank", output=tmp_path / "bank.html", sample=10)["senses"] == [3]
    db.examples("bank")
    db.review("bank", export=tmp_path / "bank.csv")
    assert db.sql("FROM labels ORDER BY ALL").to_list() == before


@pytest.mark.parametrize(
    ("command", "option", "name"),
    [("entry", "output", "bank.md"), ("review", "export", "bank.csv"), ("report", "output", "bank.html")],
)
def test_an_edited_file_is_replaced_only_with_overwrite(clustered_sample, tmp_path, command, option, name):
    def write(**options):
        getattr(clustered_sample, command)("bank", where="name = 'otters'", **{option: tmp_path / name}, **options)
        return (tmp_path / name).read_bytes()

    written = write(overwrite=True)  # a report names its command, with the options
    (tmp_path / name).write_bytes(b"My edit. " + written)
    with pytest.raises(CorpusdbError, match="--overwrite"):
        write()
    assert (tmp_path / name).read_bytes() == b"My edit. " + written
    assert write(overwrite=True) == written


def test_a_second_sheet_replaces_no_label_unasked(db, saved, tmp_path):
    a, b, c = sorted(saved(db))[:3]
    db.label("bank", sheet_of(tmp_path / "ann.csv", {a: "x", b: "x"}))
    bob = sheet_of(tmp_path / "bob.csv", {a: "y", c: "y"})
    assert "kept in place of 1 " in " ".join(db.label("bank", bob).notes)
    assert saved(db, "user") == {a: "x", b: "x", c: "y"}
    again = db.label("bank", sheet_of(tmp_path / "ann.csv", {a: "x", b: "z"}))
    assert "these replace: 1" in " ".join(again.notes)
    assert "these replace: 1" in " ".join(db.label("bank", bob, overwrite=True).notes)
    assert saved(db, "user") == {a: "y", b: "z", c: "y"}


def test_two_peoples_labels_stand_side_by_side_until_a_ruling(db, saved, tmp_path):
    a, b = sorted(saved(db))[:2]
    db.label("bank", sheet_of(tmp_path / "bob.csv", {a: "x", b: "y"}), annotator="Bob")
    second = db.label("bank", pd.DataFrame({"position": [a, b], "sense": ["x", "z"]}), annotator="Ann")
    assert "labelled differently: 1" in " ".join(second.notes)
    assert labels(db) == {("Bob", a): "x", ("Bob", b): "y", ("Ann", a): "x", ("Ann", b): "z"}
    assert saved(db, "user") == {a: "x", b: "z"}
    db.label("bank", [b], sense="y")
    db.label("bank", sheet_of(tmp_path / "bob-2.csv", {a: "w"}), annotator="Bob")
    assert labels(db) == {("Bob", a): "w", ("Bob", b): "y", ("Ann", a): "x", ("Ann", b): "z", ("ruling", b): "y"}
    assert saved(db, "user") == {a: "x", b: "y"}


def test_predictions_outrank_no_trusted_label_and_teach_the_tagger_nothing(db, saved, truth):
    mine = dict(sorted(truth.items())[::4])
    db.label("bank", pd.DataFrame({"position": list(mine), "sense": list(mine.values())}))
    tags = db.tag("bank").to_list()
    db.label("bank", pd.DataFrame({"position": list(truth), "sense": 7}), origin="model")
    assert labels(db, "model") == {(None, at): "7" for at in truth}
    assert saved(db) == dict.fromkeys(truth, "7") | mine
    assert db.tag("bank").to_list() == tags
    db.label("bank", "bank", sense="", origin="model", all=True)
    assert saved(db) == {row["position"]: row["sense"] for row in tags} | mine


def test_predictions_do_not_outrank_the_corpus(tmp_path, request, saved):
    db = corpusdb.connect(tmp_path / "db")
    db.ingest(request.config.rootpath / "examples" / "labelled.csv")
    given = saved(db)
    db.label("plant", "plant", sense="living", origin="model")
    assert (saved(db), len(labels(db, "model"))) == (given, 40)


@pytest.mark.parametrize(
    ("frame", "message"),
    [({"position": [1]}, "no column named sense"), ({"position": [1, 2], "sense": [1, "a"]}, "<dataframe>")],
)
def test_a_bad_data_frame_is_refused(clustered_sample, frame, message):
    with pytest.raises(CorpusdbError, match=message):
        clustered_sample.label("bank", pd.DataFrame(frame))


def test_a_sheet_follows_the_lines_that_moved_when_others_did_not(db, saved, tmp_path):
    lines = db.review("bank", limit=2).to_pandas().assign(sense="snow")
    positions = set(lines["position"])
    lines.loc[0, "position"] = 10**9
    db.label("bank", lines)
    assert set(saved(db, "user")) == positions


def test_senses_and_entries_do_not_depend_on_positions_or_ids(clustered_sample, tmp_path, request, make_db):
    other = make_db(["Water, reeds and money come first here, and are then taken back."])
    other.undo()
    other.ingest(request.config.rootpath / "examples" / "texts")
    assert other.senses("bank", senses=2).to_list() == clustered_sample.senses("bank").to_list()
    assert min(other.kwic("bank")["position"]) != min(clustered_sample.kwic("bank")["position"])
    for name, db in (("other", other), ("sample", clustered_sample)):
        db.entry("bank", output=tmp_path / f"{name}.json")
    assert (tmp_path / "other.json").read_text() == (tmp_path / "sample.json").read_text()


@pytest.mark.parametrize("start", ["- ", "+ ", "# ", "1) ", "> "])
def test_a_sentence_that_begins_like_a_list_or_heading_stays_text(make_db, tmp_path, start):
    db = make_db([f"{start}an owl sat in a barn"])
    db.label("owl", "owl", sense="C #")
    db.entry("owl", output=tmp_path / "owl.md")
    page = MarkdownIt().render((tmp_path / "owl.md").read_text(encoding="utf-8")).replace("&gt;", ">")
    assert f"<blockquote>\n<p>{start}an owl sat in a barn\n" in page
    assert "<h2>1. C #</h2>" in page and "in the corpus main," in page
