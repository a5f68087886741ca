"""Compare the occurrences of one word on two sides, and find the period in which they changed."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse
from sklearn.preprocessing import normalize

from corpusdb.change import presets
from corpusdb.change.shuffling import MIN_DOCUMENTS, Shuffler, Similarities
from corpusdb.contexts.vectorizer import ContextVectorizer
from corpusdb.counts.window import Window
from corpusdb.explore.candidates import choose_words
from corpusdb.explore.groups import Groups


class Score(NamedTuple):
    """A word's change, which needs two occurrences on each side, and its p-values, which need three units."""

    change: float | None = None
    p_value: float | None = None
    chance_p_value: float | None = None


class Controls(NamedTuple):
    """How common words differ between two sides.

    centres: their mean vector on each side. Subtracting it removes the sides' difference in style.
    usual:   the contrast that then remains, as a share of the squared length of a word's mean vector.
    """

    centres: np.ndarray
    usual: float


class OccurrenceComparer:
    """Scores a word's change between groups of text. `hits` have `position`, `length`, `unit` and `group_id`.

    sample: the most occurrences that are read on each side.
    """

    def __init__(self, vectorizer: ContextVectorizer, groups: Groups, sample: int) -> None:
        # Read only a hit's own sentence, so that a new subject in those around it does not count as change.
        self.vectorizer = replace(vectorizer, window=Window(within_sentence=True))
        self.groups, self.sample = groups, sample
        self.is_encoded = vectorizer.sources.model is not None
        self._controls: dict[tuple[int, ...], Controls] = {}

    def expect(self, words: int) -> None:
        """Say how many words will be scored, so that the user of an encoder is told the whole wait."""
        controls = presets.CONTROLS[self.is_encoded]
        self.vectorizer.sources.expect_to_encode(2 * (words * self.sample + controls["words"] * controls["per_side"]))

    def sampled(self, hits: pa.Table) -> pa.Table:
        """Up to about twice `sample` hits, shared evenly among their groups."""
        members = [np.flatnonzero(hits["group_id"].to_numpy() == group) for group in np.unique(hits["group_id"])]
        share = -(-2 * self.sample // max(len(members), 2))
        chosen = [rows[self.vectorizer.sample(hits.take(rows), share)] for rows in members]
        return hits.take(np.sort(np.concatenate(chosen))) if chosen else hits

    def score(self, hits: pa.Table, focus: tuple[int, ...]) -> Score:
        """How far the hits in the groups `focus` are from the others."""
        is_focus = np.isin(hits["group_id"], focus)
        if not _has_both_sides(is_focus, 2):
            return Score()
        controls = self._controls_for(focus)
        vectors = self._vectors(hits) - controls.centres[is_focus.astype(int)]
        similarities, sides = _by_unit(vectors, hits["unit"].to_numpy(), is_focus)
        is_testable = _has_both_sides(sides, MIN_DOCUMENTS)
        if not is_testable:
            similarities, sides = Similarities(vectors - vectors.mean(axis=0), np.ones(len(hits))), is_focus
        contrast = similarities.contrast(sides[None])[0]
        change = distance(contrast, vectors, is_focus)
        if not is_testable:
            return Score(change)
        outcome = Shuffler(self.vectorizer.seed).test(similarities, sides)
        usual = controls.usual * _squared_length(vectors[is_focus], vectors[~is_focus])
        return Score(change, float(outcome.p_beyond(usual)), float(outcome.p_value))

    def turning_point(self, hits: pa.Table, places: np.ndarray) -> tuple[int | None, int]:
        """The first group after the split at which the hits differ most, and how many splits were tried.

        places: each group's place in time.
        """
        if len(hits) < 2 * MIN_DOCUMENTS:
            return None, 0
        vectors, units = self._vectors(hits), hits["unit"].to_numpy()
        similarities, groups = _by_unit(vectors, units, hits["group_id"].to_numpy())
        splits = {group: places[groups] >= places[group] for group in np.unique(groups).tolist()}
        starts = [group for group, is_later in splits.items() if _has_both_sides(is_later, MIN_DOCUMENTS)]
        if not starts:
            return None, 0
        is_later = np.array([splits[group] for group in starts])
        shares = is_later @ similarities.weights / similarities.weights.sum()
        # Weighted by the sizes of its sides, a split is judged by the variance that it explains.
        return starts[np.argmax(similarities.contrast(is_later) * shares * (1 - shares))], len(starts)

    def _vectors(self, hits: pa.Table) -> np.ndarray:
        return normalize(self.vectorizer.transform(presets.VECTORS[self.is_encoded], hits))

    def _controls_for(self, focus: tuple[int, ...]) -> Controls:
        if focus not in self._controls:
            scope, size = self.groups.scope, presets.CONTROLS[self.is_encoded]
            choose_words(scope, "word", self.vectorizer.sources.stop_words)
            values = {"focus_groups": list(focus), "seed": self.vectorizer.seed, **size}
            scope.make("change/numbered_documents")
            hits = scope.table("change/targets/control_words", **values)
            words = len(hits) // (2 * size["per_side"])
            self._controls[focus] = Controls(np.zeros((2, 1)), 0.0)
            if words >= presets.MIN_WORDS_FOR_DRIFT:
                self._controls[focus] = _controls(self._vectors(hits).reshape(words, 2, size["per_side"], -1))
        return self._controls[focus]


def distance(contrast: float, vectors: np.ndarray, is_focus: np.ndarray) -> float:
    """A target's change score. The variance within the sides counts too, as varied words have more often changed."""
    variance = sum(side.var(axis=0, ddof=1).sum() for side in (vectors[is_focus], vectors[~is_focus])) / 2
    return float(max(contrast, 0) ** 0.5 + presets.VARIANCE_WEIGHT * variance)


def _controls(vectors: np.ndarray) -> Controls:
    """Describe the control words, from their vectors (words, sides, uses, dimensions)."""
    means = vectors.mean(axis=2)
    drift = _shrunk_mean(means[:, 1] - means[:, 0])
    centres = means.mean(axis=(0, 1)) + np.array([-drift / 2, drift / 2])
    within = np.mean([_squared_length(*sides) for sides in vectors - centres[:, None]])
    between = (means - centres).prod(axis=1).sum(axis=1).mean()
    return Controls(centres, float(np.clip(1 - between / within, 0, 1)) if within > 0 else 0.0)


def _squared_length(*sides: np.ndarray) -> float:
    """An unbiased estimate of the squared length of a side's mean vector, averaged over the sides."""
    lengths = [(side.mean(axis=0) ** 2).sum() - side.var(axis=0, ddof=1).sum() / len(side) for side in sides]
    return float(np.mean(lengths))


def _has_both_sides(is_focus: np.ndarray, least: int) -> bool:
    return least <= is_focus.sum() <= len(is_focus) - least


def _by_unit(vectors: np.ndarray, units: np.ndarray, sides: np.ndarray) -> tuple[Similarities, np.ndarray]:
    """The similarities of the sampling units' mean vectors, and each one's side. One on two sides counts as two."""
    _, starts, numbers = np.unique(units, return_index=True, return_inverse=True)
    keys = np.column_stack([starts[numbers], sides])  # in the order of the text
    _, firsts, units, sizes = np.unique(keys, axis=0, return_index=True, return_inverse=True, return_counts=True)
    means = sparse.csr_array((1 / sizes[units], (units, np.arange(len(units))))) @ (vectors - vectors.mean(axis=0))
    return Similarities(means, np.sqrt(sizes)), sides[firsts]


def _shrunk_mean(rows: np.ndarray) -> np.ndarray:
    """The mean of the rows, shrunk towards 0 by the share of it that is sampling noise (James and Stein 1961)."""
    mean = rows.mean(axis=0)
    return mean * max(0, 1 - rows.var(axis=0, ddof=1).sum() / len(rows) / max(mean @ mean, 1e-12))
