"""One open file: decompressed, decoded, and served in blocks of whole lines."""

import bz2
import codecs
import gzip
import io
import logging
import lzma
import os
import re
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import webencodings

from corpusdb.errors import InputError
from corpusdb.files import upload_folder
from corpusdb.readers.files import STDIN, uncompressed
from corpusdb.readers.notes import Notes, UnreadFileError
from corpusdb.readers.options import (
    FREE_EXPANSION_BYTES,
    MAX_ARCHIVE_DEPTH,
    MAX_DOCUMENT_LIMIT,
    MAX_EXPANSION,
    MIN_DOCUMENT_LIMIT,
    check_encoding,
)

BLOCK_BYTES = 4_000_000
# What the standard library raises on a damaged file.
_DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
_HEAD_BYTES = 65_536
_DECOMPRESSORS: list[tuple[re.Pattern[bytes], Callable[[Any], Any]]] = [
    (re.compile(rb"\x1f\x8b"), gzip.open),
    (re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P)"), bz2.open),
    (re.compile(rb"\xfd7zXZ"), lzma.open),
]


class DecodingError(InputError):
    """Bytes that are not text in the encoding that was assumed."""


class BinaryFileError(UnreadFileError):
    """A file that was opened as text, and is not."""


class Block(NamedTuple):
    """Whole lines of text, and the number of the first."""

    line: int
    text: str

    def line_at(self, offset: int) -> int:
        return self.line + self.text.count("\n", 0, offset)


@dataclass
class _Shared:
    """Settings shared by a file and the files packed in it. `room` is how many more bytes may be unpacked."""

    encoding: str
    block_bytes: int
    notes: Notes
    room: int
    max_document: int


