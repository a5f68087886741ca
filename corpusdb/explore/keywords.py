"""The words that set one body of text apart from another."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from scipy import sparse, special

from corpusdb.errors import CorpusdbError
from corpusdb.explore.behind import Words, of_words
from corpusdb.explore.groups import Groups
from corpusdb.explore.permutation import excess_z
from corpusdb.explore.sides import Sides
from corpusdb.explore.uncertainty import SIGNIFICANCE, Counts, divide, q_values, ratio_interval, with_values
from corpusdb.explore.word_counts import WordCounter
from corpusdb.table import Table

MIN_UNITS = 2  # on each side
RARE = 5  # hits
_TESTED = ("z", "log_ratio_low", "log_ratio_high", "p_value", "q_value")


def keywords(
    sides: Sides,
    *,
    measure: str = "p-value",
    smoothing: float = 1,
    sampling_unit: str | None = None,
    unit: str = "word",
    pos: Sequence[str] = (),
    min_count: int = 1,
    min_documents: int = 1,
    stop_words: Sequence[str] = (),
) -> Table:
    """Rank words from the most typical of the focus to the most typical of the reference.

    smoothing:     the constant that the measure `simple-maths` adds to both rates per million.
    min_documents: the documents that a word must be in, on the side where it is commoner.
    """
    if not smoothing > 0:
        raise CorpusdbError(f"--smoothing must be more than 0, not {smoothing}.")
    scopes = sides.focus, sides.reference
    counter = WordCounter.of(scopes, unit, stop_words, pos)
    focus, reference = (counter.by_document(scope) for scope in scopes)
    observed, other = focus.hits.sum(axis=1), reference.hits.sum(axis=1)
    documents, is_commoner = np.diff(focus.hits.indptr), observed / scopes[0].tokens >= other / scopes[1].tokens
    spread = np.where(is_commoner, documents, np.diff(reference.hits.indptr))
    listed = np.flatnonzero((observed + other >= min_count) & (spread >= min_documents))
    counted = {"observed": observed, "reference_observed": other, "documents": documents, "dp": _dp(focus)}
    columns = {name: values[listed] for name, values in counted.items()}

    units_name = "documents"
    if sampling_unit is not None:
        wholes = [Groups(scope, "1 = 1", sampling_unit) for scope in scopes]
        (focus, reference), units_name = map(counter.by_unit, wholes), wholes[0].units_name
    units = [len(focus.sizes), len(reference.sizes)]
    if min(units) >= MIN_UNITS:
        hits = sparse.hstack([focus.hits, reference.hits], "csr")[listed]
        columns |= compare(Counts(hits, np.concatenate([focus.sizes, reference.sizes]), np.repeat([0, 1], units)))
        test_note = (
            f"{(columns['q_value'] < SIGNIFICANCE).sum():,} of {len(listed):,} words have a q_value under "
            f"{SIGNIFICANCE}, in a test across {units[0]:,} and {units[1]:,} {units_name}. log_ratio_low and "
            "log_ratio_high bound its 95% interval, and are missing where it has no end."
        )
        if 2 * np.count_nonzero((observed + other)[listed] < RARE) > len(listed):
            test_note += " Most words are too rare to pass, yet raise every q_value: --min-count leaves them out."
    else:
        columns |= dict.fromkeys(_TESTED, np.full(len(listed), np.nan))
        test_note = (
            f"There is no p_value, as a test takes {MIN_UNITS} {units_name} on each side and one side has 1. "
            "log_likelihood counts tokens, so it describes these texts only, and stands in for p-value in the ranking."
        )
    paired = {name: pa.array(values, mask=~np.isfinite(values)) for name, values in columns.items()}
    paired["documents"] = paired["documents"].cast(pa.int64())
    sides.focus.put("paired", pa.table({"word": counter.words.take(listed), **paired}))
    sizes = {"size": sides.focus.tokens, "reference_size": sides.reference.tokens}
    rows = sides.focus.table("explore/keywords/scores", **sizes, measure=measure, smoothing=smoothing)
    notes = [
        f"{sides}.",
        "log_likelihood is G² over all four cells. log_ratio takes a 0 as 0.5. "
        f"simple_maths adds {smoothing:g} to both rates per million. documents and dp are those of the first side.",
        test_note,
    ]
    if not sides.is_rest and (shared := sides.documents_where("{0} AND {1}")):
        notes.append(f"The two overlap, which weakens every score. Documents that count on both sides: {shared:,}.")
    table, words = Table(rows, notes), [Words.of(scope, unit, pos, stop_words) for scope in scopes]
    table.behind = of_words("word", dict(zip(("observed", "reference_observed"), words, strict=True)))
    return table


def compare(counts: Counts) -> dict[str, np.ndarray]:
    """Test each word's rate in group 0 against that in group 1, and bound the log ratio of the two."""
    z, low, high = np.concatenate([_compare_batch(batch) for batch in counts.batches()], axis=1)
    p_values = 2 * special.ndtr(-abs(z))
    with np.errstate(divide="ignore"):
        return dict(zip(_TESTED, (z, np.log2(low), np.log2(high), p_values, q_values(p_values)), strict=True))


def _compare_batch(counts: Counts) -> np.ndarray:
    tally = counts.tally()
    return np.array([excess_z(counts, tally, np.array([True, False])), *ratio_interval(tally)])


def _dp(counts: Counts) -> np.ndarray:
    """Gries's DP of each word, as `frequencies` gives it, or NaN for a word with no hit."""
    hits, totals, tokens = counts.hits, counts.hits.sum(axis=1), counts.sizes.sum()
    smaller = np.minimum(hits.data * tokens, np.repeat(totals, np.diff(hits.indptr)) * counts.sizes[hits.indices])
    return 1 - divide(with_values(hits, smaller).sum(axis=1), totals * tokens, np.nan)
