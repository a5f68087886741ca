import csv
import gzip
import io
import json
from datetime import date, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import assume, given, settings, strategies as st
from readers.packing import xlsx, zipped

from corpusdb.errors import InputError
from corpusdb.readers import ColumnTypes, ReadOptions, read, read_csv_rows, read_frame, read_sheet

CLEAN = 'year,text\n2020,"Owls, they hoot; ""loudly"""\n2021,"Two\nlines"\n'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("year,text", " year , TEXT "),
        CLEAN.replace("\n2", "\n\n,\n2") + ",\n",
        "My corpus\n" + CLEAN,
        "Survey, wave 2\n" + CLEAN,
        "Text,\n,\n" + CLEAN,
        "Exported by Ann, May 2024\n\n" + CLEAN,
        "# one\n# two; three\n" + CLEAN,
        'year,text,,\n2020, "Owls, they hoot; ""loudly""",,\n2021,"Two\nlines"\n',
        'year;text\n2020;"Owls, they hoot; ""loudly"""\n2021;"Two\nlines"',
        'sep=|\nyear|text\n2020|Owls, they hoot; "loudly"\n2021|"Two\nlines"',
        'year\ttext\n2020\tOwls, they hoot; "loudly"\n2021\t"Two\nlines"',
        CLEAN.replace("\n2021", "\nyear,text\n2021"),
        CLEAN.replace("text", "review"),
        "My corpus,\n" + CLEAN.replace("text", "review"),
    ],
)
def test_csv_as_it_is_saved(reader, content):
    corpus = reader("a.csv", content)
    assert corpus.texts == ['Owls, they hoot; "loudly"', "Two\nlines"]
    assert corpus.column("year", "documents") == [2020, 2021]


def test_one_column(reader):
    assert reader("a.csv", 'text\nOwls, cats\n"A, b"\n"No," I said\ntext\n').texts == [
        "Owls, cats",
        "A, b",
        '"No," I said',
        "text",
    ]


def test_tsv_without_quoting(reader):
    texts = ['"No," she said', '"It starts here', "goes on", 'and ends."', '"Never closed']
    assert reader("a.tsv", "n\ttext\n" + "".join(f"1\t{text}\n" for text in texts)).texts == texts


def test_a_cell_that_says_text_is_not_the_header(reader):
    assert reader("a.csv", "n,kind,body\n1,text,Owls\n2,image,Cats\n").texts == ["Owls", "Cats"]


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.lists(st.text('ab ,;\t"\n\u2028\x85', max_size=8), max_size=5), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_reads_back(scratch_reader, texts, separator):
    # With a tab and a line break, a quoted cell cannot be told from two unquoted rows.
    assume(not any(separator == "\t" and {"\t", "\n"} <= set(text) for text in texts))
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([("n", "text"), *enumerate(f"x{text}y" for text in texts)])
    assert scratch_reader("a.csv", content.getvalue(), batch_bytes=16).texts == [f"x{text}y" for text in texts]


def test_csv_faults(reader):
    assert reader.refuses("a.csv", "id,genre\na1,news\n", "--text-column") == 1
    assert reader.refuses("a.csv", "id,year\na1,2020\n", "--text-column") == 1
    assert reader.refuses("a.csv", CLEAN + "2022,a,b\n", "3 cells") == 5
    assert reader.refuses("a.csv", CLEAN + '2022,"open\n2023,b\n', "not closed") == 5
    assert reader.refuses("a.csv", "title,review\na,b\n", "--text-column: title, review") == 1
    assert reader.refuses("a.csv", CLEAN, "no column named body", text_column="body") == 1
    assert reader.refuses("a.csv", "1,Owls hoot at night\n2,Cats sleep\n", "does not look like a header") == 1
    assert reader("a.csv", "title,Review\na,b\n", text_column="review").texts == ["b"]


def test_clashing_names_are_kept(reader):
    (row,) = reader("a.csv", "text,Source,name,x,X,,tokens\nt,a,b,c,d,e,f\n").documents
    del row["source"]
    assert row == {"name": None, "Source_": "a", "name_": "b", "x": "c", "X_": "d", "column_6": "e", "tokens_": "f"}


def test_csv_rows_for_other_uses(reader):
    path = reader.write("labels.csv", 'Corrections\r\n\r\nID;Sense\r\n1;"a\r\nb"\r\n;\r\n2\r\n')
    assert list(read_csv_rows(path, ["id", "sense"])) == [
        (4, {"id": "1", "sense": "a\nb"}),
        (7, {"id": "2", "sense": ""}),
    ]
    with pytest.raises(InputError, match="line 3: there is no column named word"):
        list(read_csv_rows(path, ["id", "word"]))


