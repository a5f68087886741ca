import math
from collections import Counter

import naive
import numpy as np
import pyarrow as pa
import pytest
from corpora.parsed import as_conllu
from hypothesis import given, settings, strategies as st

from corpusdb import CorpusdbError
from corpusdb.counts import dependencies
from corpusdb.store.sql import Sql, SqlOptions, sql_text

FORMS = ["tea", "was", "made", "by", "ann", "in", "pots", "."]
TAGS = ["NOUN", "AUX", "VERB", "ADP", "PROPN", "ADP", "NOUN", "PUNCT"]
SPACY = [3, 3, 0, 3, 4, 3, 6, 3], ["nsubjpass", "auxpass", "ROOT", "agent", "pobj", "prep", "pobj", "punct"]
UD = [3, 3, 0, 5, 3, 7, 3, 3], ["nsubj:pass", "aux:pass", "root", "case", "obl:agent", "case", "obl", "punct"]
LABELS = ["nsubj", "prep", "pobj", "pcomp", "agent", "dative", "case", "obl", "obl:agent", "nmod", "nmod:poss", "punct"]
LABELS += ["fixed", "prep", "pobj", "case"]


@st.composite
def trees(draw):
    size = draw(st.integers(1, 7))
    order = draw(st.permutations(range(1, size + 1)))
    heads = {node: draw(st.sampled_from(order[:rank] or [0])) for rank, node in enumerate(order)}
    token = st.tuples(st.sampled_from(["p", "q", "to", "'s", "7"]), st.sampled_from(["NOUN", "VERB"]))
    return [(*draw(token), heads[at], draw(st.sampled_from(LABELS))) for at in range(1, size + 1)]


def arcs_of(tree):
    """The collapsed arcs, token by token."""
    attached = {at: (token[2] - 1, token[3]) for at, token in enumerate(tree) if token[2]}
    words = [token[0] for token in tree]

    def children(head, label):
        return [at for at in attached if attached[at] == (head, label)]

    def markers(noun):
        cases = [at for at in children(noun, "case") if words[at] != "'s"]
        return sorted(at for first in cases for at in (first, *children(first, "fixed")))

    arcs = []
    for at, (head, label) in attached.items():
        if label in ("pobj", "pcomp"):
            governor, link = attached.get(head, (head, None))
            name = [head, head + 1] if head + 1 in children(head, "pcomp") and children(head, "pobj") else [head]
            if governor == head - 1 and attached.get(governor, "  ")[1] in ("prep", "agent", "dative"):
                name, governor = [governor, *name], attached[governor][0]
            if link in ("prep", "agent", "dative") and at not in name:
                arcs.append(
                    (governor, "agent" if link == "agent" else "_".join(["prep", *(words[n] for n in name)]), at)
                )
        elif label == "obl:agent":
            arcs.append((head, "agent", at))
        elif markers(at) and label in ("obl", "nmod"):
            arcs.append((head, "_".join(["prep", *(words[n] for n in markers(at))]), at))
        elif label not in ("punct", "case", "prep", "agent") and (label, words[at]) != ("dative", "to"):
            arcs += [(head, label, at)] * (head not in attached or at not in markers(attached[head][0]))
    return arcs


@pytest.fixture(scope="module")
def macros():
    with Sql(SqlOptions(10**8), threads=1) as sql:
        sql.execute(sql_text("macros/dependencies"))
        yield sql


def collapse(sql, rows):
    sql.put("parsed", pa.Table.from_pylist(rows))
    found = sql.query("SELECT head, relation, dependent FROM dependency_arcs('parsed')")
    return sorted(tuple(row.values()) for row in found.to_pylist())


def triples(db):
    rows = db.sql("SELECT word, word_pos, relation, feature, feature_pos, count, weight FROM triples")
    return {(*row[:5],): row[5:] for row in (tuple(row.values()) for row in rows)}


@pytest.mark.parametrize(("parse", "scheme"), [(SPACY, "spacy"), (UD, "ud")])
def test_prepositions_are_collapsed_in_both_schemes(parsed_db, parse, scheme):
    db = parsed_db([list(zip(FORMS, TAGS, *parse, strict=True))])
    db.count("d", context="dependency")
    arcs = [(parse[1][0], "tea"), (parse[1][1], "was"), ("agent", "ann"), ("prep_in", "pots")]
    expected = {("made", relation, word) for relation, word in arcs}
    expected |= {(word, f"{relation}^-1", "made") for relation, word in arcs}
    assert {(word, relation, feature) for word, _, relation, feature, _ in triples(db)} == expected
    assert db.space("d").settings["scheme"] == scheme


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ("tasse/0/root d'=de/3/case eau/1/nmod", "prep_de"),
        ("left/0/root because/4/case of/2/fixed rain/1/obl", "prep_because_of"),
        ("left/0/ROOT because/1/prep of/2/pcomp rain/2/pobj", "prep_because_of"),
        ("walked/0/root out/4/case of/4/case house/1/obl", "prep_out_of"),
        ("walked/0/ROOT out/1/prep of/2/prep house/3/pobj", "prep_out_of"),
        ("won/0/ROOT by/1/prep running/2/pcomp", "prep_by"),
        ("birds/0/ROOT including=include=VERB/1/prep owls/2/pobj", "prep_including"),
    ],
)
def test_a_preposition_is_named_by_its_lemma_and_all_its_words(macros, tokens, expected):
    rows = []
    for position, token in enumerate(tokens.split(), 1):
        spellings, head, relation = token.split("/")
        word, lemma, pos = [*spellings.split("="), "", ""][:3]
        rows.append(dict(position=position, head=int(head) or None, relation=relation, word=word, pos=pos))
        rows[-1]["lemma"] = lemma or word
    assert collapse(macros, rows) == [(1, expected, len(rows))]


