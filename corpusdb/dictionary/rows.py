"""Entries as the rows of a table, one for each sense."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow as pa

from corpusdb.dictionary.model import NO_LANGUAGE, Entry, Example, Sense, Translation, tidy, tidy_all, walk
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
            "language": _language(entry.language),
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
    translations = ({"text": tidy(each.text), "language": _language(each.language)} for each in sense.translations)
    return row | {
        "sense": tidy(sense.id),
        "word_class": word_class(row["pos"]),
        "examples": [each for each in examples if each["text"]],
        "translations": [each for each in translations if each["text"]],
        "details": _details(sense.details),
    }


def _language(tag: str | None) -> str | None:
    return None if tag == NO_LANGUAGE else tidy(tag)


def _details(details: dict[str, str]) -> dict[str, str]:
    """Details without the empty ones, under names that every format can hold."""
    named = {"_".join(re.findall(r"\w+", kind.lower())): tidy(text) for kind, text in details.items()}
    return {kind: text for kind, text in named.items() if kind and text}


def as_entries(rows: Iterable[Row]) -> Iterator[Entry]:
    """The entries of rows in which every sense has its id. An entry's rows must be together, and in order."""
    for (word, id, language), of_entry in groupby(rows, itemgetter("word", "entry", "language")):
        entry, senses = Entry(word, id, language), dict[str, Sense]()
        for row in of_entry:
            entry.homograph = entry.homograph or row["homograph"]
            entry.main_entry = entry.main_entry or row["main_entry"]
            entry.details = dict(row["entry_details"]) | entry.details
            if row["sense"] is not None:
                sense = Sense(row["sense"], **{name: row[name] for name in (*_TEXTS, *_LISTS)})
                sense.examples = [Example(**each) for each in row["examples"]]
                sense.translations = [Translation(**each) for each in row["translations"]]
                sense.details = dict(row["details"])
                (senses[row["parent"]].subsenses if row["parent"] in senses else entry.senses).append(sense)
                senses[row["sense"]] = sense
        yield entry
