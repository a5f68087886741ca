"""The all-words format of Raganato, Camacho-Collados and Navigli (2017): tokenised texts with many instances each."""

import re
from collections.abc import Iterator

import pyarrow as pa

from corpusdb.readers.batching import Document, InstanceRow, TokenPiece
from corpusdb.readers.keys import Key
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.source import Source
from corpusdb.readers.token_columns import WORDS
from corpusdb.readers.trees import Element, plain, tag_of, xml_elements

_START = re.compile(r"(?=<).*?<text\b[^<>]*>\s*<sentence\b[^<>]*>\s*<(?:wf|instance)\b", re.DOTALL)


def is_all_words(source: Source) -> bool:
    return bool(_START.match(source.head_text))


def read_all_words(source: Source, options: ReadOptions, key: Key | None = None) -> Iterator[TokenPiece]:
    """Each <text> is a document. Each <instance> is a use of its lemma, with the senses that the key gives its id."""
    found = False
    for text in xml_elements(source, ("text",)):
        sentences = [tokens for sentence in text.iter("{*}sentence") if (tokens := list(filter(plain, sentence)))]
        if tag_of(text) != "text" or not sentences:
            continue
        tokens, found = [token for sentence in sentences for token in sentence], True
        marked = [_instance(source, *each, key) for each in enumerate(tokens) if tag_of(each[1]) == "instance"]
        language = text.getroottree().getroot().get("lang")
        columns: dict[str, list] = {
            "form": list(map(plain, tokens)),
            "space_after": [" "] * len(tokens),
            "lemma": list(map(_lemma, tokens)),
            "pos": [token.get("pos") or None for token in tokens],
        }
        yield TokenPiece(
            [Document(source.name, text.get("id"), language=language, marked=marked)],
            pa.table({"document": [0] * len(sentences), "tokens": list(map(len, sentences))}),
            pa.table({name: pa.array(values, WORDS) for name, values in columns.items()}),
            sum(map(len, columns["form"])) + len(tokens),
        )
        text.clear()
    if not found:
        raise source.error(None, "there is no <text> with a <sentence> here, so this is not the all-words format.")


def _lemma(token: Element) -> str | None:
    return token.get("lemma", "").replace("_", " ").strip() or None


def _instance(source: Source, place: int, token: Element, key: Key | None) -> InstanceRow:
    name, lemma = token.get("id"), _lemma(token)
    if not (name and lemma):
        raise source.error(token.sourceline, 'this <instance> needs an id and a lemma: <instance id="t1" lemma="art">.')
    senses = key.senses_by_id(name) or key.senses(lemma, name) if key else {}
    return InstanceRow(place, place + 1, lemma, name, senses, str(key and key.path))
