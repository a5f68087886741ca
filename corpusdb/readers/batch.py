"""What every reader yields: whole documents, as Arrow."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from corpusdb.arrays import ranges, starts_of

# `start` and `end` (exclusive) are characters of the document's text in a TextBatch, and its tokens in a TokenBatch.
# An unlabelled instance has no senses. `origin` says where the senses came from, such as a key file's name.
INSTANCE_SCHEMA = pa.schema(
    [
        ("document", pa.int64()),
        ("start", pa.int64()),
        ("end", pa.int64()),
        ("target", pa.string()),
        ("id", pa.string()),
        ("senses", pa.list_(pa.string())),
        ("weights", pa.list_(pa.float64())),
        ("origin", pa.string()),
    ]
)


@dataclass(frozen=True)
class TextBatch:
    """Documents that are still running text.

    documents: `source` and `name` (strings; `name` may be null), then the user's metadata.
    texts:     one string per document, or per passage, with no white space at its start.
    instances: INSTANCE_SCHEMA, where `document` is a row of `documents`. There are none beside passages.
    passages:  where documents come in parts, such as speeches: a row for each text, in order, with `document` (a row
               of `documents`) and the attributes of the regions around it. No sentence runs on into the next passage.
    language:  as the files state it, such as de, eng or French.
    """

    documents: pa.Table
    texts: pa.Array
    instances: pa.Table = field(default_factory=INSTANCE_SCHEMA.empty_table)
    passages: pa.Table | None = None
    language: str | None = None

    def with_tokens(self, sentences: pa.Table, tokens: pa.Table, instances: pa.Table) -> "TokenBatch":
        """Make a TokenBatch from this batch and its tokens. In `sentences`, `document` is a row of `texts`."""
        if self.passages is not None:
            sentences = self.passages.take(sentences["document"]).add_column(1, "tokens", sentences["tokens"])
        return TokenBatch(self.documents, sentences, tokens, instances, self.language)

    def select(self, rows: np.ndarray) -> "TextBatch":
        """The documents with these rows, in this order."""
        passages, texts = (None, rows) if self.passages is None else _of_documents(self.passages, rows)
        instances = _of_documents(self.instances, rows)[0]
        return TextBatch(self.documents.take(rows), self.texts.take(texts), instances, passages, self.language)


@dataclass(frozen=True)
class TokenBatch:
    """Documents that are split into sentences and tokens.

    documents: as in TextBatch. A document may have no sentences.
    sentences: in order; `document` (a row of `documents`) and `tokens` (how many, at least 1), both int64, then the
               attributes of the regions around the sentence.
    tokens:    in order; `form` and `space_after` (strings, never null); where known `lemma`, `pos`, `relation`
               (strings) and `head_offset` (int32: the head's row minus this row, null for a root); then any other
               column of the source. String columns may be dictionary-encoded.
    instances, language: as in TextBatch.
    """

    documents: pa.Table
    sentences: pa.Table
    tokens: pa.Table
    instances: pa.Table = field(default_factory=INSTANCE_SCHEMA.empty_table)
    language: str | None = None

    @property
    def sizes(self) -> np.ndarray:
        """The number of tokens in each document."""
        owners, lengths = (self.sentences[name].to_numpy() for name in ("document", "tokens"))
        return np.bincount(owners, lengths, len(self.documents)).astype(np.int64)

    def select(self, rows: np.ndarray) -> "TokenBatch":
        """The documents with these rows, in this order."""
        if np.array_equal(rows, np.arange(len(self.documents))):
            return self
        sentences, instances = (_of_documents(table, rows)[0] for table in (self.sentences, self.instances))
        tokens = self.tokens.take(ranges(starts_of(self.sizes)[rows], self.sizes[rows]))
        return replace(
            self, documents=self.documents.take(rows), sentences=sentences, tokens=tokens, instances=instances
        )

    @classmethod
    def concatenated(cls, batches: Sequence["TokenBatch"]) -> "TokenBatch":
        """Join several batches into one, in order."""
        firsts = starts_of(np.array([len(batch.documents) for batch in batches]))

        def renumbered(tables: list[pa.Table]) -> pa.Table:
            owners = [table["document"].to_numpy() + first for table, first in zip(tables, firsts, strict=True)]
            return _with_owners(stacked(tables), np.concatenate(owners))

        return cls(
            stacked([batch.documents for batch in batches]),
            renumbered([batch.sentences for batch in batches]),
            stacked([_decoded(batch.tokens) for batch in batches]),
            renumbered([batch.instances for batch in batches]),
        )


Batch = TextBatch | TokenBatch


def stacked(tables: Sequence[pa.Table]) -> pa.Table:
    """Concatenate tables that may have different columns, or spell a column's name in another letter case.

    A column whose types differ becomes decimal if it holds only numbers, and otherwise text, as in the SQL views.
    """
    spellings: dict[str, str] = {}
    tables = [each.rename_columns([spellings.setdefault(n.lower(), n) for n in each.column_names]) for each in tables]
    types = defaultdict(set)
    for column in (column for table in tables for column in table.schema if column.type != pa.null()):
        types[column.name].add(column.type)
    common = {
        name: pa.float64() if kinds == {pa.int64(), pa.float64()} else pa.string()
        for name, kinds in types.items()
        if len(kinds) > 1 and not any(map(pa.types.is_nested, kinds))
    }
    if common:
        schemas = [
            pa.schema((each.name, common.get(each.name, each.type)) for each in table.schema) for table in tables
        ]
        tables = [table.cast(schema, safe=False) for table, schema in zip(tables, schemas, strict=True)]
    return pa.concat_tables(tables, promote_options="default")


def _decoded(table: pa.Table) -> pa.Table:
    kinds = [(each.name, pa.string() if pa.types.is_dictionary(each.type) else each.type) for each in table.schema]
    return table.cast(pa.schema(kinds))


def _of_documents(parts: pa.Table, rows: np.ndarray) -> tuple[pa.Table, np.ndarray]:
    """Select the sentences, passages or instances of some documents. Returns them renumbered, and their old rows."""
    owners = parts["document"].to_numpy()
    firsts = np.searchsorted(owners, rows)
    counts = np.searchsorted(owners, rows, side="right") - firsts
    chosen = ranges(firsts, counts)
    return _with_owners(parts.take(chosen), np.repeat(np.arange(len(rows)), counts)), chosen


def _with_owners(parts: pa.Table, owners: np.ndarray) -> pa.Table:
    return parts.set_column(parts.column_names.index("document"), "document", pa.array(owners, pa.int64()))
