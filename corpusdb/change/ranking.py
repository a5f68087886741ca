"""`change` without targets: rank the whole vocabulary, and let an encoder look again at the top."""

import pyarrow as pa

from corpusdb.change import presets
from corpusdb.change.division import FOCUS, Division
from corpusdb.change.occurrences import OccurrenceComparer
from corpusdb.change.screening import Vocabulary, screen
from corpusdb.change.shuffling import MIN_DOCUMENTS, P_NOTE
from corpusdb.contexts.vectorizer import ContextVectorizer
from corpusdb.errors import CorpusdbError
from corpusdb.explore.behind import Words, of_words
from corpusdb.explore.uncertainty import SIGNIFICANCE
from corpusdb.progress import progress
from corpusdb.search.occurrences import Occurrences
from corpusdb.table import Table


def rank_vocabulary(division: Division, vocabulary: Vocabulary, vectorizer: ContextVectorizer, rescore: int) -> Table:
    """Rank all words, most changed first. With an encoder, only the top `rescore` are returned, ranked again by it."""
    if division.units < MIN_DOCUMENTS:
        raise CorpusdbError(
            f"There are too few {division.groups.units_name} to test: one side has {division.units}, and each needs "
            f"{MIN_DOCUMENTS} or more. Widen it, ingest its text as smaller documents, or name targets, which are "
            "scored without a test."
        )
    sources = vectorizer.sources
    if sources.model:
        sources.encoded.model().pieces([])  # report a wrong name now, and not after the counting
    rows = screen(division, vocabulary, sources.word_vectors.topic, vectorizer.seed)
    significant = (rows["q_value"].to_numpy() < SIGNIFICANCE).sum()
    notes = [
        *division.notes,
        f"{significant:,} of {len(rows):,} words have a q_value under {SIGNIFICANCE}: their contexts differ by more "
        "than is usual at their frequency. change is near 0 for a word with no sign of that.",
        P_NOTE,
        "gained are collocates of the --where side, and lost those of the reference. Name a word to see its senses.",
    ]
    if sources.model:
        rows = _rescored(rows.slice(0, rescore), division, vocabulary.unit, vectorizer)
        notes.append(f"These are the first {len(rows):,} by counted_change, scored again by the encoder.")
    table, sides = (
        Table(rows, notes),
        {"frequency": division.sides.focus, "reference_frequency": division.sides.reference},
    )
    counted = vocabulary.unit, vocabulary.pos, vocabulary.stop_words
    table.behind = of_words("word", {count: Words.of(scope, *counted) for count, scope in sides.items()})
    return table


def _rescored(rows: pa.Table, division: Division, unit: str, vectorizer: ContextVectorizer) -> pa.Table:
    """Score the rows again with the encoder. The p-values stay: a new test of the top words would be biased."""
    groups, scope, scores = division.groups, division.groups.scope, []
    comparer = OccurrenceComparer(vectorizer, groups, presets.RESCORING_SAMPLE)
    comparer.expect(len(rows))
    words = Words.of(scope, unit)
    with progress("Scoring again", len(rows)) as advance:
        for word in rows["word"].to_pylist():
            hits = Occurrences(scope, words(word)["target"], corpus=scope.corpus).store().scope.query("FROM hits")
            scores.append(comparer.score(comparer.sampled(groups.of(hits)), (FOCUS,)).change)
            advance(1)
    rows = rows.rename_columns({"change": "counted_change"}).add_column(1, "change", pa.array(scores, pa.float64()))
    return rows.sort_by([("change", "descending")])
