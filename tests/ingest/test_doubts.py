"""The check after an ingest."""

import random

import pyarrow as pa
import pytest

import corpusdb
from corpusdb.ingest.doubts import Doubts
from corpusdb.ingest.duplicates import NearDuplicates
from corpusdb.readers.batch import TextBatch

ENGLISH = "The heron stood by the weir, and it did not move when the miller came out of his house to look at the water."
FRENCH = (
    "Le héron était près du pont, et il ne bougeait pas quand le meunier sortait de sa maison pour voir la rivière."
)
DUTCH = (
    "De reiger stond bij de stuw en hij bewoog niet toen de molenaar uit zijn huis kwam om naar het water te kijken."
)


def batch(texts):
    return TextBatch(pa.table({"source": list(texts), "name": list(texts)}), pa.array(list(texts.values())))


def warnings_of(caplog, texts, language="en"):
    doubts = Doubts(language, is_unique=False)
    list(doubts.watched(iter([batch(texts)])))
    doubts.report()
    return caplog.text


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.txt", f"{ENGLISH}<br /><br />It <i>flew</i>.", "markup is counted as words, as in 'k at the water.<br />"),
        ("a.txt", r"\section{Herons} A \emph{grey} one \cite{a}.", "markup is counted"),
        ("a.txt", "Title: Herons\nSource: Gazette\nText\n" * 5, "labels such as 'Title:', 'Source:'"),
        ("a.pdf", '7KH#KHURQ $%&" VWRRG E\\ WKH Z+LU #$ QRW PRYH ZKHQ WKH PLOOHU', "junk"),
        ("a.pdf", "".join(chr(ord(letter) + 1) if letter.islower() else letter for letter in ENGLISH.lower()), "junk"),
        ("a.txt", "Le h?ron pr?s de la rivi?re", "garbled"),
        ("a.docx", "A <i>grey</i> <b>one</b><br>", "take it out of the file"),
        ("a.txt", "(cid:12)(cid:7) (cid:3)", "junk"),
        ("a.txt", FRENCH.encode().decode("cp1252"), "garbled, as in 'Le hÃ©ron"),
        ("a.txt", "Цапля стояла".encode("cp1251").decode("latin-1"), "garbled"),
        ("a.txt", FRENCH, "the language fr, as in 'Le héron"),
        ("a.txt", "我们今天去银行但是银行已经关门了" * 2, "Chinese or Japanese script"),
    ],
)
def test_a_doubtful_file_is_named_with_an_example(caplog, name, text, expected):
    found = warnings_of(caplog, {"good.pdf": ENGLISH, name: text})
    assert f"{name}: " in found and expected in found and "good.pdf" not in found


def test_a_corpus_with_no_language_is_compared_with_most_of_its_files(caplog):
    found = warnings_of(caplog, {"a": FRENCH, "b": FRENCH + " «\xa0été\xa0»" * 9, "c": DUTCH}, None)
    assert found.count("WARNING") == 1 and "c: unlike the corpus, the text seems to be in the language nl" in found


def prose(seed, size=120):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices("abcdefghiklmnoprstu", k=chance.randint(2, 8))) for _ in range(size))


def test_near_duplicates_are_those_that_share_most_of_their_phrases():
    chinese = "".join(map(chr, random.Random(0).choices(range(0x4E00, 0x6000), k=300)))
    texts = [prose(1), prose(2), chinese, "Thank you.", "Thank you."]
    texts += ["By A. Writer " + prose(1).upper().replace("A ", "A\n"), prose(2, 60) + prose(3, 60), chinese[5:]]
    duplicates = NearDuplicates()
    assert duplicates.add(batch(dict(zip("abcde", texts, strict=False)))).tolist() == [0, 1, 2]
    duplicates.add(batch(dict(zip("fgh", texts[5:], strict=True))))
    assert duplicates.originals().tolist() == [-1, -1, -1, 0, -1, 2]


def test_the_advice_works(tmp_path, caplog):
    (texts := tmp_path / "texts").mkdir()
    for name, text in {"a": prose(1), "b": "A <i>heron</i><br>waits.", "c": prose(1) + " again"}.items():
        (texts / f"{name}.txt").write_text(text)
    db = corpusdb.connect(tmp_path / "db")
    db.ingest(texts)
    assert "c.txt is like" in caplog.text and "--unique" in caplog.text and "--input-format html" in caplog.text
    db.undo()
    db.ingest(texts, unique=True, input_format="html")
    assert db.sql("SELECT name || tokens AS found FROM documents")["found"] == ["a120", "b4"]
