"""Rocchio and K-Means estimators. Unlike scikit-learn's own, they can assign instances by cosine.

They only ever multiply by X or its transpose, so X may be dense, sparse or a scipy LinearOperator such as C².
"""

from typing import Any, Self

import numpy as np
from scipy.sparse.linalg import LinearOperator
from sklearn.base import BaseEstimator, ClassifierMixin, ClusterMixin
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from corpusdb.contexts.equations import sense_vectors
from corpusdb.errors import CorpusdbError, check_choice

METRICS = ("l2", "cosine")


class _ByCentres(BaseEstimator):
    """The base class of `Rocchio` and `KMeans`, which validates dense, sparse and LinearOperator input."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _checked(self, X: Any, *, is_fitting: bool = False) -> Any:
        if not is_fitting:
            check_is_fitted(self)
        floats = [np.float64, np.float32]
        is_operator = isinstance(X, LinearOperator)
        return validate_data(self, X, reset=is_fitting, skip_check_array=is_operator, accept_sparse="csr", dtype=floats)


class Rocchio(ClassifierMixin, _ByCentres):
    """Give each instance the class whose mean vector is nearest.

    With S_k the mean of the training vectors of class k, x gets the class argmax_k cos(x, S_k), or with the metric l2,
    argmin_k |x - S_k|. Ties, as for a vector of zeros under the cosine, go to the commonest class.

    Parameters
    ----------
    metric : {"cosine", "l2"}, default="cosine"
        How nearness is measured.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    class_counts_ : ndarray of shape (n_classes,)
        The number of training instances of each class.
    centroids_ : ndarray of shape (n_classes, n_features)
    n_features_in_ : int

    References
    ----------
    Maldonado-Guerra and Emms, "First-order and second-order context representations", section 3.3.

    Examples
    --------
    >>> from corpusdb import Rocchio
    >>> model = Rocchio().fit([[2, 0], [3, 1], [0, 2]], ["river", "river", "money"])
    >>> model.predict([[9, 1], [1, 5]]).tolist()
    ['river', 'money']
    """

    def __init__(self, metric: str = "cosine") -> None:
        self.metric = metric

    def fit(self, X: Any, y: Any) -> Self:
        """Average the rows of X, (n_samples, n_features), that have each class in y. Returns the estimator."""
        y = validate_data(self, y=y)
        X = self._checked(X, is_fitting=True)
        check_consistent_length(range(X.shape[0]), y)
        check_classification_targets(y)
        self.classes_, self.class_counts_ = np.unique(y, return_counts=True)
        self.centroids_ = sense_vectors(X, y)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The class of each row of X."""
        X = self._checked(X)
        commonest_first = np.argsort(-self.class_counts_, kind="stable")
        scores = closeness(X, self.centroids_[commonest_first].T, self.metric)
        return self.classes_[commonest_first[scores.argmax(axis=1)]]

    def predict_proba(self, X: Any) -> np.ndarray:
        """One-hot class probabilities, (n_samples, n_classes), since Rocchio gives no confidence."""
        return (self.predict(X)[:, None] == self.classes_).astype(float)


