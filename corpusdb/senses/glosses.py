"""The texts that an encoder reads for a dictionary's sense: its definition, and its examples with the word marked."""

import re
from collections.abc import Mapping, Sequence
from os.path import commonprefix
from typing import Any

from corpusdb.encoders.pretrained import Line

MAX_EXAMPLES = 5  # of one sense
REACH = 12  # words on each side of the marked one
MIN_STEM = 3  # letters that an inflected form shares with its headword
LONGEST_ENDING = 4
_TOKEN = re.compile(r"[^\s.,;:!?()\[\]\"“”„«»‘’'/–—-]+")
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


def definition_text(sense: Mapping[str, Any]) -> str:
    """The headword, up to two synonyms and the definition, as the encoder was trained to read them."""
    return ": ".join(filter(None, [", ".join([sense["word"], *sense["synonyms"][:2]]), sense["definition"]]))


def example_lines(sense: Mapping[str, Any]) -> list[Line]:
    """The sense's first examples that hold its headword or, as in a wordnet, a synonym."""
    lines = []
    for example in sense["examples"]:
        spans = (_find(example, word, forms) for word, forms in _spellings(sense))
        if span := next(filter(None, spans), None):
            left, right = example[: span[0]].split(" "), example[span[1] :].split(" ")
            lines.append((" ".join(left[-REACH - 1 :]), example[slice(*span)], " ".join(right[: REACH + 1])))
    return lines[:MAX_EXAMPLES]


def _spellings(sense: Mapping[str, Any]) -> list[tuple[str, Sequence[str]]]:
    return [(sense["word"], sense["forms"]), *((synonym, ()) for synonym in sense["synonyms"])]


def _find(text: str, word: str, forms: Sequence[str]) -> tuple[int, int] | None:
    """The characters of `text` that are most like `word`: itself, one of its `forms`, or it with other endings."""
    if _UNSPACED.search(word):
        return (text.index(word), text.index(word) + len(word)) if word in text else None
    tokens, parts = list(_TOKEN.finditer(text)), _TOKEN.findall(word.lower())
    best, span = 0.0, None
    for start in range(len(tokens) - len(parts) + 1 if parts else 0):
        run = tokens[start : start + len(parts)]
        likeness = min(_likeness(token[0].lower(), part, forms) for token, part in zip(run, parts, strict=True))
        if likeness > best:
            best, span = likeness, (run[0].start(), run[-1].end())
    return span


def _likeness(token: str, word: str, forms: Sequence[str]) -> float:
    """1 for a known form of the word, less for what may be one, and 0 for any other token."""
    if token == word or token in forms:
        return 1
    stem = len(commonprefix([token, word]))  # noqa: RUF071  (these are not paths)
    is_inflected = stem >= max(MIN_STEM, len(word) * 0.6, len(token) - LONGEST_ENDING)
    return stem / max(len(token), len(word)) if is_inflected else 0
