"""Reading the lines that a person has labelled in a spreadsheet or a data frame."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from corpusdb.errors import CorpusdbError, InputError
from corpusdb.readers import read_csv_rows
from corpusdb.senses.inventory import Inventory

FRAME = "data frame"  # stands for a file's name in messages and in `source`
# A spreadsheet may group a number's digits, or give it decimal places.
_WHOLE_NUMBER = re.compile(r"(\d{1,18}|[1-9]\d{0,2}(?:[,.'’\s]\d{3}){1,5})(?:[.,]0{1,2})?", re.ASCII)
_TEXT_GUARD = re.compile(r"^'(?=\s*[=+\-@\d])")
_FORMULA_ERROR = re.compile(r"#[A-Z/0]+[?!]|Err:\d+")


@dataclass(frozen=True)
class SheetRow:
    """A row of a sheet. An empty cell is "". `suggested` is None if the sheet has no such column."""

    line: int
    position: int
    sense: str
    suggested: str | None
    left: str
    right: str


def read_sheet(inventory: Inventory, sheet: Any, encoding: str, sense: str | None = None) -> Iterator[SheetRow]:
    """The rows of a file or a data frame, with each sense spelt as it is saved. `sense` is one sense for them all."""
    meanings, is_file = {"": ""}, isinstance(sheet, Path)
    place, needed = sheet if is_file else FRAME, ["position", "sense"] if sense is None else ["position"]

    def as_sense(cell: str, line: int) -> str:
        if cell not in meanings:
            name = _TEXT_GUARD.sub("", cell.strip())
            if re.fullmatch(r"\d+[.,]0+", name) and name not in inventory.senses:
                name = re.split("[.,]", name)[0]
            meanings[cell] = inventory.meaning(name, *meanings.values())
            if not meanings[cell].isprintable():
                raise InputError(place, line, f"{cell!r} cannot name a sense. Use printable characters.")
        return meanings[cell]

    for line, row in read_csv_rows(sheet, needed, encoding) if is_file else _frame_rows(sheet, needed):
        cell = " ".join(row["position"].split()).lstrip("'")
        given = as_sense(row["sense"], line) if sense is None else sense
        if position := _WHOLE_NUMBER.fullmatch(cell):
            suggested = as_sense(row["suggested"], line) if "suggested" in row else None
            left, right = (_FORMULA_ERROR.sub("", row.get(side, "")) for side in ("left", "right"))
            yield SheetRow(line, int(re.sub(r"\D", "", position[1])), given, suggested, left, right)
        elif given:
            raise InputError(place, line, f"the position is {cell!r}. It must be the whole number that was exported.")


def _frame_rows(frame: Any, needed: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's number, from 1, and its cells as text."""
    try:
        table = pa.table(frame)
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise CorpusdbError(f"The data frame cannot be read: {error}. Give each column one type.") from error
    table = table.rename_columns([name.strip().lower() for name in table.column_names])
    if missing := [name for name in needed if name not in table.column_names]:
        raise InputError(FRAME, None, f"there is no column named {missing[0]}.")
    used = [name for name in ("position", "sense", "suggested", "left", "right") if name in table.column_names]
    for line, row in enumerate(table.select(used).to_pylist(), 1):
        yield line, {name: "" if cell is None or cell != cell else str(cell) for name, cell in row.items()}  # NaN
