"""Tagging from a dictionary, and auditing it, with an encoder whose answers can be worked out by eye."""

import shutil
from collections import Counter

import pyarrow as pa
import pytest
from toy_encoder import toy_encoder

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.dictionary import auditing

SHEET = """word,pos,sense,definition,example
bank,noun,money,a firm that keeps money,The banks made loans.
bank,noun,shore,the side of a river,
bank,noun,row,a row of screens,
bank,verb,tilt,to tip a plane,
bank note,noun,bill,paper money,
owl,noun,bird,a bird,
"""
USES = {
    "money": ["The bank made a loan."] * 12,
    "shore": ["The bank was all mud and water."] * 8,
    "bill": ["One bank note is cash."] * 2,
    "blood": ["The bank needs a donor of blood."] * 6,
    "name": ["Then Mr Bank sang."] * 4,
}
TRUTH = [sense for sense, texts in USES.items() for _ in texts]


@pytest.fixture(scope="module")
def original(make_db, tmp_path_factory):
    texts = [text for own in USES.values() for text in own]
    db = make_db([{"text": text, "year": 1900 + number} for number, text in enumerate(texts)], language="en")
    (sheet := tmp_path_factory.mktemp("sheet") / "d.csv").write_text(SHEET)
    db.import_dictionary(sheet, name="d")
    return db


@pytest.fixture
def db(original, tmp_path):
    return corpusdb.connect(shutil.copytree(original.path, tmp_path / "db"))


@pytest.fixture(autouse=True)
def encoder():
    with toy_encoder() as encoder:
        yield encoder


def senses_of(db, **options):
    return db.kwic("bank", **options)["sense"]


def test_tags_are_the_dictionarys_senses_and_corrections_improve_them(db, make_db):
    db.tag("bank", dictionary="d")
    assert senses_of(db)[:22] == TRUTH[:22]
    assert db.sql("FROM entries WHERE sense = 'bill'")["definition"] == ["bank note: paper money"]
    positions = db.kwic("bank")["position"]
    db.label("bank", positions[22:25], sense="blood")
    db.label("bank", positions[:1], sense="row")
    db.senses("bank", name={"shore": "edge"})
    db.tag("bank")
    assert senses_of(db)[:28] == ["row", *["money"] * 11, *["edge"] * 8, *TRUTH[20:28]]

    make_db([{"text": "A bank of the river.", "year": 2000}], db=db)
    assert "edge" in db.senses("bank")["sense"]
    assert senses_of(db, where="year = 2000") == ["edge"]
    (own,) = db.audit("bank", dictionary="d", where="year BETWEEN 1925 AND 1927")  # the labels lie outside
    assert (own["sense"], own["status"], own["instances"]) == ("blood", "unrecorded", 3)


def test_earlier_labels_stay_and_take_no_other_lines(db, caplog):
    db.label("bank", db.kwic("bank")["position"][:5], sense="finance")
    db.tag("bank", dictionary="d")
    assert senses_of(db)[:12] == ["finance"] * 5 + ["money"] * 7
    assert "--merge" in caplog.text


def test_a_part_of_speech_outweighs_the_context(db, tmp_path):
    (file := tmp_path / "t.vrt").write_text("<s>\nThey\tPRON\nbank\tVERB\nmoney\tNOUN\n</s>\n")
    db.ingest(file, corpus="tagged", columns="word,pos")
    assert db.tag("bank", dictionary="d", corpus="tagged")["sense"] == ["tilt"]


def test_senses_show_their_nearest_definition_or_none(db):
    db.label("bank", _frame(db.kwic("bank")["position"]))
    table = db.senses("bank", dictionary="d")
    assert dict(zip(table["sense"], table["definition"], strict=True)) == {
        "my money": "a firm that keeps money",
        "my shore": "the side of a river",
        "my bill": "bank note: paper money",
        "my blood": None,
        "my name": None,
    }


def _frame(positions, prefix="my "):
    return pa.table({"position": positions, "sense": [prefix + sense for sense in TRUTH]})


def test_an_audit(db):
    steps, table = len(db.history()), db.audit(dictionary="d")
    found = {row["sense"]: row for row in table if row["word"] == "bank"}
    assert [(sense, row["status"], row["instances"]) for sense, row in found.items()] == [
        ("unrecorded 1", "unrecorded", 6),
        ("money", "attested", 12),
        ("shore", "attested", 8),
        ("row", "unattested", 0),
        ("tilt", "unattested", 0),
        ("bill", "attested", 2),
    ]
    shore, gap = found["shore"], found["unrecorded 1"]
    assert (
        0 == found["row"]["low"] < shore["low"] < shore["share"] == pytest.approx(100 * 8 / 28) and shore["high"] > 40
    )
    assert (shore["first_date"], shore["last_date"], shore["example"]) == ("1912", "1919", USES["shore"][0])
    assert gap["positions"] == db.kwic("bank")["position"][22:28]
    assert "donor" in gap["lines"][0]
    assert {row["word"]: row["instances"] for row in table if row["sense"] is None}["loan"] == 12
    assert len(db.history()) == steps

    early = db.audit("bank", dictionary="d", where="year < 1915")
    assert dict(zip(early["sense"], early["instances"], strict=True)) == {"money": 12, "shore": 3}
    assert any("no sense can be called unattested" in note for note in early.notes)
    sampled = db.audit("bank", dictionary="d", where="year < 1920", sample=10)
    assert (sum(sampled["instances"]), sum(sampled["frequency"])) == (10, 20)


