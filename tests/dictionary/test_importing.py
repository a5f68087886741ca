import lzma
import sys

import pytest

import corpusdb
from corpusdb import CorpusdbError


@pytest.fixture
def load(tmp_path):
    """load(content) imports a file as the dictionary `d`, into the database `load.db`."""

    def run(content, **options):
        (tmp_path / "given").write_bytes(content if isinstance(content, bytes) else content.encode())
        return run.db.import_dictionary(tmp_path / "given", name="d", **options)

    run.db = corpusdb.connect(tmp_path / "db")
    return run


def senses(db, columns="word, sense, number, definition"):
    return [tuple(row.values()) for row in db.sql(f"SELECT {columns} FROM dictionary_senses ORDER BY word, number")]


def test_a_sheet_as_people_save_it(load):
    sheet = """My words;;;;

Headword;Part of speech;Meaning;Examples;Synonyms;Checked by
owl;n.;a bird;It hoots. | It flies, too.;hooter, howlet;Jo
 bat ;v.;to hit;;;
;;;;;
owl;;;;;
"""
    result = load(lzma.compress(sheet.replace("\n", "\r\n").encode("utf-8-sig")))
    assert senses(load.db) == [("bat", "bat.1", 1, "to hit"), ("owl", "owl.1", 1, "a bird"), ("owl", "owl.2", 2, None)]
    assert senses(load.db, "word_class, examples, synonyms, details['checked_by']")[1] == (
        ("NOUN", ["It hoots.", "It flies, too."], ["hooter", "howlet"], "Jo")
    )
    assert "no definition, name or translation: 1. The first is of owl, at line 7." in result.notes[1]
    assert "Dictionary d: 2 words, 3 senses" in load.db.info().notes[0]


def test_a_replaced_dictionary_never_gives_an_id_another_meaning(load):
    load("word,definition\nowl,a bird\nowl,a wise person\n")
    with pytest.raises(CorpusdbError, match="--replace"):
        load("word,definition\nowl,a moth\n")
    load("word,definition\nowl,a moth\nowl,a wise person\n", replace=True)
    assert senses(load.db) == [("owl", "owl.3", 1, "a moth"), ("owl", "owl.2", 2, "a wise person")]


def test_one_language_is_kept_and_the_rest_is_counted(load):
    line = '{"word": "Rock", "lang_code": "%s", "senses": [{"glosses": ["%s"]}], "sounds": [{}, {}]}\n'
    content = line % ("de", "skirt") + line % ("en", "a name")
    assert "Left out: sounds (4), entries in other languages (1)." in load(content, language="German").notes
    assert senses(load.db) == [("Rock", "Rock.1", 1, "skirt")]
    with pytest.raises(CorpusdbError, match=r"no entry is in --language fr\. It has: de, en"):
        load(content, language="fr", replace=True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no dictionary entries"),
        ("word,colour\nowl,brown\n", "line 1: there is no column named definition"),
        ("word,definition\nowl,a bird\n,a moth\n", "line 3: this row has no word"),
        ("word,definition,sense\nowl,a,1\nbat,b,1\nowl,c,1\n", 'line 4: two senses of "owl" have the id "1"'),
        ("word,definition,sense,parent\nowl,a,1,2\nowl,b,2,1\n", 'line 2: the parent "2" is not'),
        ("word,definition\nhibou,vu l'été\n".encode("cp1252"), "line 2: .*--encoding"),
        ('{"word": "a", "senses": []}\n{"word": "b", "senses": "x"}\n', 'line 2: "senses" should be a list'),
        (
            '{"entries": [{"headword": "a"}, {"headword": "b", "senses": [{"examples": [{}]}]}]}',
            r'entry 2 \(b\), "text"',
        ),
        ('{\n"entries": [\n{"headword": "a"}\n{"headword": "b"}]}', "line 4: this is not valid JSON"),
        ("<lift>\n<entry><sense/></entry></lift>", "line 2: this entry has no headword"),
        ("<TEI>\n<entry><form><orth>a</orth></form>\n</TEI>", "line 3: this is not well-formed"),
        ("<html><p>owl</p></html>", "not a dictionary in a format"),
    ],
)
def test_a_malformed_dictionary_is_refused_with_its_place_and_leaves_nothing(load, content, message):
    with pytest.raises(CorpusdbError, match=message):
        load(content)
    assert not load.db.path.exists()


def test_a_workbook_names_the_extra_that_it_needs(load, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(CorpusdbError, match=r"\[documents\]"):
        load(b"PK\x03\x04")


def test_an_export_puts_subentries_under_their_entry_and_reads_back(load, tmp_path):
    load("word,definition,sense,parent,main_entry\nowl up,d,,,owl\nowl,a,1,,\nbat,b,1,,\nowl,c,2,1,\n")
    before = senses(load.db, "word, sense, number, definition, parent, main_entry")
    assert load.db.export_dictionary(tmp_path / "d.xml", name="d")["senses"] == [4]
    with pytest.raises(CorpusdbError, match="--overwrite"):
        load.db.export_dictionary(tmp_path / "d.xml", name="d")
    with pytest.raises(CorpusdbError, match="give its --name: d"):
        load.db.export_dictionary(tmp_path / "e.xml")
    load((tmp_path / "d.xml").read_bytes(), replace=True)
    assert senses(load.db, "word, sense, number, definition, parent, main_entry") == before
