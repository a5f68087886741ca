"""Word sketches: the words that a target governs or depends on, by grammatical relation."""

import numpy as np
import pyarrow as pa

from corpusdb.errors import CorpusdbError
from corpusdb.explore.tag_sets import TAG_SETS, word_classes
from corpusdb.search.occurrences import Occurrences
from corpusdb.search.spans import Spans
from corpusdb.search.text import Text
from corpusdb.store.scope import Scope

_ORDER_SAMPLE = 200_000


def relation_source(scope: Scope) -> str | None:
    """A phrase for the user on where a sketch's relations come from: a parse or tag patterns. None if neither."""
    if scope.is_parsed:
        return "the corpus's parse"
    known = word_classes(Text.of(scope).lexicon.tags)
    return known and f"patterns of {known[0]} tags, as the corpus has no parse"


def sketch(occurrences: Occurrences, *, min_count: int = 1, per_relation: int | None = None) -> pa.Table:
    """The words that stand in each grammatical relation to the hits, with their scores.

    The columns are `relation`, `word`, `pos`, `frequency`, `observed`, `expected`, `log_dice` and `log_likelihood`.
    """
    _score(occurrences)
    return occurrences.scope.table("explore/sketch/rows", min_count=min_count, per_relation=per_relation)


def sketch_difference(
    first: Occurrences, second: Occurrences, *, min_count: int = 1, per_relation: int | None = None
) -> pa.Table:
    """The sketches of two targets side by side."""
    _score(first)
    _score(second)
    second.scope.put("first_scores", first.scope.query("FROM scores"))
    return second.scope.table(
        "explore/sketch/difference", size=second.scope.tokens, min_count=min_count, per_relation=per_relation
    )


class RelationFilter:
    """Narrows stored occurrences to those behind a row of the sketch: RELATION, RELATION=WORD or RELATION=WORD/TAG."""

    def __init__(self, hits: Occurrences, row: str) -> None:
        relation, _, word = (part.strip() for part in row.partition("="))
        find_partners(hits)
        self.scope = hits.scope
        self.scope.run("explore/sketch/keep_row", relation=relation, word=word or None)
        hits.narrowed(f"in the relation {row}")
        observed = self.scope.value("SELECT count(DISTINCT partner) FROM row_partners")
        self.notes = [f"Tokens in that relation to them: {observed:,}."] if observed != hits.count else []

    def marked(self, spans: Spans) -> np.ndarray:
        """Two rows: for each token in the relation, the number of its hit among `spans`, and its position."""
        self.scope.put("shown", spans.to_arrow(line=np.arange(len(spans))))
        return np.stack([column.to_numpy() for column in self.scope.table("explore/sketch/marks").columns])


def _score(occurrences: Occurrences) -> None:
    find_partners(occurrences)
    occurrences.scope.make("explore/sketch/scores", size=occurrences.scope.tokens)


def find_partners(occurrences: Occurrences) -> None:
    """Make `partners`: the tokens that stand in some relation to a hit."""
    scope = occurrences.scope
    scope.make("explore/sketch/nearby")
    if scope.is_parsed:
        scope.execute("CREATE OR REPLACE TEMP TABLE arcs AS FROM dependency_arcs('nearby')")
    else:
        classes = _classes(occurrences.text.lexicon.tags)
        scope.put("word_classes", pa.table({"pos": list(classes), "class": list(classes.values())}))
        ((is_noun_first,),) = scope.rows("explore/sketch/tagged/word_order", corpus=scope.corpus, sample=_ORDER_SAMPLE)
        scope.make("explore/sketch/tagged/arcs", is_noun_first=is_noun_first)
    scope.make("explore/sketch/partners")


def _classes(tags: dict[str, int]) -> dict[str, str]:
    """Each tag's word class. Tags of no known set are an error."""
    if known := word_classes(tags):
        return known[1]
    cause = (
        f"its tags ({' '.join(list(tags)[:10])}) are not those of {', '.join(TAG_SETS)}" if tags else "it has no tags"
    )
    raise CorpusdbError(
        f"A sketch needs a parsed corpus or a tagged one. This one has no parse, and {cause}. "
        "Add a parse with `corpusdb annotate --parse MODEL`. `collocates` needs neither."
    )
