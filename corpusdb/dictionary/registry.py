"""The dictionary formats: how each is recognised, read and written."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TextIO

from corpusdb.dictionary.formats import dmlex, lift, sheet, tei, wiktextract, wn_lmf
from corpusdb.dictionary.formats.templated import template_writer
from corpusdb.dictionary.model import Entry, LeftOut, Title
from corpusdb.readers.source import Source

Reader = Callable[[Source, LeftOut], Iterator[Entry]]
Writer = Callable[[Iterable[Entry], Title, TextIO], None]
_NOT_SHEETS = (".json", ".jsonl", ".xml", ".lift", ".md")
_PROLOGUE = r"(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>\s*)*+<(?:\w+:)?"


@dataclass(frozen=True)
class Format:
    """One format of dictionaries.

    start:  a regular expression that matches the start of a file that can be read.
    ending: the ending of the name of a file that is written.
    lacks:  what it has no place for.
    """

    name: str
    start: str = ""
    read: Reader | None = None
    ending: str = ""
    write: Writer | None = None
    lacks: str = ""


FORMATS = [
    Format(
        "DMLex",
        r'(?=[\[{])(?!.*"(?:word|lang_code|glosses)"\s*:).*?"(?:headword|langCode|entries)"\s*:',
        dmlex.read,
        ".json",
        dmlex.write,
        "notes, status, frequencies, patterns, collocates, or headwords of a second language",
    ),
    Format("Wiktextract's JSON Lines", r'[\[{].*?"(?:word|lang_code|glosses|redirect)"\s*:', wiktextract.read),
    Format("TEI Lex-0", rf"{_PROLOGUE}(?:TEI|teiCorpus|entry)\b", tei.read, ".xml", template_writer(".xml")),
    Format("LIFT", rf"{_PROLOGUE}lift\b", lift.read, ".lift", template_writer(".lift")),
    Format("WN-LMF", rf"{_PROLOGUE}LexicalResource\b", wn_lmf.read),
    Format("a sheet", r"(?![<{]|\[\s*\{)", sheet.read, ".csv", sheet.write),
    Format("Markdown", ending=".md", write=template_writer(".md")),
    Format("HTML", ending=".html", write=template_writer(".html")),
]


def reader_of(source: Source) -> tuple[str, Reader]:
    """The name and the reader of a file's format, which is told from its content."""
    if source.suffix in (".zip", ".tar", ".tgz"):
        raise source.error(None, "this is an archive. Unpack it, and import the dictionary's own file.")
    for format in FORMATS:
        if format.read is sheet.read and source.suffix in _NOT_SHEETS and source.head_text:
            continue
        if format.read and re.match(format.start, source.head_text, re.DOTALL):
            return format.name, format.read
    names = ", ".join(format.name for format in FORMATS if format.read)
    raise source.error(None, f"this is not a dictionary in a format that can be read: {names}. DMLex must be JSON.")
