"""From the paths that a user typed to the files to read."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from corpusdb.errors import CorpusdbError, InputError

STDIN = Path("-")

_CLUTTER = {"thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "__macosx", "__pycache__", "$recycle.bin"}
_COMPRESSION_SUFFIXES = {".gz", ".bz2", ".xz"}
_NOT_TEXT = {
    suffix: cause
    for suffixes, cause in {
        ".pdf": "this is a PDF, not text. Extract its text first, for example with pdftotext",
        ".doc .docx .odt .rtf .epub .pptx": "this is a formatted document, not text. Save it as plain text",
        ".xls .xlsx .ods": "this is a spreadsheet workbook. Save it as CSV",
        ".png .jpg .jpeg .gif .tif .tiff .bmp .webp": "this is an image, not text. Leave it out",
        ".mp3 .mp4 .wav .flac": "this is a recording, not text. Leave it out",
        ".zip .tar .tgz .7z .rar .zst": "this is an archive. Unpack it first (gz, bz2 and xz are read directly)",
    }.items()
    for suffix in suffixes.split()
}


def find_files(paths: Sequence[str | Path]) -> list[Path]:
    """Expand folders in sorted order, each file once. `-` is standard input, and a path is never a pattern."""
    if not paths:
        raise CorpusdbError("Give at least one file or folder to read, or - for standard input.")
    files: dict[str, Path] = {}
    for path in map(Path, paths):
        try:
            found = list(_walk(path, frozenset())) if path != STDIN and path.is_dir() else [path]
            if path != STDIN and not path.exists():
                raise InputError(path, None, "there is no such file or folder.")
        except OSError as error:
            raise InputError(error.filename or path, None, f"cannot be read: {error.strerror}.") from error
        if not found:
            raise InputError(path, None, "this folder holds no files to read.")
        for file in found:
            if cause := _NOT_TEXT.get(suffix_of(file)):
                raise InputError(file, None, f"{cause}.")
            files.setdefault(os.path.realpath(file), file)
    return list(files.values())


def _walk(folder: Path, ancestors: frozenset[Path]) -> Iterator[Path]:
    real_folder = folder.resolve()
    if real_folder in ancestors:  # A link back up the tree.
        return
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        # Editors leave ~$locks and backups~ beside the files they open.
        if entry.name.startswith((".", "~$")) or entry.name.endswith("~") or entry.name.lower() in _CLUTTER:
            continue
        path = folder / entry.name
        if entry.is_dir():
            yield from _walk(path, ancestors | {real_folder})
        # Spark and Hadoop mark a finished folder with an empty _SUCCESS.
        elif suffix_of(path) != ".key" and entry.name != "_SUCCESS":
            yield path


def _uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSION_SUFFIXES else path


def suffix_of(path: Path) -> str:
    """`.csv` for `Reviews.CSV.gz`."""
    return _uncompressed(path).suffix.lower()


def stem_of(path: Path) -> str:
    """`Reviews` for `Reviews.CSV.gz`."""
    return _uncompressed(path).stem
