import pyarrow as pa
import pytest

import corpusdb
from corpusdb.store.saved_vectors import load_cached, save_cached

LINES = """SELECT sense, string_agg(form, ' ' ORDER BY tokens.position) AS words, any_value(name) AS name
    FROM instances JOIN documents USING (document)
    JOIN tokens ON tokens.position BETWEEN instances.position - 1 AND instances.position + length - 1
    GROUP BY instances.position, sense ORDER BY sense"""


def lines(db):
    return [tuple(row.values()) for row in db.sql(LINES)]


@pytest.fixture
def texts(tmp_path):
    folder = tmp_path / "texts"
    folder.mkdir()
    for name, text in dict(b="A well-fed owl, one owl.", c="the owl saw us", d="an owl", e="an owl").items():
        (folder / f"{name}.txt").write_text(text)
    return folder


@pytest.fixture
def db(texts):
    db = corpusdb.connect(texts.with_name("db"))
    db.ingest(texts)
    return db


def label(db, senses):
    """Label hits of `owl`, given by their number."""
    positions, sheet = db.kwic("owl")["position"], db.path.with_name("labels.csv")
    sheet.write_text("position,sense\n" + "".join(f"{positions[hit]},{sense}\n" for hit, sense in senses.items()))
    db.label("owl", sheet)


def test_labels_follow_unchanged_text_and_the_others_are_counted(db, texts, caplog):
    label(db, {1: "second", 2: "edited", 4: "twin"})
    (texts / "a.txt").write_text("an owl")
    (texts / "b.txt").rename(texts / "z.txt")
    (texts / "c.txt").write_text("the owl was us")  # the same letters
    db.ingest(texts, replace=True, token_pattern=r"\w+|\S")
    assert lines(db) == [("second", "one owl", "z"), ("twin", "an owl", "e")]
    assert "'owl' that could not be kept, as their sentence has changed or gone: 1" in caplog.text
    db.undo()
    assert [line[:2] for line in lines(db)] == [("edited", "the owl"), ("second", "one owl"), ("twin", "an owl")]


@pytest.mark.parametrize("options", [{}, {"replace": True}, {"replace": True, "document_per": "paragraph"}])
def test_a_label_stays_on_its_own_copy_of_an_unchanged_sentence(db, texts, options):
    (texts / "b.txt").write_text("Frist.\n\nAn owl. Second. An owl. Third. An owl.")
    db.ingest(texts)
    label(db, {1: "middle", 3: "later"})
    (texts / "b.txt").write_text("First. An owl. An owl.\n\nAn owl. Second. An owl. Third.")
    db.ingest(texts, **options)
    found = dict(db.sql("SELECT position, sense FROM instances").to_pandas().itertuples(index=False))
    assert [found.get(position) for position in db.kwic("owl")["position"][:5]] == [None, None, None, "middle", "later"]


@pytest.mark.parametrize(("before", "after"), [("file", "line"), ("line", "file"), ("line", "paragraph")])
def test_a_label_stays_when_its_file_is_edited_elsewhere_and_cut_differently(db, texts, before, after):
    text = "{}.\n\nWe saw\nan old owl there. Then. We saw\nan old owl there. Last. We heard\nan owl{}."
    (texts / "b.txt").write_text(text.format("Frist", ""))
    db.ingest(texts / "b.txt", replace=True, document_per=before)
    label(db, {1: "second", 2: "edited"})
    (texts / "b.txt").write_text(text.format("First, and now a good deal longer", " hoot"))
    db.ingest(texts / "b.txt", replace=True, document_per=after)
    assert db.sql("SELECT position FROM instances")["position"] == db.kwic("owl")["position"][1:2]


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.csv", "text,year\nan owl,1\nan owl,2\n", "text,year\nan owl,2\nan owl,1\n"),
        ("a.txt", "One.\nAn owl.\nTwo.", "An owl.\nOne.\nAn owl.\nTwo."),
    ],
)
def test_a_label_stays_on_its_own_copy_of_a_row_or_line(db, texts, name, before, after):
    (texts / name).write_text(before)
    db.ingest(texts / name, replace=True, document_per="line")
    label(db, {0: "mine"})
    (texts / name).write_text(after)
    db.ingest(texts / name, document_per="line")
    assert db.sql("SELECT position FROM instances")["position"] == db.kwic("owl")["position"][1:]


def test_a_label_stays_when_its_sentence_is_cut_into_lines(db, texts):
    (texts / "b.txt").write_text("We saw\nan old owl there.")
    db.ingest(texts)
    label(db, {0: "bird"})
    db.ingest(texts, replace=True, document_per="line")
    assert lines(db) == [("bird", "old owl", "b:2")]


def test_saved_vectors_follow_the_documents_that_have_not_changed(db, texts):
    before = db.kwic("owl")["position"]
    with db._store.read() as session:
        save_cached(db._store, session, "main", "key", pa.table({"position": before, "hit": range(5)}))
    (texts / "c.txt").write_text("an old owl")
    db.ingest(texts)
    after = db.kwic("owl")["position"]
    with db._store.read() as session:
        saved = load_cached(session, "main", "key", pa.array(after)).to_pydict()
    assert saved == {"position": after[:2] + after[3:], "hit": [0, 1, 3, 4]}


def test_labels_that_came_with_files_are_neither_lost_nor_doubled(texts):
    db = corpusdb.connect(texts.with_name("db"))
    first, second = texts / "first.csv", texts / "second.csv"
    first.write_text("sentence,word,sense\nmy owl,owl,mine\nher owl,owl,hers\n")
    second.write_text("sentence,word,sense\nhis owl,owl,his\n")
    db.ingest(first, second)
    first.write_text("sentence,word,sense\nour owl,owl,ours\nmy owl,owl,corrected\n")
    db.ingest(first)
    assert [line[:2] for line in lines(db)] == [("corrected", "my owl"), ("his", "his owl"), ("ours", "our owl")]
