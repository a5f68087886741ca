"""Save uploaded files where a command can read them."""

import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

from starlette.datastructures import UploadFile

MAX_FILES = 20_000
_UNSAFE = re.compile(r'[\x00-\x1f<>:"|?*]|^\.+')


def saved_uploads(values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The values of a form, with each upload replaced by the path of its copy in `folder`."""

    def saved(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(saved, value))
        return _save(value, folder) if isinstance(value, UploadFile) else value

    return {name: saved(value) for name, value in values.items()}


def _save(upload: UploadFile, folder: Path) -> Path:
    """Save an upload in `folder` under its base name, which becomes the document's name, and return the path."""
    name = _UNSAFE.sub("_", PureWindowsPath(upload.filename or "").name) or "upload"  # it splits at both slashes
    path = Path(tempfile.mkdtemp(dir=folder), name) if (folder / name).exists() else folder / name
    with path.open("xb") as file:
        shutil.copyfileobj(upload.file, file)
    return path
