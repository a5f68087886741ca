"""Finds the texts in records from JSON or Parquet, where they may be nested, or be lists of tokens."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain, islice
from typing import Any

from corpusdb.errors import InputError
from corpusdb.readers.batching import Document, Piece
from corpusdb.readers.columns import DOCUMENT_COLUMNS
from corpusdb.readers.formats.cells import cell_text
from corpusdb.readers.formats.wiki import wiki_language
from corpusdb.readers.markup import unescape
from corpusdb.readers.notes import Notes
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.records import NO_TEXT_NOTE, TEXT_NAMES, as_text, choose_text_column, find_column
from corpusdb.readers.token_rows import Sentence, Token, at_full_stops, token_piece

Record = dict[str, Any]
# The keys that lead to a value, through objects and lists of objects.
KeyPath = tuple[str, ...]

TOKEN_NAMES = ("tokens", "words")
_NESTED_NAMES = (*TEXT_NAMES, "full_text", "message", "utterance", *TOKEN_NAMES, "sentences", "paragraphs")
_FORM_NAMES = ("form", "text", "word", "token", "orth")
# Where Twitter puts the whole of a text that it has cut short.
_WHOLE_TEXTS = [("extended_tweet", "full_text"), ("note_tweet", "text"), ("full_text",)]
_SPEAKERS = ("from", "sender_name", "sender", "author", "user_profile", "user", "role")
_TIMES = ("timestamp_ms", "timestamp", "created_at", "ts")
_SAMPLE, _MAX_DEPTH, _RECORDS_PER_PIECE = 50, 8, 1000


def record_pieces(
    source: str, records: Iterator[tuple[int, Record]], options: ReadOptions, notes: Notes
) -> Iterator[Piece]:
    """A document for each text in the records, which come with their line numbers."""
    sample = list(islice(records, _SAMPLE))
    if not sample:
        return
    path, tokenised = _text_path(source, sample, options), []
    if len(path) > 1:
        notes.add(source, "the field {example} is read as the text.", example=".".join(path))
    for line, record in chain(sample, records):
        if len(path) == 1 and find_column(list(record), path[0]) is None and not _whole_text(record):
            raise InputError(source, line, f'this object has no "{path[0]}". Write "{path[0]}": "" if it is empty.')
        for value, own, around in _texts(record, path, {}):
            value = value if options.text_column else _whole_text(own) or value
            sentences = _sentences(value, path[-1], own)
            metadata = {name: as_text(each) for name, each in (around | own).items()}
            if len(path) > 1 or {"id_str", "ts"} & own.keys():
                metadata = _speaker_and_date(own) | metadata
            document = Document(source, metadata.get(find_column(list(own), "id") or "") or None, "", metadata)
            if sentences:
                tokenised.append((document, sentences))
            elif (document := _with_text(document, _running_text(source, line, value), options)).text:
                yield from [token_piece(tokenised)] if tokenised else []
                tokenised = []
                yield document
            else:
                notes.add(source, NO_TEXT_NOTE)
        if len(tokenised) >= _RECORDS_PER_PIECE:
            yield token_piece(tokenised)
            tokenised = []
    yield from [token_piece(tokenised)] if tokenised else []


def _text_path(source: str, sample: list[tuple[int, Record]], options: ReadOptions) -> KeyPath:
    """The path to the text: the one asked for, or else the shortest with a usual name, or else the only one."""
    line, first = sample[0]
    paths = {".".join(path): path for _, record in sample for path in _paths(record, ())}
    if asked := options.text_column:
        if (key := find_column(list(first), asked)) and not isinstance(first[key], dict | list):
            return (key,)
        inside = re.compile(rf"(?:^|\.){re.escape(asked)}(?:\.|$)", re.IGNORECASE)
        exact = find_column(list(paths), asked)
        if not (chosen := [exact] if exact else list(filter(inside.search, paths))):
            choose_text_column(source, line, list(paths), [], options)
        paths = {name: paths[name] for name in chosen}
    elif (key := find_column(list(first), "text")) and not isinstance(first[key], dict | list):
        return (key,)
    usual = [path for path in paths.values() if path[-1].lower() in _NESTED_NAMES]
    usual = usual or [path for path in paths.values() if path[0].lower() in TEXT_NAMES]
    nearest = [path for path in usual if len(path) == min(map(len, usual))]
    best = (
        [path for path in nearest if path[-1].lower() == "text"]
        or [path for path in nearest if path[-1].lower() in TEXT_NAMES]
        or nearest
    )
    if len(best) == 1 or (asked and len(paths) == 1):
        return (best or list(paths.values()))[0]
    return paths[choose_text_column(source, line, list(paths), list(paths), ReadOptions())]


def _paths(record: Record, path: KeyPath) -> Iterator[KeyPath]:
    """The paths to a record's strings, formatted texts and lists of tokens."""
    for key, value in record.items():
        inner = _inner_records(value, key)
        if inner is not None and len(path) < _MAX_DEPTH:
            yield from (found for each in inner[:_SAMPLE] for found in _paths(each, (*path, key)))
        elif isinstance(value, str) or (
            isinstance(value, list) and any(isinstance(each, str | dict) for each in _flat(value))
        ):
            yield (*path, key)


def _flat(values: list) -> Iterable:
    return (each for value in values[:_SAMPLE] for each in (value if isinstance(value, list) else [value]))


