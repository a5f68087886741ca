"""Worked examples of CQL and of simple queries. The corpora are model-written and model-labelled."""

import re

import pytest

from corpusdb import CorpusdbError
from corpusdb.search import walking

SENTENCES = [
    "The/DT/the US/NP/US told/VVD/tell us/PP/us that/IN/that James/NP/James Cook/NP/Cook was/VBD/be no/DT/no "
    "cook/NN/cook ./SENT/.",
    "A/DT/a big/JJ/big red/JJ/red dog/NN/dog house/NN/house stood/VVD/stand by/IN/by a/DT/a café/NN/café ?/SENT/?",
    "the/DT/the old/JJ/old book/NN/book on/IN/on the/DT/the table/NN/table in/IN/in the/DT/the room/NN/room",
    "Weg/NN/Weg weg/RB/weg Wege/NN/Weg Weg/RB/weg colour/X/colour color/X/color fun/X/fun funny/X/funny */X/*",
]
FRENCH = [
    "1 Le le DET 2 det",
    "2 chat chat NOUN 6 nsubj",
    "3-4 du _ _ _ _",
    "3 de de ADP 5 case",
    "4 le le DET 5 det",
    "5 voisin voisin NOUN 2 nmod",
    "6 va aller VERB 0 root",
    "7-8 Au _ _ _ _",
    "7 à à ADP 9 case",
    "8 le le DET 9 det",
    "9 marché marché NOUN 6 obl",
    "10 de de ADP 12 case",
    "11 l' le DET 12 det",
    "12 école école NOUN 9 nmod",
]


@pytest.fixture(scope="module")
def tagged(from_file):
    sentences = ("<s>\n" + "\n".join(sentence.split()).replace("/", "\t") + "\n</s>\n" for sentence in SENTENCES)
    return from_file("cql.vrt", '<text id="t1" genre="story">\n' + "".join(sentences) + "</text>\n")


@pytest.fixture(scope="module")
def french(from_file):
    rows = (line.split() for line in FRENCH)
    lines = ("\t".join([*row[:4], "_", "_", *row[4:], "_", "SpaceAfter=No" if row[1] == "l'" else "_"]) for row in rows)
    return from_file("fr.conllu", "\n".join(lines) + "\n\n", language="fr")


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ('a:[pos="JJ"] "dog"', ["red dog"]),
        ('(meet "dog" "big" -3 3)', ["dog"]),
        ('MU(meet (meet "in" "the" 1 1) "room" 2 2);', ["in"]),
        ('MU(meet [pos="NN"] not [pos="JJ"] -1 -1) within (<s/> containing "big")', ["house", "café"]),
        ('(meet 1:[pos="JJ"] 2:[] 1 2) & 1.tag = 2.tag', ["big"]),
        ('(union "dog" (meet "cook" "no" -1 -1))', ["cook", "dog"]),
        ('"(?-i)Cook"', ["Cook"]),
        ('"cafe"%d', ["café"]),
        ('[form="CAFE" %cd]', ["café"]),
        ("1:[] [] 2:[] & 1.word = 2.word", ["US told us", "weg Wege Weg"]),
        ('a:[] []{2} b:[] :: a.word = b.word & a.pos = "NP" within s', ["Cook was no cook"]),
        ('[pos="DT"] a:[pos="JJ"]? "book|room" :: a', ["the old book"]),
        ('<s> [pos="DT"] [pos="JJ"]', ["A big", "the old"]),
        ('[pos="SENT"] </s>', [".", "?"]),
        ('<s> []* "us" []* "big" []* </s>', []),
        ('"dog" within <text genre="story" id="t1"/>', ["dog"]),
        ('"dog" within <doc genre="poem">', []),
        ('"dog" :: match.text_genre = "story"', ["dog"]),
        ('<text_genre="story"> []', ["The"]),
        ('"\\?" <s/>', ["? the old book on the table in the room"]),
        ('[pos="NN"] within ("by" []+ "\\?")', ["café"]),
        ('[pos="JJ"] not within (<s/> containing "dog")', ["old"]),
        ('@[lemma contains "tell"]', ["told"]),
        ("fun*", ["fun", "funny"]),
        ("colo?r", ["colour"]),
        ("a * red", ["A big red"]),
        ("funny \\*", ["funny *"]),
        ("café?", ["café ?"]),
    ],
)
def test_queries_as_the_manuals_write_them(tagged, query, matches):
    assert tagged.kwic(query)["match"] == matches


@pytest.mark.parametrize(
    ("strategy", "matches"),
    [
        ("shortest", "book|table|room"),
        ("standard", "the old book|the table|the room"),
        ("longest", "the old book on the table in the room"),
        ("traditional", "the old book|old book|book|the table|table|the room|room"),
    ],
)
def test_matching_strategies_give_the_results_in_the_cqp_manual(tagged, strategy, matches):
    phrase = '[pos="DT"]? [pos="JJ"]* [pos="NN"]'
    query = f'(?{strategy}) {phrase} ([pos="IN"] {phrase})* within (<s/> containing "book")'
    assert tagged.kwic(query)["match"] == matches.split("|")


