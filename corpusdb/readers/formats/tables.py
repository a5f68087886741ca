"""CSV files, TSV files and workbooks: a document in each row."""

import logging
import re
from collections.abc import Iterator
from itertools import chain, islice

from corpusdb.readers.batching import Document
from corpusdb.readers.column_types import MISSING, is_number_or_date
from corpusdb.readers.formats.cells import cell_text
from corpusdb.readers.formats.examples import EXAMPLE_NAMES, are_examples, read_examples
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.records import NO_TEXT_NOTE, TEXT_NAMES, choose_text_column, find_column
from corpusdb.readers.sheets import SheetRows, sheets_of
from corpusdb.readers.source import Source

_HEADER = re.compile(r"""(?:"?[\w -]{0,30}"?([,;\t]))*+"?[\w -]{0,30}"?""")
_NOT_TEXT = {*MISSING, "", "true", "false"}


def is_table(source: Source) -> bool:
    """Whether the file has a header row that names a text column. Excel saves tab-separated tables as .txt."""
    for number, line in enumerate(source.head_text[:3000].split("\n", 10)[:-1]):
        if ("text" in line.lower() or "sense" in line.lower()) and (header := _HEADER.fullmatch(line)) and header[1]:
            names = {name.strip('" ').lower() for name in line.split(header[1])}
            # Prose has commas too, with a space after them.
            is_plain = header[1] == "\t" or (number == 0 and ", " not in line)
            if {"sentence", "sense"} <= names or ("text" in names and is_plain):
                return True
    return False


def read_tables(source: Source, options: ReadOptions) -> Iterator[Document]:
    wanted = {options.text_column.strip().lower()} if options.text_column else {*TEXT_NAMES}
    sheets = sheets_of(source, {*wanted, *EXAMPLE_NAMES})
    chosen = [sheet for sheet in sheets if wanted & {name.lower() for name in sheet.names}] or sheets[:1]
    for sheet in sheets:
        if sheet not in chosen:
            source.note(f"the sheet {sheet.title} was not read, as it has no column of text.", level=logging.WARNING)
        elif are_examples(sheet.names, options):
            stem = f"{source.stem}.{sheet.title}" if len(chosen) > 1 else source.stem
            yield from read_examples(source.name, stem, sheet.line, sheet.names, sheet.records(), options)
        else:
            yield from _rows(source, sheet, options, {"sheet": sheet.title} if len(chosen) > 1 else {})


def _rows(source: Source, sheet: SheetRows, options: ReadOptions, shared: dict[str, str | None]) -> Iterator[Document]:
    records = (record for _, record in sheet.records())
    sample = list(islice(records, 100))
    textual = [name for name in sheet.names if not sample or any(_is_text(record[name]) for record in sample)]
    text_column = choose_text_column(source.name, sheet.line, sheet.names, textual, options)
    if not options.text_column and (len(text_column.split()) > 2 or text_column.endswith((".", "!", "?"))):
        raise source.error(
            sheet.line,
            f"the first row does not look like a header. Add one that names a text column, or, if {text_column[:40]!r} "
            "is a column's name, give it with --text-column.",
        )
    if not options.text_column and text_column.lower() not in TEXT_NAMES:
        source.note(f"the column {text_column} is read as the text.")
    id_column = find_column(sheet.names, "id")
    for record in chain(sample, records):
        name = record[id_column].strip() if id_column else None
        text = record.pop(text_column).strip()
        if text := text if options.is_verbatim else cell_text(text):
            yield Document(source.name, name or None, text, shared | record)
        else:
            source.note(NO_TEXT_NOTE)


def _is_text(cell: str) -> bool:
    return len(cell) > 40 or not (cell.strip().lower() in _NOT_TEXT or is_number_or_date(cell))
