import shutil
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
from hypothesis import given, settings, strategies as st

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.ingest.patterns import token_pattern
from corpusdb.ingest.targets import cut_target
from corpusdb.ingest.tokenise import Tokeniser
from corpusdb.languages import language_code, load_stop_words
from corpusdb.readers.batch import TextBatch
from corpusdb.store.scope import Scope

TWEET = "Go #Owls @user_1 https://example.org/a_b?x=1, me@example.org 👩🏾‍🎓🇨🇦😀😀 ❤️ :-) R&amp;D"


def tokenised(texts, **rules):
    return Tokeniser(**rules)(TextBatch(pa.table({"source": texts}), pa.array(texts)))


def words(db, corpus="main"):
    return db.sql(f"SELECT word FROM tokens WHERE corpus = '{corpus}' ORDER BY position")["word"]


@pytest.mark.parametrize(
    ("language", "text", "forms"),
    [
        ("fr", "L’eau, jusqu'à aujourd'hui", "L’|eau|,|jusqu'|à|aujourd'hui"),
        ("it", "dell'acqua un'idea", "dell'|acqua|un'|idea"),
        (None, "d'Artagnan o'clock", "d'Artagnan|o'clock"),
        (None, "_very_ dark--very snake_case _no more_", "_|very|_|dark|-|-|very|snake_case|_|no|more|_"),
        (None, TWEET, "Go|#Owls|@user_1|https://example.org/a_b?x=1|,|me@example.org|👩🏾‍🎓|🇨🇦|😀|😀|❤️|:-)|R|&amp;|D"),
        (None, "govern-\nment Re¬ \n  gierung", "govern-\nment|Re¬ \n  gierung"),
        (None, "pre-\nand post 1990-\n1995 end-\n\nNew -\nitem", "pre|-|and|post|1990|-|1995|end|-|New|-|item"),
        ("zh", "我们去银行。iPhone很好 OK", "我们|去|银行|。|iPhone|很好|OK"),
        ("ja", "今日は銀行に行く。", "今日|は|銀行|に|行く|。"),
    ],
)
def test_tokens(language, text, forms):
    if language in ("zh", "ja"):
        pytest.importorskip("icu4py")
    assert tokenised([text], language=language).tokens["form"].to_pylist() == forms.split("|")


@settings(max_examples=8)
@given(
    st.lists(st.text("al'-_#@&; \n\t.¬银行\u200d😀é", max_size=25), min_size=30), st.sampled_from([None, "fr", "zh"])
)
def test_no_character_is_lost_and_documents_do_not_run_together(endings, language):
    pytest.importorskip("icu4py")
    texts = [f"x{ending}" for ending in [*endings, "a-\n", "y"]]
    batch, found = tokenised(texts, language=language), [""] * len(texts)
    owners = [row["document"] for row in batch.sentences.to_pylist() for _ in range(row["tokens"])]
    for owner, token in zip(owners, batch.tokens.to_pylist(), strict=True):
        found[owner] += token["form"] + token["space_after"]
    assert found == texts


@settings(max_examples=6)
@given(
    st.lists(
        st.lists(st.sampled_from([*"aSlDé银𐐀٣7'’-_#@&;:/.,() \u0301ª", "www", "http", "amp", "-\n"])), min_size=60
    ),
    st.sampled_from([(1, None), (2, None), (2, "fr")]),
)
def test_cutting_by_shapes_is_cutting_by_the_pattern(parts, rules):
    chunks = ["".join(each) for each in parts]
    query = "SELECT flatten([regexp_extract_all(chunk, $2) FOR chunk IN $1])"
    expected = duckdb.execute(query, [chunks, token_pattern(*rules)]).fetchone()[0]
    assert Tokeniser(version=rules[0], language=rules[1]).split(pa.array(chunks))[0]["form"].to_pylist() == expected


def test_abbreviations_follow_the_language():
    text = "Er kam am 3. Mai bzw. Juni. Sie ging."
    assert tokenised([text], language="de").sentences["tokens"].to_pylist() == [10, 3]
    assert len(tokenised([text]).sentences) == 4


