"""The one way from occurrences to senses, which `senses`, `tag`, `change` and the experiments all take."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from threadpoolctl import ThreadpoolController

from corpusdb.contexts.hits import distinct_hits, places
from corpusdb.contexts.notation import BEST
from corpusdb.contexts.registry import kinds_in
from corpusdb.contexts.vectorizer import ContextVectorizer
from corpusdb.errors import CorpusdbError
from corpusdb.learners.clustering import stability
from corpusdb.learners.linear import unit_length
from corpusdb.learners.neighbours import propagated
from corpusdb.learners.registry import CLASSIFIERS, CLUSTERERS, DEFAULT_CLASSIFIER, DEFAULT_CLUSTERER
from corpusdb.store.directory import Store
from corpusdb.store.scope import Scope

MAX_CLUSTERED = 3000
SPLIT_COSINE = 0.9
# With no more labels a sense than this, and many more hits to tag, the hits also learn from each other.
FEW_LABELS = 15
# With an encoder, `best` reads a random sample, and then half as many hits that counted vectors leave in doubt.
ENCODED_SAMPLE = 800
# Learners get one thread: on matrices this small, more only wait for each other.
_THREADS = ThreadpoolController()


@dataclass(frozen=True)
class Clusters:
    """For each hit:

    labels:     its cluster: 0, 1, ... from the largest to the smallest.
    confidence: from 0 to 1, that it belongs there.
    outliers:   -1 if it fits there, or else a number that it shares with the misfits most like it.
    """

    labels: np.ndarray
    confidence: np.ndarray
    outliers: np.ndarray
    _stability: Callable[[], np.ndarray]

    @cached_property
    def stability(self) -> np.ndarray:
        """For each cluster, from 0 to 1: how well it survives when the hits are resampled and clustered again."""
        with _THREADS.limit(limits=1):
            return self._stability()


class SenseModel:
    """Clusters and classifies `hits`: tables with `position` and `length`. Results have one entry a row, in order.

    vectors: `best`, or a recipe such as c1:tfidf+topic.
    learner: a name from the registry, in place of the default classifier or clusterer.
    options: those of ContextVectorizer. Models made from `**vars(vectorizer)` share what it has loaded and counted.
    """

    def __init__(
        self, store: Store, scope: Scope, *, vectors: str = BEST, learner: str | None = None, **options: Any
    ) -> None:
        self.vectorizer = ContextVectorizer(store, scope, **options)
        self.recipe, self.learner = vectors.strip().lower(), learner
        # An experiment, which names its learner, may set vectors without an encoder beside others with one.
        if self.recipe != BEST and "encoder" not in kinds_in(self.recipe) and self.encoder and learner is None:
            raise CorpusdbError(f"{vectors} does not use --encoder. Give --vectors best, or {vectors}+encoder.")

    @property
    def encoder(self) -> str | None:
        return self.vectorizer.model

    def vectors(self, hits: pa.Table) -> Any:
        """(hits, dimensions): the vectors that `cluster` compares, at length 1."""
        return self.vectorizer.transform(hits, self.recipe)

    def sample(self, hits: pa.Table, size: int | None = None) -> np.ndarray:
        """The sorted numbers of the rows that `cluster` learns from, or of the first `size` of them."""
        return self.vectorizer.sample(hits, size or (ENCODED_SAMPLE if self._samples else MAX_CLUSTERED))

    def cluster(
        self, hits: pa.Table, senses: int | None = None, *, split: bool = False, among: np.ndarray | None = None
    ) -> Clusters:
        """Group the hits into `senses` clusters, or into as many as they seem to have.

        split: the hits are one sense, which is to be divided at least in two.
        among: the numbers of the only rows that clusters may be learnt from. The others are assigned to them.
        """
        preset, seed = self.vectorizer.preset, self.vectorizer.seed
        recipe = preset.clustering if self.recipe == BEST else self.recipe
        among = np.arange(len(hits)) if among is None else among
        sample = among[self.sample(hits.take(among), ENCODED_SAMPLE // 2 if split and self._samples else None)]
        rest, learnt_from = np.setdiff1d(np.arange(len(hits)), sample), hits.take(sample)
        is_too_many = self._samples and len(rest) > ENCODED_SAMPLE // 2
        blocks = self.vectorizer.blocks(recipe, learnt_from, hits.take(rest[:0] if is_too_many else rest))
        points = next(blocks)
        if split:  # its groups were merged for being alike
            preset = replace(preset, merging=preset.merging | {"centre_cosine": SPLIT_COSINE, "member_cosine": 1})
        clusterer = _fit(CLUSTERERS[self.learner or DEFAULT_CLUSTERER](senses, seed, preset), points)
        if split and not clusterer.labels_.any():
            clusterer = _fit(clusterer.set_params(n_clusters=2), points)

        labels, confidence, outliers = np.zeros(len(hits), int), np.ones(len(hits)), np.full(len(hits), -1)
        labels[sample], outliers[sample] = clusterer.labels_, clusterer.outliers_
        confidence[sample] = clusterer.predict_proba(points)[np.arange(len(sample)), clusterer.labels_]
        if clusterer.labels_.any():
            if is_too_many:
                labels[rest], confidence[rest] = self._by_counts(learnt_from, clusterer.labels_, hits.take(rest))
                rest = rest[np.argsort(confidence[rest], kind="stable")[: len(sample) // 2]]
                blocks = islice(self.vectorizer.blocks(recipe, learnt_from, hits.take(rest)), 1, None)
            labels[rest], confidence[rest] = _likeliest(map(clusterer.predict_proba, blocks))
        by_size = np.argsort(-np.bincount(labels), kind="stable")
        return Clusters(
            np.argsort(by_size)[labels], confidence, outliers, lambda: stability(clusterer, points)[by_size]
        )

    def classify(self, labelled: pa.Table, senses: Sequence[str], hits: pa.Table) -> tuple[np.ndarray, np.ndarray]:
        """Learn `senses` from the `labelled` hits, and give each of `hits` a sense and a confidence from 0 to 1."""
        recipe = self.vectorizer.preset.classifying if self.recipe == BEST else self.recipe
        if not self._samples:
            return self._classify(recipe, labelled, np.array(senses), hits)
        # The labelled hits must all be encoded, so as many again no more than double the wait.
        every = distinct_hits(labelled, hits)
        sample = every.take(self.sample(every, max(ENCODED_SAMPLE, 2 * len(labelled))))
        is_read = np.isin(hits["position"], sample["position"]) | (len(hits) <= ENCODED_SAMPLE // 2)
        read, rest = hits.filter(is_read), hits.filter(~is_read)
        tags, confidence = np.zeros(len(hits), np.array(senses).dtype), np.zeros(len(hits))
        tags[is_read], confidence[is_read] = self._classify(recipe, labelled, np.array(senses), read)
        if len(rest):
            examples = pa.concat_tables([places(labelled), places(read)])
            tags[~is_read], confidence[~is_read] = self._by_counts(examples, np.r_[senses, tags[is_read]], rest)
        return tags, confidence

    @property
    def _samples(self) -> bool:
        """Whether only a sample is encoded. A recipe that names the encoder has it read every hit."""
        return self.recipe == BEST and self.encoder is not None

    def _by_counts(self, examples: pa.Table, senses: np.ndarray, hits: pa.Table) -> tuple[np.ndarray, np.ndarray]:
        """Carry what the encoder found in `examples` over to hits that it has not read."""
        return SenseModel(**vars(replace(self.vectorizer, encoder=None))).classify(examples, list(senses), hits)

    def _classify(
        self, recipe: str, labelled: pa.Table, senses: np.ndarray, hits: pa.Table
    ) -> tuple[np.ndarray, np.ndarray]:
        if len(set(senses)) == 1 or not len(hits):
            return senses[:1].repeat(len(hits)), np.ones(len(hits))
        blocks = self.vectorizer.blocks(recipe, labelled, hits)
        classifier = _fit(CLASSIFIERS[self.learner or DEFAULT_CLASSIFIER](self.vectorizer.seed), next(blocks), senses)
        chances = map(classifier.predict_proba, blocks)
        if self.recipe == BEST and len(senses) <= min(FEW_LABELS * len(set(senses)), len(hits) / 3):
            alike = self.vectorizer.blocks(self.vectorizer.preset.clustering, labelled, hits)
            chances = map(propagated, chances, map(unit_length, islice(alike, 1, None)))
        answers, confidence = _likeliest(chances)
        return classifier.classes_[answers], confidence


def _fit(learner: Any, *data: Any) -> Any:
    with _THREADS.limit(limits=1):
        return learner.fit(*data)


def _likeliest(blocks: Iterable[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The number of each row's likeliest class, and its probability."""
    chances = np.concatenate([*blocks] or [np.zeros((0, 1))])
    return chances.argmax(axis=1), chances.max(axis=1)
