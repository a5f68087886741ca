"""Dictionaries in TEI Lex-0, read an entry at a time. It is written by templates/dictionary.xml."""

import re
from collections.abc import Iterator

from corpusdb.dictionary.formats.ids import from_xml_id, original
from corpusdb.dictionary.model import NO_LANGUAGE, Entry, Example, LeftOut, Sense, Translation, walk
from corpusdb.readers.source import Source
from corpusdb.readers.trees import Element, plain, release, tag_of, xml_elements

_XML = "{http://www.w3.org/XML/1998/namespace}"
_TYPOGRAPHY = {"pc", "metamark", "num", "lbl", "c"}
_CITED = ("author", "title", "date")
_LANGUAGE_TAG = re.compile(r"[A-Za-z]{1,8}(-[A-Za-z0-9]{1,8})*")


def read(source: Source, left_out: LeftOut) -> Iterator[Entry]:
    for element in xml_elements(source, ("entry",)):
        if tag_of(element) == "entry" and len(element) and next(element.iterancestors("{*}entry"), None) is None:
            yield from _entries(element, None, left_out)
            release(element)


def _entries(element: Element, main: Entry | None, left_out: LeftOut) -> Iterator[Entry]:
    """An entry and its subentries. One with no headword may only group others, as in a word family."""
    entry = Entry(_headword(element), _id(element), _language(element), element.get("n"), line=element.sourceline)
    entry.homograph = plain(element.find("{*}lbl[@type='homNum']")) or entry.homograph
    entry.main_entry = (main.id or main.word) if main else None
    nested = _read_into(entry, element, None, left_out)
    if entry.word or any(sense.definition for sense, _ in walk(entry.senses)):
        yield entry
        main = main or entry
    elif not nested:
        left_out["entries with no written headword"] += 1
    for each in nested:
        yield from _entries(each, main, left_out)


def _read_into(entry: Entry, element: Element, pos: str | None, left_out: LeftOut) -> list[Element]:
    """Add an element's senses to `entry`, and return its subentries."""
    nested, shared, senses = list[Element](), Sense(pos=_pos(element) or pos), list[Sense]()
    if element.find("{*}def") is not None:  # outside Lex-0, an entry of one sense need not say so
        entry.senses.append(_sense(element, shared.pos, nested, left_out))
        return nested
    for child in element:
        tag = tag_of(child)
        if tag == "sense":
            senses.append(_sense(child, shared.pos, nested, left_out))
            entry.senses.append(senses[-1])
        elif tag == "hom" or (tag == "entry" and entry.word and not _headword(child)):
            nested += _read_into(entry, child, shared.pos, left_out)
        elif tag in ("entry", "re"):
            nested.append(child)
        elif tag in ("usg", "note"):
            _add(shared, child, left_out)
        elif tag == "form":
            left_out["pronunciations"] += len(child.findall(".//{*}pron"))
            left_out["other forms"] += child.get("type", "lemma") != "lemma"
        elif tag not in {"gramGrp", *_TYPOGRAPHY}:
            left_out[tag] += 1
    entry.details |= shared.details | ({"note": shared.note} if shared.note else {})
    for sense, _ in walk(senses):
        sense.labels[:0] = [*filter(None, [shared.name]), *shared.labels]
    return nested


def _sense(element: Element, pos: str | None, nested: list[Element], left_out: LeftOut) -> Sense:
    sense = Sense(_id(element), _pos(element) or pos)
    for child in element:
        if tag_of(child) == "sense":
            sense.subsenses.append(_sense(child, sense.pos, nested, left_out))
        elif tag_of(child) in ("entry", "re"):
            nested.append(child)
        else:
            _add(sense, child, left_out)
    definitions = element.findall("{*}def")
    texts = [plain(each) for each in definitions if _language(each) == _language(definitions[0])]
    left_out["definitions in a second language"] += len(definitions) - len(texts)
    sense.definition = "; ".join(filter(None, texts))
    return sense


