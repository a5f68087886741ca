"""A lexicographer exports her entries, edits the file, and imports it again."""

import csv
import shutil

import pyarrow as pa
import pytest

import corpusdb
from corpusdb import CorpusdbError

BIRDS = ["The owl sat in the old barn and watched the mice.", "An owl flew over the dark field at night."]
PEOPLE = ["My sister is an owl who works until the morning.", "The baker is no owl and goes to bed early."]


def labels(db, senses):
    return pa.table({"position": db.kwic("owl")["position"], "sense": senses})


@pytest.fixture(scope="module")
def exported(make_db, tmp_path_factory):
    """A database with an entry for `owl`, and a folder with its exports."""
    db = make_db([{"text": text, "year": 1900 + n, "author": "A & B"} for n, text in enumerate(BIRDS + PEOPLE)])
    db.label("owl", labels(db, ["bird", "bird", "2", "2"]))
    db.edit("owl", sense="bird", definition="a night bird", usage="zoology", note="See also barn owl.")
    folder = tmp_path_factory.mktemp("exports")
    for ending in ("csv", "json", "xml", "lift"):
        db.export_dictionary(folder / f"mine.{ending}")
    return db, folder


@pytest.fixture
def db(exported, tmp_path):
    shutil.copytree(exported[1], tmp_path, dirs_exist_ok=True)
    return corpusdb.connect(shutil.copytree(exported[0].path, tmp_path / "db"))


def written(db, columns="sense, definition"):
    return [tuple(row.values()) for row in db.sql(f"SELECT {columns} FROM entries ORDER BY place, sense")]


def outcomes(table):
    return {(row["sense"], row["field"]): row["outcome"] for row in table}


def edit_sheet(path, change):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = change(*csv.DictReader(file))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";", extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)


def test_dated_entries_are_valid(exported, validate):
    for path in exported[1].iterdir():
        assert "1901" in path.read_text(encoding="utf-8")
        validate(path)


def test_only_what_was_edited_is_taken_from_a_format_that_holds_no_notes(db, tmp_path):
    path = tmp_path / "mine.json"
    path.write_text(path.read_text(encoding="utf-8").replace("a night bird", "a bird of prey"), encoding="utf-8")
    assert outcomes(db.import_dictionary(path)) == {("bird", "definition"): "taken"}
    assert written(db, "sense, definition, note, examples") == [
        ("2", None, None, []),
        ("bird", "a bird of prey", "See also barn owl.", []),
    ]


def test_a_sheet_can_rewrite_an_entry_as_one_step(db, tmp_path):
    def change(*rows):
        bird, person = sorted(rows, key=lambda row: row["name"] != "bird")
        person |= {"name": "person", "definition": "one who stays up", "entry_status": "Checked"}
        bird |= {"example": "The owl sat in the old barn. | Owls hoot."}
        moth = {"word": "owl", "definition": "a kind of moth", "parent": bird["sense"]}
        return [person, bird, moth, {"word": "zebra", "definition": "a striped horse"}]

    before = written(db)
    edit_sheet(path := tmp_path / "mine.csv", change)
    result = db.import_dictionary(path)
    assert set(result["outcome"]) == {"taken"} and "zebra" in result.notes[1]
    assert written(db, "sense, parent, status")[:2] == [("person", None, "checked"), ("bird", None, "checked")]
    entry = db.edit("owl")
    assert [*zip(entry["number"], entry["sense"], entry["instances"], strict=True)] == [
        ("1", "person", 2),
        ("2", "bird", 2),
        ("2a", "a kind of moth", 0),
    ]
    quoted = db.examples("owl", sense="bird")
    assert quoted["sentence"] == ["The owl sat in the old barn.", "Owls hoot."]
    assert "1900" in quoted["source"][0] and quoted["source"][1] is None
    db.edit("owl", sense="a kind of moth", note="Written after the import.")
    assert not db.import_dictionary(path)
    db.undo()
    db.undo()
    assert written(db) == before


def test_work_in_the_database_since_the_export_is_kept(db, tmp_path):
    db.edit("owl", sense="bird", definition="newer", note="A newer note.")
    path = tmp_path / "mine.csv"
    assert not db.import_dictionary(path)
    edit_sheet(path, lambda *rows: [{"word": "owl", "sense": "owl.bird", "definition": "from the file"}])
    found = outcomes(db.import_dictionary(path))
    assert found["bird", "definition"] == "not taken: changed in the database too"
    assert found["2", "sense"].startswith("kept")
    db.import_dictionary(path, replace=True)
    assert written(db, "definition, note, usage") == [(None, None, None), ("from the file", "A newer note.", "zoology")]


def test_a_file_whose_export_is_not_known_only_fills_gaps(db, tmp_path):
    db.ingest(pa.table({"text": BIRDS + PEOPLE}), replace=True)  # which empties the corpus's caches
    (path := tmp_path / "new.json").write_text(
        '{"headword": "Owl", "senses": [{"indicator": "bird", "definitions": [{"text": "other"}]},'
        '{"id": "owl.2", "definitions": [{"text": "a late sleeper"}]}]}'
    )
    db.import_dictionary(path)
    assert dict(written(db)) == {"bird": "a night bird", "2": "a late sleeper"}


def test_a_definition_does_not_go_to_a_cluster_that_has_other_lines_now(db, tmp_path):
    edit_sheet(
        path := tmp_path / "mine.csv", lambda *rows: [row | {"definition": row["definition"] or "x"} for row in rows]
    )
    db.label("owl", labels(db, ["2", "2", "bird", "bird"]))
    assert outcomes(db.import_dictionary(path)) == {("2", "sense"): "not taken: the sense has other lines now"}


def test_another_dictionary_is_not_merged_by_mistake(db, request):
    with pytest.raises(CorpusdbError, match="give it a --name"):
        db.import_dictionary(request.config.rootpath / "examples/dictionary.csv")
