"""The notation of --vectors: parts joined by `+`, each followed by its modifiers, as in `c1:tfidf+c2:ppmi:svd300`."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from corpusdb.contexts.equations import PAPER_VECTORS
from corpusdb.errors import CorpusdbError

BEST = "best"
# The fields of a Part that are set by a word, each with the words that set it.
_WORDS = {
    "pairs": ("pairs", "bigrams"),
    "decay": ("linear", "harmonic"),
    "tfidf": ("tfidf",),
    "association": ("ppmi", "loglik"),
    "composition": ("mean", "product", "max"),
    "formless": ("formless",),
}
_APPLIES_TO = {"composition": PAPER_VECTORS[1:], "formless": ("encoder", "sides", "slot")}  # others: c1, c2 and c2n
_NUMBERED = re.compile(r"(top|key|svd)([1-9]\d{0,8})|(x)(\d{0,6}\.?\d{1,6})")
_MODIFIERS = ", ".join([*(word for words in _WORDS.values() for word in words), "topN", "keyN", "svdN", "xN"])


@dataclass(frozen=True)
class Part:
    """One term of a --vectors value, such as `c2:ppmi` in `c1+c2:ppmi`: the vectors' name and their modifiers.

    top, key: keep this many features: the commonest, or those most associated with the target.
    x:        the part's weight (its vector length) relative to the other parts.
    """

    name: str
    pairs: str | None = None
    decay: str | None = None
    tfidf: str | None = None
    association: str | None = None
    composition: str | None = None
    formless: str | None = None
    top: int | None = None
    key: int | None = None
    svd: int | None = None
    x: float = 1


def parse(recipe: str, kinds: Collection[str]) -> list[Part]:
    """Parse a --vectors value such as `c1:tfidf+topic` into a `Part` for each term, whose name must be in `kinds`."""
    texts = recipe.lower().replace("tfp10+11", "tfp10+tfp11").split("+")  # as `substitute` spells that model
    return [_part(kinds, *(word.strip() for word in text.split(":"))) for text in texts]


def _part(kinds: Collection[str], name: str, *modifiers: str) -> Part:
    if name not in kinds:
        raise CorpusdbError(f"There is no kind of vectors {name!r}. Use {BEST} alone, or parts: {', '.join(kinds)}.")
    settings: dict[str, Any] = {}
    for modifier in modifiers:
        setting, value = _setting(modifier)
        if setting in settings:
            raise CorpusdbError(f"{name} has two modifiers of one kind. Leave out {modifier!r}, or the other.")
        if setting != "x" and name not in _APPLIES_TO.get(setting, PAPER_VECTORS):
            raise CorpusdbError(f"{modifier!r} does not apply to {name}.")
        settings[setting] = value
    part = Part(name, **settings)
    if name == "c1" and part.pairs and (part.decay or part.key):
        raise CorpusdbError(f"c1:{part.pairs} chooses its own features, and cannot weigh them by distance.")
    return part


def _setting(modifier: str) -> tuple[str, Any]:
    for setting, words in _WORDS.items():
        if modifier in words:
            return setting, modifier
    if number := _NUMBERED.fullmatch(modifier):
        return ("x", float(number[4])) if number[3] else (number[1], int(number[2]))
    raise CorpusdbError(f"There is no modifier {modifier!r}. Choose from: {_MODIFIERS}.")
