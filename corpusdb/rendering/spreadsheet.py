"""CSV that is safe to open in a spreadsheet. Arrow does the work, a column at a time."""

import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.rendering.values import as_json_text, python_values

_SPACE = r"\s\v\x1c-\x1f\x85\p{Z}"  # all of Unicode's white space
_FORMULA = rf"^(?:[{_SPACE}]*[=+\-@][{_SPACE}]*[^{_SPACE}]|[=\t\r])"
# Many spreadsheets also split at semicolons or tabs, and would see a formula in a;=1+1;b.
_NEEDS_QUOTES = r'[",;\t\r\n]'


def as_csv(rows: pa.Table, header: bool = True) -> str:
    """Rows as CSV. Text that a spreadsheet would run as a formula gains a leading apostrophe."""
    columns = [pc.fill_null(_cells(column), "") for column in rows.columns]
    lines = pc.binary_join_element_wise(*columns, ",")
    lines = pc.if_else(pc.equal(lines, ""), '""', lines)  # readers skip an empty line
    names = [",".join(_escaped(pa.array(rows.column_names)).to_pylist()) or '""'] if header else []
    return "\r\n".join([*names, *lines.to_pylist(), ""])


def _cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column of any type as the text of its CSV fields."""
    if pa.types.is_integer(column.type) or pa.types.is_decimal(column.type):
        return column.cast(pa.string())
    if pa.types.is_floating(column.type):
        texts = column.cast(pa.float64()).cast(pa.string())
        is_whole = pc.ascii_is_decimal(pc.ascii_ltrim(texts, "-"))
        return pc.if_else(is_whole, pc.binary_join_element_wise(texts, ".0", ""), texts)  # so it reads back as a float
    if column.type != pa.string():
        column = pa.chunked_array([[_text(value) for value in python_values(column)]], pa.string())
    return _escaped(column)


def _text(value: object) -> str | None:
    if isinstance(value, list | dict):
        return as_json_text(value)
    return None if value is None else str(value)


def _escaped(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    texts = pc.if_else(pc.match_substring_regex(texts, _FORMULA), pc.binary_join_element_wise("'", texts, ""), texts)
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(texts, _NEEDS_QUOTES), quoted, texts)
