"""ALTO, PAGE, ELAN, Praat, FoLiA and other XML. test_layout.py has a page in each of the first two."""

import re

import pytest
from readers.archives import ELAN, FOLIA, PRAAT

import corpusdb
from corpusdb.errors import CorpusdbError


def turns(corpus):
    return [
        (row["speaker"], row["start_time"], text.strip())
        for row, text in zip(corpus.passages, corpus.texts, strict=True)
    ]


def test_alto_joins_a_broken_word(reader):
    assert reader.sample("alto.xml").words == "The heron waits."


def test_elan(reader):
    assert turns(reader.sample("talk.eaf")) == [("A", 0, "the heron is back")]
    assert turns(reader("a.eaf", ELAN)) == [("Bo", 1.5, "quoi donc"), ("Ann", 2.5, "un héron")]
    assert reader("a.eaf", ELAN, text_column="ft").words == "a heron"
    reader.refuses("a.eaf", ELAN, "Choose one with --text-column: ref@A, tx@A", text_column="none")


def test_praat(reader):
    assert turns(reader("a.TextGrid", PRAAT.encode("utf-16"))) == [("Ann", 0, "grey heron"), ("Ann", 2, '"yes"')]
    reader.refuses("a.TextGrid", PRAAT[:-20], "cut short")


def test_folia(reader):
    corpus = reader("a.xml", FOLIA)
    assert (corpus.spelled, corpus.languages, corpus.column("speaker", "sentences")) == (
        "Reigers wachten.",
        ["nld"],
        ["A"],
    )
    assert [corpus.tokens[0][name] for name in ("lemma", "pos", "relation", "head_offset")] == ["reiger", "N", "su", 1]
    assert reader("a.xml", re.sub("(?s)<s .*</s></p>", "</p>", FOLIA)).words == "Reigers wagten."


def test_xml_with_an_element_for_each_token(reader):
    corpus = reader.sample("tokens.xml")
    assert (corpus.column("form"), corpus.column("lemma")) == (["Herons", "wait"], ["heron", "wait"])
    assert (corpus.documents[0]["name"], corpus.documents[0]["year"]) == ("1", 1994)
    nested = "<root><sentence><token><word>Herons</word><lemma>heron</lemma><POS>NNS</POS></token></sentence></root>"
    assert [reader("a.xml", nested).tokens[0][name] for name in ("form", "lemma", "pos")] == ["Herons", "heron", "NNS"]
    assert reader("a.xml", "<p><w>Herons</w>, <w>yes</w>.</p>").column("form") == ["Herons", ",", "yes", "."]
    tiger = '<corpus><s id="1"><graph><terminals><t word="Reiher" pos="NN"/></terminals></graph></s></corpus>'
    assert reader("a.xml", tiger).column("pos") == ["NN"]
    reader.refuses("a.xml", "<all><t>Whole sentences are no tokens.</t></all>", "--elements document=all,text=t")
    named = reader(
        "a.xml",
        '<a><z><mot l="x">Hérons</mot></z><z><mot>ici</mot></z></a>',
        elements={"token": "mot", "sentence": "z"},
    )
    assert (named.spelled, named.column("tokens", "sentences")) == ("Hérons ici", [1, 1])


@pytest.mark.parametrize(
    "content",
    [
        "<all><item><year>2020</year><story>A <b>he</b>ron<note>no</note> waits.</story></item><item><story>It flies.</story></item></all>",
        '<posts><row year="2020" Body="&lt;p&gt;A heron waits.&lt;/p&gt;"/><row Body="It flies."/></posts>',
    ],
)
def test_the_advice_for_other_xml_works(tmp_path, content):
    (tmp_path / "a.xml").write_text(content)
    db = corpusdb.connect(tmp_path / "db")
    with pytest.raises(CorpusdbError, match="--elements") as refusal:
        db.ingest(tmp_path / "a.xml")
    db.ingest(tmp_path / "a.xml", elements=str(refusal.value).split("--elements ")[1])
    assert db.sql("SELECT [tokens, year] AS row FROM documents")["row"] == [[4, 2020], [3, None]]
    with pytest.raises(CorpusdbError, match="Write --elements as"):
        db.ingest(tmp_path / "a.xml", elements="story")


@pytest.mark.parametrize("root", ["alto", "PcGts", "FoLiA", "ANNOTATION_DOCUMENT", "other"])
def test_the_limits_of_xml_hold(reader, root):
    options = {"elements": {"text": "a"}} if root == "other" else {}
    reader.refuses("a.xml", f"<{root}>" + "<a>" * 300, "nested more than 256", **options)
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    bomb = f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><{root}><a>&e9;</a></{root}>'
    reader.refuses(
        "a.xml",
        bomb,
        "entity",
        input_format={"PcGts": "page", "ANNOTATION_DOCUMENT": "elan", "other": "xml"}.get(root, root.lower()),
    )
