"""Remembering what a corpus was read from, so that nothing is counted twice unnoticed."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.progress import log
from corpusdb.readers.batch import TextBatch, TokenBatch
from corpusdb.store.directory import Transaction
from corpusdb.store.folder import sha256_of


class Sources:
    """Digests of the paths and contents that one corpus has read."""

    def __init__(self, transaction: Transaction, corpus: str) -> None:
        self._transaction, self._corpus = transaction, corpus
        self._earlier = set(transaction.rows("ingest/sources", corpus=corpus))
        self._paths = {path for path, _ in self._earlier}
        self._contents = {content for _, content in self._earlier}
        self._new: dict[tuple[str, str], None] = {}
        self._forgotten: set[str] = set()

    def unread(self, files: Sequence[Path]) -> list[Path]:
        """The files to read. One that was read from the same place, and is unchanged, is skipped."""
        wanted: list[Path] = []
        skipped, copies, changed = [], [], []
        for file in files:
            if str(file) == "-" or not file.is_file():  # a pipe can be read only once
                wanted.append(file)
                continue
            path, content = _path_digest(file), sha256_of(file)
            if (path, content) in self._earlier or (path, content) in self._new:
                skipped.append(file)
                continue
            if content in self._contents and file.stat().st_size:
                copies.append(file)
            elif path in self._paths:
                changed.append(file)
            self._contents.add(content)
            self._new[path, content] = None
            wanted.append(file)
        _warn(skipped, "Skipped, as the corpus holds it already")
        _warn(copies, "A duplicate of a file that the corpus holds already, so its text now counts twice")
        _warn(changed, "Changed since it was last ingested, so both versions now count (--replace starts afresh)")
        return wanted

    def forget(self, file: Path) -> None:
        """Take back a file that turned out not to be readable, so that a later ingest tries it again."""
        self._forgotten.add(_path_digest(file))

    def noting(self, batches: Iterator[TextBatch | TokenBatch]) -> Iterator[TextBatch | TokenBatch]:
        """Pass on text from a pipe or a DataFrame, which is known only once it has been read."""
        digest = hashlib.sha256()
        for batch in batches:
            texts = batch.texts if isinstance(batch, TextBatch) else batch.tokens["form"].combine_chunks()
            joined = pa.LargeListArray.from_arrays([0, len(texts)], texts.cast(pa.large_string()))
            digest.update(pc.binary_join(joined, pa.scalar("", pa.large_string()))[0].as_buffer())
            yield batch
        if digest.hexdigest() in self._contents:
            log.warning("The corpus held this same text already, so it now counts twice (--replace starts afresh).")
        self._new["", digest.hexdigest()] = None

    def save(self) -> None:
        if read := [digests for digests in self._new if digests[0] not in self._forgotten]:
            rows = pa.table(list(map(list, zip(*read, strict=True))), names=["path_sha256", "content_sha256"])
            files = self._transaction.manifest.corpora[self._corpus].files
            files.setdefault("sources", []).append(self._transaction.save("sources", rows))


def _path_digest(file: Path) -> str:
    return hashlib.sha256(os.fsencode(os.path.normpath(file.absolute()))).hexdigest()


def _warn(files: list[Path], cause: str) -> None:
    if files:
        log.warning("%s: %s%s.", cause, files[0], f" and {len(files) - 1:,} more" if len(files) > 1 else "")
