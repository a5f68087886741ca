"""Any other XML, by the names of the elements that hold its documents, its text, its sentences and its tokens."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby

from lxml import etree

from corpusdb.readers.batching import Document, TokenPiece
from corpusdb.readers.formats.cells import cell_text
from corpusdb.readers.layout import LINE, PARAGRAPH, RAISED
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.records import NO_TEXT_NOTE
from corpusdb.readers.source import Source
from corpusdb.readers.token_rows import UNMARKED_TOKEN, Sentence, Token, at_full_stops, token_piece
from corpusdb.readers.trees import Element, plain, running_text, tag_of, xml_elements

_USUAL = {
    "document": ("doc", "document", "article", "text"),
    "sentence": ("s", "sentence", "sent"),
    "token": ("w", "token", "tok", "word", "wf", "t"),
}
_TOKEN = re.compile(rf"<({'|'.join(_USUAL['token'])})[\s>]", re.IGNORECASE)
_FORMS = ("form", "word", "text", "orth")
_MARKS = {"sup": RAISED, "br": LINE, "lb": LINE, "p": PARAGRAPH} | dict.fromkeys(("del", "note", "fn", "footnote"))


def has_tokens(source: Source) -> bool:
    """Whether most of an XML file's text is in elements with a usual name for a token."""
    head = source.head_text
    return head.startswith("<") and bool(_TOKEN.search(head)) and "token" in usual_elements(source)


def usual_elements(source: Source) -> dict[str, str]:
    """Guess the elements of a file from its start: tokens by their names, or else the element with the most text."""
    parser = etree.XMLParser(
        encoding="utf-8", recover=True, resolve_entities=False, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(
            re.sub(r"<!DOCTYPE[^>\[]*(?:\[[^\]]*\])?\s*>", "", source.head_text).encode(errors="replace"), parser
        )
    except etree.XMLSyntaxError:
        root = None
    if root is None:
        return {}
    elements = list(root.iter(etree.Element))
    tags = {tag_of(element).lower(): tag_of(element) for element in elements}
    found = {role: tags[name] for role, names in _USUAL.items() for name in reversed(names) if name in tags}
    tokens = [each for each in elements if tag_of(each) == found.get("token")]
    forms = (plain(token) or _token(token)["form"] or "" for token in tokens)
    in_tokens = sum(len(form) for token, form in zip(tokens, forms, strict=True) if len(token) or form.count(" ") < 2)
    if 2 * in_tokens > len("".join(plain(root).split())) and any(each is not root for each in tokens):
        return found
    sizes = Counter[str]()
    for element in elements:
        sizes[tag_of(element)] += sum(len(text.strip()) for text in element.xpath("text()"))
        sizes.update({f"@{name}": len(value) for name, value in element.items() if " " in value and "{" not in name})
    text, size = sizes.most_common(1)[0]
    if not size:
        return {}
    holder = next(each for each in elements if text in (tag_of(each), *(f"@{name}" for name in each.attrib)))
    repeated = [
        each for each in (holder, *holder.iterancestors()) if next(each.itersiblings(each.tag), None) is not None
    ]
    document = repeated[-1] if repeated and (repeated[-1] is not holder or holder.attrib) else root
    return {"document": tag_of(document), "text": text}


def read_xml(source: Source, options: ReadOptions) -> Iterator[Document | TokenPiece]:
    names, count = options.elements or usual_elements(source), 0
    wanted = names.get("document")
    for element in xml_elements(source, (wanted,) if wanted else ()) if source.head_text else ():
        is_outermost = next(element.iterancestors(f"{{*}}{wanted}"), None) is None
        is_whole = element.getparent() is None
        if not is_outermost or (wanted and tag_of(element) != wanted) or (is_whole and count):
            continue
        if piece := _document(source, element, names, source.stem if is_whole else f"{source.stem}:{count + 1}"):
            count += 1
            yield piece
        elif not is_whole:
            source.note(NO_TEXT_NOTE)
        element.clear()
    if not count:
        raise source.unread(f"there is no text in these elements. {advice(source)}")


def advice(source: Source) -> str:
    guess = ",".join(f"{role}={name}" for role, name in usual_elements(source).items()) or "document=NAME,text=NAME"
    return f"Name the elements that hold its text, as in --elements {guess}"


def _document(source: Source, root: Element, names: Mapping[str, str], name: str) -> Document | TokenPiece | None:
    text_name = names.get("text", "")
    parts = _outermost(root, text_name) if text_name and text_name[0] != "@" else [root]
    metadata = _attributes(root)
    # Short elements outside the text describe the document, as <date> and <author> do.
    inside = {
        each
        for part in (_outermost(root, names.get("sentence") or names["token"]) if "token" in names else parts)
        for each in part.iter()
    }
    for element in root.iterdescendants():
        if element not in inside and not len(element) and plain(element):
            metadata.setdefault(tag_of(element), plain(element))
    document = Document(source.name, metadata.get("id") or name, "", metadata, language=metadata.get("lang"))
    if "token" in names:
        sentences = [sentence for part in parts for sentence in _sentences(part, names)]
        return token_piece([(document, sentences)]) if sentences else None
    if text_name.startswith("@"):
        metadata.pop(text_name[1:], None)
        texts = [element.get(text_name[1:], "") for element in root.iter()]
    else:
        texts = [running_text(part, _mark) for part in parts]
    text = "\n\n".join(filter(None, map(cell_text, texts))).strip()
    return document._replace(text=text) if text else None


def _outermost(root: Element, name: str) -> list[Element]:
    return [
        each for each in root.iter(f"{{*}}{name}") if each is root or next(each.iterancestors(each.tag), None) is None
    ]


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _mark(element: Element) -> str | None:
    """An element that text touches or surrounds is part of a paragraph, and any other is a paragraph itself."""
    parent, previous = element.getparent(), element.getprevious()
    beside = (element.tail, None if parent is None else parent.text, None if previous is None else previous.tail)
    return _MARKS.get(tag_of(element), "" if any(text and text.strip() for text in beside) else PARAGRAPH)


def _sentences(part: Element, names: Mapping[str, str]) -> Iterator[Sentence]:
    sentence_tags = [f"{{*}}{name}" for name in ([names["sentence"]] if "sentence" in names else _USUAL["sentence"])]
    words = part.iter(*(f"{{*}}{name}" for name in (names["token"], "pc", "c", "punct")))
    outermost = (word for word in words if next(word.iterancestors(word.tag), None) is None)
    for sentence, own in groupby(outermost, lambda word: next(word.iterancestors(*sentence_tags), None)):
        tokens = [token for word in own for token in (_token(word), *_unmarked(word.tail)) if token["form"]]
        if sentence is None:
            yield from map(Sentence, at_full_stops(tokens))
        elif tokens:
            yield Sentence(tokens, _attributes(sentence))


def _unmarked(text: str | None) -> list[Token]:
    """The tokens of the text between two elements, where punctuation is often left."""
    return [{"form": form} for form, _ in UNMARKED_TOKEN.findall(text or "")]


def _token(word: Element) -> Token:
    """A token's form is its text, or else an attribute or a child with a usual name. The others annotate it."""
    fields = _attributes(word) | {tag_of(child): plain(child) for child in word if not len(child)}
    form = (
        plain(word)
        if (word.text or "").strip()
        else fields.pop(next((name for name in _FORMS if name in fields), ""), "")
    )
    return {**fields, "form": form.strip(), "space_after": " ", "multiword": None}
