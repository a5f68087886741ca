"""CSV and TSV as spreadsheets and people save them: any common separator, a title above the header, empty rows."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from corpusdb.readers.columns import free_names
from corpusdb.readers.options import MAX_DOCUMENT_LIMIT
from corpusdb.readers.source import Source

Row = tuple[int, list[str]]

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
_SAMPLE_LINES = 200
# A quotation mark that is a token of a tokenised sentence has a space after it.
_QUOTED = re.compile(r'"(?!\s)(?:[^"]|"")*+"')


def read_table(source: Source, expected: Collection[str], is_quoted: bool = True) -> tuple[Row, Iterator[Row]]:
    """Read a CSV or TSV file. Returns its header (empty for an empty file) and its rows, all of one width.

    Without `is_quoted`, the cells of a tab-separated file keep their quotation marks and spaces.
    """
    # The csv module refuses cells of over 128 kB until it is told otherwise.
    csv.field_size_limit(MAX_DOCUMENT_LIMIT)
    lines = source.lines()
    sample = list(islice(lines, _SAMPLE_LINES))
    separators = "\t,;|" if source.suffix in (".tsv", ".tab") else _SEPARATORS
    if sample and (hint := _EXCEL_HINT.fullmatch(sample[0][1])):
        separators, sample = hint[1], sample[1:]
    layouts = [(find_header(_sample_rows(sample, separator), expected), separator) for separator in separators]
    (_, (line, header)), separator = max(layouts, key=lambda layout: layout[0][0])
    if not header:
        return (line, []), iter([])
    if len(header) == 1:
        # People often leave commas unquoted in a table of one column, so its lines are not split.
        separator = _NO_SEPARATOR
    lines = (numbered for numbered in chain(sample, lines) if numbered[0] >= line)
    is_literal = separator == "\t" and not is_quoted
    rows = ((line, text.split("\t")) for line, text in lines) if is_literal else _records(source, lines, separator)
    _, header = next(rows)
    return (line, free_names(header, ())), body_rows(source, rows, header)


def unquoted(cell: str) -> str:
    """A cell without the quotation marks that a spreadsheet puts around it."""
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def _sample_rows(sample: list[tuple[int, str]], separator: str) -> list[Row]:
    reader = csv.reader((text + "\n" for _, text in sample), delimiter=separator, skipinitialspace=True)
    rows, consumed = [], 0
    with suppress(csv.Error):
        for cells in reader:
            if _filled(cells):
                rows.append((sample[consumed][0], cells))
            consumed = reader.line_num
    return rows


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def find_header(rows: list[Row], expected: Collection[str]) -> tuple[tuple[float, ...], Row]:
    """The likeliest header among rows split at one separator, and a rank to compare it with other separators'."""
    if not rows:
        return (), (1, [])
    usual_width = Counter(len(cells) for _, cells in reversed(rows)).most_common(1)[0][0]
    candidates, fullest_title, under_prose = [], 0, True
    for index, (line, cells) in enumerate(rows[:30]):
        names = len({cell.strip().lower() for cell in cells}.intersection(expected))
        # A header has more filled cells than any title above it, unless the titles are prose or a gap follows them.
        follows_gap = index > 0 and line > rows[index - 1][0] + 1 + "".join(rows[index - 1][1]).count("\n")
        fits = sum(len(below) == len(cells) for _, below in rows[index:]) / len(rows[index:])
        is_wide = _filled(cells) > 1 and fits > 0.5
        if names and (_filled(cells) > fullest_title or follows_gap or under_prose or names > 1):
            candidates.append(((1, is_wide, names, -line, len(cells)), (line, cells)))
        elif len(cells) >= usual_width and 2 * (_filled(cells) + (not cells[0])) > usual_width:
            candidates.append(((0, is_wide, 0, -line, len(cells)), (line, cells)))
        fullest_title = max(fullest_title, _filled(cells))
        under_prose &= not names and index < 3 and any(" " in cell.strip() or cell.isdigit() for cell in cells)
    return max(candidates, key=lambda candidate: candidate[0], default=((0,), rows[0]))


def _records(source: Source, lines: Iterable[tuple[int, str]], separator: str) -> Iterator[Row]:
    """Split lines into cells. A record takes several lines where a quoted cell has line breaks."""
    remaining = iter(lines)
    returned: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def take() -> Iterator[str]:
        while numbered := (returned.popleft() if returned else next(remaining, None)):
            taken.append(numbered)
            yield numbered[1] + "\n"

    reader, width = None, 0
    while True:
        reader = reader or csv.reader(take(), delimiter=separator, skipinitialspace=True, strict=True)
        taken.clear()
        try:
            cells = next(reader, None)
            if cells is None:
                return
            # Lines that each have all their tabs are rows, though one opens a quotation and another ends it.
            if len(taken) == 1 or separator != "\t" or not _are_rows(taken, width):
                width = width or len(cells)
                yield taken[0][0], cells
                continue
        except csv.Error as error:
            if separator not in ("\t", _NO_SEPARATOR):
                cause = f'a quoted cell is not closed properly ({error}). Inside quotes, write " as "".'
                raise source.error(taken[0][0], cause) from error
        # Many programs write tab-separated text with no quoting, so there a quotation mark may be just that.
        yield taken[0][0], taken[0][1].split(separator)
        returned.extendleft(reversed(taken[1:]))
        reader = None


def _are_rows(lines: list[tuple[int, str]], width: int) -> bool:
    return all(text.count("\t") + 1 == width for _, text in lines if text)


def _further_headers(rows: list[list[str]]) -> int:
    """How many of the two rows under a header describe the columns, as in files from Orange and Qualtrics."""
    second, third = ([cell.strip() for cell in cells if cell.strip()] for cells in [*rows, [], []][:2])
    if third and all(cell.startswith('{"ImportId"') for cell in third):
        return 2
    kinds = [cell for cell in second if cell in ("string", "discrete", "continuous", "time", "s", "d", "c", "t")]
    has_flags = all(
        re.fullmatch(r"class|meta|ignore|weight|[cmiw]|[\w-]+=.*", flag) for flag in " ".join(third).split()
    )
    if {"string", "s"} & {*kinds} and third and has_flags:
        return 2
    return int("string" in kinds and len(kinds) > 1)  # its row of flags may be empty


def body_rows(source: Source, rows: Iterator[Row], header: list[str]) -> Iterator[Row]:
    """Yield the non-empty rows under a header, padded to its width. A row with extra cells is an error."""
    width, first = len(header), list(islice((row for row in rows if _filled(row[1])), 2))
    for line, cells in chain(first[_further_headers([cells for _, cells in first]) :], rows):
        if len(cells) > width and _filled(cells[width:]):
            raise source.error(
                line,
                f"this row has {len(cells)} cells and the header has {width}. Quote any cell that holds a separator.",
            )
        # Files joined with `cat` repeat their header.
        if "".join(cells).strip() and (cells != header or width == 1):
            yield line, cells[:width] + [""] * (width - len(cells))
