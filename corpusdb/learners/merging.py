"""Clustering for senses of very unequal size and unknown number: small groups first, and then merging.

K-Means and spectral clustering both favour clusters of one size, so they cut the main sense in pieces.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.utils.extmath import safe_sparse_dot

from corpusdb.learners.clustering import Clusterer
from corpusdb.learners.neighbours import nearest_neighbours

MIN_SHARE = 0.02  # of the points; a smaller group joins a larger one
MAX_AUTOMATIC = 12  # clusters, when no number is given
SIZE_POWER = 0.3  # how strongly small groups are preferred when unlike groups must merge
LENIENCE = 1.5


@dataclass(eq=False, repr=False)
class MergedGroups(Clusterer):
    """Clusters the rows of X by average linkage, then merges similar clusters. X must be centred on its corpus.

    1. Each point moves towards its nearest neighbours, which evens out the noise of a single context.
    2. The average-link tree on cosine distance is cut, and groups under 2% join the nearest larger one.
    3. Groups merge while they are alike, or until `n_clusters` are left.

    smoothing:      the weight of the neighbours' mean, beside 1 for the point itself.
    cut:            the height of the cut, as a share of the mean distance between points.
    centre_cosine:  groups merge if their centres, corrected for noise, have this cosine.
    member_cosine:  if the mean cosine between two groups' members exceeds this, as it does in a word with one sense,
                    they need only `centre_cosine` / LENIENCE.
    """

    smoothing: float = 1
    cut: float = 1
    centre_cosine: float = 0.5
    member_cosine: float = 1

    def partition(self, points: Any) -> np.ndarray:
        cosines = safe_sparse_dot(points, points.T, dense_output=True).astype(np.float32)
        return self.merged(cosines, self.groups(cosines))

    def groups(self, cosines: np.ndarray) -> np.ndarray:
        """Number each point's small group, from an average-link tree of smoothed cosines, cut to give enough groups."""
        count, wanted = len(cosines), self.n_clusters or 1
        neighbours = self.smoothing * nearest_neighbours(cosines)
        smoothed = cosines + neighbours @ cosines
        smoothed += (neighbours @ smoothed.T).T
        lengths = np.sqrt(smoothed.diagonal().clip(1e-9))
        distances = squareform(1 - smoothed / lengths / lengths[:, None], checks=False).clip(0)
        tree = linkage(distances, "average")
        for height in self.cut * distances.mean() * np.linspace(1, 0, 50):
            found = fcluster(tree, height, "distance") - 1
            sizeable = np.flatnonzero(np.bincount(found) >= max(2, MIN_SHARE * count))
            if len(sizeable) >= wanted:
                break
        else:
            return np.argsort(np.argsort(found, kind="stable")) * wanted // count  # no cut gives that many
        members = (found[:, None] == sizeable).astype(np.float32)
        self.outliers_ = np.where(members.any(axis=1), -1, found)
        products = cosines @ members
        nearest = (products / np.sqrt((members * products).sum(axis=0).clip(1e-9))).argmax(axis=1)
        return np.where(members.any(axis=1), members.argmax(axis=1), nearest)

    def merged(self, cosines: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """Merge similar groups, then small ones if `n_clusters` requires, and return each point's cluster number."""
        members = np.eye(groups.max() + 1, dtype=np.float32)[groups]
        products, sizes = (members.T @ cosines @ members).astype(float), members.sum(axis=0)
        while len(sizes) > (self.n_clusters or 1):
            between = products / np.outer(sizes, sizes)
            # Leaving out each point's cosine with itself corrects for the noise in the centre of a small group.
            within = ((products.diagonal() - sizes) / np.maximum(sizes * (sizes - 1), 1)).clip(1e-6)
            centres = between / np.sqrt(np.outer(within, within))
            priority = centres / self.centre_cosine * np.where(between > self.member_cosine, LENIENCE, 1)
            np.fill_diagonal(priority, -np.inf)
            if priority.max() < 1:
                if self.n_clusters is None and len(sizes) <= MAX_AUTOMATIC:
                    break
                priority = (between - min(0, between.min())) * np.add.outer(1 / sizes, 1 / sizes) ** SIZE_POWER
                np.fill_diagonal(priority, -np.inf)
            kept, gone = sorted(map(int, np.unravel_index(priority.argmax(), priority.shape)))
            renumbered = np.insert(np.arange(len(sizes) - 1), gone, kept)
            joining = np.eye(len(sizes) - 1)[renumbered]
            products, sizes, groups = joining.T @ products @ joining, sizes @ joining, renumbered[groups]
        return groups
