"""One open file: decompressed, decoded, and served in blocks of whole lines."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from corpusdb.errors import InputError
from corpusdb.readers.files import STDIN, stem_of, suffix_of
from corpusdb.readers.options import MAX_DOCUMENT_CHARACTERS, codec_name

BLOCK_BYTES = 4_000_000
_HEAD_BYTES = 65_536
_DECOMPRESSORS: list[tuple[re.Pattern[bytes], Callable[[Any], Any]]] = [
    (re.compile(rb"\x1f\x8b"), gzip.open),
    (re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P)"), bz2.open),
    (re.compile(rb"\xfd7zXZ"), lzma.open),
]
_BINARY_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office file",
    b"\xd0\xcf\x11\xe0": "an Office file",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\x28\xb5\x2f\xfd": "a zstd archive",
}


class Block(NamedTuple):
    """Whole lines of text, and the number of the first."""

    line: int
    text: str

    def line_at(self, offset: int) -> int:
        return self.line + self.text.count("\n", 0, offset)


class Source:
    """A file that is read once, from its start. `head` is its first bytes, for telling its format."""

    def __init__(self, path: Path, stream: Any, encoding: str, block_bytes: int, is_plain_file: bool) -> None:
        self.path, self.stream, self.encoding, self.block_bytes = path, stream, encoding, block_bytes
        self.is_plain_file = is_plain_file
        self.name = "<stdin>" if path == STDIN else _printable(str(path))
        self.stem = "stdin" if path == STDIN else _printable(stem_of(path))
        self.suffix = suffix_of(path)
        self.head = self.read_bytes(_HEAD_BYTES)

    def error(self, line: int | None, cause: str) -> InputError:
        return InputError(self.name, line, cause)

    def read_bytes(self, size: int = -1) -> bytes:
        try:
            return self.stream.read(size)
        except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
            raise self.error(None, f"the file is cut short or damaged ({error}). Copy or download it again.") from error

    def head_text(self) -> str:
        """The start of the text. Bad bytes are reported later, with their line."""
        text = self.head.decode(codec_name(self.encoding), errors="replace")
        return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")

    def blocks(self, errors: str = "strict") -> Iterator[Block]:
        """The text, with every line ending as a line feed. U+2028 and U+0085 do not end a line."""
        self._refuse_binary()
        codec = codec_name(self.encoding)
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(codec)(errors), translate=True)
        line, held, held_size = 1, list[str](), 0
        for data in self._byte_blocks():
            try:
                text = decoder.decode(data, final=not data)
            except UnicodeError as error:
                raise self._decoding_error(error, line) from error
            # Files joined with `cat` have a byte order mark at the start of each part.
            text = text.replace("\ufeff", "")
            end = text.rfind("\n") + 1
            if end or not data:
                end = end if data else len(text)
                if whole_lines := "".join([*held, text[:end]]):
                    yield Block(line, whole_lines)
                line += whole_lines.count("\n")
                held, held_size = [], 0
            held.append(text[end:])
            held_size += len(held[-1])
            if held_size > MAX_DOCUMENT_CHARACTERS:
                raise self.error(line, "this line is longer than the limit of 1 GiB. Break it into shorter lines.")

    def chunks(self, last_boundary: Callable[[str], int | None], advice: str) -> Iterator[Block]:
        """Blocks that hold whole records. `last_boundary` finds the last place where a block may be cut."""
        line, held, held_size = 1, list[str](), 0
        for block in self.blocks():
            cut = last_boundary(block.text)
            if cut is not None:
                if text := "".join([*held, block.text[:cut]]):
                    yield Block(line, text)
                line, held, held_size = block.line_at(cut), [], 0
            held.append(block.text[cut:])
            held_size += len(held[-1])
            if held_size > MAX_DOCUMENT_CHARACTERS:
                raise self.too_long(line, advice)
        if text := "".join(held):
            yield Block(line, text)

    def lines(self, errors: str = "strict") -> Iterator[tuple[int, str]]:
        """Each line's number and text, without its ending."""
        for block in self.blocks(errors):
            yield from enumerate(block.text.removesuffix("\n").split("\n"), block.line)

    def too_long(self, line: int | None, advice: str) -> InputError:
        return self.error(line, f"this document is longer than the limit of 1 GiB of text. {advice}")

    def _byte_blocks(self) -> Iterator[bytes]:
        """The bytes, and then b"" to mark their end."""
        for start in range(0, len(self.head), self.block_bytes):
            yield self.head[start : start + self.block_bytes]
        while len(self.head) == _HEAD_BYTES and (data := self.read_bytes(self.block_bytes)):
            yield data
        yield b""

    def _refuse_binary(self) -> None:
        for signature, kind in _BINARY_SIGNATURES.items():
            if self.head.startswith(signature):
                raise self.error(None, f"this is {kind}, not text. Unpack it or save it as plain text first.")
        if codec_name(self.encoding).startswith(("utf-16", "utf-32")):
            return
        if self.head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise self.error(1, "this file is in UTF-16. Pass --encoding utf-16, or save it as UTF-8.")
        # Fixed-width exports leave a stray zero byte here and there.
        if self.head.count(0) > 1 + len(self.head) // 100:
            raise self.error(
                None,
                "this is a binary file, not text (it holds zero bytes). If it is UTF-16, pass --encoding utf-16-le.",
            )

    def _decoding_error(self, error: UnicodeError, line: int) -> InputError:
        if isinstance(error, UnicodeDecodeError):
            before = error.object[: error.start].decode(
                error.encoding if "utf" in error.encoding else "latin-1", "replace"
            )
            line += len(re.findall(r"\r\n?|\n", before))
        return self.error(
            line,
            f"the text is not valid {self.encoding}. Name the file's encoding with --encoding "
            "(Windows and Excel often write cp1252), or save it as UTF-8.",
        )


def _printable(name: str) -> str:
    """A file's name may hold bytes that are not UTF-8, which Arrow cannot store."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")


class _MeteredFile(io.RawIOBase):
    """Reports the bytes taken from a file, before they are decompressed."""

    def __init__(self, file: Any, on_progress: Callable[[int], None]) -> None:
        self.file, self.on_progress = file, on_progress

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self.file.readinto(buffer):
            self.on_progress(size)
        return size


@contextmanager
def open_source(
    path: str | Path,
    encoding: str = "utf-8",
    on_progress: Callable[[int], None] = lambda size: None,
    block_bytes: int = BLOCK_BYTES,
) -> Iterator[Source]:
    """Open a file, or standard input for `-`. Compression is told from the first bytes."""
    path = Path(path)
    with ExitStack() as stack:
        try:
            file = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
            stream: Any = io.BufferedReader(_MeteredFile(file, on_progress))
            signature = stream.peek(10)
        except OSError as error:
            raise InputError(path, None, f"cannot be read: {error.strerror}.") from error
        is_plain_file = path != STDIN and file.seekable()
        for pattern, decompress in _DECOMPRESSORS:
            if pattern.match(signature):
                stream, is_plain_file = stack.enter_context(decompress(stream)), False
        yield Source(path, stream, encoding, max(1, block_bytes), is_plain_file)
        # Parquet is read by seeking, past the meter.
        if is_plain_file and (unreported := os.fstat(file.fileno()).st_size - file.tell()) > 0:
            on_progress(unreported)


def read_lines(path: str | Path, encoding: str = "utf-8", errors: str = "strict") -> Iterator[tuple[int, str]]:
    """Each line of a text file with its number, without its ending. Any fault is an InputError."""
    with open_source(path, encoding) as source:
        yield from source.lines(errors)
