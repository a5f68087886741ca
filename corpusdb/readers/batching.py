"""Gathers what the readers find, file after file, into batches of whole documents."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from corpusdb.errors import InputError
from corpusdb.progress import log
from corpusdb.readers.batch import INSTANCE_SCHEMA, TextBatch, TokenBatch, stacked
from corpusdb.readers.column_types import ColumnTypes
from corpusdb.readers.columns import DOCUMENT_COLUMNS, SENTENCE_COLUMNS, TOKEN_COLUMNS, text_columns
from corpusdb.readers.keys import normal_item, target_of
from corpusdb.readers.layout import mended
from corpusdb.readers.notes import Notes
from corpusdb.readers.options import MAX_DOCUMENT_TOKENS, ReadOptions
from corpusdb.readers.token_columns import with_plain_lemmas

Attributes = Mapping[str, str | None]
# Each value costs memory too, which matters when the texts are short.
_BYTES_PER_VALUE = 20


class InstanceRow(NamedTuple):
    """A marked use of a target, as in INSTANCE_SCHEMA. `item` is the target with its part of speech, if given."""

    start: int
    end: int
    target: str
    id: str
    weights_by_sense: Mapping[str, float]
    origin: str
    item: str | None = None


class Passage(NamedTuple):
    """A part of a document, with the space after it and the attributes of the regions around it."""

    text: str
    attributes: Attributes


class Document(NamedTuple):
    """One document from a reader. `text` is empty if it has passages, or if a TokenPiece holds its tokens.

    is_verbatim: its text has no layout to mend.
    """

    source: str
    name: str | None
    text: str = ""
    metadata: Attributes = {}  # noqa: RUF012  (never changed)
    instance: InstanceRow | None = None
    language: str | None = None
    passages: Sequence[Passage] = ()
    marked: Sequence[InstanceRow] = ()  # in place of `instance`, if it has several
    is_verbatim: bool = False


class TokenPiece(NamedTuple):
    """A run of whole sentences from a tokenised file: like a TokenBatch, but with attributes still as strings.

    `documents` are those that begin here. Sentences of document -1 go on with the last document of the piece before.
    """

    documents: Sequence[Document]
    sentences: pa.Table
    tokens: pa.Table
    size: int

    @property
    def continues(self) -> bool:
        return self.sentences.num_rows > 0 and self.sentences["document"][0].as_py() < 0


Piece = Document | TokenPiece | TextBatch


def gather_batches(pieces: Iterable[Piece], options: ReadOptions, notes: Notes) -> Iterator[TextBatch | TokenBatch]:
    """Join the readers' output into batches. Lexical samples come last, as their targets depend on all the files."""
    joiner = _Joiner(options, notes)
    samples = []
    for group in _groups(pieces, options.batch_bytes):
        items = [instance.item for document in _documents(group) if (instance := document.instance)]
        if any(items):
            samples.append((joiner.join(group), items))
        else:
            yield joiner.join(group)
        group.clear()
    yield from _with_distinct_targets(samples, options.item_targets)


def _with_distinct_targets(
    samples: list[tuple[TextBatch | TokenBatch, list]], stored: Mapping[str, str]
) -> Iterator[TextBatch | TokenBatch]:
    """Name the targets of lexical samples: `book` for the item book.n, but `book.n` if there is a book.v too."""
    paired = [list(zip(items, batch.instances["target"].to_pylist(), strict=True)) for batch, items in samples]
    items_of_target = defaultdict(set)
    for item, target in {*chain(*paired), *((item, target_of(item)) for item in stored)}:
        items_of_target[target].add(normal_item(item or target))
    for (batch, _), pairs in zip(samples, paired, strict=True):
        targets = [
            stored.get(item) or (item if item and len(items_of_target[target]) > 1 else target)
            for item, target in pairs
        ]
        yield replace(batch, instances=batch.instances.set_column(3, "target", pa.array(targets)))


def _groups(pieces: Iterable[Piece], batch_bytes: int) -> Iterator[list]:
    """Group consecutive pieces that can share a batch, up to about `batch_bytes` of source text per group."""
    held: list = []
    size = tokens = 0
    kind = None
    for piece in pieces:
        if isinstance(piece, TokenPiece) and piece.continues:
            tokens += piece.tokens.num_rows
            if tokens > MAX_DOCUMENT_TOKENS:
                cause = f"a document has more than the limit of {MAX_DOCUMENT_TOKENS:,} tokens."
                raise InputError(
                    _documents(held)[-1].source, None, f"{cause} Divide it with `# newdoc` or <text> lines."
                )
        elif not (isinstance(piece, TokenPiece) and not piece.documents):
            earlier, kind, tokens = kind, _kind(piece), 0
            if held and (size >= batch_bytes or kind != earlier):
                yield held
                held, size = [], 0
        elif not isinstance(held[-1] if held else None, TokenPiece):
            continue
        held.append(piece)
        size += size_of(piece)
    if held:
        yield held


def _kind(piece: Piece) -> object:
    """A value that is equal for pieces that can share a batch."""
    if isinstance(piece, TextBatch):
        return ("table", piece.documents.schema)
    if isinstance(piece, Document):
        return ("passages" if piece.passages else "text", piece.language)
    return ("tokens", piece.documents[0].language)


