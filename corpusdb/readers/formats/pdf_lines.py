"""The lines of a PDF's page, with what the places and sizes of their glyphs say about layout."""

import re
from ctypes import c_double
from functools import cache
from math import hypot
from statistics import median
from typing import Any, NamedTuple

from corpusdb.errors import import_extra
from corpusdb.readers.layout import ACCENTS, DROP_CAP, RAISED, accented

_NOTE_SIGN = re.compile(r"(?<=\S)(?:(?:\r\n| )?(?P<sign>(?<!\d)\d{1,3}(?:,\d{1,3})*(?!\d)|[*†‡]+)|(?<=\d{4})\d{1,3}\b)")
_INITIAL = re.compile(r"\b(\w)(?:\s++|(?=\w))")
_SPACED_LETTERS = re.compile(r"(?<!\w)\w(?: \w\b){2,}")
_ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
_LINE = re.compile(r"[^\r\n]+")


class Line(NamedTuple):
    """A line's text, the height on the page of its first and last character, and the size of its type."""

    text: str
    top: float
    bottom: float
    size: float


class _Box(NamedTuple):
    """Where a glyph stands: `bottom` is its baseline, and `height` the size of its type."""

    left: float
    right: float
    bottom: float
    height: float

    @property
    def top(self) -> float:
        return self.bottom + self.height


def _box(layer: Any, index: int) -> _Box:
    raw = import_extra("pypdfium2.raw", "documents")
    left, _, right, _ = layer.get_charbox(index, loose=True)
    x, y, matrix = c_double(), c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(layer, index, x, y)
    raw.FPDFText_GetMatrix(layer, index, matrix)
    return _Box(left, right, y.value, raw.FPDFText_GetFontSize(layer, index) * hypot(matrix.c, matrix.d))


def page_lines(layer: Any) -> list[Line]:
    """The lines of a page's text layer, as PDFium gives it."""
    page = _Page(layer)
    page.mark_raised_signs()
    page.mark_drop_capitals()
    page.join_accents()
    page.widen_word_spaces()
    return page.lines()


class _Page:
    """`written` has, for each character of `text`, what is to stand in its place."""

    def __init__(self, layer: Any) -> None:
        self.text, last = layer.get_text_range(errors="replace"), layer.count_chars() - 1
        self.written = list(self.text)
        self.box = cache(lambda index: _box(layer, max(0, min(index, last))))
        self.off_the_line: set[int] = set()

    def mark_raised_signs(self) -> None:
        for found in _NOTE_SIGN.finditer(self.text):
            start, end = found.span("sign" if found["sign"] else 0)
            base, sign = self.box(found.start() - 1), self.box(start)
            if sign.height < 0.85 * base.height and base.bottom + 0.15 * base.height < sign.bottom < base.top:
                self._erase(found.start(), start)  # PDFium may take the step up for a space or a new line
                self.written[start] = RAISED + self.written[start]
                self.written[end - 1] += RAISED
                self.off_the_line.update(range(found.start(), end))
                following = end + 2 + (self.text[end + 2 : end + 3] == " ")
                if self.text[end : end + 2] == "\r\n" and abs(self.box(following).bottom - base.bottom) < 1:
                    self.written[end : end + 2] = " " if self.text[end + 2 : end + 3].isalnum() else "", ""

    def mark_drop_capitals(self) -> None:
        """Put each drop capital before the highest line beside it. It may have been drawn before any of them."""
        starts = [line.start() for line in re.finditer(r"(?m)^\w", self.text)]
        for found in _INITIAL.finditer(self.text):
            if not found[1].isupper() or found.end() == len(self.text):
                continue
            capital = self.box(found.start())
            if capital.height <= 1.7 * self.box(found.end()).height:
                continue
            beside = [
                at
                for at in [found.end(), *starts]
                if capital.bottom - 1 < (box := self.box(at)).bottom < capital.top
                and capital.left < box.left < capital.right + box.height
            ]
            if beside:
                first = max(beside, key=lambda at: self.box(at).bottom)
                self._erase(*found.span())
                self.written[first] = found[1] + DROP_CAP + self.written[first]

    def join_accents(self) -> None:
        for found in _ACCENT.finditer(self.text):
            at, accent = found.start(), self.box(found.start())
            middle = (accent.left + accent.right) / 2
            for place in (at + 1, at - 1, at + 2, at - 2):
                letter = self.text[place : place + 1]
                if letter.isalpha() and letter not in ACCENTS and self.box(place).left < middle < self.box(place).right:
                    self.written[place] = accented(self.written[place], found[0])
                    self._erase(min(at, place + 1), max(at + 1, place))
                    break

    def widen_word_spaces(self) -> None:
        """Double the spaces between letter-spaced words, which only their width tells from those between letters."""
        for run in _SPACED_LETTERS.finditer(self.text):
            spaces = range(run.start() + 1, run.end(), 2)
            widths = [self.box(space + 1).left - self.box(space - 1).right for space in spaces]
            for space, width in zip(spaces, widths, strict=True):
                if width > 1.4 * min(widths) + 0.5 and run[0].lower() != run[0].upper():
                    self.written[space] *= 2

    def lines(self) -> list[Line]:
        # The text as it was, but without the line breaks that have been erased.
        kept = "".join(old if new.strip(" ") else " " for old, new in zip(self.text, self.written, strict=True))
        lines = []
        for found in _LINE.finditer(kept):
            start, end = found.span()
            if text := "".join(self.written[start:end]).strip():
                glyphs = [at for at in range(start, end) if kept[at] != " " and at not in self.off_the_line] or [start]
                first, last = glyphs[0], glyphs[-1]
                size = median(self.box(at).height for at in (first, glyphs[len(glyphs) // 2], last))
                lines.append(Line(text, self.box(first).bottom, self.box(last).bottom, size))
        return lines

    def _erase(self, start: int, end: int) -> None:
        self.written[start:end] = [""] * (end - start)
