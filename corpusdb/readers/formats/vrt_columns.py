"""The columns of vertical text: their names, their lemmas and their heads."""

import logging
import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.readers.markup import unescape
from corpusdb.readers.source import Source
from corpusdb.readers.token_columns import (
    clean_lemmas,
    cleaned,
    matches,
    numbers,
    recode,
    token_column_names,
    whole_number,
)

Columns = dict[str, pa.DictionaryArray]

_DEFAULT_NAMES = ("form", "pos", "lemma")
# Our name for a column, and the names it goes by, the best first.
_USUAL_NAMES = {
    "form": ("form", "word", "token"),
    "lemma": ("lemma", "lempos"),
    "pos": ("pos", "upos", "tag"),
    "relation": ("relation", "deprel"),
}
# Sketch Engine joins a letter for the part of speech to the lemma: bank-n.
_LEMPOS = r"^(.+)-[a-z]$"


def names_in_header(line: str) -> list[str]:
    """The column names in a header line such as `word  tag  lemma`, or [] if the line is not a header."""
    names = re.split(r"[\t ]+", line.strip().lower())
    return names if sum(bool({*usual} & {*names}) for usual in _USUAL_NAMES.values()) > 1 else []


class ColumnReader:
    """Names and cleans the columns of one file, chunk after chunk. Without `names`, it says which it assumed."""

    def __init__(self, source: Source, names: Sequence[str]) -> None:
        self.source, self.names = source, names
        self.has_lempos: bool | None = None

    def read(self, columns: list[pa.DictionaryArray]) -> Columns:
        names = self._our_names(len(columns))
        named = {
            name: cleaned(_unescaped(column), missing=["", "__UNDEF__"] if name != "form" else [""])
            for name, column in zip(names, columns, strict=True)
        }
        if self.has_lempos is None:
            self.has_lempos = "lemma" in named and matches(named["lemma"], _LEMPOS).mean() > 0.8
            self._explain(named)
        if (lemma := named.get("lemma")) is not None:
            if self.has_lempos:
                named.setdefault("lempos", lemma)
                lemma = recode(lemma, pc.replace_substring_regex(lemma.dictionary, _LEMPOS, r"\1"))
            named["lemma"] = clean_lemmas(lemma)
        return {name: column for name, column in named.items() if name == "form" or column.null_count < len(column)}

    def head_offsets(self, columns: list[pa.DictionaryArray], lengths: np.ndarray, marked_starts: list[int]) -> dict:
        """Turn heads that count from 1 in each <s> into `head_offset`. A head outside its sentence is dropped."""
        by_name = dict(zip(map(str.lower, self.names), columns, strict=False))
        column = by_name.get("head", by_name.get("dephead"))
        if column is None or not ((heads := numbers(column, whole_number)) >= 0).any():
            return {}
        rows, starts = np.arange(len(heads)), np.array(marked_starts)
        head_rows = starts[np.searchsorted(starts, rows, "right") - 1] + heads - 1
        ends = np.repeat(np.cumsum(lengths), lengths)
        has_head = (heads > 0) & (head_rows < ends) & (head_rows >= ends - np.repeat(lengths, lengths))
        return {"head_offset": pa.array((head_rows - rows).astype(np.int32), mask=~has_head)}

    def _our_names(self, width: int) -> list[str]:
        names = [*(self.names or _DEFAULT_NAMES), *[""] * width][:width]
        lowered = [name.strip().lower() for name in names]
        for our_name, usual_names in _USUAL_NAMES.items():
            if found := next((name for name in usual_names if name in lowered), None):
                names[lowered.index(found)] = our_name
        if "form" not in names:
            names[0] = "form"
        return token_column_names(names)

    def _explain(self, named: Columns) -> None:
        example = ", ".join(f"{name} = {(column[0].as_py() or '')[:30]}" for name, column in named.items())
        if len(self.names) > len(named):
            message = "there are fewer columns than names for them. The first token has {example}."
            self.source.note(message, level=logging.WARNING, example=example)
        elif not self.names and len(named) > 1:
            message = "the columns have no names, so the first token is read as {example}. If not so, pass --columns."
            self.source.note(message, level=logging.WARNING if len(named) > 2 else logging.INFO, example=example)


def _unescaped(column: pa.DictionaryArray) -> pa.DictionaryArray:
    is_escaped = pc.match_substring(column.dictionary, "&")
    values = pa.array(map(unescape, column.dictionary.filter(is_escaped).to_pylist()), pa.string())
    return recode(column, pc.replace_with_mask(column.dictionary, is_escaped, values))
