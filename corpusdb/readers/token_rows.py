"""Turns tokens that were read one by one, from XML or JSON, into columns."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pyarrow as pa

from corpusdb.readers.batching import Attributes, Document, TokenPiece
from corpusdb.readers.columns import SENTENCE_COLUMNS, text_columns
from corpusdb.readers.token_columns import WORDS, clean_lemmas, no_tokens, token_column_names

# `form`, perhaps `space_after` and `multiword`, and any annotation by its name.
Token = dict[str, str | None]

# A token in the bare text between marked ones, and the space after it.
UNMARKED_TOKEN = re.compile(r"([^\s.,;:!?()\[\]\"“”„«»—–]+|\S)(\s*)")
_OURS = {"form", "space_after", "multiword"}
_USUAL_NAMES = {"lemma": ("lemmas", "lem", "hw"), "pos": ("upos", "pos_tags", "postag", "tag", "xpos")}
_BYTES_PER_TOKEN = 40


class Sentence(NamedTuple):
    """The tokens of a sentence. `head_offsets`, if known, says how far after each token its head stands."""

    tokens: Sequence[Token]
    attributes: Attributes = {}  # noqa: RUF012  (never changed)
    head_offsets: Sequence[int | None] = ()


def token_piece(documents: Iterable[tuple[Document, Iterable[Sentence]]]) -> TokenPiece:
    """One piece from whole documents, each with its sentences."""
    listed = list(documents)
    owned = [(row, sentence) for row, (_, own) in enumerate(listed) for sentence in own if sentence.tokens]
    sentences = {
        "document": pa.array([row for row, _ in owned], pa.int64()),
        "tokens": pa.array([len(sentence.tokens) for _, sentence in owned], pa.int64()),
        **text_columns([sentence.attributes for _, sentence in owned], SENTENCE_COLUMNS),
    }
    tokens = [token for _, sentence in owned for token in sentence.tokens]
    heads = [head for _, sentence in owned for head in sentence.head_offsets or [None] * len(sentence.tokens)]
    table = _table(tokens, heads) if tokens else no_tokens()
    return TokenPiece([document for document, _ in listed], pa.table(sentences), table, _BYTES_PER_TOKEN * len(tokens))


def at_full_stops(tokens: Sequence[Token]) -> list[Sequence[Token]]:
    """Cut tokens into sentences, for a file that marks none."""
    ends = [row for row, token in enumerate(tokens, 1) if token["form"] in {*".!?。！？"}]
    return [tokens[start:end] for start, end in zip([0, *ends], [*ends, len(tokens)], strict=True) if start < end]


def _table(tokens: list[Token], head_offsets: list[int | None]) -> pa.Table:
    theirs = sorted(key for key in set().union(*tokens) - _OURS if not key.startswith("{"))
    wanted = {key: key for key in theirs}
    for ours, usual in _USUAL_NAMES.items():
        if key := next((key for name in (ours, *usual) for key in theirs if key.lower() == name), None):
            wanted[key] = ours
    names = dict(zip(theirs, token_column_names(wanted.values(), _OURS), strict=True))
    columns = {
        names.get(key, key): pa.array([token.get(key) for token in tokens], WORDS)
        for key in ["form", "multiword", *theirs]
    }
    columns["space_after"] = pa.array([token.get("space_after", " ") for token in tokens], WORDS)
    if "lemma" in columns:
        columns["lemma"] = clean_lemmas(columns["lemma"])
    if any(head_offsets):
        columns["head_offset"] = pa.array(head_offsets, pa.int32())
    return pa.table({name: column for name, column in columns.items() if column.null_count < len(column)})
