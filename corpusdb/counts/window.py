"""The window: which tokens count as the context of a token."""

from dataclasses import asdict, dataclass
from typing import Any

from corpusdb.errors import CorpusdbError, check_choice
from corpusdb.store.scope import Scope

MAX_WINDOW = 1000
DECAYS = ("none", "linear", "harmonic")
UNITS = ("word", "lemma", "lemma-pos")


@dataclass(frozen=True)
class Window:
    """A context window, in tokens to the left and right. Stop words and punctuation count. It never leaves a document.

    decay: at distance d on a side of n tokens, `linear` weighs (n + 1 - d) / n and `harmonic` 1 / d.
    unit:  what is counted: the word, its lemma, or its lemma with its tag.
    """

    left: int = 10
    right: int = 10
    within_sentence: bool = False
    decay: str = "none"
    unit: str = "word"

    def __post_init__(self) -> None:
        if min(self.left, self.right) < 0 or not 1 <= self.reach <= MAX_WINDOW:
            raise CorpusdbError(f"A window needs 1 to {MAX_WINDOW:,} tokens on one side, and 0 or more on the other.")
        check_choice("decay", self.decay, DECAYS)
        check_choice("unit", self.unit, UNITS)

    @classmethod
    def of(cls, window: int, left: int | None = None, right: int | None = None, **options: Any) -> "Window":
        """A window of `window` tokens on each side, unless `left` or `right` overrides that."""
        return cls(window if left is None else left, window if right is None else right, **options)

    @property
    def reach(self) -> int:
        """The size of the longer side."""
        return max(self.left, self.right)

    @property
    def values(self) -> dict[str, Any]:
        """The window's settings as parameters for the SQL files in sql/."""
        return asdict(self)


def require_unit(scope: Scope, unit: str) -> None:
    """Refuse to count lemmas or tags that the corpus in scope does not have."""
    if (unit != "word" and not scope.has("lemma")) or (unit == "lemma-pos" and not scope.has("pos")):
        raise CorpusdbError(f"--unit {unit} needs a lemmatised, tagged corpus. Ingest CoNLL-U or VRT, or use --parse.")
