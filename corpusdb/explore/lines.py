"""The text around occurrences, as it was written."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.arrays import beside, ranges
from corpusdb.errors import CorpusdbError
from corpusdb.search.spans import Spans
from corpusdb.search.text import MULTIWORD, Text
from corpusdb.search.windows import windows
from corpusdb.store.scope import Scope
from corpusdb.store.session import Session

MAX_QUOTED = 150  # tokens on each side, for text that has no sentence breaks
_MARK = ["side", "start", "stop"]
_ODD_SPACE = r"[\pZ\p{Cc}]{2,}|[^ \PZ]|\p{Cc}"  # any run of white space but a single space


def lines(text: Text, spans: Spans, contexts: Spans) -> pa.Table:
    """Concordance text for each span: `left`, `match` and `right`, trimmed, with white space collapsed."""
    parts = written(text, spans, contexts)
    tidy = {name: pc.replace_substring_regex(parts[name], _ODD_SPACE, " ") for name in parts.column_names}
    return pa.table({name: pc.ascii_trim(part, " ") for name, part in tidy.items()})


def written(text: Text, spans: Spans, contexts: Spans) -> pa.Table:
    """Each context's text as written, split at its span into `left`, `match` and `right`. Contractions stay whole."""
    first, start = (_outside_contractions(text, at, -1) for at in (contexts.start, spans.start))
    stop, last = (_outside_contractions(text, at, 1) for at in (spans.stop, contexts.stop))
    positions = ranges(first, last - first)
    types = text.types(positions)
    forms, spaces = text.lexicon["form"].take(types), text.lexicon["space_after"].take(types)
    if MULTIWORD in text.columns:
        forms = pc.coalesce(_multiwords(text, positions), forms)
        spaces = pc.if_else(_continues(text, positions + 1), "", spaces)

    # Forms and spaces alternate, so that the space after a match can go to its right.
    pieces = pa.concat_arrays([forms, spaces]).take(np.arange(2 * len(types)).reshape(2, -1).T.ravel())
    lengths = 2 * np.column_stack([start - first, stop - start, last - stop]) + [0, -1, 1]
    joined = joined_runs(pieces, lengths.ravel(), "")
    return pa.table(
        {name: joined.take(np.arange(at, len(joined), 3)) for at, name in enumerate(("left", "match", "right"))}
    )


def quoted(scope: Scope, positions: Sequence[int], lengths: Sequence[int]) -> pa.Table:
    """Each match's sentence on one line: `left`, `match` and `right`, which join up as the source spelt them."""
    text, starts = Text.of(scope), np.array(positions, np.int64)
    spans = Spans(starts, starts + np.array(lengths, np.int64))
    parts = written(text, spans, windows(text, spans, MAX_QUOTED, MAX_QUOTED, within_sentence=True))
    left, match, right = (pc.replace_substring_regex(part, _ODD_SPACE, " ") for part in parts.columns)
    return pa.table({"left": pc.ascii_ltrim(left, " "), "match": match, "right": pc.ascii_rtrim(right, " ")})


def marks(text: Text, spans: Spans, contexts: Spans, owners: np.ndarray, positions: np.ndarray) -> pa.Array:
    """For each line, where its marked tokens stand: a list of `side` (left or right), `start` and `stop` in characters.

    owners, positions: the line and the position of each marked token, in order.
    """
    is_left = positions < spans.start[owners]
    token = Spans(positions, positions + 1)
    up_to = Spans(np.where(is_left, contexts.start[owners], spans.stop[owners]), token.stop)
    size, stop = (pc.utf8_length(lines(text, each, each)["match"]).to_numpy() for each in (token, up_to))
    places = pa.StructArray.from_arrays([np.where(is_left, "left", "right"), stop - size, stop], _MARK)
    return pa.ListArray.from_arrays(np.searchsorted(owners, np.arange(len(spans) + 1)).astype(np.int32), places)


