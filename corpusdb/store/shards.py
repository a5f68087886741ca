"""Maintain shards for search: copy their type ids for memory mapping, and repair positions from older releases."""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from corpusdb.arrays import starts_of
from corpusdb.store.entries import Entry
from corpusdb.store.manifest import Manifest
from corpusdb.store.sql import exact_paths
from corpusdb.store.transaction import Transaction

# The tables that have one file for each shard, with the order of their rows.
SHARDED_TABLES = {
    "documents": "document",
    "sentences": "sentence",
    "tokens": "position",
    "postings": "word_id, type_id, position",
}
MIN_MAPPED_TOKENS = 100_000  # the type ids of a smaller shard are decoded from Parquet in a moment


def copy_type_ids(transaction: Transaction) -> None:
    """Give each large file of tokens a copy of its type ids in Arrow's format, which search can map into memory."""
    manifest = transaction.manifest
    paths = [file.path for corpus in manifest.corpora.values() for file in corpus.files.get("tokens", [])]
    manifest.indexes = {path: manifest.indexes[path] for path in paths if path in manifest.indexes}
    for path in paths:
        if path not in manifest.indexes and pq.read_metadata(transaction.root / path).num_rows >= MIN_MAPPED_TOKENS:
            type_ids = pq.ParquetFile(transaction.root / path).read(["type_id"]).combine_chunks()
            copy = transaction.new_path("type_ids", "arrow")
            with pa.ipc.new_file(copy, type_ids.schema) as writer:
                writer.write_table(type_ids)
            manifest.indexes[path] = Entry({}, {"type_ids": [transaction.register_file(copy)]})


def misnumbered(root: Path, manifest: Manifest) -> list[tuple[str, int]]:
    """The corpus and number of each shard whose token positions disagree with its sentences.

    A parse in format 2 numbered a shard's tokens without a break, even where `compact` had left gaps in it.
    """

    def starts_agree(tokens: Path, sentences: Path) -> bool:
        starts, lengths = (column.to_numpy() for column in pq.read_table(sentences, columns=["start", "tokens"]))
        if not len(starts) or starts[-1] + lengths[-1] - starts[0] == lengths.sum():
            return True
        return bool((pq.read_table(tokens, columns=["position"])[0].to_numpy()[starts_of(lengths)] == starts).all())

    return [
        (name, number)
        for name in manifest.unverified
        for number, tokens in enumerate(manifest.corpora[name].files["tokens"])
        if not starts_agree(root / tokens.path, root / manifest.corpora[name].files["sentences"][number].path)
    ]


def renumber(transaction: Transaction) -> None:
    """Give the tokens of each misnumbered shard the positions of their sentences, and index them again."""
    for name, number in misnumbered(transaction.root, transaction.manifest):
        files = transaction.manifest.corpora[name].files
        paths = {table: exact_paths([transaction.root / files[table][number].path]) for table in SHARDED_TABLES}
        tokens = transaction.save_query("tokens", "store/repair/tokens", None, **paths)
        files["tokens"][number] = replace(tokens, columns=files["tokens"][number].columns)
        files["postings"][number] = transaction.save_query("postings", "store/repair/postings")
