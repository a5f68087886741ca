"""Queries, --where, concordances, collocates and n-grams on a random corpus, against plain Python."""

import itertools
import math
import random
import re
from collections import Counter

import pytest
from hypothesis import given, settings, strategies as st
from nltk.metrics import BigramAssocMeasures
from search.naive_cql import Token, queries

from corpusdb.explore import concordance
from corpusdb.search.occurrences import Occurrences

KINDS = [
    ("run", "run", "V", "x"),
    ("Ran", "run", "V", "y"),
    ("run", "run", "N", "y"),
    ("out", "out", "P", "x"),
    ("Öl", "öl", "N", "x"),
    (",", ",", "P", "y"),
]
WHERES = {
    None: lambda token: True,
    "year = 2020": lambda token: token.year == 2020,
    "speech_who = 'A'": lambda token: token.who == "A",
    "year = 2020 OR NOT speech_who = 'A'": lambda token: token.year == 2020 or token.who != "A",
}
# Each target, and the lemmas that it matches as a regular expression over their initials.
TARGETS = {"run": "r", "/o.*/": "o", "run out": "ro", '[lemma="run"] []? ","': "r.??,", "[]": "."}
wheres, targets = st.sampled_from(list(WHERES)), st.sampled_from(list(TARGETS))


@pytest.fixture(scope="module")
def corpus(from_file):
    """A database of two shards with another corpus between them, its tokens, and each token's position."""
    rng, ids, text, db = random.Random(3), itertools.count(), [], None
    for years in ([2019, 2020], [2020, 2019]):
        lines = ["<!-- #vrt positional-attributes: word lemma pos role dephead -->"]
        for year in years:
            lines.append(f'<text year="{year}">')
            doc = next(ids)
            for who in rng.choice(["AB", "BA", "ABA"]):
                lines.append(f'<speech who="{who}">')
                speech = next(ids)
                for size in rng.choices([1, 3, 5, 7], k=rng.randint(1, 2)):
                    first, sentence, kind = len(text), next(ids), rng.choice(["ORG", "LOC"])
                    lines.append("<s>")
                    for at in range(size):
                        head = rng.choice([None, *(first + other for other in range(size) if other != at)])
                        name = (sentence, kind) if size > 3 and at in (1, 2) else (None, None)
                        text.append(Token(*rng.choice(KINDS), head, doc, sentence, speech, name[0], year, who, name[1]))
                        lines += [f'<ne type="{kind}">'] * (size > 3 and at == 1)
                        lines.append("\t".join([*text[-1][:4], str(0 if head is None else head - first + 1)]))
                        lines += ["</ne>"] * (size > 3 and at == 2)
                    lines.append("</s>")
                lines.append("</speech>")
            lines.append("</text>")
        if db:
            from_file("other.txt", "run out, run", db, corpus="other")
        db = from_file("speeches.vrt", "\n".join(lines) + "\n", db, corpus="main")
    return db, text, db.sql("SELECT position FROM tokens WHERE corpus = 'main' ORDER BY position")["position"]


def is_stretch(span, where, within_sentence=False):
    regions = {token.s if within_sentence else token.doc for token in span}
    return len(regions) == 1 and all(map(WHERES[where], span))


def naive_hits(text, target, where):
    initials, hits = "".join(token.lemma[0] for token in text), []
    for start in range(len(text)):
        found = re.match(TARGETS[target], initials[start:])
        if (
            found
            and is_stretch(text[start : start + found.end()], where)
            and start + found.end() > max([0, *dict(hits).values()])
        ):
            hits.append((start, start + found.end()))
    return hits


@settings(max_examples=8)
@given(
    wheres,
    st.lists(
        st.tuples(queries, st.sampled_from(["standard", "shortest", "longest", "traditional"])), min_size=8, max_size=8
    ),
)
def test_queries_agree_with_a_naive_matcher(corpus, where, searches):
    db, text, positions = corpus
    with db._store.read() as session:
        for (query, spans), strategy in searches:
            hits = Occurrences(session, f"(?{strategy}) {query}", corpus="main", where=where)
            found = [span for batch in hits.batches() for span in zip(batch.start, batch.length, strict=True)]
            expected = spans(text, lambda a, b: b <= len(text) and is_stretch(text[a:b], where), strategy)
            assert found == [(positions[start], stop - start) for start, stop in expected], (strategy, query)


def test_stored_hits_name_their_document_and_sentence(corpus):
    db, text, positions = corpus
    with db._store.read() as session:
        stored = (
            Occurrences(session, "run out", corpus="main").store().scope.query("FROM hits ORDER BY hit").to_pylist()
        )
    places = {row["position"]: row for row in db.sql("SELECT position, document, sentence FROM tokens")}
    starts = [positions[start] for start, _ in naive_hits(text, "run out", None)]
    assert stored == [{"hit": hit, "length": 2, **places[start]} for hit, start in enumerate(starts)] != []


