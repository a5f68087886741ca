"""Clustering for senses of very unequal size and unknown number: small groups first, and then merging.

K-Means and spectral clustering both favour clusters of one size, so they cut the main sense in pieces.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.utils.extmath import safe_sparse_dot

from corpusdb.learners.clustering import Clusterer, resampled_overlap
from corpusdb.learners.neighbours import nearest_neighbours

MIN_SHARE = 0.02  # of the points; a smaller group joins a larger one
MIN_POINTS = 5  # in a cluster that is tested against chance
MIN_STABILITY = 0.5  # below this, Hennig (2007) calls a cluster dissolved
MAX_DOUBTFUL = 0.25  # the largest share of the points that a group of outliers can have
INDEPENDENT = 50  # lines beyond this many repeat each other's texts and topics, and so count for less
FEW_POINTS = 100
MAX_AUTOMATIC = 12  # clusters, when no number is given
SIZE_POWER = 0.3  # how strongly small groups are preferred when unlike groups must merge
LENIENCE = 1.5


@dataclass(eq=False, repr=False)
class MergedGroups(Clusterer):
    """Clusters the rows of X by average linkage, then merges similar clusters. X must be centred on its corpus.

    1. Each point moves towards its nearest neighbours, which evens out the noise of a single context.
    2. The average-link tree on cosine distance is cut, and groups under 2% join the nearest larger one.
    3. Groups merge while they are alike, or until `n_clusters` are left.
    4. With `chance`, and no `n_clusters`, tiny and unstable clusters merge too. Their points become outliers, as do
       those of a group that differed from its neighbour by no more than chance.

    smoothing:      the weight of the mean of the √n nearest points, beside 1 for the point itself.
    cut:            the height of the cut, as a share of the mean distance between points.
    lowering:       the cut falls by this times the log of how far the points exceed FEW_POINTS: more bear finer senses.
    centre_cosine:  groups merge if their centres, corrected for noise, have this cosine.
    member_cosine:  if the mean cosine between two groups' members exceeds this, as it does in a word with one sense,
                    they need only `centre_cosine` / LENIENCE.
    word_cosine:    all groups need only that if the mean cosine of all the points exceeds this. An encoder that is
                    trained on senses puts the uses of a word with one sense that close together.
    chance:         the tree parts even a word with one sense into groups that look unlike, as it chose them to. So this
                    many standard errors are added to the mean cosine between two groups, before they are compared.
    allowance:      is added too. It counts most between loose groups, such as the subjects that an adverb occurs in.
    """

    smoothing: float = 1
    cut: float = 1
    centre_cosine: float = 0.5
    member_cosine: float = 1
    chance: float = 0
    word_cosine: float = 1
    allowance: float = 0
    lowering: float = 0

    def partition(self, points: Any) -> np.ndarray:
        cosines = safe_sparse_dot(points, points.T, dense_output=True).astype(np.float32)
        groups = self.groups(cosines)
        clusters = self.merged(cosines, groups)
        if self.chance and self.n_clusters is None:
            clusters = self._stable(cosines, clusters)
            self._mark_doubtful(clusters, replace(self, chance=0, allowance=0).merged(cosines, groups))
        return clusters

    def groups(self, cosines: np.ndarray) -> np.ndarray:
        """Number each point's small group, from an average-link tree of smoothed cosines, cut to give enough groups."""
        count, wanted = len(cosines), self.n_clusters or 1
        neighbours = self.smoothing * nearest_neighbours(cosines, 1)
        smoothed = cosines + neighbours @ cosines
        smoothed += (neighbours @ smoothed.T).T
        lengths = np.sqrt(smoothed.diagonal().clip(1e-9))
        distances = squareform(1 - smoothed / lengths / lengths[:, None], checks=False).clip(0)
        tree = linkage(distances, "average")
        least = max(2, MIN_SHARE * count, min(MIN_POINTS - 1, count // (4 * wanted)) if wanted > 1 else 0)
        cut = self.cut - self.lowering * np.log(max(count / FEW_POINTS, 1))
        for height in cut * distances.mean() * np.linspace(1, 0, 50):
            found = fcluster(tree, height, "distance") - 1
            sizeable = np.flatnonzero(np.bincount(found) >= least)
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
        error, smallest = self.chance and _standard_error(cosines), MIN_POINTS if self.chance else 0
        is_compact = products.sum() / len(groups) ** 2 > self.word_cosine
        while len(sizes) > (self.n_clusters or 1):
            between = products / np.outer(sizes, sizes)
            # Leaving out each point's cosine with itself corrects for the noise in the centre of a small group.
            within = ((products.diagonal() - sizes) / np.maximum(sizes * (sizes - 1), 1)).clip(1e-6)
            margin = self.allowance + self.chance * error * np.sqrt(np.add.outer(1 / sizes, 1 / sizes))
            centres = (between + margin) / np.sqrt(np.outer(within, within))
            priority = centres / self.centre_cosine * np.where(is_compact | (between > self.member_cosine), LENIENCE, 1)
            np.fill_diagonal(priority, -np.inf)
            if self.n_clusters is None and sizes.min() < smallest:
                priority[np.arange(len(sizes)) != sizes.argmin()] = -np.inf
            elif priority.max() < 1:
                if self.n_clusters is None and len(sizes) <= MAX_AUTOMATIC:
                    break
                priority = (between - min(0, between.min())) * np.add.outer(1 / sizes, 1 / sizes) ** SIZE_POWER
                np.fill_diagonal(priority, -np.inf)
            kept, gone = sorted(map(int, np.unravel_index(priority.argmax(), priority.shape)))
            renumbered = np.insert(np.arange(len(sizes) - 1), gone, kept)
            joining = np.eye(len(sizes) - 1)[renumbered]
            products, sizes, groups = joining.T @ products @ joining, sizes @ joining, renumbered[groups]
        return groups

    def _stable(self, cosines: np.ndarray, clusters: np.ndarray) -> np.ndarray:
        """Merge the least stable cluster into its nearest, until each is found again in resamples of the points."""

        def again(rows: np.ndarray) -> np.ndarray:
            model, part = replace(self, n_clusters=clusters.max() + 1), cosines[np.ix_(rows, rows)]
            return model.merged(part, model.groups(part))

        while clusters.any():
            self.stability_ = resampled_overlap(clusters, again)
            if self.stability_.min() >= MIN_STABILITY:
                return clusters
            weakest, members = self.stability_.argmin(), np.eye(clusters.max() + 1, dtype=np.float32)[clusters]
            products = members.T @ cosines @ members
            likeness = products[weakest] / np.sqrt(products.diagonal().clip(1e-9))
            likeness[weakest] = -np.inf
            clusters = np.unique(np.where(clusters == weakest, likeness.argmax(), clusters), return_inverse=True)[1]
        self.stability_ = None
        return clusters

    def _mark_doubtful(self, clusters: np.ndarray, untested: np.ndarray) -> None:
        """Make outliers of the small `untested` clusters that have joined a larger one."""
        sizes = np.bincount(untested)
        largest = [np.bincount(untested[clusters == cluster]).argmax() for cluster in range(clusters.max() + 1)]
        is_doubtful = ~np.isin(untested, largest) & (sizes[untested] <= MAX_DOUBTFUL * len(untested))
        self.outliers_ = np.where(
            is_doubtful & (self.outliers_ < 0), self.outliers_.max() + 1 + untested, self.outliers_
        )


def _standard_error(cosines: np.ndarray) -> float:
    """The deviation of the cosines between different points, widened since n lines count as only √(50 n)."""
    count = len(cosines)
    mean, square = (
        float(total - count) / (count * (count - 1)) for total in (cosines.sum(), np.vdot(cosines, cosines))
    )
    return max(square - mean**2, 0) ** 0.5 * (count / INDEPENDENT) ** 0.25
