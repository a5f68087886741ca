"""CoNLL-U and CoNLL-U Plus (https://universaldependencies.org/format.html).

The tokens are the syntactic words: a multiword token gives its parts, and an empty node gives nothing.
"""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.arrays import ranges as index_ranges
from corpusdb.readers.batching import TokenPiece
from corpusdb.readers.formats.conllu_comments import CommentReader
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.source import Block, Source
from corpusdb.readers.token_columns import (
    WORDS,
    Lines,
    cleaned,
    no_tokens,
    numbers,
    spacing,
    token_column_names,
    whole_number,
)

_STANDARD_COLUMNS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
_OUR_NAMES = {"upos": "pos", "deprel": "relation"}
_GLOBAL_COLUMNS = re.compile(r"^#\s*global\.columns\s*=(.*)", re.MULTILINE)
_UP_TO_LAST_SENTENCE = re.compile(r"(?s:.*)^[^#\s][^\n]*+\n[ \t]*+\n", re.MULTILINE)
_SPACES_AFTER = re.compile(r"(?:^|\|)SpacesAfter=((?:\\[stnr])+)(?:\||$)")
_RANGE, _EMPTY_NODE, _NOT_A_NUMBER, _NO_HEAD = -1, -2, -3, -4
_START = re.compile(r"# *global\.columns *=|(?:#[^\n]*+\n\s*+)*+[01][-.0-9]*(?:\t[^\t\n]*+){9}")


def is_conllu(source: Source) -> bool:
    return bool(_START.match(source.head_text))


def read_conllu(source: Source, options: ReadOptions) -> Iterator[TokenPiece]:
    declared = _GLOBAL_COLUMNS.search(source.head_text)
    names = declared[1].lower().split() if declared else _STANDARD_COLUMNS
    if "form" not in names:
        raise source.error(1, "global.columns must name a FORM column.")
    comments = CommentReader(source)
    for chunk in source.chunks(_after_last_sentence, "Put a blank line after each sentence."):
        yield _Chunk(source, chunk, names).read(comments)


def _after_last_sentence(text: str) -> re.Match[str] | None:
    # A cut between documents is better, because a batch may end there.
    return _UP_TO_LAST_SENTENCE.match(text, 0, text.rfind("\n# newdoc") + 1) or _UP_TO_LAST_SENTENCE.match(text)


def _id_number(text: str) -> int:
    if re.fullmatch(r"[0-9]{1,9}-[0-9]{1,9} *", text):
        return _RANGE
    return _EMPTY_NODE if re.fullmatch(r"[0-9]+\.[0-9]+ *", text) else whole_number(text, _NOT_A_NUMBER)


def _head_number(text: str) -> int:
    return _NO_HEAD if text.strip() in ("_", "") else whole_number(text, _NOT_A_NUMBER)


def _space_after(misc: str) -> str:
    if spaces := _SPACES_AFTER.search(misc):
        return spaces[1].replace("\\r", "").replace("\\s", " ").replace("\\t", "\t").replace("\\n", "\n") or " "
    return "" if "SpaceAfter=No" in misc.strip().split("|") else " "


