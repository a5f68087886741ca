"""Reading the lines that a person has labelled in a spreadsheet or a data frame."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpusdb.errors import InputError
from corpusdb.readers import read_csv_rows
from corpusdb.rendering import unguarded
from corpusdb.senses.inventory import Inventory

FRAME = "<dataframe>"  # used in place of a file name in messages and in `source`
# A spreadsheet may group a number's digits, or give it decimal places.
_WHOLE_NUMBER = re.compile(r"(\d{1,18}|[1-9]\d{0,2}(?:[,.'’\s]\d{3}){1,5})(?:[.,]0{1,2})?", re.ASCII)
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
    note: str
    annotator: str


def read_sheet(inventory: Inventory, sheet: Any, encoding: str, sense: str | None = None) -> Iterator[SheetRow]:
    """Yield the rows of a spreadsheet or data frame of labels, with sense names matched to the saved ones.

    If `sense` is given, every row gets that sense.
    """
    meanings, place = {"": ""}, sheet if isinstance(sheet, Path) else FRAME
    needed = ["position", "sense"] if sense is None else ["position"]

    def as_sense(cell: str, line: int) -> str:
        if cell not in meanings:
            name = _as_typed(cell)
            if re.fullmatch(r"\d+[.,]0+", name) and name not in inventory.senses:
                name = re.split("[.,]", name)[0]
            meanings[cell] = inventory.meaning(name, *meanings.values())
            if not meanings[cell].isprintable():
                raise InputError(place, line, f"{cell!r} cannot name a sense. Use printable characters.")
        return meanings[cell]

    for line, row in read_csv_rows(sheet, needed, encoding):
        cell = " ".join(row["position"].split()).lstrip("'")
        given = as_sense(row["sense"], line) if sense is None else sense
        note = _as_typed(row.get("note", row.get("notes", "")))
        annotator = " ".join(_as_typed(row.get("annotator", "")).split())
        if position := _WHOLE_NUMBER.fullmatch(cell):
            suggested = as_sense(row["suggested"], line) if "suggested" in row else None
            left, right = (_FORMULA_ERROR.sub("", row.get(side, "")) for side in ("left", "right"))
            yield SheetRow(line, int(re.sub(r"\D", "", position[1])), given, suggested, left, right, note, annotator)
        elif given or note:
            raise InputError(place, line, f"the position is {cell!r}. It must be the whole number that was exported.")


def _as_typed(cell: str) -> str:
    """A cell's text, without the apostrophe that keeps a spreadsheet from taking it for a formula or a number."""
    return re.sub(r"^'(?=\d)", "", unguarded(cell.strip()))
