"""Read the manifest of an earlier format as one of the present format. The next write saves the result."""

from collections.abc import Callable
from typing import Any

FORMAT = 3
Fields = dict[str, Any]


def _from_format_1(fields: Fields) -> Fields:
    """Format 2 adds a history and caches. No Parquet file changes."""
    return fields | {"version": 0, "history": [], "caches": {}}


def _from_format_2(fields: Fields) -> Fields:
    """Format 3 adds a table of senses."""
    return fields | {"senses": {}}


_MIGRATIONS: dict[int, Callable[[Fields], Fields]] = {1: _from_format_1, 2: _from_format_2}


def migrated(fields: Fields) -> Fields:
    """The manifest's fields in the present format, without the format's number."""
    for format in range(fields.pop("format"), FORMAT):
        fields = _MIGRATIONS[format](fields)
    return fields
