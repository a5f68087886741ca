"""Word processors' files: docx and odt. Tracked changes are accepted. Hidden text, notes and running heads go."""

import re
import zipfile
from collections.abc import Callable, Iterator

from corpusdb.readers.batching import Document
from corpusdb.readers.formats.text import prose_documents
from corpusdb.readers.layout import DROP_CAP, LINE, PARAGRAPH, RAISED
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.source import Source
from corpusdb.readers.trees import NOTES_NOTE, Element, attribute, parse_xml, plain, running_text, tag_of
from corpusdb.readers.zips import open_zip, zip_member

# Whether text is "hidden" and whether it is "raised", as far as a style says.
Looks = dict[str, bool]

_DOCX_MARKS = {"p": PARAGRAPH, "br": LINE, "cr": LINE, "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
# A text box is there twice, once as a Fallback.
_DOCX_LEFT_OUT = {"del", "moveFrom", "pPr", "rPr", "Fallback", "rt"}
_ODT_MARKS = {"p": PARAGRAPH, "h": PARAGRAPH, "line-break": LINE, "tab": " ", "s": " "}
_ODT_LEFT_OUT = {"note", "note-ref", "annotation", "tracked-changes", "ruby-text", "binary-data", "desc", "title"}
_ODT_LEFT_OUT |= {"forms", "hidden-text"}
_MAX_STYLE_DEPTH = 20


def read_docx(source: Source, options: ReadOptions) -> Iterator[Document]:
    with source.seekable() as file, open_zip(source, file) as archive:
        # Word for the web names it document2.xml.
        names = sorted(name for name in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", name))
        root = parse_xml(zip_member(source, archive, names[0] if names else "word/document.xml"))
        metadata = _properties(source, archive, "docProps/core.xml")
        styles = {
            attribute(style, "styleId"): (_value(style, "{*}basedOn"), _docx_looks(style))
            for style in _styles(source, archive, "word/styles.xml")
        }
    # Only <w:t> holds text. Other elements hold field codes, the places of drawings, or indentation.
    for element in root.iter("{*}*"):
        element.tail = None
        if tag_of(element) != "t":
            element.text = None
    source.note(NOTES_NOTE, sum(1 for _ in root.iter("{*}footnoteReference", "{*}endnoteReference")))
    looks_of = _inherited(styles)

    def mark_of(element: Element) -> str | None:
        tag = tag_of(element)
        if tag == "r":
            paragraph = next(element.iterancestors("{*}p"), element)
            looks = looks_of(_value(paragraph, "{*}pPr/{*}pStyle")) | looks_of(_value(element, "{*}rPr/{*}rStyle"))
            return _mark(looks | _docx_looks(element), "")
        if tag == "p" and attribute(element.find("{*}pPr/{*}framePr"), "dropCap") in ("drop", "margin"):
            return DROP_CAP
        is_deleted_row = tag == "tr" and element.find("{*}trPr/{*}del") is not None
        return None if tag in _DOCX_LEFT_OUT or is_deleted_row else _DOCX_MARKS.get(tag, "")

    return office_documents(source, running_text(root, mark_of), options, metadata)


def _docx_looks(run_or_style: Element) -> Looks:
    looks = {}
    for setting in run_or_style.iterfind("{*}rPr/*"):
        if tag_of(setting) == "vanish":
            looks["hidden"] = attribute(setting, "val") not in ("0", "false", "off")
        elif tag_of(setting) == "vertAlign":
            looks["raised"] = attribute(setting, "val") == "superscript"
    return looks


def _value(element: Element, path: str) -> str:
    return attribute(element.find(path), "val")


def read_odt(source: Source, options: ReadOptions) -> Iterator[Document]:
    with source.seekable() as file, open_zip(source, file) as archive:
        if b"encryption-data" in zip_member(source, archive, "META-INF/manifest.xml").head:
            raise source.unread("this document has a password. Save it without one.")
        root = parse_xml(zip_member(source, archive, "content.xml"))
        metadata = _properties(source, archive, "meta.xml")
        styles = {
            attribute(style, "name"): (attribute(style, "parent-style-name"), _odt_looks(style))
            for style in [*_styles(source, archive, "styles.xml"), *root.iter("{*}style")]
        }
    if (body := root.find("{*}body")) is None:
        raise source.error(None, "this is not a whole odt file. Save it again.")
    source.note(NOTES_NOTE, sum(1 for _ in body.iter("{*}note")))
    looks_of = _inherited(styles)

    def mark_of(element: Element) -> str | None:
        tag = tag_of(element)
        # <text:title> shows the document's title in the text, and <svg:title> describes a picture.
        if (tag in _ODT_LEFT_OUT and ":text:1.0}title" not in element.tag) or attribute(element, "display") == "none":
            return None
        return _mark(looks_of(attribute(element, "style-name")), _ODT_MARKS.get(tag, ""))

    return office_documents(source, running_text(body, mark_of), options, metadata)


def _odt_looks(style: Element) -> Looks:
    settings, looks = style.find("{*}text-properties"), {}
    if display := attribute(settings, "display"):
        looks["hidden"] = display == "none"
    if position := attribute(settings, "text-position"):
        looks["raised"] = bool(re.match("super|[1-9]", position))
    return looks


def _mark(looks: Looks, usual: str) -> str | None:
    return None if looks.get("hidden") else usual or (RAISED if looks.get("raised") else "")


def _styles(source: Source, archive: zipfile.ZipFile, name: str) -> list[Element]:
    return list(parse_xml(zip_member(source, archive, name)).iter("{*}style")) if name in archive.namelist() else []


def _inherited(styles: dict[str, tuple[str, Looks]]) -> Callable[[str], Looks]:
    """A function that gives a style's looks. `styles` has each style's parent and its own looks, by name."""

    def looks_of(name: str, depth: int = 0) -> Looks:
        if not name or name not in styles or depth > _MAX_STYLE_DEPTH:
            return {}
        parent, own = styles[name]
        return looks_of(parent, depth + 1) | own

    return looks_of


def _properties(source: Source, archive: zipfile.ZipFile, name: str) -> dict[str, str]:
    if name not in archive.namelist():
        return {}
    root = parse_xml(zip_member(source, archive, name))
    # In an odt file, the creator is whoever saved it last.
    author = plain(root.find(".//{*}initial-creator")) or plain(root.find(".//{*}creator"))
    return {"title": plain(root.find(".//{*}title")), "author": author}


def office_documents(source: Source, text: str, options: ReadOptions, metadata: dict[str, str]) -> Iterator[Document]:
    if not text.strip():
        raise source.unread("this document has no text. If it holds scanned pages, run OCR on them first.")
    return prose_documents(source, text, options, metadata)
