"""Read a stored corpus back as batches, so that it can be annotated, compared or written again."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from corpusdb.ingest.pairing import document_texts
from corpusdb.ingest.shard import TYPE_COLUMNS, beside
from corpusdb.readers.batch import TokenBatch, stacked
from corpusdb.store.entries import File
from corpusdb.store.transaction import Transaction

_NO_DOCUMENTS = pa.schema(
    dict.fromkeys(("document", "start", "tokens"), pa.int64()) | dict.fromkeys(("source", "name"), pa.string())
).empty_table()


@dataclass(frozen=True)
class StoredCorpus:
    """A read-only snapshot of a corpus's files. A document's row is its index in the corpus, from 0."""

    root: Path
    files: Mapping[str, Sequence[File]]

    @classmethod
    def of(cls, transaction: Transaction, name: str) -> "StoredCorpus":
        """The corpus as it is now. Later writes do not change this view of it."""
        files = transaction.manifest.corpora[name].files
        return cls(transaction.root, {table: list(each) for table, each in files.items()})

    def read(self, table: str, number: int) -> pa.Table:
        """Read a table's Parquet file with this index. For a sharded table, the index is the shard's."""
        return pq.ParquetFile(self.root / self.files[table][number].path).read()

    @cached_property
    def shard_documents(self) -> list[pa.Table]:
        return [self.read("documents", shard) for shard in range(len(self.files.get("documents", [])))]

    @cached_property
    def documents(self) -> pa.Table:
        """All documents in order, with their metadata."""
        return stacked([_NO_DOCUMENTS, *self.shard_documents])

    @cached_property
    def edges(self) -> np.ndarray:
        """The row of each shard's first document, and then the number of documents."""
        return np.cumsum([0, *map(len, self.shard_documents)])

    @cached_property
    def types(self) -> pa.Table:
        """The types as they were read, without the lemmas that the user's sheets gave them."""
        types = self.read("types", 0)
        columns = {name: types[name] for name in ("type_id", *TYPE_COLUMNS)}
        if "uncorrected" in types.column_names:
            earlier = types["uncorrected"]
            columns["lemma"] = pc.if_else(earlier.is_valid(), pc.struct_field(earlier, "lemma"), types["lemma"])
        return pa.table(columns)

    def shard_of(self, rows: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.edges, rows, side="right") - 1

    def batch(self, shard: int, rows: np.ndarray | None = None) -> TokenBatch:
        """Read a shard back as a batch of tokens. `rows` selects documents by their index in the whole corpus."""
        documents, sentences = self.shard_documents[shard], self.read("sentences", shard)
        owners = np.searchsorted(documents["document"].to_numpy(), sentences["document"].to_numpy())
        batch = TokenBatch(
            documents.drop_columns(["document", "start", "tokens"]),
            beside({"document": owners}, sentences.drop_columns(["sentence", "start"])),
            self.read("tokens", shard).drop_columns(["document", "sentence", "position"]),
        )
        batch = batch if rows is None else batch.select(rows - self.edges[shard])
        types = self.types.take(pc.index_in(batch.tokens["type_id"], self.types["type_id"]))
        tokens = beside({name: types[name] for name in TYPE_COLUMNS}, batch.tokens.drop_columns("type_id"))
        return TokenBatch(batch.documents, batch.sentences, tokens)

    def texts(self, rows: np.ndarray) -> Iterator[pa.Array]:
        """Yield the texts of the documents at these sorted rows, a shard at a time."""
        shards = self.shard_of(rows)
        return (document_texts(self.batch(shard, rows[shards == shard])) for shard in np.unique(shards))
