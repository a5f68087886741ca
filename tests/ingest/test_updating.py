"""Ingest follows the files: after any change to them, the corpus equals one that is built in one step."""

import shutil
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings, strategies as st

import corpusdb
from corpusdb import InputError
from corpusdb.ingest import parse, pipeline

CONTENTS = [
    "SELECT * EXCLUDE (document, start) FROM documents ORDER BY document",
    "SELECT tokens FROM sentences ORDER BY sentence",
    "SELECT form, space_after, word, lemma, pos, relation, head - position AS head FROM tokens ORDER BY position",
    "SELECT form, space_after, lemma, pos, frequency FROM stored_types ORDER BY ALL",
    "SELECT word, frequency, document_frequency FROM vocabulary ORDER BY word",
]
LONG = "The river bank fell after the rain. Nobody in the town had seen the water so high. {}"


@pytest.fixture
def db(tmp_path):
    return corpusdb.connect(tmp_path / "db")


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def contents(db):
    return [db.sql(query).to_list() for query in CONTENTS]


def texts(db):
    query = "SELECT string_agg(form || space_after, '' ORDER BY position) AS text FROM tokens GROUP BY document"
    return db.sql(f"{query} ORDER BY document")["text"]


def as_before_format_3(db):
    """Leave only the digests of the files, and no rules."""
    with db._store.write() as transaction:
        corpus = transaction.manifest.corpora["main"]
        rows = pq.read_table(transaction.paths(corpus, "sources")[0], columns=["path_sha256", "content_sha256"])
        corpus.files["sources"] = [transaction.save("sources", rows)]
        del corpus.info["metadata_rules"]


ROWS = st.lists(
    st.tuples(st.sampled_from(["Owls hunt.", "Mice ran. Owls hunt.", "A mouse"]), st.integers(1, 2)), max_size=4
)


@settings(max_examples=5)
@given(st.lists(st.tuples(ROWS, ROWS), min_size=2, max_size=3))
def test_edited_files_give_the_corpus_of_one_step(tmp_path_factory, monkeypatch, versions):
    monkeypatch.setattr(pipeline, "MEMORY_PER_BATCH_BYTE", 20_000_000)  # shards of 100 bytes
    (folder := tmp_path_factory.mktemp("edited") / "texts").mkdir()
    db, at_once = (corpusdb.connect(folder.with_name(name)) for name in ("db", "at-once"))
    (folder / "c.txt").write_text("Geese hunt last.")
    for number, (rows, paragraphs) in enumerate(versions):
        (folder / "a.csv").write_text("text,year\nFirst,0\n" + "".join(f"{text},{year}\n" for text, year in rows))
        (folder / "b.txt").write_text("Title\n\n" + "\n\n".join(text for text, _ in paragraphs))
        db.ingest(folder, document_per="paragraph", language="en")
        if not number:
            db.annotate()
    at_once.ingest(folder, document_per="paragraph", language="en")
    at_once.annotate()
    assert contents(db) == contents(at_once)


@pytest.mark.parametrize("is_cut_by_parser", [False, True])
def test_only_new_text_is_parsed(db, write, english_model, monkeypatch, is_cut_by_parser):
    def build(db):
        db.ingest(table, last, parse=english_model if is_cut_by_parser else None)
        if not is_cut_by_parser:
            db.annotate(parse=english_model)

    table, last = write("a.csv", "text\nCats don't sleep.\nDogs bark.\n"), write("b.txt", "Owls hunt.")
    build(db)
    real, parsed = parse._parse_job, []
    monkeypatch.setattr(parse, "_parse_job", lambda model, pieces: parsed.extend(pieces) or real(model, pieces))
    write("a.csv", "text\nThe ﬁshes swim.\nCats don't sleep.\n")
    db.ingest(table)
    db.ingest(table, last, replace=True)
    assert len(parsed) == 1
    build(at_once := corpusdb.connect(db.path.with_name("at-once")))
    assert contents(db) == contents(at_once)


