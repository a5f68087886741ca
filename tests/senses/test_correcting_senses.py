import csv
import os
import shutil
from pathlib import Path

import pytest

from corpusdb import CorpusdbError, InputError
from corpusdb.senses.corrections import Corrections


@pytest.fixture(scope="module")
def exported(clustered_sample, tmp_path_factory):
    file = tmp_path_factory.mktemp("sheet") / "lines.csv"
    clustered_sample.senses("bank", export=file)
    return file


@pytest.fixture
def sheet(exported, tmp_path):
    return Path(shutil.copy(exported, tmp_path))


def test_labels_go_out_are_edited_come_back_and_tag_the_rest(db, sheet, truth, saved, edit):
    mine = dict(sorted(truth.items())[::4])
    edit(sheet, mine)
    assert sum(db.label("bank", sheet)["instances"]) == 24
    tagged = db.tag("bank")

    assert saved(db, "user") == mine
    assert saved(db, "tagger") == dict(zip(tagged["position"], tagged["sense"], strict=True))
    assert set(tagged["position"]) == set(truth) - set(mine)
    assert set(tagged["sense"]) == {"river", "money"}
    assert sum(row["sense"] == truth[row["position"]] for row in tagged) >= 65  # of 72; always `money` gets 40
    assert tagged["confidence"] == sorted(tagged["confidence"])


def test_one_correction_keeps_the_named_clusters_and_outlives_everything(db, sheet, saved, edit):
    db.senses("bank", name={"1": "money", "2": "river"})
    before = saved(db)
    position = min(at for at in before if before[at] == "money")
    edit(sheet, {position: "2"})  # the file was written before the senses had names
    db.label("bank", sheet)
    assert saved(db) == before | {position: "river"}
    db.tag("bank")
    assert sum(sense == before[at] for at, sense in saved(db).items()) >= 88
    for again in (lambda: db.label("bank", sheet), lambda: db.tag("bank"), lambda: db.senses("bank", afresh=True)):
        again()
        assert saved(db, "user") == {position: "river"}


@pytest.mark.parametrize(("names", "river"), [({"1": "2", "2": "1"}, "1"), ({"2": "river"}, "river")])
def test_corrections_go_with_the_cluster_that_succeeds_theirs(db, saved, truth, names, river):
    position = min(at for at, sense in saved(db).items() if sense == "1")
    db.senses("bank", name=names)
    db.label("bank", [position], sense=river)
    assert len(db.senses("bank", afresh=True, senses=2, seed=1)) == 2
    assert saved(db, "user") == {position: river}
    assert sum((sense == river) == (truth[at] == "river") for at, sense in saved(db).items()) >= 88


def test_a_number_goes_with_its_cluster_into_a_merger_but_a_name_stays(db, saved, tmp_path):
    first, second, third = sorted(at for at, sense in saved(db).items() if sense == "1")[:3]
    (tmp_path / "mine.csv").write_text(f"position,sense\n{first},1\n{second},2\n{third},snow\n")
    db.label("bank", tmp_path / "mine.csv", all=True)
    db.senses("bank", afresh=True, senses=1)
    assert saved(db, "user") == {first: "1", second: "1", third: "snow"}


def test_unchanged_lines_are_a_persons_only_with_all(db, sheet, saved):
    nothing = db.label("bank", sheet)
    assert (nothing.columns, len(nothing), saved(db, "user")) == (["sense", "instances"], 0, {})
    before = saved(db)
    db.label("bank", sheet, all=True)
    assert saved(db, "user") == before
    assert len(db.tag("bank")) == 0


def test_an_edit_can_be_changed_back_or_withdrawn(db, sheet, saved, edit):
    position, sense = min(saved(db).items())
    for typed, expected in [("snow", {position: "snow"}), (sense, {position: sense}), ("", {})]:
        edit(sheet, {position: typed})
        db.label("bank", sheet)
        assert saved(db, "user") == expected


