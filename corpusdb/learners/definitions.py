"""The chance that a use has each sense of a dictionary, from its definitions, examples and order, and from labels."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, logit, logsumexp, softmax

PRESETS_FILE = files("corpusdb") / "data/dictionary-presets.json"
ORDER_PRIOR = 2 / 3  # the chance, before any use is read, that an entry lists its common senses first
OWN_SENSE_PRIOR = 0.02  # the chance of a sense that a person added, far from the lines that they gave it
MAX_LABELS = 1500  # that are learnt from
MAX_ANCHORS = 300
ANCHOR_WEIGHT = 4  # beside 1 for a label. With less, labels that all name one sense lower the accuracy.


@dataclass(frozen=True)
class Evidence:
    """A word's uses and senses as vectors of length 1.

    uses:         (uses, dimensions).
    senses:       (senses, dimensions), from `sense_vector`.
    has_examples: for each sense, whether its vector draws on examples.
    ranks:        each sense's place among those of its part of speech, from 1.
    is_phrase:    for each sense, whether it belongs to a longer headword.
    is_allowed:   (uses, senses): whether the use may have the sense.
    """

    uses: np.ndarray
    senses: np.ndarray
    has_examples: np.ndarray
    ranks: np.ndarray
    is_phrase: np.ndarray
    is_allowed: np.ndarray

    def features(self) -> dict[str, np.ndarray]:
        """What speaks for a sense, each as (uses, senses) or (senses,).

        Examples bring a sense nearer to every use of its word, right or wrong, and `has_examples` makes up for that.
        """
        return {
            "cosine": self.uses @ self.senses.T,
            "has_examples": self.has_examples,
            "phrase": self.is_phrase,
            "order": -np.log(self.ranks),
        }


def sense_vector(definition: np.ndarray, examples: Sequence[np.ndarray]) -> np.ndarray:
    """The direction halfway between a sense's definition and the mean of its examples, if it has any."""
    return _unit(definition + _unit(np.sum(examples, axis=0))) if examples else definition


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.linalg.norm(vector) or 1)


@dataclass(frozen=True)
class Weights:
    """The tuned numbers for one adapter, which benchmarks/tune_dictionaries.py derives.

    features:       the weight of each of `Evidence.features`.
    label_strength: the prior variance of the change that labels make to a sense's score.
    label_reach:    the cosine distance over which a label's effect falls by a factor of e.
    gap_threshold:  like uses whose mean `fit` is under this have no sense in the dictionary.
    gap_slope, gap_midpoint: of the logistic curve from their fit to the confidence in that.
    """

    features: dict[str, float]
    label_strength: float
    label_reach: float
    gap_threshold: float
    gap_slope: float
    gap_midpoint: float


def weights_for(adapter: str) -> Weights:
    """The weights for an adapter's file. One that has none of its own gets those of `english`."""
    presets = json.loads(PRESETS_FILE.read_text(encoding="utf-8"))
    return Weights(**presets.get(Path(adapter).stem, presets["english"]))


def sense_chances(evidence: Evidence, weights: Weights) -> np.ndarray:
    """(uses, senses): the chance of each sense, given that the use has one of them. It is a conditional logit."""
    scores, order = _scores(evidence, weights)
    return softmax(scores + _trust_in_order(evidence, scores, order) * order, axis=1)


def fit(evidence: Evidence, weights: Weights) -> np.ndarray:
    """For each use, how well the entry as a whole suits it.

    The order counts alike in every entry. Uses that fit no sense would shake the trust in it, and so hide themselves.
    """
    scores, order = _scores(evidence, weights)
    return logsumexp(scores + ORDER_PRIOR * order, axis=1)


def _scores(evidence: Evidence, weights: Weights) -> tuple[np.ndarray, np.ndarray]:
    """The weighted features: as (uses, senses) the sum of all but the order, and as (senses,) the order."""
    terms = {name: weights.features[name] * values for name, values in evidence.features().items()}
    order = terms.pop("order")
    return np.where(evidence.is_allowed, sum(terms.values()), -np.inf), order


def _trust_in_order(evidence: Evidence, scores: np.ndarray, order: np.ndarray) -> float:
    """The chance that the entry lists its common senses first. Some dictionaries begin with the oldest.

    Bayes's rule decides between two accounts of the uses: that a sense's share falls with its rank, and that all shares
    are equal.
    """
    is_own = evidence.is_allowed & ~evidence.is_phrase
    mean_preference = (is_own * np.exp(order)).sum(axis=1) / is_own.sum(axis=1)
    log_ratio = (logsumexp(log_softmax(scores, axis=1) + order, axis=1) - np.log(mean_preference)).sum()
    return expit(logit(ORDER_PRIOR) + log_ratio)


def corrected(
    chances: np.ndarray, uses: np.ndarray, rows: np.ndarray, senses: np.ndarray, added: int, weights: Weights
) -> np.ndarray:
    """Update `chances` with labels: the uses `rows` have the `senses`, which are columns. `added` new ones follow.

    This is kernel logistic regression that starts from the old chances. Corrections are no fair sample, and may all
    name one sense. So some other uses serve as anchors: each holds on to its old chances, the more firmly the less it
    is like any labelled use.
    """
    if not len(rows):
        return chances
    start = np.log(np.c_[chances, np.full((len(chances), added), OWN_SENSE_PRIOR)].clip(1e-12))
    # If there are too many labels, the commonest senses give theirs up.
    places = np.eye(start.shape[1], dtype=int)[senses].cumsum(axis=0)[np.arange(len(senses)), senses]
    kept = np.argsort(places, kind="stable")[:MAX_LABELS]
    others = np.setdiff1d(np.arange(len(uses)), rows)
    anchors = others[:: max(1, len(others) // MAX_ANCHORS)]
    firmness = 1 - np.exp(((uses[anchors] @ uses[rows[kept]].T).max(axis=1).clip(max=1) - 1) / weights.label_reach)
    held = ANCHOR_WEIGHT * firmness[:, None] ** 2 * np.pad(chances[anchors], ((0, 0), (0, added)))
    rows, targets = np.r_[rows[kept], anchors], np.r_[np.eye(start.shape[1])[senses[kept]], held]

    def kernel(vectors: np.ndarray) -> np.ndarray:
        return weights.label_strength * np.exp((vectors @ uses[rows].T - 1) / weights.label_reach)

    among = kernel(uses[rows]).astype(float)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        pulls = flat.reshape(targets.shape)
        changes = among @ pulls
        logs = log_softmax(start[rows] + changes, axis=1)
        errors = targets.sum(axis=1, keepdims=True) * np.exp(logs) - targets
        return (pulls * changes / 2 - targets * logs).sum(), (among @ (errors + pulls)).ravel()

    best = minimize(loss, np.zeros(targets.size), jac=True, method="L-BFGS-B", options={"maxiter": 100})
    blocks = np.array_split(uses, 1 + len(uses) // 10_000)
    return softmax(start + np.concatenate([kernel(block) @ best.x.reshape(targets.shape) for block in blocks]), axis=1)