class KMeans(ClusterMixin, _ByCentres):
    """K-Means by Lloyd's algorithm, which can also assign instances by cosine.

    Each start takes random instances as centres. Then every x joins the centre argmin_k |x - c_k|, or with the cosine
    argmax_k cos(x, c_k), and every centre becomes the mean of its instances, until none moves.

    Parameters
    ----------
    n_clusters : int, default=2
    metric : {"l2", "cosine"}, default="l2"
        How nearness is measured.
    n_init : int, default=10
        The number of starts. `predict` uses the one that fits best, and `predict_starts` all of them.
    max_iter : int, default=100
        The most rounds that a start may take.
    random_state : int, numpy Generator or None, default=None

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
    labels_ : ndarray of shape (n_samples,)
    start_centers_ : ndarray of shape (n_init, n_clusters, n_features)
        The final centres of every start.
    n_iter_ : int
        The rounds that the slowest start took.
    n_features_in_ : int

    References
    ----------
    Maldonado-Guerra and Emms, "First-order and second-order context representations", section 3.4.

    Examples
    --------
    >>> from corpusdb import KMeans
    >>> KMeans(2, metric="cosine", random_state=0).fit_predict([[1, 0], [9, 1], [0, 1], [1, 9]]).tolist()
    [1, 1, 0, 0]
    """

    def __init__(
        self, n_clusters: int = 2, metric: str = "l2", n_init: int = 10, max_iter: int = 100, random_state: Any = None
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the rows of X, (n_samples, n_features). y is ignored. Returns the estimator."""
        X = self._checked(X, is_fitting=True)
        count, clusters = X.shape[0], np.arange(self.n_clusters)
        if count < self.n_clusters:
            raise CorpusdbError(f"{count} instances are too few for {self.n_clusters} clusters.")
        random = np.random.default_rng(self.random_state)
        labels = np.full((count, self.n_init), -1)
        for start in range(self.n_init):
            labels[random.choice(count, self.n_clusters, replace=False), start] = clusters

        # All starts that are still moving share each pass over X.
        centres = np.zeros((X.shape[1], self.n_init, self.n_clusters), X.dtype)
        fit, moving = np.zeros(self.n_init), np.arange(self.n_init)
        current = centres
        for rounds in range(1, self.max_iter + 1):
            self.n_iter_ = rounds
            members = (labels[:, moving, None] == clusters).astype(X.dtype)
            sizes = members.sum(axis=0)
            means = (X.T @ (members / np.maximum(sizes, 1)).reshape(count, -1)).reshape(-1, *sizes.shape)
            means[:, sizes == 0] = current[:, sizes == 0]  # an empty cluster stays where it was
            scores = closeness(X, means.reshape(len(means), -1), self.metric).reshape(count, *sizes.shape)
            nearest = scores.argmax(axis=2)
            is_moving = (nearest != labels[:, moving]).any(axis=0)
            labels[:, moving], fit[moving] = nearest, np.take_along_axis(scores, nearest[..., None], 2).sum(axis=(0, 2))
            centres[:, moving[~is_moving]] = means[:, ~is_moving]
            moving, current = moving[is_moving], means if is_moving.all() else means[:, is_moving]
            if not len(moving):
                break
        centres[:, moving] = current
        self.start_centers_ = centres.transpose(1, 2, 0)
        self.cluster_centers_, self.labels_ = self.start_centers_[fit.argmax()], labels[:, fit.argmax()]
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The cluster of each row of X."""
        return closeness(self._checked(X), self.cluster_centers_.T, self.metric).argmax(axis=1)

    def predict_starts(self, X: Any) -> np.ndarray:
        """The cluster of each row of X under every random start, as an array of shape (n_init, n_samples)."""
        scores = closeness(self._checked(X), np.concatenate(self.start_centers_).T, self.metric)
        return scores.reshape(-1, self.n_init, self.n_clusters).argmax(axis=2).T


def require_number(clusters: int | None) -> int:
    """Return `clusters`, or refuse None, for a learner that cannot choose the number of clusters itself."""
    if clusters is None:
        raise CorpusdbError("This learner cannot choose the number of senses. Use --vectors best, or --learner merged.")
    return clusters


def closeness(vectors: Any, centres: np.ndarray, metric: str) -> np.ndarray:
    """Score how close each vector (a row) is to each centre (a column of `centres`). Higher is closer.

    The score is x·c / |c| for cosine and x·c - |c|² / 2 for L2. Both rank centres as the metric does, without |x|.
    """
    check_choice("metric", metric, METRICS)
    products, squares = vectors @ centres, np.einsum("ij,ij->j", centres, centres)
    return products - squares / 2 if metric == "l2" else products / np.sqrt(np.where(squares > 0, squares, 1))
