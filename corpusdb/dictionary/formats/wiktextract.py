"""Wiktionary, as the JSON Lines that Wiktextract writes and kaikki.org publishes. It is read an entry at a time."""

import re
from collections.abc import Iterator
from functools import partial

from corpusdb.dictionary.formats.json_fields import Fields
from corpusdb.dictionary.model import Entry, Example, LeftOut, Sense
from corpusdb.readers.formats.jsonl import json_objects
from corpusdb.readers.source import Source

# The fields that are read, and those that only repeat them or serve the wiki.
_OF_ENTRY = {"word", "pos", "lang_code", "senses", "synonyms", "etymology_number"}
_OF_ENTRY |= {"lang", "pos_title", "categories", "head_templates", "etymology_templates"}
_OF_SENSE = {"id", "senseid", "glosses", "tags", "raw_tags", "topics", "examples", "synonyms", "sense_index"}
_OF_SENSE |= {"raw_glosses", "links", "categories", "alt_of"}
_RANGE = re.compile(r"(\d{1,3})\s*[-–]\s*(\d{1,3})")


def read(source: Source, left_out: LeftOut) -> Iterator[Entry]:
    page, ids = "", set[str]()
    for line, values in json_objects(source):
        if "redirect" in values:
            left_out["redirects"] += 1
            continue
        fields = Fields(values, partial(source.error, line))
        word = fields.required("word")
        if word != page:
            page, ids = word, set()
        fields.count_others(_OF_ENTRY, left_out)
        if senses := _senses(fields, ids, left_out):
            language, homograph = fields.text("lang_code"), fields.text("etymology_number")
            yield Entry(word, language=language, homograph=homograph, senses=senses, line=line)


def _senses(entry: Fields, ids: set[str], left_out: LeftOut) -> list[Sense]:
    """An entry's senses. `ids` are those that its word has used, as Wiktionary repeats some."""
    top, pos = list[Sense](), entry.text("pos")
    by_glosses: dict[tuple[str, ...], Sense] = {}
    listed: list[tuple[str | None, Sense]] = []
    for fields in entry.objects("senses"):
        glosses = tuple(fields.texts("glosses"))
        if "form_of" in fields.values or not glosses:
            left_out["inflected forms given as senses" if glosses else "senses with no gloss"] += 1
            continue
        # A subsense repeats the glosses of the senses above it, which need not be listed themselves.
        siblings = top
        for depth, gloss in enumerate(glosses, 1):
            if glosses[:depth] not in by_glosses or depth == len(glosses):
                siblings.append(Sense(pos=pos, definition=gloss))
                by_glosses[glosses[:depth]] = siblings[-1]
            siblings = (sense := by_glosses[glosses[:depth]]).subsenses
        if (id := fields.text("id") or next(iter(fields.texts("senseid")), None)) and id not in ids:
            sense.id = id
            ids.add(id)
        sense.labels = [label for key in ("tags", "raw_tags", "topics") for label in fields.texts(key)]
        sense.examples = [Example(each.text("text") or "", _source(each)) for each in fields.objects("examples")]
        sense.synonyms = [each.text("word") or "" for each in fields.objects("synonyms")]
        fields.count_others(_OF_SENSE, left_out)
        listed.append((fields.text("sense_index"), sense))
    for synonym in entry.objects("synonyms"):
        indexes = _indexes(synonym.text("sense_index") or "")
        meant = [sense for index, sense in listed if index in indexes or len(listed) == 1]
        for sense in meant:
            sense.synonyms.append(synonym.text("word") or "")
        left_out["synonyms that name no sense"] += not meant
    return top


def _source(example: Fields) -> str:
    return (example.text("ref") or "").rstrip(": ")


def _indexes(text: str) -> list[str]:
    """The numbers of the senses that text such as `1, 3–5` names."""
    spanned = [str(number) for first, last in _RANGE.findall(text) for number in range(int(first), int(last) + 1)]
    return spanned + re.findall(r"\w+", text)
