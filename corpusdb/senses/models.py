"""Cluster and classify occurrences into senses, for `senses`, `tag`, `change` and the experiments."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from threadpoolctl import ThreadpoolController

from corpusdb.contexts.hits import distinct_hits, places
from corpusdb.contexts.notation import BEST
from corpusdb.contexts.presets import Preset, preset_for
from corpusdb.contexts.registry import follows_window, kinds_in
from corpusdb.contexts.vectorizer import ContextVectorizer
from corpusdb.errors import CorpusdbError
from corpusdb.learners.clustering import stability
from corpusdb.learners.linear import unit_length
from corpusdb.learners.neighbours import propagated
from corpusdb.learners.registry import CLASSIFIERS, CLUSTERERS, DEFAULT_CLASSIFIER, DEFAULT_CLUSTERER

MAX_CLUSTERED = 3000
MAX_PARTS = 3  # of a sense that is split, unless a number is given
# With up to this many labels a sense, and many more hits to tag, each answer is mixed with those of similar hits.
FEW_LABELS = 15
# With `best`, an encoder reads this many random hits, and then half as many that counted vectors are unsure of.
ENCODED_SAMPLE = 800
# Learners get one thread: on matrices this small, more only wait for each other.
_THREADS = ThreadpoolController()


@dataclass(frozen=True)
class Clusters:
    """The outcome of clustering, as arrays with an entry for each hit.

    labels:     its cluster: 0, 1, ... from the largest to the smallest.
    confidence: from 0 to 1, that it belongs there.
    outliers:   -1 if it fits its cluster, or else the number of its group of similar outliers.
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
    """Clusters and classifies `hits`, which are tables with `position` and `length`. Results follow their rows.

    vectors: `best`, or a recipe such as c1:tfidf+topic.
    learner: a name from the registry, in place of the default classifier or clusterer.
    """

    def __init__(self, vectorizer: ContextVectorizer, vectors: str = BEST, learner: str | None = None) -> None:
        self.vectorizer, self.recipe, self.learner = vectorizer, vectors.strip().lower(), learner
        self.encoder, self.preset = vectorizer.sources.model, vectorizer.sources.preset
        # With `best`, an encoder reads only a sample. A recipe that names the encoder has it read every hit.
        self._encodes_sample = self.recipe == BEST and self.encoder is not None
        # An experiment, which names its learner, may set vectors without an encoder beside others with one.
        if self.recipe != BEST and "encoder" not in kinds_in(self.recipe) and self.encoder and learner is None:
            raise CorpusdbError(f"{vectors} does not use --encoder. Give --vectors best, or {vectors}+encoder.")

    def vectors(self, hits: pa.Table) -> Any:
        """The unit-length context vectors that `cluster` compares, with a row for each hit."""
        return unit_length(self.vectorizer.transform(self.preset.recipe(self.recipe), hits))

    def sample(self, hits: pa.Table, size: int | None = None) -> np.ndarray:
        """The sorted row numbers of `size` random hits. By default, as many as `cluster` learns from."""
        return self.vectorizer.sample(hits, size or (ENCODED_SAMPLE if self._encodes_sample else MAX_CLUSTERED))

    def cluster(
        self, hits: pa.Table, senses: int | None = None, *, split: bool = False, among: np.ndarray | None = None
    ) -> Clusters:
        """Group the hits into `senses` clusters, or into as many as they seem to have.

        split: the hits are one sense, which is to be divided in two or three.
        among: the numbers of the only rows that clusters may be learnt from. The others are assigned to them.
        """
        preset, seed, recipe = self.preset, self.vectorizer.seed, self.preset.recipe(self.recipe)
        among = np.arange(len(hits)) if among is None else among
        sample = among[self.sample(hits.take(among), ENCODED_SAMPLE // 2 if split and self._encodes_sample else None)]
        rest, learnt_from = np.setdiff1d(np.arange(len(hits)), sample), hits.take(sample)
        is_too_many = self._encodes_sample and len(rest) > ENCODED_SAMPLE // 2
        self.vectorizer.sources.expect_to_encode(len(sample) + (len(sample) // 2 if is_too_many else len(rest)))
        # The rest of a frequent word is read only if it has several senses. But c1 and c2 need all hits at once.
        is_put_off = is_too_many or (len(rest) > MAX_CLUSTERED and not follows_window(recipe))
        blocks = self.vectorizer.blocks(recipe, learnt_from, hits.take(rest[:0] if is_put_off else rest))
        points = next(blocks)
        if preset.zipf and self.recipe == BEST:
            preset = preset.for_word(self.vectorizer.commonness(learnt_from))
        clusterer = _fit(CLUSTERERS[self.learner or DEFAULT_CLUSTERER](senses, seed, preset), points)
        if split and senses is None and not 2 <= (found := clusterer.labels_.max() + 1) <= MAX_PARTS:
            clusterer = _fit(clusterer.set_params(n_clusters=min(max(found, 2), MAX_PARTS)), points)

        labels, confidence, outliers = np.zeros(len(hits), int), np.ones(len(hits)), np.full(len(hits), -1)
        labels[sample], outliers[sample] = clusterer.labels_, clusterer.outliers_
        confidence[sample] = clusterer.predict_proba(points)[np.arange(len(sample)), clusterer.labels_]
        if clusterer.labels_.any():
            if is_too_many:
                labels[rest], confidence[rest] = self._by_counts(learnt_from, clusterer.labels_, hits.take(rest))
                rest = rest[np.argsort(confidence[rest], kind="stable")[: len(sample) // 2]]
            if is_put_off:
                blocks = islice(self.vectorizer.blocks(recipe, learnt_from, hits.take(rest)), 1, None)
            labels[rest], confidence[rest] = _likeliest(map(clusterer.predict_proba, blocks))
        by_size = np.argsort(-np.bincount(labels), kind="stable")
        return Clusters(
            np.argsort(by_size)[labels], confidence, outliers, lambda: stability(clusterer, points)[by_size]
        )

    def classify(self, labelled: pa.Table, senses: Sequence[str], hits: pa.Table) -> tuple[np.ndarray, np.ndarray]:
        """Learn `senses` from the `labelled` hits, and give each of `hits` a sense and a confidence from 0 to 1."""
        learner = self.learner or DEFAULT_CLASSIFIER
        if not self._encodes_sample:
            return self._classify(self.preset, learner, labelled, np.array(senses), hits)
        # Encode a sample of at most twice as many hits as are labelled, or of ENCODED_SAMPLE, to bound the time.
        every = distinct_hits(labelled, hits)
        sample = every.take(self.sample(every, max(ENCODED_SAMPLE, 2 * len(labelled))))
        is_read = np.isin(hits["position"], sample["position"]) | (len(hits) <= ENCODED_SAMPLE // 2)
        read, rest = hits.filter(is_read), hits.filter(~is_read)
        tags, confidence = np.zeros(len(hits), np.array(senses).dtype), np.zeros(len(hits))
        tags[is_read], confidence[is_read] = self._classify(self.preset, learner, labelled, np.array(senses), read)
        if len(rest):
            examples = pa.concat_tables([places(labelled), places(read)])
            tags[~is_read], confidence[~is_read] = self._by_counts(examples, np.r_[senses, tags[is_read]], rest)
        return tags, confidence

    def _by_counts(self, examples: pa.Table, senses: np.ndarray, hits: pa.Table) -> tuple[np.ndarray, np.ndarray]:
        """Classify `hits` by count-based vectors, trained on `examples` and their `senses`, to avoid encoding them."""
        return self._classify(preset_for(None), DEFAULT_CLASSIFIER, examples, senses, hits)

    def _classify(
        self, preset: Preset, learner: str, labelled: pa.Table, senses: np.ndarray, hits: pa.Table
    ) -> tuple[np.ndarray, np.ndarray]:
        if len(set(senses)) == 1 or not len(hits):
            return senses[:1].repeat(len(hits)), np.ones(len(hits))
        blocks = self.vectorizer.blocks(preset.recipe(self.recipe, is_supervised=True), labelled, hits)
        classifier = _fit(CLASSIFIERS[learner](self.vectorizer.seed), next(blocks), senses)
        chances = map(classifier.predict_proba, blocks)
        if self.recipe == BEST and len(senses) <= min(FEW_LABELS * len(set(senses)), len(hits) / 3):
            alike = self.vectorizer.blocks(preset.clustering, labelled, hits)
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
