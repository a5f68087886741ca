"""The model `best`: a weighted sum of signals, some of similarity to the target and some of fit to its context.

Each signal alone is weak on a corpus of millions of words, and they fail in different places.
"""

import numpy as np

from corpusdb.spaces.space import positions_in
from corpusdb.substitution.auxiliary import AuxiliarySpaces, DependencyCounts
from corpusdb.substitution.products import SparseVector
from corpusdb.substitution.weighted import WeightedSpace
from corpusdb.substitution.weights import Signals, weight_set, weighted_sum
from corpusdb.substitution.words import Candidates, Occurrence, RowIndex

TOPIC_WINDOW = 30
MIN_SIMILARITY = 0.2


class BestModel:
    """Scores candidate substitutes by a weighted sum of signals: measures of similarity and of fit to the context."""

    def __init__(self, space: WeightedSpace, auxiliary: AuxiliarySpaces) -> None:
        self.space, self.auxiliary = space, auxiliary
        self._topic_rows = np.append(positions_in(space.labels, auxiliary.topics.labels), -1)[space.column_words]

    def score(self, occurrence: Occurrence, candidates: Candidates) -> np.ndarray:
        return weighted_sum(self.signals(occurrence, candidates), weight_set(self.space.kind, candidates.is_vocabulary))

    def signals(self, occurrence: Occurrence, candidates: Candidates) -> Signals:
        signals = self._similarity(occurrence, candidates) | self._window_fit(occurrence, candidates)
        if syntax := self.auxiliary.syntax:
            signals |= self._relation_fit(syntax, occurrence, candidates)
            signals |= self._arc_fit(syntax, occurrence, candidates)
        return signals

    def _similarity(self, occurrence: Occurrence, candidates: Candidates) -> Signals:
        """Named arrays of each candidate's similarity to the target, and of its frequency and typicality as offsets."""
        space, wide, topics = self.space, self.auxiliary.wide, self.auxiliary.topics
        profiles = self.auxiliary.bigrams.profiles
        rows, row = candidates.rows(profiles.lexicon), profiles.lexicon.find(occurrence.target)
        target = space.row(space.lexicon.find(occurrence.target))
        topic_similarity = topics.similarities(_context_vector(occurrence, topics.lexicon, decay=1))
        # The small constant falls back on the target's plain vector if no context word has a topic vector.
        on_topic = target.scaled(topic_similarity[self._topic_rows[target.indices]] ** 2 + 1e-6)
        near = wide.row(wide.lexicon.find(occurrence.target))
        return {
            "cosine": space.cosines(candidates, target),
            "cosine on topic": np.sqrt(space.cosines(candidates, on_topic)),
            "cosine of neighbours": profiles.cosines(candidates, profiles.row(row)),
            "typicality": np.log(profiles.typicality[rows] + 1e-3),
            "frequency": np.log1p(profiles.frequencies[rows]),
            "near the target": _values_at(near, candidates.rows(wide.lexicon)),
            "is the target": (rows == row) & (rows >= 0),
        }

    def _window_fit(self, occurrence: Occurrence, candidates: Candidates) -> Signals:
        """Named arrays of how strongly each candidate co-occurs in the corpus with the words around the target."""
        bigrams, wide = self.auxiliary.bigrams, self.auxiliary.wide
        rows, words = candidates.rows(bigrams.lexicon), _context_vector(occurrence, wide.lexicon, decay=0.5)
        signals = {"words nearby": wide.cosines(candidates, words.where(words.indices < wide.unit.width))}
        for name, sides, seen_with, own_totals, totals in (
            ("word before", (1, 0), bigrams.after, bigrams.first_totals, bigrams.second_totals),
            ("word after", (0, 1), bigrams.before, bigrams.second_totals, bigrams.first_totals),
        ):
            (word,) = [bigrams.lexicon.find(occurrence.words[at]) for at in occurrence.nearby(*sides)] or [-1]
            expected = totals[rows] * own_totals[word] / bigrams.total
            signals[name] = _smoothed_pmi(_values_at(seen_with.row(word), rows), expected, 0.5)
        return signals

    def _relation_fit(self, syntax: DependencyCounts, occurrence: Occurrence, candidates: Candidates) -> Signals:
        """Named arrays of how often each candidate takes the dependency relations that the target has here."""
        lexicon = self.space.lexicon
        rows = np.append(candidates.rows(lexicon), lexicon.find(occurrence.target))
        frequencies = self.space.frequencies[rows] + 1
        fit = np.zeros(len(rows))
        for relation in sorted({relation for relation, _ in occurrence.arcs} & syntax.numbers.keys()):
            counts = _values_at(syntax.by_relation.row(syntax.numbers[relation]), rows)
            target_rate = counts[-1] / frequencies[-1]
            fit += _smoothed_pmi((counts + 5 * target_rate) / (frequencies + 5), target_rate, 1e-3)
        return {"same relations": fit[:-1], "all relations": (syntax.word_totals[rows] / (frequencies + 5))[:-1]}

    def _arc_fit(self, syntax: DependencyCounts, occurrence: Occurrence, candidates: Candidates) -> Signals:
        """Named arrays of how often each candidate has the target's head and dependents, or words similar to them."""
        space, rows = self.space, candidates.rows(self.space.lexicon)
        counts = candidates.cells(syntax.by_column, space.lexicon)
        target = space.row(space.lexicon.find(occurrence.target))
        same, alike = np.zeros((2, len(rows)))
        reweighted = []
        for relation, words in space.contexts(occurrence).items():
            if relation not in space.regions:
                continue
            region, number = space.regions[relation], syntax.numbers[relation]
            in_relation = _values_at(syntax.by_relation.row(number), rows)
            for word in words.indices:
                if (column := space.column(relation, word)) >= 0:
                    expected = in_relation * syntax.column_totals[column] / syntax.relation_totals[number]
                    same += _smoothed_pmi(counts.times(SparseVector.of([column])), expected, 0.5)
                if word >= len(syntax.roles.labels):
                    continue
                similarity = syntax.roles.similarities(SparseVector.of([word]))
                part = space.within(relation, target)
                reweighted.append(part.scaled(similarity[syntax.role_rows[part.indices]] ** 3))
                like = SparseVector(
                    np.arange(region.start, region.stop), similarity[syntax.role_rows[region.start : region.stop]]
                )
                like = like.where(like.values > MIN_SIMILARITY)
                like = like.scaled(like.values**3)
                if share := like.values @ syntax.column_totals[like.indices] / syntax.relation_totals[number]:
                    alike += _smoothed_pmi(counts.times(like) / share, in_relation, 10)
        tfp11 = np.sqrt(space.cosines(candidates, SparseVector.sum(reweighted)))
        return {"same arcs": same, "like arcs": alike, "dense tfp11": tfp11}


def _context_vector(occurrence: Occurrence, lexicon: RowIndex, decay: float) -> SparseVector:
    """A sparse vector of the words around the target, other than itself, each weighted by distance ** -decay."""
    near = occurrence.nearby(TOPIC_WINDOW, TOPIC_WINDOW)
    rows = [lexicon.find(occurrence.words[position]) for position in near]
    words = SparseVector.of(rows, [abs(position - occurrence.position) ** -decay for position in near])
    return words.where((words.indices >= 0) & (words.indices != lexicon.find(occurrence.target)))


def _values_at(vector: SparseVector, indices: np.ndarray) -> np.ndarray:
    """The values of a sparse vector at `indices`. Index -1, for an unknown word, gives 0."""
    size = max(vector.indices.max(initial=0), indices.max(initial=0)) + 2
    return vector.dense(size)[indices]


def _smoothed_pmi(observed: np.ndarray, expected: np.ndarray, prior: float) -> np.ndarray:
    """Pointwise mutual information, log(observed / expected), shrunk towards 0 by `prior` for small counts."""
    return np.log((observed + prior) / (expected + prior))
