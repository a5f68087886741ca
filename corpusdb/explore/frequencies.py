"""Lists of words, n-grams or a query's matches, with how evenly each is spread over the documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from corpusdb import explore, search
from corpusdb.errors import CorpusdbError
from corpusdb.explore.streaming import table_batches
from corpusdb.store.directory import Store
from corpusdb.store.saved_tables import SavedTable
from corpusdb.store.scope import Scope

MAX_NGRAM = 5
DP_NOTE = "dp is 0 for an even spread over the documents, and near 1 for a word confined to a few."
_BATCH_TOKENS = 2_000_000


@dataclass(frozen=True)
class FrequencyList:
    """The options of a frequency list.

    Each method gives the columns `word`, `frequency`, `per_million`, `documents` and `dp`, with the commonest first.
    """

    unit: str = "word"
    min_count: int = 1
    min_documents: int = 1
    pos: Sequence[str] = ()
    stop_words: Sequence[str] = ()
    limit: int | None = None

    def of_corpus(self, store: Store, scope: Scope) -> pa.Table:
        """The word frequency list of a whole corpus. It is cached on disk, since Gries's DP needs every token."""
        files = scope.manifest.corpora[scope.corpus].files
        sources = [file for table in ("documents", "tokens", "types", "vocabulary") for file in files[table]]
        whole, own = (SavedTable(scope, scope.corpus, each, sources) for each in (replace(self, limit=None), self))
        rows = own.load() or whole.load()
        if rows is None:
            rows = pa.concat_tables(self.of_ngrams(scope, 1))
            own.save(store, rows)
        return rows[: self.limit]

    def of_ngrams(self, scope: Scope, n: int) -> Iterator[pa.Table]:
        """The frequency list of n-grams within sentences, in batches."""
        if not 1 <= n <= MAX_NGRAM:
            raise CorpusdbError(f"--ngram must be from 1 to {MAX_NGRAM} words, not {n}.")
        if n == 1 and self.unit == "word" and scope.where is None and not self.pos:
            scope.run("explore/frequencies/commonest_units", **self._values(scope))
        else:
            explore.choose_words(scope, self.unit, self.stop_words, self.pos)
            scope.make("explore/frequencies/units")
        if n == 1:
            scope.run("explore/frequencies/words")
        else:
            for first, last in scope.rows("explore/frequencies/ngrams", batch_size=_BATCH_TOKENS):
                scope.run("explore/frequencies/add_ngrams", ngram=n, first=first, last=last)
        return self._rows(scope)

    def of_matches(self, hits: "search.Occurrences", labels: Sequence[str] = ()) -> Iterator[pa.Table]:
        """The frequency list of a target's matches, in batches. With `labels`, only the labelled tokens are listed."""
        hits.scope.run("explore/frequencies/matches")
        for rows in explore.wordings.wordings(hits, self.unit, labels):
            hits.scope.put("found", rows)
            hits.scope.run("explore/frequencies/add_matches", stop_words=list(self.stop_words))
        return self._rows(hits.scope)

    def _rows(self, scope: Scope) -> Iterator[pa.Table]:
        scope.make("explore/frequencies/frequency_list", tokens=scope.tokens, **self._values(scope))
        return table_batches(scope, "frequency_list")

    def _values(self, scope: Scope) -> dict[str, Any]:
        size = self.limit and min(self.limit, scope.tokens)  # a larger limit might not fit SQL's integers
        return vars(self) | {"stop_words": list(self.stop_words), "size": size}
