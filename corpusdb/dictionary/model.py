"""A dictionary entry in memory. Every format is read into these classes, and written from them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Self, TypeAlias

LeftOut: TypeAlias = Counter[str]  # how many of each kind of thing a file has that no field here holds
NO_LANGUAGE = "und"  # the code for a language that is not known, in formats that require one
_SOURCE_AND_URL = re.compile(r"(.*?)(?:(?:^|, )(https?://\S+))?$", re.DOTALL)
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


@dataclass(slots=True)
class Example:
    """A sentence that shows a sense. `source` is its whole citation, with its `author`, `title` and `date`."""

    text: str
    source: str | None = None
    author: str | None = None
    title: str | None = None
    date: str | None = None
    url: str | None = None

    @property
    def citation(self) -> str:
        """The source and the address as one text, for formats that have one field for both."""
        return ", ".join(filter(None, [self.source, self.url]))

    @classmethod
    def cited(cls, text: str, citation: str | None) -> Self:
        source, url = _SOURCE_AND_URL.findall(citation or "")[0]
        return cls(text, source, url=url)


@dataclass(slots=True)
class Translation:
    """The headword in another language."""

    text: str
    language: str | None = None


@dataclass(slots=True)
class Sense:
    """One meaning of a headword.

    name:    a word or two that tell it from the other senses.
    labels:  usage labels, such as `informal`.
    details: any other facts as text, by their kind, such as `frequency` or a sheet's own column.
    parent:  the id of the sense that it belongs under, in a format that cannot nest `subsenses`.
    """

    id: str | None = None
    pos: str | None = None
    name: str | None = None
    definition: str | None = None
    labels: list[str] = field(default_factory=list)
    note: str | None = None
    examples: list[Example] = field(default_factory=list)
    synonyms: list[str] = field(default_factory=list)
    translations: list[Translation] = field(default_factory=list)
    patterns: list[str] = field(default_factory=list)
    collocates: list[str] = field(default_factory=list)
    details: dict[str, str] = field(default_factory=dict)
    subsenses: list["Sense"] = field(default_factory=list)
    parent: str | None = None


@dataclass(slots=True)
class Entry:
    """A headword with its senses. A reader may give one entry in several parts, with the same word and id.

    homograph:  the number that tells it from other entries of the same spelling.
    main_entry: for a subentry, such as an idiom, the id of the entry that it stands under.
    details:    any other facts as text, by their kind, such as `status`.
    line:       where it begins in its file, for messages.
    """

    word: str
    id: str | None = None
    language: str | None = None
    homograph: str | None = None
    main_entry: str | None = None
    details: dict[str, str] = field(default_factory=dict)
    senses: list[Sense] = field(default_factory=list)
    line: int | None = None


@dataclass(frozen=True)
class Title:
    """What a writer must know before the first entry.

    language: that of most headwords.
    details, entry_details: every kind of detail that a sense or an entry has.
    """

    text: str
    language: str | None
    details: list[str]
    entry_details: list[str]


def walk(senses: list[Sense]) -> Iterator[tuple[Sense, Sense | None]]:
    """Each sense with its parent, in reading order: a sense comes before its subsenses."""
    waiting: list[tuple[Sense, Sense | None]] = [(sense, None) for sense in reversed(senses)]
    while waiting:
        sense, parent = waiting.pop()
        yield sense, parent
        waiting += [(subsense, sense) for subsense in reversed(sense.subsenses)]


def tidy(text: str | None) -> str | None:
    """Text on one line, in NFC and without control characters. None if nothing is left."""
    if not text:
        return None
    return (
        unicodedata.normalize("NFC", " ".join((text if text.isprintable() else _NOT_TEXT.sub(" ", text)).split()))
        or None
    )


def tidy_all(texts: Iterable[str | None]) -> list[str]:
    """Each text tidied, without empty and repeated ones."""
    return list(dict.fromkeys(filter(None, map(tidy, texts))))
