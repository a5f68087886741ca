import shutil
from datetime import date

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import corpusdb
from corpusdb import CorpusdbError, InputError
from corpusdb.table import Table


@pytest.fixture(scope="module")
def ingested(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("metadata")
    for name in ("1790_Washington.txt", "1801_Jefferson.txt", "old/007.txt", "new/007.txt"):
        (tmp_path / "texts" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "texts" / name).write_text(f"liberty in {name}")
    db = corpusdb.connect(tmp_path / "db")
    db.ingest(tmp_path / "texts")
    return tmp_path


@pytest.fixture
def db(ingested, tmp_path):
    return corpusdb.connect(shutil.copytree(ingested, tmp_path / "copy") / "db")


def values(db, column):
    """In the order 1790, 1801, new/007, old/007."""
    return db.sql(f"SELECT {column} AS value FROM documents ORDER BY document")["value"]


def with_sheet(db, text):
    (sheet := db.path.parent / "sheet.csv").write_text(text)
    return db.metadata(sheet)


@pytest.mark.parametrize(
    "cell", ["1790_Washington.txt", "1790_WASHINGTON", " 1790_washington.docx", r"C:\Texts\1790_Washington.TXT"]
)
def test_a_row_finds_its_file_however_it_is_named(db, cell):
    with_sheet(db, f"party,Datei\nnone,{cell}\n")
    assert values(db, "party") == ["none", None, None, None]


def test_partners_types_and_those_without(db, caplog):
    tokens = db.sql("FROM stored_tokens").to_list()
    listed = with_sheet(db, "File;year;day\nold/007.txt;1990;25.03.1990\n1801_jefferson;1801;\nTotal;all;none\n")
    assert values(db, "year") == [None, 1801, None, 1990]
    assert values(db, "day") == [None, None, None, date(1990, 3, 25)]
    assert "match no document: 1 (Total)" in caplog.text
    assert "no row in sheet.csv: 2 (1790_Washington, 007)" in caplog.text
    assert (listed["column"], listed["type"], listed["documents"]) == (["year", "day"], ["BIGINT", "DATE"], [2, 1])
    assert db.metadata().to_list() == listed.to_list()
    assert db.sql("FROM stored_tokens").to_list() == tokens
    assert len(db.kwic("liberty", where="year > 1900")) == 1


def test_a_second_sheet_changes_only_what_it_gives(db, caplog):
    with_sheet(db, "file,year,tokens\nnew/007,1,a\nold/007,1,a\n1790_Washington,1700,b\n")
    with_sheet(db, "file,YEAR\n1790_Washington,1790\nnew/007,\n")
    assert (values(db, "year"), values(db, "tokens_")) == ([1790, None, 1, 1], ["b", None, "a", "a"])
    assert "another value in 1 of" in caplog.text


def test_a_sheet_that_does_not_fit_changes_nothing(db):
    with pytest.raises(InputError, match="name one document but differ"):
        with_sheet(db, "file,year\n1790_Washington,1\n1790_Washington,2\n")
    with pytest.raises(InputError, match=r"such as 1790_Washington\.txt"):
        with_sheet(db, "file,year\nother,1\n")
    assert len(db.metadata()) == 0


def test_columns_from_names_and_from_sql(db, caplog):
    db.count("old", where="source LIKE '%old%'")
    db.metadata(from_name=r"(?P<year>\d{4})_(?<who>[a-zA-Z]+)", set=["century=year // 100 + 1", "half=century / 2"])
    assert values(db, "[year, century]") == [[1790, 18], [1801, 19], [None, None], [None, None]]
    assert values(db, "half")[:2] == [9, 9.5]
    assert "does not match: 1 (007.txt)" in caplog.text
    assert db.sql("SELECT is_stale FROM spaces")["is_stale"] == [True]
    assert db.metadata(set={"who": "NULL", "half": "NULL", "age": "folder"})["column"] == ["year", "century", "age"]
    assert values(db, "age") == ["texts", "texts", "new", "old"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"from_name": r"\d+"}, "named group"),
        ({"from_name": "(?P<a>["}, "not a regular expression"),
        ({"from_name": "(?P<a>zzz)"}, "matches no file"),
        ({"set": "genre"}, "NAME=SQL"),
        ({"set": "genre=novel"}, "single quotes"),
        ({"set": "start=0"}, "own column"),
        ({"set": "n=unnest([1, 2])"}, "one number"),
    ],
)
def test_mistakes_are_named(db, options, message):
    with pytest.raises(CorpusdbError, match=message):
        db.metadata(**options)


