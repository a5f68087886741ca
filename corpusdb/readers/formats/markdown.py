"""Markdown, read as the page that it stands for. Its front matter is metadata, and its code is left out."""

import re
import tomllib
from collections.abc import Iterator

import yaml
from lxml import etree
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from corpusdb.readers.batching import Document
from corpusdb.readers.formats.html import page_text, parse_page
from corpusdb.readers.formats.text import prose_documents
from corpusdb.readers.options import MAX_MARKUP_CHARACTERS, ReadOptions
from corpusdb.readers.records import as_text
from corpusdb.readers.source import Source
from corpusdb.readers.trees import TOO_LARGE

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n((?:#.*\n)*[\w\"-][^\n:=]*+[:=](?s:.*?))^(?:\1|\.\.\.)[ \t]*$", re.MULTILINE
)
# CriticMarkup's deletions and comments, and the brackets of its additions. Pandoc's labels, and Hugo's shortcodes.
_NOT_TEXT = re.compile(
    r"\{(?:--[^{}]*--|>>[^{}]*<<|#[\w:-]+|\{[<%][^{}]*\})\}|\{~~[^{}]*~>|\{(?:\+\+|==)|(?:\+\+|==|~~)\}"
)
_RAISED = re.compile(r"(?<=[^\s\[])\^(\w{1,4})\^")
_PARSER = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).use(footnote_plugin)
_PARSER.disable("code")  # people indent prose too, so only a fence marks code


def read_markdown(source: Source, options: ReadOptions) -> Iterator[Document]:
    text, metadata = source.text(TOO_LARGE, MAX_MARKUP_CHARACTERS).lstrip("\n"), {}
    if front := _FRONT_MATTER.match(text):
        text, metadata = text[front.end() :], _fields(source, front[2], is_toml=front[1] == "+++")
    page = _PARSER.render(_RAISED.sub(r"<sup>\1</sup>", _NOT_TEXT.sub("", text)))
    root = parse_page(source, re.sub(r"\[\^[^\s\[\]]+\]", "", page))  # the sign of a note that is missing
    source.note("left out blocks of code: {count}.", len(root.findall(".//pre")))
    etree.strip_elements(root, "pre", "s", with_tail=False)
    language = metadata.get("lang") or metadata.get("language")
    return prose_documents(source, page_text(source, root), options, metadata, language)


def _fields(source: Source, front: str, is_toml: bool) -> dict[str, str | None]:
    """The front matter's plain values and lists of them. Deeper values are a site's settings."""
    try:
        fields = tomllib.loads(front) if is_toml else yaml.load(front, yaml.BaseLoader)  # which makes only strings
    except (yaml.YAMLError, ValueError, RecursionError):  # often just a colon in a title
        fields = dict(re.findall(r"(?m)^([\w-]+) ?[:=] *(.+)", front))
    lists = (
        {name: value if isinstance(value, list) else [value] for name, value in fields.items()}
        if isinstance(fields, dict)
        else {}
    )
    return {
        name: "; ".join(as_text(value) or "" for value in values[:100]).encode(errors="replace").decode()
        for name, values in lists.items()
        if not any(isinstance(value, list | dict) for value in values)
    }
