"""HTML pages, without their scripts, menus, footers and other boilerplate."""

import re
from collections.abc import Iterator

from lxml import etree

from corpusdb.readers.batching import Document
from corpusdb.readers.formats.text import prose_documents
from corpusdb.readers.layout import DROP_CAP, LINE, PARAGRAPH, RAISED
from corpusdb.readers.options import MAX_MARKUP_CHARACTERS, ReadOptions
from corpusdb.readers.source import Source
from corpusdb.readers.trees import NOTES_NOTE, TOO_LARGE, Element, plain, running_text

_START = re.compile(
    r"(?:<\?xml[^>]*+>\s*+|<!--(?:(?!-->).)*+-->\s*+)*+<(?:!doctype\s+html|(?:html|head|body|meta)[\s>]"
    r"|(p|div|h1|article|section)[\s>].*</\1>)",
    re.IGNORECASE | re.DOTALL,
)
_ENCODING = re.compile(r"""<(?:meta\s[^>]*charset|\?xml[^>]*encoding)\s*=\s*["']?([\w.-]+)""", re.IGNORECASE)
# An HTML parser would take XHTML's <title/> for a start tag, and the rest of the page for its content.
_EMPTY_RAW_TAG = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)
_NOT_TEXT = {"head", "title", "script", "style", "noscript", "template", "svg", "math", "iframe", "object", "canvas"}
_NOT_TEXT |= {"audio", "video", "button", "select", "textarea", "rt", "rp", "del", "nav", "dialog", "menu"}
_BLOCKS = {"p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "dt", "dd", "td", "th", "caption", "figcaption", "hr"}
_BLOCKS |= {"blockquote", "pre", "address", "section", "article", "main", "header", "footer", "aside", "summary"}
_BLOCKS |= {"ul", "ol", "dl", "table", "tr", "figure", "center", "form", "details", "legend"}
_FURNITURE = re.compile(
    r"(?:(?:site|page|main|top|global)[-_]?)?(?:nav|navbar|navigation|menu|sidebar|footer|masthead|banner)|contentinfo"
    r"|complementary|search|breadcrumbs?|cookies?(?:[-_]\w+)*|ads?|advert\w*|share|social|skip-link|pagination|toc"
    r"|pagenum|pagebreak|doc-pagebreak|mw-editsection|noprint|noteref|doc-noteref|fnanchor|sd\w+noteanc"
)
_FURNITURE_NOTE = "left out headers, footers, sidebars and the like: {count}."
_NOTE = re.compile(r"(?:doc-|sd|mso)?(?:foot|end|rear)notes?(?:\d*|[-_]?(?:ref|reference|text|anchor))|fn-?ref")
_DROP_CAP = re.compile(r"drop[-_]?cap|initial|lettrine", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align\s*:\s*super|position\s*:\s*relative;\s*top\s*:\s*-0?\.[2-9]\d*em", re.IGNORECASE)
# A rule of a style sheet. One inside @media holds only for some screens, or for print.
_STYLE_RULE = re.compile(r"\s*+@media[^{}]*+\{(?:[^{}]*+\{[^{}]*+\})*+|([^{}]++)\{([^{}]*+)\}|[^{}]++")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_META = {
    "author": "author",
    "dc.creator": "author",
    "date": "date",
    "dc.date": "date",
    "article:published_time": "date",
}


def is_html(source: Source) -> bool:
    return bool(_START.match(source.head_text))


def read_html(source: Source, options: ReadOptions) -> Iterator[Document]:
    root = parse_html(source)
    metadata = {"title": plain(root.find("head/title"))}
    for meta in root.iterfind("head/meta[@content]"):
        if name := _META.get((meta.get("name") or meta.get("property") or "").lower()):
            metadata[name] = meta.get("content")[: 10 if name == "date" else None]
    if not (text := page_text(source, root)) and source.head_text:
        raise source.unread("this page has no text outside its scripts and menus. Save it from a browser as text.")
    return prose_documents(source, text, options, metadata, root.get("lang") or root.get("xml:lang"))


def parse_html(source: Source) -> Element:
    source.follow_declaration(_ENCODING)
    return parse_page(source, source.text(TOO_LARGE, MAX_MARKUP_CHARACTERS))


def parse_page(source: Source, text: str) -> Element:
    # Old pages leave hundreds of <font> tags open, which is past the parser's usual limit.
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(_EMPTY_RAW_TAG.sub("", text).encode(), parser) if text.strip() else None
    if errors := [error for error in parser.error_log if "depth" in error.message]:
        raise source.error(errors[0].line, "tags are nested more than 2,048 deep, which is the limit. Are they closed?")
    if root is not None:
        root.extend(list(root.itersiblings()))  # what follows </html>
    return etree.Element("html") if root is None else root


def page_text(source: Source, root: Element, style_sheet: str = "") -> str:
    """The text of the page's <main>, if it has one, or else of all of it."""
    main = next((each for each in root.xpath("//main | //*[@role='main']") if plain(each)), root)
    size = _size(main)
    _apply_style_sheet(root, " ".join([style_sheet, *(sheet.text or "" for sheet in root.iter("style"))]))
    for image in main.iter("img"):  # a picture of a drop capital
        if _is_drop_cap(image, image.get("alt", "")):
            image.text = image.get("alt")
    source.note("left out what lies outside <main>.", main is not root)

    def mark_of(element: Element) -> str | None:
        if (mark := PARAGRAPH if element is main else plain_mark(element)) is None:
            return None
        # The id of a heading or a section is made from its words, which may be Cookies or Navigation.
        naming = ("class", "role", "epub:type", "id" if element.tag in ("div", "ul", "table", "form") else "role")
        labels = " ".join(element.get(name, "") for name in naming).lower().split()
        is_note = any(map(_NOTE.fullmatch, labels))
        # Sites put the likes of class="sidebar" on the wrapper of the whole page, too.
        if (is_note or _is_furniture(element, labels)) and element is not main and not _holds_page(element, size):
            source.note(NOTES_NOTE if is_note else _FURNITURE_NOTE)
            return None
        return mark

    return running_text(main, mark_of)


def plain_mark(element: Element) -> str | None:
    """The mark of layout for an element, or None if a browser shows no running text for it."""
    if element.tag in _NOT_TEXT or _is_hidden(element):
        return None
    is_raised = element.tag == "sup" or _RAISED.search(element.get("style", ""))
    # A note's sign is a link within the page, and a power or an ending such as 19th is none.
    links = [element, *element[:1], element.getparent()] if is_raised else [element]
    if any(link is not None and link.tag == "a" and "#" in link.get("href", "") for link in links):
        sign = plain(element)
        if (is_raised and len(sign) < 5) or re.fullmatch(r"\[\w{1,4}\]|[*†‡]+", sign):
            return None
    if _is_drop_cap(element):
        return DROP_CAP
    return RAISED if is_raised else PARAGRAPH if element.tag in _BLOCKS else LINE if element.tag == "br" else ""


def _is_drop_cap(element: Element, text: str | None = None) -> bool:
    return bool(_DROP_CAP.search(element.get("class", ""))) and 0 < len(text or plain(element)) < 3


def _apply_style_sheet(root: Element, sheet: str) -> None:
    """Copy the page's rules that hide or raise a class or an id into the `style` of its elements."""
    sheet = re.sub(r"(?s)/\*.*?(?:\*/|\Z)|<!--", "", sheet)
    rules = {
        selector.strip(): style
        for selectors, style in _STYLE_RULE.findall(sheet)
        if _HIDDEN.search(style) or _RAISED.search(style)
        for selector in selectors.split(",")
    }
    for element in root.xpath("//body//*[@class or @id]") if rules else ():
        names = [f".{name}" for name in element.get("class", "").split()] + [f"#{element.get('id')}"]
        if styles := [rules[key] for name in names for key in (name, element.tag + name) if key in rules]:
            element.set("style", re.sub(r"[^ -~]", " ", ";".join([element.get("style", ""), *styles])))


def _is_hidden(element: Element) -> bool:
    return element.get("hidden") is not None or bool(_HIDDEN.search(element.get("style", "")))


def _is_furniture(element: Element, labels: list[str]) -> bool:
    if element.tag == "sup" and "reference" in labels:  # Wikipedia's [1]
        return True
    # An article's own header holds its title. LibreOffice marks a page's header and footer with `title`.
    if element.tag == "header" or (element.tag == "div" and "header" in labels):
        return next(element.iterancestors("article", "main", "section"), None) is None
    is_running_head = element.tag == "div" and element.get("title") in ("header", "footer")
    return element.tag in ("footer", "aside") or is_running_head or any(map(_FURNITURE.fullmatch, labels))


def _holds_page(element: Element, page_size: int) -> bool:
    """Whether an element that looks like boilerplate holds nearly all of the page's text, and so must stay."""
    return element.tag == "body" or _size(element) > 0.9 * page_size


def _size(element: Element) -> int:
    return sum(map(len, map(str.strip, element.xpath(".//text()[not(parent::script or parent::style)]"))))