MARCH = date(2020, 3, 25)


def typed(cells, **options):
    return ColumnTypes(**options).convert(pa.table({"x": cells}))["x"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["2020", "", " -3"], [2020, None, -3]),
        (["0.5", "2", "1e-07"], [0.5, 2.0, 1e-7]),
        (["0,5", "1,250"], [0.5, 1.25]),
        (["1,234.5", "2"], [1234.5, 2.0]),
        (["1.234,5", "1 234,25", "2.000"], [1234.5, 1234.25, 2000.0]),
        (["1,234,567", "1,234"], [1234567, 1234]),
        (["2020", "NA", "n.d.", "#N/A"], [2020, None, None, None]),
        (["3/25/2020 1:05 PM", "null"], [datetime(2020, 3, 25, 13, 5), None]),
        (["2020.0", ""], [2020, None]),
        (["TRUE", "false"], [True, False]),
        (["2020-03-25", "2020/3/25", "25.03.2020", "25 Mar 2020", "March 25th, 2020", "25-MAR-2020"], [MARCH] * 6),
        (["25/03/2020", "01/02/2020"], [MARCH, date(2020, 2, 1)]),
        (["3/25/2020", "01/02/2020"], [MARCH, date(2020, 1, 2)]),
        (["2020-03-25 10:30"], [datetime(2020, 3, 25, 10, 30)]),
    ],
)
def test_typed_columns(cells, values):
    result = typed(pa.array(cells)).to_pylist()
    assert (result, list(map(type, result))) == (values, list(map(type, values)))


@pytest.mark.parametrize(
    "cells",
    [
        "007 8",
        "NA DE",
        "null",
        "nan inf",
        "1.1 1.10",
        "1,234",
        "01/02/2020",
        "2020-02-30",
        "9" * 19,
        "1e5",
        "+49",
        "1/2/20",
    ],
)
def test_columns_that_stay_text(cells):
    assert typed(pa.array(cells.split())).to_pylist() == cells.split()


def test_years_after_dates_become_text(reader):
    corpus = reader("a.csv", "text,date\na,2020-03-25\nb,\nc,2020\n", batch_bytes=1)
    assert corpus.column("date", "documents") == [MARCH, None, "2020"]


RECORDS = [
    {"id": "a", "Text": " One\u2028two\x85three", "year": 2020, "tags": ["x", {"é": 1}], "ok": True},
    {"id": "b", "text": "x", "Year": 2021, "new": 0.5},
]


@pytest.mark.parametrize("batch_bytes", [10, 10**6])
@pytest.mark.parametrize(
    "content",
    [
        "\n\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        json.dumps(RECORDS, indent=2),
    ],
    ids=["lines", "indented", "array"],
)
def test_json(reader, content, batch_bytes):
    corpus = reader("a.jsonl", content, batch_bytes=batch_bytes)
    assert corpus.texts == ["One\u2028two\x85three", "x"]
    first, second = ({name.lower(): value for name, value in row.items()} for row in corpus.documents)
    assert (first["name"], first["year"], first["tags"], first["ok"]) == ("a", 2020, '["x", {"é": 1}]', True)
    assert (second["year"], second["new"]) == (2021, 0.5)


def test_a_wrapper_is_not_taken_for_a_document(reader):
    assert reader("a.json", '{"data": [{"text": "Owls"}], "version": "v1"}').texts == ["Owls"]


def test_half_an_emoji(reader):
    assert reader("a.jsonl", r'{"text": "\ud83d\ude00 \ud83d"}').texts == ["😀 \ufffd"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "a', "not valid JSON"),
        ("3", "expected an object"),
        ('{"a": 1}', 'no "text"'),
        ('{"a":' * 9999, "deeply"),
    ],
    ids=range(4),
)
def test_json_faults(reader, line, cause):
    assert reader.refuses("a.jsonl", f'{{"text": "a"}}\n\n{line}\n', cause) == 3


COLUMNS = {"TEXT": [" Owls", None], "id": [7, 8], "start": [MARCH, None], "tags": [["a"], []], "zip": ["123", "007"]}
FIRST_ROW = {"name": "7", "id": 7, "start_": MARCH, "tags": '["a"]', "zip": "123"}


