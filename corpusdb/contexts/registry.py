"""The kinds of vectors that --vectors names, and how the parts of a recipe are joined."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse
from sklearn.preprocessing import normalize

from corpusdb.contexts.contextualised import TargetVector
from corpusdb.contexts.counted import WindowCounts
from corpusdb.contexts.notation import BEST, Part, parse
from corpusdb.contexts.surroundings import AFTER, Surroundings
from corpusdb.contexts.transforms import explicit
from corpusdb.counts.window import Window
from corpusdb.errors import CorpusdbError
from corpusdb.progress import log
from corpusdb.store.session import Session


class Kind(NamedTuple):
    """How to compute one kind of context vectors that --vectors can name, such as `c1` or `topic`.

    make:           computes a row for each hit, from the contexts, the recipe's part and the training rows' numbers.
    follows_window: it is made from the counts in --window. Its rows are scaled to length 1 when parts are joined.
    """

    make: Callable[["Contexts", Part, np.ndarray], Any]
    follows_window: bool = False


_COUNTED = Kind(lambda contexts, part, fit: contexts.counts.vectors(part, fit), follows_window=True)
_CONTEXTUALISED = Kind(lambda contexts, part, fit: contexts.target_vector.beside(part.name), follows_window=True)
_FEATURES = Kind(lambda contexts, part, fit: contexts.around.features(part.name, fit))
_TRAITS = Kind(lambda contexts, part, fit: contexts.around.traits(part.name, fit))
KINDS = {
    "c1": _COUNTED,
    "c2": _COUNTED,
    "c2n": _COUNTED,
    "position": _FEATURES,
    "bag": _FEATURES,
    "syntax": _FEATURES,
    "topic": Kind(lambda contexts, part, fit: contexts.around.topic(fit)),
    "sides": Kind(lambda contexts, part, fit: contexts.around.sides()),
    "slot": Kind(lambda contexts, part, fit: contexts.around.slot()),
    "after": Kind(lambda contexts, part, fit: contexts.around.side(AFTER)),
    "near": Kind(lambda contexts, part, fit: contexts.around.near()),
    "arguments": Kind(lambda contexts, part, fit: contexts.around.arguments()),
    "name": _TRAITS,
    "class": _TRAITS,
    "frame": _TRAITS,
    "encoder": Kind(
        lambda contexts, part, fit: contexts.around.sources.encoded.of(contexts.hits, contexts.around.parts)
    ),
    "own": Kind(lambda contexts, part, fit: contexts.around.sources.own.at(contexts.hits["position"].to_numpy())),
    "ep08": _CONTEXTUALISED,
    "tfp10": _CONTEXTUALISED,
    "tfp11": _CONTEXTUALISED,
    "substitutes": Kind(lambda contexts, part, fit: contexts.target_vector.substitutes(fit), follows_window=True),
}


class Contexts:
    """Computes context vectors for a fixed table of hits in text order, and caches the counts behind them."""

    def __init__(self, around: Surroundings, target: str, seed: int) -> None:
        self.around: Surroundings = around
        self.hits: pa.Table = around.hits
        self.target, self.seed = target, seed

    @cached_property
    def counts(self) -> WindowCounts:
        return WindowCounts(self.around, self.target, self.seed)

    @cached_property
    def target_vector(self) -> TargetVector:
        return TargetVector(self.counts)

    def rows_of(self, hits: pa.Table) -> np.ndarray:
        """An array of the row numbers that these hits have in the matrices that `vectors` returns."""
        return np.searchsorted(self.hits["position"].to_numpy(), hits["position"].to_numpy())

    def vectors(self, recipe: str, fit: np.ndarray) -> Any:
        """A matrix of the hits' vectors under a recipe such as `c1:tfidf+topic`, with its terms concatenated.

        It is sparse if any term is. Weights are learnt from the training rows, whose numbers are `fit`.
        """
        parts = parse(recipe, KINDS)
        blocks = [self.part(part, fit) for part in parts]
        if not any(block.shape[1] for block in blocks):
            raise CorpusdbError(
                f"{recipe} finds no features here. It may need a parsed corpus: see `corpusdb annotate`."
            )
        if len(parts) == 1:
            return blocks[0]
        scaled = [_at_length(part, block) for part, block in zip(parts, blocks, strict=True)]
        if any(sparse.issparse(block) for block in scaled):
            return sparse.hstack([sparse.csr_array(block) for block in scaled], format="csr")
        return np.hstack(scaled)

    def part(self, part: Part, fit: np.ndarray) -> Any:
        """A matrix of the hits' vectors for one term of a recipe, such as `c1:tfidf`, before its weight `x`."""
        vectors = KINDS[part.name].make(self, part, fit)
        return self.around.formless(vectors, fit) if part.formless else vectors


def kinds_in(recipe: str) -> set[str]:
    """The names of the vectors in a recipe: {"c1", "topic"} for `c1:tfidf+topic`. A faulty recipe is an error."""
    return {part.name for part in parse(recipe, KINDS)}


def follows_window(recipe: str) -> bool:
    """Whether --window affects a recipe for context vectors, as it does `c1+topic` but not `topic`."""
    return any(KINDS[name].follows_window for name in kinds_in(recipe))


def check_options(
    session: Session, recipes: Sequence[str], space: str | None, encoder: str | None, windows: Sequence[Window]
) -> None:
    """Check recipes for context vectors, such as `c1:tfidf+topic`, against the other options.

    A faulty recipe or an unused --encoder is an error. A --window or --unit that has no effect gets a warning.
    """
    kinds = {kind for recipe in recipes if recipe != BEST for kind in kinds_in(recipe)}
    if encoder is not None and BEST not in recipes and "encoder" not in kinds:
        raise CorpusdbError("These vectors do not use --encoder. Give --vectors best, or a recipe with `encoder`.")
    unit = space and session.manifest.spaces[session.manifest.space_name(space)].info["settings"].get("unit", "word")
    if unit and windows[0].unit not in ("word", unit):
        log.warning("--unit %s has no effect: the unit is that of %r, %s.", windows[0].unit, space, unit)
    is_window_given = any(window != Window(within_sentence=window.within_sentence) for window in windows)
    if is_window_given and not any(KINDS[kind].follows_window for kind in kinds):
        log.warning("--window, --unit and the like have no effect on these vectors, only on c1, c2 and their kin.")


def _at_length(part: Part, block: Any) -> Any:
    if KINDS[part.name].follows_window:
        block = normalize(explicit(block))
    return block.astype(np.float32) * np.float32(part.x)
