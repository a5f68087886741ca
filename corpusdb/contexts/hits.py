"""Tables of hits, which have the columns `position` and `length`: ordering, sampling and reading around them."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.arrays import starts_of
from corpusdb.counts.window import Window
from corpusdb.search.text import Text
from corpusdb.search.windows import tokens_around


def places(hits: pa.Table) -> pa.Table:
    """Keep only the hits' `position`, `length` and `origin`, which is `file` for instances from a labelled file."""
    origins = (
        hits["origin"].cast(pa.string()).fill_null("") if "origin" in hits.column_names else pa.repeat("", len(hits))
    )
    return pa.table({name: hits[name].cast(pa.int64()) for name in ("position", "length")} | {"origin": origins})


def distinct_hits(*tables: pa.Table) -> pa.Table:
    """Merge tables of hits into one without duplicates, in text order, numbered in the column `hit`."""
    hits = pa.concat_tables(map(places, tables))
    hits = hits.take(np.unique(hits["position"], return_index=True)[1])
    return hits.append_column("hit", pa.array(np.arange(len(hits))))


def lie_in(text: Text, hits: pa.Table) -> np.ndarray:
    """A Boolean array that says, for each hit, whether its position is in the corpus `text`."""
    positions = hits["position"].to_numpy()
    return text.documents.reach(positions) > positions


def nearby_tokens(texts: Sequence[Text], hits: pa.Table, window: Window, columns: Sequence[str]) -> pa.Table:
    """A table of the tokens in and around each hit, with `hit`, `position`, `distance` and the named `columns`."""
    size = window.left, window.right, window.within_sentence
    return pa.concat_tables(tokens_around(text, hits.filter(lie_in(text, hits)), *size, columns) for text in texts)


def written_words(texts: Sequence[Text], hits: pa.Table) -> list[str]:
    """The distinct word forms of the single-token hits, sorted."""
    single = distinct_hits(hits).filter(pc.field("length") == 1)
    tokens = nearby_tokens(texts, single, Window(0, 1), ["word"])
    return sorted(tokens.filter(pc.field("distance") == 0)["word"].unique().to_pylist())


def sample_rows(texts: Sequence[Text], hits: pa.Table, size: int, seed: int) -> np.ndarray:
    """The sorted row numbers of `size` random hits, each of which lies in one of the corpora `texts`.

    Hits are drawn by a hash (SplitMix64), so samples of overlapping sets overlap too. What is hashed is the number of
    tokens before the hit in its corpus. Its position would also depend on what was undone or removed earlier.
    """
    keys = np.full(len(hits), (seed + 1) * 0x9E3779B97F4A7C15 % 2**64, np.uint64)
    for text in texts:
        documents, is_here = text.documents, lie_in(text, hits)
        gaps, positions = documents.start - starts_of(documents.length), hits["position"].to_numpy()[is_here]
        keys[is_here] += (positions - gaps[documents.index_of(positions)]).astype(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        keys = (keys ^ keys >> np.uint64(shift)) * np.uint64(factor)
    return np.sort(np.argsort(keys)[:size])
