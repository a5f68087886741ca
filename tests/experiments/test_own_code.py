"""`vectors`, and a researcher's own estimators and vectors in the experiments."""

import doctest
import json
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn import cluster
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import check_estimator

from corpusdb import CorpusdbError, KMeans, Rocchio
from corpusdb.experiments.protocols import splits
from corpusdb.learners import centroids
from corpusdb.senses.models import SenseModel


@pytest.fixture(scope="module")
def c1(zorp):
    return zorp.vectors("zorp", vectors="c1")


@pytest.fixture(scope="module")
def senses(zorp):
    return np.array(zorp.sql("SELECT sense FROM instances ORDER BY position")["sense"])


def test_c1_and_c2_of_a_worked_example(make_db):
    db = make_db(["red fox zorp red", "zorp the hen"])
    first, second = (db.vectors("zorp", vectors=name, window=2) for name in ("c1", "c2"))
    assert (first.columns, first["position"]) == (["position", "vector"], db.kwic("zorp")["position"])
    assert first.features == second.features == ["red", "zorp", "fox", "hen"]
    assert first["vector"] == first.matrix.toarray().tolist() == [[2, 0, 1, 0], [0, 0, 0, 1]]
    # red is [0, 2, 2, 0], fox [2, 1, 0, 0] and hen [0, 1, 0, 0].
    assert second.matrix.tolist() == [[2, 5, 4, 0], [0, 1, 0, 0]]
    assert db.vectors("zorp", vectors="c1", window=2, limit=1).matrix.shape == (1, 4)
    with pytest.raises(CorpusdbError, match="No hits"):
        db.vectors("owl")


def test_the_default_vectors_are_those_that_senses_clusters(make_db, invent, monkeypatch):
    db, clustered, fit = make_db([text for text, _ in invent([1, 1], 40)]), [], SenseModel.cluster

    def spy(model, hits, *arguments, **options):
        clustered.append(model.vectors(hits))
        return fit(model, hits, *arguments, **options)

    monkeypatch.setattr(SenseModel, "cluster", spy)
    db.senses("zorp")
    assert db.vectors("zorp").matrix == pytest.approx(clustered[0], abs=1e-6)


def test_a_labelled_target_stands_for_its_instances_and_a_pseudoword_hides_its_parts(make_db):
    db = make_db([{"sentence": "a bank by a bank", "word": "bank", "sense": "river", "occurrence": 2}])
    assert (db.vectors("bank", vectors="bag")["position"], len(db.vectors("bank", vectors="bag", forms="bank"))) == (
        [4],
        2,
    )
    db = make_db(["ripe banana here", "ripe moon here"])
    db.pseudoword("banana", "moon")
    first, second = db.vectors("banana_moon", vectors="position")["vector"]
    assert first == second


def test_sparse_vectors_are_written_out_a_batch_at_a_time(c1, monkeypatch):
    monkeypatch.setattr("corpusdb.contexts.transforms.MAX_DENSE_CELLS", 1000)
    monkeypatch.setattr("corpusdb.contexts.vector_table._CELLS_PER_BATCH", 1000)
    assert sparse.issparse(c1.matrix)
    assert max(map(len, c1.batches())) * len(c1.features) <= 1000
    assert [row["vector"] for row in c1] == c1.matrix.toarray().tolist()
    with pytest.raises(CorpusdbError, match="stays sparse"):
        c1.to_pandas()


def test_the_command_writes_whole_vectors(zorp, c1, cli):
    assert json.loads(cli("vectors", zorp.path, "zorp", "--vectors", "c1", "--format", "json").stdout) == c1.to_list()
    assert json.loads(c1.render("csv").splitlines()[1].split(",", 1)[1].strip('"')) == c1["vector"][0]


def test_our_vectors_score_the_same_when_they_come_back_as_hers(zorp):
    ours = zorp.vectors("zorp", vectors="c1", window=1)
    [expected] = zorp.disambiguate(vectors="c1", window=1)["accuracy"]
    assert expected < 100
    shuffled = ours.to_pandas().sample(frac=1, random_state=0)
    for own in (
        ours,
        shuffled,
        pl.DataFrame(ours),
        ours.to_arrow(),
        {"position": ours.positions, "vector": ours.matrix},
    ):
        assert zorp.disambiguate(vectors=own)["accuracy"] == pytest.approx([expected])
    assert zorp.discriminate(vectors=[ours, "own+bag"], metric="l2")["vectors"] == ["own", "own+bag"]


