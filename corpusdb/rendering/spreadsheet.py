"""CSV that is safe to open in a spreadsheet. Arrow does the work, a column at a time."""

import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.rendering.values import as_json_text, python_values

_SPACE = r"\s\v\x1c-\x1f\x85\p{Z}"  # all of Unicode's white space
# Apostrophes before a formula get one more too, so that `unguarded` gives every text back as it was.
_FORMULA = rf"^'*(?:[{_SPACE}]*[=+\-@][{_SPACE}]*[^{_SPACE}]|[=\t\r])"
# Many spreadsheets also split at semicolons or tabs, and would see a formula in a;=1+1;b.
_NEEDS_QUOTES = r'[",;\t\r\n]'


def as_csv(rows: pa.Table, header: bool = True) -> str:
    """Rows as CSV. Text that a spreadsheet would run as a formula gains a leading apostrophe."""
    columns = [pc.fill_null(_cells(column.combine_chunks()), "") for column in rows.columns]
    lines = pc.binary_join_element_wise(*columns, ",")
    if header:
        lines = pa.concat_arrays([pa.array([",".join(_escaped(pa.array(rows.column_names)).to_pylist())]), lines])
    lines = pc.if_else(pc.equal(lines, ""), '""', lines)  # readers skip an empty line
    return pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\r\n")[0].as_py() + "\r\n"


def unguarded(cell: str) -> str:
    """A cell of a sheet without the apostrophe that `as_csv` puts before a formula."""
    is_guarded = cell.startswith("'") and pc.match_substring_regex(cell, _FORMULA).as_py()
    return cell[1:] if is_guarded else cell


def _cells(column: pa.Array) -> pa.Array:
    """A column of any type as the text of its CSV fields."""
    if pa.types.is_integer(column.type) or pa.types.is_decimal(column.type):
        return column.cast(pa.string())
    if pa.types.is_floating(column.type):
        texts = column.cast(pa.float64()).cast(pa.string())
        is_whole = pc.ascii_is_decimal(pc.ascii_ltrim(texts, "-"))
        return pc.if_else(is_whole, _between("", texts, ".0"), texts)  # so it reads back as a float
    if column.type != pa.string():
        column = pa.array([_text(value) for value in python_values(column)], pa.string())
    return _escaped(column)


def _text(value: object) -> str | None:
    if isinstance(value, list | dict):
        return as_json_text(value)
    return None if value is None else str(value)


def _escaped(texts: pa.Array) -> pa.Array:
    """Escape CSV fields: put an apostrophe before each formula, and add quotes where they are needed."""
    is_formula = pc.match_substring_regex(texts, _FORMULA)
    texts = pc.replace_with_mask(texts, is_formula, _between("'", texts.filter(is_formula), ""))
    needs_quotes = pc.match_substring_regex(texts, _NEEDS_QUOTES)
    doubled = pc.replace_substring(texts.filter(needs_quotes), '"', '""')
    return pc.replace_with_mask(texts, needs_quotes, _between('"', doubled, '"'))


def _between(before: str, texts: pa.Array, after: str) -> pa.Array:
    return pc.binary_join_element_wise(before, texts, after, "")
