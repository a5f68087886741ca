"""Merge a database's small files."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from corpusdb.store.directory import Store
from corpusdb.store.entries import File
from corpusdb.store.manifest import Manifest
from corpusdb.store.shards import SHARDED_TABLES
from corpusdb.store.transaction import Transaction
from corpusdb.store.views import column_types, selections
from corpusdb.table import Table

MAX_SHARD_TOKENS = 3_000_000
MAX_SHARD_BYTES = 32_000_000

Writer = Callable[[Path, str, pa.Table], dict[str, str]]


def compact(store: Store, write_table: Writer) -> Table:
    """Merge small shards, after which no earlier step can be undone. `write_table` writes one table of a shard."""
    with store.write(is_final=True) as transaction:
        manifest = transaction.manifest
        before, fingerprint = _size(manifest), manifest.fingerprint
        given_up = [step for step in manifest.history if step.before is not None]
        for name, corpus in manifest.corpora.items():
            _merge_shards(transaction, name, write_table)
            _merge_all(transaction, corpus.files, "sources")
        for labels in manifest.labels.values():
            _merge_all(transaction, labels.files, "labels")
        manifest.compacted = {manifest.digest(): fingerprint}
    notes = ["No step could be undone, so none was given up."]
    if given_up:
        first, last = given_up[0].number, given_up[-1]
        numbers = f"Steps {first} to {last.number}" if len(given_up) > 1 else f"Step {first}"
        notes = [f"{numbers} can no longer be undone. The last was: {last.command}"]
    if any((store.root / path).exists() for path in manifest.retired):
        notes.append("Some old files are still being read. The next write deletes them.")
    return Table([{"when": "before", **before}, {"when": "after", **_size(manifest)}], notes)


def _size(manifest: Manifest) -> dict[str, int]:
    files = manifest.kept_files().values()
    return {"files": len(files), "bytes": sum(file.size for file in files)}


def _merge_shards(transaction: Transaction, name: str, write_table: Writer) -> None:
    corpus = transaction.manifest.corpora[name]
    groups = list(_groups(transaction, corpus.files))
    for table, order in SHARDED_TABLES.items():
        files, types = corpus.files[table], column_types(corpus.files[table])
        corpus.files[table] = [files[group.start] for group in groups]
        for at, group in enumerate(groups):
            if len(files[group]) > 1:
                parts = "\nUNION ALL BY NAME\n".join(
                    query for query, _ in selections(transaction.root, files[group], types)
                )
                rows, path = transaction.query(f"FROM ({parts}) ORDER BY {order}"), transaction.new_path(table)
                corpus.files[table][at] = transaction.register_file(path, write_table(path, table, rows))


def _groups(transaction: Transaction, files: dict[str, list[File]]) -> Iterator[slice]:
    """Runs of neighbouring shards that are small enough to be one."""
    first = tokens = size = 0
    for at, file in enumerate(files["tokens"]):
        more_tokens = pq.read_metadata(transaction.root / file.path).num_rows
        more_size = sum(files[table][at].size for table in SHARDED_TABLES)
        if at and (tokens + more_tokens > MAX_SHARD_TOKENS or size + more_size > MAX_SHARD_BYTES):
            yield slice(first, at)
            first, tokens, size = at, 0, 0
        tokens, size = tokens + more_tokens, size + more_size
    yield slice(first, len(files["tokens"]))


def _merge_all(transaction: Transaction, files: dict[str, list[File]], table: str) -> None:
    if len(files.get(table, [])) > 1:
        parts = [pq.read_table(transaction.root / file.path) for file in files[table]]
        files[table] = [transaction.save(table, pa.concat_tables(parts, promote_options="default"))]
