"""DMLex 1.0 of OASIS, in JSON: a whole resource, or single entries. A resource is held in memory."""

import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, TextIO

from corpusdb.dictionary.formats.ids import Ids, original
from corpusdb.dictionary.formats.json_fields import Fields
from corpusdb.dictionary.model import NO_LANGUAGE, Entry, Example, LeftOut, Sense, Title, Translation, walk
from corpusdb.errors import InputError
from corpusdb.readers.formats.jsonl import json_objects
from corpusdb.readers.source import Source

_OF_ENTRY = {"id", "headword", "homographNumber", "partsOfSpeech", "labels", "senses"}
_OF_SENSE = {"id", "indicator", "labels", "definitions", "examples", "headwordTranslations", "headwordExplanations"}
_OF_EXAMPLE = {"text", "sourceIdentity", "sourceElaboration"}
# A relation can only join entries and senses of the dictionary, so a synonym is written as a kind of definition.
_SYNONYM = "synonym"
# For each relation that is written: what it joins, and the roles of the upper and the lower member.
_RELATIONS = {"subsensing": ("sense", "super", "sub"), "subentrying": ("entry", "container", "subentry")}


def read(source: Source, left_out: LeftOut) -> Iterator[Entry]:
    for line, values in json_objects(source):
        top = Fields(values, partial(source.error, line))
        if "headword" in values or "senses" in values:
            yield _entry(top, None, line, left_out)
            continue
        entries, by_id = [], dict[str | None, tuple[Entry, Sense | None]]()
        for number, fields in enumerate(top.objects("entries"), 1):
            fields = Fields(fields.values, partial(_entry_error, source, number, fields.values.get("headword")))
            entries.append(entry := _entry(fields, top.text("langCode"), None, left_out))
            by_id[fields.text("id")] = entry, None
            for written, sense in zip(fields.objects("senses"), entry.senses, strict=True):
                by_id[written.text("id")] = entry, sense
        for relation in top.objects("relations"):
            # The upper member of a relation comes first.
            members = sorted(relation.objects("members"), key=lambda member: _is_lower(member.text("role")))
            found = [by_id[ref] for member in members if (ref := member.required("ref")) in by_id]
            if len(found) < max(2, len(members)) or not _relate(relation.required("type").lower(), found):
                left_out["relations"] += 1
        yield from entries


def _entry_error(source: Source, number: int, headword: object, cause: str) -> InputError:
    named = f" ({headword})" if headword and isinstance(headword, str) else ""
    return source.error(None, f"in entry {number}{named}, {cause}")


def _entry(fields: Fields, language: str | None, line: int | None, left_out: LeftOut) -> Entry:
    entry = Entry(fields.required("headword"), original(fields.text("id")), language, line=line)
    entry.homograph = fields.text("homographNumber")
    fields.count_others(_OF_ENTRY, left_out)
    for each in fields.objects("senses"):
        sense = Sense(original(each.text("id")), ", ".join(fields.texts("partsOfSpeech")), each.text("indicator"))
        definitions = list[str]()
        for definition in each.objects("definitions") or each.objects("headwordExplanations"):
            is_synonym = definition.text("definitionType") == _SYNONYM
            (sense.synonyms if is_synonym else definitions).append(definition.required("text"))
        sense.definition = "; ".join(definitions)
        sense.labels = fields.texts("labels") + each.texts("labels")
        for example in each.objects("examples"):
            citation = ", ".join(filter(None, map(example.text, ("sourceIdentity", "sourceElaboration"))))
            sense.examples.append(Example.cited(example.required("text"), citation))
            example.count_others(_OF_EXAMPLE, left_out)
        for translation in each.objects("headwordTranslations"):
            sense.translations.append(Translation(translation.required("text"), translation.text("langCode")))
        each.count_others(_OF_SENSE, left_out)
        entry.senses.append(sense)
    return entry


def _is_lower(role: str | None) -> bool:
    return bool(re.match("sub|child", role or "", re.IGNORECASE))


