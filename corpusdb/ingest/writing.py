"""Add batches to a corpus, a shard for each."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.arrays import starts_of
from corpusdb.ingest.fitting import fit_new_files
from corpusdb.ingest.lexicon import index_shards
from corpusdb.ingest.shard import StagedShard, beside, stage, write_table
from corpusdb.ingest.tokenise import Tokeniser
from corpusdb.readers.batch import TextBatch, TokenBatch
from corpusdb.store.entries import File
from corpusdb.store.labels import append_labels
from corpusdb.store.manifest import Manifest
from corpusdb.store.transaction import Transaction
from corpusdb.workers import Workers


def append_batches(
    transaction: Transaction,
    name: str,
    batches: Iterable[TextBatch | TokenBatch],
    tokeniser: Tokeniser,
    workers: Workers,
    dropped: Sequence[File] = (),
) -> int:
    """Append the batches to the corpus `name`, and return how many instances they held.

    dropped: the token files of the shards that have been taken out of the corpus, whose types are still counted.
    """
    corpus, folder = transaction.manifest.corpora[name], workers.folder
    shards, instances, first_shard = [], 0, len(corpus.files.get("documents", []))
    tasks = ((StagedShard(folder, number), batch, tokeniser) for number, batch in enumerate(batches))
    with workers.map(stage, tasks) as staged:
        for number, batch in enumerate(staged):
            documents, sentences = _numbered(transaction.manifest, batch)
            for table, rows in (("documents", documents), ("sentences", sentences)):
                corpus.files.setdefault(table, []).append(save_table(transaction, table, rows))
            if len(batch.instances):
                transaction.refresh()  # so that targets are spelt by the rules of a new corpus
                append_labels(transaction, name, _labels(batch.instances, documents))
            shards.append((StagedShard(folder, number), corpus.files["sentences"][-1]))
            corpus.info["documents"] += len(documents)
            corpus.info["tokens"] += int(documents["tokens"].to_numpy().sum())
            instances += len(batch.instances)
    if shards:
        files = index_shards(transaction, name, shards, workers, dropped)
        for table in ("tokens", "postings"):
            files[table] = corpus.files.get(table, []) + files[table]
        corpus.files.update(files)
        for table in ("documents", "sentences"):
            fit_new_files(transaction, name, table, first_shard)
    return instances


def save_table(transaction: Transaction, table: str, rows: pa.Table) -> File:
    """Write one shard's documents or sentences to a new file."""
    path = transaction.new_path(table)
    return transaction.register_file(path, write_table(path, table, rows))


def _numbered(manifest: Manifest, batch: TokenBatch) -> tuple[pa.Table, pa.Table]:
    """The batch's documents and sentences, with ids and positions from the whole database."""
    owner, lengths = (batch.sentences[column].to_numpy() for column in ("document", "tokens"))
    sizes = batch.sizes
    document_ids = manifest.take_ids("document", len(sizes)) + np.arange(len(sizes))
    sentence_ids = manifest.take_ids("sentence", len(lengths)) + np.arange(len(lengths))
    first = manifest.take_ids("position", int(sizes.sum()))
    documents = {"document": document_ids, "start": first + starts_of(sizes), "tokens": sizes}
    sentences = {"document": document_ids[owner], "sentence": sentence_ids, "start": first + starts_of(lengths)}
    return beside(documents, batch.documents), beside(sentences, batch.sentences)


def _labels(instances: pa.Table, documents: pa.Table) -> pa.Table:
    owners = documents.select(["document", "start"]).take(instances["document"])
    return pa.table(
        {
            "document": owners["document"],
            "position": pc.add(owners["start"], instances["start"]),
            "length": pc.subtract(instances["end"], instances["start"]),
            "source": instances["origin"],
            **{name: instances[name] for name in ("target", "id", "senses", "weights")},
        }
    )
