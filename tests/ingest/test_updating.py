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
from corpusdb.ingest.writing import save_table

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


def test_an_edited_file_moves_with_its_folder_however_short_it_is(db, write, tmp_path):
    db.ingest(write("old/a.txt", "The rivr fell."), write("old/b.txt", "Owls hunt."))
    (tmp_path / "old").rename(tmp_path / "new")
    db.ingest(write("new/a.txt", "The river fell.").parent)
    assert texts(db) == ["The river fell.", "Owls hunt."]


def test_an_edited_upload_in_chinese_is_recognised(db, write):
    text = "我们在河边散步。银行关门了。他说会下雨，所以我们留在家里。"
    db.ingest(first := write("one/a.txt", text + "错"), language="zh")
    first.unlink()
    db.ingest(write("two/a.txt", text + "对"))
    assert texts(db) == [text + "对"]


def test_a_renamed_file_gets_the_metadata_of_its_new_name(db, write):
    db.ingest(path := write("1990.txt", "owl"))
    db.metadata(from_name=r"(?P<year>\d{4})")
    db.ingest(path.rename(path.with_name("1991.txt")))
    assert db.sql("SELECT name, year FROM documents").to_list() == [{"name": "1991", "year": 1991}]


@pytest.mark.parametrize("name", ["novel (1).txt", "Copy of novel.txt", "1831/novel.txt"])
def test_an_edited_copy_beside_its_original_is_added_with_a_warning(db, write, caplog, name):
    db.ingest(write("texts/novel.txt", LONG.format("Old.")))
    write("texts/novel 2.txt", "A sequel with other words.")
    db.ingest(write(f"texts/{name}", LONG.format("New.")), db.path.with_name("texts"))
    assert len(texts(db)) == 3
    assert caplog.text.count("looks like another version of") == 1
    assert f"{name} looks like" in caplog.text


def test_a_file_that_is_renamed_and_edited_at_once_gets_the_warning_too(db, write, caplog):
    db.ingest(draft := write("draft.txt", LONG.format("Old.")))
    draft.unlink()
    db.ingest(write("final.txt", LONG.format("New.")))
    assert f"final.txt looks like another version of {draft}" in caplog.text


def test_a_row_that_was_skipped_comes_in_when_the_other_file_loses_it(db, write):
    db.ingest(write("a.csv", "text\np\nq\nr\n"))
    db.ingest(second := write("b.csv", "text\nq\nr\ns\n"))
    db.ingest(write("a.csv", "text\np\nr\n"), second)
    assert texts(db) == ["p", "r", "q", "s"]


def test_an_edited_key_is_followed(db, write, caplog):
    sample = '<lexelt item="owl-n"><instance id="1"><context>{} <head>owl</head></context></instance></lexelt>'
    path = write("a.xml", sample.format("an"))
    for sense in ("bird", "sage"):
        db.ingest(path, key=write("a.key", f"owl-n 1 {sense}"))
        assert db.sql("SELECT sense FROM instances")["sense"] == [sense]
    assert db.ingest(write("a.xml", sample.format("one")))["instances"] == [1]
    assert "without its --key" in caplog.text


def test_a_column_gets_its_type_once_the_cell_that_kept_it_as_text_is_mended(db, write):
    db.ingest(write("a.csv", "text,year\np,1849\nq,c. 1850\n"))
    db.ingest(write("a.csv", "text,year\np,1849\nq,1850\n"))
    assert db.sql("SELECT year FROM documents ORDER BY document")["year"] == [1849, 1850]


def test_a_sheet_given_with_ingest_feeds_earlier_rules_and_keeps_corrections(db, write):
    first = {"metadata": write("a.csv", "file,year\na,1901\n")}
    db.ingest(path := write("a.txt", "owl"), **first)
    db.metadata(set=["year=if(name = 'a', 1891, year)", "decade=year // 10 * 10"])
    db.ingest(path, **first)
    db.ingest(write("b.txt", "mouse"), metadata=write("b.csv", "file,year\nb,1955\n"))
    rows = db.sql("SELECT year, decade FROM documents ORDER BY document")
    assert (rows["year"], rows["decade"]) == ([1891, 1955], [1890, 1950])


def test_labels_on_either_version_stay_when_a_file_that_a_release_counted_twice_becomes_one(db, write, caplog):
    text = "My owl. Her owl. His owl."
    db.ingest(write("a.txt", text), path := write("new/a.txt", f"{text} More."))
    db.metadata(set="year=if(tokens = 9, 1990, NULL)")
    as_before_format_3(db)
    with db._store.write() as transaction:  # as if both had been read from one place
        files = transaction.manifest.corpora["main"].files
        rows = pq.read_table(transaction.root / files["sources"][0].path, columns=["path_sha256", "content_sha256"])
        files["sources"] = [transaction.save("sources", rows.set_column(0, "path_sha256", rows[0].take([1, 1])))]
        documents = pq.read_table(transaction.root / files["documents"][0].path)
        documents = documents.set_column(documents.column_names.index("source"), "source", [[str(path)] * 2])
        files["documents"] = [save_table(transaction, "documents", documents)]
    positions = db.kwic("owl")["position"]
    db.label("owl", pa.table({"position": [positions[hit] for hit in (0, 1, 2, 4, 5)], "sense": [*"abdcd"]}))
    db.ingest(path, replace=True)
    assert (len(texts(db)), db.sql("SELECT sense FROM instances ORDER BY position")["sense"]) == (1, [*"acd"])
    assert "changed or gone: 1." in caplog.text
    assert db.sql("SELECT year FROM documents")["year"] == [1990]
