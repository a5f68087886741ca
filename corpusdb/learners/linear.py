"""Linear classifiers on rows of length 1."""

from typing import Any, Self

import numpy as np
from scipy import sparse, special
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from corpusdb.contexts.transforms import explicit

SHARPNESS = 3.0


class Svm(ClassifierMixin, BaseEstimator):
    """A linear SVM on X, (instances, dimensions), whose confidence is a softmax of its margins."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        self.model_ = LinearSVC(C=5, dual=True, tol=0.01, random_state=self.random_state).fit(unit_length(X), y)
        self.classes_ = self.model_.classes_
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        margins = self.model_.decision_function(unit_length(X))
        return special.softmax(SHARPNESS * (np.c_[-margins, margins] if margins.ndim == 1 else margins), axis=1)

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class Logistic(LogisticRegression):
    """scikit-learn's logistic regression, on rows of length 1."""

    def fit(self, X: Any, y: Any) -> Self:
        return super().fit(unit_length(X), y)

    def decision_function(self, X: Any) -> np.ndarray:
        return super().decision_function(unit_length(X))


def unit_length(vectors: Any) -> Any:
    """Scale each row to length 1, and return a matrix that scikit-learn accepts."""
    return narrow_indices(normalize(explicit(vectors)))


def narrow_indices(vectors: Any) -> Any:
    """Give sparse vectors 32-bit indices, as liblinear and scikit-learn's trees take no others."""
    if sparse.issparse(vectors):
        vectors.indices, vectors.indptr = vectors.indices.astype(np.int32), vectors.indptr.astype(np.int32)
    return vectors