def test_uses_like_those_that_a_person_gave_a_sense_are_no_gap(db):
    db.tag("bank", dictionary="d")
    db.label("bank", db.kwic("bank")["position"][22:24], sense="row")
    found = {row["sense"]: row["instances"] for row in db.audit("bank", dictionary="d")}
    assert found["row"] == 6 and "unrecorded 1" not in found


def test_an_inflected_form_may_be_a_headword_or_part_of_one(make_db, tmp_path):
    db = make_db(["A bank needs blood."] * 2 + ["The banks need blood."] * 6, language="en")
    db.annotate()
    confidences = []
    for name, more in (("small", ""), ("large", "banks,the rich\n")):
        (tmp_path / "d.csv").write_text("word,definition\nbank,a river\n" + more)
        db.import_dictionary(tmp_path / "d.csv", name=name)
        confidences.append(db.audit("bank", dictionary=name)["confidence"][0])
    assert confidences[0] > 0.9 and confidences[1] == pytest.approx(confidences[0] * 2 / 8)
    (tmp_path / "d.csv").write_text("word,sense,definition\nbank,shore,a river\nthe banks,stores,blood\n")
    db.import_dictionary(tmp_path / "d.csv", name="idioms")
    assert sorted(db.tag("bank", dictionary="idioms")["sense"]) == ["shore"] * 2 + ["stores"] * 6


def test_an_audit_that_is_stopped_goes_on_where_it_was(db, make_db, monkeypatch):
    make_db([{"text": "An owl.", "year": 1}], db=db)
    audited, findings = Counter(), auditing.findings

    def stopping(dictionary, sample, *others):
        audited[sample.labelling.hits.name] += 1
        if audited.total() == 2:
            raise KeyboardInterrupt
        return findings(dictionary, sample, *others)

    monkeypatch.setattr(auditing, "WORDS_AT_ONCE", 1)
    monkeypatch.setattr(auditing, "findings", stopping)
    with pytest.raises(KeyboardInterrupt):
        db.audit("bank", "owl", dictionary="d")
    assert set(db.audit("bank", "owl", dictionary="d")["word"]) == {"bank", "owl"}
    assert audited == {"bank": 1, "owl": 2}


def test_an_audit_on_a_cluster(db):
    distributed = pytest.importorskip("distributed")
    options = {"processes": False, "protocol": "tcp", "n_workers": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with distributed.LocalCluster(**options) as cluster:
        table = db.audit("bank", dictionary="d", cluster=cluster.scheduler_address)
    assert table["instances"] == [6, 12, 8, 0, 0, 2]


def test_disambiguate_scores_the_definitions_alone(db, tmp_path):
    db.label("bank", _frame(db.kwic("bank")["position"], "")[:28])
    (row,) = db.disambiguate(dictionary="d", key=tmp_path / "key")
    assert (row["instances"], row["accuracy"], row["first_sense"]) == pytest.approx((28, 2200 / 28, 1200 / 28))
    assert (tmp_path / "key").read_text().split()[1::2][:22] == TRUTH[:22]


def test_tagging_from_another_corpus(db, make_db):
    db.label("bank", _frame(db.kwic("bank")["position"]))
    make_db(["The bank gave a loan.", "The bank was wet mud and water."], db=db, corpus="new")
    db.tag("bank", corpus="new", from_="main", vectors="c1")
    assert senses_of(db, corpus="new") == ["my money", "my shore"]
    with pytest.raises(CorpusdbError, match="no labels or clusters"):
        db.tag("loan", corpus="new", from_="main")


@pytest.mark.parametrize(
    ("command", "target", "options", "message"),
    [
        ("tag", "mud", {}, "no entry for 'mud'"),
        ("tag", "bank", {"encoder": "google-bert/bert-base-uncased"}, "not trained to read definitions"),
        ("tag", "bank", {"vectors": "c1"}, "no use"),
        ("tag", "bank", {"from_": "main"}, "not both"),
        ("audit", "zebra", {}, "Check the spelling"),
        ("disambiguate", "bank", {"seeds": 3}, "--seeds has no use"),
        ("disambiguate", "bank", {}, "no sense labels"),
    ],
)
def test_refusals(original, command, target, options, message):
    with pytest.raises(CorpusdbError, match=message):
        getattr(original, command)(target, dictionary="d", **options)
