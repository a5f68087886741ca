"""The base class of the clusterers that compare all pairs of points, spectral clustering, and stability."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClusterMixin, clone
from sklearn.cluster import SpectralClustering
from sklearn.metrics.cluster import contingency_matrix

from corpusdb.learners.centroids import require_number
from corpusdb.learners.linear import Logistic, unit_length

NEIGHBOURS = 15
FAR = 0.15  # a point is an outlier if its similarity to its cluster is below this share of the members' mean
# With fewer points, a regression gives nearly every row to the largest cluster.
MIN_TO_LEARN = 300
SHARPNESS = 15  # scales cosines before the softmax that gives confidences


@dataclass(eq=False, repr=False)
class Clusterer(ClusterMixin, BaseEstimator):
    """Clusters the rows of X, (instances, dimensions), with the `partition` that a subclass provides.

    Other rows go to the nearest centre or, where X is large, by a logistic regression that has learnt the clusters.

    outliers_:  for each row, -1 if it fits its cluster, or else the number of its group of similar outliers.
    stability_: each cluster's `stability`, if `partition` has measured it, or else None.
    """

    n_clusters: int | None = None
    random_state: int = 0

    def partition(self, points: Any) -> np.ndarray:
        """An array of each unit-length point's cluster number. There are over 3 points, and more than clusters."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None) -> Self:
        points, wanted = unit_length(X), self.n_clusters or 1
        self.outliers_ = np.full(points.shape[0], -1)
        self.stability_: np.ndarray | None = None
        found = self.partition(points) if points.shape[0] > max(wanted, 3) else np.arange(points.shape[0]) % wanted
        _, found, sizes = np.unique(found, return_inverse=True, return_counts=True)
        far = np.flatnonzero((self.outliers_ < 0) & _are_far(points, found))
        self.outliers_[far] = self.outliers_.max() + 1 + np.arange(len(far))
        self.centres_ = unit_length((points.T @ np.eye(len(sizes), dtype=np.float32)[found]).T)
        self.classifier_, self.labels_ = None, found
        if found.any() and len(found) >= MIN_TO_LEARN:
            # Weigh small clusters up, by the root of their rarity, or the regression would never predict them.
            weights = dict(enumerate(np.sqrt(sizes.mean() / sizes)))
            self.classifier_ = Logistic(C=10, class_weight=weights, tol=1e-3).fit(points, found)
        if len(np.unique(assigned := self.predict(points))) == len(sizes):
            self.labels_ = assigned
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        if self.classifier_ is not None:
            return self.classifier_.predict_proba(X)
        return softmax(SHARPNESS * (unit_length(X) @ self.centres_.T).astype(float), axis=1)

    def predict(self, X: Any) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1)


class Spectral(Clusterer):
    """scikit-learn's spectral clustering, on the graph of nearest neighbours."""

    def partition(self, points: Any) -> np.ndarray:
        options = {"n_neighbors": min(NEIGHBOURS, points.shape[0]), "random_state": self.random_state}
        model = SpectralClustering(require_number(self.n_clusters), affinity="nearest_neighbors", **options)
        # It warns of a disconnected graph, which distinct senses may well give.
        with warnings.catch_warnings(action="ignore"):
            return model.fit_predict(points)


def _are_far(points: Any, clusters: np.ndarray) -> np.ndarray:
    """A Boolean mask of outliers: points whose mean cosine with their cluster is far below its members' average."""
    members = np.eye(clusters.max() + 1, dtype=np.float32)[clusters]
    likeness = ((points @ (points.T @ members)) * members).sum(axis=1) - 1
    return likeness < FAR * (likeness @ members / members.sum(axis=0)).clip(0)[clusters] - 1e-3


def stability(clusterer: Any, X: Any) -> np.ndarray:
    """An array of how well each cluster of a fitted clusterer survives resampling, from 0 to 1.

    Several clusters are sought again in the same number. A single one is stable if resamples leave it whole too.
    """
    if getattr(clusterer, "stability_", None) is not None:
        return clusterer.stability_
    again = clone(clusterer)
    if clusterer.labels_.any():
        again.set_params(n_clusters=clusterer.labels_.max() + 1)
    return resampled_overlap(clusterer.labels_, lambda rows: again.fit(X[rows]).labels_)


def resampled_overlap(
    labels: np.ndarray, cluster: Callable[[np.ndarray], np.ndarray], rounds: int = 5, size: int = 800
) -> np.ndarray:
    """Each cluster's mean Jaccard index with the most similar cluster of a resample (Hennig 2007).

    `cluster` is given the numbers of four fifths of the rows, up to `size`, and returns their new labels.
    """
    random = np.random.default_rng(0)
    totals, seen = np.zeros((2, labels.max() + 1))
    for _ in range(rounds):
        rows = random.permutation(len(labels))[: min(size, max(labels.max() + 1, round(0.8 * len(labels))))]
        shared = contingency_matrix(labels[rows], cluster(rows))
        jaccard = shared / (shared.sum(axis=0) + shared.sum(axis=1, keepdims=True) - shared)
        totals[np.unique(labels[rows])] += jaccard.max(axis=1)
        seen[np.unique(labels[rows])] += 1
    return totals / seen.clip(1)
