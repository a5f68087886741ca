"""Sheets of any kind, from CSV files or from workbooks: a header and its rows."""

import math
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from corpusdb.errors import InputError, import_extra
from corpusdb.progress import log
from corpusdb.readers.columns import free_names
from corpusdb.readers.csv_rows import Row, body_rows, find_header, read_table
from corpusdb.readers.records import as_text, frame_table
from corpusdb.readers.source import Source, open_source
from corpusdb.readers.zips import OLD_OFFICE, ZIP, open_zip


class SheetRows(NamedTuple):
    """One sheet: its header's line number, its column names and its rows. Only a workbook's have a title."""

    line: int
    names: list[str]
    rows: Iterator[Row]
    title: str | None = None

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        return ((line, dict(zip(self.names, cells, strict=True))) for line, cells in self.rows)


def read_sheet(given: Any, expected: Collection[str] = (), encoding: str = "utf-8") -> pa.Table:
    """A CSV file, workbook or data frame as columns of strings.

    `expected` are lower-case names that help to find the header.
    """
    with _opened(given, expected, encoding) as (_, sheet):
        rows = [cells for _, cells in sheet.rows]
    return pa.table({name: pa.array([row[i] for row in rows], pa.string()) for i, name in enumerate(sheet.names)})


def read_csv_rows(
    given: Any, expected: Collection[str] = (), encoding: str = "utf-8"
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row of a CSV file, workbook or data frame: its line number, and its cells by lower-case column name.

    `expected` are column names in lower case. They help to find the header, and it must have them all.
    """
    with _opened(given, expected, encoding) as (source, sheet):
        names = [name.lower() for name in sheet.names]
        if names and (missing := [name for name in expected if name not in names]):
            cause = f"there is no column named {missing[0]}. The columns are: {', '.join(sheet.names)}."
            raise InputError(source, sheet.line, cause)
        yield from sheet._replace(names=names).records()


def sheets_of(source: Source, expected: Collection[str], is_quoted: bool = True) -> list[SheetRows]:
    """The non-empty sheets of a workbook or CSV file. `expected` column names help to find each header."""
    if source.head.startswith((ZIP, OLD_OFFICE)):
        return list(_workbook_sheets(source, expected))
    (line, names), rows = read_table(source, expected, is_quoted)
    return [SheetRows(line, names, rows)] if names else []


@contextmanager
def _opened(given: Any, expected: Collection[str], encoding: str) -> Iterator[tuple[str, SheetRows]]:
    """Open a file or data frame. Yields its name for messages, and its rows. A frame's rows count from line 2."""
    if isinstance(given, str | os.PathLike):
        with open_source(Path(given), encoding) as source:
            yield source.name, best_sheet(source, expected)
    else:
        table = frame_table(given, "<dataframe>")
        columns = [map(_cell_text, column.to_pylist()) for column in table.columns]
        rows = enumerate(map(list, zip(*columns, strict=True)), 2)
        yield "<dataframe>", SheetRows(1, free_names(table.column_names, ()), rows)


def best_sheet(source: Source, expected: Collection[str]) -> SheetRows:
    """The sheet of a file that has the most of the `expected` columns. The first wins a tie."""
    sheets = sheets_of(source, expected)
    best = max(sheets, key=lambda sheet: sum(name.lower() in expected for name in sheet.names), default=None)
    if best and len(sheets) > 1:
        log.info("%s has %d sheets. The one named %s is read.", source.name, len(sheets), best.title)
    return best or SheetRows(1, [], iter([]))


def _workbook_sheets(source: Source, expected: Collection[str]) -> Iterator[SheetRows]:
    calamine = import_extra("python_calamine", "documents")
    with source.seekable() as file, source.reporting_damage(calamine.CalamineError):
        if source.head.startswith(ZIP):
            open_zip(source, file).close()
            file.seek(0)
        workbook = calamine.load_workbook(file)
        for about in workbook.sheets_metadata:
            if about.typ != calamine.SheetTypeEnum.WorkSheet or about.visible != calamine.SheetVisibleEnum.Visible:
                continue
            cells = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            numbered = enumerate(cells.to_python(), cells.start[0] + 1 if cells.start else 1)
            if rows := [(line, list(map(_cell_text, row))) for line, row in numbered if any(v != "" for v in row)]:
                _, (line, header) = find_header(rows[:200], expected)
                body = body_rows(source, (row for row in rows if row[0] > line), header)
                yield SheetRows(line, free_names(header, ()), body, about.name)


def _cell_text(value: Any) -> str:
    """Format a cell's value as text, undoing a workbook's 2020.0 for 2020 and its midnight for a plain date."""
    if isinstance(value, float) and not math.isnan(value):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return (as_text(value) or "").replace("\r\n", "\n")
