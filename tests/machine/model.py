"""A corpus as plain lists, and what each command should say of it. Nothing here uses corpusdb."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import simplemma

NOUNS = ("bank", "bank", "banks", "river", "owl", "owls", "being", "beings", "saw")
WORDS = (*NOUNS, "the", "the", "old", "found", "is")
VARIANTS = {"banck": "bank", "owles": "owls", "founde": "found"}  # they are other words until they are accepted
_LEMMAS = {"banks": "bank", "owls": "owl", "beings": "being", "found": "find", "is": "be", "saw": "see", "being": "be"}


class Token(NamedTuple):
    """`head` is a place in the sentence, and `place` is the token's own."""

    form: str
    word: str
    lemma: str
    pos: str | None
    head: int | None
    relation: str | None
    sentence: "Sentence"
    place: int

    @property
    def sense(self):
        return self.sentence.labels.get(self.place) or self.sentence.guesses.get(self.place)

    def is_of(self, word):
        return word in (self.word, self.lemma)


@dataclass(eq=False)
class Sentence:
    """`labels` are a person's senses of bank, and `guesses` a model's, each by the token's place."""

    forms: list[str]
    labels: dict[int, str] = field(default_factory=dict)
    guesses: dict[int, str] = field(default_factory=dict)


@dataclass
class Document:
    name: str  # it begins with a year
    sentences: list[Sentence]

    @property
    def year(self):
        return int(self.name[:4])

    @property
    def text(self):
        return " ".join(" ".join(sentence.forms[:-1]) + "." for sentence in self.sentences)


@dataclass
class Corpus:
    """annotation: None, "lemmas" or "parse". space: the cells that `count` gave, if it has run."""

    documents: list[Document] = field(default_factory=list)
    annotation: str | None = None
    has_years: bool = False
    late_from: int | None = None  # the year from which the subcorpus `late` runs, if it is saved
    spellings: dict[str, str] = field(default_factory=dict)
    corrected_lemmas: dict[str, str] = field(default_factory=dict)
    space: dict | None = None
    has_only_grown: bool = True  # since the space was counted
    definitions: list[str] = field(default_factory=list)  # those written for senses of bank

    def texts(self, keep=lambda document, sentence: True):
        """Each unbroken stretch of the text that `keep` leaves: its document, and its tokens."""
        stretches = []
        for document in self.documents:
            is_open = False
            for sentence in document.sentences:
                if keep(document, sentence) and not is_open:
                    stretches.append((document, []))
                if is_open := keep(document, sentence):
                    stretches[-1][1].extend(self.tokens(sentence))
        return stretches

    def tokens(self, sentence):
        tokens = []
        for place, (form, (lemma, pos, *arc)) in enumerate(zip(sentence.forms, self.analyses(sentence), strict=True)):
            word = self.spellings.get(form, form.lower())
            lemma = self.corrected_lemmas.get(word) or (form in self.spellings and self.lemma_of(word, pos)) or lemma
            tokens.append(Token(form, word, self.spellings.get(lemma, lemma), pos, *arc, sentence, place))
        return tokens

    def analyses(self, sentence):
        if self.annotation == "parse":
            return toy_parse([form.lower() for form in sentence.forms])
        return [(_looked_up(form) if self.annotation else form.lower(), None, None, None) for form in sentence.forms]

    def lemma_of(self, standard, pos):
        """The lemma that a standard spelling lends its variants. After a parse, it must occur with the same tag."""
        if self.annotation != "parse":
            return self.annotation and _looked_up(standard)
        sentences = (each for document in self.documents for each in document.sentences if standard in each.forms)
        pairs = (pair for each in sentences for pair in zip(each.forms, self.analyses(each), strict=True))
        return next((lemma for form, (lemma, tag, *_) in pairs if (form, tag) == (standard, pos)), None)

    def banks(self, keep=lambda document, sentence: True):
        return [token for _, tokens in self.texts(keep) for token in tokens if token.is_of("bank")]


@cache
def _looked_up(form):
    return form.lower() if not form.isalpha() else simplemma.lemmatize(form, "en").lower()


def toy_parse(words):
    """Each word's lemma, tag, head and relation. As with a real parser, a word's lemma depends on its neighbour."""
    analyses = []
    for at, word in enumerate(words):
        is_noun = word in NOUNS and (word not in ("saw", "being") or words[at - 1] in ("the", "old"))
        lemma = word if is_noun and word in ("saw", "being") else _LEMMAS.get(word, word)
        if word in ("the", "old") and at:
            analyses.append((lemma, "ADJ", at + 1, "amod"))
        elif word == ".":
            analyses.append((lemma, "PUNCT", 0, "punct"))
        else:
            analyses.append((lemma, "NOUN" if is_noun else "VERB", 0 if at else None, "obj" if at else "ROOT"))
    return analyses


def matches(texts, tests):
    """The runs of tokens that pass the tests in turn: each one's stretch of tokens, start and stop."""
    return [
        (tokens, start, start + len(tests))
        for _, tokens in texts
        for start in range(len(tokens) - len(tests) + 1)
        if all(test(token) for test, token in zip(tests, tokens[start:], strict=False))
    ]


def around(tokens, start, stop, size):
    return tokens[max(0, start - size) : start] + tokens[stop : stop + size]


def word_counts(texts, unit="word"):
    return Counter(getattr(token, unit) for _, tokens in texts for token in tokens if token.word != ".")


def collocates(texts, hits, size, unit="word"):
    """Each word near the hits with its frequency, and its observed and expected number of meetings."""
    near = Counter(getattr(token, unit) for hit in hits for token in around(*hit, size))
    anywhere = Counter(getattr(token, unit) for hit in matches(texts, [bool]) for token in around(*hit, size))
    frequency = word_counts(texts, unit)
    return {
        word: (frequency[word], observed, round(near.total() * anywhere[word] / anywhere.total(), 6))
        for word, observed in near.items()
        if word != "."
    }


def cells(texts, size):
    """How often each word has each other in its window."""
    pairs = ((hit[0][hit[1]].word, token.word) for hit in matches(texts, [bool]) for token in around(*hit, size))
    return Counter(pair for pair in pairs if "." not in pair)
