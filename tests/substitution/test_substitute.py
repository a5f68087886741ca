import json
import logging
from types import SimpleNamespace

import pytest

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.substitution import parsers

IN_CONTEXT = ["ep08", "tfp10", "tfp11", "tfp10+11", "best"]
LEARNING, BUYING = "The student will acquire knowledge.", "The company will acquire land."


@pytest.mark.parametrize("model", IN_CONTEXT)
@pytest.mark.parametrize("space", ["near", "deps"])
def test_the_context_chooses_the_substitute(request, clauses, space, model):
    parse = request.getfixturevalue("english_model") if space == "deps" else None
    options = {"target": "acquire", "space": space, "model": model, "parse": parse, "candidates": "buy,learn"}
    assert clauses.substitute(LEARNING, **options)["word"] == ["learn", "buy"]
    assert clauses.substitute(BUYING, **options)["word"] == ["buy", "learn"]


@pytest.mark.parametrize("model", IN_CONTEXT[:-1])
def test_without_usable_context_the_plain_vector_is_used(clauses, model):
    options = {"target": "acquire", "space": "near"}
    plain = clauses.substitute(LEARNING, model="none", **options)
    assert clauses.substitute("Zebras acquire.", model=model, **options).to_list() == plain.to_list()


def test_the_whole_vocabulary_has_the_targets_tag_and_not_the_target(clauses, english_model):
    ranked = clauses.substitute("Students acquired skills.", target="acquire", space="deps")
    assert ranked["word"][0] == "learn"
    assert sorted(ranked["word"]) == ["buy", "chase", "eat", "learn"]
    assert ranked["score"] == sorted(ranked["score"], reverse=True)


def test_explain_names_the_words_that_drove_the_score(clauses, english_model):
    options = {"target": "acquire", "space": "deps", "candidates": "buy,learn", "explain": True}
    for model in ("tfp11", "best"):
        best = clauses.substitute("They acquire knowledge.", model=model, **options).to_list()[0]
        assert best["word"] == "learn"
        assert best["context"].startswith("knowledge (dobj) +")


def test_position_chooses_among_occurrences(clauses):
    text = "So, company acquire land and then the student acquire skill"
    options = {"target": "acquire", "space": "near", "model": "tfp11", "candidates": ["buy", "learn"]}
    # The second is token 9, and word 8 to someone who counts by spaces.
    assert [clauses.substitute(text, position=at, **options)["word"][0] for at in (None, 3, 9, 8)] == [
        *["buy"] * 2,
        *["learn"] * 2,
    ]
    with pytest.raises(CorpusdbError, match="it is at 3, 9"):
        clauses.substitute(text, position=5, **options)


def test_unknown_words_get_a_plain_message(clauses, caplog):
    with pytest.raises(CorpusdbError, match="'zebra' is not in the space 'near'"):
        clauses.substitute("A zebra", target="zebra", space="near")
    for text in (LEARNING, "", " \u200b"):
        with pytest.raises(CorpusdbError, match="not a word of the sentence"):
            clauses.substitute(text, target="buy", space="near")
    ranked = clauses.substitute(LEARNING, target="ACQUIRE", space="near", candidates="aardvark,Learn")
    assert ranked["word"] == ["learn", "aardvark"]
    assert ranked["score"][1] is None
    assert "aardvark" in caplog.text


def test_a_file_of_sentences(clauses, tmp_path, caplog):
    file = tmp_path / "sentences.txt"
    options = {"sentences": file, "space": "near", "candidates": "buy,learn", "top": 1}
    file.write_text(f"\ufeff{LEARNING}\r\n\r\nNothing here.\r\n{BUYING}\r\n")
    ranked = clauses.substitute(target="acquire", **options)
    assert (ranked["sentence"], ranked["word"]) == (["1", "4"], ["learn", "buy"])
    assert "Skipped sentence 3" in caplog.text
    with pytest.raises(CorpusdbError, match="line 1: which word"):
        clauses.substitute(**options)
    file.write_text(f"acquire\t{BUYING}\n")
    assert clauses.substitute(**options)["word"] == ["buy"]
    file.write_text("acquire.v\tid7\t1\tstudent acquire skill\n")
    assert clauses.substitute(**options).to_list()[0].items() >= {"sentence": "id7", "word": "learn"}.items()


