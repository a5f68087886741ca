"""Arrow rows as an Excel workbook, in which text is never taken for a formula, a number or a link."""

import io
import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import pyarrow as pa
import xlsxwriter

from corpusdb.errors import CorpusdbError
from corpusdb.rendering.values import as_json_text, python_rows

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS, MAX_EXACT = 1_048_575, 16_384, 32_767, 10**15  # Excel's limits
MAX_WIDTH, MEASURED_ROWS = 60, 200
_ADVICE = "Use --format csv or parquet, or a --limit."


def as_workbook(batches: Iterable[pa.Table], length: int, facts: Mapping[str, Any], notes: Sequence[str]) -> bytes:
    """A workbook with `length` rows on its first sheet, and the `facts` and `notes` about them on a second."""
    if length > MAX_ROWS:
        raise CorpusdbError(f"A workbook holds {MAX_ROWS:,} rows, and this table has {length:,}. {_ADVICE}")
    with xlsxwriter.Workbook(file := io.BytesIO(), {"constant_memory": True}) as workbook:
        sheet, about, written = workbook.add_worksheet("table"), workbook.add_worksheet("about"), 0
        for number, batch in enumerate(batches):
            if number == 0:
                _write_header(sheet, batch, workbook.add_format({"bold": True}))
            for row in python_rows(batch):
                _write_row(sheet, written := written + 1, row)
        about.set_column(0, 0, 12)
        for number, (name, fact) in enumerate([*facts.items(), *(("note", note) for note in notes)]):
            _write_row(about, number, [name, fact and fact[:MAX_CHARACTERS]])
    return file.getvalue()


def _write_header(sheet: Any, rows: pa.Table, style: Any) -> None:
    if rows.num_columns > MAX_COLUMNS:
        raise CorpusdbError(f"A workbook holds {MAX_COLUMNS:,} columns, and this table has more. {_ADVICE}")
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, style)
    for number, cells in enumerate(zip(rows.column_names, *python_rows(rows[:MEASURED_ROWS]), strict=True)):
        sheet.set_column(number, number, min(2 + max(len(str(cell)) for cell in cells), MAX_WIDTH))
    _write_row(sheet, 0, rows.column_names)


def _write_row(sheet: Any, row: int, values: Sequence[Any]) -> None:
    for column, value in enumerate(values):
        if value is None or (isinstance(value, float) and math.isnan(value)):
            continue
        if isinstance(value, bool):
            sheet.write_boolean(row, column, value)
        elif _is_exact_in_excel(value):
            sheet.write_number(row, column, value)
        else:  # dates too, as Excel has none before 1900
            _write_text(sheet, row, column, as_json_text(value) if isinstance(value, list | dict) else str(value))


def _is_exact_in_excel(value: Any) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int | Decimal) and -MAX_EXACT < value < MAX_EXACT


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise CorpusdbError(f"A workbook's cell holds {MAX_CHARACTERS:,} characters, and row {row} has more. {_ADVICE}")
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
