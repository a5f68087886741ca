"""A word in its sentence, and the rows that words have in a space."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import simplemma  # as a whole: importing a submodule breaks the lazy copy that languages.py holds

from corpusdb.languages import has_dictionary, language_of
from corpusdb.spaces.space import Space
from corpusdb.substitution.products import SparseMatrix

SLOT_TOKENS = 20  # how many tokens a masked model reads on each side of the target
# How tags begin in the Universal, Penn and CLAWS sets.
WORD_CLASSES = {
    "NOUN": ("NO", "NN", "NP", "PROPN"),
    "VERB": ("V", "AUX"),
    "ADJ": ("ADJ", "J", "AJ"),
    "ADV": ("ADV", "R", "AV"),
}


class Word(NamedTuple):
    word: str
    lemma: str
    tag: str | None = None


class Slot(NamedTuple):
    """A word with the text on each side of it. Joined as they are, the three give the text."""

    left: str
    word: str
    right: str


@dataclass(frozen=True)
class Occurrence:
    """One occurrence of a target: a sentence's `words`, and the target's `position` among them.

    arcs:       the relation and position of its head (an inverse relation) and of each dependent.
    texts:      each word as it was written, with the space after it.
    hidden:     the position of a context word that is to be ignored.
    prediction: a masked model's states at the target, from `MaskedModel.predict`.
    """

    words: Sequence[Word]
    position: int
    arcs: Sequence[tuple[str, int]] = ()
    texts: Sequence[str] = ()
    hidden: int | None = None
    prediction: Any = None

    @property
    def target(self) -> Word:
        return self.words[self.position]

    @property
    def slot(self) -> Slot:
        left, right = ("".join(self.texts[at] for at in self.nearby(*n)) for n in ((SLOT_TOKENS, 0), (0, SLOT_TOKENS)))
        own = self.texts[self.position]
        return Slot(left, own.strip(), own[len(own.rstrip()) :] + right.rstrip())

    def nearby(self, left: int, right: int) -> list[int]:
        """The indexes of the words up to `left` before and `right` after the target, except the hidden word."""
        span = range(max(0, self.position - left), min(len(self.words), self.position + right + 1))
        return [position for position in span if position not in (self.position, self.hidden)]

    def without(self, position: int) -> "Occurrence":
        """The same occurrence, with the context word at `position` ignored."""
        return replace(self, arcs=[arc for arc in self.arcs if arc[1] != position], hidden=position)


class RowIndex:
    """Finds a word's row in a space. If the space lacks the word with that tag, it takes the most similar tag."""

    def __init__(self, space: Space) -> None:
        self.has_lemmas = space.settings.get("unit", "word") != "word"
        self.words, self.tags = space.rows["word"].to_pylist(), space.rows["pos"].to_pylist()
        self.tag_set = set(self.tags)
        self._rows: dict[str, list[int]] = {}
        for row, word in enumerate(self.words):
            self._rows.setdefault(word, []).append(row)

    def find(self, word: Word) -> int:
        """The word's row number, or -1 if the space lacks it."""
        rows = (self.has_lemmas and self._rows.get(word.lemma)) or self._rows.get(word.word) or [-1]
        if len(rows) == 1 or word.tag is None:
            return rows[0]
        wanted = word_class(word.tag)
        return min(rows, key=lambda row: (self.tags[row] != word.tag, word_class(self.tags[row]) != wanted))


class Candidates:
    """The candidate substitutes to rank. `is_vocabulary` is true if they come from a model and not from a user.

    They keep their rows of each space, so that a vocabulary is looked up once for any number of sentences.
    """

    def __init__(self, words: Sequence[Word], is_vocabulary: bool = False) -> None:
        self.words, self.is_vocabulary = words, is_vocabulary
        self._rows: dict[RowIndex, np.ndarray] = {}
        self._cells: dict[SparseMatrix, SparseMatrix] = {}

    @cached_property
    def spellings(self) -> np.ndarray:
        return np.array([word.word for word in self.words], object)

    def rows(self, lexicon: RowIndex) -> np.ndarray:
        """Each word's row number in a space, or -1."""
        if lexicon not in self._rows:
            self._rows[lexicon] = np.array([lexicon.find(word) for word in self.words], np.int32)
        return self._rows[lexicon]

    def cells(self, matrix: SparseMatrix, lexicon: RowIndex) -> SparseMatrix:
        """The candidates' rows of `matrix`, whose row numbers are looked up in `lexicon`."""
        if matrix not in self._cells:
            self._cells[matrix] = SparseMatrix(matrix.cells[self.rows(lexicon)])
        return self._cells[matrix]


def word_class(tag: str | None) -> str | None:
    """The word class of a part-of-speech tag: NOUN, VERB, ADJ or ADV. Any other tag is returned as it is."""
    return next((name for name, starts in WORD_CLASSES.items() if tag and tag.upper().startswith(starts)), tag)


def in_dictionary(words: Sequence[str], language: str | None) -> list[bool]:
    """Whether the language's dictionary lists each word. Where there is no dictionary, every word passes."""
    if not has_dictionary(language):
        return [True] * len(words)
    look_up = simplemma.strategies.DictionaryLookupStrategy().get_lemma
    code = language_of(language).code_in("simplemma")
    return [look_up(word, code) is not None for word in words]
