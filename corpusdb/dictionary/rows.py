"""Entries as the rows of a table, one for each sense."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any

import pyarrow as pa

from corpusdb.dictionary.model import Entry, Example, Sense, tidy, tidy_all, walk
from corpusdb.dictionary.word_classes import word_class

Row = dict[str, Any]
_CITED = [field.name for field in fields(Example)]
_TEXTS = ("pos", "name", "definition", "note", "parent")
_LISTS = ("labels", "synonyms", "patterns", "collocates")
# The stored table's columns before senses have their numbers, with what it takes to give them ids and parents.
SCHEMA = pa.schema(
    dict.fromkeys(("place", "line", "parent_place"), pa.int64())
    | dict.fromkeys(("word", "entry", "language", "homograph", "main_entry", "sense", "word_class"), pa.string())
    | dict.fromkeys(_TEXTS, pa.string())
    | dict.fromkeys(_LISTS, pa.list_(pa.string()))
    | dict.fromkeys(("details", "entry_details"), pa.map_(pa.string(), pa.string()))
    | {
        "is_sense": pa.bool_(),
        "examples": pa.list_(pa.struct(dict.fromkeys(_CITED, pa.string()))),
        "translations": pa.list_(pa.struct(dict.fromkeys(("text", "language"), pa.string()))),
    }
)


def as_rows(entries: Iterable[Entry]) -> Iterator[Row]:
    """A row of SCHEMA for each sense, and for each entry that has none. All text is tidied."""
    place = 0
    for entry in entries:
        word, homograph = tidy(entry.word), tidy(entry.homograph)
        shared = {
            "line": entry.line,
            "word": word,
            "entry": tidy(entry.id) or (f"{word}-{homograph}" if homograph else word),
            "language": tidy(entry.language),
            "homograph": homograph,
            "main_entry": tidy(entry.main_entry),
            "entry_details": _details(entry.details),
            "is_sense": bool(entry.senses),
        }
        places: dict[int, int] = {}
        for sense, parent in walk(entry.senses or [Sense()]):
            places[id(sense)] = place = place + 1
            yield {"place": place, "parent_place": places.get(id(parent)), **shared, **_sense_fields(sense)}


def _sense_fields(sense: Sense) -> Row:
    row: Row = {name: tidy(getattr(sense, name)) for name in _TEXTS}
    for name in _LISTS:
        row[name] = tidy_all(items) if (items := getattr(sense, name)) else items
    examples = ({name: tidy(getattr(example, name)) for name in _CITED} for example in sense.examples)
    translations = ({"text": tidy(each.text), "language": tidy(each.language)} for each in sense.translations)
    return row | {
        "sense": tidy(sense.id),
        "word_class": word_class(row["pos"]),
        "examples": [each for each in examples if each["text"]],
        "translations": [each for each in translations if each["text"]],
        "details": _details(sense.details),
    }


def _details(details: dict[str, str]) -> dict[str | None, str]:
    return {tidy(kind): value for kind, text in details.items() if tidy(kind) and (value := tidy(text))}
