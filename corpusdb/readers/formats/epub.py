"""EPUB: a book is a document, read in the order of its spine."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from corpusdb.readers.batching import Document
from corpusdb.readers.formats.html import page_text, parse_html
from corpusdb.readers.formats.text import prose_documents
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.source import Source
from corpusdb.readers.trees import parse_xml, plain
from corpusdb.readers.zips import open_zip, zip_member

_FIELDS = {"title": "title", "author": "creator", "date": "date"}
_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(source: Source, options: ReadOptions) -> Iterator[Document]:
    with source.seekable() as file, open_zip(source, file) as archive:
        rootfile = parse_xml(zip_member(source, archive, "META-INF/container.xml")).find(".//{*}rootfile")
        path = "" if rootfile is None else rootfile.get("full-path", "")
        package = parse_xml(zip_member(source, archive, path))
        pages = {
            item.get("id"): posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(item.get("href", ""))))
            for item in package.iterfind("{*}manifest/{*}item")
            if "nav" not in item.get("properties", "").split() and "html" in item.get("media-type", "html")
        }
        spine = (pages.get(item.get("idref")) for item in package.iterfind("{*}spine/{*}itemref"))
        names = list(dict.fromkeys(filter(None, spine)))
        if _ENCRYPTION in archive.namelist():  # a book may encrypt only its fonts
            locked = parse_xml(zip_member(source, archive, _ENCRYPTION)).iterfind(".//{*}CipherReference")
            if {unquote(reference.get("URI", "")) for reference in locked}.intersection(names):
                raise source.unread("this book is locked with DRM.")
        sheets = (zip_member(source, archive, name) for name in archive.namelist() if name.lower().endswith(".css"))
        style_sheet = " ".join(sheet.head_text for sheet in sheets)
        texts = [page_text(source, parse_html(zip_member(source, archive, name)), style_sheet) for name in names]
    if not any(texts):
        raise source.unread("this book has no text, only images.")
    metadata = {ours: plain(package.find(f"{{*}}metadata//{{*}}{theirs}")) for ours, theirs in _FIELDS.items()}
    metadata["date"] = metadata["date"].partition("T")[0]
    language = plain(package.find("{*}metadata//{*}language")) or None
    return prose_documents(source, "\n\n".join(filter(None, texts)), options, metadata, language)
