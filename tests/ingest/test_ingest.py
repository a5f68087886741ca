import unicodedata
from collections import Counter

import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings, strategies as st

import corpusdb
from corpusdb import CorpusdbError, InputError
from corpusdb.ingest import fitting


def column(db, name):
    return db.sql(f"SELECT {name} AS value FROM tokens ORDER BY position")["value"]


def test_words(make_db):
    cases = [
        ("The U.S. paid 3.14, didn’t it?", "the u.s. paid 3.14 , didn't it ?"),
        ("Owl’s well-known O'Brien", "owl 's well-known o'brien"),
        ("Straße Größe Ёлка привет", "straße größe ёлка привет"),
        ("किताब पढ़ो", "किताब पढ़ो"),
        ("كِتَابٌ جديد؟", "كِتَابٌ جديد ؟"),
        (unicodedata.normalize("NFD", "Café naïve"), "café naïve"),
        ("null NA nan None", "null na nan none"),
        ("a\u2028b\u0085c\u00a0d", "a b c d"),
    ]
    query = "SELECT list(word ORDER BY position) AS words FROM tokens GROUP BY document ORDER BY document"
    found = make_db([text for text, _ in cases]).sql(query)["words"]
    assert found == [unicodedata.normalize("NFC", words).split() for _, words in cases]


def test_sentences(make_db):
    db = make_db(['Dr. Owl left. "Why?" she said.\n\nA title\n\nIt ends'])
    texts = db.sql(
        "SELECT string_agg(form, ' ' ORDER BY position) AS t FROM tokens GROUP BY sentence ORDER BY sentence"
    )
    assert texts["t"] == ["Dr . Owl left .", '" Why ? " she said .', "A title", "It ends"]


def test_own_pattern_and_tokenised_text(make_db):
    assert column(make_db(["Größe, well-known 12"], token_pattern=r"\w+"), "form") == ["Größe", "well", "known", "12"]
    assert column(make_db(["do n't stop.now"], tokenised=True), "form") == ["do", "n't", "stop.now"]
    for pattern in ("(", "x*"):
        with pytest.raises(CorpusdbError, match="pattern"):
            make_db(["p q"], token_pattern=pattern)


@settings(max_examples=4)
@given(st.lists(st.text("aBé’'.,-1 \n\t\u00a0क", max_size=40).map(lambda text: f"x{text}x"), min_size=1, max_size=4))
def test_the_text_comes_back_and_the_vocabulary_adds_up(make_db, texts):
    db = make_db(texts[1:] or ["y"], make_db(texts[:1]))
    query = "SELECT string_agg(form || space_after, '' ORDER BY position) AS t FROM tokens GROUP BY document"
    assert db.sql(f"{query} ORDER BY document")["t"] == texts[:1] + (texts[1:] or ["y"])
    tokens = db.sql("SELECT document, word FROM tokens").to_list()
    frequencies = Counter(token["word"] for token in tokens)
    spread = Counter(word for _, word in {(token["document"], token["word"]) for token in tokens})
    stored = [(row["word"], row["frequency"], row["document_frequency"]) for row in db.sql("FROM vocabulary")]
    assert sorted(stored) == sorted((word, count, spread[word]) for word, count in frequencies.items())


def test_appending_keeps_ids_and_takes_new_columns(make_db):
    db = make_db([{"text": "owl saw", "year": 2020}])
    before = db.sql("SELECT document, position, word_id, word FROM tokens ORDER BY position").to_list()
    make_db([{"text": "a Owl", "genre": "news"}], db)
    after = db.sql("SELECT document, position, word_id, word FROM tokens ORDER BY position").to_list()
    assert after[:2] == before
    assert after[3]["word_id"] == before[0]["word_id"]
    documents = db.sql("SELECT year, genre FROM documents ORDER BY document").to_list()
    assert documents == [{"year": 2020, "genre": None}, {"year": None, "genre": "news"}]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_data_frames_go_in_and_come_out(tmp_path, frame):
    db = corpusdb.connect(tmp_path / "db")
    db.ingest(frame({"text": ["p q", "NA"], "year": [1, 2]}))
    result = db.sql("SELECT year, tokens FROM documents ORDER BY year")
    assert result.to_pandas().to_numpy().tolist() == [[1, 2], [2, 1]]
    assert result.to_polars().rows() == [(1, 2), (2, 1)]


