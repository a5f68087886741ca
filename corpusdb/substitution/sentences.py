"""Analyse a user's sentences as their corpus was analysed."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import accumulate, islice, pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from corpusdb.counts.schemes import inverse
from corpusdb.errors import CorpusdbError
from corpusdb.ingest.parse import PIECE_CHARACTERS, load_parser, parse_tokens, split_tokens
from corpusdb.ingest.rules import recorded_tokeniser
from corpusdb.languages import dictionary_lemmas
from corpusdb.progress import progress
from corpusdb.readers.batch import TextBatch
from corpusdb.store.directory import Store
from corpusdb.store.scope import Scope
from corpusdb.store.session import Session
from corpusdb.substitution.words import Occurrence, Word

Arc = tuple[int, str, int]  # head, relation, dependent


@dataclass(frozen=True)
class Sentence:
    """A tokenised text with its dependency arcs. `ends` has the character offset after each word and its space."""

    text: str
    words: list[Word]
    ends: list[int]
    arcs: list[Arc] = field(default_factory=list)

    def position_at(self, start: int, end: int) -> int:
        """The index of the word at the characters from `start` to `end` or, if they cover several, of their head."""
        first = next((position for position, after in enumerate(self.ends) if after > start), len(self.ends) - 1)
        span = range(first, max(first, sum(after < end for after in self.ends[:-1])) + 1)
        governed = {dependent for head, _, dependent in self.arcs if head in span}
        is_word = [position for position in span if any(map(str.isalpha, self.words[position].word))]
        return next((position for position in reversed(is_word) if position not in governed), first)

    def occurrence(self, position: int, target: Word) -> Occurrence:
        arcs = [(relation, dependent) for head, relation, dependent in self.arcs if head == position]
        arcs += [(inverse(relation), head) for head, relation, dependent in self.arcs if dependent == position]
        texts = [self.text[start:end] for start, end in pairwise([0, *self.ends])]
        return Occurrence([*self.words[:position], target, *self.words[position + 1 :]], position, arcs, texts)


@dataclass(frozen=True)
class Analyser:
    """Tokenises, lemmatises, tags and parses a user's sentences in the way that their corpus was.

    model:     a spaCy model. Without one, a word gets its lemma and tag from `forms`, or else from a dictionary.
    corpus:    the corpus whose tokenisation and spelling rules to follow.
    relations: maps the parser's relation labels to the space's, where they differ.
    """

    store: Store
    corpus: str | None
    language: str | None
    model: str | None
    forms: Mapping[str, Word]
    relations: Mapping[str, str]

    def as_words(self, forms: Sequence[str]) -> list[str]:
        """Each form as the corpus would store it: in lower case, and with its spelling normalised."""
        with self._session() as session:
            return session.query("SELECT as_word(unnest($forms::VARCHAR[]))", {"forms": list(forms)})[0].to_pylist()

    def analyse(self, texts: Sequence[str]) -> list[Sentence]:
        if any(len(text) > PIECE_CHARACTERS for text in texts):
            raise CorpusdbError(f"A sentence is longer than the limit of {PIECE_CHARACTERS:,} characters.")
        with progress("Reading sentences", len(texts)) as advance:
            analysed = []
            for tokens in self._parsed(texts, self.model) if self.model else self._tokenised(texts):
                analysed.append(tokens)
                advance(1)
        places = [(number, at) for number, tokens in enumerate(analysed) for at in range(len(tokens))]
        rows = [token for tokens in analysed for token in tokens]
        sentences = [Sentence(text, [], _ends(text, tokens)) for text, tokens in zip(texts, analysed, strict=True)]
        with self._session() as session:
            session.put("typed_tokens", pa.Table.from_pylist(rows, _TOKENS))
            for (number, _), (word, lemma, tag) in zip(places, session.rows("substitution/analysed"), strict=True):
                sentences[number].words.append((not self.model and self.forms.get(word)) or Word(word, lemma, tag))
            for head, relation, dependent in session.rows("substitution/arcs") if self.model else []:
                number, at = places[dependent]
                sentences[number].arcs.append((places[head][1], self.relations.get(relation, relation), at))
        return sentences

    @contextmanager
    def _session(self) -> Iterator[Session]:
        with self.store.read() as session:
            yield Scope(session, self.corpus) if self.corpus else session

    def _parsed(self, texts: Sequence[str], model: str) -> Iterator[list[dict[str, Any]]]:
        parser = load_parser(model)
        split = [split_tokens(parser, text) for text in texts]
        for tokens, doc in zip(split, parse_tokens(parser, split), strict=True):
            yield [
                {
                    "form": token.text,
                    "space_after": space,
                    "lemma": token.lemma_ or token.text,
                    "pos": token.pos_ or token.tag_ or None,
                    "head_offset": token.head.i - token.i or None,
                    "relation": token.dep_,
                }
                for token, space in zip(doc, tokens.spaces, strict=True)
            ]

    def _tokenised(self, texts: Sequence[str]) -> Iterator[list[dict[str, Any]]]:
        with self.store.lease() as manifest:
            tokeniser = recorded_tokeniser(manifest.corpora[self.corpus].info if self.corpus else {})
        tokeniser = replace(tokeniser, tokenised=False)  # people type running text
        batch = tokeniser(TextBatch(pa.table({}), pa.array([text.lstrip() for text in texts], pa.string())))
        lemmas = dictionary_lemmas(batch.tokens["form"].to_pylist(), self.language)
        tokens = (token | {"lemma": lemma} for token, lemma in zip(batch.tokens.to_pylist(), lemmas, strict=True))
        for size in np.bincount(batch.sentences["document"], batch.sentences["tokens"], len(texts)):
            yield list(islice(tokens, int(size)))


_TOKENS = pa.schema({**dict.fromkeys(("form", "lemma", "pos", "relation"), pa.string()), "head_offset": pa.int64()})


def _ends(text: str, tokens: list[dict[str, Any]]) -> list[int]:
    sizes = [len(token["form"]) + len(token["space_after"]) for token in tokens]
    return list(accumulate(sizes, initial=len(text) - sum(sizes)))[1:]
