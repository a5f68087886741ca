import csv
import datetime
import decimal
import io
import json
import re

import pyarrow as pa
import pytest
from hypothesis import given, settings, strategies as st

from corpusdb import Table
from corpusdb.rendering import unguarded

AWKWARD = ["=SUM(A1)", "+1 for owls", "<script>alert(1)</script>", "[bold]a|b", "\x1b[31mred", 'say "hi",\nthen']


@pytest.fixture
def table():
    return Table([{"text": text, "score": -1.5} for text in AWKWARD], ["A <b>note</b>."])


def test_json_keeps_text_and_has_no_nan(table):
    assert json.loads(table.render("json")) == table.to_list()
    assert json.loads(Table([{"x": float("nan")}]).render("json")) == [{"x": None}]


def test_csv_gives_a_spreadsheet_no_formula(table):
    rows = list(csv.DictReader(io.StringIO(table.render("csv"))))
    assert [row["text"] for row in rows] == ["'=SUM(A1)", "'+1 for owls", *AWKWARD[2:]]
    assert {row["score"] for row in rows} == {"-1.5"}


@settings(derandomize=True, deadline=None)
@given(st.text("'=-@ a1\t", min_size=1, max_size=5))
def test_a_guarded_cell_reads_back_as_it_was(text):
    (row,) = csv.DictReader(io.StringIO(Table([{"text": text}]).render("csv")))
    assert unguarded(row["text"]) == text


def test_terminals_markdown_and_notebooks_get_no_markup(table):
    assert "\x1b" not in table.render()
    assert "[bold]a|b" in table.render()
    assert len(table.render().splitlines()) == len(table.render("markdown").splitlines()) == len(AWKWARD) + 2
    assert r"\[bold\]a\|b" in table.render("markdown")
    assert "<script>" not in table.render("markdown") + table._repr_html_()
    assert "&lt;b&gt;note" in table._repr_html_()


@pytest.mark.parametrize("separator", [";", "\t"])
def test_csv_quotes_what_another_separator_would_split(separator):
    text = separator.join(["a", "=1+1", "b"])
    printed = Table([{"text": text}]).render("csv")
    assert printed == f'text\r\n"{text}"\r\n'
    assert list(csv.reader(io.StringIO(printed), delimiter=separator)) == [["text"], [text]]


TEXTS = st.text(" \t\r\n\v\x1c\x85\xa0\u3000=+-@,;'\"aé1", max_size=4)


@settings(max_examples=200)
@given(TEXTS, st.lists(st.tuples(st.none() | TEXTS, st.floats(allow_nan=False), st.integers(-9, 2**60)), min_size=1))
def test_csv_reads_back_as_its_values(name, rows):
    def guarded(text):
        return "'" + text if re.match(r"'*(\s*[=+\-@]\s*\S|=|[\t\r])", text) else text

    types = pa.string(), pa.float64(), pa.int64()
    columns = [pa.array(values, kind) for values, kind in zip(zip(*rows, strict=True), types, strict=True)]
    header, *read = csv.reader(io.StringIO(Table(pa.table(columns, [name, "x", "n"])).render("csv"), newline=""))
    assert header == [guarded(name), "x", "n"]
    assert [(text, float(x), int(n)) for text, x, n in read] == [(guarded(text or ""), x, n) for text, x, n in rows]


def test_csv_of_other_types_and_of_empty_cells():
    row = {"a": True, "b": datetime.date(2020, 3, 1), "c": decimal.Decimal("-1.50"), "d": ["é", "=b"], "e": -2.0}
    assert Table([row]).render("csv").splitlines()[1] == 'True,2020-03-01,-1.50,"[""é"", ""=b""]",-2.0'
    assert Table([{"a": ""}, {"a": None}]).render("csv") == 'a\r\n""\r\n""\r\n'
    for kind in pa.large_string(), pa.dictionary(pa.int32(), pa.string()):
        assert Table(pa.table({"a": pa.array(["=1"], kind)})).render("csv") == "a\r\n'=1\r\n"


def test_a_long_vector_is_shortened_only_for_reading():
    table = Table([{"vector": [0.5] * 1000}])
    assert table.render().splitlines()[2] == "0.50, 0.50, 0.50, 0.50, 0.50, … (1,000 numbers)"
    assert json.loads(table.render("json")) == table.to_list()