@pytest.mark.parametrize(
    "text", ["我们今天去银行取钱。他们在河边散步。", "ภาษาไทยเขียนติดกันไม่มีช่องว่าง", "今日は銀行に行きました。"]
)
def test_text_without_spaces_gets_a_warning(make_db, caplog, text):
    make_db([text])
    assert "Segment it" in caplog.text


def test_segmented_text_gets_no_warning(make_db, caplog):
    make_db(["我们 今天 去 银行 。"])
    assert not caplog.text


def test_bad_input_leaves_the_database_as_it_was(make_db, tmp_path):
    db = make_db(["p q"])
    before = {path: path.read_bytes() for path in db.path.rglob("*") if path.is_file()}
    (tmp_path / "b.jsonl").write_text('{"text": "fine"}\n{"text": \n')
    with pytest.raises(InputError, match=r"b\.jsonl, line 2"):
        db.ingest(tmp_path)
    with pytest.raises(InputError, match="past the limit"):
        make_db(["x" * 100_001], db)
    assert {path: path.read_bytes() for path in db.path.rglob("*") if path.is_file()} == before


def test_a_failed_first_ingest_makes_no_database(tmp_path):
    (tmp_path / "empty.txt").touch()
    with pytest.raises(CorpusdbError):
        corpusdb.connect(tmp_path / "db").ingest(tmp_path / "missing.txt")
    assert not (tmp_path / "db").exists()
    with pytest.raises(CorpusdbError, match="not a database"):
        corpusdb.connect(tmp_path).ingest(tmp_path / "empty.txt")


@pytest.mark.parametrize("name", ['it\'s a "b"; DROP VIEW tokens; --', "../up [x]* $corpus a=b"])
def test_odd_names_are_only_names(tmp_path, name):
    folder = tmp_path / name.replace("/", " ")
    folder.mkdir()
    (folder / "it's [1].txt").write_text("owl's o'clock")
    db = corpusdb.connect(folder / "my [db]")
    db.ingest(folder / "it's [1].txt", corpus=name)
    db.count(name, corpus=name, stop_words="none")
    assert db.sql("SELECT DISTINCT space, corpus FROM triples JOIN spaces USING (space)").to_list() == [
        {"space": name, "corpus": name}
    ]
    assert db.space(name).matrix.sum() == 6
    assert list(tmp_path.iterdir()) == [folder]


def test_removing_a_corpus_takes_its_spaces_and_files(make_db):
    db = make_db(["p q"], corpus="kept")
    files = set(db.path.glob("data/*"))
    make_db(["owl saw owl"], db, corpus="gone")
    with pytest.raises(CorpusdbError, match="--corpus: kept, gone"):
        db.count("s")
    db.count("s", corpus="gone")
    assert db.remove(corpus="gone")["name"] == ["gone", "s"]
    assert column(db, "word") == ["p", "q"]
    db.compact()  # until then, `undo` needs the files
    assert set(db.path.glob("data/*")) == files


def test_a_wide_table_has_its_column_types_compared_once(make_db, monkeypatch):
    """Once for each column would take time in proportion to their square."""
    real, calls = fitting.column_types, []
    monkeypatch.setattr(fitting, "column_types", lambda files: calls.append(files) or real(files))
    db = make_db([{"text": "owl", **{f"c{number}": number for number in range(100)}}])
    assert db.sql("SELECT c99 FROM documents")["c99"] == [99]
    assert len(calls) <= 4


def test_a_shard_with_no_tokens_is_harmless(make_db):
    db = make_db(["owls"], make_db(["", " "], make_db(["mice"], language="en")))
    db.annotate()
    assert column(db, "lemma") == ["mouse", "owl"]
