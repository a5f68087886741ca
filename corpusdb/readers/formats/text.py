"""Plain text, Project Gutenberg's books and newspaper archives' exports: a document per file, paragraph or line."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from corpusdb.readers.batching import Attributes, Document, Passage
from corpusdb.readers.formats.news import articles
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.source import Block, Source

_BLANK_LINE = re.compile(r"^[^\S\n]*\n", re.MULTILINE)
_UP_TO_LAST_BLANK_LINE = re.compile(r"(?s:.*)^[^\S\n]*\n", re.MULTILINE)
_START, _END = (
    re.compile(rf"\*\*\* ?{word} OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG(?:[^*]{{0,300}}\*+|.*)", re.I)
    for word in ("START", "END")
)
_FIELD = re.compile(r"^(Title|Author|Language): *(.+)", re.MULTILINE)


def read_text(source: Source, options: ReadOptions) -> Iterator[Document]:
    if options.document_per == "file":
        text = source.text("Pass --document-per paragraph or --document-per line.")
        return iter([Document(source.name, source.stem, text.strip())])
    if options.document_per == "line":
        return _divided(source, source.blocks(), options, source.stem)
    return _divided(
        source, source.chunks(_UP_TO_LAST_BLANK_LINE.match, "Pass --document-per line."), options, source.stem
    )


def is_gutenberg(source: Source) -> bool:
    return "*" in source.head_text and bool(_START.search(source.head_text))


def read_export(source: Source, options: ReadOptions) -> Iterator[Document]:
    return prose_documents(source, source.text(), options, {})


def prose_documents(
    source: Source, text: str, options: ReadOptions, metadata: Attributes, language: str | None = None
) -> Iterator[Document]:
    """Divide a file's extracted text into documents, leaving out any Project Gutenberg header and licence.

    An export from a newspaper archive is divided into its articles.
    """
    if exported := list(articles(text)):
        source.note("read as a newspaper archive's export, with articles: {count}.", len(exported))
        for number, (article, described) in enumerate(exported, 1):
            for document in _divided(source, [Block(1, article)], options, f"{source.stem}:{number}"):
                yield document._replace(metadata=described)
        return
    for block, fields in list(_books(source, text)) or [(Block(1, text), {})]:
        stated = fields.pop("language", language)
        known = {name: value for name, value in metadata.items() if value} | fields
        for document in _divided(source, [block], options, source.stem):
            yield document._replace(metadata=known, language=stated)


def spoken_document(
    source: Source, turns: Iterable[tuple[str | None, str]], separator: str, language: str | None
) -> Document:
    """Build a transcript from (speaker, line) pairs. One speaker's consecutive lines are joined by `separator`."""
    passages = [
        Passage(separator.join(words for _, words in own) + "\n\n", {"speaker": speaker} if speaker else {})
        for speaker, own in groupby((turn for turn in turns if turn[1]), lambda turn: turn[0])
    ]
    return Document(source.name, source.stem, language=language, passages=passages)


def _books(source: Source, text: str) -> Iterator[tuple[Block, dict[str, str]]]:
    """Yield the body of each Project Gutenberg book in the text, with its title, author and language."""
    position = 0
    while start := _START.search(text, position):
        end = _END.search(text, start.end())
        fields = {name.lower(): value.strip() for name, value in _FIELD.findall(text, position, start.start())}
        source.note("left out what lies outside the START and END lines of Project Gutenberg.")
        yield Block(Block(1, text).line_at(start.end()), text[start.end() : end.start() if end else None]), fields
        position = end.end() if end else len(text)


def _divided(source: Source, blocks: Iterable[Block], options: ReadOptions, name: str) -> Iterator[Document]:
    for line, text in blocks:
        if options.document_per == "file":
            yield Document(source.name, name, text.strip())
            continue
        for part in text.split("\n") if options.document_per == "line" else _BLANK_LINE.split(text):
            if stripped := part.strip():
                yield Document(source.name, f"{name}:{line}", stripped)
            line += part.count("\n") + 1
