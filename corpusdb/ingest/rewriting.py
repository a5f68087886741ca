"""Carry out the plan of an ingest into a corpus that exists.

Positions rise through a corpus, so its shards are written again from the first change on, with new ids. Documents that
have not changed are copied from storage.
"""

import copy
import uuid
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from corpusdb.ingest.alignment import Text
from corpusdb.ingest.comparison import Comparison
from corpusdb.ingest.following import follow_labels, follow_vectors
from corpusdb.ingest.pairing import NONE, at, group_numbers
from corpusdb.ingest.stored import StoredCorpus
from corpusdb.ingest.writing import append_batches
from corpusdb.readers.batch import TokenBatch
from corpusdb.store.manifest import Manifest
from corpusdb.store.transaction import Transaction
from corpusdb.workers import Workers

BYTES_PER_TOKEN = 5


def rewrite(transaction: Transaction, name: str, comparison: Comparison, workers: Workers, batch_bytes: int) -> None:
    """Write the new and changed documents into an existing corpus. Labels and cached vectors follow their words."""
    manifest, plan = transaction.manifest, comparison.plan
    stored, first_shard = comparison.stored, comparison.first_shard
    corpus, preparation = manifest.corpora[name], comparison.preparation
    labels = copy.deepcopy({key: entry for key, entry in manifest.labels.items() if entry.info["corpus"] == name})
    dropped = corpus.files["tokens"][first_shard:]
    if not comparison.is_append:
        _cut_back(manifest, name, stored, first_shard)
    if comparison.replace and not preparation.is_as_stored:  # other rules make other words of the same forms
        del corpus.files["types"], corpus.files["vocabulary"]
        transaction.refresh()
        dropped = []
    append_batches(transaction, name, _shards(comparison, batch_bytes), preparation.tokeniser, workers, dropped)
    if not comparison.is_append:
        written, documents = StoredCorpus.of(transaction, name), stored.documents
        old = Text(stored, first_shard, comparison.old["file"], np.arange(len(documents)), comparison.sources.doubled)
        new = Text(written, first_shard, plan.files, plan.stored)
        follow_labels(transaction, labels, old, new, documents["document"].to_numpy()[plan.stored[~plan.is_read]])
        copied = plan.has_stored_tokens
        follow_vectors(transaction, name, documents.take(plan.stored[copied]), written.documents.filter(copied))


def _cut_back(manifest: Manifest, name: str, stored: StoredCorpus, first_shard: int) -> None:
    """Remove the corpus's shards from `first_shard` on. Its vector spaces are marked outdated, or dropped."""
    corpus, sizes = manifest.corpora[name], stored.documents["tokens"].to_numpy()[: stored.edges[first_shard]]
    for table in ("documents", "sentences", "tokens", "postings"):
        corpus.files[table] = corpus.files[table][:first_shard]
    corpus.info.update({"id": uuid.uuid4().hex[:16], "documents": len(sizes), "tokens": int(sizes.sum())})
    for space_name, space in list(manifest.spaces.items()):
        if space.info.get("corpus") == name:
            space.info["is_outdated"] = True
            if "built_from" in space.info:
                del manifest.spaces[space_name]


def _shards(comparison: Comparison, batch_bytes: int) -> Iterator[TokenBatch]:
    """Yield the documents to write, from the first changed shard on, as one batch per shard."""
    plan, old, new = comparison.plan, comparison.old, comparison.new
    rows = np.arange(comparison.stored.edges[comparison.first_shard], len(plan.read))
    stored, read = plan.stored[rows], plan.read[rows]
    sizes = np.where(read == NONE, at(old["tokens"], stored, 0), at(new["tokens"], read, 0))
    # Up to the last stored document, shards are filled by size. After it, they are the batches as they were read.
    is_mixed = np.logical_or.accumulate((read == NONE)[::-1])[::-1]
    shards = np.where(is_mixed, -1 - np.cumsum(sizes) * BYTES_PER_TOKEN // batch_bytes, at(new["batch"], read, 0))
    for shard_rows in np.split(rows, np.flatnonzero(np.diff(shards)) + 1) if len(rows) else ():
        yield _gathered(comparison, shard_rows)


def _gathered(comparison: Comparison, rows: np.ndarray) -> TokenBatch:
    """Assemble these rows of the plan into one batch, from stored shards and incoming batches."""
    plan, corpus = comparison.plan, comparison.stored
    stored, read = plan.stored[rows], plan.read[rows]
    shards = np.where(plan.has_stored_tokens[rows], corpus.shard_of(stored), NONE)
    batches, batch_rows = at(comparison.new["batch"], read), at(comparison.new["row"], read)
    origins, parts = group_numbers(pa.table({"shard": shards, "batch": batches})), []
    for chosen in (np.flatnonzero(origins == origin) for origin in np.unique(origins)):
        shard, number = shards[chosen[0]], batches[chosen[0]]
        if number == NONE:
            parts.append(corpus.batch(shard, stored[chosen]))
        elif shard == NONE:
            parts.append(comparison.preparation.annotated(comparison.batches[number].select(batch_rows[chosen])))
        else:  # stored tokens, with the metadata that was read
            documents = comparison.batches[number].documents.take(batch_rows[chosen])
            parts.append(replace(corpus.batch(shard, stored[chosen]), documents=documents))
    order = np.argsort(origins, kind="stable")
    return TokenBatch.concatenated(parts).select(np.argsort(order)) if len(parts) > 1 else parts[0]
