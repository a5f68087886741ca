"""A JSON object whose fields are checked for their type as they are read."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from corpusdb.dictionary.model import LeftOut
from corpusdb.errors import InputError


@dataclass(frozen=True, slots=True)
class Fields:
    """`error` makes the error that says where in the file the object is."""

    values: dict[str, Any]
    error: Callable[[str], InputError]

    def text(self, key: str) -> str | None:
        value = self.values.get(key)
        if isinstance(value, list | dict):
            raise self.error(f'"{key}" should be text, not a list or an object.')
        return None if value is None else str(value)

    def required(self, key: str) -> str:
        if not (value := self.text(key)) or value.isspace():
            raise self.error(f'"{key}" is missing or empty.')
        return value

    def texts(self, key: str) -> list[str]:
        return self._list(key, str, "texts")

    def objects(self, key: str) -> list["Fields"]:
        return [Fields(item, self.error) for item in self._list(key, dict, "objects")]

    def count_others(self, known: Collection[str], left_out: LeftOut) -> None:
        """Count the fields that are not `known` as left out."""
        for key in self.values.keys() - known:
            left_out[key] += len(value) if isinstance(value := self.values[key], list) else 1

    def _list(self, key: str, kind: type, plural: str) -> list[Any]:
        items = self.values.get(key) or []
        if not isinstance(items, list) or not all(isinstance(item, kind) for item in items):
            raise self.error(f'"{key}" should be a list of {plural}.')
        return items
