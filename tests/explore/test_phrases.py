import random
from collections import Counter
from itertools import pairwise

import pytest
from scipy.stats import chi2_contingency

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.explore.phrases import phrase_positions, strong_phrases

NOUNS = ["mill", "barn", "tower", "wall", "ship", "dam", "fort", "hut"]
# Each line is written once for each noun.
LINES = {
    "blow up": ["The {} blew up.", "Men blew it up near a {}.", "We are blowing the {} up.", "Blow up that {}!"],
    "come to blows": ["At the {} they came to blows.", "By a {} we come to blows."],
    "blow one's mind": ["The {} blew his mind.", "A {} blows their mind."],
    "Kurtis Blow": ["Near the {} Kurtis Blow was."],
    None: ["It was a blow of a {}.", "What a blow, up by the {}!"],
}


@pytest.fixture(scope="module")
def blows(make_db):
    db = make_db([" ".join(line.format(noun) for lines in LINES.values() for line in lines) for noun in NOUNS])
    db.annotate()
    return db


def counts(table):
    return dict(zip(table["phrase"], table["frequency"], strict=True))


def test_phrases_are_counted_inflected_and_with_gaps_and_fragments_are_left_out(blows):
    rows = blows.phrases("blow")
    found = {row["phrase"]: (row["frequency"], row["kind"], row["gapped"]) for row in rows}
    assert rows[0]["phrase"] == "blow up" and found["blow up"] == (32, "phrasal verb", 50)
    assert found["come to blows"] == found["blow one's mind"] == (16, "idiom", 0)
    assert (rows[-1]["phrase"], rows[-1]["kind"]) == ("Kurtis Blow", "name")
    assert not {"to blows", "blow of", "a blow"} & found.keys()


def test_a_phrase_gives_the_lines_that_were_counted(blows):
    text = {row["position"]: row["match"] + " " + row["right"] for row in blows.kwic("blow")}
    with blows._search("blow", None, None, None, None) as hits:
        assert len(phrase_positions(hits, "blow one's mind")) == 16
        up = phrase_positions(hits, "BLEW  up")
        assert {text[at].split()[1].strip(".") for at in up} == {"up", "it", "the"}
        assert len(up) == 32 and ("blow up", up) in strong_phrases(hits)


def test_a_german_particle_is_found_at_the_end_of_its_clause(make_db):
    lines = ["Er kommt heute in {} an.", "Sie kamen gestern mit dem Zug in {} an, sagte er.", "Wir kommen an den {}."]
    lines.append("In {} darf er zu Wort kommen.")
    db = make_db([line.format(town) for line in lines for town in ("Ulm", "Hof", "Bonn")], language="de")
    found = counts(db.phrases("kommen", forms="kommen,kommt,kamen"))
    assert (found["ankommen"], found["zu Wort kommen"]) == (6, 3)


def test_a_german_adjective_keeps_its_ending(make_db):
    lines = ["Bei {} trank er, vollen Zügen zum Trotz.", "Nahe {} wich er, vollen Zügen voraus.", "Um {}: volle Züge!"]
    db = make_db([line.format(town) for line in lines for town in ("Ulm", "Hof", "Bonn", "Kiel")], language="de")
    db.annotate()
    assert counts(db.phrases("Zug"))["vollen Zügen"] == 12


def test_a_parse_finds_far_particles_and_drops_words_that_only_meet(tmp_path):
    sentences = [
        "blow/VERB/0/root the/DET/7/det old/ADJ/7/amod grey/ADJ/7/amod very/ADV/6/advmod ugly/ADJ/7/amod "
        "{}/NOUN/1/obj up/ADP/1/compound:prt",
        "{}/NOUN/2/nsubj give/VERB/0/root it/PRON/2/iobj blow/NOUN/2/obj today/NOUN/2/obl",
    ]
    text = ""
    for sentence in (each.format(noun) for each in sentences for noun in NOUNS):
        for number, (form, pos, head, relation) in enumerate((token.split("/") for token in sentence.split()), 1):
            text += f"{number}\t{form}\t{form}\t{pos}\t_\t_\t{head}\t{relation}\t_\t_\n"
        text += "\n"
    (tmp_path / "parsed.conllu").write_text(text)
    db = corpusdb.connect(tmp_path / "db")
    db.ingest(tmp_path / "parsed.conllu")
    found = counts(db.phrases("blow"))
    assert found["blow up"] == 8 and "blow today" not in found


def test_terms_are_counted_and_compared_as_a_plain_count_does(make_db):
    chance = random.Random(0)
    words = {year: [chance.choices([*NOUNS[: year - 1997], "the"], k=6) for _ in range(60)] for year in (2000, 2001)}
    db = make_db([{"text": " ".join(each) + ".", "year": year} for year in words for each in words[year]])
    old, new = (Counter(" ".join(pair) for each in words[year] for pair in pairwise(each)) for year in words)
    pairs = {term: count for term, count in counts(db.phrases()).items() if term.count(" ") == 1}
    assert pairs == {term: count for term, count in (old + new).items() if "the" not in term}
    rows = [row for row in db.phrases(where="year = 2001", reference_where="year = 2000") if row["phrase"] in pairs]
    assert {row["phrase"] for row in rows} == {term for term in pairs if new[term] > old[term]}
    for row in rows:
        a, b = new[row["phrase"]], old[row["phrase"]]
        test = chi2_contingency([[a, b], [420 - a, 420 - b]], correction=False, lambda_="log-likelihood")
        assert (row["reference_frequency"], row["score"]) == (b, pytest.approx(test.statistic, abs=0.01))


def test_a_fragment_of_a_term_is_left_out_and_a_name_is_marked(make_db):
    db = make_db([f"A {noun} has a steam engine room, in New York." for noun in NOUNS])
    assert [(row["phrase"], row["kind"]) for row in db.phrases()] == [
        ("steam engine room", "term"),
        ("New York", "name"),
    ]


@pytest.mark.parametrize("options", [{"target": "blow", "reference": "other"}, {"forms": "blow"}])
def test_an_option_that_would_do_nothing_is_refused(blows, options):
    with pytest.raises(CorpusdbError, match="target"):
        blows.phrases(**options)
