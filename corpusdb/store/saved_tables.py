"""Keep a table that is costly to work out from stored files, such as a corpus's frequency list.

It goes in the manifest's `caches`, with a digest of those files, and is used only while they are the same. Saving it is
not a step in the history.
"""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq

from corpusdb.errors import CorpusdbError
from corpusdb.store.directory import Store
from corpusdb.store.entries import CacheInfo, Entry, File
from corpusdb.store.session import Session

MIN_BYTES = 5_000_000  # a table that comes from smaller files is worked out faster than it is saved
_TABLE = "cached"


@dataclass(frozen=True)
class SavedTable:
    """The place where one table is kept. It goes when `corpus` is removed or replaced.

    name:    what the table is, with every option that bears on its rows.
    sources: the files that it is worked out from. A stored file never changes.
    """

    session: Session
    corpus: str
    name: object
    sources: list[File]

    def load(self) -> pa.Table | None:
        """The table, if it was saved from these very files."""
        cache = self.session.manifest.caches.get(self._entry)
        if cache is None or cache.info["key"] != self._key:
            return None
        with pq.ParquetFile(self.session.paths(cache, _TABLE)[0]) as file:
            return file.read()

    def save(self, store: Store, rows: pa.Table) -> None:
        """Keep the table, in place of any earlier one. A read-only or busy database is left as it is."""
        if sum(file.size for file in self.sources) < MIN_BYTES:
            return
        corpus_id = self.session.manifest.corpora[self.corpus].info["id"]
        with suppress(CorpusdbError), store.write(wait=False) as transaction:
            if transaction.manifest.version == self.session.manifest.version:
                pq.write_table(rows, path := transaction.new_path(_TABLE), use_dictionary=False)
                info = CacheInfo(corpus=self.corpus, corpus_id=corpus_id, key=self._key)
                transaction.manifest.caches[self._entry] = Entry(info, {_TABLE: [transaction.register_file(path)]})

    @property
    def _entry(self) -> str:
        return json.dumps([self.corpus, digest(self.name)])

    @property
    def _key(self) -> str:
        return digest([file.sha256 for file in self.sources])


def digest(facts: object) -> str:
    """A short hash of plain values, which is the same in every process."""
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
