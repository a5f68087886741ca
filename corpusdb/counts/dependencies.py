"""Count a dependency space: a row for each lemma with its tag, and a column for each (relation, lemma)."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from corpusdb.counts.schemes import schemes_of
from corpusdb.errors import CorpusdbError
from corpusdb.languages import StopWords, load_stop_words
from corpusdb.progress import log, progress
from corpusdb.store.directory import Transaction
from corpusdb.store.entries import Entry
from corpusdb.store.manifest import check_name
from corpusdb.store.scope import Scope

MEMORY_PER_TOKEN = 1000
MAX_TOKENS_AT_ONCE = 2_000_000
# A threshold that is not given grows by 1 with each million tokens, so that a small corpus keeps all it has.
TOKENS_PER_THRESHOLD_STEP = 1_000_000
HIGHEST_MIN_FREQUENCY = 5
HIGHEST_MIN_FEATURE_FREQUENCY = 3


@dataclass(frozen=True)
class DependencySettings:
    """A row needs `min_frequency` tokens, and a column `min_feature_frequency` arcs."""

    min_frequency: int | None = None
    min_feature_frequency: int | None = None
    stop_words: StopWords = "none"
    where: str | None = None

    def for_scope(self, scope: Scope) -> "DependencySettings":
        """These settings, with the stop words listed and the thresholds that were not given set by the text's size."""
        steps = 1 + scope.tokens // TOKENS_PER_THRESHOLD_STEP
        return replace(
            self,
            stop_words=load_stop_words(self.stop_words, scope.language),
            min_frequency=self.min_frequency or min(steps, HIGHEST_MIN_FREQUENCY),
            min_feature_frequency=self.min_feature_frequency or min(steps, HIGHEST_MIN_FEATURE_FREQUENCY),
        )


def count_dependencies(transaction: Transaction, name: str, corpus: str | None, settings: DependencySettings) -> None:
    """Count a parsed corpus and save it as the space `name`, in place of any of that name."""
    check_name(name, "space")
    scope = Scope(transaction, corpus, settings.where)
    if not scope.tokens:
        raise CorpusdbError("There is nothing to count: no sentence is left. Check --where.")
    if not scope.query("FROM scope_tokens WHERE head_offset IS NOT NULL AND relation IS NOT NULL LIMIT 1"):
        raise CorpusdbError(
            f"--context dependency needs heads and relations, and {scope.corpus!r} has none. "
            "Ingest CoNLL-U, or parse the corpus with `corpusdb annotate --parse MODEL`."
        )
    settings = settings.for_scope(scope)
    scope.make("counts/candidates", unit="lemma-pos", stop_words=settings.stop_words)
    scope.make("counts/ranked", size=None, min_frequency=settings.min_frequency)
    scope.run("counts/dependencies/begin")
    size = min(MAX_TOKENS_AT_ONCE, transaction.options.memory // MEMORY_PER_TOKEN)
    with progress("Counting arcs", scope.tokens) as advance:
        for first, last, tokens in scope.rows("counts/dependencies/stretches", size=size):
            scope.run("counts/dependencies/add_stretch", first_position=first, last_position=last)
            advance(tokens)

    ((words, features, relations),) = scope.rows("counts/dependencies/features", **asdict(settings))
    if not features:
        raise CorpusdbError(
            f"No triple is left with --min-frequency {settings.min_frequency} and --min-feature-frequency "
            f"{settings.min_feature_frequency}. Lower them, or check --where and --stop-words."
        )
    schemes = schemes_of(relations)
    if len(schemes) > 1:
        log.warning("%r mixes two schemes of relation labels, such as obj and dobj. They count apart.", scope.corpus)
    steps = {"rows": "counts/rows", "columns": "counts/dependencies/columns", "cells": "counts/dependencies/cells"}
    files = {table: [transaction.save_query(table, step, scope, rows=words)] for table, step in steps.items()}
    state = scope.manifest.corpus_state(scope.corpus)
    recorded = {"unit": "lemma-pos", "weighting": "ppmi", "scheme": schemes[0] if schemes else None} | asdict(settings)
    info: Any = {"kind": "dependency", **state, "words": words, "features": features, "settings": recorded}
    transaction.manifest.spaces[name] = Entry(info, files)
    scope.close()  # frees its tables
