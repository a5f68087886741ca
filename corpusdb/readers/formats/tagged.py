"""Text with a tag joined to each word, such as `The_DT owl_NN` or `The/at owl/nn`. A line is a sentence."""

import re
from collections.abc import Iterator

from corpusdb.readers.batching import TokenPiece
from corpusdb.readers.formats.vrt import read_vertical
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.source import Block, Source

_SEPARATORS = "_/|"
_MARKUP = r"</?[^\W\d][^<>\n]*>"
# A tag is in capitals, or is short as Brown's and CLAWS's are, or is punctuation.
_TAG = re.compile(
    r"[A-Z][-A-Z0-9$+*:.()|]{0,15}(?::[a-z]+)?"
    r"|(?:[a-z]{1,3}|(?:pp|vb|vv|nn|dd)[a-z]{2}|bedz|appge)[0-9$*]{0,2}(?:[-+][-+a-z$*]+)?"
    r"|[^\w\s]{1,3}|\$.|-[A-Z]+-"
)
# Markup stays whole. The Penn Treebank puts brackets around noun phrases, and a rule between paragraphs.
_BETWEEN_TOKENS = re.compile(rf"[^\S\n]*({_MARKUP})(?![_/|])[^\S\n]*|(?:(?<!\S)(?:[\[\]]|===+)(?!\S)|[^\S\n])+")


def is_tagged(source: Source) -> bool:
    return _layout(source) is not None


def _layout(source: Source) -> tuple[str, int] | None:
    """Detect word_TAG text. Returns the separator and the number of values after a word, or None if untagged."""
    start = source.head_text[:300]
    if 4 * max(map(start.count, _SEPARATORS)) < len(start.split()) or start.startswith("http"):
        return None  # prose, told quickly
    tokens = _vertical(source.head_text[:2000], "").split()[:200]
    tokens = [token for token in tokens if not re.fullmatch(r"<.*|.*>|\w+=.*", token) or "_" in token]
    for separator in _SEPARATORS:
        if sum(separator in token for token in tokens) < max(2, 0.9 * len(tokens)):
            continue
        for count in (2, 1):
            values = [token.rsplit(separator, count)[1:] for token in tokens]
            tags = [next(filter(_TAG.fullmatch, each), "") for each in values if len(each) == count and all(each)]
            if sum(map(bool, tags)) >= 0.9 * len(tokens) and 2 * sum(tag[:1].isalpha() for tag in tags) >= len(tags):
                return separator, count
    return None


def read_tagged(source: Source, options: ReadOptions) -> Iterator[TokenPiece]:
    separator, count = _layout(source) or (max(_SEPARATORS, key=source.head_text.count), 1)
    mark = re.escape(separator)
    token = re.compile(rf"^(?!{_MARKUP}$)(.+)" + rf"{mark}([^{mark}\n]+)" * count + "$", re.MULTILINE)
    columns = "\t".join(rf"\{group}" for group in range(1, count + 2))
    chunks = (Block(line, token.sub(columns, _vertical(text, "\n"))) for line, text in source.blocks())
    return read_vertical(source, chunks, options.columns or (), marks_sentences=False)


def _vertical(text: str, after_line: str) -> str:
    lines = _BETWEEN_TOKENS.sub(lambda gap: f"\0{gap[1]}\0" if gap[1] else "\0", text)
    return re.sub("\0+", "\n", lines.replace("\n", "\n" + after_line))
