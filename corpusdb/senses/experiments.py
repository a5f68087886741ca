"""The paper's three experiments. Each gives rows of results for one target."""

from collections.abc import Sequence
from itertools import product
from statistics import fmean
from typing import Any

import numpy as np

from corpusdb.errors import CorpusdbError
from corpusdb.senses import scores
from corpusdb.senses.contexts import Contexts
from corpusdb.senses.learners import KMeans, Rocchio
from corpusdb.senses.targets import Target
from corpusdb.senses.vectors import context_vectors, parallelism, sense_vectors, spread
from corpusdb.threads import cores, map_ahead

SPLITS = 4
TRAINING_SHARE = 0.6
STARTS = 10
Row = dict[str, Any]


def splits(count: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Four independent random splits of the instances' numbers into 60% for training and 40% for testing."""
    if count < 3:
        raise CorpusdbError(f"{count} labelled instances are too few to split into training and test sets.")
    random, cut = np.random.default_rng(seed), round(TRAINING_SHARE * count)
    return [(order[:cut], order[cut:]) for order in (random.permutation(count) for _ in range(SPLITS))]


def geometry(target: Target, contexts: Contexts, names: Sequence[str]) -> list[Row]:
    first_order = sense_vectors(contexts.first_order, target.senses)
    rows = []
    for name in names:
        senses = sense_vectors(context_vectors(name, contexts.first_order, contexts.word_matrix), target.senses)
        has_words = name != "c1" and contexts.as_columns is not None
        cosine = parallelism(first_order @ contexts.as_columns, senses) if has_words else None
        rows.append({"target": target.name, "vectors": name, "parallelism": cosine, "spread": spread(senses)})
    return rows


def disambiguate(target: Target, contexts: Contexts, names: Sequence[str], seed: int) -> list[Row]:
    senses = target.senses
    folds = splits(len(senses), seed)
    baseline = fmean(scores.majority(senses[train], senses[test]) for train, test in folds)
    rows = []
    for name in names:
        vectors = context_vectors(name, contexts.first_order, contexts.word_matrix)
        accuracy = fmean(
            scores.accuracy(senses[test], Rocchio().fit(vectors[train], senses[train]).predict(vectors[test]))
            for train, test in folds
        )
        rows.append({"target": target.name, "vectors": name, "accuracy": accuracy, "majority": baseline})
    return rows


def discriminate(
    target: Target, contexts: Contexts, names: Sequence[str], metrics: Sequence[str], seed: int
) -> list[Row]:
    """Cluster the training contexts, and score the clusters' hold on the test instances, averaged over the starts."""
    senses = target.senses
    if contexts.training is None:
        folds = [(contexts.first_order[train], test) for train, test in splits(len(senses), seed)]
    else:
        folds = [(contexts.training, np.arange(len(senses)))]
    baseline = fmean(scores.majority(senses[test], senses[test]) for _, test in folds)
    word_matrix = contexts.word_matrix

    def score(name: str, metric: str, fold: int) -> float:
        training, test = folds[fold]
        clusters = min(len(set(senses)), training.shape[0])
        learner = KMeans(clusters, metric, STARTS, random_state=[seed, fold])
        learner.fit(context_vectors(name, training, word_matrix))
        starts = learner.predict_starts(context_vectors(name, contexts.first_order[test], word_matrix))
        return fmean(scores.mapped_accuracy(senses[test], start) for start in starts)

    settings = list(product(names, metrics))
    jobs = [(*setting, fold) for setting in settings for fold in range(len(folds))]
    accuracies = np.reshape(list(map_ahead(lambda job: score(*job), jobs, cores())), (len(settings), -1)).mean(axis=1)
    return [
        {"target": target.name, "vectors": name, "metric": metric, "accuracy": accuracy, "majority": baseline}
        for (name, metric), accuracy in zip(settings, accuracies.tolist(), strict=True)
    ]


def averages(rows: list[Row], by: Sequence[str]) -> list[str]:
    """A note with the mean accuracy over the targets, beside the baseline's."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(" ".join(row[column] for column in by), []).append(row)
    means = [f"{name} {fmean(row['accuracy'] for row in group):.1f}" for name, group in groups.items()]
    return [f"Mean accuracy: {', '.join(means)}; majority baseline {fmean(row['majority'] for row in rows):.1f}."]
