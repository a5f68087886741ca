import pyarrow as pa
import pytest

from corpusdb import CorpusdbError

TEXTS = ["Die Thür ist zu. THÜR und Thüren. Er that es.", "Die Tür ist auf. Er tat es an der Türe."]
CONLLU = "".join(
    f"1\t{form}\t{lemma}\t{pos}\t_\t_\t_\t_\t_\t_\n\n"
    for form, lemma, pos in map(str.split, ["saw see VERB", "saw see NOUN", "sawe sawe VERB", "loue loue NOUN"])
)


def spellings(**standards):
    return pa.table({"variant": [*standards], "standard": [*standards.values()]})


def matches(db, target, **options):
    return db.kwic(target, **options)["match"]


def column(db, name):
    return db.sql(f"SELECT {name} FROM tokens ORDER BY position")[name]


def test_variants_are_one_word_and_lines_keep_their_spelling(make_db):
    db = make_db(TEXTS, language="de")
    db.annotate()
    done = db.annotate(spellings=spellings(Thür="Türe", Türe="Tür", Thüren="Türen", that="tat"))
    assert "5 tokens another word" in done.notes[0]
    assert matches(db, "Tür") == matches(db, "thür") == ["Thür", "THÜR", "Thüren", "Tür", "Türe"]
    assert matches(db, "Tür", match_case=True) == ["Thür", "Thüren", "Tür", "Türe"]
    assert matches(db, "tun") == ["that", "tat"]
    assert matches(db, "die Thür ist") == ["Die Thür ist", "Die Tür ist"]
    assert matches(db, '"th?at|x"') == matches(db, "tha*") == ["that", "tat"]
    assert matches(db, '[form="Thür"]') == ["Thür"]
    counted = db.sql("SELECT frequency, document_frequency FROM vocabulary WHERE word = as_word('Thür')")
    assert counted.to_list() == [{"frequency": 4, "document_frequency": 2}]
    assert db.sql("FROM spellings")["standard"] == ["tat", "Tür", "Türen", "Tür"]
    db.check()


def test_a_later_sheet_adds_reverses_and_takes_back(make_db):
    db = make_db(TEXTS, language="de")
    before = column(db, "word")
    db.annotate(spellings=spellings(Thür="Tür", that="tat"))
    db.annotate(spellings=spellings(tat="that", Türe="Tür"))
    assert {*before} - {*column(db, "word")} == {"thür", "tat", "türe"}
    db.annotate(spellings=spellings(Thür="", Türe="türe", tat=""))
    assert column(db, "word") == before
    db.check()


def test_sheets_outlast_new_rules_and_belong_to_one_corpus(make_db):
    db = make_db(["Işık ışik"], make_db(["Işık ışik"], corpus="other"))
    db.annotate(spellings=spellings(ışik="Işık"), corpus="main")
    make_db(["Işık ışik"], db, replace=True, language="tr")
    assert matches(db, "ışık", corpus="main") == ["Işık", "ışik"]
    assert matches(db, "ışik", corpus="other") == ["ışik"]


def test_senses_saved_under_a_variant_stay_in_reach(make_db):
    db = make_db(TEXTS, language="de")
    db.label("Thür", db.kwic("Thür")["position"][:1], sense="door")
    db.label("that", db.kwic("that")["position"], sense="old")
    db.label("tat", db.kwic("tat")["position"], sense="new")
    done = db.annotate(spellings=spellings(Thür="Tür", that="tat"))
    assert "tat and that each have senses" in done.notes[1]
    db.label("Tür", db.kwic("Tür")["position"][2:], sense="door")
    assert db.kwic("Tür")["sense"] == db.kwic("Thür")["sense"] == ["door", None, "door"]
    db.remove(target="that")
    assert db.kwic("that")["sense"] == [None, "new"]


def test_a_sheet_corrects_a_lemma_of_the_dictionary(make_db, tmp_path):
    db = make_db(["A reed and reeds."], language="en")
    db.annotate()
    (tmp_path / "lemmas.csv").write_bytes(b"My lemmas\r\n\r\nForm;Lemma\r\nReed ;reed\r\ncaf\xe9s;caf\xe9\r\n;\r\n")
    db.annotate(lemmas=tmp_path / "lemmas.csv", encoding="cp1252")
    make_db(["REED cafés"], db)
    assert column(db, "lemma")[1:] == ["reed", "and", "reed", ".", "reed", "café"]
    assert db.frequencies(unit="lemma")[0]["frequency"] == 3


def test_a_variant_takes_the_lemma_that_the_files_give_its_standard(make_db, tmp_path):
    (tmp_path / "a.conllu").write_text(CONLLU)
    db = make_db(["x"])
    db.ingest(tmp_path / "a.conllu", replace=True)
    lemmas = pa.table({"word": ["saw"], "pos": ["noun"], "lemma": ["saw"]})
    db.annotate(spellings=spellings(sawe="saw", loue="love"), lemmas=lemmas)
    assert column(db, "lemma") == ["see", "saw", "see", "love"]
    db.annotate(spellings=spellings(sawe="", loue=""), lemmas=lemmas.set_column(2, "lemma", [[""]]))
    assert column(db, "lemma") == ["see", "see", "sawe", "loue"]


def test_a_bad_sheet_changes_nothing(make_db):
    db = make_db(TEXTS)
    for sheet, cause in [
        (spellings(a="b", b="c", c="a"), "line 2: the spellings a → b → c → a go in a circle"),
        (spellings(a="b", A="c"), "line 3: A has two standard spellings"),
        (spellings(sodaß="so dass"), "one word each"),
        (spellings(**{"": "b"}), "has no variant"),
        (spellings(), "lists no words"),
        (pa.table({"old": ["a"], "standard": ["b"]}), "no column named variant"),
    ]:
        with pytest.raises(CorpusdbError, match=cause):
            db.annotate(spellings=sheet)
    with pytest.raises(CorpusdbError, match="--encoding goes with"):
        db.annotate(encoding="cp1252")
    assert len(db.history()) == 1