def test_parquet(reader):
    path = reader.folder / "part-0"
    pq.write_table(pa.table(COLUMNS), path)
    sizes = []
    plain = reader.collect(read([path], ReadOptions(), sizes.append))
    assert sum(sizes) == path.stat().st_size
    for corpus in (plain, reader("a.parquet.gz", gzip.compress(path.read_bytes()), batch_bytes=1)):
        assert corpus.texts == ["Owls"]
        assert corpus.documents[0].items() >= FIRST_ROW.items()
    assert reader.refuses("a.parquet", path.read_bytes(), "holds int64", text_column="id") is None


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_frames(reader, library):
    frame = pytest.importorskip(library).DataFrame(COLUMNS)
    corpus = reader.collect(read_frame(frame, ReadOptions()))
    assert (corpus.texts, corpus.documents[0]) == (["Owls"], FIRST_ROW | {"source": "<dataframe>"})


def test_what_is_not_a_frame():
    with pytest.raises(InputError, match="pandas, Polars or Arrow"):
        list(read_frame(3, ReadOptions()))


def test_a_row_of_totals(reader, caplog):
    caplog.set_level("INFO")
    corpus = reader("a.csv", "id,score,text\n1,1.5,Owls\nTotal,1.50,\n")
    assert [(row["id"], row["score"]) for row in corpus.documents] == [(1, 1.5)]
    assert "no text: 1" in caplog.text


def test_dates_that_could_be_either(reader, caplog):
    content = "date,text\n01/02/2020,a\n"
    assert reader("a.csv", content).column("date", "documents") == ["01/02/2020"]
    assert "--date-order" in caplog.text
    assert reader("a.csv", content, date_order="day-first").documents[0]["date"] == date(2020, 2, 1)
    assert reader("a.csv", content, date_order="month-first").documents[0]["date"] == date(2020, 1, 2)
    settled = reader("a.csv", "date,text\n25/03/2020,a\n01/02/2020,b\nNA,c\n", batch_bytes=1)
    assert settled.column("date", "documents") == [MARCH, date(2020, 2, 1), None]


@pytest.mark.parametrize("odd", ["spring 2020", "3/25/20", "25. März 2020"])
def test_dates_that_stay_text_are_reported(caplog, odd):
    assert typed(pa.array(["2020-03-25", odd])).type == pa.string()
    assert odd in caplog.text


def test_stored_types_are_kept():
    assert typed(pa.array(["1.50"]), stored={"x": pa.string()}).to_pylist() == ["1.50"]
    assert typed(pa.array(["n/a"]), stored={"x": pa.float64()}).to_pylist() == [None]


def test_types_that_duckdb_or_python_lack(reader):
    frame = {"text": ["a"], "half": pa.array([1.5]).cast(pa.float16()), "at": pa.array([1_001], pa.timestamp("ns"))}
    (batch,) = read_frame(pa.table(frame), ReadOptions())
    assert batch.documents.schema.types[2:] == [pa.float32(), pa.timestamp("us")]
    assert batch.documents["at"].to_pylist() == [datetime(1970, 1, 1, microsecond=1)]


def test_workbooks(reader, caplog):
    rows = [["My corpus"], [], ["", "year", "date", "Text"], ["", 2020, (43915,), "Owls"], ["", "n/a", "", "Cats"]]
    path = reader.write("a.xlsx", zipped(xlsx(about=[["Read me"]], first=rows, second=[["text"], ["Dogs"]])))
    corpus = reader.paths(path)
    assert corpus.texts == ["Owls", "Cats", "Dogs"]
    assert [(row["sheet"], row["year"], row["date"]) for row in corpus.documents[:2]] == [
        ("first", 2020, MARCH),
        ("first", None, None),
    ]
    assert "sheet about" in caplog.text
    assert read_sheet(path, ["year"]).select(["year", "date"]).to_pydict() == {
        "year": ["2020", "n/a"],
        "date": ["2020-03-25", ""],
    }
    assert [line for line, _ in read_csv_rows(path, ["year"])] == [4, 5]


def test_numbers_that_stay_text_are_reported(reader, caplog):
    corpus = reader("a.csv", "text,year,code\na,1901,007\nb,1902,12\nc,c. 1850,13\n")
    assert corpus.column("year", "documents") == ["1901", "1902", "c. 1850"]
    assert caplog.messages == ["The column year stays text: 'c. 1850' is not read as a number."]