def _inner_records(value: Any, key: str) -> list[Record] | None:
    """The records that a value holds. None if it is a text or tokens, though those may be lists of objects too."""
    if isinstance(value, dict):
        is_keyed_by_id = value and all(
            isinstance(each, dict) and re.search(r"\d", name) for name, each in value.items()
        )
        return [{"id": name} | each for name, each in value.items()] if is_keyed_by_id else [value]
    is_list = isinstance(value, list) and value and all(isinstance(each, dict) for each in value)
    return value if is_list and key.lower() not in (*TOKEN_NAMES, "text") else None


def _texts(record: Record, path: KeyPath, around: Record) -> Iterator[tuple[Any, Record, Record]]:
    """Each value at the path, with the other fields of its record, and the plain ones of the records around that."""
    key = find_column(list(record), path[0]) or path[0]
    value, others = record.get(key), {name: each for name, each in record.items() if name != key}
    if len(path) == 1 or not (inner := _inner_records(value, key)):
        yield value if len(path) == 1 else None, others, around
    elif inner[0] is value:
        yield from _texts(others | value, path[1:], around)
    else:
        taken = DOCUMENT_COLUMNS.union(*inner[:_SAMPLE])
        plain = {name: each for name, each in others.items() if not isinstance(each, dict | list)}
        around = around | {f"parent_{name}" if name in taken else name: each for name, each in plain.items()}
        for each in inner:
            yield from _texts(each, path[1:], around)


def _whole_text(tweet: Record) -> str | None:
    if isinstance(original := tweet.get("retweeted_status"), dict):
        return _whole_text(original | {"retweeted_status": None}) or as_text(original.get("text"))
    for path in _WHOLE_TEXTS:
        value: Any = tweet
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, str):
            return value
    return None


def _sentences(value: Any, key: str, record: Record) -> list[Sentence]:
    """The sentences of a list of tokens, or of lists of them. Lists beside it move from `record` to its tokens."""
    if not isinstance(value, list) or not value:
        return []
    is_nested = all(isinstance(each, list) for each in value)
    lists = value if is_nested else [value]
    are_words = all(isinstance(each, str) and " " not in each.strip() for words in lists for each in words)
    are_words &= key.lower() not in ("sentences", "paragraphs")
    if not (are_words or is_nested or key.lower() in TOKEN_NAMES):
        return []
    sentences = [list(map(_token, words)) for words in lists]
    for name, column in list(record.items()):
        columns = column if is_nested and isinstance(column, list) else [column]
        if [len(each) if isinstance(each, list) else None for each in columns] == list(map(len, lists)):
            del record[name]
            for token, annotation in zip(chain(*sentences), chain(*columns), strict=True):
                token.setdefault(name, as_text(annotation))
    filled = [[token for token in tokens if token["form"]] for tokens in sentences]
    return [Sentence(tokens) for tokens in (filled if is_nested else at_full_stops(filled[0])) if tokens]


def _token(word: Any) -> Token:
    fields = (
        {name: as_text(value) for name, value in word.items()} if isinstance(word, dict) else {"form": as_text(word)}
    )
    form = fields.pop(next((name for name in _FORM_NAMES if name in fields), ""), None)
    return fields | {"form": (form or "").strip(), "space_after": " ", "multiword": None}


def _running_text(source: str, line: int, value: Any) -> str:
    """A string, a list of paragraphs, or a formatted text in parts: ["A ", {"type": "bold", "text": "heron"}]."""
    if isinstance(value, dict):
        raise InputError(
            source, line, "the text of this object is an object itself, unlike the others. Make it a string."
        )
    if not isinstance(value, list):
        return as_text(value) or ""
    parts = (as_text(part.get("text") if isinstance(part, dict) else part) or "" for part in value)
    is_formatted = any(isinstance(part, dict) for part in value)
    return ("" if is_formatted else "\n\n").join(parts)


def _with_text(document: Document, text: str, options: ReadOptions) -> Document:
    metadata = dict(document.metadata)
    if language := wiki_language(metadata.get("url")):  # WikiExtractor escapes its JSON as it does its other output
        return document._replace(text=unescape(text).strip(), language=language, is_verbatim=True)
    if {"sender_name", "timestamp_ms"} <= metadata.keys():  # Facebook writes each byte of UTF-8 as a character
        with suppress(UnicodeError):
            text, metadata["speaker"] = (
                each.encode("latin-1").decode() for each in (text, metadata.get("speaker") or "")
            )
    return document._replace(text=text.strip() if options.is_verbatim else cell_text(text.strip()), metadata=metadata)


def _speaker_and_date(message: Record) -> dict[str, str | None]:
    """A message's sender and time, under the same names whichever service exported it."""
    found = {}
    if sender := next(filter(None, map(message.get, _SPEAKERS)), None):
        names = (
            map(sender.get, ("screen_name", "real_name", "name", "username")) if isinstance(sender, dict) else [sender]
        )
        found["speaker"] = as_text(next(filter(None, names), None))
    if time := as_text(next(filter(None, map(message.get, _TIMES)), None)):
        with suppress(ValueError, OverflowError, OSError):
            if re.fullmatch(r"\d{9,13}(\.\d*)?", time):
                moment = datetime.fromtimestamp(float(time) / (1000 if float(time) > 1e11 else 1), UTC)
            else:
                moment = (
                    datetime.fromisoformat(time) if time[0].isdigit() else datetime.strptime(time, "%a %b %d %X %z %Y")
                )
            found["date"] = f"{moment:%Y-%m-%d %H:%M:%S}"
    return found
