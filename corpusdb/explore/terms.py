"""The multiword terms of a corpus, alone or against a reference corpus."""

import pyarrow as pa

from corpusdb.explore.phrases import WHOLE_SHARE, usual_min_count
from corpusdb.explore.word_classes import define_classes
from corpusdb.progress import progress
from corpusdb.store.scope import Scope

# Nouns and adjectives, perhaps joined by a genitive or a preposition: "rate of growth", "chemin de fer".
SHAPE = "[NW]{2,5}|[NW]{1,2}(?:G|PD?)[NW]{1,2}"
TOKENS_PER_COUNT = 50_000  # by default, a term needs one more use for each so many tokens
_BATCH_TOKENS = 1_000_000


def terms(focus: Scope, reference: Scope | None, min_count: int | None, min_documents: int) -> pa.Table:
    """Rank the terms of `focus`: by how firmly their words hold together, or by how typical they are of it."""
    by_lemma = all(scope.has("lemma") for scope in (focus, reference or focus))
    min_count = min_count or usual_min_count(focus.tokens // TOKENS_PER_COUNT)
    language = _count_runs(focus, SHAPE, by_lemma, min_count)
    limits = {"min_count": min_count, "min_documents": min_documents, "whole_share": WHOLE_SHARE}
    focus.make("explore/terms/terms", **limits, **language)
    if reference is None:
        return focus.table("explore/terms/ranked")
    # Where only one side has tags, a noun of the focus may pass for a verb in the reference.
    _count_runs(reference, SHAPE.replace("NW", "NVW"), by_lemma, 1)
    reference.put("terms", focus.query("FROM terms"))
    return reference.table("explore/terms/compared", size=focus.tokens, total=focus.tokens + reference.tokens)


def _count_runs(scope: Scope, shape: str, by_lemma: bool, min_count: int) -> dict[str, object]:
    """Make the table `runs`, and return the settings of the corpus's language."""
    language = define_classes(scope)
    batches = scope.rows("explore/terms/begin", by_lemma=by_lemma, min_count=min_count, batch_size=_BATCH_TOKENS)
    with progress("Counting terms", len(batches)) as advance:
        for first, last in batches:
            scope.run("explore/terms/add_runs", shape=shape, first=first, last=last)
            advance(1)
    return language
