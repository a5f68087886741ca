"""A list that is kept on disk, for text that must wait and may not fit in memory."""

import pickle
import tempfile
from pathlib import Path
from typing import Generic, Self, TypeVar

Item = TypeVar("Item")


class Spool(Generic[Item]):
    """Items in a temporary file in `folder`, which goes when the `with` block ends."""

    def __init__(self, folder: Path | None = None) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._offsets = [0]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, number: int) -> Item:
        self._file.seek(self._offsets[number])
        return pickle.load(self._file)

    def append(self, item: Item) -> None:
        self._file.seek(self._offsets[-1])
        pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
        self._offsets.append(self._file.tell())
