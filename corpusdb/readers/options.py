"""How to read, and the limits past which a reader refuses."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol, get_args

from corpusdb.errors import CorpusdbError, check_choice
from corpusdb.readers.registry import FORMATS

DocumentUnit = Literal["file", "paragraph", "line"]
DateOrder = Literal["day-first", "month-first"]

# A document, and so a line, is held in memory whole. Its limit grows with --memory, from the first to the second.
MIN_DOCUMENT_LIMIT, MAX_DOCUMENT_LIMIT = 2**27, 2**30
MAX_DOCUMENT_TOKENS = 200_000_000
# A tree of tags takes about ten times the memory of its text.
MAX_MARKUP_CHARACTERS = 2**28
MAX_NESTING = 100
# An archive may unpack to MAX_EXPANSION times its size, plus FREE_EXPANSION_BYTES. Text shrinks 3 to 30 times.
MAX_EXPANSION = 200
FREE_EXPANSION_BYTES = 100_000_000
MAX_ARCHIVE_DEPTH = 4  # a docx or EPUB file counts as an archive


class DataFrame(Protocol):
    """A table of pandas, polars, Arrow or corpusdb."""

    @property
    def columns(self) -> Any: ...


@dataclass(frozen=True)
class ReadOptions:
    """How to read a set of files.

    input_format: one of FORMATS, or None to tell it from each file.
    encoding:     the encoding of the files that have no byte order mark.
    key:          a Senseval key, or DWUG's clusters.
    text_column:  the column of a table that holds the text.
    columns:      the names of the token columns of vertical or tagged text.
    elements:     for other XML, the names of the elements that hold a `document`, `text`, `sentence` and `token`.
    document_per: what makes a document of running text.
    date_order:   how to read a date such as 01/02/2020.
    is_verbatim:  running text is taken as it is, with its layout and any markup in its cells.
    column_types: the Arrow types of the document columns that the corpus has already, by lower-case name.
    item_targets: the target of each item of a lexical sample that the corpus has already, such as book for book.n.
    batch_bytes:  a batch is yielded once about this much source text is held.
    max_document: the bytes of text that one document or line may have.
    """

    input_format: str | None = None
    encoding: str = "utf-8"
    key: Path | None = None
    text_column: str | None = None
    columns: Sequence[str] | None = None
    elements: Mapping[str, str] | None = None
    document_per: str = "file"
    date_order: str | None = None
    is_verbatim: bool = False
    column_types: Mapping[str, Any] = field(default_factory=dict)
    item_targets: Mapping[str, str] = field(default_factory=dict)
    batch_bytes: int = 16_000_000
    max_document: int = MIN_DOCUMENT_LIMIT

    def __post_init__(self) -> None:
        check_choice("input format", self.input_format or "text", FORMATS)
        check_choice("document unit", self.document_per, get_args(DocumentUnit))
        check_choice("date order", self.date_order or "day-first", get_args(DateOrder))
        check_encoding(self.encoding)


def parse_elements(pairs: Sequence[str]) -> dict[str, str]:
    """Turn the likes of `text=body` into a dict. A name loses its namespace's prefix."""
    found = [
        re.fullmatch(r"\s*(document|text|sentence|token)\s*=\s*(?:[\w.-]+:)?(@?[^\W\d][\w.-]*)\s*", pair)
        for pair in pairs
    ]
    if not all(pair and (pair[1] == "text" or pair[2][0] != "@") for pair in found):
        raise CorpusdbError("Write --elements as document=NAME,text=NAME,sentence=NAME,token=NAME, or some of those.")
    return {pair[1]: pair[2] for pair in found if pair}


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise CorpusdbError(f"{encoding!r} is not a known encoding. Try utf-8, utf-16, cp1252 or latin-1.") from None
