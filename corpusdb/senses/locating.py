"""Check a sheet's rows against the corpus text at their positions, and find the lines that have moved."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from corpusdb.errors import InputError
from corpusdb.progress import log
from corpusdb.senses.sheets import SheetRow

# A row is compared with the corpus by this many letters on each side. Spreadsheets change digits, quotation marks and
# letters that their encoding lacks, so the letters need only be much alike.
_LETTERS = 40
_MIN_LIKENESS = 0.8


class Line(NamedTuple):
    """An occurrence's left and right text, with its current sense labels, which present_labels.sql explains."""

    left: str
    right: str
    sense: str
    origin: str | None
    own_sense: str | None
    own_source: str | None
    others: list[str]
    is_ruled: bool
    is_disputed: bool


def located(
    rows: list[SheetRow], lines_at: Callable[[Sequence[int] | None], Mapping[int, Line]], target: str, sheet: object
) -> list[SheetRow]:
    """Return a spreadsheet's rows, with new positions for lines that moved. Text unlike the corpus's is an error.

    lines_at:      gives the occurrences at some positions, or with None all of them.
    target, sheet: their names, for messages.
    """
    if not rows:
        raise InputError(sheet, None, "there are no lines. Write some with `corpusdb senses --export`.")
    lines = lines_at([row.position for row in rows])
    if missing := [row for row in rows if row.position not in lines]:
        # A text that is read again gets new positions, so these rows are sought by their words.
        in_place, lines = [row for row in rows if row.position in lines], lines_at(None)
        free = lines.keys() - {row.position for row in in_place}
        if moved := _moved(missing, {position: lines[position] for position in free}):
            log.warning("The text of %s lines has moved or gone. %s were found again.", len(missing), len(moved))
            rows = in_place + moved
    for row in rows:
        if row.position not in lines:
            cause = f"{target} is not at position {row.position}. Is this file for another word or corpus?"
            raise InputError(sheet, row.line, cause)
        if not has_text(lines[row.position], row.left, row.right):
            raise InputError(
                sheet,
                row.line,
                f"this row's text is not at position {row.position}. Was one column sorted without the others? "
                "Undo that in the spreadsheet, or export a new sheet.",
            )
    return rows


def has_text(line: Line, left: str, right: str) -> bool:
    """Whether `left` and `right` closely match this occurrence's context, as far as the shorter text goes."""
    pairs = zip(_letters(line.left, line.right), _letters(left, right), strict=True)
    ours, theirs = (" ".join(sides) for sides in zip(*((a[: len(b)], b[: len(a)]) for a, b in pairs), strict=True))
    return ours == theirs or SequenceMatcher(None, ours, theirs).ratio() >= _MIN_LIKENESS


def _moved(rows: list[SheetRow], lines: Mapping[int, Line]) -> list[SheetRow]:
    """The rows whose text is still in the corpus, at their new positions. Repeated lines are paired in order."""
    places = defaultdict(list)
    for position in sorted(lines, reverse=True):
        places[_letters(lines[position].left, lines[position].right)].append(position)
    moved = []
    for row in sorted(rows, key=lambda row: row.position):
        if any(text := _letters(row.left, row.right)) and places[text]:
            moved.append(replace(row, position=places[text].pop()))
    return moved


def _letters(left: str, right: str) -> tuple[str, str]:
    """The letters of a left and a right context, from the occurrence outwards, without case or accents."""
    before, after = (re.sub(r"[\W\d_]", "", unicodedata.normalize("NFKD", side.casefold())) for side in (left, right))
    return before[::-1][:_LETTERS], after[:_LETTERS]
