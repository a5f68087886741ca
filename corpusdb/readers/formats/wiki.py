"""WikiExtractor's output. It looks like XML, but need not be well-formed."""

import re
from collections.abc import Iterator

from corpusdb.readers.batching import Document
from corpusdb.readers.markup import unescape
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.source import Block, Source

_OPENING = re.compile(r"\s*<doc\b([^\n]*)>[^\S\n]*(?=\n)")
_CLOSING = re.compile(r"</doc>[^\S\n]*$\n?", re.MULTILINE)
_UP_TO_LAST_CLOSING = re.compile(r"(?s:.*)^</doc>[^\S\n]*\n", re.MULTILINE)
# A value ends only at a quote that the next attribute or the tag's end follows.
_ATTRIBUTE = re.compile(r"""([\w:-]+)=(["'])(.*?)\2(?=\s+[\w:-]+=["']|\s*$)""")
# Small blocks stay in the processor's cache, and few have an emoji, which makes a string four times as large.
_BLOCK_BYTES = 2**17
_LANGUAGE = re.compile(r"https?://([a-z]{2,3})\.wik[a-z]+\.org/")


def is_wiki(source: Source) -> bool:
    return bool(_OPENING.match(source.head_text))


def wiki_language(url: str | None) -> str | None:
    """The language code in a Wikipedia URL, such as `de` for de.wikipedia.org, or None."""
    match = _LANGUAGE.match(url or "")
    return match[1] if match else None


def read_wiki(source: Source, options: ReadOptions) -> Iterator[Document]:
    source.block_bytes = min(source.block_bytes, _BLOCK_BYTES)
    for chunk in source.chunks(_UP_TO_LAST_CLOSING.match, "Check that each article ends with a </doc> line."):
        yield from _articles(source, chunk)


def _articles(source: Source, chunk: Block) -> Iterator[Document]:
    text, position = chunk.text, 0
    while opening := _OPENING.match(text, position):
        closing = _CLOSING.search(text, opening.end())
        # An article about markup may mention the tag within a line.
        while closing and text[text.rfind("\n", 0, closing.start()) : closing.start()].strip():
            closing = _CLOSING.search(text, closing.end())
        if not closing or text.find('\n<doc id="', opening.end(), closing.start()) >= 0:
            raise source.error(chunk.line_at(opening.end()), "this <doc> has no </doc> line. Is the file cut short?")
        metadata = {name: unescape(value) for name, _, value in _ATTRIBUTE.findall(opening[1])}
        body = unescape(text[opening.end() : closing.start()]).strip()
        name = metadata.get("title") or metadata.get("id")
        yield Document(source.name, name, body, metadata, language=wiki_language(metadata.get("url")), is_verbatim=True)
        position = closing.end()
    if rest := text[position:].lstrip():
        raise source.error(
            chunk.line_at(len(text) - len(rest)),
            "expected a <doc ...> line, as WikiExtractor writes. For plain text, pass --input-format text.",
        )