def joined_words(text: Text, starts: np.ndarray, lengths: np.ndarray, separator: str, step: int = 1) -> pa.Array:
    """The words of each run of tokens as one string. A `step` of -1 reads leftward."""
    return joined_runs(text.lexicon["word"].take(text.types(ranges(starts, lengths, step))), lengths, separator)


def joined_runs(pieces: pa.Array, lengths: np.ndarray, separator: str) -> pa.Array:
    """Join consecutive pieces into strings, taking `lengths[i]` pieces for string i."""
    offsets = np.append(0, np.cumsum(lengths)).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, pieces), separator)


def metadata_at(scope: Scope, positions: np.ndarray, columns: Sequence[str]) -> pa.Table:
    """The values of some metadata columns at each position, in one struct column, `metadata`."""
    text = Text.of(scope)
    # Documents are few, so their columns are far quicker to fetch.
    is_of_documents = {*columns} <= {*scope.columns("documents")} - {"start", "tokens"}
    view, key = ("documents", "document") if is_of_documents else ("regions", "sentence")
    ids = (text.documents.around(positions) if is_of_documents else text.sentences(positions)).labels[key]
    scope.put("shown", pa.table({"line": np.arange(len(ids)), "id": ids}))
    return scope.table("explore/kwic/metadata", view=view, key=key, columns=list(columns))


def passage(session: Session, position: int, length: int, window: int | None) -> pa.Table:
    """The text around a position as a one-row table, with how many more tokens its document has on each side."""
    for corpus in session.manifest.corpora:
        scope = Scope(session, corpus)
        text = Text.of(scope)
        if (
            0 <= position < session.manifest.next_id["position"]
            and length <= text.documents.reach(np.array([position]))[0] - position
        ):
            break
    else:
        raise CorpusdbError(f"No document has {length:,} tokens from position {position:,}. Has the corpus changed?")
    span = Spans(np.array([position]), np.array([position + length]))
    document = text.documents.around(span.start)
    reach = int(document.length[0]) if window is None else min(window, int(document.length[0]))
    context = windows(text, span, reach, reach)
    columns = [name for name in scope.columns("regions") if name not in ("start", "tokens")]
    facts = {
        "document": document.labels["document"],
        "position": span.start,
        "tokens_before": context.start - document.start,
        "tokens_after": document.stop - context.stop,
        "metadata": metadata_at(scope, span.start, columns)["metadata"],
    }
    return beside(written(text, span, context), pa.table(facts))


def _outside_contractions(text: Text, cuts: np.ndarray, step: int) -> np.ndarray:
    while MULTIWORD in text.columns and (is_inside := _continues(text, cuts)).any():
        cuts = cuts + step * is_inside
    return cuts


def _continues(text: Text, positions: np.ndarray) -> np.ndarray:
    """Whether each position is a later part of a contraction. It may lie just past a document."""
    exists = text.documents.reach(positions) > positions
    continues = np.zeros(len(positions), bool)
    continues[exists] = (
        pc.equal(_multiwords(text, positions[exists]), "").fill_null(False).to_numpy(zero_copy_only=False)
    )
    return continues


def _multiwords(text: Text, positions: np.ndarray) -> pa.Array:
    """The column `multiword`. It is null where the parts touch, as they then spell the word themselves: do + n't."""
    values, rows = [pa.array([], pa.string())], np.zeros(len(positions), np.int64)
    for shard, chosen in text.by_shard(positions):
        coded = text.values(shard, MULTIWORD, positions[chosen])
        rows[chosen] = coded.codes + sum(map(len, values))
        values.append(coded.values)
    wholes = pa.concat_arrays(values).take(rows)
    joints = positions - pc.equal(wholes, "").fill_null(False).to_numpy(zero_copy_only=False)
    return pc.if_else(pc.equal(text.lexicon["space_after"].take(text.types(joints)), ""), None, wholes)
