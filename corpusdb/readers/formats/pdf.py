"""PDF with a text layer, without its running heads, page numbers and footnotes."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise

from corpusdb.errors import import_extra
from corpusdb.readers.batching import Document
from corpusdb.readers.formats.pdf_lines import Line, page_lines
from corpusdb.readers.formats.text import prose_documents
from corpusdb.readers.layout import RAISED, with_drop_capitals
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.source import Source
from corpusdb.readers.trees import NOTES_NOTE

# A scan may carry a stamp or a page number as text.
_MIN_PAGE_CHARACTERS = 40
# A hyphen at the end of a line. PDFium mostly writes one character for it and the line break.
_HYPHEN_AND_BREAK = re.compile(r"[\x02\ufffe]|(?<=\w)-\n(?=\w)")
_BROKEN_WORD = re.compile(r"\b(\w++)-\n(\w+)")
# By default these programs do not hyphenate, so a hyphen at the end of a line is one that the writer typed.
_WORD_PROCESSORS = re.compile("LibreOffice|OpenOffice|Word|Skia")
# Lines whose distance is this many times the usual one have a paragraph break between them.
_PARAGRAPH_GAP = 1.3
_PASSWORD_ERROR = 4


def read_pdf(source: Source, options: ReadOptions) -> Iterator[Document]:
    pdfium = import_extra("pypdfium2", "documents")
    with source.seekable() as file, source.reporting_damage(pdfium.PdfiumError):
        try:
            document = pdfium.PdfDocument(file)
        except pdfium.PdfiumError as error:
            if error.err_code == _PASSWORD_ERROR:
                raise source.unread("this PDF has a password. Save it without one.") from error
            raise
        with closing(document):
            pages, scans = [], 0
            for page in document:
                with closing(page), closing(page.get_textpage()) as layer:
                    pages.append(page_lines(layer))
                    if sum(len(line.text) for line in pages[-1]) < _MIN_PAGE_CHARACTERS:
                        scans += any(True for _ in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
            metadata = {name.lower(): document.get_metadata_value(name) for name in ("Title", "Author")}
            producer = document.get_metadata_value("Producer")
    if scans == len(pages) or not any(pages):
        raise source.unread("this PDF has no text layer, as it is a scan. Run OCR on it first, such as with ocrmypdf.")
    pages = [_without_footnotes(source, page) for page in _without_running_heads(source, pages)]
    text = with_drop_capitals("\n".join(map(_paragraphs, filter(None, pages))))
    sample = text[:10_000]
    if 5 * sum(unicodedata.category(each) in ("Co", "Cc", "Cn") and each != "\n" for each in sample) > len(sample):
        raise source.unread("the fonts of this PDF do not say what their letters are. Run OCR on it first.")
    source.note("pages that are images with no text layer were not read: {count}.", scans, logging.WARNING)
    return prose_documents(source, _with_hyphens(text, producer), options, metadata)


def _without_footnotes(source: Source, page: list[Line]) -> list[Line]:
    """Drop the small lines at the foot of a page, from the first that begins with a note's sign in the text."""
    signs: dict[str, Line] = {}
    for index, line in enumerate(page):
        sign = re.match(r"\d+|[*†‡]+|", line.text.lstrip(RAISED + "[("))
        if sign and (caller := signs.get(sign[0])):
            notes = [each for each in page[index:] if each.top <= line.top]
            if all(note.size < 0.96 * caller.size for note in notes):
                source.note(NOTES_NOTE, len(signs))
                return page[:index] + [each for each in page[index:] if each.top > line.top]
        signs |= dict.fromkeys(re.findall(rf"(?<=.){RAISED}\W?(\d+|[*†‡]+)", line.text), line)
    return page


def _with_hyphens(text: str, producer: str) -> str:
    """Keep line breaks after hyphens, for the tokeniser to mend, only if the PDF seems to hyphenate words."""
    text = _HYPHEN_AND_BREAK.sub("-\n", text)
    broken, words = _BROKEN_WORD.findall(text.lower()), set(re.findall(r"\w+", text.lower()))
    divides_words = 5 * sum(left + right in words for left, right in broken) > len(broken)
    is_unclear = len(broken) < 10 and not _WORD_PROCESSORS.search(producer)
    return text if divides_words or is_unclear else _HYPHEN_AND_BREAK.sub("-", text)


def _without_running_heads(source: Source, pages: list[list[Line]]) -> list[list[Line]]:
    """Drop running heads and page numbers: top and bottom lines that, digits aside, recur on many pages."""

    def edges(page: list[Line]) -> dict[tuple[str, int], Line]:
        outer = [min(page, key=lambda line: line.top), max(page, key=lambda line: line.top)] if len(page) > 1 else []
        return {(re.sub(r"\d+", "0", line.text), round(line.top / 4)): line for line in outer if _is_apart(line, page)}

    by_page = list(map(edges, pages))
    counts = Counter(key for keys in by_page for key in keys)
    # Left and right pages may differ, and a bare page number is dropped even if only one page has it.
    heads = [
        [line for key, line in keys.items() if key[0] == "0" or counts[key] > max(1, len(pages) / 4)]
        for keys in by_page
    ]
    source.note("left out running heads and page numbers: {count}.", sum(map(len, heads)))
    return [[line for line in page if line not in dropped] for page, dropped in zip(pages, heads, strict=True)]


def _is_apart(line: Line, page: list[Line]) -> bool:
    return min(abs(line.top - other.top) for other in page if other is not line) > _PARAGRAPH_GAP * _leading(page)


def _gaps(page: list[Line]) -> list[float]:
    return [upper.bottom - lower.top for upper, lower in pairwise(page)]


def _leading(page: list[Line]) -> float:
    """The usual distance from one line to the next."""
    gaps = sorted(gap for gap in _gaps(page) if gap > 1)
    return gaps[len(gaps) // 4] if len(gaps) > 2 else 14.0


def _paragraphs(page: list[Line]) -> str:
    wide = _PARAGRAPH_GAP * _leading(page)
    breaks = ["\n\n" if gap > wide else "\n" for gap in _gaps(page)]
    return "".join(line.text + after for line, after in zip(page, [*breaks, ""], strict=True))
