import datetime
import io
import json
import shutil

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook

import corpusdb
from corpusdb import CorpusdbError, Table

TEXTS = ["=1+1", "007", "1/2", "TRUE", "https://example.org", "{=A1}", "<r>a & b</r>", "a\x01_x0041_", " Tür "]


def test_text_stays_text_in_a_workbook():
    Table(pa.table({"=name": TEXTS})).write_xlsx(file := io.BytesIO())
    assert {cell.data_type for (cell,) in openpyxl.load_workbook(file).active} == {"s"}
    file.seek(0)
    sheet = CalamineWorkbook.from_filelike(file).get_sheet_by_index(0, load_merged_cells=False)
    assert sheet.to_python() == [[text] for text in ["=name", *TEXTS]]


def test_a_workbook_keeps_what_excel_would_round_or_cut(tmp_path):
    values = [-2, 0.5, 10**17 + 1, float("inf"), float("nan"), True, datetime.date(1790, 1, 8), ["a", "b"]]
    Table([{str(at): value for at, value in enumerate(values)}]).write_xlsx(tmp_path / "a.xlsx")
    read = [*openpyxl.load_workbook(tmp_path / "a.xlsx").active.values][1]
    assert read == (-2, 0.5, "100000000000000001", "inf", None, True, "1790-01-08", '["a", "b"]')
    for rows in (pa.table({"a": ["x" * 32_768]}), pa.table({"a": pa.nulls(2**20)})):
        with pytest.raises(CorpusdbError, match="Use --format csv"):
            Table(rows).write_xlsx(tmp_path / "b.xlsx")
    assert not (tmp_path / "b.xlsx").exists()


def test_text_stays_text_in_latex():
    rows = [{"word": r"\input{x} 5% & $a_b^c$ ~#", "p_value": 2.5e-7}, {"word": "[sic] a--b <\"'' \n", "p_value": -1.0}]
    assert Table(rows, ["Two\nlines"]).render("latex").splitlines() == [
        "% Two lines",
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"word & p\_value \\",
        r"\midrule",
        r"\textbackslash{}input\{x\} 5\% \& \$a\_b\textasciicircum{}c\$ \textasciitilde{}\# & $2.5 \times 10^{-7}$ \\",
        r"{}[sic] a-{}-b \textless{}\textquotedbl{}'{}'   & $-$1.00 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_a_table_and_its_files_say_where_they_came_from(make_db, tmp_path):
    db = make_db(["An owl and a lark."])
    table = db.frequencies(where="tokens > 1", limit=2)[:1]
    facts = {
        "command": f"corpusdb frequencies {db.path.name} --where 'tokens > 1' --limit 2",
        "version": corpusdb.__version__,
        "fingerprint": db.info().provenance.fingerprint,
    }
    assert vars(table.provenance) == facts
    table.write_parquet(tmp_path / "a.parquet")
    assert json.loads(pq.read_schema(tmp_path / "a.parquet").metadata[b"corpusdb"]) == facts
    table.write_xlsx(tmp_path / "a.xlsx")
    assert dict([*openpyxl.load_workbook(tmp_path / "a.xlsx")["about"].values][:3]) == facts
    assert all(fact in table.render("latex").splitlines()[0] for fact in facts.values())


def test_the_fingerprint_follows_the_users_data_and_the_methods_describe_it(make_db, tmp_path):
    def fingerprint(table):
        return table.provenance.fingerprint

    db = make_db(["An owle."], language="en", token_pattern=r"\w+")
    first, second = fingerprint(db.history()), fingerprint(make_db(["An owl."], db).history())
    third = fingerprint(db.annotate(spellings=pa.table({"variant": ["owle"], "standard": ["owl"]})))
    assert len({first, second, third}) == 3
    assert [fingerprint(step()) for step in (db.undo, db.redo, db.compact)] == [second, third, third]
    assert corpusdb.connect(shutil.copytree(db.path, tmp_path / "copy")).info().notes == [
        "Methods: The corpus main has 2 documents in English, with 2 sentences and 4 tokens, punctuation included. "
        r"Running text was divided into tokens by the regular expression \w+. Ignoring letter case, there are 2 "
        "distinct tokens. This is after merging 1 spelling variant with the standard forms. "
        f"The analysis used corpusdb {corpusdb.__version__} (database fingerprint {third})."
    ]
