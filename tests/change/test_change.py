import random
from functools import partial

import pytest
from scipy.stats import false_discovery_control

from corpusdb import CorpusdbError

TOPICS = {
    "farm": "barn cheese cat grain straw field",
    "desk": "screen keyboard click cable laptop cursor",
    "sea": "ship wave sail harbour anchor tide",
    "law": "judge court trial jury verdict appeal",
}
SIDES = {"where": "year >= 1930", "reference_where": "year < 1930"}


@pytest.fixture(scope="module")
def database(make_db, from_file):
    """From 1930 on, most mice are on desks. `gull` only becomes commoner, and `writ` is in two documents."""
    draw = random.Random(0)

    def sentence(topic, word):
        words = draw.choices(TOPICS[topic].split(), k=6)
        return " ".join([*words[:3], word, *words[3:]]).capitalize() + "."

    def text(year):
        uses = [("desk" if year >= 1930 and draw.random() < 0.8 else "farm", "mouse") for _ in range(2)]
        uses += [("sea", "gull")] * (5 if year >= 1930 else 1) + [("law", "writ")] * 3 * (year in (1900, 1959))
        uses += [(topic, topic) for topic in TOPICS]
        return " ".join(sentence(*use) for use in draw.sample(uses, len(uses)))

    rows = [
        {"year": year, "kind": "ab"[year % 2], "decade": year // 10, "text": text(year)} for year in range(1900, 1960)
    ]
    db = make_db([*rows, {"year": None, "kind": "a", "text": text(1901)}])
    uses = "".join(f"bank,{'river' if n < 6 else 'money'},{n},1,The bank by bank {n}.\n" for n in range(12))
    return from_file("uses.csv", "word,sense,n,occurrence,sentence\n" + uses, db=db, corpus="uses")


@pytest.fixture(scope="module")
def change(database):
    return partial(database.change, corpus="main")


@pytest.fixture(scope="module")
def ranked(change):
    return change(**SIDES)


def test_the_changed_word_leads_the_vocabulary_with_its_evidence(ranked):
    first, second = ranked.head(2)
    assert (first["word"], first["frequency"], first["reference_frequency"]) == ("mouse", 60, 60)
    assert first["change"] > 5 * second["change"]
    assert first["q_value"] < 1e-3
    assert set(first["gained"].split(", ")) < set(TOPICS["desk"].split())
    assert set(first["lost"].split(", ")) < set(TOPICS["farm"].split())
    assert ranked["q_value"] == pytest.approx(false_discovery_control(ranked["p_value"]))
    assert "missing: 1" in ranked.notes[1]


def test_a_change_must_hold_across_the_sampling_units(change, monkeypatch):
    monkeypatch.setattr("corpusdb.change.targets.sense_changes", lambda *_: {})
    for targets in (), ("mouse",):
        row = change(*targets, **SIDES, sampling_unit="decade")[0]
        assert (row["word"], row["chance_p_value"]) == ("mouse", pytest.approx(2 / 20, abs=0.06))


def test_a_word_that_only_became_commoner_has_not_changed(ranked):
    gull = next(row for row in ranked if row["word"] == "gull")
    assert (gull["frequency"], gull["reference_frequency"]) == (150, 30)
    assert abs(gull["change"]) < 0.05 < gull["q_value"]


def test_targets_get_senses_and_sentences_from_their_own_side(database, change):
    mouse, *others = change("gull", "mouse", "writ", "absent", **SIDES)
    rows = {row["word"]: row for row in others}
    assert mouse["word"] == "mouse" and mouse["p_value"] < 0.001 < rows["gull"]["p_value"]
    assert mouse["gained"].split(",")[0] in TOPICS["desk"] and "(0% → " in mouse["gained"]
    for column, where in zip(("gained_example", "lost_example"), SIDES.values(), strict=True):
        assert len(database.kwic(mouse[column].partition(".")[0], corpus="main", where=where))
    assert rows["writ"]["frequency"] == 3 and rows["writ"]["p_value"] is None
    assert mouse["change"] is None and rows["absent"]["p_value"] is None
    assert not len(database.sql("FROM labels WHERE corpus = 'main'"))


def test_the_period_of_a_change_is_named(change, monkeypatch):
    monkeypatch.setattr("corpusdb.change.targets.sense_changes", lambda *_: {})  # slow, and tested above
    rows = change("mouse", "law", by="year // 10 * 10")
    assert list(zip(rows["word"], rows["period"], strict=True)) == [("mouse", 1930), ("law", None)]


def test_a_labelled_target_stands_for_its_instances(change, ranked):
    (row,) = change("bank", corpus="uses", where="n >= 6", space="main.topic")
    assert (row["frequency"], row["reference_frequency"]) == (6, 6)
    assert row["gained"].startswith("money") and row["lost"].startswith("river")


def test_an_encoder_scores_the_top_again(change, ranked, tiny_model, monkeypatch):
    monkeypatch.setattr("corpusdb.change.presets.RESCORING_SAMPLE", 15)
    rows = change(**SIDES, encoder=tiny_model, rescore=2)
    assert (rows["word"], rows["counted_change"]) == (ranked["word"][:2], ranked["change"][:2])
    assert rows["counted_change"][0] != rows["change"][0] > rows["change"][1]


@pytest.mark.parametrize(
    ("targets", "options", "message"),
    [
        ((), {}, "Say what to compare"),
        ((), {"where": "year >= 1920", "reference_where": "year < 1930"}, "overlap. Documents on both sides: 10"),
        ((), {"where": "year > 2000"}, "no text"),
        ((), {"where": "year > 1957"}, "too few documents to test: one side has 2"),
        ((), SIDES | {"min_count": 999}, "No word occurs 999 times"),
        ((), {"by": "year"}, "needs a target"),
        (("mouse",), {"by": "kind"}, "needs periods"),
        (("absent",), SIDES, "too little of absent"),
    ],
)
def test_what_cannot_be_compared_is_explained(change, targets, options, message):
    with pytest.raises(CorpusdbError, match=message):
        change(*targets, **options)


def test_a_target_is_scored_among_words_that_are_also_names(make_db):
    """The shift of the other words is taken out, so their vectors must have the same dimensions as the target's."""
    draw = random.Random(0)
    words = " ".join(TOPICS.values()).split()

    def text(year):
        filler = " ".join(draw.choice([word, word.title()]) for word in draw.sample(words, len(words)))
        return f"{filler}. {TOPICS['desk' if year >= 1930 else 'farm']} mouse. {TOPICS['sea']} gull."

    db = make_db([{"year": year, "text": text(year)} for year in range(1910, 1950)])
    mouse, gull = db.change("gull", "mouse", **SIDES)
    assert (mouse["word"], gull["word"]) == ("mouse", "gull")
    assert mouse["p_value"] < 0.01 < gull["p_value"]
