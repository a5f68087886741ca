"""The models of Dinu, Thater and Laue (2012). On a window space they are the syntax-free forms of its section 3.

Each gives the vector of the target `w` beside the words `c` in the relation `r`. They are linear in `c`, so all the
words in one relation are taken at once.
"""

from collections.abc import Callable, Sequence

import numpy as np

from corpusdb.substitution.products import SparseVector
from corpusdb.substitution.weighted import WeightedSpace
from corpusdb.substitution.words import Candidates, Occurrence

TIE_BREAK = 1e-6  # orders the candidates that were never seen with a context word


def ep08(space: WeightedSpace, w: int, r: str, c: SparseVector) -> SparseVector:
    """The target's vector, weighted by the centroid of the n words seen in its place: V[w] × (V[:, (r, c)]ᵀ V) / n."""
    fillers = [space.unit.transposed.row(space.column(r, word)) for word in c.indices]
    weights = SparseVector.sum(
        [seen.scaled(space.lengths[seen.indices] ** 2 / max(1, len(seen.indices))) for seen in fillers]
    )
    target = space.row(w)
    return target.scaled(space.unit.weighted_sum(weights)[target.indices])


def tfp10(space: WeightedSpace, w: int, r: str, c: SparseVector) -> SparseVector:
    """The context words' vector, weighted by similarity to the target: L_r⁻¹(V Vᵀ)[w] × V[c]."""
    context = space.weighted_sum(c.scaled(space.lengths[c.indices]))
    return space.lift(space.inverse(r), space.similarities(SparseVector.of([w])), context)


def tfp11(space: WeightedSpace, w: int, r: str, c: SparseVector) -> SparseVector:
    """The target's vector, weighted by similarity to the context words: V[w] × L_r(V Vᵀ)[c]."""
    return space.lift(r, space.similarities(c), space.row(w))


Model = Callable[[WeightedSpace, int, str, SparseVector], SparseVector]
MODELS: dict[str, tuple[Model, ...]] = {
    "none": (),
    "ep08": (ep08,),
    "tfp10": (tfp10,),
    "tfp11": (tfp11,),
    "tfp10+11": (tfp10, tfp11),
}


def contextualise(space: WeightedSpace, model: Model, occurrence: Occurrence) -> SparseVector:
    """The target's vector in context: the sum of the model's vectors over all the context words."""
    w = space.lexicon.find(occurrence.target)
    return SparseVector.sum([model(space, w, r, c) for r, c in space.contexts(occurrence).items()])


def compare(space: WeightedSpace, model: Model, occurrence: Occurrence, candidates: Candidates) -> np.ndarray:
    """An array of the candidates' scores, from comparing each one's vector with the target's vector in context."""
    vector = contextualise(space, model, occurrence)
    if model is not tfp10:
        return space.cosines(candidates, vector)
    # TFP10's vector lies in the context word's columns, which a candidate's own vector does not share. But each of
    # those columns is a word that can stand in the target's place, so a candidate's score is its own entry.
    by_word = SparseVector(space.column_words[vector.indices], vector.values).dense(len(space.lengths))
    by_word[-1] = 0  # columns whose word has no row
    entries = by_word[candidates.rows(space.lexicon)].astype(float)
    plain = space.cosines(candidates, space.row(space.lexicon.find(occurrence.target)))
    return entries + TIE_BREAK * plain if entries.any() else entries


def combine(scores: Sequence[np.ndarray]) -> np.ndarray:
    """Average the scores of several models. They have no common scale, so each is first scaled to a mean of 1."""
    return scores[0] if len(scores) == 1 else np.mean([each * len(each) / (each.sum() or 1) for each in scores], axis=0)
