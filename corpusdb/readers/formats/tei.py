"""TEI (https://tei-c.org): each <TEI> is a document, as running text or as the tokens that it marks with <w>."""

import re
from collections import Counter
from collections.abc import Iterator

from corpusdb.readers.batching import Attributes, Document, Passage, TokenPiece
from corpusdb.readers.formats.tei_header import XML_ID, header_metadata, language_of, people_of
from corpusdb.readers.formats.tei_tokens import Fragment, tei_tokens
from corpusdb.readers.formats.wiki import is_wiki
from corpusdb.readers.layout import GAP, LINE, RAISED, tidied
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.source import Source
from corpusdb.readers.trees import NOTES_NOTE, Element, plain, tag_of, xml_elements

_DOCUMENTS = ("TEI", "TEI.2", "tei", "bncDoc")
_START = re.compile(r"<(?:\w+:)?(?:TEI|TEI\.2|teiCorpus|teiCorpus\.2|teiHeader|bncDoc)[\s>]", re.IGNORECASE)
_COLUMNS = re.compile(r"(?:\n[^\s<]++\t[^\s<][^\n]*+){3}")
_TEXTS = {"text", "wtext", "stext", "sourceDoc"}
# Not the running text: editors' additions, running heads, deletions, descriptions and stand-off annotation.
_LEFT_OUT = {"note", "fw", "del", "surplus", "figDesc", "desc", "gap", "index", "metamark", "rdg", "rdgGrp", "wit"}
_LEFT_OUT |= {"kinesic", "vocal", "incident", "linkGrp", "spanGrp", "interpGrp", "fs", "timeline", "binaryObject", "rt"}
# Of the alternatives in <choice> and <app>, the first of these is read.
_PREFERRED = ("corr", "reg", "expan", "lem")
_PARAGRAPHS = {"p", "ab", "lg"}
# Blocks that are named in the column `element`, and others.
_ELEMENTS = {*_PARAGRAPHS, "head", "stage", "speaker", "item", "cell", "castItem", "titlePage", "trailer", "u"}
_BLOCKS = {*_ELEMENTS, "front", "body", "back", "sp", "titlePart", "docAuthor", "byline", "docImprint", "epigraph"}
_BLOCKS |= {"opener", "closer", "dateline", "salute", "signed", "argument", "list", "row", "figure", "roleDesc", "text"}
_DIVISION = re.compile(r"div[0-7]?")
_NUMBERED_DIVISIONS = {"volume", "book", "part", "chapter", "section", "act", "scene", "letter", "poem", "entry"}
_NUMBERED_DIVISIONS |= {"canto", "verse", "fragment"}
_BREAKS = {"lb": LINE, "pb": LINE, "cb": LINE, "space": " ", "pause": " "}
_TOKENS = {"w", "pc", "c"}
_RAISED = re.compile(r"(?<![a-z])sup(?:er(?:script)?)?(?![a-z])", re.IGNORECASE)
_HIDDEN = re.compile(r"hidden|display\s*:\s*none", re.IGNORECASE)
_WHOLE_WORDS = re.compile("word|line|page|para|sentence")


def is_tei(source: Source) -> bool:
    head = source.head_text
    # An article may mention the tags, and a tagger keeps them around its columns.
    return bool(head.startswith("<") and _START.search(head) and not (is_wiki(source) or _COLUMNS.search(head)))


def read_tei(source: Source, options: ReadOptions) -> Iterator[Document | TokenPiece]:
    if not source.head_text:
        return
    count = 0
    for element in xml_elements(source, _DOCUMENTS):
        if tag_of(element) in _DOCUMENTS and len(element):
            count += 1
            yield _document(source, element, count)
            element.clear()
    if not count:
        raise source.unread("this XML has no <TEI> with a text. Files that it only includes must be given themselves.")


def _document(source: Source, root: Element, number: int) -> Document | TokenPiece:
    name = source.stem if root.getparent() is None else root.get(XML_ID) or f"{source.stem}:{number}"
    # A <sourceDoc> transcribes the same pages again, so it is read only where there is no other text.
    texts = [child for child in root if tag_of(child) in _TEXTS]
    texts = sorted(texts, key=lambda text: (not any(map(str.strip, text.itertext())), tag_of(text) == "sourceDoc"))[:1]
    document = Document(source.name, name, "", header_metadata(root), language=language_of(root, *texts))
    walk = _Walk(people_of(root), is_tokenised=any(map(_is_tokenised, texts)))
    for text in texts:
        walk.visit(text, {})
    source.note(NOTES_NOTE, walk.counts["note"])
    passages = [(parts, attributes) for parts, attributes in walk.passages if parts]
    if not walk.is_tokenised:
        tidy = ((tidied("".join(map(str, parts))).replace("\n\n", "\n"), attributes) for parts, attributes in passages)
        return document._replace(passages=[Passage(text + "\n\n", attributes) for text, attributes in tidy if text])
    tagged = [passage for passage in passages if not all(isinstance(part, str) for part in passage[0])]
    untagged = sum(any(str(part).strip() for part in parts) for parts, _ in passages) - len(tagged)
    source.note("left out headings and other passages with no <w> in a tagged text: {count}.", untagged)
    return tei_tokens(document, tagged, root)


def _is_tokenised(text: Element) -> bool:
    """Whether <w> marks the words throughout, and not just a few of them."""
    words = sum(len(word.text or "") or len(plain(word)) for word in text.iter("{*}w"))
    if not words:
        return False
    notes = sum(len(plain(note)) for note in text.iter("{*}note", "{*}desc", "{*}head") if note.find(".//{*}w") is None)
    return 2 * words > len("".join(plain(text).split())) - notes


