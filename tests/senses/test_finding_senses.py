import json
from collections import Counter

import pytest
from typer.testing import CliRunner

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.cli.app import app
from corpusdb.senses import labelling


def sizes(table):
    return {row["sense"]: row["instances"] for row in table}


def test_the_two_senses_of_the_sample_are_found_and_described(db, truth, saved):
    money, river = table = db.senses("Bank", afresh=True)
    assert sizes(table) == Counter(saved(db).values())
    assert money["share"] == pytest.approx(100 * money["instances"] / 96)
    agreeing = sum({"1": "money", "2": "river"}[sense] == truth[position] for position, sense in saved(db).items())
    assert agreeing >= 90  # one cluster for all would get 53
    assert "money" in money["words"] and "money" not in river["words"]
    assert "water" in river["words"] and "water" not in money["words"]
    for sense in table:
        assert not {"the", "bank", "."} & set(sense["words"])
        assert len(set(sense["typical"])) == 3
        assert all("[bank]" in line and any(word in line for word in sense["words"]) for line in sense["typical"])


def test_saved_senses_are_shown_without_a_write_and_found_again_exactly(db):
    manifest = (db.path / "manifest.json").read_bytes()
    shown = db.senses("bank").to_list()
    assert (db.path / "manifest.json").read_bytes() == manifest
    assert db.senses("bank", senses=2, afresh=True).to_list() == shown


def test_a_chosen_number_of_senses_stays(db):
    assert len(db.senses("bank", senses=4)) == len(db.senses("bank")) == 4


def test_shares_by_a_column_equal_a_join_and_include_zeros(clustered_sample):
    db = clustered_sample
    joined = Counter(
        (row["name"], row["sense"])
        for row in db.sql("SELECT name, sense FROM instances JOIN documents USING (document)")
    )
    rows = db.senses("bank", by="NAME").to_list()
    assert len(rows) == 12 * 2
    for row in rows:
        total = joined[row["name"], "1"] + joined[row["name"], "2"]
        assert row["instances"] == joined[row["name"], row["sense"]]
        assert row["share"] == pytest.approx(100 * row["instances"] / total)
        assert 0 <= row["low"] <= row["share"] <= row["high"] <= 100 and row["high"] - row["low"] > 20


def test_where_shows_part_of_the_saved_senses(clustered_sample, saved):
    db = clustered_sample
    before = saved(db)
    assert sum(db.senses("bank", where="name = 'otters'")["instances"]) == 7
    assert saved(db) == before


def test_senses_named_in_a_subcorpus_spread_to_the_rest(db, truth, saved):
    db.remove(target="bank")
    db.senses("bank", where="name < 'o'", senses=2)
    part = saved(db)
    assert 0 < len(part) < 96
    names = {sense: Counter(truth[at] for at in part if part[at] == sense).most_common(1)[0][0] for sense in "12"}
    db.senses("bank", name=names)
    assert sum(sense == truth[at] for at, sense in saved(db).items()) >= 86


@pytest.mark.parametrize(("target", "count"), [("central bank", 3), ('"bank" "of"', 3), ("/otters?/", 4), ("eels", 1)])
def test_phrases_queries_and_rare_words_are_targets(db, target, count):
    found = sizes(db.senses(target))
    assert sum(found.values()) == len(db.kwic(target)) == count
    assert len(db.kwic(target, sense="1")) == found["1"]


def test_names_reach_sql_and_search_and_survive(db, saved):
    before = sizes(db.senses("bank"))
    named = {"money": before["1"], 'it\'s "wet"': before["2"]}
    for _ in range(2):
        assert sizes(db.senses("bank", name=["1=money", '2=it\'s "wet"'])) == named
    assert sizes(db.senses("bank")) == Counter(saved(db).values()) == named
    assert len(db.kwic("bank", sense="money")) == before["1"]
    with pytest.raises(CorpusdbError, match="--afresh"):
        db.senses("bank", senses=3)
    assert Counter(saved(db).values()) == named


def test_senses_swap_names_and_merge(db):
    four = sizes(db.senses("bank", senses=4))
    assert sizes(db.senses("bank", name={"1": "2", "2": "1"})) == four | {"1": four["2"], "2": four["1"]}
    assert sizes(db.senses("bank", merge="3,4")) == {"1": four["2"], "2": four["1"], "3": four["3"] + four["4"]}
    assert sizes(db.senses("bank", name={"1": "all", "2": "All", "3": "all"})) == {"all": 96}


def test_names_survive_an_append_and_cover_the_new_text(db, make_db, saved):
    db.senses("bank", name={"1": "money", "2": "river"})
    before = saved(db)
    make_db(["Reeds and willows grow in the mud of the bank, beside the water of the river."], db=db)
    db.senses("bank")
    after = saved(db)
    assert after == before | {max(after): "river"}


def test_labels_from_files_are_shown_and_keep_their_names(tmp_path, request, saved):
    db = corpusdb.connect(tmp_path / "db")
    db.ingest(request.config.rootpath / "examples" / "labelled.csv")
    given = saved(db)
    assert sizes(db.senses("plant")) == {"living": 20, "factory": 20}
    assert set(sizes(db.senses("plant", senses=3))) == {"1", "2", "3"}
    with pytest.raises(CorpusdbError, match="came with the corpus"):
        db.senses("plant", name="living=green")
    assert saved(db) == given


def test_a_busy_database_shows_senses_but_refuses_names(db, caplog):
    with db._store.write():
        assert sum(db.senses("river")["instances"]) == len(db.kwic("river"))
        with pytest.raises(CorpusdbError, match="Another process"):
            db.senses("bank", name="1=money")
    assert "not saved" in caplog.text


def test_a_name_given_meanwhile_is_not_overwritten(db, saved):
    with labelling.open_labelling(db._store, "bank", None, None, ()) as slow:
        slow.put("user", [min(saved(db))], ["late"])
        db.senses("bank", name="1=money")
        with pytest.raises(CorpusdbError, match="meanwhile"):
            slow.save()
    assert set(saved(db).values()) == {"money", "2"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "tokens > 1000"}, "no occurrence"),
        ({"by": "year"}, "no metadata column 'year'"),
        ({"by": "name", "lines": 5}, "--by or --lines"),
        ({"senses": 0}, "1 or more"),
        ({"senses": 51}, "50 at most"),
        ({"space": "nowhere"}, "no space"),
        ({"name": "7=x"}, "Choose from: 1, 2"),
        ({"name": "river"}, "SENSE=NAME"),
        ({"name": "1= "}, "cannot name a sense"),
        ({"merge": "1"}, "two senses"),
        ({"export": "lines.xlsx"}, r"\.csv"),
    ],
)
def test_bad_options_name_their_cause_and_change_nothing(clustered_sample, options, message):
    db = clustered_sample
    before = (db.path / "manifest.json").read_bytes()
    with pytest.raises(CorpusdbError, match=message):
        db.senses("bank", **options)
    assert (db.path / "manifest.json").read_bytes() == before


def test_too_many_occurrences_are_refused(clustered_sample, monkeypatch):
    db = clustered_sample
    monkeypatch.setattr(labelling, "MAX_OCCURRENCES", 95)
    with pytest.raises(CorpusdbError, match="--where"):
        db.senses("bank")


def test_the_command_prints_one_row_per_sense_as_json(clustered_sample):
    printed = CliRunner().invoke(app, ["senses", str(clustered_sample.path), "bank", "--format", "json"]).stdout
    assert json.loads(printed) == clustered_sample.senses("bank").to_list()
