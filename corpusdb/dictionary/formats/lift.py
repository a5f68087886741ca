"""LIFT, which FLEx, WeSay and Lexique Pro exchange. Entries refer to later ones, so all are held in memory.

It is written by templates/dictionary.lift.
"""

from collections.abc import Iterator

from corpusdb.dictionary.formats.ids import original
from corpusdb.dictionary.formats.sheet import split
from corpusdb.dictionary.model import Entry, Example, LeftOut, Sense, Translation, walk
from corpusdb.readers.source import Source
from corpusdb.readers.trees import Element, plain, release, tag_of, xml_elements

_LABEL_TRAITS = ("usage-type", "domain-type", "semantic-domain")
_LIST_FIELDS = ("synonyms", "patterns", "collocates")


def read(source: Source, left_out: LeftOut) -> Iterator[Entry]:
    lexicon = _Lexicon(left_out)
    for element in xml_elements(source, ("entry",)):
        if tag_of(element) == "entry":
            if element.get("dateDeleted"):
                left_out["deleted entries"] += 1
            else:
                lexicon.add(element)
        release(element)
    lexicon.relate()
    yield from lexicon.entries


class _Lexicon:
    def __init__(self, left_out: LeftOut) -> None:
        self.entries, self._left_out = list[Entry](), left_out
        self._by_id: dict[str | None, Entry] = {}  # of entries and of senses
        self._relations: list[tuple[str, str, Entry, Sense | None]] = []

    def add(self, element: Element) -> None:
        form = next(iter(element.xpath("citation/form[normalize-space()]") or element.xpath("lexical-unit/form")), None)
        entry = Entry(_text(form), original(element.get("id")), line=element.sourceline)
        entry.language = None if form is None else form.get("lang")
        entry.homograph = None if element.get("order") == "0" else element.get("order")
        self._by_id[element.get("id")] = self._by_id[element.get("guid")] = entry
        self._left_out["other spellings of headwords"] += len(element.xpath("lexical-unit/form[position() > 1]"))
        for child in element:
            if child.tag in ("note", "field"):
                entry.details[child.get("type") or "note"] = self._first_form(child)
            elif child.tag == "relation":
                self._note_relation(child, entry, None)
            elif child.tag not in ("lexical-unit", "citation", "sense"):
                self._left_out[child.tag] += 1
        entry.senses = self._senses(element.findall("sense"), entry)
        self.entries.append(entry)

    def relate(self) -> None:
        """Turn the relations into synonyms and subentries, now that their targets are known."""
        for kind, ref, entry, sense in self._relations:
            other = self._by_id.get(ref)
            if other and kind.startswith("synonym"):
                for each in [sense] if sense else [each for each, _ in walk(entry.senses)]:
                    each.synonyms.append(other.word)
            elif other and kind == "subentry":
                other.main_entry = entry.id or entry.word
            elif other and kind == "main" and not entry.main_entry:
                entry.main_entry = other.id or other.word
            else:
                self._left_out["relation"] += 1

    def _note_relation(self, element: Element, entry: Entry, sense: Sense | None) -> None:
        kind = element.get("type", "").lower()
        # FLEx links both a variant and an idiom to its main entry in this way.
        if kind == "_component-lexeme" and not element.xpath("trait[@name = 'variant-type']"):
            kind = "main"
        self._relations.append((kind, element.get("ref", ""), entry, sense))

    def _senses(self, elements: list[Element], entry: Entry) -> list[Sense]:
        if all(each.get("order", "").isdecimal() for each in elements):
            elements.sort(key=lambda each: float(each.get("order")))
        return [self._sense(each, entry) for each in elements]

    def _sense(self, element: Element, entry: Entry) -> Sense:
        sense = Sense(original(element.get("id")), subsenses=self._senses(element.findall("subsense"), entry))
        self._by_id[element.get("id")] = entry
        for child in element:
            kind = child.get("type")
            if child.tag == "grammatical-info":
                sense.pos = child.get("value")
            elif child.tag == "gloss" and child.get("lang") == entry.language and not sense.name:
                sense.name = _text(child)
            elif child.tag == "gloss":
                sense.translations.append(Translation(_text(child), child.get("lang")))
            elif child.tag == "definition":
                sense.definition = self._first_form(child)
            elif child.tag == "example":
                sense.examples.append(Example.cited(self._first_form(child), child.get("source")))
                self._left_out["translations of examples"] += len(child.findall("translation"))
            elif child.tag == "trait" and child.get("name", "").startswith(_LABEL_TRAITS):
                sense.labels.append(child.get("value"))
            elif child.tag == "field" and kind in _LIST_FIELDS:
                setattr(sense, kind, split(self._first_form(child), at_commas=True))
            elif child.tag in ("note", "field") and kind:
                sense.details[kind] = self._first_form(child)
            elif child.tag == "note":
                sense.note = self._first_form(child)
            elif child.tag == "relation":
                self._note_relation(child, entry, sense)
            elif child.tag != "subsense":
                self._left_out[child.tag] += 1
        return sense

    def _first_form(self, element: Element) -> str:
        """The text of an element that may have it in several languages, in the first of them."""
        first, *others = [text for form in element.iterchildren("form") if (text := _text(form))] or [""]
        self._left_out["texts in a second language"] += len(others)
        return first


def _text(form: Element | None) -> str:
    return "" if form is None else plain(form.find("text"))
