"""Count every word in every sampling unit, for the tests of `keywords` and `trends`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy import sparse

from corpusdb.arrays import ranges
from corpusdb.explore.candidates import choose_words
from corpusdb.explore.groups import Groups
from corpusdb.explore.uncertainty import Counts
from corpusdb.search.spans import Spans, regrouped
from corpusdb.search.text import Text, scope_stretches
from corpusdb.store.scope import Scope

_BATCH_TOKENS = 2_000_000


@dataclass(frozen=True)
class WordCounter:
    """Counts the chosen words of some corpora, with a row for each of `words`. The last row, for other tokens, is cut.

    It reads search's arrays of types. SQL takes several times as long to group all the tokens by word and document.

    rows: for each corpus, the row of each type in its lexicon.
    """

    words: pa.Array
    rows: dict[str, np.ndarray]

    @classmethod
    def of(cls, scopes: Sequence[Scope], unit: str, stop_words: Sequence[str], pos: Sequence[str]) -> "WordCounter":
        """Choose the words, lemmas or tagged lemmas (`unit`) of the corpora that the scopes are in."""
        chosen = {}
        for corpus, scope in {scope.corpus: scope for scope in scopes}.items():
            whole = Scope(scope, corpus)
            choose_words(whole, unit, stop_words, pos)
            chosen[whole] = whole.query("SELECT type_id, as_label(word, pos) AS word FROM candidates ORDER BY type_id")
        coded = pa.concat_tables(chosen.values())["word"].combine_chunks().dictionary_encode()
        rows, codes = {}, coded.indices.to_numpy()
        for whole, types in chosen.items():
            lexicon = Text.of(whole).lexicon
            rows[whole.corpus] = np.full(len(lexicon), len(coded.dictionary), np.int32)
            rows[whole.corpus][lexicon.types(types["type_id"].to_numpy())], codes = np.split(codes, [len(types)])
        return cls(coded.dictionary, rows)

    def by_document(self, scope: Scope) -> Counts:
        """The counts in each document of a scope, as one group."""
        spans = scope_stretches(scope)
        _, columns = np.unique(Text.of(scope).documents.index_of(spans.start), return_inverse=True)
        sizes = np.bincount(columns, spans.length)
        return Counts(self._hits(scope, spans, columns, len(sizes)), sizes, np.zeros(len(sizes), np.int64))

    def by_unit(self, groups: Groups) -> Counts:
        """The counts in each sampling unit of each group."""
        units, sentences = groups.units, groups.scope.table("explore/groups/unit_sentences")
        hits = self._hits(groups.scope, Spans.of(sentences), sentences["unit_id"].to_numpy(), len(units))
        return Counts(hits, units["tokens"].to_numpy(), units["group_id"].to_numpy())

    def _hits(self, scope: Scope, spans: Spans, columns: np.ndarray, width: int) -> sparse.csr_array:
        text, shape, parts = Text.of(scope), (len(self.words) + 1, width), []
        for batch in regrouped([Spans(spans.start, spans.stop, {"column": columns.astype(np.int32)})], _BATCH_TOKENS):
            rows = self.rows[scope.corpus].take(text.types(ranges(batch.start, batch.length)))
            cells = rows, np.repeat(batch.labels["column"], batch.length)
            parts.append(sparse.csr_array((np.ones(len(rows), np.int32), cells), shape)[:-1].tocoo())
        hits, *places = (np.concatenate(each) for each in zip(*((p.data, *p.coords) for p in parts), strict=True))
        return sparse.csr_array((hits, places), (len(self.words), width))