@settings(max_examples=25)
@given(trees())
def test_arcs_are_collapsed_as_a_loop_does_it(macros, tree):
    rows = [
        {"position": at, "head": t[2] - 1 if t[2] else None, "relation": t[3], "word": t[0]}
        for at, t in enumerate(tree)
    ]
    assert collapse(macros, rows) == sorted(arcs_of(tree))


@settings(max_examples=2)
@given(st.lists(trees(), min_size=4, max_size=10), st.integers(1, 3), st.integers(1, 2))
def test_counts_and_ppmi_equal_a_naive_count(parsed_db, monkeypatch, sentences, least, least_feature):
    monkeypatch.setattr(dependencies, "MAX_TOKENS_AT_ONCE", 9)
    sentences = [*sentences, *[[("p", "VERB", 0, "root"), ("q", "NOUN", 1, "nsubj")]] * 3]
    frequency = Counter(token[:2] for tree in sentences for token in tree if token[0] != "7")
    counts = Counter()
    for tree in sentences:
        for head, relation, dependent in arcs_of(tree):
            ends = tree[head][:2], tree[dependent][:2]
            if min(frequency[end] for end in ends) >= least:
                counts.update([(*ends[0], relation, *ends[1]), (*ends[1], f"{relation}^-1", *ends[0])])
    by_feature = Counter(key[2:] for key in counts.elements())
    counts = Counter({key: n for key, n in counts.items() if by_feature[key[2:]] >= least_feature})
    by_word = Counter(key[:2] for key in counts.elements())

    db = parsed_db(sentences)
    db.count("d", context="dependency", min_frequency=least, min_feature_frequency=least_feature)
    found = triples(db)
    assert {key: count for key, (count, _) in found.items()} == counts
    for key, (count, weight) in found.items():
        assert weight == pytest.approx(
            max(0, math.log(count * counts.total() / by_word[key[:2]] / by_feature[key[2:]]))
        )

    space = db.space("d")
    relations = space.columns["relation"].to_pylist()
    assert sorted(relations, key=relations.index) == relations  # one region each
    assert np.isclose(space.matrix.sum(), sum(weight for _, weight in found.values()))


def test_where_and_stop_words_narrow_the_count(clauses_db):
    db = clauses_db()
    db.count("d", context="dependency", where="name = 'd0'", stop_words=["company"])
    assert db.sql("SELECT word, feature FROM triples WHERE space = 'd' ORDER BY word").to_list() == [
        {"word": "buy", "feature": "share"},
        {"word": "share", "feature": "buy"},
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_frequency": 1000}, "No triple is left"),
        ({"min_feature_frequency": 0}, "1 or more"),
        ({"where": "false"}, "no sentence is left"),
        ({"window": 3}, "no window options"),
        ({"context": "window", "min_frequency": 2}, "only go with --context dependency"),
    ],
)
def test_a_count_that_cannot_be_made_says_why(clauses, options, message):
    with pytest.raises(CorpusdbError, match=message):
        clauses.count("failed", **{"context": "dependency"} | options)


def test_raw_text_has_no_dependencies(make_db):
    with pytest.raises(CorpusdbError, match="--parse"):
        make_db(["Cats sleep."]).count("d", context="dependency")


def test_an_update_after_an_undo_and_a_compact_equals_a_count_in_one_step(parsed_db, tmp_path):
    texts = [[[(verb, "VERB", 0, "root"), (noun, "NOUN", 1, "obj")]] for verb, noun in ("pq", "rs", "ps")]
    db = parsed_db(texts[0])
    db.count("d", context="dependency")
    for number in (1, 2):
        (tmp_path / f"{number}.conllu").write_text(as_conllu(texts[number]), encoding="utf-8")
    db.ingest(tmp_path / "1.conllu")
    db.undo()
    db.ingest(tmp_path / "2.conllu")
    db.compact()
    db.count("d", update=True)
    in_one_step = parsed_db(texts[0] + texts[2])
    in_one_step.count("d", context="dependency")
    assert len(naive.cells(db.space("d"))) == 4
    assert naive.cells(db.space("d")) == naive.cells(in_one_step.space("d"))
