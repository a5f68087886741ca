"""JSON Lines: a document in each object. An array of objects, or objects spread over lines, are read too."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from corpusdb.readers.batching import Piece
from corpusdb.readers.formats.examples import are_examples, read_examples
from corpusdb.readers.formats.nested import record_pieces
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.records import as_text
from corpusdb.readers.source import Block, Source

_START = re.compile(r'(?:\[\s*)?\{\s*"[^"\n]+"\s*:')
# Twitter's archive has a line of script before its JSON.
_BETWEEN_OBJECTS = re.compile(r"(?:[\s,\[\]\x1e]++|window\.YTD\.[\w.]+ =)*+")
_SPREAD_OBJECT = re.compile(r"\{ *\n")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder()


def is_json(source: Source) -> bool:
    return bool(_START.match(source.head_text))


def read_jsonl(source: Source, options: ReadOptions) -> Iterator[Piece]:
    records = json_objects(source)
    if not (first := next(records, None)):
        return
    line, names = first[0], list(first[1])
    records = chain([first], records)
    if are_examples(names, options):
        cells = ((line, {key: as_text(value) for key, value in record.items()}) for line, record in records)
        yield from read_examples(source.name, source.stem, line, names, cells, options)
        return
    yield from record_pieces(source.name, _rows(records), options, source.notes)


def _rows(records: Iterator[tuple[int, dict[str, Any]]]) -> Iterator[tuple[int, dict[str, Any]]]:
    """The records, with a table that pandas has written column by column turned into its rows."""
    for line, record in records:
        columns = list(record.values())
        if not (columns and all(isinstance(column, dict) and "0" in column for column in columns)):
            yield line, record
        else:
            yield from ((line, {name: column.get(row) for name, column in record.items()}) for row in columns[0])


def json_objects(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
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
        if _SPREAD_OBJECT.match(text, start):
            raise source.error(
                line + text.count("\n", start, error.pos), f"this is not valid JSON ({cause})."
            ) from error
        raise source.error(line, f"this is not valid JSON ({cause}). Write one whole object on each line.") from error
    except (ValueError, RecursionError) as error:
        raise source.error(line, "this JSON is nested too deeply, or has a number that is too long.") from error
    if not isinstance(record, dict):
        raise source.error(line, 'expected an object, such as {"text": "..."}.')
    if _ESCAPED_SURROGATE.search(text, start, end):
        # Half an emoji, as in a tweet that was cut to length, has no UTF-8.
        record = json.loads(_SURROGATE.sub("\ufffd", json.dumps(record, ensure_ascii=False)))
    return record, end
