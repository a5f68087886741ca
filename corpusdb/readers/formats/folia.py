"""FoLiA (https://proycon.github.io/folia): its tokens with their lemmas, tags and dependencies, or its running text."""

from collections.abc import Iterator
from itertools import groupby

from lxml import etree

from corpusdb.readers.batching import Document, Passage, TokenPiece
from corpusdb.readers.layout import LINE, RAISED
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.source import Source
from corpusdb.readers.token_rows import Sentence, Token, token_piece
from corpusdb.readers.trees import NOTES_NOTE, Element, attribute, parse_xml, plain, running_text, tag_of

# What a correction replaced or only suggests, other analyses, and what is no part of the text.
_LEFT_OUT = (
    "original",
    "suggestion",
    "alt",
    "altlayers",
    "note",
    "ref",
    "hiddenw",
    "morphology",
    "str",
    "desc",
    "comment",
    "gap",
    "foreign-data",
)
_MARKS = {"br": LINE, "t-whitespace": LINE, "t-hspace": " ", "t-ref": None, "t-hbr": None}


def read_folia(source: Source, options: ReadOptions) -> Iterator[Document | TokenPiece]:
    root = parse_xml(source)
    metadata = {meta.get("id", ""): plain(meta) for meta in root.iterfind("{*}metadata/{*}meta")}
    document = Document(
        source.name, attribute(root, "id") or source.stem, "", metadata, language=metadata.get("language")
    )
    source.note(NOTES_NOTE, len(root.findall(".//{*}note")))
    etree.strip_elements(root, "{*}metadata", *(f"{{*}}{tag}" for tag in _LEFT_OUT), with_tail=False)
    etree.strip_tags(root, "{*}correction", "{*}new", "{*}current")
    if words := [word for word in root.iter("{*}w") if _text(word)]:
        sentences = groupby(words, lambda word: next(word.iterancestors("{*}s"), word.getparent()))
        yield token_piece([(document, [_sentence(element, list(own)) for element, own in sentences])])
    else:
        yield document._replace(passages=list(_passages(root)))


def _text(element: Element) -> str:
    """An element's own text, in its current version if it has several."""
    texts = sorted(element.iterfind("{*}t"), key=lambda text: text.get("class", "current") != "current")
    return running_text(texts[0], _mark) if texts else ""


def _mark(element: Element) -> str | None:
    is_raised = any("superscript" in each.get("class", "") for each in (element, *element.iterfind("{*}feat")))
    return RAISED if is_raised and tag_of(element) == "t-style" else _MARKS.get(tag_of(element), "")


def _speaker(element: Element) -> dict[str, str]:
    names = (each.get("speaker") or each.get("actor") for each in (element, *element.iterancestors()))
    return {"speaker": name} if (name := next(filter(None, names), None)) else {}


def _passages(element: Element) -> Iterator[Passage]:
    """The outermost elements that have a text. Those inside them repeat it."""
    if text := _text(element):
        yield Passage(text + "\n\n", _speaker(element))
    else:
        yield from (passage for child in element for passage in _passages(child))


def _sentence(sentence: Element, words: list[Element]) -> Sentence:
    tokens: list[Token] = [
        {
            "form": _text(word),
            "space_after": "" if word.get("space") == "no" else " ",
            "lemma": attribute(word.find("{*}lemma"), "class") or None,
            "pos": attribute(word.find("{*}pos"), "head") or attribute(word.find("{*}pos"), "class") or None,
            "xpos": attribute(word.find("{*}pos[@head]"), "class") or None,
        }
        for word in words
    ]
    rows = {attribute(word, "id"): row for row, word in enumerate(words)}
    offsets: list[int | None] = [None] * len(words)
    for arc in sentence.iter("{*}dependency"):
        head, dependent = (rows.get(attribute(arc.find(f"{{*}}{end}/{{*}}wref"), "id") or "?") for end in ("hd", "dep"))
        if head is not None and dependent is not None:
            tokens[dependent]["relation"], offsets[dependent] = arc.get("class"), head - dependent or None
    return Sentence(tokens, _speaker(sentence), offsets)
