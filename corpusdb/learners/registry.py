"""The learners that --learner names.

A classifier is made from a seed. A clusterer is made from the number of clusters, a seed and the preset.
"""

from collections.abc import Callable
from typing import Any

from corpusdb.contexts.presets import Preset
from corpusdb.learners.centroids import KMeans, Rocchio, require_number
from corpusdb.learners.clustering import Spectral
from corpusdb.learners.linear import Logistic, Svm
from corpusdb.learners.merging import MergedGroups

CLASSIFIERS: dict[str, Callable[[int], Any]] = {
    "rocchio": lambda seed: Rocchio(),
    "svm": Svm,
    "logistic": lambda seed: Logistic(C=100, max_iter=500),
}
CLUSTERERS: dict[str, Callable[[int | None, int, Preset], Any]] = {
    "kmeans": lambda clusters, seed, preset: KMeans(require_number(clusters), "cosine", random_state=seed),
    "spectral": lambda clusters, seed, preset: Spectral(clusters, seed),
    "merged": lambda clusters, seed, preset: MergedGroups(n_clusters=clusters, random_state=seed, **preset.merging),
}
DEFAULT_CLASSIFIER, DEFAULT_CLUSTERER = "svm", "merged"
