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
    """The header's line and names, and the rows under it. Only a workbook's sheets have a title."""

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
    """The sheets that hold anything. A CSV file has one at most."""
    if source.head.startswith((ZIP, OLD_OFFICE)):
        return list(_workbook_sheets(source, expected))
    (line, names), rows = read_table(source, expected, is_quoted)
    return [SheetRows(line, names, rows)] if names else []


@contextmanager
def _opened(given: Any, expected: Collection[str], encoding: str) -> Iterator[tuple[str, SheetRows]]:
    """A sheet's name for messages, and its rows. A data frame's are numbered as if it were saved with a header."""
    if isinstance(given, str | os.PathLike):
        with open_source(Path(given), encoding) as source:
            yield source.name, _best_sheet(source, expected)
    else:
        table = frame_table(given, "<dataframe>")
        columns = [map(_cell_text, column.to_pylist()) for column in table.columns]
        rows = enumerate(map(list, zip(*columns, strict=True)), 2)
        yield "<dataframe>", SheetRows(1, free_names(table.column_names, ()), rows)


def _best_sheet(source: Source, expected: Collection[str]) -> SheetRows:
    """The first of those that have most of the expected columns."""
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
            cells = workbook.get_sheet_by_name(about.name)
            numbered = enumerate(cells.to_python(), cells.start[0] + 1 if cells.start else 1)
            if rows := [(line, list(map(_cell_text, row))) for line, row in numbered if any(v != "" for v in row)]:
                _, (line, header) = find_header(rows[:200], expected)
                body = body_rows(source, (row for row in rows if row[0] > line), header)
                yield SheetRows(line, free_names(header, ()), body, about.name)


def _cell_text(value: Any) -> str:
    """A workbook holds the year 2020 as 2020.0, and a day as its midnight."""
    if isinstance(value, float) and not math.isnan(value):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return (as_text(value) or "").replace("\r\n", "\n")
