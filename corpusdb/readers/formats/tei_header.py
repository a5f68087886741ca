"""Read a document's metadata, such as its title, author and date, from a TEI header."""

import re

from corpusdb.readers.trees import Element, plain, tag_of

XML_ID, _XML_LANG = ("{http://www.w3.org/XML/1998/namespace}" + name for name in ("id", "lang"))
_YEAR = re.compile(r"(?<![\d:])[012]\d{3}(?!\d)")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_DATE_ATTRIBUTES = ("when", "when-iso", "from", "notBefore", "value")
# Not the years in a title or after an author's name.
_OWN_TEXT = "text() | *[local-name() = 'hi']/text()"
_LIFE_DATES = re.compile(r"\s*\([^()]*\d{4}[^()]*\)\.?$")
_EDITION = re.compile(r"\s*:\s*(?:\w+ )?ELTeC\b.*", re.IGNORECASE)
# Where a text's date may stand, the best first. The earliest in one place counts.
_DATES = [
    ("first edition", "teiHeader//bibl[@type='firstEdition']//date"),
    ("first edition", "teiHeader//bibl[@type='firstEdition']"),
    ("creation", "teiHeader//creation//date"),
    ("origin", "teiHeader//origDate"),
    ("letter", "teiHeader//correspAction//date"),
    ("setting", "teiHeader//settingDesc//date"),
    ("event", "standOff//event"),
    ("title page", "text/front//docDate"),
    ("source", "teiHeader//sourceDesc//date"),
]
# The file may be centuries younger than its printed source, so its date counts only if it names no source.
_FILE_DATE = ("electronic edition", "teiHeader/fileDesc/publicationStmt//date")


def header_metadata(root: Element) -> dict[str, str]:
    titles = _find(root, "teiHeader/fileDesc/titleStmt/title")
    titles.sort(key=lambda title: (title.get("type", "main") != "main", language_of(title) != language_of(root)))
    authors = _find(root, "teiHeader/fileDesc/titleStmt/author") or _find(root, "teiHeader//sourceDesc//author")[:1]
    metadata = {
        "id": root.get(XML_ID) or root.get("id"),
        "title": _EDITION.sub("", plain(titles[0])) if titles else None,
        "author": "; ".join(filter(None, map(_name, authors))),
        **_date(root),
        "language": language_of(root),
        "keywords": "; ".join(map(plain, _find(root, "teiHeader//keywords/term"))),
    }
    # ELTeC describes each novel here, with the likes of <authorGender key="F"/>.
    for element in _find(root, "teiHeader//textDesc/*"):
        name = re.sub("(?=[A-Z])", "_", tag_of(element)).lower()
        metadata.setdefault(name, element.get("key") or element.get("type") or plain(element))
    return {name: value for name, value in metadata.items() if value}


def language_of(*elements: Element) -> str | None:
    """The language of the last element: its own, that of the nearest element around it, or else the header's."""
    lineage = [elements[-1], *elements[-1].iterancestors()]
    stated = [element.get(_XML_LANG) or element.get("lang") for element in lineage]
    listed = [language.get("ident") for each in lineage for language in _find(each, "teiHeader//langUsage/language")]
    return next(filter(None, stated + listed), None)


def people_of(root: Element) -> dict[str, dict[str, str]]:
    """The name and sex of each speaker listed in this TEI header or its corpus's header, by xml:id."""
    people = {}
    for holder in [*root.iterancestors(), root]:
        for person in _find(holder, "teiHeader//particDesc//*"):
            if tag_of(person) in ("person", "personGrp"):
                sex = person.get("sex") or next((each.get("value") for each in _find(person, "sex")), "")
                name = next(map(_name, _find(person, "persName") + _find(person, "name")), "")
                people[person.get(XML_ID)] = {"speaker_name": name, "speaker_sex": sex}
    return people


def _find(element: Element, path: str) -> list[Element]:
    """`findall` in any namespace."""
    return element.findall(re.sub(r"(^|/)(?=\w)", r"\1{*}", path))


def _name(person: Element) -> str:
    named = next(iter(_find(person, "persName")), person)
    parts = [plain(child) for child in named if tag_of(child) not in ("idno", "note", "birth", "death")]
    has_own_text = any(text.strip() for text in named.xpath("text()"))
    return _LIFE_DATES.sub("", plain(named) if has_own_text else " ".join(filter(None, parts)))


def _date(root: Element) -> dict[str, str]:
    """Date a text by its header: `year`, `date` if the day is known, and `year_of`, such as "first edition"."""
    for place, path in _DATES if _find(root, "teiHeader//sourceDesc//title") else [*_DATES, _FILE_DATE]:
        values = [
            next(filter(None, map(element.get, _DATE_ATTRIBUTES)), " ".join(element.xpath(_OWN_TEXT)))
            for element in _find(root, path)
        ]
        if dated := [(year, value) for value in values for year in _YEAR.findall(value)]:
            year, value = min(dated)
            return {"year": year, "date": value[:10] if _DAY.match(value) else "", "year_of": place}
    return {}