@pytest.mark.parametrize(
    ("own", "message"),
    [
        ({"position": [5], "vector": [[1]]}, "lack 199 of the 200"),
        ({"position": [1, 1], "vector": [[1], [2]]}, "one row for each"),
        ({"position": [1, 2], "vector": [1, 2]}, "list of numbers"),
        ({"position": [1, 2], "vector": [[1], [2, 3]]}, "all as long"),
        ({"position": [1], "vector": [[np.nan]]}, "missing or infinite"),
        ({"place": [1], "vector": [[1]]}, "column `position`"),
    ],
)
def test_faulty_vectors_are_refused(zorp, own, message):
    with pytest.raises(CorpusdbError, match=message):
        zorp.disambiguate(vectors=pd.DataFrame(own))


@pytest.mark.parametrize(
    "learner",
    [LinearSVC(), GaussianNB(), make_pipeline(PCA(2), GaussianNB()), RandomForestClassifier(3, random_state=1)],
)
def test_her_classifier_scores_as_it_does_in_scikit_learn(zorp, senses, learner):
    X = zorp.vectors("zorp", vectors="c1", window=1).matrix.toarray().astype(float)
    [row] = zorp.disambiguate(vectors="c1", window=1, learner=learner)
    assert not hasattr(learner, "n_features_in_")  # copies were fitted
    expected = [learner.fit(X[train], senses[train]).score(X[test], senses[test]) for train, test in splits(200, 0)]
    assert (row["learner"], row["accuracy"]) == (type(learner).__name__, pytest.approx(100 * np.mean(expected)))


def test_her_classifier_can_take_the_best_vectors(zorp):
    [row] = zorp.disambiguate(vectors="best", learner=DummyClassifier())
    assert row["accuracy"] == row["majority"]


@pytest.mark.parametrize(
    "learner",
    [
        cluster.KMeans(n_init=5),
        cluster.AgglomerativeClustering(),
        make_pipeline(Normalizer(), PCA(2), GaussianMixture()),
    ],
)
def test_her_clusterer_finds_the_senses(zorp, learner):
    [row] = zorp.discriminate(vectors="c2n:ppmi", learner=learner, senses=3)
    assert (row["clusters"], row["ari"] > 0.9) == (3, True)


def test_her_clusterer_keeps_its_own_number_of_clusters(zorp, c1):
    learner = cluster.AgglomerativeClustering(2)
    cells = zorp.discriminate(vectors=c1, learner=learner, confusion=True)
    assert (len(Counter(cells["answer"])), sum(cells["instances"])) == (2, 80)


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        ("disambiguate", {"learner": cluster.KMeans()}, "needs a classifier"),
        ("disambiguate", {"learner": LinearSVC}, "an instance"),
        ("discriminate", {"learner": LinearSVC()}, "needs a clusterer"),
        ("discriminate", {"learner": cluster.DBSCAN(), "senses": 2}, "cannot be given a number"),
        ("discriminate", {"vectors": "own"}, "give a table"),
    ],
)
def test_refusals(zorp, task, options, message):
    with pytest.raises(CorpusdbError, match=message):
        getattr(zorp, task)(**options)


@pytest.mark.parametrize("estimator", [Rocchio(), KMeans(), KMeans(metric="cosine")])
def test_our_estimators_pass_scikit_learns_checks(estimator):
    check_estimator(estimator, on_skip=None)


def test_their_examples_run():
    assert tuple(doctest.testmod(centroids)) == (0, 5)


def test_predictions_are_scored_and_are_never_the_truth(make_db, tmp_path):
    rows = [{"sentence": f"bank {sense} {n}", "word": "bank", "sense": sense} for n, sense in enumerate("aaabbb")]
    db = make_db(["an unlabelled bank"], make_db(rows))
    with pytest.raises(CorpusdbError, match="--origin model"):
        db.score()
    before, positions = db.disambiguate(vectors="c1").to_list(), db.kwic("bank")["position"]
    for name, answers in {"mine": "abbba", "swapped": "bbaaa"}.items():
        chosen = [*positions[1:5], positions[6]]
        db.label("bank", pd.DataFrame({"position": chosen, "sense": [*answers]}), origin="model", annotator=name)
    mine, swapped = db.score()
    assert mine == pytest.approx(
        dict(target="bank", annotator="mine", instances=4, unanswered=2, accuracy=75, majority=50, ari=0)
    )
    assert (swapped["accuracy"], swapped["ari"]) == (0, 1)
    db.tag("bank")
    assert db.disambiguate(vectors="c1").to_list() == before
