"""Ids for a file in which each must be unique. Reading the file gives the original ids back."""

import re
from collections import Counter

_REPEAT = re.compile(r"--repeat\d+$")
_ESCAPED = re.compile(r"_x([0-9A-F]{2,5})_")
# The letters that every version of XML allows in an id.
_LETTERS = "A-Za-zÀ-ÖØ-öø-ıĴ-ľŁ-ňŊ-žΑ-ΡΣ-ώЁ-ЌЎ-яё-ќ一-龥_"
_NOT_IN_XML_ID = re.compile(rf"^[^{_LETTERS}]|[^{_LETTERS}0-9.-]|_(?=x[0-9A-F]{{2}})")


class Ids:
    """Gives out the ids of one file. In a dictionary, two words may each have a sense with the same id."""

    def __init__(self) -> None:
        self._uses = Counter[str]()

    def unique(self, id: str) -> str:
        self._uses[id] += 1
        return f"{id}--repeat{self._uses[id]}" if self._uses[id] > 1 else id


def as_xml_id(id: str) -> str:
    """Escape what an xml:id may not have, as ISO 9075 does: `blow_x20_up` for `blow up`."""
    return _NOT_IN_XML_ID.sub(lambda character: f"_x{ord(character[0]):02X}_", id)


def from_xml_id(id: str | None) -> str | None:
    return id and _ESCAPED.sub(lambda code: chr(int(code[1], 16)).encode(errors="replace").decode(), id)


def original(id: str | None) -> str | None:
    """An id as it was before `Ids.unique`."""
    return id and _REPEAT.sub("", id)
