"""Data sets that mark a word by character offsets: DWUG's uses.csv and SemCor-WSI. Each row is a document."""

import re
from collections.abc import Iterator

from corpusdb.readers.batching import Document, InstanceRow
from corpusdb.readers.csv_rows import unquoted
from corpusdb.readers.keys import Key
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.records import NO_TEXT_NOTE
from corpusdb.readers.sheets import sheets_of
from corpusdb.readers.source import Source

_SPAN = re.compile(r"[(\[]?\s*([0-9]{1,9})\s*[:,]\s*([0-9]{1,9})\s*[)\]]?")
# The text comes first.
_DWUG_COLUMNS = ("context", "lemma", "identifier", "indexes_target_token")
_SEMCOR_COLUMNS = ("sentence", "lemma", "lexsn", "pos", "position")
_WORDNET_TAGS = {"j": "a"}


def read_dwug(source: Source, options: ReadOptions, key: Key | None = None) -> Iterator[Document]:
    if source.head_text.split()[:2] == ["identifier", "cluster"]:
        raise source.unread("these are DWUG's clusters. To label the uses with them, give their folder with --key.")
    for line, row in _records(source, _DWUG_COLUMNS, is_quoted=False):
        text, lemma, name, span = (row.pop(column) for column in _DWUG_COLUMNS)
        lemma, name = unquoted(lemma).strip(), unquoted(name).strip()
        text, start, end = _marked(source, line, text, span)
        instance = InstanceRow(start, end, lemma, name, key.senses(lemma, name) if key else {}, str(key and key.path))
        kept = {name: unquoted(value) for name, value in row.items() if not name.startswith(("context_", "indexes_"))}
        yield Document(source.name, name, text, {"lemma": lemma, **kept}, instance)


def read_semcor(source: Source, options: ReadOptions) -> Iterator[Document]:
    for number, (line, row) in enumerate(_records(source, _SEMCOR_COLUMNS), 1):
        text, start, end = _marked(source, line, row.pop("sentence"), row.pop("position"))
        lemma, tag = row.pop("lemma").strip().lower(), row["pos"].strip()[:1].lower()
        item, name = f"{lemma}.{_WORDNET_TAGS.get(tag, tag)}", f"{source.stem}.{number}"
        senses = dict.fromkeys(filter(None, row.pop("lexsn").strip().split(";")), 1.0)
        row.pop("wnsn", None)  # the same sense by its number
        instance = InstanceRow(start, end, lemma, name, senses, source.name, item)
        yield Document(source.name, name, text, {"item": item, **row}, instance, "en")


def _records(source: Source, needed: tuple[str, ...], is_quoted: bool = True) -> Iterator[tuple[int, dict[str, str]]]:
    for sheet in sheets_of(source, needed, is_quoted):
        names = [unquoted(name).lower().replace(" ", "_") for name in sheet.names]
        if missing := [name for name in needed if name not in names]:
            raise source.error(sheet.line, f"there is no column named {missing[0]}.")
        for line, row in sheet._replace(names=names).records():
            if row[needed[0]].strip():
                yield line, row
            else:
                source.note(NO_TEXT_NOTE)


def _marked(source: Source, line: int, cell: str, span: str) -> tuple[str, int, int]:
    """A cell's text, and its target word's start and end. The cell is unquoted if the span then fits better."""
    if not (numbers := _SPAN.fullmatch(unquoted(span).strip())):
        raise source.error(line, f"{span[:40]!r} is not a span of characters, such as 4:8 or (4, 8).")
    start, end = map(int, numbers.groups())
    text = min(cell, unquoted(cell), key=lambda text: _cuts_words(text, start, end))
    if end > len(text) or not text[start:end].strip():
        raise source.error(line, f"there is no word at characters {start} to {end} of this text.")
    indent = len(text) - len(text.lstrip())
    return text.strip(), max(start - indent, 0), end - indent


def _cuts_words(text: str, start: int, end: int) -> int:
    inside = text[start:end]
    edges = [text[start - 1 : start].isalpha(), text[end : end + 1].isalpha(), not inside[:1].isalpha()]
    return sum(edges) + (not inside[-1:].isalpha())
