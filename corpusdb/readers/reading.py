"""Reads file after file, each with the reader of its format."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from corpusdb.errors import InputError
from corpusdb.progress import log
from corpusdb.readers.batch import TextBatch, TokenBatch
from corpusdb.readers.batching import Document, Piece, gather_batches, size_of
from corpusdb.readers.detect import SUFFIXES, detect_format
from corpusdb.readers.formats.parquet import frame_pieces
from corpusdb.readers.keys import read_key
from corpusdb.readers.notes import Notes, UnreadFileError
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.registry import FORMAT_OPTIONS, REGISTRY, load
from corpusdb.readers.source import BLOCK_BYTES, BinaryFileError, DecodingError, Source, open_source, source_name
from corpusdb.readers.spool import Spool

HELD_BATCHES = 2  # batches of a file held in memory until it has been read to its end; the rest wait on disk


def read(
    files: Sequence[Path],
    options: ReadOptions,
    on_progress: Callable[[int], None] = lambda size: None,
    notes: Notes | None = None,
    is_wanted: Callable[[str], bool] = lambda source: True,
) -> Iterator[TextBatch | TokenBatch]:
    """Stream the documents of `files`.

    on_progress: is given the bytes on disk newly consumed.
    notes:       collects the files that cannot be read, of which nothing is yielded. Without it, the first is raised.
    is_wanted:   says by its name whether to read a file, or a file in an archive.
    """
    reading = _Reading(options, notes, is_wanted)
    yield from gather_batches(reading.files(files, on_progress), options, reading.notes)
    reading.finish()


def read_frame(frame: Any, options: ReadOptions, source: str = "<dataframe>") -> Iterator[TextBatch | TokenBatch]:
    """Stream the rows of a pandas, Polars or Arrow table, as if from a Parquet file named `source`."""
    notes = Notes()
    yield from gather_batches(frame_pieces(frame, options, source, notes), options, notes)
    notes.report()


class _Reading:
    def __init__(self, options: ReadOptions, notes: Notes | None, is_wanted: Callable[[str], bool]) -> None:
        self.options, self.notes, self.is_wanted, self.goes_on = options, notes or Notes(), is_wanted, bool(notes)
        self.key = read_key(Path(options.key), options.encoding) if options.key else None
        self.used_options: set[str] = set()

    def files(self, files: Sequence[Path], on_progress: Callable[[int], None]) -> Iterator[Piece]:
        for path in files:
            if not (self.key and Path(path).resolve().is_relative_to(self.key.path.resolve())):
                pieces = self._file(path, on_progress)
                # A fault in the only file ends the command, so its text need not be held back.
                is_only = len(files) == 1 and not self.notes.has_read
                for piece in pieces if is_only else self._whole(source_name(path), pieces):
                    self.notes.has_read = True
                    yield piece

    def _file(self, path: Path, on_progress: Callable[[int], None]) -> Iterator[Piece]:
        block_bytes = min(self.options.batch_bytes, BLOCK_BYTES)
        with open_source(
            path, self.options.encoding, on_progress, block_bytes, self.notes, self.options.max_document
        ) as source:
            yield from self._pieces(source)

    def _whole(self, name: str, pieces: Iterator[Piece]) -> Iterator[Piece]:
        """Hold back a file's content until all of it has been read, so that a faulty file yields nothing."""
        with ExitStack() as stack:
            spool, held, size = None, [], 0
            try:
                for piece in pieces:
                    held.append(piece)
                    if (size := size + size_of(piece)) > HELD_BATCHES * self.options.batch_bytes:
                        spool = spool or stack.enter_context(Spool[list[Piece]]())
                        spool.append(held)
                        held, size = [], 0
            except InputError as error:
                if not self.goes_on:
                    raise
                self.notes.failures.append(error if error.source == name else InputError(name, None, str(error)))
                return
            for number in range(len(spool or ())):
                yield from spool[number]  # type: ignore[index]
            yield from held

    def _pieces(self, source: Source) -> Iterator[Piece]:
        if not self.is_wanted(source.name):
            return
        try:
            entry = REGISTRY[detect_format(source, self.options)]
            keywords = {"key": self.key} if "key" in entry.options else {}
            for piece in load(entry.reader)(source, self.options, **keywords):
                if _longest_text(piece) > source.max_document:
                    raise source.too_long(None, "Divide it.", "a document")
                yield from self._whole(piece.name, self._pieces(piece)) if isinstance(piece, Source) else [piece]
            self.used_options.update(entry.options)
        except UnreadFileError as error:
            # An image or a program among the texts is passed over, but one named as a text is damaged.
            if source.suffix == ".txt" or (isinstance(error, BinaryFileError) and source.suffix in SUFFIXES):
                raise InputError(error.source, error.line, error.cause) from error
            self.notes.unread.append(error)
        except DecodingError as error:
            advice = "Run the command again with --encoding (Windows and Excel often write cp1252)"
            cause = f"the text is not valid {source.encoding}. {advice}, or save it as UTF-8."
            raise InputError(error.source, error.line, cause) from error

    def finish(self) -> None:
        notes = self.notes
        failure = notes.unread.pop() if notes.unread and not (notes.has_read or notes.failures) else None
        notes.report()
        if failure:
            raise failure
        if notes.failures:
            return
        if self.key and not self.key.was_used:
            raise InputError(
                self.key.path, None, "no line of this key names an instance of the files. Is it the right key?"
            )
        for name in set(FORMAT_OPTIONS) - self.used_options:
            if getattr(self.options, name) != getattr(ReadOptions, name):
                formats = ", ".join(format_name for format_name, entry in REGISTRY.items() if name in entry.options)
                log.warning("--%s had no effect on these files. It is for: %s.", name.replace("_", "-"), formats)


def _longest_text(piece: Piece | Source) -> int:
    if isinstance(piece, TextBatch):
        return pc.max(pc.binary_length(piece.texts)).as_py() or 0
    return len(piece.text) if isinstance(piece, Document) else 0
