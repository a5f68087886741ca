"""A corpus as search sees it: a type at each position, with documents and sentences as spans."""

import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from corpusdb.errors import CorpusdbError
from corpusdb.search.lexicon import Lexicon
from corpusdb.search.shards import Coded, Shard, read_column, reading
from corpusdb.search.spans import Spans
from corpusdb.store.cache import Cache
from corpusdb.store.scope import Scope
from corpusdb.store.shards import SHARDED_TABLES


@dataclass(frozen=True)
class Column:
    """A column that came with the user's data, and the table that has it: `tokens`, `sentences` or `documents`."""

    table: str
    name: str


MULTIWORD = Column("tokens", "multiword")  # for French du, stored as de + le: "du" on de, and "" on le


class Text:
    """Reads a corpus's tokens, sentences and metadata by position, and caches them. Positions may come in any order.

    documents: the spans of the documents that have text. The label `document` is their id.
    columns:   the columns that came with the user's data.
    spellings: each accepted `variant` with its `word`, or None if there are none.
    """

    def __init__(self, scope: Scope) -> None:
        corpus = scope.manifest.corpora[scope.corpus]
        self.lexicon = Lexicon(scope.paths(corpus, "types")[0])
        self.spellings = next((pq.ParquetFile(path).read() for path in scope.paths(corpus, "spellings")), None)
        self._cache: Cache = weakref.proxy(scope.cache)  # the cache holds this object, and is freed with its database
        tables = ("tokens", "sentences", "documents")
        names = ((table, name.lower()) for table in tables for file in corpus.files[table] for name in file.columns)
        self.columns = tuple(Column(table, name) for table, name in dict.fromkeys(names) if name != "head_offset")
        self.shards = []
        for number, tokens in enumerate(corpus.files["tokens"]):
            files = {table: scope.root / corpus.files[table][number].path for table in SHARDED_TABLES}
            if copy := scope.manifest.indexes.get(tokens.path):
                files["type_ids"] = scope.paths(copy, "type_ids")[0]
            if documents := _documents(files["documents"]):
                self.shards.append(Shard(files, documents))
        if not self.shards:
            raise CorpusdbError(f"The corpus {scope.corpus!r} has no text.")
        self.documents = Spans.joined([shard.documents for shard in self.shards])
        self._starts = np.array([shard.start for shard in self.shards], np.int64)

    @staticmethod
    def of(scope: Scope) -> "Text":
        """The Text of the scope's corpus, cached for the next search."""
        files = scope.manifest.corpora[scope.corpus].files
        tables = [*files.values(), *(index.files["type_ids"] for index in scope.manifest.indexes.values())]
        return scope.cache.get("text", tuple(file.path for table in tables for file in table), lambda: Text(scope))

    def types(self, positions: np.ndarray) -> np.ndarray:
        """The row in the lexicon of the token at each position."""

        def look_up(shard: Shard, at: np.ndarray) -> np.ndarray:
            if len(at) > shard.size:
                return self.all_types(shard).take(shard.rows(at))
            return self.lexicon.types(self._type_ids(shard).take(shard.rows(at)))

        return self._gathered(positions, look_up)

    def all_types(self, shard: Shard) -> np.ndarray:
        """The row in the lexicon of each token of a shard."""
        return self.lexicon.types(self._type_ids(shard))

    def head_offsets(self, shard: Shard, positions: np.ndarray) -> np.ndarray:
        """How far after each position its token's head stands. It is 0 for a root."""
        return self._numbers(shard, "head_offset")[shard.rows(positions)]

    def sentences_of(self, shard: Shard) -> Spans:
        """A shard's sentences. The label `sentence` is their id."""
        return self._cache.get("column", shard.files["sentences"], shard.read_sentences)

    def sentences(self, positions: np.ndarray) -> Spans:
        """The start, end and id (`labels["sentence"]`) of the sentence that holds each of these token positions."""

        def look_up(shard: Shard, at: np.ndarray) -> np.ndarray:
            found = self.sentences_of(shard).around(at)
            return np.stack([found.start, found.stop, found.labels["sentence"]], axis=1)

        start, stop, ids = self._gathered(positions, look_up).reshape(-1, 3).T
        return Spans(start, stop, {"sentence": ids})

    def values(self, shard: Shard, column: Column, positions: np.ndarray) -> Coded:
        """The values of one of the user's columns at some positions in a shard."""
        if column.table == "documents":
            rows = shard.documents.labels["row"][shard.documents.index_of(positions)]
        elif column.table == "sentences":
            rows = self.sentences_of(shard).index_of(positions)
        else:
            rows = shard.rows(positions)
        key = shard.files[column.table], column.name
        coded = self._cache.get("column", key, lambda: Coded.of(read_column(*key, as_dictionary=True)))
        return Coded(coded.codes[rows], coded.values)

    def by_shard(self, positions: np.ndarray) -> Iterator[tuple[Shard, np.ndarray | slice]]:
        """Each shard that holds some of the positions, and which of them it holds."""
        if not len(positions):
            return
        first, last = np.searchsorted(self._starts, [positions.min(), positions.max()], "right") - 1
        if first == last:
            yield self.shards[first], slice(None)
            return
        numbers = np.searchsorted(self._starts, positions, "right") - 1
        order = np.argsort(numbers, kind="stable")
        cuts = np.searchsorted(numbers[order], np.arange(len(self.shards) + 1))
        yield from ((shard, order[a:b]) for shard, (a, b) in zip(self.shards, pairwise(cuts), strict=True) if a < b)

    def _gathered(self, positions: np.ndarray, read: Callable[[Shard, np.ndarray], np.ndarray]) -> np.ndarray:
        gathered = np.zeros(0, np.int64)
        for shard, chosen in self.by_shard(positions):
            part = read(shard, positions[chosen])
            if isinstance(chosen, slice):
                return part
            if not len(gathered):
                gathered = np.empty((len(positions), *part.shape[1:]), part.dtype)
            gathered[chosen] = part
        return gathered

    def _type_ids(self, shard: Shard) -> np.ndarray:
        if "type_ids" in shard.files:
            return self._cache.get("memory map", shard.files["type_ids"], shard.mapped_type_ids)
        return self._numbers(shard, "type_id")

    def _numbers(self, shard: Shard, name: str) -> np.ndarray:
        """A column of integers in a shard's tokens, with 0 for a missing value."""
        key = shard.files["tokens"], name
        return self._cache.get("column", key, lambda: read_column(*key).cast(pa.int32()).fill_null(0).to_numpy())


def scope_stretches(scope: Scope) -> Spans:
    """The unbroken stretches of a scope's text: its documents, or the runs of sentences that `where` keeps."""
    return Text.of(scope).documents if scope.where is None else Spans.of(scope.stretches())


def _documents(path: Path) -> Spans:
    """The documents in a file that have text, with their ids (`document`) and their `row` in the file."""
    with reading(path), pq.ParquetFile(path) as file:
        start, tokens, ids = (column.to_numpy() for column in file.read(["start", "tokens", "document"]))
    return Spans(start, start + tokens, {"document": ids, "row": np.arange(len(ids))})[tokens > 0]
