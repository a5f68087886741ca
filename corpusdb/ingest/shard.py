"""The tasks that make a shard, on any thread or worker, and how its tables are laid out in Parquet.

A shard is first staged in a scratch folder, with ids of its own for its types. Once all shards are staged and the
types have their ids in the corpus, its tokens and postings are written.
"""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import feather
from scipy import sparse

from corpusdb.arrays import distinct_rows, ranges, starts_of
from corpusdb.ingest.particles import with_separable_verbs
from corpusdb.ingest.tokenise import TokenError, Tokeniser
from corpusdb.readers.batch import TextBatch, TokenBatch
from corpusdb.store.schema.corpora import CORPUS_TABLES

TYPE_COLUMNS = ("form", "space_after", "lemma", "pos")
MAX_TOKEN_BYTES = 100_000
# Smaller groups let a search skip more, but cost more to open than they save.
ROW_GROUP = 122_880
POSTINGS_ROW_GROUP = 16_384
# The columns whose values rise, which delta encoding stores in a few bits each.
_RISING = {
    "documents": ["document", "start"],
    "sentences": ["document", "sentence", "start"],
    "tokens": ["document", "sentence", "position"],
    "postings": ["word_id", "type_id", "position"],
}


@dataclass(frozen=True)
class StagedShard:
    """The scratch files of a shard whose word types have no corpus ids yet. `number` counts from 0 per command."""

    folder: Path
    number: int

    @property
    def types(self) -> Path:
        return self.folder / f"types-{self.number}.parquet"

    @property
    def tokens(self) -> Path:
        return self.folder / f"tokens-{self.number}.arrow"


def stage(shard: StagedShard, batch: TextBatch | TokenBatch, tokeniser: Tokeniser | None = None) -> TokenBatch:
    """Write a batch's word types and tokens to scratch files, tokenising if needed. Returns it without tokens."""
    if isinstance(batch, TextBatch):
        batch = (tokeniser or Tokeniser())(batch)
    elif tokeniser and tokeniser.version >= 3:
        batch = replace(batch, tokens=with_separable_verbs(batch.tokens, tokeniser.language))
    known = [name for name in TYPE_COLUMNS if name in batch.tokens.column_names]
    local_ids, found = distinct_rows(batch.tokens.select(known))
    unknown = pa.nulls(len(found), pa.string())
    types = {name: found[name].cast(pa.string()) if name in known else unknown for name in TYPE_COLUMNS}
    _refuse_long_tokens(batch, types["form"], local_ids)
    counted = {
        "shard": np.full(len(found), shard.number),
        "local_id": np.arange(len(found)),
        "frequency": np.bincount(local_ids, minlength=len(found)),
    }
    pq.write_table(pa.table(types | counted), shard.types, compression="none", use_dictionary=False)
    tokens = batch.tokens.drop_columns(known).add_column(0, "type_id", pa.array(local_ids))
    feather.write_feather(tokens, shard.tokens, compression="uncompressed", chunksize=max(1, len(tokens)))
    return replace(batch, tokens=pa.table({}))


def write_tokens(shard: StagedShard, ids: pa.Table, paths: dict[str, Path]) -> tuple[dict[str, str], pa.Table]:
    """Write the `tokens` and `postings` of a staged shard whose `sentences` are written.

    ids: the type_id and word_id of each of the shard's types.
    Returns the tokens' further columns with their SQL types, and each word's document frequency in the shard.
    """
    staged = feather.read_table(shard.tokens)
    local_ids, type_ids, word_ids = staged["type_id"].to_numpy(), ids["type_id"].to_numpy(), ids["word_id"].to_numpy()
    sentences = pq.ParquetFile(paths["sentences"]).read(["document", "sentence", "start", "tokens"])
    document, sentence, start, length = (column.to_numpy() for column in sentences.columns)
    positions = ranges(start, length)  # a compacted shard may have gaps between its documents
    tokens = {
        "document": np.repeat(document, length),
        "sentence": np.repeat(sentence, length),
        "position": positions,
        "type_id": type_ids[local_ids],
    }
    columns = write_table(paths["tokens"], "tokens", beside(tokens, staged))
    del tokens
    write_table(paths["postings"], "postings", _postings(local_ids, type_ids, word_ids, positions))
    first_tokens = starts_of(length)[np.diff(document, prepend=-1) != 0]
    return columns, _document_frequencies(local_ids, word_ids, first_tokens)


