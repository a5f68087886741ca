"""Each part and modifier, against its definition worked out the slow way."""

import math
from collections import Counter
from contextlib import contextmanager

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import sparse, stats
from sklearn.preprocessing import normalize

from corpusdb import CorpusdbError, connect
from corpusdb.contexts.notation import parse
from corpusdb.contexts.registry import KINDS
from corpusdb.contexts.transforms import explicit, g_squared
from corpusdb.counts.window import Window
from corpusdb.experiments.setup import Setup

EXAMPLES = [
    ("red fox zorp red hen", "a"),
    ("red fox zorp old hen", "a"),
    ("blue sky zorp blue sea sky", "b"),
    ("old sea zorp blue sky", "b"),
    ("zorp", "b"),
]
ALL = np.arange(len(EXAMPLES))


@contextmanager
def source_of(db, target="zorp", **options):
    for found, vectorizer in Setup([target], ["c1"], stop_words="none", **options).runs(db._store, [Window()]):
        yield vectorizer.contexts(found.instances)


def dense(vectors):
    vectors = explicit(vectors)
    return vectors.toarray() if sparse.issparse(vectors) else vectors


def gram(rows):
    """Products of rows given as dicts, which do not depend on the order of the columns."""
    return np.array([[sum(value * b.get(key, 0) for key, value in a.items()) for b in rows] for a in rows])


@pytest.fixture(scope="module")
def small(labelled_db):
    return labelled_db(EXAMPLES)


@pytest.fixture
def source(small):
    with source_of(small) as source:
        yield source


@given(st.lists(st.integers(1, 500), min_size=4, max_size=4))
def test_log_likelihood_is_scipys_g_test(cells):
    a, b, c, d = cells
    expected = stats.chi2_contingency([[a, b], [c, d]], correction=False, lambda_="log-likelihood").statistic
    assert g_squared(a, a + b, a + c, sum(cells)) == pytest.approx(expected if a * d > b * c else 0, abs=1e-7)


def test_idf_is_learnt_from_the_training_rows_alone(source):
    counts = dense(source.vectors("c1", ALL))
    idf = np.log(4 / (1 + (counts[:3] > 0).sum(axis=0)))
    assert dense(source.vectors("c1:tfidf", ALL[:3])) == pytest.approx(counts * idf)


def test_distance_weights(source):
    row = dict(zip(source.counts.features.to_pylist(), dense(source.vectors("c1:harmonic", ALL))[2], strict=True))
    assert (row["blue"], row["sky"], row["sea"]) == pytest.approx((1 / 2 + 1, 1 + 1 / 3, 1 / 2))


def test_top_keeps_the_commonest(source):
    assert dense(source.vectors("c1:top3", ALL)).sum(axis=0).tolist() == [3, 3, 3]


def test_key_passes_over_a_word_that_is_common_everywhere(labelled_db, make_db):
    db = labelled_db([("dull dull zorp sharp", "a"), ("dull zorp sharp", "b"), ("dull zorp", "b")])
    make_db(["dull " * 50], db=db)
    with source_of(db) as source:
        assert dense(source.vectors("c1:top1", ALL[:3])).ravel().tolist() == [2, 1, 1]
        assert dense(source.vectors("c1:key1", ALL[:3])).ravel().tolist() == [1, 1, 0]


def test_svd_projects_on_the_first_right_singular_vectors(source):
    counts = dense(source.vectors("c1", ALL))
    expected = counts @ np.linalg.svd(counts)[2][:2].T
    assert abs(source.vectors("c1:svd2", ALL)) == pytest.approx(abs(expected), abs=1e-4)


@pytest.mark.parametrize(
    ("name", "combine"),
    [
        ("c2:x1", lambda rows, counts: counts @ rows),
        ("c2:mean", lambda rows, counts: counts @ rows / counts.sum()),
        ("c2:max", lambda rows, counts: (rows * counts[:, None]).max(axis=0)),
        ("c2:product", lambda rows, counts: np.prod((1 + rows) ** counts[:, None], axis=0) ** (1 / counts.sum()) - 1),
    ],
)
def test_ways_to_compose(source, name, combine):
    words, vectors = source.counts.word_matrix.toarray(), dense(source.vectors(name, ALL))
    for counts, vector in zip(source.counts.first_order(None).toarray()[:4], vectors, strict=False):
        assert vector == pytest.approx(combine(words[counts > 0], counts[counts > 0]), abs=1e-5)
    assert not vectors[4].any()


@pytest.mark.parametrize("name", ["c2", "c2n"])
def test_a_word_matrix_held_as_an_array_gives_the_same_vectors(source, monkeypatch, name):
    monkeypatch.setattr("corpusdb.contexts.counted.ARRAY_CELLS", (0, 1000))
    vectors = source.vectors(name, ALL)
    assert isinstance(vectors.word_matrix, np.ndarray)
    words = source.counts.word_matrix
    expected = source.counts.first_order(None) @ (normalize(words) if name == "c2n" else words)
    assert dense(vectors) == pytest.approx(dense(expected))


def test_ppmi_weighs_the_word_matrix_of_c2(source):
    words = source.counts.word_matrix.toarray()
    ratio = words * words.sum() / np.outer(words.sum(axis=1), words.sum(axis=0))
    expected = source.counts.first_order(None) @ np.log(np.maximum(ratio, 1))
    assert dense(source.vectors("c2:ppmi", ALL)) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("kind", ["pairs", "bigrams"])
