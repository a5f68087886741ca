"""Count a dependency space: a row for each lemma with its tag, and a column for each (relation, lemma)."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from corpusdb.counts.schemes import schemes_of
from corpusdb.errors import CorpusdbError, check_at_least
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

    def __post_init__(self) -> None:
        check_at_least("min-frequency", self.min_frequency, 1)
        check_at_least("min-feature-frequency", self.min_feature_frequency, 1)

    def for_size(self, tokens: int) -> "DependencySettings":
        steps = 1 + tokens // TOKENS_PER_THRESHOLD_STEP
        return replace(
            self,
            min_frequency=self.min_frequency or min(steps, HIGHEST_MIN_FREQUENCY),
            min_feature_frequency=self.min_feature_frequency or min(steps, HIGHEST_MIN_FEATURE_FREQUENCY),
        )


def count_dependencies(transaction: Transaction, name: str, corpus: str | None, settings: DependencySettings) -> None:
    """Save the space `name`, in place of any of that name."""
    check_name(name, "space")
    scope = Scope(transaction, corpus, settings.where)
    corpus = scope.corpus
    settings = replace(settings, stop_words=load_stop_words(settings.stop_words, scope.language))
    size = min(MAX_TOKENS_AT_ONCE, transaction.options.memory // MEMORY_PER_TOKEN)
    stretches = scope.rows("counts/dependencies/stretches", size=size)
    if not stretches:
        raise CorpusdbError("There is nothing to count: no sentence is left. Check --where.")
    if not scope.rows("counts/dependencies/is_parsed")[0][0]:
        raise CorpusdbError(
            f"--context dependency needs heads and relations, and {corpus!r} has none. "
            "Ingest CoNLL-U, or ingest the text with --parse MODEL."
        )
    settings = settings.for_size(sum(tokens for *_, tokens in stretches))
    _count_arcs(scope, stretches, settings)

    scope.make("counts/dependencies/features", min_feature_frequency=settings.min_feature_frequency)
    ((words, features, relations),) = scope.rows("counts/dependencies/shape")
    if not features:
        raise CorpusdbError(
            f"No triple is left with --min-frequency {settings.min_frequency} and --min-feature-frequency "
            f"{settings.min_feature_frequency}. Lower them, or check --where and --stop-words."
        )
    schemes = schemes_of(relations)
    if len(schemes) > 1:
        log.warning(
            "The corpus %r mixes two schemes of relation labels, such as obj and dobj. They count apart.", corpus
        )
    scope.make("counts/dependencies/cell_counts")
    scope.execute("DROP TABLE arc_counts")
    files = {
        table: [transaction.save_query(table, f"counts/dependencies/{table}", scope)]
        for table in ("rows", "columns", "cells")
    }
    scope.execute("DROP TABLE cell_counts")

    recorded = {"unit": "lemma-pos", "weighting": "ppmi", "scheme": schemes[0] if schemes else None} | asdict(settings)
    info: Any = {"kind": "dependency", **scope.manifest.corpus_state(corpus), "words": words, "features": features}
    transaction.manifest.spaces[name] = Entry(info | {"settings": recorded}, files)


def _count_arcs(scope: Scope, stretches: list[tuple[int, ...]], settings: DependencySettings) -> None:
    """Make the tables `lexicon` and `arc_counts`."""
    scope.make("counts/candidates", unit="lemma-pos", stop_words=settings.stop_words)
    scope.make("counts/dependencies/lexicon", min_frequency=settings.min_frequency)
    scope.make("counts/dependencies/type_rows")
    scope.run("counts/dependencies/begin")
    with progress("Counting arcs", sum(tokens for *_, tokens in stretches)) as advance:
        for first, last, tokens in stretches:
            scope.make("counts/dependencies/stretch", first_position=first, last_position=last)
            scope.run("counts/dependencies/add_stretch")
            advance(tokens)
    scope.execute("DROP TABLE stretch; DROP TABLE type_rows; DROP TABLE candidates")
    scope.make("counts/dependencies/arc_counts")
    scope.execute("DROP TABLE partial_counts")
