"""Open zip files within limits: archives, and the office files and books that are zip files too."""

import zipfile
from pathlib import PurePosixPath
from typing import Any

from corpusdb.readers.source import Source

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENCRYPTED = 0x1


def open_zip(source: Source, file: Any) -> zipfile.ZipFile:
    """Open an archive or an office file, if it keeps within the limit on expansion."""
    if source.head.startswith(OLD_OFFICE):
        raise source.unread("this file has a password, or is in Office's old format. Save it again without either.")
    with source.reporting_damage(NotImplementedError, ValueError):
        archive = zipfile.ZipFile(file)
    source.check_expansion(sum(entry.file_size for entry in archive.infolist()))
    return archive


def zip_member(source: Source, archive: zipfile.ZipFile, entry: str | zipfile.ZipInfo) -> Source:
    with source.reporting_damage(KeyError, ValueError):
        entry = archive.getinfo(entry) if isinstance(entry, str) else entry
        if entry.flag_bits & _ENCRYPTED:
            raise source.error(None, "this archive has a password. Unpack it first.")
        try:
            return source.member("/".join(path_parts(entry.filename)), archive.open(entry))
        except NotImplementedError as error:
            raise source.error(None, "this archive is packed in a way that is not read. Unpack it first.") from error


def path_parts(name: str) -> list[str]:
    """The folders and the name of a packed file, without any that would lead out of the archive."""
    return [part for part in PurePosixPath(name.replace("\\", "/")).parts if part.strip("/") not in ("", "..")]
