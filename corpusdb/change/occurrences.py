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
    """A word's change, which needs two occurrences on each side, and its p-value, which needs three documents."""

    change: float | None = None
    p_value: float | None = None


class OccurrenceComparer:
    """Scores a word's change between groups of text. `hits` have `position`, `length`, `document` and `group_id`.

    sample: the most occurrences that are read on each side.
    """

    def __init__(self, vectorizer: ContextVectorizer, groups: Groups, sample: int) -> None:
        # Read only a hit's own sentence, so that a new subject in those around it does not count as change.
        self.vectorizer = replace(vectorizer, window=Window(within_sentence=True))
        self.groups, self.sample = groups, sample
        self.is_encoded = vectorizer.sources.model is not None
        self._centres: dict[tuple[int, ...], np.ndarray] = {}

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
        vectors = self._vectors(hits) - self._side_centres(focus)[is_focus.astype(int)]
        similarities, sides = _by_document(vectors, hits["document"].to_numpy(), is_focus)
        is_testable = _has_both_sides(sides, MIN_DOCUMENTS)
        if not is_testable:
            similarities, sides = Similarities(vectors - vectors.mean(axis=0), np.ones(len(hits))), is_focus
        contrast = similarities.contrast(sides[None])[0]
        p_value = Shuffler(self.vectorizer.seed).test(similarities, sides).p_value if is_testable else None
        return Score(distance(contrast, vectors, is_focus, self.is_encoded), p_value)

    def turning_point(self, hits: pa.Table, places: np.ndarray) -> tuple[int | None, int]:
        """The first group after the split at which the hits differ most, and how many splits were tried.

        places: each group's place in time.
        """
        if len(hits) < 2 * MIN_DOCUMENTS:
            return None, 0
        vectors, documents = self._vectors(hits), hits["document"].to_numpy()
        similarities, groups = _by_document(vectors, documents, hits["group_id"].to_numpy())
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

    def _side_centres(self, focus: tuple[int, ...]) -> np.ndarray:
        """The mean vector of common words on each side. Subtracting it removes the sides' difference in style."""
        if focus not in self._centres:
            scope, size = self.groups.scope, presets.CONTROLS[self.is_encoded]
            choose_words(scope, "word", self.vectorizer.sources.stop_words)
            values = {"focus_groups": list(focus), "seed": self.vectorizer.seed, **size}
            scope.make("change/numbered_documents")
            controls = scope.table("change/targets/control_words", **values)
            words = len(controls) // (2 * size["per_side"])
            self._centres[focus] = np.zeros((2, 1))
            if words >= presets.MIN_WORDS_FOR_DRIFT:
                means = self._vectors(controls).reshape(words, 2, size["per_side"], -1).mean(axis=2)
                drift = _shrunk_mean(means[:, 1] - means[:, 0])
                self._centres[focus] = means.mean(axis=(0, 1)) + np.array([-drift / 2, drift / 2])
        return self._centres[focus]


def distance(contrast: float, vectors: np.ndarray, is_focus: np.ndarray, is_encoded: bool) -> float:
    """A target's change score, computed as √contrast / length^LENGTH_POWER + VARIANCE_WEIGHT × variance.

    `length` is that of the two sides' mean vectors. With counts, a word with narrow topics has long means, which would
    inflate its contrast. `variance` is that within the sides: a word with varied contexts has more often changed.
    """
    sides = vectors[is_focus], vectors[~is_focus]
    length = max(sum((side.mean(axis=0) ** 2).sum() for side in sides) / 2, 1e-12) ** 0.5
    variance = sum(side.var(axis=0, ddof=1).sum() for side in sides) / 2
    relative = max(contrast, 0) ** 0.5 / length ** presets.LENGTH_POWER[is_encoded]
    return float(relative + presets.VARIANCE_WEIGHT * variance)


def _has_both_sides(is_focus: np.ndarray, least: int) -> bool:
    return least <= is_focus.sum() <= len(is_focus) - least


def _by_document(vectors: np.ndarray, documents: np.ndarray, sides: np.ndarray) -> tuple[Similarities, np.ndarray]:
    """The similarities of the documents' mean vectors, and each one's side. A document on two sides counts as two."""
    keys = np.column_stack([np.cumsum(np.diff(documents, prepend=-1) != 0), sides])  # in the order of the text
    _, firsts, units, sizes = np.unique(keys, axis=0, return_index=True, return_inverse=True, return_counts=True)
    means = sparse.csr_array((1 / sizes[units], (units, np.arange(len(units))))) @ (vectors - vectors.mean(axis=0))
    return Similarities(means, np.sqrt(sizes)), sides[firsts]


def _shrunk_mean(rows: np.ndarray) -> np.ndarray:
    """The mean of the rows, shrunk towards 0 by the share of it that is sampling noise (James and Stein 1961)."""
    mean = rows.mean(axis=0)
    return mean * max(0, 1 - rows.var(axis=0, ddof=1).sum() / len(rows) / max(mean @ mean, 1e-12))
