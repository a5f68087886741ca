"""The dictionary formats, and how to tell which one a file has."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from corpusdb.dictionary.formats import sheet
from corpusdb.dictionary.model import Entry, LeftOut
from corpusdb.readers.source import Source


@dataclass(frozen=True)
class Format:
    name: str
    read: Callable[[Source, LeftOut], Iterator[Entry]]


SHEET = Format("a sheet", sheet.read)


def format_of(source: Source) -> Format:
    return SHEET