def _add(sense: Sense, child: Element, left_out: LeftOut) -> None:
    """Put what one child of a sense says into its field."""
    tag, kind, subtype = tag_of(child), child.get("type"), child.get("subtype")
    if tag == "usg" and subtype == "corpus":
        sense.details[kind] = plain(child)
    elif (tag == "gloss" or (tag == "usg" and kind == "hint" and not subtype)) and not sense.name:
        sense.name = plain(child)
    elif tag in ("usg", "gloss"):
        sense.labels.append(_value(child))
    elif tag == "note" and kind:
        sense.details[kind] = plain(child)
    elif tag == "note":
        sense.note = f"{sense.note or ''} {plain(child)}"
    elif tag == "gramGrp":
        sense.patterns += map(_value, child.iterfind("{*}gram[@type='construction']"))
        sense.collocates += map(_value, child.iterfind("{*}gram[@type='collocate']"))
        left_out["gram"] += sum(each.get("type", "pos") not in ("pos", "construction", "collocate") for each in child)
    elif tag == "cit" and kind in ("example", None):
        sense.examples.append(_example(child))
        left_out["translations of examples"] += len(child.findall("{*}cit"))
    elif tag == "cit" and kind.startswith("trans"):
        texts = child.findall(".//{*}orth") or child.findall("{*}quote")
        sense.translations += [Translation(plain(each), child.get(f"{_XML}lang")) for each in texts]
    elif tag == "xr" and (kind or "").startswith("syn"):
        sense.synonyms += map(plain, child.iterfind("{*}ref"))
    elif tag not in {"def", *_TYPOGRAPHY}:
        left_out[tag] += 1


def _example(cit: Element) -> Example:
    example = Example(plain(cit.find("{*}quote")))
    if (bibl := cit.find("{*}bibl")) is not None:
        example.author, example.title, example.date = (plain(bibl.find(f"{{*}}{tag}")) for tag in _CITED)
        example.url = plain(bibl.find("{*}idno[@type='URL']"))
        example.source = plain(bibl).removesuffix(example.url)
    return example


def _headword(entry: Element) -> str:
    for form in entry.iterchildren("{*}form"):
        if form.get("type", "lemma") in ("lemma", "headword", "simple"):
            orth = form.find(".//{*}orth")
            return (form.text or "").strip() if orth is None else orth.get("expand") or _value(orth)
    return ""


def _pos(element: Element) -> str | None:
    for group in (*element.iterfind("{*}gramGrp"), *element.iterfind("{*}form[@type='lemma']/{*}gramGrp")):
        for gram in group:
            if "pos" in (tag_of(gram), gram.get("type")):
                return gram.get("norm") or _value(gram)
    return None


def _value(element: Element) -> str:
    return plain(element) or element.get("value") or element.get("norm") or ""


def _id(element: Element) -> str | None:
    return original(from_xml_id(element.get(f"{_XML}id")))


def _language(element: Element) -> str | None:
    return next(filter(None, (each.get(f"{_XML}lang") for each in (element, *element.iterancestors()))), None)


def language_tag(language: str | None) -> str:
    """A value that xml:lang allows."""
    tag = (language or "").replace("_", "-")
    return tag if _LANGUAGE_TAG.fullmatch(tag) else NO_LANGUAGE


def citation_parts(example: Example) -> Iterator[tuple[str | None, str]]:
    """Cut an example's source into its author, title and date, and the text between, each with its tag or None."""
    rest = example.source or ""
    parts = {tag: part for tag in _CITED if (part := getattr(example, tag))}
    # A date may also be a part of the title, so the last place counts.
    for tag, part in sorted(parts.items(), key=lambda each: rest.rfind(each[1]) + len(each[1])):
        if part in rest:
            before, _, rest = rest.partition(part)
            yield from ((None, before), (tag, part))
    yield None, rest
