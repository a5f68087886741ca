"""Each script's own rules: word boundaries, sentence ends, equivalent letters, alphabetical order and parses."""

import shutil
from pathlib import Path

import pyarrow as pa
import pytest

import corpusdb
from corpusdb.ingest.regexes import matches, unicode_aware
from corpusdb.ingest.tokenise import Tokeniser
from corpusdb.languages import default_parser, is_same_language, language_code, language_of
from corpusdb.readers.batch import TextBatch

SAMPLES = Path(__file__).parents[1] / "readers" / "samples"


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def cut(text, **rules):
    """The text with a space between tokens, and | between sentences."""
    if language_of(rules.get("language")).is_unspaced:
        pytest.importorskip("icu4py")
    batch = Tokeniser(**rules)(TextBatch(pa.table({"source": ["a"]}), pa.array([text])))
    forms = iter(batch.tokens["form"].to_pylist())
    return "|".join(" ".join(next(forms) for _ in range(size)) for size in batch.sentences["tokens"].to_pylist())


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("ca", sample("middle-dot-ca.txt"), "La col·lecció és nova ."),
        ("he", 'צה״ל צה"ל ג׳ירפה "כן"', 'צה״ל צה"ל ג׳ירפה " כן "'),
        ("hy", "Ինչո՞ւ։ Այո։", "Ինչո՞ւ ։|Այո ։"),
        ("fi", "EU:n laki: ei", "EU:n laki : ei"),
        ("nl", "twee auto's", "twee auto's"),
        ("tr", "Ali'le geldim", "Ali'le geldim"),
        ("fr", sample("inversion-fr.txt"), "Il pleut , dit - il .|Elle ne dit rien ."),
        (
            "fr",
            "A-t-elle un rendez-vous, un arc-en-ciel ? Donne-le-lui",
            "A -t- elle un rendez-vous , un arc-en-ciel ?|Donne - le - lui",
        ),
        ("fr", "« Viens. » Il vint.", "« Viens . »|Il vint ."),
        ("pt", "Disse-lhe do guarda-chuva", "Disse - lhe do guarda-chuva"),
        ("ja", sample("quote-ja.txt"), "「 雨 が 降る 。 」|猫 は 家 に 入る 。"),
        ("cmn", "他说：“去银行！？”好!走", "他 说 ： “ 去 银行 ！ ？ ”|好 !|走"),
        ("yue", "去銀行", "去 銀行"),
        ("am", "ሰላም ነው።እሺ፧ አዎ", "ሰላም ነው ።|እሺ ፧|አዎ"),
        ("el", "Πού; Εδώ.", "Πού ;|Εδώ ."),
        ("en", "5 kg·m, dit-il", "5 kg · m , dit-il"),
    ],
)
def test_words_and_sentences(language, text, expected):
    assert cut(text, language=language) == expected


def test_a_stored_corpus_keeps_its_rules(make_db, tmp_path):
    assert cut("col·lecció dit-il", language="fr", version=2) == "col · lecció dit-il"
    assert cut("「雨。」猫", language="ja", version=2) == "「 雨 。|」 猫"
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "format-2", tmp_path / "db")
    db = corpusdb.connect(tmp_path / "db")
    corpus = db.sql("SELECT corpus FROM documents ORDER BY document")["corpus"][0]
    make_db(["ｏｗｌ mill¹"], db, corpus=corpus)
    assert db.sql("SELECT word FROM tokens ORDER BY position DESC LIMIT 2")["word"] == ["mill¹", "ｏｗｌ"]


def test_variants_of_letters_are_one_word(make_db):
    db = make_db([sample("variants-ar.txt") + " كِتَاب"], language="ar")
    assert len(db.kwic("كتاب")) == len(db.kwic("ﻛﺘﺎﺏ")) == 4
    for language, variants in [
        ("fa", "یک يك ﻳﻚ"),
        ("ro", "țară ţară"),
        ("ru", "замок за́мок"),
        (None, "owl ＯＷＬ 𝐨𝐰𝐥"),
        ("ja", "ガス ｶﾞｽ"),
    ]:
        words = db.sql(
            f"SELECT folded(form, '{language_of(language).folding}') AS word FROM unnest({variants.split()}) t(form)"
        )
        assert set(words["word"]) == {variants.split()[0]}


def test_concordances_are_in_the_languages_order(make_db, monkeypatch):
    db = make_db([sample("sort-pl.txt") + " To las łan. To las mak. To lasy."], language="pl")
    expected = ["las.", "las łan", "las mak", "lasy.", "łąka.", "mapa.", "zamek."]
    assert db.kwic("to", sort="right", window=2)["right"] == expected
    monkeypatch.setattr("corpusdb.explore.concordance._SORTED_WHOLE", 1)
    assert db.kwic("to", sort="right", window=2, limit=2)["right"] == expected[:2]
    make_db(["a chata. a hora. a dům."], db, corpus="cs", language="cs")
    assert db.kwic("a", corpus="cs", sort="right", window=1)["right"] == ["dům", "hora", "chata"]


