import json
import re

import pyarrow as pa
import pytest

from corpusdb import CorpusdbError
from corpusdb.explore import concordance, frequencies
from corpusdb.search import walking
from corpusdb.store.labels import replace_labels


def lines(table):
    return [(row["left"], row["match"], row["right"]) for row in table]


@pytest.fixture(scope="module")
def owls(make_db):
    texts = [
        (2019, "a", "Zebras fear owls at dusk"),
        (2020, "a", "Éric saw owls by day"),
        (2020, "b", "Big  OWLS,\nalas, don’t  sing."),
        (2021, "b", "zebras fear OWLS at dusk"),
        (2022, "b", "A café with no owl's nest [*]"),
    ]
    return make_db([{"year": year, "Genre": genre, "text": text} for year, genre, text in texts])


@pytest.fixture(scope="module")
def labelled(make_db):
    examples = [
        ("The muddy banks flooded", "banks", "River"),
        ("A bank lends to banks", "bank", "money"),
        ("One bank failed", "bank", "money"),
    ]
    return make_db([{"sentence": text, "word": word, "target": "bank", "sense": s} for text, word, s in examples])


def test_a_hit_at_the_edge_has_an_empty_side_and_nothing_crosses_a_document(make_db):
    db = make_db(["p q", "owl saw owl", "r s"])
    assert lines(db.kwic("owl")) == [("", "owl", "saw owl"), ("owl saw", "owl", "")]
    assert not len(db.kwic("q owl"))
    assert not len(db.kwic('"q" []+ "r"'))


def test_lines_keep_case_and_spacing(owls):
    assert lines(owls.kwic("Owls", where="Genre = 'b' AND year = 2020")) == [("Big", "OWLS", ", alas, don’t sing.")]
    assert lines(owls.kwic("alas", window=1)) == [(",", "alas", ",")]
    assert lines(owls.kwic("alas", window=0)) == [("", "alas", "")]


@pytest.mark.parametrize(
    ("target", "matches"),
    [
        ("  FEAR   owls ", ["fear owls", "fear OWLS"]),
        ("owls, alas", ["OWLS, alas"]),
        ("owl’s nest", ["owl's nest"]),
        ("don't", ["don’t"]),
        ("cafe\u0301", ["café"]),
        ("/caf\\w/", ["café"]),
        ("/d(ay|usk)/", ["dusk", "day", "dusk"]),
        ("/ow/", []),
        ('[form="[A-Z]+"]', ["OWLS", "OWLS", "A"]),
        ("“saw” []", ["saw owls"]),
        ("[", ["["]),
        ("*", ["*"]),
        ('"\\[" [word=="*"]', ["[*"]),
        ("x' OR 1=1 --", []),
        ('[word="x\' OR 1=1 --$condition"]', []),
    ],
)
def test_kinds_of_target(owls, target, matches):
    assert owls.kwic(target)["match"] == matches


def test_a_word_is_a_lemma_where_the_corpus_has_that_lemma(parsed):
    assert parsed.kwic("run")["match"] == ["ran", "run", "run"]
    assert parsed.kwic("ran")["match"] == ["ran"]
    assert parsed.kwic('"run"')["match"] == ["run", "run"]
    assert parsed.kwic("drink strong")["match"] == ["drinks strong", "drank strong"]
    assert parsed.kwic("drink", forms="drank,Drink")["match"] == ["drank", "drink"]
    assert parsed.kwic('[lemma="run" & pos="VERB"] []{0,2} "out" within s')["match"] == ["ran out"]
    assert parsed.kwic('[lemma="run"] "out"')["match"] == ["ran out", "run Out"]
    assert parsed.kwic('[deprel="obj" & !lemma="tea"]')["match"] == ["coffee", "cups"]


def test_a_tag_or_lemma_that_cannot_match_is_pointed_out(parsed, owls, caplog):
    assert not len(parsed.kwic('[pos="NN"]'))
    assert "No token has the tag 'NN'. The commonest are: NOUN VERB" in caplog.text
    assert owls.kwic('[lemma="owl"]')["match"] == ["owl"]
    assert "has no lemmas" in caplog.text


def test_a_token_with_a_space_is_found_beside_the_phrase(from_file):
    db = from_file("towns.vrt", "<text>\nBad Ems\nis\nbad\nems\n</text>\n")
    assert db.kwic("bad ems")["match"] == ["Bad Ems", "bad ems"]


def test_a_contraction_is_cut_as_the_corpus_cuts_it(from_file):
    db = from_file("talk.vrt", "<text>\ndo\tV\tdo\nn't\tR\tnot\ndid\tV\tdo\nn't\tR\tnot\n</text>\n")
    assert db.kwic("Don’t")["match"] == ["do n't"]


def test_a_labelled_target_takes_the_forms_of_its_instances(labelled):
    found = labelled.kwic("bank")
    assert found["match"] == ["banks", "bank", "banks", "bank"]
    assert found["sense"] == ["River", "money", None, "money"]
    assert "the forms bank, banks" in found.notes[0]


