"""CHAT transcripts (https://talkbank.org): the words of the main tiers, with their speakers."""

import re
from collections.abc import Iterator

from corpusdb.readers.batching import Document
from corpusdb.readers.formats.text import spoken_document
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.source import Source

_UTTERANCE = re.compile(r"^\*([^\s:]+):(.*(?:\n[\t ].*)*)", re.MULTILINE)
_LANGUAGE = re.compile(r"^@Languages:\s*(\w+)", re.MULTILINE)
# CHAT's transcription codes, and what to replace each with.
_CODES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\x15[^\x15]*\x15|\[[^\[\]]*\]|\([\d:.]+\)", " "),  # times, comments and pauses
        (r"(?<!\S)\+\S*([.?!])(?!\S)", r"\1"),  # trailing off and interruptions
        (r"(?<!\S)(?:&[=+*~]\S+|\+\S+|0\w*|xxx|yyy|www)(?!\S)", " "),  # events, fragments and what was not said
        (r"@[\w:$]+|&-?|[<>()↑↓⌈⌉⌊⌋‡„^ˈˌ]|(?<=\w):", ""),  # marks in and around words
    ]
]


def read_chat(source: Source, options: ReadOptions) -> Iterator[Document]:
    text = source.text()
    turns = [(speaker, _words(tier)) for speaker, tier in _UTTERANCE.findall(text)]
    if text.strip() and not turns:
        raise source.error(None, "there is no line such as `*CHI:` here, so this is not a CHAT transcript.")
    language = _LANGUAGE.search(text)
    yield spoken_document(source, turns, "\n\n", language[1] if language else None)


def _words(tier: str) -> str:
    for code, replacement in _CODES:
        tier = code.sub(replacement, tier)
    return " ".join(tier.split())