def test_best_keeps_its_spaces_unless_the_database_is_busy_or_its_space_changes(make_db, caplog):
    caplog.set_level(logging.INFO, "corpusdb")
    db = make_db(["cats chase mice", "dogs chase cats", "dogs eat mice"])

    def ranked_and_built():
        caplog.clear()
        ranked = corpusdb.connect(db.path).substitute("cats chase mice", target="chase")
        return ranked.to_list(), caplog.text.count("Building")

    db.count("s", window=2)
    with db._store.write():
        unsaved, _ = ranked_and_built()
    assert "not saved" in caplog.text
    assert db.sql("SELECT space FROM spaces")["space"] == ["s"]
    assert [ranked_and_built(), ranked_and_built()] == [(unsaved, 2), (unsaved, 0)]
    db.count("s", window=1)
    assert ranked_and_built()[1] == 2


def test_another_label_scheme_is_reported(clauses_db, english_model, caplog):
    options = {"target": "acquire", "space": "deps", "model": "tfp11", "candidates": "buy,learn"}
    assert clauses_db("obj").substitute("They acquire knowledge.", **options)["word"] == ["learn", "buy"]
    assert "label schemes do not match" in caplog.text


def test_an_unknown_label_scheme_is_refused(parsed_db, english_model):
    db = parsed_db([[("hunde", "NOUN", 2, "sb"), ("bellen", "VERB", 0, "ROOT")]])
    db.count("d", context="dependency")
    with pytest.raises(CorpusdbError, match="label schemes do not match"):
        db.substitute("hunde bellen", target="bellen", parse=english_model)


@pytest.mark.parametrize("language", [None, "de"])
def test_a_german_space_is_never_parsed_as_english(parsed_db, english_model, monkeypatch, language):
    monkeypatch.setattr(parsers, "default_parser", lambda code: "not_installed" if code == "de" else english_model)
    db = parsed_db(
        [[("hunde", "NOUN", 2, "nsubj"), ("jagen", "VERB", 0, "root"), ("katzen", "NOUN", 2, "obj")]], language
    )
    db.count("d", context="dependency")
    with pytest.raises(CorpusdbError, match="spaCy model of its language"):
        db.substitute("Hunde jagen Katzen", target="jagen")
    if language:
        with pytest.raises(CorpusdbError, match="for the language en, and the corpus is in de"):
            db.substitute("Hunde jagen Katzen", target="jagen", parse=english_model)


def test_a_german_parsers_labels_are_translated_for_a_treebank(monkeypatch, caplog):
    german = SimpleNamespace(has_pipe=lambda _: True, pipe_labels={"parser": ["ROOT", "sb", "oa", "nk", "mo"]})
    monkeypatch.setattr(parsers, "load_parser", lambda _: german)
    assert parsers.relation_names("de", "ud", "de").items() >= {"sb": "nsubj", "oa": "obj"}.items()
    assert "label schemes do not match" in caplog.text


def test_a_dependency_space_without_a_parser_says_what_to_do(clauses, monkeypatch):
    monkeypatch.setattr(parsers, "default_parser", lambda _: "not_installed")
    with pytest.raises(CorpusdbError, match="--parse"):
        corpusdb.connect(clauses.path).substitute(LEARNING, target="acquire", space="deps")


def test_the_command_takes_candidates_with_commas(clauses, cli):
    options = ["--target", "acquire", "--space", "near", "--model", "tfp11", "--format", "json"]
    rows = json.loads(cli("substitute", clauses.path, LEARNING, "--candidates", "buy,eat,learn", *options).stdout)
    assert [list(row) for row in rows] == [["word", "score"]] * 3
    assert rows[0]["word"] == "learn"
