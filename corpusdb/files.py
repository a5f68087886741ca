"""Write a file whole or not at all."""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

from corpusdb.errors import CorpusdbError

Result = TypeVar("Result")
MANIFEST = "manifest.json"
# The temporary folder that holds the running command's uploaded files. They are recorded by their names alone.
upload_folder: ContextVar[Path | None] = ContextVar("upload_folder", default=None)


@contextmanager
def whole_file(path: str | Path) -> Iterator[Path]:
    """Give a temporary file to write to. It replaces `path` when the block ends, or is deleted after an error."""
    path = Path(path).expanduser()
    if path.is_fifo() or path.is_char_device():  # such as /dev/stdout
        yield path
        return
    check_not_stored(path)
    final = path.resolve()
    draft = final.with_name(f".{uuid.uuid4().hex[:8]}{final.suffix}")
    try:
        draft.touch()
        yield draft
        replace_file(draft, final)
    except OSError as error:
        raise CorpusdbError(f"Cannot write {path}: {error.strerror or error}. Nothing was changed.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def check_not_stored(path: Path) -> None:
    """Refuse a path that is one of a database's own files, so that an export cannot overwrite it."""
    path = path.expanduser().resolve()
    for root in (path, path.parent, path.parent.parent):
        if path.exists() and (root / MANIFEST).is_file() and (root / "data").is_dir():
            manifest = (root / MANIFEST).read_text(encoding="utf-8", errors="replace")
            name = path.relative_to(root).as_posix()
            is_own = name in (".", MANIFEST, "data") or name.startswith("history") or f'"path": "{name}"' in manifest
            if is_own and '"next_id"' in manifest:
                raise CorpusdbError(f"{path} is a part of the database {root}. Write to another file.")


def replace_file(draft: Path, path: Path) -> None:
    """Put `draft` in the place of `path` in one step that survives a power cut."""
    sync(draft)
    when_free(lambda: draft.replace(path))
    sync(path.parent)


def when_free(action: Callable[[], Result]) -> Result:
    """Run an action on a file. On Windows, which refuses a file that another process has open, retry for a second."""
    for _ in range(50 if os.name == "nt" else 0):
        with suppress(PermissionError):
            return action()
        time.sleep(0.02)
    return action()


def sync(path: Path) -> None:
    """Wait until a file or folder is on the disk. Windows syncs only files, and only those open for writing."""
    if os.name == "nt" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