def test_sense_keeps_its_instances(labelled):
    assert lines(labelled.kwic("Bank", sense="river")) == [("The muddy", "banks", "flooded")]
    assert sorted(labelled.collocates("bank", sense="money", window=1)["word"]) == ["a", "failed", "lends", "one"]
    with pytest.raises(CorpusdbError, match="Choose from: River, money"):
        labelled.kwic("bank", sense="tilt")


def test_sorting(owls):
    assert owls.kwic("owls", sort="left")["document"] == [2, 0, 3, 1]
    assert owls.kwic("owls", sort="right")["document"] == [2, 0, 3, 1]
    assert owls.kwic("/fear|saw/", sort="left")["document"] == [1, 0, 3]  # Éric before Zebras
    assert owls.kwic("/d.*/", sort="match", limit=3)["match"] == ["day", "don’t", "dusk"]


def test_duplicates_are_hidden_before_the_sample_is_drawn(owls):
    assert owls.kwic("owls", unique=True)["document"] == [0, 1, 2]
    assert owls.kwic("owls", unique=True, sample=3, seed=5)["document"] == [0, 1, 2]
    assert len(owls.kwic("owls", unique=True, sample=2)) == 2


def test_a_sample_repeats_with_its_seed(owls):
    first, again, other = (owls.kwic("[]", sample=8, seed=seed)["position"] for seed in (1, 1, 2))
    assert first == again == sorted(set(first)) != other
    assert len(first) == 8
    assert len(owls.kwic("owls", sample=10**30)) == 4


def test_batches_change_nothing(owls, monkeypatch):
    def results():
        return owls.kwic('[] "[^z]+"', sort="right", unique=True, sample=20).to_list(), owls.frequencies(
            ngram=2
        ).to_list()

    whole = results()
    monkeypatch.setattr(concordance, "BATCH_TOKENS", 30)
    monkeypatch.setattr(frequencies, "_BATCH_TOKENS", 8)
    monkeypatch.setattr(walking, "BATCH_STARTS", 3)
    assert results() == whole


def test_hits_per_million_include_the_groups_with_none(owls):
    rows = owls.kwic("owls", by="YEAR", where="year > 2019")
    assert [tuple(row.values()) for row in rows] == [(2020, 2, 13, 2e6 / 13), (2021, 1, 5, 2e5), (2022, 0, 10, 0)]
    assert owls.kwic("owls", by="genre,year").columns == ["Genre", "year", "hits", "tokens", "per_million"]
    assert owls.kwic("owls", show="year", sort="left")["year"] == [2020, 2019, 2021, 2020]


def test_metadata_may_have_the_names_that_the_queries_use(make_db):
    names = ["position", "length", "hit", "word", "size", "run", "stop", "place", "metadata", "first", "it's a.b"]
    db = make_db([{"text": text, **dict.fromkeys(names, 7)} for text in ("p q. P r.", "q p")])
    assert db.kwic("p q", show=names[2:], where="position = 7").to_list() == [
        dict(left="", match="p q", right=". P r.", document=0, position=0, **dict.fromkeys(names[2:], 7))
    ]
    assert db.kwic("[] []", by=names)["hits"] == [6]
    assert db.collocates("p", window=1, where="start != 3")["observed"] == [2]
    assert db.frequencies()["frequency"] == [3, 2, 1]
    assert db.sql("FROM collocates('p', size := 1)")["word"] == ["q", "r"]


def test_a_filter_on_nested_regions_gives_one_speakers_tokens(from_speeches):
    p, q, r = ((word, word, "X", "x") for word in "pqr")
    db = from_speeches([(2020, [("A", [p, q]), ("B", [r, q])]), (2019, [("A", [r])])])
    where = "year = 2020 AND speech_who = 'A'"
    assert db.kwic("[]", where=where)["match"] == ["p", "q"]
    assert db.frequencies(where=where)["word"] == ["p", "q"]
    assert db.collocates("q", where=where)["word"] == ["p"]
    assert db.kwic("q", by="speech_who")["tokens"] == [3, 2]


def test_hits_in_a_very_long_sentence_and_gaps_up_to_the_limit(make_db):
    db = make_db(["p " + "x " * 98 + "q " + "x " * 200 + "p " + "x " * 99 + "q"])
    assert db.kwic("q")["position"] == [99, 400]
    assert db.kwic('"p" []* "q"')["position"] == [0]


