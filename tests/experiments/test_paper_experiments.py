import csv
from importlib.resources import files
from types import SimpleNamespace

import naive
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy import sparse
from sklearn import cluster, neighbors
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, normalize

import corpusdb
from corpusdb import CorpusdbError, KMeans, Rocchio
from corpusdb.contexts.equations import sense_vectors
from corpusdb.contexts.notation import Part
from corpusdb.contexts.sources import VectorSources
from corpusdb.contexts.vectorizer import ContextVectorizer
from corpusdb.counts.window import Window
from corpusdb.experiments.targets import labelled_targets
from corpusdb.store.scope import Scope

SIDE = st.lists(st.sampled_from(["p", "q", "r", "the", ",", "bank"]), max_size=8)
INSTANCES = st.lists(st.tuples(SIDE, SIDE), min_size=2, max_size=8)


def contexts_of(db, window):
    with db._store.read() as session:
        [target] = labelled_targets(session, [], None)
        sources = VectorSources(db._store, Scope(session, None), stop_words=["the", "bank"])
        counts = ContextVectorizer(sources, target.name, target.parts, window).contexts(target.instances).counts
        return target, SimpleNamespace(
            features=counts.features,
            first_order=counts.first_order(None),
            word_matrix=counts.word_matrix,
            second_order={name: counts.vectors(Part(name), None) for name in ("c2", "c2n")},
        )


def dense(cells, rows, columns):
    return np.array([[cells.get((row, column), 0) for column in columns] for row in rows], float)


@settings(max_examples=5)
@given(INSTANCES, st.integers(0, 6), st.integers(1, 6))
def test_context_vectors_equal_their_definitions(make_db, instances, left, right):
    documents = [[*before, "bank", *after] for before, after in instances]
    senses = np.array(["ab"[number % 2] for number in range(len(instances))])
    rows = [
        {"sentence": " ".join(tokens), "word": "bank", "sense": str(sense), "position": len(before)}
        for tokens, sense, (before, _) in zip(documents, senses, instances, strict=True)
    ]
    db = make_db(rows)
    target, contexts = contexts_of(db, Window(left, right))
    features = naive.ranked(documents, ["the"])  # the target is never a stop word
    assert contexts.features.to_pylist() == features

    windows = [
        [w for w, _ in naive.window(d, len(i[0]), left, right)] for d, i in zip(documents, instances, strict=True)
    ]
    first_order = np.array([[window.count(feature) for feature in features] for window in windows], float)
    word_matrix = dense(naive.pairs(documents, features, features, left, right), features, features)
    assert contexts.first_order.toarray().tolist() == first_order.tolist()
    assert contexts.word_matrix.toarray().tolist() == word_matrix.tolist()

    geometry = {row["vectors"]: row for row in db.geometry(left=left, right=right, stop_words=["the"])}
    first_senses = sense_vectors(contexts.first_order, target.senses)
    for name, word_vectors in {"c2": word_matrix, "c2n": normalize(word_matrix)}.items():
        # The definition: add the vectors of the words in each window, then average over each sense.
        zero = np.zeros(len(features))
        summed = np.array([sum((word_vectors[features.index(w)] for w in ws if w in features), zero) for ws in windows])
        expected = np.array([summed[senses == sense].mean(axis=0) for sense in "ab"])
        assert sense_vectors(contexts.second_order[name], senses) == pytest.approx(expected)
        assert first_senses @ word_vectors == pytest.approx(expected)  # S² = S¹ × WM
        assert geometry[name]["spread"] == pytest.approx(cosine_similarity(expected)[0, 1])
        assert geometry[name]["parallelism"] == pytest.approx(
            cosine_similarity(first_senses, expected).diagonal().mean()
        )


def test_a_pseudoword_hides_its_parts_and_leaves_the_corpus_alone(make_db):
    db = make_db(["ripe banana near moon", "full moon"])
    assert db.pseudoword("Banana", "moon")["instances"] == [1, 2]
    target, contexts = contexts_of(db, Window(2, 2))
    assert (target.name, target.senses.tolist()) == ("banana_moon", ["banana", "moon", "moon"])
    assert contexts.features.to_pylist() == ["banana_moon", "full", "near", "ripe"]
    assert contexts.first_order.toarray().tolist() == [[1, 0, 1, 1], [1, 0, 1, 0], [0, 1, 0, 0]]
    assert db.sql("SELECT frequency FROM vocabulary WHERE word = 'moon'")["frequency"] == [2]
    with pytest.raises(CorpusdbError, match="'sun' does not occur"):
        db.pseudoword("sun", "moon")


def test_a_subcorpus_gives_what_its_instances_alone_give(make_db):
    examples = [("mud", "river", 1), ("reed mud", "river", 1), ("cash mud", "money", 1), ("loan", "money", 2)]
    rows = [
        {"sentence": f"bank {text}", "word": "bank", "sense": sense, "year": year} for text, sense, year in examples
    ]
    db = make_db(rows)
    assert db.geometry(where="year = 1").to_list() == make_db(rows[:3]).geometry().to_list() != db.geometry().to_list()
    with pytest.raises(CorpusdbError, match="two senses or more"):
        db.geometry(where="year = 2")
    assert db.pseudoword("bank", "mud", where="year = 1")["instances"] == [3, 3]


