"""Scores, confusion tables, key files and the grid."""

import json
from collections import Counter
from itertools import combinations, permutations
from statistics import fmean, harmonic_mean

import numpy as np
import pytest
from hypothesis import given, strategies as st

from corpusdb import CorpusdbError, connect
from corpusdb.contexts.counted import WindowCounts
from corpusdb.experiments import scores
from corpusdb.readers.keys import read_key


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 3)), min_size=5, max_size=30))
def test_scores_equal_their_definitions(instances):
    senses, clusters = map(np.array, zip(*instances, strict=True))
    same_sense, same_cluster = (
        {(i, j) for i, j in combinations(range(len(labels)), 2) if labels[i] == labels[j]}
        for labels in (senses, clusters)
    )
    both = len(same_sense & same_cluster)
    precision = fmean(np.mean(senses[clusters == cluster] == sense) for sense, cluster in instances)
    recall = fmean(np.mean(clusters[senses == sense] == cluster) for sense, cluster in instances)
    found = scores.agreement(senses, clusters)
    assert found["paired_f"] == pytest.approx(harmonic_mean([both / len(same_sense), both / len(same_cluster)]))
    assert found["b_cubed"] == pytest.approx(harmonic_mean([precision, recall]))
    best = max(np.mean(np.array(names)[clusters] == senses) for names in permutations("abc???", 4))
    assert scores.accuracy(senses, scores.mapping(senses, clusters)) == pytest.approx(100 * best)


def test_ari_and_v_measure_on_a_worked_example():
    found = scores.agreement(np.array(list("aabb")), np.array([0, 0, 1, 2]))
    assert (found["ari"], found["v_measure"]) == pytest.approx((4 / 7, 0.8))


@pytest.mark.parametrize(("task", "options"), [("disambiguate", {}), ("discriminate", {"metric": "l2"})])
def test_the_confusion_tables_diagonal_is_the_accuracy(zorp, task, options):
    run = getattr(zorp, task)
    cells = run(vectors="c1:top6", confusion=True, **options).to_list()
    right = sum(cell["instances"] for cell in cells if cell["sense"] == cell["answer"])
    assert sum(cell["instances"] for cell in cells) == pytest.approx(80)
    assert 100 * right / 80 == pytest.approx(run(vectors="c1:top6", **options)["accuracy"][0])
    assert right < 80


def test_key_files_read_back(zorp, tmp_path):
    (tmp_path / "run.gold.key").write_text("mine")
    with pytest.raises(CorpusdbError, match=r"run.gold.key exists"):
        zorp.disambiguate(vectors="c1", key=tmp_path / "run.key")
    zorp.disambiguate(vectors="c1", key=tmp_path / "run.key", overwrite=True)
    answers, gold = (read_key(tmp_path / name, "utf-8").answers for name in ("run.key", "run.gold.key"))
    labels = {row["id"]: row["sense"] for row in zorp.sql("SELECT id, sense FROM instances")}
    assert len(gold) == 80
    assert answers == gold
    assert Counter(sense for key in gold.values() for sense in key["zorp"]) <= Counter(labels.values())


def test_a_key_file_repeats_each_item_as_it_came(tmp_path):
    instance = (
        '<instance id="{0}"><answer instance="{0}" senseid="s{1}"/><context>w{1} <head>book</head></context></instance>'
    )
    instances = "".join(instance.format(number, number % 2) for number in range(6))
    lexelts = "".join(f'<lexelt item="{item}">{instances}</lexelt>' for item in ("book.n", "book.v", "Book-a"))
    (tmp_path / "a.xml").write_text(f"<corpus>{lexelts}</corpus>")
    db = connect(tmp_path / "db")
    db.ingest(tmp_path / "a.xml")
    db.disambiguate(vectors="c1", key=tmp_path / "run.key")
    assert {line.split()[0] for line in (tmp_path / "run.key").read_text().splitlines()} == {
        "book.n",
        "book.v",
        "Book-a",
    }


def test_more_seeds_average_the_single_ones(zorp):
    singles = [zorp.disambiguate(vectors="c1:top6", seed=seed)["accuracy"][0] for seed in (3, 4)]
    [row] = zorp.disambiguate(vectors="c1:top6", seed=3, seeds=2)
    assert row["accuracy"] == pytest.approx(fmean(singles))
    assert row["sd"] > 0


def test_the_grid_counts_once_and_keeps_what_the_single_commands_give(zorp, monkeypatch):
    counts, count = [], WindowCounts.__init__
    monkeypatch.setattr(WindowCounts, "__init__", lambda *arguments: counts.append(1) or count(*arguments))
    zorp.compare(name="it's", vectors="c1:top6,c2:ppmi", learner="rocchio,svm,kmeans", window=[1, 5])
    assert len(counts) == 2
    saved = {}
    for row in zorp.sql("SELECT * FROM results WHERE experiment = 'it''s'"):
        settings = json.loads(row["settings"])
        saved[settings["vectors"], settings["learner"], settings["window"], row["measure"]] = row["score"]
    [classified] = zorp.disambiguate(vectors="c1:top6", learner="svm", window=1)
    [clustered] = zorp.discriminate(vectors="c2:ppmi", metric="cosine", window=5)
    assert saved["c1:top6", "svm", 1, "accuracy"] == classified["accuracy"]
    assert saved["c2:ppmi", "kmeans", 5, "ari"] == clustered["ari"]
    assert saved[None, "one-cluster", 5, "accuracy"] == pytest.approx(clustered["majority"])
    assert abs(saved[None, "random", 5, "ari"]) < 0.05


def test_a_learning_curve_rises_and_is_drawn(zorp, tmp_path, cli):
    options = ["--vectors", "c1", "--learner", "svm", "--instances", "10,200", "--seeds", 2, "--format", "json"]
    few, many = json.loads(cli("compare", zorp.path, "--name", "a", *options, "--plot", tmp_path / "a.svg").stdout)
    assert few["accuracy"] < many["accuracy"]
    assert "c1 svm" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize("learner", ["spectral", "merged"])
def test_further_clusterers_beat_one_cluster(zorp, learner):
    [row] = zorp.discriminate(vectors="c1:tfidf+c2:ppmi:svd5", learner=learner)
    assert row["ari"] > 0.8


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        ("disambiguate", {"learner": "merged"}, "no classifier"),
        ("disambiguate", {"key": "answers.key"}, "one setting"),
        ("disambiguate", {"vectors": "tfp11"}, "window space"),
        ("disambiguate", {"vectors": ""}, "at least one"),
        ("discriminate", {"senses": "auto"}, "cannot choose"),
        ("discriminate", {"senses": "many"}, "whole number"),
        ("compare", {"name": "a", "instances": 201}, "has only 200"),
        ("compare", {"name": "a", "plot": "a.png"}, "several sizes"),
    ],
)
def test_refusals(zorp, task, options, message):
    with pytest.raises(CorpusdbError, match=message):
        getattr(zorp, task)(**options)
