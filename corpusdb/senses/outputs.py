"""Checking the name of a file to write, before the work begins."""

from collections.abc import Sequence
from pathlib import Path

from corpusdb.errors import CorpusdbError


def output_path(file: str | Path | None, endings: Sequence[str], advice: str, overwrite: bool) -> Path | None:
    """Check an output file's name and return its path, or None for no file. An existing file needs `overwrite`."""
    if file is None:
        if overwrite:
            raise CorpusdbError("--overwrite goes with a file to write.")
        return None
    path = Path(file).expanduser()
    if path.suffix.lower() not in endings:
        raise CorpusdbError(f"End {path.name!r} in {' or '.join(endings)}. {advice}")
    if not path.parent.is_dir():
        raise CorpusdbError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.exists() and not overwrite:
        raise CorpusdbError(f"{path} exists, and may hold your edits. Choose another name, or add --overwrite.")
    return path
