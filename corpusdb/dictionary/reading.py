"""Read a dictionary file of any format into a table that SQL can check."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from corpusdb.dictionary import rows
from corpusdb.dictionary.model import NO_LANGUAGE, Entry, LeftOut, tidy
from corpusdb.dictionary.registry import reader_of
from corpusdb.errors import InputError
from corpusdb.languages import checked_language, language_code
from corpusdb.progress import progress
from corpusdb.readers.options import MAX_DOCUMENT_LIMIT, MIN_DOCUMENT_LIMIT
from corpusdb.readers.source import DecodingError, Source, open_source
from corpusdb.store.sql import Sql, exact_paths

BATCH_ROWS = 10_000
MEMORY_PER_JSON_BYTE = 16
MAX_KINDS_NAMED = 12
_code = lru_cache(maxsize=10_000)(language_code)


@dataclass(frozen=True)
class Reading:
    """What was read from a file. `rows` is a Parquet file of `rows.SCHEMA`, as read_parquet takes it."""

    source: str
    format: str
    rows: list[str]
    left_out: LeftOut

    def notes(self) -> list[str]:
        """A note that counts what was left out, if anything was."""
        kinds = (+self.left_out).most_common()
        named = [f"{kind} ({count:,})" for kind, count in kinds[:MAX_KINDS_NAMED]]
        if others := sum(count for _, count in kinds[MAX_KINDS_NAMED:]):
            named.append(f"other things ({others:,})")
        return [f"Left out: {', '.join(named)}."] if named else []


def read_dictionary(sql: Sql, path: Path, into: Path, language: str | None, encoding: str) -> Reading:
    """Stream a dictionary's senses into the Parquet file `into`, and refuse it if its ids or parents are faulty."""
    language, left_out = checked_language(language), LeftOut()
    longest = min(max(sql.options.memory // MEMORY_PER_JSON_BYTE, MIN_DOCUMENT_LIMIT), MAX_DOCUMENT_LIMIT)
    size = path.stat().st_size if path.is_file() else None
    with (
        progress("Reading", size) as advance,
        open_source(path, encoding, advance, max_document=longest) as source,
        pq.ParquetWriter(into, rows.SCHEMA) as writer,
    ):
        format, read = reader_of(source)
        remaining = rows.as_rows(_wanted(source, read(source, left_out), language, left_out))
        while batch := list(islice(remaining, BATCH_ROWS)):
            writer.write_table(pa.Table.from_pylist(batch, rows.SCHEMA))
    reading = Reading(source.name, format, exact_paths([into]), left_out)
    for line, cause in sql.rows("dictionary/import/first_fault", rows=reading.rows):
        raise InputError(source.name, line, cause)
    return reading


def _wanted(source: Source, entries: Iterator[Entry], language: str | None, left_out: LeftOut) -> Iterator[Entry]:
    """The file's entries in `language`, which an entry that names no language is taken to be in."""
    has_any, others = False, set()
    try:
        for entry in entries:
            entry.language = language if entry.language in (None, "", NO_LANGUAGE) else entry.language
            if not tidy(entry.word):
                raise source.error(entry.line, "this entry has no headword. Give it one, or delete it.")
            if language and _code(entry.language or "") != language:
                left_out["entries in other languages"] += 1
                others.add(entry.language or "")
            else:
                has_any = True
                yield entry
    except DecodingError as error:
        advice = "Run the command again with --encoding (Windows and Excel often write cp1252), or save it as UTF-8."
        raise source.error(error.line, f"the text is not valid {source.encoding}. {advice}") from error
    if others and not has_any:
        raise source.error(None, f"no entry is in --language {language}. It has: {', '.join(sorted(others)[:20])}.")
    if not has_any:
        raise source.error(None, "the file has no dictionary entries.")