def test_no_hits_keep_the_columns_and_say_what_may_be_meant(owls):
    found = owls.kwic("owl.*", show="year")
    assert found.columns == ["left", "match", "right", "document", "position", "year"]
    assert "between slashes" in found.notes[0]
    assert "write a phrase without" in owls.kwic('"fear owls"').notes[0]
    assert not len(owls.collocates("owls", where="year = 1"))


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        (" ", {}, "Give a word"),
        ("[word=owl]", {}, "a value in quotes at character 7"),
        ('[word="owl"', {}, "&, | or ]"),
        ('"a" within p', {}, "no region 'p'. Choose from: s, doc"),
        ('"a" b', {}, "or the end at character 5"),
        ('"a"{3,2}', {}, "rising order"),
        ('"a"{101}', {}, "up to 100"),
        ('"a"*', {}, "optional"),
        ('("a"{50}){3}', {}, "at most 100 tokens"),
        ('"a" (("b"{0,90}){0,90}){0,90}', {}, "more than 300"),
        ("(" * 2000 + '"a"', {}, "nested at most"),
        ('[colour="red"]', {}, "Choose from: word, form, lemma, pos"),
        ('[pos="NOUN"]', {}, "has no tags"),
        ("/(owl/", {}, "not an RE2 regular expression"),
        ("/owl/", {"forms": "owls"}, "--forms goes with a word"),
        ("owl", {"sense": "bird"}, "no saved senses"),
        ("owl", {"by": "decade"}, "no metadata column 'decade'"),
        ("owl", {"by": "year", "sample": 5}, "--by counts every hit"),
        ("owl", {"by": "year", "window": 3}, "--show, --window or"),
        ("owl", {"window": 1001}, "from 0 to 1,000"),
        ("owl", {"sample": 0}, "1 or more"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_searches_name_the_cause(owls, target, options, message):
    with pytest.raises(CorpusdbError, match=re.escape(message)):
        owls.kwic(target, **options)


def test_the_command_prints_lines_without_loading_scipy_or_pandas(owls, cli, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = cli("kwic", owls.path, "owls", "--sort", "left", "--limit", 1, "--format", "json")
    assert lines(json.loads(done.stdout)) == [("Big", "OWLS", ", alas, don’t sing.")]
    assert "4 hits of the word owls in 33 tokens" in done.stderr
    assert not re.search(r"\| +(scipy|pandas.core)$", done.stderr, re.MULTILINE)
    scored = owls.collocates("owls", left=1, right=0, min_count=2)
    assert [(row["word"], row["observed"]) for row in scored] == [("fear", 2)]


def test_saved_senses_do_not_change_what_a_word_finds(make_db):
    db = make_db(["the program runs", "two programs run"])
    with db._store.write() as transaction:
        rows = {"document": [0, 1], "position": [1, 4], "length": [1, 1], "sense": ["code", "code"]}
        replace_labels(transaction, "main", "cluster", "program", pa.table(rows))
    assert db.kwic("program")["match"] == ["program"]
    assert db.kwic("program", sense="code")["match"] == ["program", "programs"]


def test_whole_sentences_and_wider_context(make_db):
    db = make_db([{"text": "Owls hoot.\n\nThe old  owl is asleep. Foxes bark.", "year": 1900}])
    (line,) = db.kwic("old owl", whole_sentence=True, with_length=True)
    assert (line["left"], line["match"], line["right"], line["length"]) == ("The", "old owl", "is asleep.", 2)
    (near,) = db.context(line["position"], 2, window=2)
    assert (near["left"], near["match"], near["right"]) == (".\n\nThe ", "old  owl", " is asleep")
    assert (near["tokens_before"], near["tokens_after"], near["metadata"]["year"]) == (2, 4, 1900)
    (whole,) = db.context(line["position"])
    assert whole["left"] + whole["match"] + whole["right"] == "Owls hoot.\n\nThe old  owl is asleep. Foxes bark."
    with pytest.raises(CorpusdbError, match="No document has"):
        db.context(11, 2)


def test_collocates_by_tag_and_document_and_their_lines(parsed):
    assert parsed.collocates("tea", window=1, pos="ADJ")["word"] == ["strong", "green"]
    rows = parsed.collocates("tea", window=2, within_sentence=True, unit="lemma-pos", min_documents=2)
    assert [(row["word"], row["observed"], row["documents"]) for row in rows] == [
        ("drink/VERB", 2, 2),
        ("strong/ADJ", 2, 2),
    ]
    assert parsed.kwic("tea", near="drink/VERB", unit="lemma-pos", left=2, right=0, window=2)["left"] == [
        "drinks strong",
        "drink green",
    ]
    with pytest.raises(CorpusdbError, match="matches no tag"):
        parsed.collocates("tea", pos="JJ")


def test_a_word_seen_once_does_not_lead_the_collocates_of_a_sense(make_db):
    texts = ["Zembla bank", "river bank", "river bank", "river " * 50 + "bank"]
    senses = ["shore", "shore", "shore", "money"]
    db = make_db([{"sentence": text, "target": "bank", "sense": s} for text, s in zip(texts, senses, strict=True)])
    rows = db.collocates("bank", sense="shore", below_chance=True)
    assert rows["word"] == ["river", "zembla"]
    assert rows["log_dice"][0] < rows["log_dice"][1]


def test_collocates_leave_out_the_stop_words_of_a_known_language(make_db):
    db = make_db(["in dem alten Haus"], language="de")
    assert db.collocates("Haus")["word"] == ["alten"]
    assert make_db(["the house"], language="en").collocates("house")["word"] == ["the"]
    assert sorted(db.collocates("Haus", stop_words="none")["word"]) == ["alten", "dem", "in"]