def test_match_case_tells_words_and_lemmas_apart(tagged, make_db):
    assert tagged.kwic("Weg")["match"] == ["Weg", "weg", "Wege", "Weg"]
    assert tagged.kwic("Weg", match_case=True)["match"] == ["Weg", "Wege", "Weg"]  # the last is weg, as a first word
    assert tagged.kwic("weg", match_case=True)["match"] == ["weg", "Weg"]
    assert tagged.kwic('"Weg"', match_case=True)["match"] == ["Weg", "Weg"]
    assert tagged.kwic('[lemma="W.*"] "weg"', match_case=True)["match"] == ["Weg weg"]
    plain = make_db(["Der Weg ist weg. Don’t go."])
    assert [plain.kwic(word, match_case=True)["position"] for word in ("Weg", "weg", "Don't")] == [[1], [3], [5]]


def test_capitals_that_will_be_ignored_are_pointed_out(tagged, caplog):
    assert len(tagged.kwic('[word="[A-Z].*"]')) == 36
    assert '[form="[A-Z].*"]' in caplog.text
    caplog.clear()
    tagged.kwic(r'"\W" | "Cook"%c | [form="Cook"]')
    assert not caplog.text


def test_heads_and_dependents(parsed):
    assert parsed.kwic('[pos="ADJ" & head.lemma="tea"]')["match"] == ["strong", "strong", "green"]
    assert parsed.kwic('[dependent[deprel="obj" & lemma="tea"]]')["match"] == ["drinks", "drink"]
    assert parsed.kwic('a:[pos="VERB"] [] b:[] :: b.head = a & b.lemma != "tea"')["match"] == [
        "ran out .",
        "drank strong coffee",
    ]


def test_frequencies_of_matches_and_of_labelled_tokens(parsed):
    def counts(*arguments, **options):
        return {row["word"]: row["frequency"] for row in parsed.frequencies(*arguments, **options)}

    query = 'a:[pos="ADJ"] b:[pos="NOUN"]'
    assert counts(query) == {"strong tea": 2, "green tea": 1, "long run": 1, "strong coffee": 1}
    assert counts(query, label="b") == {"tea": 3, "coffee": 1, "run": 1}
    assert counts(query, label="a.pos,b.deprel", min_count=2) == {"ADJ obj": 3}
    assert counts('a:[pos="ADJ"]? "tea|cups"', label="a") == {"strong": 2, "green": 1}
    assert counts("run", unit="lemma-pos") == {"run/VERB": 2, "run/NOUN": 1}
    assert counts(pos="adj", min_documents=2) == {"strong": 3}
    with pytest.raises(CorpusdbError, match="no label 'c'"):
        counts(query, label="c")


def test_contractions_are_found_and_shown_as_written(french):
    def line(target):
        return [(row["left"], row["match"], row["right"]) for row in french.kwic(target, window=1)]

    assert line("du") == [("chat", "du", "voisin")]
    assert line("au marché") == [("va", "Au marché", "de")]
    assert line("l’école") == [("de", "l'école", "")]
    assert line("voisin") == [("du", "voisin", "va")]
    assert french.kwic("le")["match"] == ["Le", "du", "Au", "l'"]
    assert french.sql("SELECT \"left\" FROM concordance('va')")["left"] == ["Le chat du voisin"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("a:[] b:[] :: distabs(a, b) > 1", "The function distabs is not supported"),
        ('[word="a" & lbound(s)]', "The function lbound is not supported"),
        ('[ws("dog", "x", "y")]', "The function ws is not supported"),
        ("[f(word) > 3]", "The function f is not supported"),
        ('"a" [: pos="NN" :]', "The look-ahead [: is not supported"),
        ('~"dog"', "thesaurus operator"),
        ("[lemma=$days]", "The word list $days"),
        ("/region[np]", "The macro"),
        ('TAB "a" "dog"', "A TAB query is not supported"),
        ('"dog" expand to s', "expand is not supported"),
        ('"dog" cut 5', "Use --limit"),
        ('"dog" within 5', "`within` a number"),
        ('"a" (meet "big" "dog" 1 2)', "inside a sequence"),
        ('a:("big" "dog")', "A label on a group"),
        ('a:[] :: b.word = "x"', "the label b:"),
        ("a:[] within b:[] :: a.word = b.word", "across `within`"),
        ('(?greedy) "dog"', "one of standard, shortest"),
        ('big [pos="NN"]', "a token such as"),
        ('word="dog"', "a token such as"),
        ('(meet "dog" "big" 3 -3)', "rising order"),
        ('"dog"%x', "the flag c, d or l"),
        ("<s>", "A whole region is <s/>"),
        ("<np/>", "no region 'np'"),
        ('[head.pos="NN"]', "has no heads"),
        ('"a"' + " within s" * 31, "at most 30"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_left_out_is_named(tagged, query, message):
    with pytest.raises(CorpusdbError, match=re.escape(message)):
        tagged.kwic(query)


def test_labels_that_can_be_placed_in_too_many_ways_are_refused(tagged, monkeypatch):
    monkeypatch.setattr(walking, "MAX_WALKS", 1000)
    with pytest.raises(CorpusdbError, match="too many ways"):
        tagged.kwic('a:[]+ b:[]+ c:[]+ d:[] :: d.word = "none"')
