"""JSON Lines: a document in each object. An array of objects, or objects spread over lines, are read too."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from corpusdb.readers.batching import Document
from corpusdb.readers.formats.cells import cell_text
from corpusdb.readers.formats.examples import are_examples, read_examples
from corpusdb.readers.formats.wiki import wiki_language
from corpusdb.readers.markup import unescape
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.records import NO_TEXT_NOTE, as_text, choose_text_column, find_column
from corpusdb.readers.source import Block, Source

_START = re.compile(r'(?:\[\s*)?\{\s*"[^"\n]+"\s*:')
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]\x1e]*")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder()


def is_json(source: Source) -> bool:
    return bool(_START.match(source.head_text))


def read_jsonl(source: Source, options: ReadOptions) -> Iterator[Document]:
    records = _objects(source)
    if not (first := next(records, None)):
        return
    line, names = first[0], list(first[1])
    records = chain([first], records)
    if are_examples(names, options):
        cells = ((line, {key: as_text(value) for key, value in record.items()}) for line, record in records)
        yield from read_examples(source.name, source.stem, line, names, cells, options)
        return
    # A nested value may hold the text, so it counts as a candidate, and the user is asked to choose.
    textual = [name for name, value in first[1].items() if isinstance(value, str | dict | list)]
    text_column = choose_text_column(source.name, line, names, textual, options)
    for line, record in records:
        key = text_column if text_column in record else find_column(list(record), text_column)
        if key is None:
            raise source.error(line, f'this object has no "{text_column}". Write "{text_column}": "" if it is empty.')
        text = record.pop(key)
        if isinstance(text, dict | list):
            raise source.error(line, f'"{key}" should be a string, not a list or an object. See --text-column.')
        metadata = {name: as_text(value) for name, value in record.items()}
        name = metadata.get(find_column(list(metadata), "id") or "id")
        text, language = (as_text(text) or "").strip(), wiki_language(metadata.get("url"))
        # WikiExtractor escapes its JSON as it does its other output.
        if text := unescape(text).lstrip() if language else text if options.is_verbatim else cell_text(text):
            yield Document(source.name, name or None, text, metadata, language=language, is_verbatim=bool(language))
        else:
            source.note(NO_TEXT_NOTE)


def _objects(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each JSON object in the file, with the number of the line that it starts on."""
    held, retry_size = Block(1, ""), 0
    for block in chain(source.blocks(), [None]):
        held = Block(held.line, held.text + (block.text if block else ""))
        if block and len(held.text) < retry_size:
            continue
        line, text, position = held.line, held.text, 0
        while between := _BETWEEN_OBJECTS.match(text, position):
            line, position = line + between[0].count("\n"), between.end()
            if position == len(text) or not (decoded := _decode(source, text, position, line, is_last=not block)):
                break
            record, end = decoded
            yield line, record
            line, position = line + text.count("\n", position, end), end
        held = Block(line, text[position:])
        # Waiting for twice as much keeps the work on one long object linear.
        retry_size = 2 * len(held.text)
        if len(held.text) > source.max_document:
            raise source.too_long(line, "Write one object on each line.")


def _decode(source: Source, text: str, start: int, line: int, is_last: bool) -> tuple[dict[str, Any], int] | None:
    """Parse the JSON object at `start`. Returns it and its end offset, or None if more text is needed."""
    try:
        record, end = _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        if error.pos >= len(text) and not is_last:
            return None
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise source.error(line, f"this is not valid JSON ({cause}). Write one whole object on each line.") from error
    except (ValueError, RecursionError) as error:
        raise source.error(line, "this JSON is nested too deeply, or has a number that is too long.") from error
    if not isinstance(record, dict):
        raise source.error(line, 'expected an object, such as {"text": "..."}.')
    if _ESCAPED_SURROGATE.search(text, start, end):
        # Half an emoji, as in a tweet that was cut to length, has no UTF-8.
        record = json.loads(_SURROGATE.sub("\ufffd", json.dumps(record, ensure_ascii=False)))
    return record, end
