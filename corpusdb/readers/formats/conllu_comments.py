"""CoNLL-U comments: where documents and paragraphs begin, and the attributes of sentences."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.readers.batching import Document
from corpusdb.readers.columns import SENTENCE_COLUMNS, free_names
from corpusdb.readers.source import Source

_STRUCTURE = r"^#\s*(?:(?:newdoc|newpar)(?:\s|=|$)|meta::|global\.)"
_STRUCTURE_PARTS = re.compile(r"#\s*(newdoc|newpar|meta::|global\.)\s*([^=]*?)\s*(?:=\s*(.*))?", re.DOTALL)
_ATTRIBUTE = r"(?s)^#\s*(?:(?P<name>[\pL_][^\s=]{0,50}(?: [^\s=]{1,20})?)\s*=\s*)?(?P<value>.*)"


class CommentReader:
    """Reads the comments of one file, chunk after chunk."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.has_document = False
        self.paragraphs = 0
        self.paragraph: str | None = None

    def read(self, comments: pa.Array, owners: np.ndarray, lengths: np.ndarray) -> tuple[list[Document], pa.Table]:
        """Returns a chunk's new documents and its table of sentences. `owners` has each comment's sentence."""
        is_structure = pc.match_substring_regex(comments, _STRUCTURE).to_numpy(zero_copy_only=False)
        documents, columns = self._structure(comments.filter(is_structure), owners[is_structure], len(lengths))
        columns["tokens"] = pa.array(lengths, pa.int64())
        is_attribute = ~is_structure & (owners < len(lengths))
        attributes = _attributes(comments.filter(is_attribute), owners[is_attribute], len(lengths))
        names = free_names(attributes, {*SENTENCE_COLUMNS, *columns})
        return documents, pa.table(columns | dict(zip(names, attributes.values(), strict=True)))

    def _structure(self, comments: pa.Array, owners: np.ndarray, size: int) -> tuple[list[Document], dict]:
        starts: list[int] = []
        metadata: list[dict[str, str]] = []
        paragraph_starts, paragraphs = [0], [self.paragraph]
        for comment, sentence in zip(comments.to_pylist(), owners.tolist(), strict=True):
            parts = _STRUCTURE_PARTS.fullmatch(comment)
            assert parts
            kind, name, value = parts.groups()
            if value is None and kind != "meta::":  # As in `# newdoc`, or the older `# newdoc id d1`.
                name, value = "id", name.removeprefix("id").strip()
            name = name or "id"
            if kind == "newpar":
                self.paragraphs += 1
                paragraph_starts.append(sentence)
                paragraphs.append(value or str(self.paragraphs))
            elif kind != "global.":
                # `# newdoc title = ...` after `# newdoc id = ...` says more about the same document.
                is_more = starts[-1:] == [sentence] and name != "id" and name not in metadata[-1]
                if kind == "newdoc" and not is_more:
                    starts.append(sentence)
                    metadata.append({})
                    if paragraph_starts[-1] != sentence or len(paragraphs) == 1:
                        self.paragraphs = 0
                        paragraph_starts.append(sentence)
                        paragraphs.append(None)
                elif not starts and not self.has_document:
                    starts.append(0)
                    metadata.append({})
                if value and metadata:
                    metadata[-1][name] = value
        if size and not self.has_document and starts[:1] != [0]:
            starts.insert(0, 0)
            metadata.insert(0, {})
        documents = [Document(self.source.name, values.get("id", self.source.stem), "", values) for values in metadata]
        self.has_document |= bool(documents)
        self.paragraph = paragraphs[-1]

        sentences = np.arange(size)
        columns = {"document": pa.array(np.searchsorted(starts, sentences, "right") - 1, pa.int64())}
        if any(paragraphs):
            latest = np.searchsorted(paragraph_starts, sentences, "right") - 1
            columns["paragraph"] = pa.array(paragraphs, pa.string()).take(latest)
        return documents, columns


def _attributes(comments: pa.Array, owners: np.ndarray, size: int) -> dict[str, pa.Array]:
    """Turn `# name = value` comments into sentence columns, and the rest into `comment`. Repeats are joined."""
    parts = pc.extract_regex(comments.cast(pa.string()), _ATTRIBUTE)
    names = pc.if_else(pc.equal(parts.field("name"), ""), "comment", parts.field("name")).dictionary_encode()
    columns = {}
    for code, name in enumerate(names.dictionary.to_pylist()):
        is_named = names.indices.to_numpy() == code
        offsets = np.searchsorted(owners[is_named], np.arange(size + 1))
        values = pa.ListArray.from_arrays(offsets, parts.field("value").filter(is_named))
        columns[name] = pc.binary_join(values, "\n")
    return columns
