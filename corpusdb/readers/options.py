"""How to read, and the limits past which a reader refuses."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from corpusdb.errors import CorpusdbError

FORMATS = ("text", "wiki", "jsonl", "csv", "tsv", "parquet", "conllu", "vrt", "senseval", "examples")
DOCUMENT_UNITS = ("file", "paragraph", "line")

# A document, and so a line, is held in memory whole.
MAX_DOCUMENT_CHARACTERS = 2**30
MAX_DOCUMENT_TOKENS = 200_000_000
MAX_NESTING = 100


@dataclass(frozen=True)
class ReadOptions:
    """input_format: one of FORMATS, or None to tell it from each file.
    key:          a Senseval key file.
    text_column:  the column of a table that holds the text.
    columns:      the names of the token columns of a VRT file.
    document_per: what makes a document of plain text, one of DOCUMENT_UNITS.
    batch_bytes:  a batch is yielded once about this much source text is held.
    """

    input_format: str | None = None
    encoding: str = "utf-8"
    key: Path | None = None
    text_column: str | None = None
    columns: Sequence[str] | None = None
    document_per: str = "file"
    batch_bytes: int = 16_000_000

    def __post_init__(self) -> None:
        if self.input_format not in (None, *FORMATS):
            raise CorpusdbError(f"--input-format is one of {', '.join(FORMATS)}, not {self.input_format!r}.")
        if self.document_per not in DOCUMENT_UNITS:
            raise CorpusdbError(f"--document-per is one of {', '.join(DOCUMENT_UNITS)}, not {self.document_per!r}.")
        codec_name(self.encoding)


def codec_name(encoding: str) -> str:
    """Python's name for an encoding. UTF-8 may start with a byte order mark."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise CorpusdbError(f"{encoding!r} is not a known encoding. Try utf-8, utf-16, cp1252 or latin-1.") from None
    name = codecs.lookup(encoding).name
    return "utf-8-sig" if name == "utf-8" else name
