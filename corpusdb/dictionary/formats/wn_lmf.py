"""Wordnets in the Global WordNet Association's WN-LMF. Definitions follow all the words, so both are held in memory."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from corpusdb.dictionary.model import Entry, Example, LeftOut, Sense
from corpusdb.readers.source import Source
from corpusdb.readers.trees import Element, plain, release, tag_of, xml_elements

_POS = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb", "c": "conjunction"}
_POS |= {"p": "adposition", "t": "phrase", "z": "phrase", "x": "other"}
_READ = {"Lemma", "Sense", "Definition", "ILIDefinition", "Example"}
_EXTERNAL = "ExternalLexicalEntry"
Examples = tuple[tuple[str, str | None], ...]  # each a text and its source


class _Word(NamedTuple):
    """A lexical entry. `senses` has the id, the synset and the examples of each."""

    lemma: str
    id: str | None
    language: str | None
    pos: str | None
    line: int
    senses: list[tuple[str | None, str, Examples]]


def read(source: Source, left_out: LeftOut) -> Iterator[Entry]:
    words, synsets = list[_Word](), dict[str | None, tuple[str, Examples]]()
    members: dict[tuple[str | None, str], list[str]] = defaultdict(list)
    is_whole = True  # no synset is in another file
    for element in xml_elements(source, ("LexicalEntry", _EXTERNAL, "Synset", "Requires", "Extends")):
        tag = tag_of(element)
        if tag == "LexicalEntry":
            words.append(word := _word(source, element))
            for _, synset, _ in word.senses:
                members[word.language, synset].append(word.lemma)
        elif tag == "Synset":
            synsets[element.get("id")] = "; ".join(map(plain, element.iterchildren("Definition"))), _examples(element)
        elif tag == _EXTERNAL:
            left_out["additions to the entries of another wordnet"] += 1
        elif tag in ("Requires", "Extends"):
            is_whole = False
        if tag in ("LexicalEntry", "Synset"):
            left_out.update(each.tag for each in element.iterdescendants() if each.tag not in _READ)
        release(element)
    for word in words:
        entry = Entry(word.lemma, word.id, word.language, line=word.line)
        for id, synset, own_examples in word.senses:
            if is_whole and synset not in synsets:
                raise source.error(
                    word.line, f'a sense of "{word.lemma}" has the synset "{synset}", which the file lacks.'
                )
            definition, examples = synsets.get(synset, ("", ()))
            sense = Sense(id, word.pos, definition=definition, details={"synset": synset})
            sense.examples = [Example(*each) for each in own_examples + examples]
            sense.synonyms = [lemma for lemma in members[word.language, synset] if lemma != word.lemma]
            entry.senses.append(sense)
        yield entry


def _word(source: Source, element: Element) -> _Word:
    if (lemma := element.find("Lemma")) is None:
        raise source.error(element.sourceline, "this LexicalEntry has no Lemma.")
    senses = [(each.get("id"), each.get("synset", ""), _examples(each)) for each in element.iterchildren("Sense")]
    language, pos = element.getparent().get("language"), _POS.get(lemma.get("partOfSpeech"))
    return _Word(lemma.get("writtenForm", ""), element.get("id"), language, pos, element.sourceline, senses)


def _examples(element: Element) -> Examples:
    return tuple(
        (plain(each), next((value for name, value in each.items() if name.endswith("}source")), None))
        for each in element.iterchildren("Example")
    )
