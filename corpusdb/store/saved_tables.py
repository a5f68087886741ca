"""Keep a table that is costly to work out from stored files, such as a corpus's frequency list.

It goes in the manifest's `caches`, with a digest of those files, and is used only while they are the same. Saving it is
not a step in the history.
"""

import json
from contextlib import nullcontext, suppress
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq

from corpusdb.errors import CorpusdbError
from corpusdb.hashing import digest
from corpusdb.store.directory import Store
from corpusdb.store.entries import CacheInfo, Entry, File
from corpusdb.store.session import Session
from corpusdb.store.transaction import Transaction

MIN_BYTES = 5_000_000  # a table that comes from smaller files is worked out faster than it is saved
MAX_TABLES = 16  # the oldest goes first
_MARK = "table "  # a key prefix that distinguishes these tables from other caches
_TABLE = "cached"


@dataclass(frozen=True)
class SavedTable:
    """One computed table, cached on disk. It is deleted when `corpus` is removed or replaced.

    name:    what the table is, with every option that bears on its rows.
    sources: the files that it is worked out from. A stored file never changes.
    """

    session: Session
    corpus: str
    name: object
    sources: list[File]

    def load(self) -> pa.Table | None:
        """The cached table, or None if there is none or its source files have changed."""
        cache = self.session.manifest.caches.get(self._entry)
        if cache is None or cache.info["key"] != self._key:
            return None
        with pq.ParquetFile(self.session.paths(cache, _TABLE)[0]) as file:
            return file.read()

    def save(self, store: Store, rows: pa.Table) -> None:
        """Keep the table, in place of any earlier one. A read-only or busy database is left as it is."""
        session = self.session
        if sum(file.size for file in self.sources) < MIN_BYTES:
            return
        writing = nullcontext(session) if isinstance(session, Transaction) else store.write(wait=0)
        with suppress(CorpusdbError), writing as transaction:
            manifest = transaction.manifest
            if manifest.version != session.manifest.version:  # another process has written meanwhile
                return
            others = [name for name, cache in manifest.caches.items() if cache.info["key"].startswith(_MARK)]
            for name in [*others[: 1 - MAX_TABLES], self._entry]:
                manifest.caches.pop(name, None)
            pq.write_table(rows, path := transaction.new_path(_TABLE), use_dictionary=False)
            info = CacheInfo(corpus=self.corpus, corpus_id=manifest.corpora[self.corpus].info["id"], key=self._key)
            manifest.caches[self._entry] = Entry(info, {_TABLE: [transaction.register_file(path)]})

    @property
    def _entry(self) -> str:
        return json.dumps([self.corpus, digest(repr(self.name))])

    @property
    def _key(self) -> str:
        return _MARK + digest(repr([file.sha256 for file in self.sources]))
