"""Zip and tar archives, read like folders. No member is ever extracted to the path that it names."""

import tarfile
from collections.abc import Iterator

from corpusdb.readers.files import is_clutter
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.source import Source
from corpusdb.readers.zips import ZIP, open_zip, path_parts, zip_member


def is_zip(source: Source) -> bool:
    return source.head.startswith(ZIP)


def read_zip(source: Source, options: ReadOptions) -> Iterator[Source]:
    with source.seekable() as file, open_zip(source, file) as archive:
        for entry in sorted(archive.infolist(), key=lambda entry: path_parts(entry.filename)):
            if not entry.filename.endswith(("/", "\\")) and _is_wanted(entry.filename):
                yield zip_member(source, archive, entry)


def read_tar(source: Source, options: ReadOptions) -> Iterator[Source]:
    # Not as a stream, so that the files come in the same order as from a folder.
    with (
        source.seekable() as file,
        source.reporting_damage(ValueError),
        tarfile.open(fileobj=file, mode="r:") as archive,
    ):
        entries = [entry for entry in archive if not entry.isdir() and _is_wanted(entry.name)]
        file.seek(archive.offset)
        if file.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):  # tarfile stops there in silence
            raise EOFError("the mark of its end is missing")
        source.check_expansion(sum(entry.size for entry in entries))
        source.note("left out the links in this archive: {count}.", sum(not entry.isfile() for entry in entries))
        for entry in sorted(entries, key=lambda entry: path_parts(entry.name)):
            if entry.isfile():
                yield source.member("/".join(path_parts(entry.name)), archive.extractfile(entry))


def _is_wanted(name: str) -> bool:
    return not any(map(is_clutter, path_parts(name)))