def size_of(piece: Piece) -> int:
    """About how many bytes of source text a piece holds."""
    if isinstance(piece, Document):
        passages = sum(len(passage.text) + _BYTES_PER_VALUE for passage in piece.passages) if piece.passages else 0
        return len(piece.text) + passages + _BYTES_PER_VALUE * (1 + len(piece.metadata))
    return piece.size if isinstance(piece, TokenPiece) else piece.texts.nbytes + piece.documents.nbytes


def _documents(pieces: list) -> list[Document]:
    if isinstance(pieces[0], TokenPiece):
        return [document for piece in pieces for document in piece.documents]
    return pieces if isinstance(pieces[0], Document) else []


class _Joiner:
    """Makes a batch of each group of pieces, and keeps the types of columns the same from batch to batch."""

    def __init__(self, options: ReadOptions, notes: Notes) -> None:
        self.is_verbatim, self.notes = options.is_verbatim or options.input_format == "text", notes
        self.document_types = ColumnTypes(options.date_order, options.column_types)
        self.sentence_types = ColumnTypes(options.date_order)
        self.renamed: set[str] = set()

    def join(self, pieces: list) -> TextBatch | TokenBatch:
        batch = self._joined(pieces)
        if self.is_verbatim or isinstance(batch, TokenBatch):
            return batch
        is_open = np.ones(len(batch.documents), bool)
        is_open[[row for row, document in enumerate(_documents(pieces)) if document.is_verbatim]] = False
        is_open[batch.instances["document"].to_numpy()] = False  # an instance is given by its offsets in the text
        owners = np.arange(len(is_open)) if batch.passages is None else batch.passages["document"].to_numpy()

        def note(row: int, message: str) -> None:
            self.notes.add(batch.documents["source"][owners[row]].as_py(), message)

        return replace(batch, texts=mended(batch.texts, is_open[owners], note))

    def _joined(self, pieces: list) -> TextBatch | TokenBatch:
        if isinstance(pieces[0], TextBatch):
            table = self._announced(pa.concat_tables(batch.documents for batch in pieces), DOCUMENT_COLUMNS)
            return TextBatch(self.document_types.agreeing(table), pa.concat_arrays([batch.texts for batch in pieces]))
        documents = _documents(pieces)
        table, instances, language = self._table(documents), _instances(documents), documents[0].language
        if isinstance(pieces[0], TokenPiece):
            tokens = stacked([piece.tokens for piece in pieces]).unify_dictionaries().combine_chunks()
            tokens = tokens if self.is_verbatim or not len(tokens) else with_plain_lemmas(tokens)
            return TokenBatch(
                table, self._sentences(pieces), self._announced(tokens, TOKEN_COLUMNS), instances, language
            )
        parts = [passage for document in documents for passage in document.passages]
        texts = pa.array([each.text for each in parts or documents], pa.large_string())
        return TextBatch(table, texts, instances, self._passages(documents, parts) if parts else None, language)

    def _table(self, documents: list[Document]) -> pa.Table:
        columns = {
            "source": pa.array([document.source for document in documents], pa.string()),
            "name": pa.array([document.name for document in documents], pa.string()),
            **text_columns([document.metadata for document in documents], DOCUMENT_COLUMNS),
        }
        return self.document_types.convert(self._announced(pa.table(columns), DOCUMENT_COLUMNS), ("source", "name"))

    def _passages(self, documents: list[Document], passages: list[Passage]) -> pa.Table:
        owners = np.repeat(np.arange(len(documents)), [len(document.passages) for document in documents])
        attributes = text_columns([passage.attributes for passage in passages], SENTENCE_COLUMNS)
        return self.sentence_types.convert(pa.table({"document": owners, **attributes}))

    def _sentences(self, pieces: list[TokenPiece]) -> pa.Table:
        firsts = np.cumsum([0, *(len(piece.documents) for piece in pieces)])
        owners = [piece.sentences["document"].to_numpy() + first for piece, first in zip(pieces, firsts, strict=False)]
        sentences = stacked([piece.sentences for piece in pieces])
        sentences = sentences.set_column(0, "document", pa.array(np.concatenate(owners), pa.int64()))
        return self.sentence_types.convert(self._announced(sentences, SENTENCE_COLUMNS))

    def _announced(self, table: pa.Table, reserved: frozenset[str]) -> pa.Table:
        """Return the table, after warning once of each user's column that was renamed for having a reserved name."""
        for name in table.column_names:
            if name.endswith("_") and name[:-1].lower() in reserved and name not in self.renamed:
                self.renamed.add(name)
                log.warning("Your column %s is stored as %s, because corpusdb has one of that name.", name[:-1], name)
        return table


def _instances(documents: Sequence[Document]) -> pa.Table:
    rows = []
    for row, document in enumerate(documents):
        for instance in [document.instance] if document.instance else document.marked:
            weights = dict(sorted(instance.weights_by_sense.items(), key=lambda pair: -pair[1]))
            labels = dict(senses=[*weights], weights=[*weights.values()], origin=instance.origin if weights else None)
            rows.append(instance._asdict() | labels | {"document": row})
    return pa.Table.from_pylist(rows, INSTANCE_SCHEMA)