def test_pair_features_in_both_orders(labelled_db, invent, kind):
    examples = invent([1, 1], 60)
    arrange = tuple if kind == "bigrams" else lambda pair: tuple(sorted(pair))
    texts = [text.rstrip(".").split() for text, _ in examples]
    found = [Counter(arrange((a, b)) for i, a in enumerate(text) for b in text[i + 1 : i + 4]) for text in texts]
    totals = sum(found, Counter())
    if kind == "pairs":
        totals += Counter({(b, a): count for (a, b), count in totals.items()})

    def is_chosen(a, b):
        both, total = totals[a, b], totals.total()
        row, column = (sum(n for pair, n in totals.items() if pair[side] == word) for side, word in ((0, a), (1, b)))
        table = [[both, row - both], [column - both, total - row - column + both]]
        score = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
        return both >= 2 and both * total > row * column and score > 3.841

    chosen = {pair: count for pair, count in totals.items() if count > 1 and is_chosen(*pair)}
    assert 5 < len(chosen) < len(totals)
    second_order = [Counter() for _ in texts]
    for text, row in zip(texts, second_order, strict=True):
        for (a, b), count in chosen.items():
            row[b] += count * (a in text and a != "zorp")
    with source_of(labelled_db(examples)) as source:
        first, second = (dense(source.vectors(f"{order}:{kind}", np.arange(60))) for order in ("c1", "c2"))
    assert first @ first.T == pytest.approx(gram([{p: n for p, n in row.items() if p in chosen} for row in found]))
    assert second @ second.T == pytest.approx(gram(second_order))


def test_position_features(source):
    def features(text):
        words = text.split()
        at = {i - words.index("zorp"): word for i, word in enumerate(words) if abs(i - words.index("zorp")) <= 2}
        pairs = [(a, at[a], at[b]) for a, b in ((-2, -1), (-1, 1), (1, 2)) if a in at and b in at]
        return dict.fromkeys([*at.items(), *pairs], 1 / math.sqrt(len(at) + len(pairs)))

    vectors = dense(source.vectors("position", ALL))
    assert vectors @ vectors.T == pytest.approx(gram([features(text) for text, _ in EXAMPLES]))


def test_parts_stand_side_by_side_at_their_lengths(source):
    vectors, width = dense(source.vectors("c1+c2:x0.5", ALL))[:4], len(source.counts.features)
    assert np.linalg.norm(vectors[:, :width], axis=1) == pytest.approx(1)
    assert np.linalg.norm(vectors[:, width:], axis=1) == pytest.approx(0.5)


def test_syntax_features(tmp_path):
    rows = [("dogs", 2, "nsubj"), ("{}", 0, "root"), ("{}", 2, "obj")]
    sentence = "".join(f"{i}\t{w}\t{w}\tX\t_\t_\t{h}\t{r}\t_\t_\n" for i, (w, h, r) in enumerate(rows, 1)) + "\n"
    clauses = [("eat", "eat", "meat", "meat"), ("see", "see", "meat", "meat"), ("see", "see", "cats", "cats")]
    (tmp_path / "a.conllu").write_text("".join(sentence.format(*clause) for clause in clauses))
    db = connect(tmp_path / "db")
    db.ingest(tmp_path / "a.conllu")
    db.pseudoword("eat", "see")
    with source_of(db, "eat_see") as source:
        vectors = dense(source.vectors("syntax", ALL[:3]))
    # Each has five: root, nsubj, nsubj dogs, obj, and obj with its word.
    assert (vectors @ vectors.T)[0] == pytest.approx([1, 1, 4 / 5])


def test_syntax_needs_a_parse(small):
    with pytest.raises(CorpusdbError, match="parsed corpus"):
        small.disambiguate(vectors="syntax")


def test_a_pseudoword_never_shows_its_parts(make_db):
    db = make_db([f"one {word} two {word} three" for word in ("cat", "dog")])
    db.pseudoword("cat", "dog")
    with source_of(db, "cat_dog") as source:
        vectors = dense(source.vectors("c1+position+bag+topic+sides", ALL[:4]))
    assert vectors[:2] == pytest.approx(vectors[2:])


@pytest.mark.parametrize("model", ["ep08", "tfp10", "tfp11"])
def test_contextualised_vectors_follow_the_definitions(zorp, model):
    space = zorp.space("near").ppmi().unit_rows()
    V, w = space.matrix.toarray(), space.words.index("zorp")
    beside = {
        "ep08": lambda c: V[w] * (V[:, c] @ V) / np.count_nonzero(V[:, c]),
        "tfp10": lambda c: (V @ V.T)[w] * V[c],
        "tfp11": lambda c: V[w] * (V @ V.T)[c],
    }[model]
    with source_of(zorp, space="near") as source:
        counts = source.counts.first_order(None).toarray()[0]
        rows = [space.words.index(word) for word in source.counts.features.to_pylist()]
        expected = sum(count * beside(row) for count, row in zip(counts, rows, strict=True))
        assert source.vectors(model, ALL)[0] == pytest.approx(expected, abs=1e-5)


def test_substitutes_tell_the_senses_apart(zorp):
    [row] = zorp.disambiguate(vectors="substitutes", space="near")
    assert row["accuracy"] > 95 > 80 > row["majority"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("c3", "no kind of vectors"),
        ("c1+", "no kind of vectors"),
        ("c1+best", "best alone"),
        ("c1:svd0", "no modifier"),
        ("c1:max", "does not apply"),
        ("topic:ppmi", "does not apply"),
        ("c2:ppmi:loglik", "two modifiers"),
    ],
)
def test_bad_notation(text, message):
    with pytest.raises(CorpusdbError, match=message):
        parse(text, KINDS)


def test_notation_ignores_case_spaces_and_order():
    assert parse("C2:svd5:PPMI + topic:x.5", KINDS) == parse("c2:ppmi:svd5+topic:x0.5", KINDS)
