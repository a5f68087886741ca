"""The tags of a VRT file: its documents, its sentences, and the regions around and inside each sentence."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from corpusdb.readers.batching import Document
from corpusdb.readers.columns import SENTENCE_COLUMNS, text_columns
from corpusdb.readers.markup import parse_attributes
from corpusdb.readers.options import MAX_NESTING
from corpusdb.readers.source import Source

# A tag, its line, and the number of tokens before it. An empty tag is a blank line.
PlacedTag = tuple[str, int, int]

_DOCUMENT_TAGS = {"text", "doc"}
_SENTENCE_TAGS = {"s", "sentence"}
# These never nest, so a second one closes the first.
_FLAT_TAGS = {*_DOCUMENT_TAGS, *_SENTENCE_TAGS, "p"}
_TAG = re.compile(r"<(/?)([^\s/>]+)(.*?)(/?)>", re.DOTALL)


class Structure(NamedTuple):
    """The documents, sentences and token attributes marked in a chunk of VRT. `documents` begin in the chunk."""

    documents: list[Document]
    sentences: pa.Table
    token_columns: dict[str, pa.DictionaryArray]
    # The tokens at which the file itself starts a sentence, from where its heads count.
    marked_starts: list[int]


class _Region(NamedTuple):
    name: str
    columns: dict[str, str]
    start: int


@lru_cache(maxsize=1024)
def _parse(tag: str) -> tuple[str, bool, bool, dict[str, str]]:
    """Parse a tag into its name, whether it opens, whether it closes, and its attributes. A blank line is <s/>."""
    parts = _TAG.fullmatch(tag or "<s/>")
    assert parts
    return parts[2].lower(), not parts[1], bool(parts[1] or parts[4]), parse_attributes(parts[3])


class RegionReader:
    """Builds documents and sentences from the structural tags of one VRT file, chunk after chunk.

    A region gives columns to the sentences in it. A kind of region that begins or ends inside an <s> is inline: it
    gives columns to its tokens, and leaves the sentence whole.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self.open: list[_Region] = []
        self.inline_names: set[str] = set()
        self.inline_spans: list[tuple[_Region, int]] = []
        self.numbers: Counter[str] = Counter()
        self.document_tag: str | None = None
        self.document_line = 0
        self.in_document = self.closes_documents = False
        self.documents: list[Document] = []

    def read(self, tags: Sequence[PlacedTag], size: int) -> Structure:
        """Work out the documents, sentences and regions of a chunk of `size` tokens from its tags."""
        self.documents, self.inline_spans = [], []
        self.open = [region._replace(start=0) for region in self.open]
        owners, lengths, attributes, marked_starts, start = [], [], [], [0], 0
        for tag, line, position in [*self._sorted_out(tags), ("", 0, size)]:
            name, opens, closes, values = _parse(tag)
            if position > start and (name in _FLAT_TAGS or name not in self.inline_names):
                owners.append(self._current_document())
                lengths.append(position - start)
                around = (region.columns for region in self.open if region.name not in self.inline_names)
                attributes.append({key: value for columns in around for key, value in columns.items()})
                start = position
            if name in _FLAT_TAGS:
                marked_starts.append(position)
            if opens and (not closes or name in _DOCUMENT_TAGS):
                self._open(name, values, line, position)
            if closes and (not opens or name in _DOCUMENT_TAGS):
                self.closes_documents |= name == self.document_tag
                self._close(name, position)
        columns = {"document": pa.array(owners, pa.int64()), "tokens": pa.array(lengths, pa.int64())}
        sentences = pa.table(columns | text_columns(attributes, SENTENCE_COLUMNS))
        return Structure(self.documents, sentences, self._token_columns(size), marked_starts)

    def finish(self) -> None:
        if self.document_tag and self.closes_documents:
            cause = f"this <{self.document_tag}> is never closed. Is the file cut short?"
            raise self.source.error(self.document_line, cause)

    def _sorted_out(self, tags: Sequence[PlacedTag]) -> list[PlacedTag]:
        """Learn which regions are inline, and drop comments, milestones and the blank lines inside a sentence."""
        kept: list[PlacedTag] = []
        opening = None  # the place in `kept` of the <s> that is open
        for placed in tags:
            name, opens, closes, _ = _parse(placed[0])
            if name[0] in "!?" or (opens and closes and name not in _FLAT_TAGS):
                continue
            if name in _SENTENCE_TAGS and not opens and opening is not None and len(kept) > opening + 1:
                (_, _, start), inside = kept[opening], kept[opening + 1 :]
                kept[opening + 1 :] = inside = [each for each in inside if each[0]]
                self.inline_names.update(_parse(tag)[0] for tag, _, place in inside if start < place < placed[2])
            if name in _FLAT_TAGS and placed[0]:
                opening = len(kept) if name in _SENTENCE_TAGS and not closes else None
            kept.append(placed)
        return kept

    def _token_columns(self, size: int) -> dict[str, pa.DictionaryArray]:
        spans = self.inline_spans + [(region, size) for region in self.open if region.name in self.inline_names]
        if not spans:
            return {}
        # Inner regions end first, and are written last.
        rows = {name: np.full(size, -1) for name in {region.name for region, _ in spans}}
        for number, (region, end) in reversed(list(enumerate(spans))):
            rows[region.name][region.start : end] = number
        columns: dict[str, pa.DictionaryArray] = {}
        for name, numbers in sorted(rows.items()):
            own = text_columns([region.columns if region.name == name else {} for region, _ in spans], ())
            taken = pa.array(numbers, mask=numbers < 0)
            columns |= {key: values.dictionary_encode().take(taken) for key, values in own.items()}
        return columns

    def _current_document(self) -> int:
        if not self.in_document:
            self._begin_document({})
        return len(self.documents) - 1

    def _begin_document(self, metadata: dict[str, str]) -> None:
        language = metadata.get("lang") or metadata.get("xml:lang") or metadata.get("language")
        self.documents.append(
            Document(self.source.name, metadata.get("id", self.source.stem), "", metadata, None, language)
        )
        self.in_document = True

    def _open(self, name: str, values: dict[str, str], line: int, position: int) -> None:
        if name in _FLAT_TAGS:
            self._close(name, position)
        columns = {f"{name}_{attribute}": value for attribute, value in values.items()}
        if name in _DOCUMENT_TAGS and not self.document_tag:
            self._begin_document(values)
            self.document_tag, self.document_line, columns = name, line, {}
            self.numbers.clear()
        elif name not in _SENTENCE_TAGS and name != "corpus" and not (values and name in _DOCUMENT_TAGS):
            # Its number in the document keeps it apart from a neighbour with the same attributes.
            self.numbers[name] += 1
            columns[name] = str(self.numbers[name])
        self.open.append(_Region(name, columns, position))
        if len(self.open) > MAX_NESTING:
            cause = f"regions are nested more than {MAX_NESTING} deep, which is the limit. Is <{name}> ever closed?"
            raise self.source.error(line, cause)

    def _close(self, name: str, position: int) -> None:
        depths = [depth for depth, region in enumerate(self.open) if region.name == name]
        if not depths:
            return
        # Only a document closes the regions opened since: a quotation may run on into the next sentence.
        closed = slice(depths[-1], None if name == self.document_tag else depths[-1] + 1)
        self.inline_spans += [(region, position) for region in self.open[closed] if region.name in self.inline_names]
        del self.open[closed]
        if name == self.document_tag:
            self.document_tag, self.in_document = None, False
