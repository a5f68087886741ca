"""Save uploaded files where a command can read them."""

import re
import shutil
import tempfile
from collections.abc import Callable, Mapping
from itertools import chain, count
from pathlib import Path, PureWindowsPath
from typing import Any

from starlette.datastructures import UploadFile

MAX_FILES = 20_000
FOLDER_PREFIX = "corpusdb-job-"
_UNSAFE = re.compile(r'[\x00-\x1f<>:"|?*]|^\.+')


def new_folder() -> Path:
    """Make a temporary folder for one job's files."""
    return Path(tempfile.mkdtemp(prefix=FOLDER_PREFIX))


def with_uploads(values: Mapping[str, Any], convert: Callable[[UploadFile], object]) -> dict[str, Any]:
    """The values of a form, with each upload replaced by what `convert` makes of it."""

    def converted(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(converted, value))
        return convert(value) if isinstance(value, UploadFile) else value

    return {name: converted(value) for name, value in values.items()}


def own_name(upload: UploadFile) -> str:
    """An upload's name without its folder. It becomes the name of its document."""
    return _UNSAFE.sub("_", PureWindowsPath(upload.filename or "").name) or "upload"  # it splits at both slashes


def save(folder: Path, upload: UploadFile) -> Path:
    """Save an upload in `folder`, and return its path. A second a.txt becomes a (2).txt."""
    stem, dot, suffixes = own_name(upload).partition(".")
    paths = (folder / f"{stem}{number}{dot}{suffixes}" for number in chain([""], (f" ({n})" for n in count(2))))
    path = next(path for path in paths if not path.exists())
    with path.open("xb") as file:
        shutil.copyfileobj(upload.file, file)
    return path