def test_a_global_matrix_and_training_on_another_corpus(make_db):
    topics = {"river": ("water mud", "reed fish"), "money": ("loan cash", "fee debt")}
    rows = [
        {"sentence": f"bank {word}", "word": "bank", "sense": sense}
        for sense, (_, labelled) in topics.items()
        for word in labelled.split() * 5
    ]
    db = make_db(rows, corpus="labelled")
    make_db([f"bank {a} {b}" for a, b in topics.values()] * 10, db, corpus="large")
    db.count("large", corpus="large")
    assert db.geometry(vectors="c1")["spread"] == [0]
    # reed has bank and fish beside it; fee has bank and debt; only bank is shared.
    assert db.geometry(vectors="c2", space="large")["spread"] == pytest.approx([4 / 6])
    [row] = db.discriminate(vectors="c1", metric="cosine", space="large", train_on="large")
    assert row["accuracy"] > 90
    assert row["majority"] == 50


def test_reproduce_adds_global_and_pseudoword_rows_from_a_large_corpus(make_db, monkeypatch):
    words = ("line",)
    monkeypatch.setattr(
        "corpusdb.experiments.context_vectors.labelled_targets",
        lambda session, _, corpus: labelled_targets(session, words, corpus),
    )
    rows = [
        {"sentence": f"{word} {near}", "word": word, "sense": sense}
        for word in words
        for sense, near in [("river", "reed"), ("river", "fish"), ("money", "fee"), ("money", "debt")] * 3
    ]
    db = make_db(rows, corpus="labelled")
    texts = [f"{word} {near}" for word in words for near in ("reed fish", "fee debt")] + ["ripe banana", "full moon"]
    make_db(texts * 5, db, corpus="large")
    db.count("large", corpus="large")
    table = {(row["measure"], row["matrix"], row["target"]): row for row in db.reproduce(space="large")}
    assert {target for _, _, target in table} == {*words, "banana_moon"}
    alone = db.geometry("line", space="large")
    for measure in ("parallelism", "spread"):
        assert [table[measure, "global", "line"][name] for name in alone["vectors"]] == pytest.approx(alone[measure])


@pytest.fixture
def blobs():
    random = np.random.default_rng(0)
    senses = random.integers(3, size=90)
    return random.normal(size=(90, 4)) + 2 * np.eye(4)[senses], senses


def test_rocchio_agrees_with_scikit_learn(blobs):
    vectors, senses = blobs
    reference = neighbors.NearestCentroid().fit(vectors, senses)
    assert (Rocchio("l2").fit(sparse.csr_array(vectors), senses).predict(vectors) == reference.predict(vectors)).all()
    by_cosine = cosine_similarity(vectors, reference.centroids_).argmax(axis=1)
    assert (Rocchio().fit(vectors, senses).predict(vectors) == by_cosine).all()
    assert cross_val_score(make_pipeline(Normalizer(), Rocchio()), vectors, senses).mean() > 0.7


def test_k_means_ends_where_scikit_learn_would_stay(blobs):
    vectors, _ = blobs
    ours = KMeans(3, random_state=0).fit(vectors)
    for centres, labels in zip(ours.start_centers_, ours.predict_starts(vectors), strict=True):
        reference = cluster.KMeans(3, init=centres, n_init=1).fit(vectors)
        assert reference.cluster_centers_ == pytest.approx(centres)
        assert (reference.labels_ == labels).all()
    by_cosine = KMeans(3, "cosine", random_state=0).fit(vectors)
    assert (cosine_similarity(vectors, by_cosine.cluster_centers_).argmax(axis=1) == by_cosine.labels_).all()


def test_a_unit_or_window_that_has_no_effect_is_reported(zorp, caplog):
    assert (
        zorp.geometry(vectors="c2", space="near", unit="lemma").to_list()
        == zorp.geometry(vectors="c2", space="near").to_list()
    )
    assert "--unit lemma has no effect" in caplog.text
    zorp.geometry(vectors="bag", window=3)
    assert "--window, --unit and the like have no effect" in caplog.text


@pytest.fixture(scope="module")
def interest(shared_data, tmp_path_factory):
    """The smallest of the four HILS words. `make results` scores them all."""
    db = corpusdb.connect(tmp_path_factory.mktemp("hils") / "db")
    db.ingest(shared_data / "hils/interest.pos")
    return db


def test_best_keeps_its_scores_on_a_sample_of_hils(interest):
    """With word vectors from these instances' own text. Each bound is three points under what was measured.

    The clustering of one third moves by three points by chance, so three are averaged. It is judged by ARI, which is 0
    for both baselines. Its accuracy cannot serve, as with so little text it is no better than that of one cluster.
    """
    samples = [{"vectors": "best", "where": f"hash(name) % 3 = {third}"} for third in range(3)]
    assert np.mean([interest.disambiguate(**sample)["accuracy"][0] for sample in samples]) > 87.3
    clustered = [interest.discriminate(**sample).to_list()[0] for sample in samples]
    assert np.mean([row["ari"] for row in clustered]) > 0.313


def test_hils_gives_the_papers_figures(interest):
    rows = csv.DictReader((files("corpusdb") / "data/context-vectors.csv").read_text().splitlines())
    paper = {row["measure"]: row for row in rows if (row["target"], row["matrix"]) == ("interest", "local")}
    assert interest.sql("SELECT count(*) AS n FROM instances")["n"] == [2368]
    for row in interest.geometry():
        for measure in ("spread", "parallelism")[: 1 if row["vectors"] == "c1" else 2]:
            assert row[measure] == pytest.approx(float(paper[measure][row["vectors"]]), abs=0.06)
    for row in interest.disambiguate(vectors="c1,c2,c2n"):
        assert row["accuracy"] == pytest.approx(float(paper["rocchio"][row["vectors"]]), abs=3)
    for row in interest.discriminate(vectors="c1"):
        assert row["accuracy"] == pytest.approx(float(paper[f"k-means {row['metric']}"]["c1"]), abs=6)
