"""Parquet files and data frames: a document in each row. Their columns keep the types they came with."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from corpusdb.errors import InputError
from corpusdb.readers.batch import TextBatch
from corpusdb.readers.batching import Piece
from corpusdb.readers.columns import DOCUMENT_COLUMNS, free_names
from corpusdb.readers.formats.cells import MARKUP_SIGN, cell_text
from corpusdb.readers.formats.examples import are_examples, read_examples
from corpusdb.readers.formats.nested import TOKEN_NAMES, record_pieces
from corpusdb.readers.notes import Notes
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.records import NO_TEXT_NOTE, TEXT_NAMES, as_text, choose_text_column, find_column, frame_table
from corpusdb.readers.source import Source

_ROWS_AT_ONCE = 1024


def read_parquet(source: Source, options: ReadOptions) -> Iterator[Piece]:
    if not source.head:
        return
    with source.seekable() as file:
        try:
            parquet = pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
            batches = parquet.iter_batches(_ROWS_AT_ONCE)
            yield from _pieces(source.name, source.stem, parquet.schema_arrow, batches, options, source.notes)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise source.error(None, f"this is not a whole Parquet file ({error}). Copy or write it again.") from error


def frame_pieces(frame: Any, options: ReadOptions, source: str, notes: Notes) -> Iterator[Piece]:
    table = frame_table(frame, source)
    yield from _pieces(source, source.strip("<>"), table.schema, table.to_batches(_ROWS_AT_ONCE), options, notes)


def _pieces(
    source: str, stem: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch], options: ReadOptions, notes: Notes
) -> Iterator[Piece]:
    names = free_names(schema.names, ())
    # pandas writes the row numbers of a frame that has been filtered.
    kept = [name for name in names if not name.startswith("__index_level_")]
    nested = {name.lower() for name, field in zip(names, schema, strict=True) if pa.types.is_nested(field.type)}
    flat = {name.lower() for name in names} - nested
    usual = () if flat.intersection(TEXT_NAMES) else (*TEXT_NAMES, *TOKEN_NAMES, "messages")
    if nested.intersection([options.text_column.lower().split(".")[0]] if options.text_column else usual):
        records = (row for batch in batches for row in batch.rename_columns(names).select(kept).to_pylist())
        yield from record_pieces(source, enumerate(records, 1), options, notes)
        return
    batches = (pa.record_batch(list(map(_plain, batch.columns)), names).select(kept) for batch in batches)
    if are_examples(kept, options):
        rows = ({name: as_text(value) for name, value in row.items()} for batch in batches for row in batch.to_pylist())
        yield from read_examples(source, stem, None, kept, zip(count(1), rows), options)
        return
    textual = [name for name, field in zip(names, schema, strict=True) if name in kept and _is_text(field.type)]
    text_column = choose_text_column(source, None, kept, textual, options)
    others = [name for name in kept if name != text_column]
    id_column = find_column(kept, "id")
    for batch in batches:
        if text_column not in textual and batch[text_column].null_count < len(batch):
            cause = (
                f"column {text_column} holds {batch[text_column].type}, not text. Choose another with --text-column."
            )
            raise InputError(source, None, cause)
        texts = batch[text_column].cast(pa.large_string()).fill_null("")
        texts = pc.utf8_trim_whitespace(pc.replace_substring(texts, "\r\n", "\n"))
        if not options.is_verbatim and (has_markup := pc.match_substring_regex(texts, MARKUP_SIGN)).true_count:
            cleaned = pa.array(map(cell_text, texts.filter(has_markup).to_pylist()), texts.type)
            texts = pc.replace_with_mask(texts, has_markup, cleaned)
        has_text = pc.not_equal(texts, "")
        notes.add(source, NO_TEXT_NOTE, has_text.false_count)
        if has_text.false_count:
            batch, texts = batch.filter(has_text), texts.filter(has_text)
        ids = map(as_text, batch[id_column].to_pylist()) if id_column else [None] * len(batch)
        columns = {"source": pa.repeat(source, len(batch)), "name": pa.array(ids, pa.string())}
        columns |= zip(free_names(others, DOCUMENT_COLUMNS), batch.select(others).columns, strict=True)
        documents = pa.table(columns)
        step = max(1, len(batch) * options.batch_bytes // (texts.nbytes + 1))
        for start in range(0, len(batch), step):
            yield TextBatch(documents.slice(start, step), texts.slice(start, step))


def _is_text(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def _plain(column: pa.Array) -> pa.Array:
    """Convert a column to a standard Arrow type that DuckDB and Python can read, whichever library made it."""
    if pa.types.is_dictionary(column.type):
        return _plain(column.dictionary).take(column.indices)
    if pa.types.is_nested(column.type):
        return pa.array(map(as_text, column.to_pylist()), pa.string())
    if pa.types.is_float16(column.type):  # which DuckDB lacks
        return column.cast(pa.float32())
    if pa.types.is_decimal(column.type) and column.type.precision > 38:  # likewise
        return column.cast(pa.string())
    if getattr(column.type, "unit", None) == "ns":  # which Python's times lack
        is_timestamp = pa.types.is_timestamp(column.type)
        coarser = pa.duration("us") if pa.types.is_duration(column.type) else pa.time64("us")
        return column.cast(pa.timestamp("us", column.type.tz) if is_timestamp else coarser, safe=False)
    return column.cast(pa.string()) if _is_text(column.type) and column.nbytes < 2**31 else column
