"""Describe a corpus in a paragraph for the methods section of a paper."""

from collections.abc import Mapping
from typing import Any

from corpusdb import __version__
from corpusdb.languages import language_name
from corpusdb.store.schema.corpora import CorpusInfo
from corpusdb.store.session import Session


def methods_paragraph(session: Session, row: Mapping[str, Any]) -> str:
    """The size of the corpus in this row of `info`, how it was prepared, and the fingerprint of the database."""
    corpus = session.manifest.corpora[row["corpus"]]
    language = f" in {language_name(row['language'])}" if row["language"] else ""
    variants, corrections = (
        session.value(f"SELECT count(*) FROM {table} WHERE corpus = $name", name=row["corpus"])
        for table in ("spellings", "lemma_corrections")
    )
    sentences = [
        f"The corpus {row['corpus']} has {_counted(row['documents'], 'document')}{language}, with "
        f"{_counted(row['sentences'], 'sentence')} and {_counted(row['tokens'], 'token')}, punctuation included.",
        f"Running text was divided into tokens {_token_rule(corpus.info)}.",
        f"Ignoring letter case, there are {row['words']:,} distinct tokens.",
        variants and f"This is after merging {_counted(variants, 'spelling variant')} with the standard forms.",
        _annotation(corpus.info, row["annotation"], corrections),
        corrections and f"A list corrected the lemmas of {_counted(corrections, 'word')}.",
        f"The analysis used corpusdb {__version__} (database fingerprint {session.manifest.fingerprint}).",
    ]
    return " ".join(filter(None, sentences))


def _token_rule(info: CorpusInfo) -> str:
    rules = info.get("token_rules", {})
    if rules.get("tokenised"):
        return "at its spaces"
    if rules.get("pattern"):
        return f"by the regular expression {rules['pattern']}"
    own = "by spaCy" if info.get("is_cut_by_parser") else "by the rules of corpusdb"
    return f"{own}, unless its file gave the tokens"


def _annotation(info: CorpusInfo, kinds: list[str], corrections: int) -> str:
    """A sentence on where the corpus's lemmas, tags and parse came from, or nothing if it has none."""
    names = {"lemmas": "lemmas", "tags": "part-of-speech tags", "parse": "dependency relations"}
    sentences, given = [], [names[kind] for kind in kinds]
    if "parser" not in info and ("lemmas" in info or corrections) and kinds == ["lemmas"]:
        given = []
    if given:
        listed = " and ".join(filter(None, [", ".join(given[:-1]), given[-1]]))
        source = f"the spaCy model {info['parser']}" if "parser" in info else "the source files"
        sentences.append(f"The {listed} come from {source}.")
    if "lemmas" in info and "parser" not in info:
        sentences.append(f"{'Other' if given else 'The'} lemmas come from simplemma's dictionary, without context.")
    return " ".join(sentences)


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