def _relate(kind: str, members: list[tuple[Entry, Sense | None]]) -> bool:
    """Apply a relation of subsenses, subentries or synonyms. Returns False for any other."""
    (upper_entry, upper), *lower = members
    if "subsens" in kind and upper:
        for entry, sense in lower:
            is_free = any(sense is each for each in upper_entry.senses)
            if not (sense and is_free) or any(each is upper for each, _ in walk([sense])):
                return False
            entry.senses = [each for each in entry.senses if each is not sense]
            upper.subsenses.append(sense)
    elif "subentr" in kind:
        for entry, _ in lower:
            entry.main_entry = upper_entry.id or upper_entry.word
    elif "synonym" in kind:
        for entry, sense in members:
            for each in [sense] if sense else entry.senses:
                each.synonyms += [other.word for other, _ in members if other is not entry]
    else:
        return False
    return True


def write(entries: Iterable[Entry], title: Title, file: TextIO) -> None:
    ids, relations, languages = Ids(), list[tuple[str, str, str]](), set[str]()
    language, main_id, separator = title.language or NO_LANGUAGE, "", ""
    file.write(f'{{\n\t"title": {_json(title.text)},\n\t"langCode": {_json(language)},\n\t"entries": [\n')
    for entry in entries:
        for number, (pos, senses) in enumerate(_by_pos(entry.senses).items()):
            id, sense_ids = ids.unique(entry.id or entry.word), dict[str | None, str]()
            if entry.main_entry:
                relations.append(("subentrying", main_id, id))
            elif not number:
                main_id = id
            for sense, parent in walk(senses):
                sense_ids[sense.id] = ids.unique(sense.id or "")
                languages.update(each.language or NO_LANGUAGE for each in sense.translations)
                if parent:
                    relations.append(("subsensing", sense_ids[parent.id], sense_ids[sense.id]))
            written = _filled(
                id=id,
                headword=entry.word,
                homographNumber=entry.homograph,
                partsOfSpeech=pos and [pos],
                senses=[_written(sense, sense_ids[sense.id]) for sense, _ in walk(senses)],
            )
            file.write(separator + textwrap.indent(_json(written), "\t\t"))
            separator = ",\n"
    rest = _filled(
        translationLanguages=sorted(languages) or [language],  # the schema asks for one, even with no translation
        definitionTypeTags=[
            {"tag": _SYNONYM, "description": "A synonym, or a word that can take the headword's place"}
        ],
        relations=[
            {
                "type": kind,
                "members": [{"role": role, "ref": ref} for role, ref in zip(_RELATIONS[kind][1:], refs, strict=True)],
            }
            for kind, *refs in relations
        ],
        relationTypes=[
            {"type": kind, "memberTypes": [{"role": role, "type": joins, "min": 1, "max": 1} for role in roles]}
            for kind, (joins, *roles) in _RELATIONS.items()
        ],
    )
    file.write(f"\n\t],{_json(rest).removeprefix('{')}\n")


def _by_pos(senses: list[Sense]) -> dict[str | None, list[Sense]]:
    """The senses of each part of speech. In DMLex, an entry has only one."""
    groups: dict[str | None, list[Sense]] = defaultdict(list)
    for sense in senses:
        groups[next((each.pos for each, _ in walk([sense]) if each.pos), None)].append(sense)
    return groups or {None: []}


def _written(sense: Sense, id: str) -> dict[str, Any]:
    definitions = [{"text": sense.definition}] if sense.definition else []
    return _filled(
        id=id,
        indicator=sense.name,
        labels=sense.labels,
        definitions=definitions + [{"definitionType": _SYNONYM, "text": word} for word in sense.synonyms],
        examples=[_filled(text=each.text, sourceElaboration=each.citation) for each in sense.examples],
        headwordTranslations=[
            {"text": each.text, "langCode": each.language or NO_LANGUAGE} for each in sense.translations
        ],
    )


def _filled(**fields: object) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent="\t")