def test_a_sheet_among_the_texts_is_joined_and_not_read_as_one(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": 1, "text": "p"}\n{"id": 2, "text": "q"}\n')
    (tmp_path / "sheet.csv").write_text("id,author\n2,B\n1,A\n")
    db = corpusdb.connect(tmp_path / "db")
    db.ingest(tmp_path, metadata=tmp_path / "sheet.csv")
    assert values(db, "author") == ["A", "B"]


def test_a_column_may_be_named_like_the_parameter_of_a_macro(db):
    db.metadata(set="size=tokens")
    assert len(db.sql("FROM collocates('liberty')")) > 0


def test_a_row_that_names_two_files_is_refused(db):
    with pytest.raises(InputError, match=r"007\.txt in the column file is ambiguous.*new.007.*old.007"):
        with_sheet(db, "file,year\n007.txt,1\n")


def test_a_sheet_is_joined_by_file_names_rather_than_row_numbers(tmp_path):
    for number in "123":
        (tmp_path / f"{number}.txt").write_text(f"text {number}")
    db = corpusdb.connect(tmp_path / "db")
    db.ingest(tmp_path)
    with pytest.raises(InputError, match="the columns No and Datei both name"):
        with_sheet(db, "No,Datei,year\n1,3,1903\n2,1,1901\n3,2,1902\n")
    for header, first in (("No", 1901), ("id", 1801)):
        with_sheet(db, f"{header},Datei,year\n1,3.txt,{first + 2}\n2,1.txt,{first}\n3,2.txt,{first + 1}\n")
        assert values(db, "year") == [first, first + 1, first + 2]


def test_one_new_cell_keeps_the_type_of_its_column(db):
    with_sheet(db, "file,price,code\n1790_Washington,9.5,a\n1801_Jefferson,1.5,b\nnew/007,10.5,c\n")
    with_sheet(db, "file,price,code\n1801_Jefferson,3,1.50\n")
    with_sheet(db, "file,price\nold/007,n/a\n")
    assert (values(db, "price"), values(db, "code")) == ([9.5, 3.0, 10.5, None], ["a", "1.50", "c", None])


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table, lambda columns: Table(pa.table(columns))])
def test_a_data_frame_serves_as_a_sheet(db, frame):
    db.metadata(frame({"file": ["1801_Jefferson", "old/007"], "year": [1801, None], "day": [None, date(1990, 3, 25)]}))
    assert (values(db, "year"), values(db, "day")[3]) == ([None, 1801, None, None], date(1990, 3, 25))
    db.ingest(frame({"id": ["x"], "text": ["owl"]}), metadata=frame({"id": ["x"], "year": [2000]}))
    assert values(db, "year") == [None, 1801, None, None, 2000]


def test_the_rules_apply_to_what_is_appended_and_replaced(db):
    texts = db.path.parent / "texts"
    db.metadata(from_name=r"(?P<year>\d{4})_")
    with_sheet(db, "file,party\n1990_Bush,R\n1801_Jefferson,DR\n")
    db.metadata(set=["year=year + 1", "decade=year // 10 * 10"])
    db.count("early", where="year < 2000")
    (texts / "1990_Bush.txt").write_text("liberty")
    db.ingest(texts)
    query = "SELECT name, year, decade, party FROM documents WHERE year > 0 ORDER BY name"
    expected = [
        ("1790_Washington", 1791, 1790, None),
        ("1801_Jefferson", 1802, 1800, "DR"),
        ("1990_Bush", 1991, 1990, "R"),
    ]
    assert [tuple(row.values()) for row in db.sql(query)] == expected
    assert not db.sql("SELECT info ->> 'is_outdated' AS value FROM stored_spaces")["value"][0]
    db.ingest(texts, replace=True)
    assert [tuple(row.values()) for row in db.sql(query)] == expected