def test_a_word_that_a_treebank_splits_is_found_as_written(tmp_path):
    (tmp_path / "a.vrt").write_text("<s>\ncan\tV\n<g/>\nnot\tR\ncan\tV\nnot\tR\nverlo\tV\n</s>\n")
    db = corpusdb.connect(tmp_path / "db")
    db.ingest(SAMPLES / "clitic.conllu", SAMPLES / "compound-fi.conllu", tmp_path / "a.vrt")
    assert [db.kwic(target)["match"] for target in ("verlo", "lo", "cannot", "kirjakauppa")] == [
        ["verlo", "verlo"],
        ["lo"],
        ["cannot"],
        ["kirjakaupassa"],
    ]
    assert db.sql("SELECT \"left\" || '|' || match AS line FROM concordance('lo')")["line"] == ["Quiero ver|lo"]


def test_patterns_know_every_alphabet(make_db):
    for pattern in (r"\b\w+\b", r"(?i)\b[^\W\d_]{2,}\b", "[[:alpha:]]+"):
        assert cut("Die Straße über été", pattern=pattern) == "Die Straße über été"
    texts = pa.array(["Été", "été", "٣", "café noir"])
    for pattern, expected in [("^[[:upper:]]", [0]), (r"\d", [2]), (r"^\D+$", [0, 1, 3]), (r"caf\b|\bt", [])]:
        assert [row for row, hit in enumerate(matches(texts, unicode_aware(pattern)).to_pylist()) if hit] == expected
    db = make_db(["The İstanbul Işık ışın isim. The end"], language="tr")
    assert [len(db.kwic(target)) for target in ('"İst.*"', '"Işı.*"', '"[A-I]si."', "<'s'> 'the'")] == [1, 2, 1, 2]


def test_languages_by_their_usual_names():
    names = ["Ancient Greek", "old english", "Slovene", "Cantonese", "Serbo-Croatian", "Greek", "zh-Hant"]
    assert list(map(language_code, names)) == ["grc", "ang", "sl", "yue", "hbs", "el", "zh"]
    assert is_same_language("no", "nb") and not is_same_language("nn", "nb")
    assert default_parser("cmn").startswith("zh_core_web")


def test_a_norwegian_corpus_takes_a_bokmal_model(tmp_path):
    spacy = pytest.importorskip("spacy")
    from corpusdb.substitution.parsers import choose_parser

    spacy.blank("nb").to_disk(tmp_path)
    assert choose_parser(str(tmp_path), {"language": "no"}, []) == str(tmp_path)


def test_a_german_parse_works_as_an_english_one(tmp_path):
    sentences = [
        "Er/er/PRON/2/sb sitzt/sitzen/VERB/0/ROOT auf/auf/ADP/2/mo der/der/DET/6/nk alten/alt/ADJ/6/nk Bank/Bank/NOUN/3/nk",
        "Regen/Regen/NOUN/4/sb und/und/CCONJ/1/cd Wind/Wind/NOUN/2/cj hörten/hören/VERB/0/ROOT auf/auf/ADP/4/svp",
    ]
    rows = [[word.split("/") for word in sentence.split()] for sentence in sentences]
    lines = (
        "".join(f"{n}\t{f}\t{le}\t{p}\t_\t_\t{h}\t{r}\t_\t_\n" for n, (f, le, p, h, r) in enumerate(row, 1))
        for row in rows
    )
    (tmp_path / "a.conllu").write_text("\n".join(lines), encoding="utf-8")
    db = corpusdb.connect(tmp_path / "db")
    db.ingest(tmp_path / "a.conllu", language="de")

    def partners(word):
        sketch = db.sketch(word, min_count=1)
        return set(zip(sketch["relation"], sketch["word"], strict=True))

    assert partners("Bank") == {("prep_auf^-1", "sitzen"), ("det", "der"), ("amod", "alt")}
    assert partners("Wind") == {("cj^-1", "regen")}
    assert db.kwic("aufhören")["match"] == ["hörten"]


def test_japanese_is_parsed_with_lemmas_and_in_pieces_that_fit(make_db, tmp_path):
    pytest.importorskip("sudachipy")
    model = pytest.importorskip("spacy").blank("ja")
    model.add_pipe("sentencizer")
    model.to_disk(tmp_path)
    db = make_db(["猫は家に入った。" * 2700], parse=str(tmp_path))
    assert db.kwic("入る", limit=0).total == 2700