def test_a_new_last_row_is_an_append_and_an_edit_makes_spaces_stale(db, write):
    db.ingest(write("a.csv", "text,year\np q,1\np q,1\n"))
    db.count("s", stop_words="none")
    positions = db.kwic("p")["position"]
    assert db.ingest(write("a.csv", "text,year\np q,1\np q,1\np r,2\n"))["documents"] == [1]
    assert (texts(db), db.kwic("p")["position"][:2]) == (["p q", "p q", "p r"], positions)
    db.count("s", update=True)
    result = db.ingest(write("a.csv", "text,year\np q,1\nr r,1\np r,2\n"))
    assert "Updated in place" in result.notes[0]
    assert db.sql("SELECT is_stale FROM spaces")["is_stale"] == [True]


@pytest.mark.parametrize("is_old", [False, True])
def test_copied_renamed_and_edited_files(db, write, tmp_path, is_old):
    for name, text in dict(a="same", b="same", c=LONG.format("Frist."), d="last").items():
        write(f"one/{name}.txt", text)
    db.ingest(tmp_path / "one")
    db.metadata(set="code=upper(name)")
    if is_old:
        as_before_format_3(db)
    state = db.state
    assert db.ingest(shutil.copytree(tmp_path / "one", tmp_path / "copy"))["documents"] == [0]
    assert db.state == state
    (tmp_path / "one").rename(tmp_path / "two")
    write("two/c.txt", LONG.format("First."))
    db.ingest(tmp_path / "two")
    db.ingest(write("two/b.txt", "wholly new"))
    assert texts(db) == ["same", "wholly new", LONG.format("First."), "last"]
    assert db.sql("SELECT code FROM documents ORDER BY document")["code"] == ["A", "B", "C", "D"]


@pytest.mark.parametrize("is_old", [False, True])
def test_files_that_only_share_a_name_are_both_kept(db, write, monkeypatch, is_old):
    def ingest(year, text):
        monkeypatch.chdir(write(f"{year}/report.txt", text).parent)
        db.ingest("report.txt")

    ingest(2019, LONG.format("In 2019."))
    ingest(2020, "Profits rose in the spring. They fell in the autumn. Fin.")
    if is_old:
        as_before_format_3(db)
    ingest(2020, "Profits rose in the spring. They fell in the autumn. End.")
    db.ingest(upload := write("upload/report.txt", "One upload."))
    upload.unlink()
    db.ingest(write("next-upload/report.txt", "Another text."))
    assert [text[-5:] for text in texts(db)] == ["2019.", " End.", "load.", "text."]


def test_a_correction_from_before_format_3_outlasts_replace(db, write):
    db.ingest(path := write("a.csv", "text,year\np,1\nq,2\n"))
    db.metadata(set="year=if(year = 2, 20, year)")
    as_before_format_3(db)
    db.ingest(path, replace=True)
    assert db.sql("SELECT year FROM documents ORDER BY document")["year"] == [1, 20]


def test_a_mended_member_of_an_archive_takes_the_place_of_its_earlier_version(db, tmp_path):
    def packed(first):
        with zipfile.ZipFile(tmp_path / "texts.zip", "w") as archive:
            archive.writestr("a.txt", first)
            archive.writestr("b.txt", "naïve")
        return tmp_path / "texts.zip"

    db.ingest(packed("one"))
    with pytest.raises(InputError, match=r"a\.txt"):
        db.ingest(path := packed(b"caf\xe9"))
    db.ingest(path, encoding="cp1252")
    assert texts(db) == ["café", "naïve"]


def test_a_second_edition_in_another_folder_is_another_file(db, write):
    db.ingest(write("1818/novel.txt", LONG.format("Old.")))
    db.ingest(write("1831/novel.txt", LONG.format("New.")))
    assert len(texts(db)) == 2


def test_rows_that_are_there_are_skipped_unless_their_metadata_differs(db, write):
    db.ingest(pa.table({"text": ["p", "q", "q"], "year": [1, 1, 1]}))
    db.ingest(pa.table({"text": ["q", "q", "q", "p", "r"], "year": [1, 1, 1, 2, 1]}))
    assert texts(db) == ["p", "q", "q", "q", "p", "r"]
    db.ingest(write("export.csv", "text,year\nr,1\ns,1\n"))
    db.ingest(write("export.csv", "text,year\nr,1\ns,1\nt,1\n"))
    assert texts(db)[5:] == ["r", "s", "t"]


