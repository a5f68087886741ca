"""The tokens of a TEI text that marks them with <w> and <pc>."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import TypeAlias

from corpusdb.readers.batching import Attributes, Document, TokenPiece
from corpusdb.readers.formats.tei_header import XML_ID
from corpusdb.readers.token_rows import UNMARKED_TOKEN, Sentence, Token, token_piece
from corpusdb.readers.trees import Element, plain, tag_of

# A token, or the text between two tokens.
Fragment: TypeAlias = Element | str

_NAMES = ("{*}name", "{*}persName", "{*}placeName", "{*}orgName")
_SENTENCE_ENDS = {".", "!", "?"}
_IGNORED_ATTRIBUTES = {"join", "n", "corresp", "id", "form", "multiword"}
_UNIVERSAL_TAG = re.compile(r"UPos(?:Tag)?=(\w+)", re.IGNORECASE)


def tei_tokens(document: Document, passages: Sequence[tuple[list[Fragment], Attributes]], root: Element) -> TokenPiece:
    tokens: list[Token] = []
    lengths, attributes = [], []
    marks_joins, marks_sentences = (root.find(path) is not None for path in (".//*[@join]", ".//{*}s"))
    entities = {word: name.get("type") or tag_of(name) for name in root.iter(*_NAMES) for word in name.iter("{*}w")}
    for parts, around in passages:
        first, size = len(tokens), 0
        for part in parts:
            _add(tokens, first, part, marks_joins)
            if part in entities and tokens:
                tokens[-1]["entity"] = entities[part]
        for row in range(first, len(tokens)):
            size += 1
            if row == len(tokens) - 1 or (not marks_sentences and tokens[row]["form"] in _SENTENCE_ENDS):
                tokens[row]["space_after"] = " "
                lengths.append(size)
                attributes.append(around)
                size = 0
    offsets, ends = _head_offsets(tokens, root), accumulate(lengths)
    spans = (slice(end - length, end) for end, length in zip(ends, lengths, strict=True))
    sentences = [Sentence(tokens[span], around, offsets[span]) for span, around in zip(spans, attributes, strict=True)]
    return token_piece([(document, sentences)])


def _add(tokens: list[Token], first: int, part: Fragment, marks_joins: bool) -> None:
    """Append the tokens of an element or of bare text, and set their spacing. The passage begins at `first`."""
    last = tokens[-1] if len(tokens) > first else {}
    text = part if isinstance(part, str) else "".join(part.itertext()) if len(part) else part.text or ""
    if text[:1].isspace() and not marks_joins:
        last["space_after"] = " "
    if isinstance(part, str):
        tokens += [{"form": form, "space_after": space and " "} for form, space in UNMARKED_TOKEN.findall(text)]
        return
    words, join = _words(part), part.get("join")
    if not words:
        return
    if join in ("left", "both"):
        last["space_after"] = ""
    # Some files have no white space between any two words. A clitic has an apostrophe.
    elif not marks_joins and (last.get("form") or "")[-1:].isalnum() and text[:2].isalnum() and "'" not in text:
        last["space_after"] = " "
    has_space = join not in ("right", "both") if marks_joins else text[-1:].isspace()
    words[-1]["space_after"] = " " if has_space else ""
    tokens += words


def _words(element: Element) -> list[Token]:
    """The tokens of a <w> or <pc>: one, or several for a contraction like <w>du<w norm="de"/><w norm="le"/></w>."""
    inner = element.findall("{*}w") if len(element) else []
    written = plain(element) if not inner or (element.text or "").strip() else " ".join(map(plain, inner))
    words = [_annotations(word) | {"form": plain(word) or word.get("norm"), "space_after": " "} for word in inner]
    if not inner or not all(word["form"] for word in words):
        return [_annotations(element) | {"form": written}] if written else []
    if (element.text or "").strip():
        for number, word in enumerate(words):
            word["multiword"] = "" if number else element.text.strip()
    return words


def _annotations(word: Element) -> Token:
    token = {name: value for name, value in word.items() if name not in _IGNORED_ATTRIBUTES}
    if "pos" not in token:
        universal = _UNIVERSAL_TAG.search(token.get("msd", ""))
        token["pos"] = universal[1] if universal else token.pop("type", None) or token.get("c5")
    return token


def _head_offsets(tokens: list[Token], root: Element) -> list[int | None]:
    """Find each token's head, and set its `relation`, from <link ana="ud-syn:det" target="#head #dependent"/>."""
    rows = {token.get(XML_ID): row for row, token in enumerate(tokens)}
    offsets: list[int | None] = [None] * len(tokens)
    for link in root.iterfind(".//{*}linkGrp/{*}link"):
        ends = link.get("target", "").replace("#", "").split()
        is_syntax = "syn" in link.getparent().get("type", "").lower() or "head" in link.getparent().get("targFunc", "")
        if is_syntax and len(ends) == 2 and (row := rows.get(ends[1])) is not None:
            tokens[row]["relation"] = link.get("ana", "").split(":", 1)[-1].lstrip("#").replace("_", ":") or None
            offsets[row] = rows[ends[0]] - row if ends[0] in rows else None
    return offsets
