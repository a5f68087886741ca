"""Find the files that are in another language than the rest, by their stop words or else by their script."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from corpusdb.languages import DEFAULT_LANGUAGE, language_of, stop_lists

MIN_LETTERS = 30  # to tell a script by
MIN_STOP_WORDS = 5  # distinct ones, to tell a language by
MIN_SHARE = 0.2  # of a text's words that are on its language's stop list
MARGIN = 1.5  # a text has this many times more of another language's stop words, as related languages share many
_SCRIPTS = {
    name: rf"\p{{{name}}}"
    for name in (
        "Latin",
        "Cyrillic",
        "Greek",
        "Arabic",
        "Hebrew",
        "Devanagari",
        "Bengali",
        "Thai",
        "Hangul",
        "Armenian",
    )
}
_SCRIPTS["Chinese or Japanese"] = r"[\p{Han}\p{Hiragana}\p{Katakana}]"


class Languages:
    """Collects the evidence from a sample of each file. `files` has their names, in the order of `add`."""

    def __init__(self) -> None:
        self.files: list[str] = []
        self._counts: list[np.ndarray] = []  # for each file, its words on each stop list
        self._sizes: list[int] = []
        self._guesses: list[str | None] = []
        self._scripts: list[str | None] = []

    def add(self, files: list[str], samples: pa.Array) -> None:
        is_long = pc.greater_equal(pc.utf8_length(samples), MIN_LETTERS)
        if not len(samples := samples.filter(is_long)):
            return
        codes, words, listed = _stop_words()
        tokens = pc.utf8_split_whitespace(pc.utf8_lower(samples))
        found, owners = (
            pc.index_in(tokens.flatten(), words).fill_null(-1).to_numpy(),
            pc.list_parent_indices(tokens).to_numpy(),
        )
        cells = owners[found >= 0], found[found >= 0]
        frequencies = sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), (len(samples), len(words)))
        counts, distinct = frequencies @ listed, frequencies.sign() @ listed
        best = np.arange(len(samples)), counts.argmax(axis=1)
        is_clear = (counts[best] >= MIN_SHARE * np.bincount(owners)) & (distinct[best] >= MIN_STOP_WORDS)
        self.files += pa.array(files).filter(is_long).to_pylist()
        self._sizes += np.bincount(owners).tolist()
        self._counts += list(counts.astype(np.int16))
        self._guesses += [codes[code] if clear else None for code, clear in zip(best[1], is_clear, strict=True)]
        self._scripts += _scripts(pc.utf8_slice_codeunits(samples, 0, 500))

    def commonest(self) -> str:
        """The language of most files."""
        counts = Counter([DEFAULT_LANGUAGE] * (DEFAULT_LANGUAGE in self._guesses) + list(filter(None, self._guesses)))
        return max(counts, key=counts.__getitem__, default=DEFAULT_LANGUAGE)

    def others(self, language: str | None) -> Iterator[tuple[str, str | None]]:
        """Each file that is not in the language, or else in that of most files, with what it seems to be in.

        That is None for words in the right script that are of no known language.
        """
        if not self.files:
            return
        codes, words, listed = _stop_words()
        own = language_of(language or self.commonest()).code_in("stopwordsiso")
        script = next(iter(Counter(filter(None, self._scripts)).most_common(1)), [None])[0]
        if language and own in codes:
            script = _scripts(pa.array([" ".join(words.filter(listed[:, codes.index(own)] > 0).to_pylist())]))[0]
        evidence = zip(self.files, self._counts, self._sizes, self._guesses, self._scripts, strict=True)
        for file, counts, size, guess, its_script in evidence:
            if guess and own in codes and counts.max() > MARGIN * counts[codes.index(own)] + 2:
                yield file, f"the language {guess}"
            elif script and its_script not in (script, None):
                yield file, f"{its_script} script"
            elif its_script == "Latin" and own in codes and not guess and 20 * max(1, counts[codes.index(own)]) <= size:
                yield file, None


def _scripts(texts: pa.Array) -> list[str | None]:
    """The script that most letters of each text are in, if any."""
    wide = np.flatnonzero(pc.invert(pc.string_is_ascii(texts)).to_numpy(zero_copy_only=False))
    counts = np.zeros((len(texts), len(_SCRIPTS)), int)
    for column, letter in enumerate(_SCRIPTS.values()):
        rows = wide if column else np.arange(len(texts))
        others = pc.replace_substring_regex(texts.take(rows), f"{letter}+", "")
        counts[rows, column] = pc.subtract(pc.utf8_length(texts.take(rows)), pc.utf8_length(others)).to_numpy()
    is_clear = counts.max(axis=1) >= np.maximum(MIN_LETTERS, 0.7 * counts.sum(axis=1))
    names = list(_SCRIPTS)
    return [names[best] if clear else None for best, clear in zip(counts.argmax(axis=1), is_clear, strict=True)]


@cache
def _stop_words() -> tuple[list[str], pa.Array, np.ndarray]:
    """The languages that have a stop list, the words of all lists, and a matrix of which list has which word."""
    lists = stop_lists()
    words = pa.array(sorted({word for each in lists.values() for word in each if word.isalpha() or len(word) > 1}))
    listed = [pc.is_in(words, pa.array(each)).to_numpy(zero_copy_only=False) for each in lists.values()]
    return list(lists), words, np.array(listed, np.float32).T