def write_postings(tokens: Path, ids: pa.Table, path: Path) -> pa.Table:
    """Write the index of a stored shard again. Returns each word's document frequency in the shard.

    ids: each of the corpus's type ids, in rising order, with its word_id.
    """
    stored = pq.ParquetFile(tokens).read(["document", "position", "type_id"])
    document, positions, token_types = (column.to_numpy() for column in stored.columns)
    type_ids, word_ids = ids["type_id"].to_numpy(), ids["word_id"].to_numpy()
    rows = np.searchsorted(type_ids, token_types)
    write_table(path, "postings", _postings(rows, type_ids, word_ids, positions))
    return _document_frequencies(rows, word_ids, np.flatnonzero(np.diff(document, prepend=-1)))


def write_table(path: Path, table: str, rows: pa.Table) -> dict[str, str]:
    """Write one shard's Parquet file of a table. Returns the SQL types of its optional columns."""
    rising = _RISING[table]
    integers = {*rising, "type_id"} & {*CORPUS_TABLES[table]}
    schema = pa.schema(field.with_nullable(field.name not in integers) for field in rows.schema)
    pq.write_table(
        pa.Table.from_arrays(rows.columns, schema=schema),
        path,
        row_group_size=POSTINGS_ROW_GROUP if table == "postings" else ROW_GROUP,
        use_dictionary=[name for name in rows.column_names if name not in integers],
        column_encoding=dict.fromkeys(rising, "DELTA_BINARY_PACKED"),
        compression="lz4",
        store_schema=False,
    )
    always = {*integers, "source", "name", "tokens"} & {*CORPUS_TABLES[table]}
    return {field.name: sql_type(field.type) for field in rows.schema if field.name not in always}


def beside(ids: dict[str, np.ndarray | pa.ChunkedArray], given: pa.Table) -> pa.Table:
    """A table of the columns in `ids`, followed by the columns of `given` that have other names."""
    return pa.table(ids | {name: given[name] for name in given.column_names if name not in ids})


@cache
def sql_type(arrow_type: pa.DataType) -> str:
    """What DuckDB calls an Arrow type."""
    with duckdb.connect(config={"threads": 1}) as connection:
        return str(connection.from_arrow(pa.table({"column": pa.nulls(0, arrow_type)})).types[0])


def _postings(local_ids: np.ndarray, type_ids: np.ndarray, word_ids: np.ndarray, positions: np.ndarray) -> pa.Table:
    """The index of a shard: its positions in the order of word, type and position."""
    order = np.lexsort((type_ids, word_ids))
    # Transposing a tokens x types matrix sorts in linear time.
    by_type = _incidence(np.argsort(order).astype(np.int32)[local_ids], len(order)).tocsc()
    frequencies = np.diff(by_type.indptr)
    return pa.table(
        {
            "word_id": np.repeat(word_ids[order], frequencies),
            "type_id": np.repeat(type_ids[order], frequencies),
            "position": positions[by_type.indices],
        }
    )


def _document_frequencies(local_ids: np.ndarray, word_ids: np.ndarray, first_tokens: np.ndarray) -> pa.Table:
    words, word_of_type = np.unique(word_ids, return_inverse=True)
    has_word = _incidence(local_ids, len(word_ids), first_tokens) @ _incidence(word_of_type, len(words))
    return pa.table({"word_id": words, "document_frequency": np.bincount(has_word.indices, minlength=len(words))})


def _incidence(columns: np.ndarray, width: int, row_starts: np.ndarray | None = None) -> sparse.csr_array:
    """A boolean matrix that is true at `columns`: one cell per row, or split into rows at `row_starts`."""
    count = len(columns)
    edges = np.arange(count + 1, dtype=np.int32) if row_starts is None else np.append(row_starts, count)
    indices = columns.astype(np.int32, copy=False), edges.astype(np.int32, copy=False)
    return sparse.csr_array((np.ones(count, bool), *indices), shape=(len(edges) - 1, width))


def _refuse_long_tokens(batch: TokenBatch, forms: pa.ChunkedArray, local_ids: np.ndarray) -> None:
    too_long = np.flatnonzero(pc.binary_length(forms).to_numpy() > MAX_TOKEN_BYTES)
    if too_long.size:
        owners = np.repeat(batch.sentences["document"].to_numpy(), batch.sentences["tokens"].to_numpy())
        source = batch.documents["source"][owners[np.argmax(local_ids == too_long[0])]]
        beginning = forms[too_long[0]].as_py()[:30]
        cause = f"the token {beginning!r}... is past the limit of {MAX_TOKEN_BYTES:,} bytes. Split or remove it."
        raise TokenError(source, None, cause)
