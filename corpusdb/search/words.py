"""Targets that are written as plain text: a lemma, a list of forms or a phrase, with or without wildcards."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from corpusdb import ingest
from corpusdb.errors import CorpusdbError
from corpusdb.search.conditions import Conditions
from corpusdb.search.pattern import (
    MAX_MATCH,
    All,
    Attribute,
    Choice,
    Compare,
    Either,
    Listed,
    Not,
    Pattern,
    Query,
    Repeat,
    Series,
    Token,
    Union,
    nodes,
)
from corpusdb.search.spans import Spans
from corpusdb.search.text import MULTIWORD

_WORD, _LEMMA, _MULTIWORD = Attribute("word"), Attribute("lemma"), Attribute(MULTIWORD.name)
_WILDCARDS = {"*": ".*", "?": "."}


class SimpleQuery:
    """Turns plain text into a query for one corpus, with a description for the user such as "the lemma run"."""

    def __init__(self, conditions: Conditions) -> None:
        self.conditions, self.scope, self.text = conditions, conditions.scope, conditions.text
        self.has_wildcards = False
        self._fold = conditions.as_spelt if conditions.match_case else conditions.scope.as_word
        self._contractions = cache(self._read_contractions)

    def forms(self, forms: Sequence[str]) -> tuple[Query, str]:
        words = list(dict.fromkeys(self._fold(" ".join(form.split())) for form in forms))
        return _any_of([self._phrase(word, by_lemma=False) for word in words]), _the_forms(words)

    def target(self, typed: str, labelled: Spans) -> tuple[Query, str]:
        """The query for a word or phrase. It also matches the `labelled` instances, however they are written."""
        name = self._fold(typed)
        words = [name] if self._is_known(_WORD, name) else []
        is_lemma = self._is_known(_LEMMA, name)
        query: Pattern
        if is_lemma and " " not in name and name not in self._contractions():
            query = Token(Either((Compare(_WORD, name), Compare(_LEMMA, name))))
            has_other_lemma = self.conditions.on_types(All((Compare(_WORD, name), Not(Compare(_LEMMA, name)))))[0].any()
            matched = f"the {'word or lemma' if has_other_lemma else 'lemma'} {name}"
        else:
            query = self._phrase(name, by_lemma=is_lemma or " " in name)
            is_phrase = len(name.split()) > 1 or (isinstance(query, Series) and name not in self._contractions())
            matched = f"the {'phrase' if is_phrase else 'words' if self.has_wildcards else 'word'} {name}"
        if self.has_wildcards:
            matched += " (* is any letters, ? is one)"
        if not len(labelled):
            return query, matched
        types = self.text.types(labelled.start[labelled.length == 1])
        others = set() if is_lemma else set(self.text.lexicon["word"].take(np.unique(types)).to_pylist()) - {name}
        if others and not self.has_wildcards:
            query = _any_of([query, *(Token(Compare(_WORD, word)) for word in sorted(others))])
            matched = _the_forms(sorted({*words, *others}))
        return Union((query, Listed(labelled))), matched

    def _phrase(self, text: str, by_lemma: bool) -> Pattern:
        """The pattern for a phrase. It is split at spaces, and further where the corpus has no such token."""
        chunks = text.split()
        if not 0 < len(chunks) <= MAX_MATCH:
            raise CorpusdbError(f"A phrase can have 1 to {MAX_MATCH} words.")
        if len(chunks) == 1:
            return self._chunk(text, by_lemma)
        self.has_wildcards |= "*" in chunks
        series = Series(tuple(Token() if chunk == "*" else self._chunk(chunk, by_lemma) for chunk in chunks))
        # CoNLL-U and VRT allow a space in a token.
        return _any_of([series, *self._whole(text, by_lemma)])

    def _chunk(self, chunk: str, by_lemma: bool) -> Pattern:
        if readings := self._whole(chunk, by_lemma):
            return _any_of(readings)
        parts = re.findall(r"\\[*?]|.", chunk)
        # A question mark after a word of the corpus is punctuation, as in "why?".
        is_question = chunk.endswith("?") and self._is_known(_WORD, chunk[:-1])
        if _WILDCARDS.keys() & parts and re.search(r"\w|\?\?", chunk) and not is_question:
            self.has_wildcards = True
            regex = "".join(_WILDCARDS.get(part) or re.escape(part[-1]) for part in parts)
            return Token(Compare(_WORD, regex, is_regex=True))
        pieces = ingest.cut_target(self.scope, "".join(part[-1] for part in parts))
        tokens = tuple(_any_of(self._whole(piece, False) or [Token(Compare(_WORD, piece))]) for piece in pieces)
        return _any_of([tokens[0], *self._glued(pieces[0])]) if len(tokens) == 1 else Series(tokens)

    def _glued(self, word: str) -> list[Pattern]:
        """The patterns for a word that the corpus has only as two tokens with no space between them: can + not."""
        cuts = [(word[:at], word[at:]) for at in range(1, len(word))] if len(word) <= MAX_MATCH else []
        firsts = ((All((Compare(_WORD, first), Compare(Attribute("space_after"), ""))), rest) for first, rest in cuts)
        return [
            Series((Token(first), Token(Compare(_WORD, rest))))
            for first, rest in firsts
            if self._is_known(_WORD, rest) and self.conditions.on_types(first)[0].any()
        ]

    def _whole(self, word: str, by_lemma: bool) -> list[Pattern]:
        """The patterns that match this text as one written word: a token, or a contraction of several."""
        readings: list[Pattern] = []
        if by_lemma and self._is_known(_LEMMA, word):
            readings.append(Token(Either((Compare(_WORD, word), Compare(_LEMMA, word)))))
        elif self._is_known(_WORD, word):
            readings.append(Token(Compare(_WORD, word)))
        for written in self._contractions().get(word, []):
            rest = Token(All((_MULTIWORD, Compare(_MULTIWORD, ""))))
            readings.append(Series((Token(Compare(_MULTIWORD, written)), Repeat(rest, 1, None))))
        return readings

    def _is_known(self, attribute: Attribute, word: str) -> bool:
        if attribute == _LEMMA and not self.text.lexicon.has("lemma"):
            return False
        types = self.conditions.on_types(Compare(attribute, word))[0]
        return bool(self.text.lexicon["lemma"].filter(types).drop_null()) if attribute == _LEMMA else bool(types.any())

    def _read_contractions(self) -> dict[str, list[str]]:
        """The spellings of each word, such as French du, that the corpus stores as several tokens."""
        if MULTIWORD not in self.text.columns:
            return {}
        return dict(self.scope.rows("search/contractions", match_case=self.conditions.match_case))


def strategy_of(query: Query) -> str:
    """The matching strategy for a plain target: `longest` if it has a contraction, which must be matched whole."""
    return "longest" if _MULTIWORD in nodes(query, Attribute) else "standard"


def _any_of(patterns: Sequence[Pattern]) -> Pattern:
    conditions = [pattern.condition for pattern in patterns if isinstance(pattern, Token) and pattern.condition]
    if len(patterns) == 1:
        return patterns[0]
    return Token(Either(tuple(conditions))) if len(conditions) == len(patterns) else Choice(tuple(patterns))


def _the_forms(words: Sequence[str]) -> str:
    return f"the word {words[0]}" if len(words) == 1 else f"the forms {', '.join(words)}"
