"""A researcher's own scikit-learn estimator, as the learner of an experiment."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.utils import get_tags

from corpusdb.contexts.transforms import check_size, explicit
from corpusdb.errors import CorpusdbError
from corpusdb.learners.linear import narrow_indices


def check_estimator_kind(estimator: Any, is_clustering: bool) -> None:
    """Raise an error unless this is a scikit-learn clusterer or, without `is_clustering`, a classifier."""
    if isinstance(estimator, type) or not hasattr(estimator, "__sklearn_tags__"):
        raise CorpusdbError(
            f"--learner takes a name, or an instance of a scikit-learn estimator such as SVC(), not {estimator!r}."
        )
    kind = get_tags(estimator).estimator_type
    unfit = ("classifier", "regressor") if is_clustering else ("clusterer", "density_estimator", "regressor")
    if kind in unfit or not (hasattr(estimator, "predict") or (is_clustering and hasattr(estimator, "fit_predict"))):
        wanted = "`discriminate` needs a clusterer" if is_clustering else "`disambiguate` needs a classifier"
        raise CorpusdbError(f"{wanted}, and {type(estimator).__name__} is not one.")


def with_clusters(estimator: Any, clusters: int) -> Any:
    """Copy an estimator and set its number of clusters. In a pipeline, this is set on the last step."""
    last = getattr(estimator, "steps", [(None, estimator)])[-1]
    names = [name for name in ("n_clusters", "n_components") if name in last[1].get_params()]
    if not names:
        raise CorpusdbError(f"{type(last[1]).__name__} cannot be given a number of clusters. Leave out --senses.")
    return clone(estimator).set_params(**{f"{last[0]}__{names[0]}" if last[0] else names[0]: clusters})


def answers(estimator: Any, seed: int, blocks: Iterator[Any], senses: np.ndarray | None = None) -> np.ndarray:
    """Fit a copy of the estimator to the first block of vectors, and return its predictions for the other blocks.

    A clusterer that has no `predict` cannot assign new vectors, so it clusters all blocks together.
    """
    if senses is not None and len(set(senses)) == 1:  # most classifiers refuse this
        return senses[:1].repeat(sum(block.shape[0] for block in [*blocks][1:]))
    unseeded = [
        name for name, value in estimator.get_params().items() if name.endswith("random_state") and value is None
    ]
    model = clone(estimator).set_params(**dict.fromkeys(unseeded, seed))
    training, *test = (_as_input(model, explicit(block)) for block in blocks)
    if hasattr(model, "predict"):
        model.fit(training) if senses is None else model.fit(training, senses)
        return np.concatenate([model.predict(block) for block in test])
    stack = sparse.vstack if sparse.issparse(training) else np.vstack
    return np.asarray(model.fit_predict(_as_input(model, stack([training, *test]))))[training.shape[0] :]


def _as_input(estimator: Any, vectors: Any) -> Any:
    """Prepare vectors for an estimator: make them dense, unless its tags say that it accepts sparse input."""
    if not sparse.issparse(vectors) or get_tags(estimator).input_tags.sparse:
        return narrow_indices(vectors)
    check_size(
        vectors.shape, f"{type(estimator).__name__} needs them dense. Narrow them, as in c1:top2000 or c1:svd300."
    )
    return vectors.toarray()
