"""Each format's reader and writer, without a database."""

import gzip
import io
import json
from collections import Counter

import jsonschema
import pytest
from hypothesis import given, settings, strategies as st
from lxml import etree

from corpusdb import InputError
from corpusdb.dictionary.model import Entry, Example, Sense, Title, Translation, walk
from corpusdb.dictionary.registry import FORMATS, reader_of
from corpusdb.dictionary.rows import as_entries, as_rows
from corpusdb.dictionary.word_classes import word_class
from corpusdb.readers.source import open_source

WRITERS = {format.ending: format.write for format in FORMATS}
READ_BACK = (".json", ".xml", ".lift", ".csv")


def read(path, left_out=None):
    with open_source(path) as source:
        return list(reader_of(source)[1](source, Counter() if left_out is None else left_out))


def stored(entries):
    """Entries as the database would give them back: tidied, with an id for each sense, and subentries in place."""
    places = {entry.id: place for place, entry in enumerate(entries)}
    family = [(places.get(e.main_entry or (), place), bool(e.main_entry), place) for place, e in enumerate(entries)]
    rows = list(as_rows(entries[place] for *_, place in sorted(family)))
    for row in rows:
        row["sense"] = row["sense"] or (f"{row['word']}.{row['place']}" if row["is_sense"] else None)
        row["parent"] = rows[row["parent_place"] - 1]["sense"] if row["parent_place"] else row["parent"]
    return list(as_entries(rows))


def write(entries, path):
    details = {kind for entry in entries for sense, _ in walk(entry.senses) for kind in sense.details}
    title = Title("<Test>", entries[0].language, [*details], [*{kind for entry in entries for kind in entry.details}])
    WRITERS[path.suffix](entries, title, text := io.StringIO())
    path.write_bytes(text.getvalue().encode())
    return path


def fields(entries, ending):
    """What a format can hold of each sense."""
    found = {}
    for entry in stored(entries):
        for sense, _ in walk(entry.senses or [Sense()]):
            kept = [entry.id, entry.homograph, entry.main_entry, sense.name, sense.definition, sense.parent]
            kept += [sense.labels, sense.synonyms, sense.translations, [(e.text, e.citation) for e in sense.examples]]
            if ending != ".json":
                kept += [entry.language, entry.details, sense.note, sense.details, sense.patterns, sense.collocates]
            found[entry.word, sense.id] = [*kept, sense.pos if ending != ".json" or not sense.subsenses else None]
    return found if ending == ".json" else [*found.items()]  # DMLex puts an entry's parts of speech together


@pytest.mark.parametrize("ending", READ_BACK)
def test_every_sample_is_written_validly_and_read_back(shared_data, validate, tmp_path, ending):
    folder = shared_data / "dictionary-formats"
    samples = [path for path in sorted(folder.glob("*/*")) if not path.name.endswith((".rng", ".dtd", "schema.json"))]
    whole = {path: stored(entries) for path in samples if (entries := read(path))}
    assert {path.name for path in samples if path not in whole} == {f"example-{number}.json" for number in (6, 7, 10)}
    for path, entries in whole.items():
        validate(written := write(entries, tmp_path / f"{path.stem}{ending}"))
        assert fields(read(written), ending) == fields(entries, ending), path


def test_the_schemas_refuse_what_is_invalid(validate, tmp_path):
    entries = stored([Entry("owl", senses=[Sense(definition="a bird", note="wise")])])
    for ending, old, new in [
        (".json", '"text"', '"txt"'),
        (".xml", "wise", "<date>1900</date>"),
        (".lift", "note", "n"),
    ]:
        path = write(entries, tmp_path / f"owl{ending}")
        path.write_text(path.read_text().replace(old, new))
        with pytest.raises((jsonschema.ValidationError, etree.DocumentInvalid)):
            validate(path)


PIECES = [
    "a",
    "É",
    "ß",
    "語",
    "ሀ",
    "😀",
    " ",
    ",",
    ";",
    " | ",
    "|",
    "<",
    "&amp;",
    '"',
    "'",
    "=",
    "-",
    "1",
    "%",
    "_x41_",
    "\n",
]
text = st.lists(st.sampled_from(PIECES), max_size=4).map(lambda pieces: "".join(pieces[:2]) + "x" + "".join(pieces[2:]))
texts, maybe = st.lists(text, max_size=2), st.none() | text
examples = st.builds(Example, text, maybe, url=st.sampled_from([None, "https://example.org/a?b=1&c"]))
senses = st.builds(
    Sense,
    **dict.fromkeys(("name", "definition", "note"), maybe),
    **dict.fromkeys(("labels", "synonyms", "patterns", "collocates"), texts),
    id=st.just(None),
    parent=st.just(None),
    subsenses=st.builds(list),
    pos=st.just("n."),
    examples=st.lists(examples, max_size=2),
    translations=st.lists(st.builds(Translation, text, st.just("fr")), max_size=2),
    details=st.dictionaries(st.sampled_from(["frequency", "source", "entry_x"]), text),
)


