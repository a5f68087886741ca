"""From the paths that a user typed to the files to read."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from corpusdb.errors import CorpusdbError, InputError

STDIN = Path("-")

# Spark and Hadoop mark a finished folder with an empty _SUCCESS.
_CLUTTER = {"_success", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "__macosx", "__pycache__", "$recycle.bin"}
_COMPRESSION_SUFFIXES = {".gz", ".bz2", ".xz"}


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
            files.setdefault(os.path.realpath(file), file)
    return list(files.values())


def _walk(folder: Path, ancestors: frozenset[Path]) -> Iterator[Path]:
    real_folder = folder.resolve()
    if real_folder in ancestors:  # A link back up the tree.
        return
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        path = folder / entry.name
        if not is_clutter(entry.name):
            yield from _walk(path, ancestors | {real_folder}) if entry.is_dir() else [path]


def is_on_disk(path: Path) -> bool:
    """Whether the path is a regular file. Standard input and pipes are not, and can be read only once."""
    return path != STDIN and path.is_file()


def is_clutter(name: str) -> bool:
    """Whether to skip a file or folder of this name inside a folder or archive: hidden, system and key files."""
    # Editors leave ~$locks and backups~ beside the files they open.
    is_hidden = name.startswith((".", "~$")) or name.endswith("~")
    return is_hidden or name.lower() in _CLUTTER or name.lower().endswith(".key")


def uncompressed(path: Path) -> Path:
    """The path without its compression suffix: `Reviews.csv` for `Reviews.csv.gz`."""
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSION_SUFFIXES else path
