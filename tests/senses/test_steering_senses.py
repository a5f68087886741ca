from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest

import corpusdb
from corpusdb import CorpusdbError


def test_a_split_divides_one_sense_and_leaves_the_rest(db, saved, truth):
    db.senses("bank", senses=1, name="1=all")
    mine, odd = min(truth), max(truth)
    db.label("bank", [mine], sense="all")
    db.label("bank", [odd], sense="odd")
    assert set(db.senses("bank", split="ALL", senses=2)["sense"]) == {"all", "all-b", "odd"}
    with pytest.raises(CorpusdbError, match="--afresh"):
        db.senses("bank", senses=5)
    assert saved(db, "user") == {mine: "all", odd: "odd"}
    assert sum((sense == "all") == (truth[at] == truth[mine]) for at, sense in saved(db).items()) >= 88

    before = saved(db)
    db.senses("bank", split="all-b")
    changed = {(before[at], sense[:6]) for at, sense in saved(db).items() if sense != before[at]}
    assert changed == {("all-b", "all-b-")}
    db.undo()
    assert saved(db) == before


def test_a_query_labels_its_matches_but_keeps_other_corrections(db, saved):
    first, *others = [position + 1 for position in db.kwic("central bank")["position"]]
    db.label("bank", str(first), sense="mine")
    assert "keep the sense that a person gave them: 1" in db.label("bank", "central bank", sense="state").notes[2]
    assert saved(db, "user") == {first: "mine"} | dict.fromkeys(others, "state")
    db.label("bank", '"central" "bank"', sense="State", all=True)
    assert saved(db, "user") == dict.fromkeys([first, *others], "state")
    db.label("bank", "central bank", sense="", all=True)
    assert saved(db, "user") == {}


@pytest.mark.parametrize(
    ("choice", "options", "message"),
    [
        ("central bank", {}, "add --sense"),
        ("otters", {"sense": "x"}, "must include the target"),
        ("lines.csv", {"sense": "x"}, "in a column"),
        ("1", {"sense": "x"}, "not at position 1"),
        ("central bank", {"sense": "a\x1b"}, "cannot name a sense"),
    ],
)
def test_a_bad_choice_of_lines_is_refused(clustered_sample, saved, choice, options, message):
    db = clustered_sample
    with pytest.raises(CorpusdbError, match=message):
        db.label("bank", choice, **options)
    assert saved(db, "user") == {}


def test_a_line_is_labelled_only_if_it_is_as_it_was_shown(db, saved):
    line, other = db.review("bank", limit=2)
    with pytest.raises(CorpusdbError, match="text may have changed"):
        db.label("bank", pa.Table.from_pylist([other | {"position": line["position"]}]), sense="x")
    db.label("bank", pa.Table.from_pylist([line]), sense="x")
    assert saved(db, "user") == {line["position"]: "x"}


def test_writers_at_the_same_time_lose_no_label(db, saved, truth):
    positions = sorted(truth)[:2]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda at: corpusdb.connect(db.path).label("bank", [at], sense=f"s{at}"), positions))
    assert saved(db, "user") == {at: f"s{at}" for at in positions}


def test_review_pages_through_the_lines_least_certain_first(db):
    mine = db.review("bank", limit=1)["position"]
    db.label("bank", mine, sense="2")
    order = "SELECT position FROM instances WHERE {} ORDER BY origin = 'user', confidence, position"
    everything, river = (db.sql(order.format(test))["position"] for test in ("true", "sense = '2'"))
    assert db.review("bank", offset=90, limit=20)["position"] == everything[90:]
    assert db.review("bank", sense="2")["position"] == river
    assert everything[-1:] == mine


def test_reading_senses_never_finds_or_saves_any(clustered_sample):
    db = clustered_sample
    before = (db.path / "manifest.json").read_bytes()
    assert len(db.saved_senses("river")) == 0
    assert "no senses yet" in db.review("river").notes[0]
    money, _ = db.saved_senses("bank")
    assert [line["match"] for line in money["typical_lines"]] == ["bank"] * 3
    assert (db.path / "manifest.json").read_bytes() == before


def test_the_map_puts_lines_of_one_sense_together(clustered_sample, truth):
    points = clustered_sample.sense_map("bank", points=60).to_list()

    def nearest(point):
        others = (other for other in points if other is not point)
        return min(others, key=lambda other: abs(complex(other["x"] - point["x"], other["y"] - point["y"])))

    assert len(points) == 60
    assert sum(truth[nearest(point)["position"]] == truth[point["position"]] for point in points) >= 50


def test_forms_stay_with_the_senses_and_leave_searches_alone(db):
    rivers, both = len(db.kwic("river")), len(db.kwic("/river|water/"))
    db.senses("river", forms="river,water", senses=1)
    assert both > rivers
    assert (len(db.kwic("river")), len(db.kwic("river", sense="1")), len(db.review("river"))) == (rivers, both, both)


def test_senses_given_by_queries_are_added_to_the_clusters(db, saved):
    db.remove(target="bank")
    db.label("bank", "central bank", sense="state")
    db.label("bank", "bank of", sense="edge")
    db.senses("bank")
    db.tag("bank")
    assert set(saved(db).values()) == {"1", "2", "state", "edge"}


def test_stop_words_reach_the_clusters(make_db, saved):
    colours, places = ("red scarlet crimson ruby", "blue azure navy cobalt"), ("sea wave ship", "hill rock goat")
    lines = [(colour, place) for colour in colours for place in places] * 8
    db = make_db([f"{colour} and the zorp of a {place}" for colour, place in lines])
    for stopped, telling in [(colours, 1), (places, 0)]:
        db.senses("zorp", senses=2, stop_words=" ".join(stopped).split())
        senses = [sense for _, sense in sorted(saved(db).items())]
        assert len({(line[telling], sense) for line, sense in zip(lines, senses, strict=True)}) == 2


def test_lines_that_fit_no_sense_can_be_listed_and_labelled(make_db, invent):
    rare = [f"rworda rwordb rword{letter} zorp rwordc rwordd rworde." for letter in "xy"]
    db = make_db([text for text, _ in invent([1, 1], 150)] + rare)
    db.senses("zorp")
    outliers = db.review("zorp", outliers=True)
    assert [line["right"] for line in outliers] == ["rwordc rwordd rworde."] * 2
    db.label("zorp", outliers["position"], sense="rare")
    assert len(db.review("zorp", outliers=True)) == 0