def test_spellings_of_one_word_are_one_word(make_db):
    db = make_db(["ﬁrst first ΛΟΓΟΣ λογος Waſſer schoͤn R&amp;D ISPARTA"])
    assert " ".join(words(db)) == "first first λογος λογος wasser schön r & d isparta"
    make_db(["ISPARTA İzmir ılık"], db, corpus="tr", language="Turkish")
    assert words(db, "tr") == ["ısparta", "izmir", "ılık"]
    hits = [
        len(db.kwic(target, corpus=corpus)) for target, corpus in [("ﬁrst", "main"), ("ΛΟΓΟΣ", "main"), ("ILIK", "tr")]
    ]
    assert hits == [2, 2, 1]
    assert db.sql("SELECT corpus FROM occurrences('ISPARTA') ORDER BY corpus")["corpus"] == ["main", "tr"]


def test_a_broken_word_keeps_its_hyphen_where_the_corpus_writes_one(make_db):
    db = make_db(["govern-\nment well-\nknown Anglo-\nSaxon co-\noperate", "Well-known co-operate cooperate cooperate"])
    assert words(db)[:4] == ["government", "well-known", "anglo-saxon", "cooperate"]
    assert db.sql("SELECT form FROM tokens ORDER BY position")["form"][0] == "govern-\nment"
    assert words(make_db(["Well-\nknown"], db))[-1] == "well-known"


def test_a_target_is_cut_as_its_corpus_was(make_db):
    db = make_db(["L’eau d'eau eau"], language="fr")
    make_db(["de l' école , do n't , owl 's"], db, corpus="treebank", tokenised=True)
    with db._store.read() as session:
        assert cut_target(Scope(session, "main"), "L'eau") == ["L'", "eau"]
        cuts = [cut_target(Scope(session, "treebank"), chunk) for chunk in ("l'école", "don't", "owl's")]
    assert cuts == [["l'", "école"], ["do", "n't"], ["owl", "'s"]]
    assert [len(db.kwic(target, corpus="main")) for target in ("eau", "l'eau")] == [3, 1]


def test_an_append_follows_the_recorded_rules(make_db, caplog):
    db = make_db(["l'eau"], make_db(["d'or"], language="fr"))
    assert words(db) == ["d'", "or", "l'", "eau"]
    with pytest.raises(CorpusdbError, match="in fr, not de"):
        make_db(["Haus"], db, language="de")
    db = make_db(["c-d"], make_db(["a-b"], token_pattern=r"\w+"))
    assert words(db) == ["a", "b", "c", "d"]
    make_db(["e-f"], db, tokenised=True)
    assert "other rules" in caplog.text


def test_an_append_to_a_released_database_is_cut_and_spelt_as_released(make_db, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "format-1", tmp_path / "db")
    db = corpusdb.connect(tmp_path / "db")
    corpus = db.sql("SELECT corpus FROM documents ORDER BY document")["corpus"][0]
    make_db(["_very_ ﬁrst ΛΟΓΟΣ govern-\nment #owl"], db, corpus=corpus)
    assert words(db, corpus)[-8:] == ["_very_", "ﬁrst", "λογοσ", "govern", "-", "ment", "#", "owl"]
    assert [len(db.kwic(target, corpus=corpus)) for target in ("ﬁrst", "ΛΟΓΟΣ")] == [1, 1]


def test_languages_by_code_and_name(make_db):
    assert {language_code(name) for name in ("de", "DE", "de-AT", "deu", "ger", "german")} == {"de"}
    assert [language_code(name) for name in ("und", "xx", "")] == [None] * 3
    with pytest.raises(CorpusdbError, match="no language 'klingonish'"):
        make_db(["p"], language="klingonish")


def test_stop_lists_hold_function_words_and_no_nouns():
    german = set(load_stop_words(None, "de"))
    assert german >= {"der", "und", "daß", "hatte"}
    assert not german & {"the", "zeit", "mensch", "gott"}
    assert {"l'", "qu'", "les"} <= set(load_stop_words("French", "de"))
    assert load_stop_words("english", "de") == load_stop_words(None) == load_stop_words("auto", "en")
    with pytest.raises(CorpusdbError, match="neither a file nor a language"):
        load_stop_words("stoplist")