def test_an_older_file_does_not_undo_newer_corrections(db, sheet, tmp_path, saved):
    position = min(saved(db))
    (tmp_path / "new.csv").write_text(f"position,sense\n{position},snow\n")
    db.label("bank", tmp_path / "new.csv")
    db.label("bank", sheet)
    assert saved(db, "user") == {position: "snow"}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("\ufeffSense;Position;Suggested\r\nrivière;{at};1\r\n;;\r\n", "utf-8"),
        ('Checked lines,\n\nposition,sense\n"{at:,}", rivière \n', "utf-8"),
        ('sep=;\nposition;sense;notes\n{at},00;rivière;"two\nlines"\n', "utf-8"),
        ("position,sense\n{at}.0,rivie\u0300re\n{at},Rivière\n", "utf-8"),
        ("position\tsense\r\n{at}\trivière\r\n", "utf-16"),
        ("position;sense\r\n{at};rivière\r\n", "cp1252"),
    ],
)
def test_files_as_spreadsheets_save_them(clustered_sample, tmp_path, truth, text, encoding):
    (tmp_path / "saved.csv").write_bytes(text.format(at=max(truth)).encode(encoding))
    with clustered_sample._labelling("bank", None, None, None) as labelling:
        read = Corrections(labelling).read(tmp_path / "saved.csv", encoding=encoding)
    assert read.labels == {max(truth): "rivière"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("position,sense\n{at},a\n1,b\n", "line 3: the word bank is not at position 1"),
        ("position,sense\n{at},a\n2.2E+03,b\n", "line 3: the position is '2.2E"),
        ("position,sense\n{at},a\n{at},b\n", "line 3: .* line 2"),
        ("position,label\n{at},a\n", "no column named sense"),
        ("", "no lines"),
    ],
)
def test_a_bad_file_saves_nothing(clustered_sample, tmp_path, truth, text, message):
    db = clustered_sample
    before = (db.path / "manifest.json").read_bytes()
    (tmp_path / "bad.csv").write_text(text.format(at=max(truth)))
    with pytest.raises(InputError, match=message):
        db.label("bank", tmp_path / "bad.csv")
    assert (db.path / "manifest.json").read_bytes() == before


def test_an_old_sheet_leaves_newer_corrections_and_says_so(db, sheet, saved, edit):
    before = saved(db)
    unedited, edited = sorted(before)[:2]
    edit(sheet, {edited: "old"})
    os.utime(sheet, (0, 0))
    db.label("bank", [unedited, edited], sense="new")
    assert "in place of 2 of the sheet's labels" in " ".join(db.label("bank", sheet, all=True).notes)
    assert saved(db, "user") == before | {unedited: "new", edited: "new"}
    edit(sheet, {edited: "newest"})
    db.label("bank", sheet)
    assert saved(db, "user") == before | {unedited: "new", edited: "newest"}


def rewritten(sheet, change):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = change(list(csv.DictReader(file)))
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])


def test_a_sheet_whose_positions_alone_were_sorted_is_refused(clustered_sample, sheet, saved):
    db = clustered_sample

    def sort_positions(rows):
        positions = sorted(int(row["position"]) for row in rows)
        return [row | {"position": position, "sense": "x"} for row, position in zip(rows, positions, strict=True)]

    rewritten(sheet, sort_positions)
    with pytest.raises(InputError, match="text is not at position"):
        db.label("bank", sheet)
    assert saved(db, "user") == {}


def test_text_that_a_spreadsheet_changed_is_still_recognised(db, sheet, saved):
    def spoil(row):
        return row | {"left": "#NAME?", "right": row["right"].upper().replace("W", "?").replace(",", "")[:30]}

    before = saved(db)
    rewritten(sheet, lambda rows: list(map(spoil, rows)))
    db.label("bank", sheet, all=True)
    assert saved(db, "user") == before


def test_a_sheet_follows_its_text_into_a_corpus_that_was_read_again(db, sheet, edit, truth, request):
    place = "SELECT name, position - start AS token FROM {} JOIN documents USING (document) WHERE {}"
    wanted = db.sql(place.format("tokens", f"position = {max(truth)}")).to_list()
    edit(sheet, {max(truth): "snow"})
    db.ingest(sorted((request.config.rootpath / "examples" / "texts").iterdir())[1:], replace=True)
    db.label("bank", sheet)
    assert db.sql(place.format("instances", "sense = 'snow'")).to_list() == wanted


def test_an_export_is_whole_or_absent(clustered_sample, tmp_path, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(CorpusdbError, match="No space left"):
        clustered_sample.review("bank", export=tmp_path / "lines.csv")
    assert list(tmp_path.glob("*.csv")) == []


def test_an_export_never_replaces_a_file(clustered_sample, sheet):
    sheet.write_text("my edits")
    with pytest.raises(CorpusdbError, match="may hold your edits"):
        clustered_sample.tag("bank", export=sheet)
    assert sheet.read_text() == "my edits"


def test_formulas_stay_text_and_come_back_as_they_were(make_db, tmp_path, saved):
    db = make_db(["=SUM(A1) owl @home in trees", "an owl in trees"])
    db.label("owl", "owl", sense="-bird")
    db.review("owl", export=tmp_path / "owl.csv")
    db.undo()
    with (tmp_path / "owl.csv").open(encoding="utf-8-sig") as file:
        row = min(csv.DictReader(file), key=lambda row: int(row["position"]))
    assert (row["sense"], row["left"], row["right"]) == ("'-bird", "'=SUM(A1)", "'@home in trees")
    db.label("owl", tmp_path / "owl.csv", all=True)
    assert list(saved(db, "user").values()) == ["-bird", "-bird"]


def test_tagging_needs_examples(clustered_sample):
    with pytest.raises(CorpusdbError, match="two senses or more"):
        clustered_sample.tag("river")