class Source:
    """A file that is read once, from its start. `head` is its first bytes, for telling its format."""

    def __init__(self, path: Path, file: Any, shared: _Shared, depth: int = 0) -> None:
        self.path, self.encoding, self._shared, self._depth = path, shared.encoding, shared, depth
        is_stdin, plain_name = str(path) == "-", uncompressed(path)
        self.name = source_name(path)
        self.stem, self.suffix = "stdin" if is_stdin else printable_name(plain_name.stem), plain_name.suffix.lower()
        self.notes, self.block_bytes, self.is_packed = shared.notes, shared.block_bytes, depth > 0
        self.max_document = shared.max_document
        with self.reporting_damage():
            signature = file.peek(10)
        self._stream = next((opened(file) for pattern, opened in _DECOMPRESSORS if pattern.match(signature)), file)
        self.is_plain_file = self._stream is file and not (depth or is_stdin) and file.seekable()
        self.head = self._read(_HEAD_BYTES)

    def error(self, line: int | None, cause: str) -> InputError:
        return InputError(self.name, line, cause)

    def unread(self, cause: str) -> UnreadFileError:
        return UnreadFileError(self.name, None, cause)

    def too_long(self, line: int | None, advice: str, what: str = "this document") -> InputError:
        more = " More --memory raises the limit." if self.max_document < MAX_DOCUMENT_LIMIT else ""
        return self.error(
            line, f"{what} is longer than the limit of {self.max_document // 2**20:,} MiB. {advice}{more}"
        )

    def note(self, message: str, count: int = 1, level: int = logging.INFO, example: str = "") -> None:
        self.notes.add(self.name, message, count, level, example)

    @contextmanager
    def reporting_damage(self, *others: type[Exception]) -> Iterator[None]:
        """Turn the errors of a damaged file, and `others`, into an InputError."""
        kinds: tuple[type[Exception], ...] = (*_DAMAGE, *others)
        try:
            yield
        except kinds as error:
            raise self.error(None, f"the file is cut short or damaged ({error}). Copy or save it again.") from error

    def member(self, name: str, file: Any) -> "Source":
        """Open a member of this archive as a Source."""
        if self._depth >= MAX_ARCHIVE_DEPTH:
            raise self.error(None, f"archives are nested more than {MAX_ARCHIVE_DEPTH} deep, the limit. Unpack them.")
        return Source(Path(f"{self.name}/{name}"), file, self._shared, self._depth + 1)

    def check_expansion(self, size: int) -> None:
        """Guard against zip bombs: raise if `size` more bytes would pass the archive's limit on expansion."""
        if size > self._shared.room:
            cause = f"the archive unpacks to more than {MAX_EXPANSION} times its size, which is the limit."
            raise self.error(None, f"{cause} If you trust it, unpack it first.")

    @cached_property
    def head_text(self) -> str:
        """The start of the text, from its first character that is not white space. Bad bytes are reported later."""
        with suppress(UnicodeError):  # UTF-16 with no byte order mark
            return self._decoder("replace").decode(self.head, final=True).lstrip("\ufeff \t\n")
        return ""

    def follow_declaration(self, pattern: re.Pattern[str]) -> None:
        """Use the encoding that the file declares, unless the user named one. `pattern` finds it."""
        declared = pattern.search(self.head_text, 0, 4096)
        # A declaration that can be read without a byte order mark is wrong to say UTF-16.
        if declared and codecs.lookup(self.encoding).name == "utf-8" and not declared[1].lower().startswith("utf"):
            if not (known := webencodings.lookup(declared[1])):
                raise self.error(1, f"{declared[1]!r} is not a known encoding. Name the right one with --encoding.")
            self.encoding = known.codec_info.name

    def byte_blocks(self) -> Iterator[bytes]:
        """Yield the file's bytes in blocks, and then b"" to mark the end."""
        size = self.block_bytes
        yield from (self.head[start : start + size] for start in range(0, len(self.head), size))
        while len(self.head) == _HEAD_BYTES and (data := self._read(size)):
            yield data
        yield b""

    @contextmanager
    def seekable(self) -> Iterator[Any]:
        """The bytes as a file, for formats that have an index at their end. A stream is copied to a temporary file."""
        if self.is_plain_file:
            self._stream.seek(0)
            yield self._stream
            return
        with tempfile.TemporaryFile() as copy:
            for data in self.byte_blocks():
                self.check_expansion(0 if self._depth else copy.tell())
                copy.write(data)
            copy.seek(0)
            yield copy

    def blocks(self, errors: str = "strict") -> Iterator[Block]:
        """Yield the text in blocks of whole lines, each ended by a line feed. U+2028 and U+0085 end no line."""
        # Fixed-width exports leave a stray zero byte here and there.
        head = self.head_text
        if ("\0" in head and head.count("\0") > 1 + len(head) // 100) or head.startswith("%PDF-"):
            cause = "this is a binary file, not text. If it is text after all, name its --encoding."
            raise BinaryFileError(self.name, None, cause)
        decoder = self._decoder(errors)
        # The line in hand is held as UTF-8, as one emoji would make a string four times as large.
        line, held = 1, bytearray()
        for data in self.byte_blocks():
            try:
                # Files joined with `cat` have a byte order mark at the start of each part.
                text = decoder.decode(data, final=not data).replace("\ufeff", "")
            except UnicodeError as error:
                line += getattr(error, "object", b"").count(b"\n", 0, getattr(error, "start", 0))
                cause = f"the text is not valid {self.encoding}. Save the file as UTF-8."
                raise DecodingError(self.name, line, cause) from error
            end = text.rfind("\n") + 1 if data else len(text)
            continuation = text[: text.find("\n") if "\n" in text else None].encode(errors="replace")
            if len(held) + len(continuation) > self.max_document:
                raise self.too_long(line, "Break it into shorter lines.", "this line")
            if end or (held and not data):
                block, held = Block(line, held.decode() + text[:end]), bytearray()
                line = block.line_at(len(block.text))
                yield block
            held += text[end:].encode(errors="replace") if end else continuation

    def chunks(self, boundary: Callable[[str], re.Match[str] | None], advice: str) -> Iterator[Block]:
        """Blocks that hold whole records. `boundary` matches up to the last place where a block may be cut."""
        line, held, held_size = 1, list[str](), 0
        for block in self.blocks():
            match = boundary(block.text)
            cut = match.end() if match else 0
            if match:
                if text := "".join([*held, block.text[:cut]]):
                    yield Block(line, text)
                line, held, held_size = block.line_at(cut), [], 0
            held.append(block.text[cut:])
            held_size += len(held[-1])
            if held_size > self.max_document:
                raise self.too_long(line, advice)
        if text := "".join(held):
            yield Block(line, text)

    def lines(self, errors: str = "strict") -> Iterator[tuple[int, str]]:
        """Each line's number and text, without its ending."""
        for block in self.blocks(errors):
            yield from enumerate(block.text.removesuffix("\n").split("\n"), block.line)

    def text(self, advice: str = "Divide the file.", limit: int | None = None) -> str:
        """Read the whole text. If it is longer than `limit` or the document limit, raise with `advice`."""
        parts, size, most = [], 0, limit or self.max_document
        refusal = self.error(None, advice) if limit else self.too_long(None, advice)
        if self.is_plain_file and self.path.stat().st_size > most:
            raise refusal
        for block in self.blocks():
            parts.append(block.text)
            if (size := size + len(block.text)) > most:
                raise refusal
        return "".join(parts)

    def _decoder(self, errors: str) -> io.IncrementalNewlineDecoder:
        """Make a decoder for the encoding that the byte order mark gives, or else for `self.encoding`."""
        codec = codecs.lookup(self.encoding)
        decoder = webencodings.IncrementalDecoder(webencodings.Encoding(codec.name, codec), errors)
        # The mark of UTF-32, which the library does not know, begins like that of UTF-16.
        if codec.name.startswith("utf-32"):
            decoder = codec.incrementaldecoder(errors)
        return io.IncrementalNewlineDecoder(decoder, translate=True)

    def _read(self, size: int) -> bytes:
        with self.reporting_damage():
            data = self._stream.read(size)
        if self._depth:
            self.check_expansion(len(data))
            self._shared.room -= len(data)
        return data


def source_name(path: Path) -> str:
    """The `source` of the documents in a file."""
    if (folder := upload_folder.get()) and path.is_relative_to(folder):
        path = path.relative_to(folder)
    return "<stdin>" if path == STDIN else printable_name(str(path))


def printable_name(name: str) -> str:
    """Escape any bytes of a file's name that are not UTF-8, which Arrow cannot store."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")


class _MeteredFile(io.FileIO):
    """A file that reports the bytes read from disk to `on_progress`. The reports add up to its size."""

    def __init__(self, path: Path, on_progress: Callable[[int], None]) -> None:
        super().__init__(path)
        self.on_progress, self.unreported = on_progress, os.fstat(self.fileno()).st_size

    def readinto(self, buffer: Any) -> int:
        size = super().readinto(buffer) or 0
        self.report(size)
        return size

    def report(self, size: int) -> None:
        size = min(size, self.unreported)
        self.unreported -= size
        self.on_progress(size)


@contextmanager
def open_source(
    path: str | Path,
    encoding: str = "utf-8",
    on_progress: Callable[[int], None] = lambda size: None,
    block_bytes: int = BLOCK_BYTES,
    notes: Notes | None = None,
    max_document: int = MIN_DOCUMENT_LIMIT,
) -> Iterator[Source]:
    """Open a file, or standard input for `-`. Compression is told from the first bytes."""
    path = path if isinstance(path, Path) else Path(path)
    check_encoding(encoding)
    with ExitStack() as stack:
        size = 0
        if path == STDIN:
            file: Any = io.BufferedReader(sys.stdin.buffer)
            stack.callback(file.detach)
        else:
            try:
                metered = _MeteredFile(path, on_progress)
            except OSError as error:
                raise InputError(path, None, f"cannot be read: {error.strerror}.") from error
            file, size = stack.enter_context(io.BufferedReader(metered)), metered.unreported
            stack.callback(metered.report, size)
        # A pipe's size is not known.
        room = FREE_EXPANSION_BYTES + MAX_EXPANSION * (size or FREE_EXPANSION_BYTES)
        yield Source(path, file, _Shared(encoding, max(1, block_bytes), notes or Notes(), room, max_document))


def read_lines(path: str | Path, encoding: str = "utf-8", errors: str = "strict") -> Iterator[tuple[int, str]]:
    """Each line of a text file with its number, without its ending. Any fault is an InputError."""
    with open_source(path, encoding) as source:
        yield from source.lines(errors)
