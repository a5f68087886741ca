"""The articles in an export from Nexis or Factiva, whether it was saved as text, RTF, docx, HTML or PDF."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from corpusdb.readers.source import Source

# An article's text, and its metadata.
Article = tuple[str, dict[str, str]]

# The line before each article in Nexis's old layout, and the lines after each in Nexis Uni and in Factiva.
_NUMBERED = re.compile(
    r"^[^\S\n]*(?:\d+ (?:of|de|van) \d+ DOCUMENT\w*|Do[ck]ument\w? \d+ (?:von|de|van|sur) \d+)[^\S\n]*$", re.M
)
_END = re.compile(r"^[^\S\n]*(?:End of Document|Ende des Dokuments|Fin du document)[^\S\n]*$", re.M)
_ACCESSION = re.compile(r"^[^\S\n]*(?:AN\s+)?Do[ck]ument\w? (\w{4,9}\d{8}\w{8,10})[^\S\n]*$", re.M)
_BODY = re.compile(r"^[^\S\n]*Body[^\S\n]*$", re.M)
_TRAILER = re.compile(r"^[^\S\n]*(?:(?:Classification|Graphic)[^\S\n]*$|Load-Date:)", re.M)
# Nexis's labels in English, German and French. Those with a name are kept.
_NAMES = {"byline": "author", "autor": "author", "auteur": "author", "headline": "title", "dateline": "dateline"}
_NAMES |= dict.fromkeys(("section", "rubrik", "rubrique"), "section")
_FIELD = re.compile(
    rf"({'|'.join(_NAMES)}|length|länge|longueur|load-date|update|date-chargement|language|sprache|langue|graphic|grafik"
    r"|highlight|body|url|subject|series|source|edition|correction(?:-date)?|\w+-(?:type|code)|type-\w+):\s*(.*)",
    re.IGNORECASE | re.DOTALL,
)
_LAST_FIELDS = ("load-date", "update", "date-chargement")
_CODES = "SE|HD|BY|CR|WC|PD|ET|SN|SC|ED|PG|VOL|LA|CY|LP|TD|ART|CT|RF|CO|IN|NS|RE|IPC|IPD|PUB|CLM"
_CODE = re.compile(rf"^[^\S\n]*({_CODES})(?!\S)", re.M)
_CODE_NAMES = {"HD": "title", "BY": "author", "SN": "newspaper", "SE": "section"}
_LENGTH = re.compile(r"[\d,. \xa0]+ (?:words|Wörter|mots|palabras|parole|palavras|woorden)")
_COPYRIGHT = re.compile(r"(?i)\(c\)|©|copyright\b")
# The months' names begin so in English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTHS = (
    "jan|ene|gen|jän f[eé][bv] m[aä]r|maa a[pvb]r ma[yig]|mei jun|juin|giu jul|juil|lug aug|aoû|ago "
    "se[pt] o[ckut]t nov d[eéi][cz]"
)
_DATE = re.compile(r"(?:\b(\d\d?)\w{0,2}\.? (?:de )?([^\W\d]+)\.?,?(?: de)?|([^\W\d]+)\.? (\d\d?),) (\d{4})\b")


def is_news(source: Source) -> bool:
    return any(articles(source.head_text))


def articles(text: str) -> Iterator[Article]:
    """The articles of an export, or nothing if the text is none."""
    if not any(word in text for word in ("DOCUMENT", "Document", "Dokument", "du document")):
        return
    if _ACCESSION.search(text):
        parts = _ACCESSION.split(text)
        yield from (_factiva(part, number) for part, number in zip(parts[::2], parts[1::2], strict=False))
    elif _END.search(text) and _BODY.search(text):
        yield from (_nexis_uni(part) for part in _END.split(text) if part.strip())
    elif len(parts := _NUMBERED.split(text)) > 1 and _date(parts[1][:1000]):
        yield from map(_nexis, parts[1:])


def _nexis(text: str) -> Article:
    """The newspaper, the date and the headline come first, and labelled fields stand before and after the text."""
    paragraphs = [each.strip() for each in re.split(r"\n\s*\n", text) if each.strip()]
    dated = next((row for row, each in enumerate(paragraphs[:4]) if _date(each)), -1)
    names = [each for each in paragraphs[: max(dated, 0)] if not _COPYRIGHT.match(each)]
    fields, kept = {"newspaper": "".join(names[-1:]), "date": _date(paragraphs[dated]) if dated >= 0 else ""}, []
    for paragraph in paragraphs[dated + 1 :]:
        if not (field := _FIELD.match(paragraph)) or not field[1].isupper():
            kept.append(paragraph)
            continue
        if (label := field[1].lower()) in _LAST_FIELDS:
            break
        fields.setdefault("title", "".join(kept[:1]))
        fields |= {_NAMES[label]: field[2]} if label in _NAMES else {}
        kept += [field[2]] * (label in ("headline", "highlight", "body"))
    return _article(kept[:-1] if kept and _COPYRIGHT.match(kept[-1]) else kept, fields)


def _nexis_uni(text: str) -> Article:
    """The headline, the newspaper, the date and labelled fields stand above `Body`. A cover page may precede them."""
    *head, body = _BODY.split(text, maxsplit=1)
    lines = _lines("".join(head))
    end = max((row for row, line in enumerate(lines) if _COPYRIGHT.match(line)), default=len(lines))
    dated = max((row for row, line in enumerate(lines[:end]) if _date(line) and not _FIELD.match(line)), default=0)
    title, newspaper = ["", "", *lines[:dated]][-2:]
    fields = {"title": title, "newspaper": newspaper, "date": _date("".join(lines[dated : dated + 1]))}
    labelled = {field[1].lower(): field[2] for field in map(_FIELD.match, lines[dated:]) if field}
    fields |= {_NAMES[label]: value for label, value in labelled.items() if label in _NAMES}
    return _article([title, labelled.get("highlight", ""), _TRAILER.split(body)[0]], fields)


def _factiva(text: str, number: str) -> Article:
    """Factiva either gives each field a code, or has a fixed order around the line that counts the words."""
    parts, coded = _CODE.split(text), dict[str, str]()
    for code, value in zip(parts[1::2], parts[2::2], strict=True):
        last = next(reversed(coded), "")
        # A line of the text may begin like a code, but no field of the head comes after it.
        is_misplaced = code in coded or _CODES.index(code) < _CODES.index(last)
        is_no_index = code in ("CO", "IN", "NS", "RE") and " : " not in value
        is_text = last in ("LP", "TD") and (is_misplaced or is_no_index or (code != "TD" and "\n\n" in value.strip()))
        coded |= {last: coded[last] + code + value} if is_text else {code: value}
    if "PD" in coded and {"LP", "TD"} & coded.keys():
        fields = {name: coded.get(code, "") for code, name in _CODE_NAMES.items()} | {"date": _date(coded["PD"])}
        return _article([coded.get(code, "") for code in ("HD", "LP", "TD")], fields | {"id": number})
    rows = [(line[0].strip(), line.end()) for line in re.finditer(r"\S.*", text)]
    lines = [line for line, _ in rows]
    if (length := next((row for row, line in enumerate(lines) if _LENGTH.fullmatch(line)), None)) is None:
        return _article([text], {"id": number})
    above, below = lines[max(0, length - 3) : length], lines[length + 1 : length + 12]
    title = max(above, key=lambda line: 0 if line.startswith("By ") else len(line), default="")
    end = length + 1 + next((row for row, line in enumerate(below) if _COPYRIGHT.search(line)), min(1, len(below) - 1))
    newspaper = next((line for line in below[1:] if not re.match(r"\d\d?:\d\d", line)), "")
    author = "".join(above[above.index(title) + 1 :][:1]).removeprefix("By ") if title else ""
    fields = {"title": title, "author": author, "newspaper": newspaper, "date": _date("".join(below[:1])), "id": number}
    return _article([title, text[rows[end][1] :]], fields)


def _article(paragraphs: list[str], fields: dict[str, str]) -> Article:
    text = "\n\n".join(filter(None, map(str.strip, paragraphs)))
    return text, {name: " ".join(value.split()) for name, value in fields.items() if value.strip()}


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.split("\n") if line.strip()]


def _date(text: str) -> str:
    """The first date in a text, as 2011-03-07, or else ""."""
    for day, month, month_first, day_second, year in _DATE.findall(text[:1000]):
        for number, start in enumerate(_MONTHS.split(), 1):
            if re.match(start, (month or month_first).lower()):
                with suppress(ValueError):
                    return date(int(year), number, int(day or day_second)).isoformat()
    return ""
