"""The types of a manifest's entries. Keys and fields that a later release adds are kept as they are."""

from dataclasses import dataclass, field
from typing import Any, Generic, TypedDict, TypeVar


class CacheInfo(TypedDict):
    corpus: str
    corpus_id: str
    key: str


Info = TypeVar("Info")


@dataclass(frozen=True)
class File:
    """A Parquet file. `columns` gives the SQL type of each column that the user's data added to the table."""

    path: str
    size: int
    sha256: str
    columns: dict[str, str] = field(default_factory=dict)
    unknown: dict[str, Any] = field(default_factory=dict)


@dataclass
class Entry(Generic[Info]):
    """One corpus, space, set of labels, set of results or cache: its description (`info`), and its files by table."""

    info: Info
    files: dict[str, list[File]] = field(default_factory=dict)
    unknown: dict[str, Any] = field(default_factory=dict)


@dataclass
class Step:
    """One command that changed the database.

    run:     an id for this run of the command. All the commits of one run are one step.
    before:  the version of the manifest that `undo` goes back to, or None if that is no longer kept.
    after:   for a step that is undone, the version that `redo` goes forward to.
    dropped: the files that are kept only so that the step can be undone or, once it is, redone.
    """

    number: int
    time: str
    command: str
    run: str
    before: int | None
    after: int | None = None
    dropped: list[File] = field(default_factory=list)
    unknown: dict[str, Any] = field(default_factory=dict)
