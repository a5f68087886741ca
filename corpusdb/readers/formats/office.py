"""Word processors' files: docx, odt and RTF. Tracked changes are accepted, and notes and running heads left out."""

import re
import zipfile
from collections.abc import Iterator

from corpusdb.errors import import_extra
from corpusdb.readers.batching import Document
from corpusdb.readers.formats.text import prose_documents
from corpusdb.readers.options import MAX_MARKUP_CHARACTERS, ReadOptions
from corpusdb.readers.source import Source
from corpusdb.readers.trees import (
    LINE,
    NOTES_NOTE,
    PARAGRAPH,
    TOO_LARGE,
    Element,
    parse_xml,
    plain,
    running_text,
    tag_of,
)
from corpusdb.readers.zips import open_zip, zip_member

_DOCX_MARKS = {"p": PARAGRAPH, "br": LINE, "cr": LINE, "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
# A text box is there twice, once as a Fallback.
_DOCX_LEFT_OUT = {"del", "moveFrom", "pPr", "rPr", "Fallback", "rt"}
_ODT_MARKS = {"p": PARAGRAPH, "h": PARAGRAPH, "line-break": LINE, "tab": " ", "s": " "}
_ODT_LEFT_OUT = {"note", "annotation", "tracked-changes", "ruby-text", "binary-data", "desc", "title", "forms"}
_RTF_CHANGES = [
    (re.compile(r"(?<!\\)\\(?:par|cell|nestcell)(?![a-zA-Z])"), r"\\par\\par"),  # a blank line ends a sentence
    (re.compile(r"(?<!\\)\\fldinst\{"), r"\\fldinst {"),  # or striprtf adds a link's address to its text
    (re.compile(r"\{\\(listtext|pntext)\b"), r"{\\*\\\1"),  # bullets are not text
]


def read_docx(source: Source, options: ReadOptions) -> Iterator[Document]:
    with source.seekable() as file, open_zip(source, file) as archive:
        # Word for the web names it document2.xml.
        names = sorted(name for name in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", name))
        root = parse_xml(zip_member(source, archive, names[0] if names else "word/document.xml"))
        metadata = _properties(source, archive, "docProps/core.xml")
    # Only <w:t> holds text. Other elements hold field codes, the places of drawings, or indentation.
    for element in root.iter("{*}*"):
        element.tail = None
        if tag_of(element) != "t":
            element.text = None
    source.note(NOTES_NOTE, sum(1 for _ in root.iter("{*}footnoteReference", "{*}endnoteReference")))
    return _documents(source, running_text(root, _docx_mark), options, metadata)


def _docx_mark(element: Element) -> str | None:
    tag = tag_of(element)
    is_hidden = tag == "r" and any(not mark.attrib for mark in element.iterfind("{*}rPr/{*}vanish"))
    return None if tag in _DOCX_LEFT_OUT or is_hidden else _DOCX_MARKS.get(tag, "")


def read_odt(source: Source, options: ReadOptions) -> Iterator[Document]:
    with source.seekable() as file, open_zip(source, file) as archive:
        if b"encryption-data" in zip_member(source, archive, "META-INF/manifest.xml").head:
            raise source.unread("this document has a password. Save it without one.")
        body = parse_xml(zip_member(source, archive, "content.xml")).find("{*}body")
        metadata = _properties(source, archive, "meta.xml")
    if body is None:
        raise source.error(None, "this is not a whole odt file. Save it again.")
    source.note(NOTES_NOTE, sum(1 for _ in body.iter("{*}note")))
    return _documents(source, running_text(body, _odt_mark), options, metadata)


def _odt_mark(element: Element) -> str | None:
    tag = tag_of(element)
    # <text:title> shows the document's title in the text, and <svg:title> describes a picture.
    return None if tag in _ODT_LEFT_OUT and ":text:1.0}title" not in element.tag else _ODT_MARKS.get(tag, "")


def read_rtf(source: Source, options: ReadOptions) -> Iterator[Document]:
    striprtf = import_extra("striprtf.striprtf", "documents")
    # RTF is ASCII, apart from the bytes of pictures.
    source.encoding = "latin-1"
    rtf = source.text(TOO_LARGE, MAX_MARKUP_CHARACTERS).strip("\0 \n")
    if not (rtf.startswith("{\\rtf") and rtf.endswith("}")):
        raise source.error(None, "this is not a whole RTF file. Save it again.")
    source.note(NOTES_NOTE, rtf.count("\\footnote"))
    for pattern, replacement in _RTF_CHANGES:
        rtf = pattern.sub(replacement, rtf)
    with source.reporting_damage(ValueError, LookupError, TypeError, OverflowError):
        # An emoji comes as the two halves that UTF-16 has for it.
        text = striprtf.rtf_to_text(rtf).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _documents(source, re.sub(r"\n\n\s+", "\n\n", text), options, {})


def _properties(source: Source, archive: zipfile.ZipFile, name: str) -> dict[str, str]:
    if name not in archive.namelist():
        return {}
    root = parse_xml(zip_member(source, archive, name))
    # In an odt file, the creator is whoever saved it last.
    author = plain(root.find(".//{*}initial-creator")) or plain(root.find(".//{*}creator"))
    return {"title": plain(root.find(".//{*}title")), "author": author}


def _documents(source: Source, text: str, options: ReadOptions, metadata: dict[str, str]) -> Iterator[Document]:
    if not text.strip():
        raise source.unread("this document has no text. If it holds scanned pages, run OCR on them first.")
    return prose_documents(source, text, options, metadata)