@settings(max_examples=10)
@given(text, text, st.lists(senses, min_size=4, max_size=4))
def test_any_text_survives_every_format(tmp_path_factory, word, id, four):
    four[0].subsenses, four[0].id, four[3].id = [four[1]], id, id
    main = Entry(word, "main", "en", "2", details={"note": id, "status": "done"}, senses=[four[0], four[2]])
    entries = stored([main, Entry(f"{word} up", id, "en", main_entry="main", senses=[four[3]])])
    for ending in READ_BACK:
        path = write(entries, tmp_path_factory.getbasetemp() / f"any{ending}")
        assert fields(read(path), ending) == fields(entries, ending), ending


def outline(entries):
    return [(e.word, s.pos, s.definition, p and p.definition, s.synonyms) for e in entries for s, p in walk(e.senses)]


def test_a_wordnet_joins_senses_to_their_synsets(tmp_path):
    content = """<?xml version="1.0"?><!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.3.dtd">
    <LexicalResource><Lexicon language="en">
      <LexicalEntry id="w1"><Lemma writtenForm="bank" partOfSpeech="n"/>
        <Sense id="b2" synset="s2"><SenseRelation target="x"/></Sense><Sense id="b1" synset="s1"/></LexicalEntry>
      <LexicalEntry id="w2"><Lemma writtenForm="shore" partOfSpeech="n"/><Sense id="h" synset="s1"/></LexicalEntry>
      <Synset id="s1"><Definition>land by water</Definition><Example>on the bank</Example></Synset>
      <Synset id="s2"><Definition>a lender</Definition></Synset>
    </Lexicon></LexicalResource>"""
    (path := tmp_path / "wn.xml.gz").write_bytes(gzip.compress(content.encode()))
    entries = read(path, left_out := Counter())
    assert outline(entries) == [
        ("bank", "noun", "a lender", None, []),
        ("bank", "noun", "land by water", None, ["shore"]),
        ("shore", "noun", "land by water", None, ["bank"]),
    ]
    assert (entries[0].senses[1].examples[0].text, left_out) == ("on the bank", {"SenseRelation": 1})
    path.write_text(content.replace('Synset id="s2"', 'Synset id="s3"'))
    with pytest.raises(InputError, match=r'line 3: .*"s2", which the file lacks'):
        read(path)


def test_wiktionary_nests_glosses_and_gives_synonyms_to_their_senses(tmp_path):
    senses = [
        {"glosses": ["To move.", "To run."], "sense_index": "1"},
        {"glosses": ["To move.", "To fly."], "sense_index": "2"},
        {"glosses": ["To fade."], "sense_index": "3"},
        {"glosses": ["past of ga"], "form_of": [{"word": "ga"}]},
    ]
    synonyms = [{"word": "leave", "sense_index": "2–3"}, {"word": "do"}]
    lines = [{"title": "Go", "redirect": "go"}, {"senses": senses, "synonyms": synonyms, "word": "go", "pos": "verb"}]
    (path := tmp_path / "words.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert outline(read(path, left_out := Counter())) == [
        ("go", "verb", "To move.", None, []),
        ("go", "verb", "To run.", "To move.", []),
        ("go", "verb", "To fly.", "To move.", ["leave"]),
        ("go", "verb", "To fade.", None, ["leave"]),
    ]
    assert left_out == {"redirects": 1, "inflected forms given as senses": 1, "synonyms that name no sense": 1}


def test_the_samples_are_read_as_their_authors_meant(shared_data):
    folder = shared_data / "dictionary-formats"
    aid, in_aid_of = (each for each in read(folder / "lex0/examples.xml") if (each.id or "").startswith("ED.aid"))
    assert [(sense.pos, len(sense.examples)) for sense in aid.senses] == [
        ("noun", 2),
        ("noun", 1),
        ("verb", 0),
        ("verb", 0),
    ]
    assert (in_aid_of.word, in_aid_of.main_entry, in_aid_of.senses[0].definition) == (
        "in aid of",
        "ED.aid",
        "in order to help",
    )
    (colour,) = read(folder / "dmlex/example-16.json")
    assert [parent and parent.id for _, parent in walk(colour.senses)] == [None, "colour-1", "colour-1", None]
    assert read(folder / "dmlex/example-14.json")[0].senses[0].synonyms == ["Meer", "Ozean"]
    assert [entry.main_entry for entry in read(folder / "lift/subentries.lift")] == [None, "brush", "brush"]


def test_parts_of_speech_are_known_as_dictionaries_print_them():
    printed = {"n-masc": "NOUN", "s.m.": "NOUN", "Substantiv": "NOUN", "v.t.": "VERB", "transitive verb": "VERB"}
    printed |= {"Proper noun": "PROPN", "adj.": "ADJ", "Adverb": "ADV", "pronoun": "PRON", "suffix": None, None: None}
    assert {pos: word_class(pos) for pos in printed} == printed
