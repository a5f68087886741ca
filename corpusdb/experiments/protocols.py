"""Maldonado-Guerra and Emms's three experiments (geometry, classification, clustering), each on one target."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from corpusdb.contexts.equations import PAPER_VECTORS, parallelism, sense_vectors, spread
from corpusdb.contexts.hits import places
from corpusdb.contexts.notation import BEST
from corpusdb.contexts.vectorizer import ContextVectorizer
from corpusdb.errors import CorpusdbError
from corpusdb.experiments import estimators, scores
from corpusdb.experiments.targets import Target, occurrences_in
from corpusdb.experiments.trials import HeldOut, Row, Trial
from corpusdb.learners.centroids import KMeans, require_number
from corpusdb.learners.registry import DEFAULT_CLASSIFIER, DEFAULT_CLUSTERER
from corpusdb.senses.models import SenseModel
from corpusdb.store.session import Session
from corpusdb.threads import cores, map_ahead

SPLITS = 4
TRAINING_SHARE = 0.6
AUTOMATIC = "auto"


def splits(count: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Four random (training, test) pairs of index arrays, which split `count` instances 60% to 40%."""
    random, cut = np.random.default_rng(seed), round(TRAINING_SHARE * count)
    return [(order[:cut], order[cut:]) for order in (random.permutation(count) for _ in range(SPLITS))]


def geometry(target: Target, vectorizer: ContextVectorizer, names: Sequence[str]) -> list[Row]:
    """A row for each of the vectors `names`, with mean cosines: between senses, and between a sense's C¹ and C²."""
    rows, hits = [], target.instances
    for name in names:
        vectors = vectorizer.transform(vectorizer.sources.preset.recipe(name), hits)
        senses, cosine = sense_vectors(vectors, target.senses), None
        if name in PAPER_VECTORS[1:] and (counts := vectorizer.contexts(hits).counts).as_columns is not None:
            cosine = parallelism(sense_vectors(counts.first_order(), target.senses) @ counts.as_columns, senses)
        rows.append({"target": target.name, "vectors": name, "parallelism": cosine, "spread": spread(senses)})
    return rows


def classification(
    target: Target, vectorizer: ContextVectorizer, name: str, learner: Any, seeds: Sequence[int]
) -> Trial:
    """Classify the target's test instances in each split, using the vectors `name`. Returns a `Trial` to score.

    learner: a name, a scikit-learn estimator, or None for the usual one with these vectors.
    """
    if learner is None:
        learner = DEFAULT_CLASSIFIER if name == BEST else "rocchio"
    hits, senses, ids, results = target.instances, target.senses, target.ids, []
    recipe = vectorizer.sources.preset.recipe(name, is_supervised=True)
    for seed in seeds:
        for train, test in splits(len(senses), seed):
            known, unknown = hits.take(train), hits.take(test)
            if isinstance(learner, str):
                answers, _ = SenseModel(vectorizer, name, learner).classify(known, senses[train], unknown)
            else:
                answers = estimators.answers(learner, seed, vectorizer.blocks(recipe, known, unknown), senses[train])
            majority = scores.majority(senses[train], senses[test])
            results.append(HeldOut(ids[test], senses[test], majority, answers[None]))
    return Trial(target, name, learner, results)


def clusterings(
    target: Target,
    vectorizer: ContextVectorizer,
    name: str,
    learner: Any,
    metrics: Sequence[str],
    seeds: Sequence[int],
    senses: int | str | None = None,
) -> Iterator[Trial]:
    """Cluster each split's training instances and assign its test instances. Yields a `Trial` for each metric.

    learner: a name, a scikit-learn estimator, or None for the usual one with these vectors.
    senses:  the number of clusters, or `auto`. By default an estimator keeps its own, and a named learner finds as
             many as the labels name.
    """
    if learner is None:
        learner = DEFAULT_CLUSTERER if name == BEST else "kmeans"
    hits, labels, ids, count = places(target.instances), target.senses, target.ids, len(target.instances)
    if train_on := vectorizer.sources.train_on:
        hits = pa.concat_tables([hits, places(occurrences_in(vectorizer.sources.scope, target, train_on))])
        folds = [([seed, 0], np.arange(count, len(hits)), np.arange(count)) for seed in seeds]
    else:
        folds = [([seed, number], *fold) for seed in seeds for number, fold in enumerate(splits(count, seed))]
    clusters = None if senses == AUTOMATIC else min(int(senses or len(set(labels))), len(folds[0][1]))

    def trial(metric: str | None, answers: Iterator[np.ndarray]) -> Trial:
        results = [
            HeldOut(ids[test], labels[test], scores.majority(labels[test], labels[test]), starts)
            for (_, _, test), starts in zip(folds, answers, strict=True)
        ]
        return Trial(target, name, learner, results, True, metric)

    recipe = vectorizer.sources.preset.recipe(name)
    sets = [(seed, hits.take(train), hits.take(test)) for seed, train, test in folds]
    if not isinstance(learner, str):
        own = estimators.with_clusters(learner, clusters) if senses and clusters else learner
        yield trial(
            None, (estimators.answers(own, seed[0], vectorizer.blocks(recipe, *both))[None] for seed, *both in sets)
        )
        return
    if learner != "kmeans":
        model = SenseModel(vectorizer, name, learner)
        found = (model.cluster(hits, clusters, among=train).labels[None, test] for _, train, test in folds)
        yield trial("cosine", found)
        return
    for metric in metrics if name != BEST or len(metrics) == 1 else ["cosine"]:
        jobs = (
            (KMeans(require_number(clusters), metric, random_state=seed), *vectorizer.blocks(recipe, *both))
            for seed, *both in sets
        )
        yield trial(metric, map_ahead(_every_start, jobs, cores()))


def predictions(session: Session, target: Target) -> Iterator[Row]:
    """Yield a row of scores for each model whose predictions were imported, against the target's gold labels."""
    for annotator, positions, answers in session.rows(
        "experiments/predictions", corpus=target.corpus, target=target.name
    ):
        _, labelled, answered = np.intersect1d(target.instances["position"], positions, return_indices=True)
        if len(labelled):
            senses, given = target.senses[labelled], np.array(answers)[answered]
            yield {
                "target": target.name,
                "annotator": annotator,
                "instances": len(senses),
                "unanswered": len(target.instances) - len(senses),
                "accuracy": scores.accuracy(senses, given),
                "majority": scores.majority(senses, senses),
                "ari": scores.agreement(senses, given)["ari"],
            }


def sample(target: Target, size: int, seed: int) -> Target:
    """A copy of the target with a random sample of `size` instances."""
    if size > len(target.instances):
        raise CorpusdbError(f"--instances is {size:,}, and {target.name!r} has only {len(target.instances):,}.")
    chosen = np.random.default_rng(seed).permutation(len(target.instances))[:size]
    return replace(target, instances=target.instances.take(np.sort(chosen)))


def _every_start(job: tuple[Any, ...]) -> np.ndarray:
    """Fit K-Means and cluster the test instances, with a row for each random start. The paper averages over starts."""
    model, training, *test = job
    return np.hstack(list(map(model.fit(training).predict_starts, test)))
