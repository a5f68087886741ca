"""XML, parsed within limits, and the running text of a tree of tags.

No DTD and no external entity is ever loaded. libxml2 limits nesting to 256, and how far entities may grow.
"""

import re
from collections.abc import Callable, Iterator
from html.entities import html5
from typing import TypeAlias

from lxml import etree

from corpusdb.readers.layout import DROP_CAP, LINE, RAISED, tidied
from corpusdb.readers.markup import XML_ENCODING
from corpusdb.readers.options import MAX_MARKUP_CHARACTERS
from corpusdb.readers.source import Source

Element: TypeAlias = etree._Element
NOTES_NOTE = "left out footnotes and other notes: {count}."
TOO_LARGE = f"this document has more than the limit of {MAX_MARKUP_CHARACTERS // 2**20} MiB of markup. Divide it."

_NAMED_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w{2,32};)")
_FEED_CHARACTERS = 2**20


class _NoFiles(etree.Resolver):
    """Answers every request for another file with nothing. With `collect_ids` off, libxml2 asks for the DTD."""

    def resolve(self, url: str, public_id: str, context: object) -> object:
        return self.resolve_string("", context)


def tag_of(element: Element) -> str:
    """An element's name without its namespace."""
    return element.tag.rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str:
    """The value of an element's attribute in any namespace, or "" if there is none."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), "")


def plain(element: Element | None) -> str:
    """All the text in an element, on one line."""
    if element is None:
        return ""
    return " ".join(("".join(element.itertext()) if len(element) else element.text or "").split())


def parse_xml(source: Source) -> Element:
    *_, root = xml_elements(source, ())
    return root


def xml_elements(source: Source, tags: tuple[str, ...]) -> Iterator[Element]:
    """Each element with one of these names as soon as it ends, and then the root."""
    source.follow_declaration(XML_ENCODING)
    parser = etree.XMLPullParser(
        events=["end"] if tags else [],
        tag=[f"{{*}}{tag}" for tag in tags],
        encoding="utf-8",
        resolve_entities="internal",
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,  # real files repeat an xml:id
    )
    parser.resolvers.add(_NoFiles())
    held = skipped_lines = 0
    try:
        for line, text in source.blocks():
            if line == skipped_lines + 1:  # nothing may come before the XML declaration
                skipped_lines += text.count("\n", 0, len(text) - len(text.lstrip()))
                text = text.lstrip()
            # A DTD that we do not load would declare the likes of &mdash;.
            text = _NAMED_ENTITY.sub(_as_numbers, text) if "&" in text else text
            for start in range(0, len(text), _FEED_CHARACTERS):
                held += min(_FEED_CHARACTERS, len(text) - start)
                if held > MAX_MARKUP_CHARACTERS:
                    raise source.error(None, TOO_LARGE)
                parser.feed(text[start : start + _FEED_CHARACTERS].encode())
                for _, element in parser.read_events():
                    held = 0
                    yield element
        yield parser.close()
    except etree.XMLSyntaxError as error:
        raise source.error((error.lineno or 1) + skipped_lines, _explained(error.msg)) from error


def release(element: Element) -> None:
    """Free an element of `xml_elements` that has been read, along with those before it."""
    element.clear()
    while element.getprevious() is not None:
        del element.getparent()[0]


def _as_numbers(entity: re.Match[str]) -> str:
    return "".join(f"&#{ord(character)};" for character in html5.get(entity[1], "")) or entity[0]


def _explained(message: str) -> str:
    message = re.sub(r",? (?:use|try|see) (?:XML_|xml).*|\s*, line \d+, column \d+$", "", message, flags=re.DOTALL)
    if "depth" in message:
        return "tags are nested more than 256 deep, which is the limit. Are they closed?"
    if "ntity" in message and "EntityRef" not in message:
        return f"{message}. No other file is opened for an entity, and none may grow much. Write its text out."
    return f"this is not well-formed XML ({message}). Correct it, or copy it again if it is cut short."


def running_text(root: Element, mark_of: Callable[[Element], str | None]) -> str:
    """The text of a tree. `mark_of` gives what an element puts around its text, or None to leave it out."""
    parts, closing_marks = list[str](), list[str]()
    mark: str | None
    preformatted = 0
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        if element.tag == "pre":
            preformatted += 1 if event == "start" else -1
        if event == "end":
            mark, text = closing_marks.pop(), None if element is root else element.tail
        elif (mark := mark_of(element)) is None:
            closing_marks.append("")
            walker.skip_subtree()
            continue
        else:
            text = element.text
            is_empty = not (text or len(element))
            closing_marks.append("" if is_empty else mark)
            mark = "" if mark == DROP_CAP or (mark == RAISED and is_empty) else mark
        parts += [mark, (text or "").replace("\n", LINE) if preformatted else text or ""]
    return tidied("".join(parts))
