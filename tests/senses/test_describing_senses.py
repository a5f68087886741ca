import json
from xml.etree import ElementTree

import pytest

import corpusdb
from corpusdb import CorpusdbError

TEI = {"": "http://www.tei-c.org/ns/1.0"}
HOSTILE = "<b>R&D</b> *now*"
GOOD = ["One old owl sat in a barn and watched the mice below.", "An owl can see a long way on a very dark night."]
POOR = {
    "fragment": "the owl sat on a branch of a tall tree near the farm and",
    "short": "An owl hooted.",
    "pronouns": "He gave them his owl because she had asked him for this one.",
    "opener": "In addition, an owl will often hunt by day in the far north.",
    "noise": "One owl (see www.example.org) has a nest in the wall of a mill.",
    "quotation": 'A farmer said, "No owl has come to the fields for many years.',
    "gap": "The largest owl has wings of about in width and eats hares.",
}


@pytest.fixture(scope="module")
def owls(make_db):
    texts = [
        *POOR.values(),
        *GOOD,
        GOOD[0].replace("mice", "rats"),
        "A night owl is a person who likes to stay up late.",
    ]
    rows = [{"text": text, "Author": HOSTILE, "title": f"T{at}", "year": 1900 + at} for at, text in enumerate(texts)]
    db = make_db([row | {"date": "2020-01-01" if row is rows[0] else None} for row in rows])
    db.label("owl", "owl", sense="bird")
    db.label("owl", "night owl", sense=HOSTILE, all=True)
    return db


def test_examples_are_whole_plain_sentences_first_and_never_near_duplicates(owls):
    rows = owls.examples("owl", sense="Bird")
    assert (set(rows["sentence"][:2]), set(rows["sentence"][2:])) == (set(GOOD), set(POOR.values()))
    assert max(rows["score"][2:]) < 0.6 * min(rows["score"][:2])
    assert dict(zip(rows["sentence"], rows["source"], strict=True))[GOOD[0]] == f"{HOSTILE}: T7 (1907)"


def test_a_definite_phrase_that_needs_earlier_text_lowers_an_example(make_db):
    texts = [f"An owl will sit for an hour on the top {word} a tall pine." for word in ("of", "by")]
    [explained], [bare] = (make_db([text]).examples("owl")["score"] for text in texts)
    assert bare == pytest.approx(0.8 * explained, abs=1e-3)


def test_a_word_with_no_senses_has_examples_too(owls):
    assert [(row["sense"], row["sentence"]) for row in owls.examples("dark")] == [(None, GOOD[1])]


def test_an_entry_says_the_same_in_every_format_and_text_stays_text(owls, tmp_path):
    for ending in ("json", "xml", "md"):
        owls.entry("owl", output=tmp_path / f"owl.{ending}", examples=2)
    bird, person = owls.entry("owl")
    assert (bird["instances"], bird["first_date"], bird["last_date"]) == (10, "1900", "1909")
    (written,) = json.loads((tmp_path / "owl.json").read_text(encoding="utf-8"))["entries"]
    assert {example["text"] for example in written["senses"][0]["examples"]} == set(GOOD)
    assert (person["sense"], person["share"], "sat" in bird["collocates"]) == (HOSTILE, pytest.approx(100 / 11), True)

    entry = ElementTree.parse(tmp_path / "owl.xml").find("text/body/entry", TEI)
    assert entry.findtext("form[@type='lemma']/orth", namespaces=TEI) == "owl"
    assert {quote.text for quote in entry.iterfind("sense[@n='1']/cit[@type='example']/quote", TEI)} == set(GOOD)
    assert {author.text for author in entry.iterfind(".//author", TEI)} == {HOSTILE}

    markdown = (tmp_path / "owl.md").read_text(encoding="utf-8")
    assert f"> {GOOD[0]}" in markdown and "1900 to 1909" in markdown
    assert r"## 2. \<b\>R\&D\</b\> \*now\*" in markdown and "<b>" not in markdown


@pytest.mark.parametrize(("options", "message"), [({"output": "owl.docx"}, "TEI"), ({"date": "day"}, "no metadata")])
def test_an_entry_with_bad_options_is_refused(owls, options, message):
    with pytest.raises(CorpusdbError, match=message):
        owls.entry("owl", **options)


def test_patterns_come_from_word_order_and_typical_lines_differ(make_db):
    towns = [f"In {year} the mayor of {town} ran for a second term" for year, town in enumerate(["Ely", "Rye", "Ayr"])]
    others = ["Smith ran for governor and lost", "Jones never ran for office again"]
    db = make_db([*towns, *others, *(f"The river ran dry, said {name}" for name in "ABC"), "It ran, for once"])
    db.label("ran", "ran", sense="flow")
    db.label("ran", "ran for", sense="stand", all=True)
    stand, flow = db.saved_senses("ran")
    assert (stand["patterns"], stand["pattern_shares"]) == (["ran + for"], [100])
    assert (flow["patterns"], flow["pattern_shares"]) == (["The river + ran"], [75])
    assert sorted(line["left"][:2] for line in stand["typical_lines"]) == ["In", "Jo", "Sm"]


def test_patterns_come_from_a_parse(tmp_path):
    def sentence(*tokens):
        rows = (token.split() for token in tokens)
        return "".join(f"{at}\t{r[0]}\t{r[1]}\t{r[2]}\t_\t_\t{r[3]}\t{r[4]}\t_\t_\n" for at, r in enumerate(rows, 1))

    manage = [sentence("Runs run VERB 0 root", f"{w} {w} NOUN 1 obj") for w in ("shops", "inns", "mills")]
    stand = [
        sentence("Ran run VERB 0 root", f"{w} {w} ADV 1 advmod", "for for ADP 4 case", "mayor mayor NOUN 1 obl")
        for w in ("once", "twice", "again", "late")
    ]
    (tmp_path / "run.conllu").write_text("\n".join(manage + stand))
    db = corpusdb.connect(tmp_path / "db")
    db.ingest(tmp_path / "run.conllu")
    db.label("run", "runs", sense="manage")
    db.label("run", "ran", sense="stand")
    senses = db.saved_senses("run")
    assert (senses["patterns"], senses["pos"]) == ([["run + for"], ["run + object"]], ["VERB", "VERB"])


def test_stability_follows_a_name_but_not_a_merger(db):
    money, river = db.senses("bank")["stability"]
    assert min(money, river) > 0.7
    assert db.senses("bank", name="1=money")["stability"] == [money, river]
    assert db.senses("bank", merge="money,2")["stability"] == [None]


def test_an_encoder_gives_substitutes_that_are_kept_through_naming(db, tiny_model, monkeypatch):
    found = db.senses("bank", encoder=tiny_model, senses=2)
    assert all(words and "bank" not in words for words in found["substitutes"])
    monkeypatch.delattr("corpusdb.substitution.masked.MaskedModel.shared_substitutes")  # asking again would fail
    assert db.senses("bank", encoder=tiny_model, name="1=money")["substitutes"] == found["substitutes"]
    assert db.entry("bank")["near_synonyms"] == found["substitutes"]