def test_a_line_that_two_files_share_counts_in_both(db, write):
    db.ingest(write("a.txt", "The union is strong.\nThank you."), document_per="line")
    db.ingest(write("b.txt", "The union is weaker now.\nThank you."), document_per="line")
    db.ingest(write("c.txt", "The union is strong.\nThank you.\nBye."), document_per="line")
    assert texts(db)[2:] == ["The union is weaker now.", "Thank you.", "Bye."]


def test_a_file_with_no_text_is_no_error_the_second_time_either(db, write, tmp_path):
    write("texts/a.txt", "owl")
    write("texts/b.png", b"\0")
    assert [db.ingest(tmp_path / "texts")["documents"] for _ in range(2)] == [[1], [0]]


def test_the_limit_on_a_line_follows_the_memory(write, tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "MIN_DOCUMENT_LIMIT", 1)
    monkeypatch.setattr(pipeline, "MEMORY_PER_DOCUMENT_BYTE", 1_000_000)
    path = write("a.txt", "owl " * 100)
    with pytest.raises(InputError, match=r"line 1: this line is longer than the limit.*--memory"):
        corpusdb.connect(tmp_path / "db", memory="300MB").ingest(path, document_per="line")
    assert corpusdb.connect(tmp_path / "db", memory="500MB").ingest(path)["tokens"] == [100]


def test_standard_input_is_not_counted_twice(db, cli):
    db.ingest(pa.table({"text": ["p q"]}))
    cli("ingest", db.path, "-", input="p q\n")
    assert texts(db) == ["p q"]


def test_replace_keeps_the_token_rule_and_says_what_went(db, write):
    one = write("one.txt", "well-known owls")
    db.ingest(one, write("two.txt", "two"), write("three.txt", "three"), token_pattern=r"\w+", language="en")
    db.annotate()
    assert "not given again: 2. `corpusdb undo` brings them back" in db.ingest(one, replace=True).notes[0]
    assert db.sql("SELECT lemma FROM tokens ORDER BY position")["lemma"] == ["well", "know", "owl"]
    assert db.ingest(one, replace=True, token_pattern="")["tokens"] == [2]


@pytest.mark.parametrize("is_packed", [False, True])
def test_bad_files_are_named_and_the_others_are_added(db, write, tmp_path, monkeypatch, is_packed):
    monkeypatch.setattr(pipeline, "MEMORY_PER_BATCH_BYTE", 200_000_000)  # so that a file is read in several pieces
    bad = {"b.jsonl": b'{"text": "half"}\n' * 9 + b'{"text": \n', "c.txt": b"\0\1\0\2" * 9, "e.txt": b"x" * 100_001}
    files = {"a.txt": "naïve".encode(), **bad, "d.txt": "café".encode("cp1252"), "f.png": b"\0", "g.txt": b"last"}
    given = tmp_path / ("texts.zip" if is_packed else "texts")
    with zipfile.ZipFile(tmp_path / "texts.zip", "w") as archive:
        for name, content in files.items():
            archive.write(write(f"texts/{name}", content), name)
    with pytest.raises(InputError) as raised:
        db.ingest(given)
    for cause in (
        "b.jsonl, line 10",
        "c.txt: this is a binary",
        "d.txt, line 1: the text is not valid",
        "e.txt: the token",
    ):
        assert cause in str(raised.value)
    assert texts(db) == ["naïve", "last"]
    with pytest.raises(InputError, match=r"b\.jsonl"):
        db.ingest(given, encoding="cp1252")
    assert texts(db) == ["naïve", "last", "café"]


@pytest.mark.parametrize("replace", [False, True])
def test_the_corpus_keeps_what_it_had_of_a_file_that_has_gone_bad(db, write, tmp_path, replace):
    db.ingest(write("texts/a.txt", "one"), write("texts/b.txt", "two"))
    write("texts/a.txt", "new")
    write("texts/b.txt", b"caf\xe9")
    with pytest.raises(InputError, match=r"b\.txt"):
        db.ingest(tmp_path / "texts", replace=replace)
    assert texts(db) == ["new", "two"]
    db.ingest(tmp_path / "texts", encoding="cp1252")
    assert texts(db) == ["new", "café"]