class _Chunk:
    """Parses a block of CoNLL-U sentences. An entry is any line with columns; a word is one with an integer id."""

    def __init__(self, source: Source, block: Block, names: list[str]) -> None:
        self.source, self.block, self.names = source, block, names
        self.lines = Lines(block.text)
        self.is_blank, self.is_comment = self.lines.initials == ord("\n"), self.lines.initials == ord("#")
        self.is_entry = ~(self.is_blank | self.is_comment)
        self.entry_rows = np.flatnonzero(self.is_entry)

    def read(self, comments: CommentReader) -> TokenPiece:
        tokens, first_rows, lengths = no_tokens(), np.zeros(0, np.int64), np.zeros(0, np.int64)
        if len(self.entry_rows):
            tokens, first_rows, lengths = self._tokens()
        comment_rows = np.flatnonzero(self.is_comment)
        documents, sentences = comments.read(
            self.lines.stripped(comment_rows), np.searchsorted(first_rows, comment_rows), lengths
        )
        return TokenPiece(documents, sentences, tokens, len(self.block.text))

    def _tokens(self) -> tuple[pa.Table, np.ndarray, np.ndarray]:
        """The tokens, and each sentence's first line and length."""
        entries = self._columns()
        ids = numbers(entries["id"], _id_number) if "id" in entries else np.zeros(len(self.entry_rows), np.int64)
        self._refuse(ids == _NOT_A_NUMBER, self.entry_rows, "the ID should be a number such as 1, 1-2 or 1.1.")
        is_word = ids >= 0
        rows = self.entry_rows[is_word]
        words = entries if is_word.all() else {name: column.filter(is_word) for name, column in entries.items()}

        follows_blank = np.diff(np.cumsum(self.is_blank)[rows], prepend=-1) > 0
        starts = np.flatnonzero(follows_blank | (ids[is_word] == 1))
        lengths = np.diff(starts, append=len(rows))
        places = np.arange(1, len(rows) + 1) - np.repeat(starts, lengths)
        if "id" in entries:
            self._refuse(ids[is_word] != places, rows, "the IDs of a sentence should count 1, 2, 3. Is a line missing?")

        tokens = {"form": cleaned(words["form"]), **self._as_written(entries, ids)}
        if "head" in words:
            heads = numbers(words["head"], _head_number)
            is_wrong = (heads == _NOT_A_NUMBER) | (heads > np.repeat(lengths, lengths))
            self._refuse(is_wrong, rows, "the HEAD should be 0, _ or the ID of a word in this sentence.")
            if (heads != _NO_HEAD).any():
                tokens["head_offset"] = pa.array((heads - places).astype(np.int32), mask=heads <= 0)
        others = [name for name in words if name not in ("id", "form", "head")]
        for name, our_name in zip(
            others, token_column_names(_OUR_NAMES.get(name, name) for name in others), strict=True
        ):
            column = cleaned(words[name], missing=["_", ""])
            if column.null_count < len(column):
                tokens[our_name] = column
        return pa.table(tokens), rows[starts], lengths

    def _columns(self) -> dict[str, pa.DictionaryArray]:
        columns, widths = self.lines.fields(self.is_entry)
        is_wrong = widths < len(self.names)
        for surplus in columns[len(self.names) :]:
            is_wrong |= numbers(surplus, lambda value: len(value.strip())) > 0
        self._refuse(
            is_wrong,
            self.entry_rows,
            f"expected {len(self.names)} columns with tabs between them, and found {widths[is_wrong.argmax()]}. "
            "For other columns than CoNLL-U's, pass --input-format vrt and --columns.",
        )
        return dict(zip(self.names, columns, strict=False))

    def _as_written(self, entries: dict[str, pa.DictionaryArray], ids: np.ndarray) -> dict[str, pa.Array]:
        """Build `space_after`, and `multiword`, which keeps each multiword token as it is written."""
        spaces, columns = {" ": 0, "": 1}, {}
        codes = np.zeros(len(ids), np.int64)
        if "misc" in entries:
            codes = numbers(entries["misc"], lambda misc: spaces.setdefault(_space_after(misc), len(spaces)))
        words, ranges = np.flatnonzero(ids >= 0), np.flatnonzero(ids == _RANGE)
        word_codes = codes[words]
        if len(ranges):
            firsts = np.searchsorted(words, ranges)
            sizes = numbers(entries["id"].take(ranges), _range_size)
            is_wrong = (sizes < 1) | (firsts + sizes > len(words))
            self._refuse(is_wrong, self.entry_rows[ranges], "the words of this multiword token should follow it.")
            parts = index_ranges(firsts, sizes)
            forms = entries["form"].take(words[parts]).dictionary_decode()
            joined = pc.binary_join(pa.ListArray.from_arrays(np.append(0, np.cumsum(sizes)), forms), "")
            # "do" and "n't" spell "don't", so they touch. "zu" and "dem" do not spell "zum".
            wholes = entries["form"].take(ranges).dictionary_decode()
            touch = pc.equal(joined, wholes).to_numpy(zero_copy_only=False)
            word_codes[parts] = np.repeat(np.where(touch, spaces[""], spaces[" "]), sizes)
            word_codes[firsts + sizes - 1] = codes[ranges]
            written = np.full(len(words), None)
            written[parts] = ""
            written[firsts] = wholes.to_pylist()
            columns["multiword"] = pa.array(written, WORDS)
        return {"space_after": spacing(word_codes, list(spaces)), **columns}

    def _refuse(self, is_wrong: np.ndarray, rows: np.ndarray, cause: str) -> None:
        if is_wrong.any():
            raise self.source.error(self.block.line + int(rows[is_wrong.argmax()]), cause)


def _range_size(text: str) -> int:
    first, _, last = text.partition("-")
    return whole_number(last) - whole_number(first) + 1
