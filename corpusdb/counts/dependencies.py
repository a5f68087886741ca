"""Count a dependency space: a row for each lemma with its tag, and a column for each (relation, lemma)."""

from typing import Any

from corpusdb.counts.schemes import schemes_of
from corpusdb.errors import CorpusdbError
from corpusdb.languages import StopWords, load_stop_words
from corpusdb.progress import log, progress
from corpusdb.store.entries import Entry
from corpusdb.store.manifest import check_name
from corpusdb.store.scope import Scope
from corpusdb.store.transaction import Transaction

MEMORY_PER_TOKEN = 1000
MAX_TOKENS_AT_ONCE = 2_000_000
# The default thresholds rise by 1 with each million tokens, so that a small corpus keeps its rare words.
TOKENS_PER_THRESHOLD_STEP = 1_000_000
HIGHEST_MIN_FREQUENCY = 5
HIGHEST_MIN_FEATURE_FREQUENCY = 3


def count_dependencies(
    transaction: Transaction,
    name: str,
    corpus: str | None,
    min_frequency: int | None = None,
    min_feature_frequency: int | None = None,
    stop_words: StopWords = "none",
    where: str | None = None,
) -> None:
    """Count a parsed corpus and save it as the space `name`, replacing any space of that name.

    A row needs `min_frequency` tokens, and a column `min_feature_frequency` arcs.
    """
    check_name(name, "space")
    scope = Scope(transaction, corpus, where)
    if not scope.tokens:
        raise CorpusdbError("There is nothing to count: no sentence is left. Check --where.")
    if not scope.is_parsed:
        raise CorpusdbError(
            f"--context dependency needs heads and relations, and {scope.corpus!r} has none. "
            "Ingest CoNLL-U, or parse the corpus with `corpusdb annotate --parse MODEL`."
        )
    default = 1 + scope.tokens // TOKENS_PER_THRESHOLD_STEP
    min_frequency = min_frequency or min(default, HIGHEST_MIN_FREQUENCY)
    min_feature_frequency = min_feature_frequency or min(default, HIGHEST_MIN_FEATURE_FREQUENCY)
    thresholds = {"min_frequency": min_frequency, "min_feature_frequency": min_feature_frequency}
    stop_words = load_stop_words(stop_words, scope.language)
    scope.make("counts/candidates", unit="lemma-pos", stop_words=stop_words)
    scope.make("counts/ranked", size=None, min_frequency=min_frequency)
    scope.run("counts/dependencies/begin")
    size = min(MAX_TOKENS_AT_ONCE, transaction.options.memory // MEMORY_PER_TOKEN)
    with progress("Counting arcs", scope.tokens) as advance:
        for first, last, tokens in scope.rows("counts/dependencies/stretches", size=size):
            scope.run("counts/dependencies/add_stretch", first_position=first, last_position=last)
            advance(tokens)

    ((words, features, relations),) = scope.rows("counts/dependencies/features", **thresholds)
    if not features:
        raise CorpusdbError(
            f"No triple is left with --min-frequency {min_frequency} and --min-feature-frequency "
            f"{min_feature_frequency}. Lower them, or check --where and --stop-words."
        )
    schemes = schemes_of(relations)
    if len(schemes) > 1:
        log.warning("%r mixes two schemes of relation labels, such as obj and dobj. They count apart.", scope.corpus)
    steps = {"rows": "counts/rows", "columns": "counts/dependencies/columns", "cells": "counts/dependencies/cells"}
    files = {table: [transaction.save_query(table, step, scope, rows=words)] for table, step in steps.items()}
    state = scope.manifest.corpus_state(scope.corpus)
    recorded: Any = {"unit": "lemma-pos", "weighting": "ppmi", "scheme": schemes[0] if schemes else None} | thresholds
    recorded |= {"stop_words": stop_words, "where": where}
    info: Any = {"kind": "dependency", **state, "words": words, "features": features, "settings": recorded}
    transaction.manifest.spaces[name] = Entry(info, files)
    scope.close()  # frees its tables
