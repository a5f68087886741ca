"""Verify a database: its files' checksums, and the rules about its tables that search relies on."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from corpusdb.errors import CorpusdbError
from corpusdb.progress import progress
from corpusdb.store.directory import Store
from corpusdb.store.folder import sha256_of
from corpusdb.store.manifest import Manifest
from corpusdb.store.session import Session
from corpusdb.store.shards import SHARDED_TABLES
from corpusdb.store.sql import exact_paths
from corpusdb.table import Table


def check_database(store: Store) -> Table:
    """Verify the database, and list its files with their sizes. Raise an error if a file or a table is faulty."""
    with store.lease() as manifest:
        states = list(_file_states(store, manifest))
    if faults := [f"{store.root / str(row['file'])}: {row['state']}" for row in states if row["state"] != "ok"]:
        raise CorpusdbError("\n".join(["The database is damaged. Restore these files from a backup:", *faults]))
    with store.read() as session:
        faults = [f"{name}: {fault}" for name in session.manifest.corpora for fault in _faults(session, name)]
    if faults:
        cause = "The files are intact, but searches of these corpora can be wrong. Ingest them again with --replace."
        raise CorpusdbError("\n".join([cause, *dict.fromkeys(faults)]))
    return Table(states, [f"The manifest and all {len(states):,} files are intact, and the tables agree."])


def _file_states(store: Store, manifest: Manifest) -> Iterator[dict[str, object]]:
    """Check each file that the database or its history needs, and yield its state: `ok`, `missing` or `changed`."""
    for file in manifest.kept_files().values():
        path = store.root / file.path
        state = "missing" if not path.is_file() else "ok" if sha256_of(path) == file.sha256 else "changed"
        yield {"file": file.path, "bytes": file.size, "state": state}
    for version in sorted(manifest.kept_versions()):
        path, state = store.copy_of(version), "ok"
        try:
            store.earlier(version)
        except CorpusdbError:
            state = "changed" if path.exists() else "missing"
        size = path.stat().st_size if path.exists() else 0
        yield {"file": path.relative_to(store.root).as_posix(), "bytes": size, "state": state}


def _faults(session: Session, name: str) -> Iterator[str]:
    """The rules in docs/storage.md that a corpus breaks."""
    corpus = session.manifest.corpora[name]
    files = {table: session.paths(corpus, table) for table in SHARDED_TABLES}
    if len(set(map(len, files.values()))) > 1:
        yield "a shard lacks one of its tables"
        return
    types = session.parquet(corpus, "types")
    totals = {"document_count": corpus.info["documents"], "token_count": corpus.info["tokens"]}
    whole = {"corpus": name, "types": types, "documents": exact_paths(files["documents"])}
    yield from session.table("store/check/corpus", **whole, **totals)[0].to_pylist()
    with progress("Checking", len(files["tokens"])) as advance:
        for number, tokens in enumerate(corpus.files["tokens"]):
            shard = {table: exact_paths([paths[number]]) for table, paths in files.items()}
            yield from session.table("store/check/shard", types=types, **shard)[0].to_pylist()
            copy = session.manifest.indexes.get(tokens.path)
            if copy and not _is_copy(session.paths(copy, "type_ids")[0], files["tokens"][number]):
                yield "the copy of a shard's type ids differs from its tokens"
            advance(1)


def _is_copy(type_ids: Path, tokens: Path) -> bool:
    with pa.memory_map(str(type_ids)) as file:
        return np.array_equal(pa.ipc.open_file(file).get_batch(0)[0], pq.ParquetFile(tokens).read(["type_id"])[0])
