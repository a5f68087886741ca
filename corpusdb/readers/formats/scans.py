"""ALTO and PAGE, in which OCR and handwriting recognition save scanned pages. Running heads and notes are left out."""

import re
from collections.abc import Iterable, Iterator

from corpusdb.readers.batching import Document
from corpusdb.readers.formats.text import prose_documents
from corpusdb.readers.layout import DROP_CAP, RAISED, with_drop_capitals
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.source import Source
from corpusdb.readers.token_columns import whole_number
from corpusdb.readers.trees import Element, parse_xml, plain, tag_of

# The kinds of region, as PAGE, Transkribus and SegmOnto name them.
_FURNITURE = re.compile(
    r"header|footer|page-?number|margin|(?:foot|end)note|catch-?word|signature-?mark|numbering|runningtitle|quiremarks",
    re.I,
)
_DROP_CAPITAL = re.compile(r"drop-?capital", re.IGNORECASE)


def read_alto(source: Source, options: ReadOptions) -> Iterator[Document]:
    root = parse_xml(source)
    labels = {tag.get("ID"): tag.get("LABEL", "") for tag in root.iterfind("{*}Tags/*")}
    raised = {style.get("ID") for style in root.iter("{*}TextStyle") if "superscript" in style.get("FONTSTYLE", "")}

    def kind(block: Element) -> str:
        around = [tag_of(each) + each.get("TYPE", "") for each in (block, *block.iterancestors())]
        return " ".join([*around, *(labels.get(name, "") for name in block.get("TAGREFS", "").split())])

    blocks = (
        (kind(block), [_alto_line(line, raised) for line in block.iter("{*}TextLine")])
        for block in root.iter("{*}TextBlock")
    )
    language = next((each.get("LANG") for each in root.iter("{*}Page", "{*}TextBlock") if each.get("LANG")), None)
    return _documents(source, blocks, options, language)


def _alto_line(line: Element, raised_styles: set[str]) -> str:
    text = ""
    for part in line:
        word, whole = part.get("CONTENT", ""), part.get("SUBS_CONTENT")
        if tag_of(part) == "HYP":
            previous = part.getprevious()
            text = text if previous is not None and previous.get("SUBS_CONTENT") else text.rstrip("-¬") + "-"
        elif whole and part.get("SUBS_TYPE") == "HypPart1":
            text += " " + whole
        elif whole and part.get("SUBS_TYPE") == "HypPart2":  # only its punctuation may be missing from the whole
            text += word[len(word.rstrip(".,;:!?")) :] if whole[-1].isalnum() else ""
        elif "superscript" in part.get("STYLE", "") or raised_styles.intersection(part.get("STYLEREFS", "").split()):
            text += RAISED + word + RAISED
        elif word:
            text += " " + word
    return text.strip()


def read_page(source: Source, options: ReadOptions) -> Iterator[Document]:
    root = parse_xml(source)
    references = sorted(root.iter("{*}RegionRefIndexed"), key=_index)
    places = {reference.get("regionRef"): place for place, reference in enumerate(references)}
    regions = sorted(
        root.iter("{*}TextRegion", "{*}TableCell"), key=lambda region: places.get(region.get("id"), len(places))
    )

    def lines(region: Element) -> list[str]:
        found = [
            _page_text(line) or " ".join(map(_page_text, line.iterfind("{*}Word")))
            for line in region.iterfind("{*}TextLine")
        ]
        return found if any(found) or region.find("{*}TextRegion") is not None else _page_text(region).split("\n")

    page = root.find("{*}Page")
    blocks = ((region.get("type", "") + region.get("custom", ""), lines(region)) for region in regions)
    return _documents(source, blocks, options, None if page is None else page.get("primaryLanguage"))


def _index(element: Element) -> int:
    return whole_number(element.get("index", ""))


def _page_text(element: Element) -> str:
    """Of several readings, the one with the lowest index counts."""
    readings = sorted(element.iterfind("{*}TextEquiv"), key=_index)
    return (readings[0].findtext("{*}Unicode") or plain(readings[0])).strip() if readings else ""


def _documents(
    source: Source, blocks: Iterable[tuple[str, list[str]]], options: ReadOptions, language: str | None
) -> Iterator[Document]:
    """Join a page's blocks, each of which comes with the names of its kind, and its lines."""
    parts = []
    for kind, lines in blocks:
        if _FURNITURE.search(kind):
            source.note("left out running heads, page numbers and notes: {count}.", any(lines))
        elif text := "\n".join(filter(None, lines)):
            # A word may run on into the next column.
            parts += [text, DROP_CAP if _DROP_CAPITAL.search(kind) else "\n" if text[-1] in "-¬⸗" else "\n\n"]
    if not parts:
        raise source.unread("this page has no text. If it is not blank, run OCR on its image.")
    return prose_documents(
        source, with_drop_capitals(re.sub(r"\n(?=[.,;:!?](?:\s|$))", "", "".join(parts))), options, {}, language
    )