@settings(max_examples=8)
@given(targets, wheres, st.sampled_from(["position", "left", "match", "right"]), st.integers(0, 4), st.integers(1, 4))
def test_a_page_is_a_slice_of_all_lines_in_order(corpus, target, where, sort, offset, limit):
    db, text, positions = corpus

    def line(start, stop):
        left = [token.form for token in text[max(start - 3, 0) : start] if token.doc == text[start].doc]
        right = [token.form for token in text[stop : stop + 3] if token.doc == text[start].doc]
        match = [token.form for token in text[start:stop]]
        key = {"position": [], "left": left[::-1], "right": right, "match": [*match, "", *right]}[sort]
        return [word.lower().replace("ö", "o") for word in key], positions[start], *map(" ".join, (left, match, right))

    expected = [row[1:] for row in sorted(line(*hit) for hit in naive_hits(text, target, where))]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(concordance, "_SORTED_WHOLE", 0)
        page = db.kwic(target, corpus="main", where=where, sort=sort, window=3, offset=offset, limit=limit)
    assert [(row["position"], row["left"], row["match"], row["right"]) for row in page] == expected[offset:][:limit]
    assert page.total == len(expected)


@settings(max_examples=8)
@given(wheres, targets, st.sampled_from([(1, 1), (0, 2), (3, 0), (2, 5), (20, 20)]), st.booleans())
def test_collocates_agree_with_counting_every_pair_and_with_nltk(corpus, where, target, sides, in_s):
    db, text, positions = corpus

    def window(first, last):
        before = [at for at in range(max(first - sides[0], 0), first) if is_stretch(text[at : first + 1], where, in_s)]
        after = [at for at in range(last + 1, len(text))[: sides[1]] if is_stretch(text[last : at + 1], where, in_s)]
        return [text[at].form.lower() for at in before + after]

    windows = {positions[start]: window(start, stop - 1) for start, stop in naive_hits(text, target, where)}
    near = Counter(itertools.chain(*windows.values()))
    pairs = Counter(word for at in range(len(text)) for word in window(at, at))

    options = dict(corpus="main", where=where, left=sides[0], right=sides[1], within_sentence=in_s)
    rows = db.collocates(target, **options, below_chance=True)
    assert sorted(rows["word"]) == sorted(near.keys() - {","})
    assert rows["log_dice"] == sorted(rows["log_dice"], reverse=True)
    for row in rows:
        table = near[row["word"]], (near.total(), pairs[row["word"]]), pairs.total()
        assert row["observed"] == table[0]
        assert row["lines"] == sum(row["word"] in words for words in windows.values())
        assert row["expected"] == pytest.approx(math.prod(table[1]) / table[2])
        assert row["log_dice"] == pytest.approx(14 + math.log2(BigramAssocMeasures.dice(*table)))
        assert row["pmi"] == pytest.approx(BigramAssocMeasures.pmi(*table), abs=1e-9)
        assert row["t_score"] == pytest.approx(BigramAssocMeasures.student_t(*table), abs=1e-9)
        assert row["log_likelihood"] == pytest.approx(BigramAssocMeasures.likelihood_ratio(*table), abs=1e-9)

    lines = db.kwic(target, near="Run", **options)
    assert lines["position"] == [position for position, words in windows.items() if "run" in words]
    assert (f"run {near['run']} times" in lines.notes[-1].lower()) == (near["run"] > len(lines))


@settings(max_examples=7)
@given(
    wheres,
    st.sampled_from([1, 1, 2, 3, 5]),
    st.sampled_from(["word", "lemma"]),
    st.sampled_from([1, 4]),
    st.sampled_from([2, None]),
)
def test_ngrams_and_their_dispersion_agree_with_the_definition(corpus, where, n, unit, min_documents, limit):
    db, text, _ = corpus
    sizes = Counter(token.doc for token in text if WHERES[where](token))
    found = {}
    for span in zip(*(text[at:] for at in range(n)), strict=False):
        if is_stretch(span, where, True) and all(token.form != "," for token in span):
            gram = " ".join(token.lemma if unit == "lemma" else token.form.lower() for token in span)
            found.setdefault(gram, Counter())[span[0].doc] += 1

    rows = db.frequencies(corpus="main", where=where, ngram=n, unit=unit, min_documents=min_documents, limit=limit)
    listed = [gram for gram in found if len(found[gram]) >= min_documents]
    assert rows["word"] == sorted(listed, key=lambda gram: (-found[gram].total(), gram))[:limit]
    for row in rows:
        counted = found[row["word"]]
        gaps = [abs(counted[document] / counted.total() - size / sizes.total()) for document, size in sizes.items()]
        assert (row["frequency"], row["documents"]) == (counted.total(), len(counted))
        assert row["per_million"] == pytest.approx(1e6 * counted.total() / sizes.total())
        assert row["dp"] == pytest.approx(sum(gaps) / 2)