class _Walk:
    """Goes through a <text>, and cuts it into passages wherever a block begins or ends."""

    def __init__(self, people: dict[str, dict[str, str]], is_tokenised: bool) -> None:
        self.people, self.is_tokenised = people, is_tokenised
        self.passages: list[tuple[list[Fragment], Attributes]] = [([], {})]
        self.counts: Counter[str] = Counter()
        self.joins_next = False

    def visit(self, element: Element, around: Attributes) -> None:
        tag = tag_of(element)
        looks = element.get("rend", "") + " " + element.get("rendition", "") + " " + element.get("style", "")
        is_note_sign = tag == "ref" and "note" in element.get("type", "").lower()
        if tag == "gap" and not self.is_tokenised:
            self._add(" " if _WHOLE_WORDS.search(element.get("unit", "") + element.get("extent", "")) else GAP)
        elif (
            tag in _LEFT_OUT
            or (tag == "div" and element.get("type") == "notes")
            or is_note_sign
            or _HIDDEN.search(looks)
        ):
            self.counts["note"] += tag == "note" or (tag == "div" and len(element))
            self._add(" " if tag in ("gap", "kinesic", "vocal", "incident") else "")
        elif tag in ("choice", "app"):
            for chosen in sorted(element, key=lambda child: tag_of(child) not in _PREFERRED)[:1]:
                self._content(chosen, around)
        elif tag == "subst":  # white space between its parts is only indentation
            for child in element:
                self.visit(child, around)
        elif tag in _BREAKS:
            self._line_break(element, tag)
        elif self.is_tokenised and (tag == "w" or (tag in _TOKENS and plain(element))):
            self._token(element)
        elif tag in _BLOCKS or _DIVISION.fullmatch(tag) or self._is_block(element, tag):
            inside = self._attributes(element, tag, around)
            self.passages.append(([], inside))
            self._content(element, inside)
            self.passages.append(([], around))
        elif _RAISED.search(looks) and not self.is_tokenised:
            self._add(RAISED)
            self._content(element, around)
            self._add(RAISED)
        else:
            self._content(element, around)
            self._add(LINE if tag in ("l", "line") else " " if tag == "s" else "")

    def _token(self, element: Element) -> None:
        if len(element) and element.find("{*}w") is None:  # it holds the likes of <choice> or <lb>
            inner = _Walk({}, is_tokenised=False)
            inner._content(element, {})
            text = "".join(str(part) for parts, _ in inner.passages for part in parts)
            element.text = re.sub(f"[{LINE}{RAISED}{GAP}]", "", text)
            del element[:]
        self.passages[-1][0].append(element)

    def _is_block(self, element: Element, tag: str) -> bool:
        """Whether an element is its own passage: an <s> in tokenised text, or a <seg> paragraph of a speech."""
        parent = element.getparent()
        is_paragraph = (
            tag == "seg" and tag_of(parent) == "u" and not (parent.text or "").strip() + (element.tail or "").strip()
        )
        return is_paragraph or (tag == "s" and self.is_tokenised)

    def _content(self, element: Element, inside: Attributes) -> None:
        self._add(element.text)
        for child in element:
            self.visit(child, inside)
            self._add(child.tail)

    def _add(self, text: str | None) -> None:
        if text and self.joins_next:
            text = text.lstrip()
        if text:
            self.passages[-1][0].append(text)
            self.joins_next = False

    def _line_break(self, element: Element, tag: str) -> None:
        if element.get("break") != "no":
            self._add(_BREAKS[tag])
            return
        # The word goes on in the next line.
        parts = self.passages[-1][0]
        while parts and isinstance(parts[-1], str) and not parts[-1].strip():
            parts.pop()
        if parts and isinstance(parts[-1], str):
            parts[-1] = parts[-1].rstrip().rstrip("-¬\xad⸗")
        self.joins_next = True

    def _attributes(self, element: Element, tag: str, around: Attributes) -> Attributes:
        """The attributes of the sentences in a block, such as paragraph, speaker and chapter."""
        inside = dict(around)
        if tag in _ELEMENTS:
            inside["element"] = tag
        if tag in _PARAGRAPHS or tag == "seg":
            inside["paragraph"] = self._number("paragraph")
        elif tag in ("front", "body", "back"):
            inside.setdefault("matter", tag)
        elif tag in ("sp", "u"):
            inside |= self._speaker(element)
        elif tag in ("stage", "speaker"):  # these are not spoken
            inside = {name: value for name, value in inside.items() if not name.startswith("speaker")}
        elif tag.startswith("div") and (kind := element.get("type", "").lower()):
            if kind == "textpart":  # as Perseus and EpiDoc write every division
                kind = element.get("subtype", kind).lower()
            inside["division"] = kind
            if kind in _NUMBERED_DIVISIONS:
                inside[kind] = self._number(kind, element.get("n"))
            if kind == "act":
                del self.counts["scene"]
        return inside

    def _number(self, kind: str, given: str | None = None) -> str:
        self.counts[kind] += 1
        return given if given and given.isascii() and given.isdigit() else str(self.counts[kind])

    def _speaker(self, speech: Element) -> dict[str, str | None]:
        who = speech.get("who", "").replace("#", "").strip()
        label = plain(speech.find("{*}speaker")).rstrip(".:")
        return {"speaker": who or label or None, **self.people.get(who, {})}
