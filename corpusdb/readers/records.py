"""Helpers for all tabular formats, in which one column is the text and the others are metadata."""

import json
import math
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from corpusdb.errors import InputError
from corpusdb.readers.notes import UnreadFileError
from corpusdb.readers.options import ReadOptions

TEXT_NAMES = ("text", "sentence", "content", "body", "context")
# A sheet of metadata may have no other column of strings than one of these.
_KEY_NAMES = {"id", "identifier", "file", "filename", "file_name", "file name", "path", "name", "document"}
NO_TEXT_NOTE = "left out the rows that have no text: {count}."


def find_column(names: Sequence[str], wanted: str) -> str | None:
    """The column of this name, or else of this name in another letter case."""
    if wanted in names:
        return wanted
    return next((name for name in names if name.strip().lower() == wanted.strip().lower()), None)


def choose_text_column(
    source: str, line: int | None, names: Sequence[str], textual: Sequence[str], options: ReadOptions
) -> str:
    """Pick the column that holds the documents' text. `textual` are the columns of strings, not numbers or dates."""
    if found := find_column(names, options.text_column or "text"):
        return found
    listed = ", ".join(name[:40] for name in names[:30])
    if options.text_column:
        raise InputError(source, line, f"there is no column named {options.text_column}. The columns are: {listed}.")
    usual = [name for name in names if name.strip().lower() in TEXT_NAMES]
    if len(candidates := usual or textual) == 1 and candidates[0].strip().lower() not in _KEY_NAMES:
        return candidates[0]
    raise UnreadFileError(source, line, f"no column is named text. Choose one with --text-column: {listed}.")


def frame_table(frame: Any, source: str) -> pa.Table:
    """A pandas, Polars, Arrow or corpusdb table as Arrow, without the row numbers of a filtered pandas frame."""
    try:
        table = pa.table(frame)
    except (pa.ArrowException, TypeError, ValueError) as error:
        cause = f"expected a pandas, Polars or Arrow table with one type in each column ({error})."
        raise InputError(source, None, cause) from error
    return table.drop_columns([name for name in table.column_names if name.startswith("__index_level_")])


def as_text(value: Any) -> str | None:
    """A value as a spreadsheet's cell would hold it. Nested values become JSON."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float) and math.isnan(value):
        return None
    if isinstance(value, dict | list | tuple):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value).lower() if isinstance(value, bool) else str(value)
