"""Keep what is costly to work out for an occurrence, such as its vector from an encoder.

A cache belongs to a corpus and a key, which must name all that its rows depend on beside the text. It outlasts appends
and annotation, and goes when its corpus is replaced or removed. Saving to it is not a step in the history.
"""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from corpusdb.errors import CorpusdbError
from corpusdb.progress import log
from corpusdb.store.directory import Store
from corpusdb.store.entries import CacheInfo, Entry
from corpusdb.store.session import Session

_TABLE = "cached"
_ROW_GROUP = 1024


def load_cached(
    session: Session, corpus: str, key: str, values: pa.Array | pa.ChunkedArray, by: str = "position"
) -> pa.Table | None:
    """The saved rows with these values of `by`, in no order and with their own Arrow types. None if there is no cache.

    Two processes may have saved the same row.
    """
    cache = session.manifest.caches.get(json.dumps([corpus, key]))
    if cache is None:
        return None
    paths, wanted = session.paths(cache, _TABLE), values.cast(pa.int64())

    def has_any(path: Path) -> bool:
        saved = session.cache.get("saved keys", path, lambda: pq.read_table(path, columns=[by], partitioning=None)[by])
        return bool(pc.any(pc.is_in(saved, wanted)).as_py())

    # Each word of a dictionary has its own files, which span the whole corpus, so a filter alone would read them all.
    return pq.read_table([*filter(has_any, paths)] or paths[:1], filters=pc.field(by).isin(wanted), partitioning=None)


def save_cached(store: Store, session: Session, corpus: str, key: str, rows: pa.Table, by: str = "position") -> None:
    """Add rows, computed in `session` and keyed by the column `by`, to a corpus's cache. Call it outside any write.

    If the database is read-only or busy, nothing is saved and a warning is logged.
    """
    info = CacheInfo(corpus=corpus, corpus_id=session.manifest.corpora[corpus].info["id"], key=key)
    try:
        with store.write() as transaction:
            now = transaction.manifest.corpora.get(corpus)
            if now and now.info["id"] == info["corpus_id"]:
                path = transaction.new_path(_TABLE)
                pq.write_table(rows.sort_by(by), path, row_group_size=_ROW_GROUP, use_dictionary=False)
                cache = transaction.manifest.caches.setdefault(json.dumps([corpus, key]), Entry(info, {_TABLE: []}))
                cache.files[_TABLE].append(transaction.register_file(path))
    except CorpusdbError as error:
        log.warning("The results are not saved for later calls. %s", error)
