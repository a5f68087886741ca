"""The words that set one body of text apart from another."""

from collections.abc import Sequence

import pyarrow as pa

from corpusdb.errors import CorpusdbError
from corpusdb.explore.candidates import choose_words
from corpusdb.explore.frequencies import FrequencyList
from corpusdb.explore.sides import Sides
from corpusdb.table import Table


def keywords(
    sides: Sides,
    *,
    measure: str = "log-likelihood",
    smoothing: float = 1,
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
    focus, reference = sides.focus, sides.reference
    listing = FrequencyList(unit, pos=pos, stop_words=stop_words)
    reference.put("focus_words", pa.concat_tables(listing.of_ngrams(focus, 1)))
    if min_documents > 1:
        reference.put("reference_words", pa.concat_tables(listing.of_ngrams(reference, 1)))
    else:  # the reference is often far larger, and counting its documents would take most of the time
        choose_words(reference, unit, stop_words, pos)
        reference.make("explore/keywords/reference_words")
    sizes = {"size": focus.tokens, "reference_size": reference.tokens}
    floors = {"min_count": min_count, "min_documents": min_documents}
    rows = reference.table("explore/keywords/scores", **sizes, **floors, measure=measure, smoothing=smoothing)
    notes = [
        f"{sides}.",
        "log_likelihood is G² over all four cells. log_ratio takes a 0 as 0.5. "
        f"simple_maths adds {smoothing:g} to both rates per million. documents and dp are those of the first side.",
    ]
    if not sides.is_rest and (shared := sides.documents_where("{0} AND {1}")):
        notes.append(f"The two overlap, which weakens every score. Documents that count on both sides: {shared:,}.")
    return Table(rows, notes)
