"""From a corpus to a sheet of spelling variants: find the pairs, score them, and choose each one's standard."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from scipy.cluster.hierarchy import DisjointSet

from corpusdb.arrays import distinct_rows
from corpusdb.errors import CorpusdbError
from corpusdb.languages import in_dictionary
from corpusdb.progress import progress
from corpusdb.store.scope import Scope
from corpusdb.table import Table
from corpusdb.variants.scoring import LETTERS, Counts, with_confidence

MAX_WORDS = 100_000
NEIGHBOURS = 2_000
MUCH_COMMONER = 3


def propose(scope: Scope, min_confidence: float) -> Table:
    """The sheet of the pairs that have at least this confidence. Those that would join the most uses come first."""
    if scope.documents < 2:
        raise CorpusdbError(
            "Variants are found by comparing documents, and this corpus has only one. Ingest more texts, or write "
            "the sheet for `annotate --spellings` yourself, with the columns variant and standard."
        )
    words = scope.table("variants/words", words=MAX_WORDS)
    pairs = with_confidence(scope.table("variants/pairs"), _counts(scope, len(words)))
    pairs = _directed(pairs.filter(pc.field("confidence") >= min_confidence), words, scope.language)
    scope.put("chosen", _one_standard_each(pairs.sort_by([("confidence", "descending")]), words))
    rows = scope.table("variants/sheet")
    advice = "Save them with --format xlsx or csv, delete the wrong rows, and run `annotate --spellings` on the rest."
    return Table(
        rows, [advice if len(rows) else "No variants were found. A lower --min-confidence lists weaker pairs."]
    )


def _counts(scope: Scope, words: int) -> Counts:
    """Count each word's documents, and its neighbours on the left and on the right among the commonest words."""
    bigrams, documents = sparse.csr_array((words, words)), []
    shards = scope.parquet(scope.manifest.corpora[scope.corpus], "tokens")
    with progress("Counting", len(shards)) as advance:
        for tokens in shards:
            earlier, later, count = scope.table("variants/bigrams", tokens=tokens, neighbours=NEIGHBOURS).columns
            bigrams += sparse.csr_array((count.to_numpy(), (earlier.to_numpy(), later.to_numpy())), (words, words))
            word, document, count = scope.table("variants/in_documents", tokens=tokens).columns
            ids, columns = np.unique(document, return_inverse=True)
            documents.append(sparse.csr_array((count.to_numpy(), (word.to_numpy(), columns)), (words, len(ids))))
            advance(1)
    sides = [bigrams[:, :NEIGHBOURS], bigrams.T.tocsr()[:, :NEIGHBOURS]]
    return Counts(sparse.hstack(sides, "csr"), sparse.hstack(documents, "csr"))


def _directed(pairs: pa.Table, words: pa.Table, language: str | None) -> pa.Table:
    """Say which word of each pair is the `variant`, and which the `standard`.

    The standard is the one that the language's dictionary lists or, if it lists both, a much commoner one. The other
    pairs go the way of most with the same letters or, failing that, towards the letters that are commoner in all.
    """
    one, other = pairs["one"].to_numpy(), pairs["other"].to_numpy()
    is_listed, is_needed = np.zeros(len(words), int), np.union1d(one, other)
    if language:
        is_listed[is_needed] = in_dictionary(words["form"].take(is_needed).to_pylist(), language)
    frequency, (groups, _) = words["frequency"].to_numpy(), distinct_rows(pairs.select(LETTERS))
    ratio = np.log(frequency[other] / frequency[one])
    lead = is_listed[other] - is_listed[one]
    lead = np.where(is_listed[one] & is_listed[other] & (abs(ratio) >= np.log(MUCH_COMMONER)), np.sign(ratio), lead)
    for votes in (lead, frequency[other] - frequency[one]):
        lead = np.where(lead, lead, np.bincount(groups, votes)[groups])
    variant, standard = np.where(lead > 0, [one, other], [other, one])
    return pairs.append_column("variant", [variant]).append_column("standard", [standard])


def _one_standard_each(pairs: pa.Table, words: pa.Table) -> pa.Table:
    """Keep the first pair of each variant, but none that joins two words that earlier pairs or the user have joined."""
    accepted, joined, kept = words["accepted"].to_pylist(), DisjointSet(), []
    has_standard = pc.not_equal(words["accepted"], words["spelling"]).to_numpy().copy()
    for row, (variant, standard) in enumerate(np.column_stack([pairs["variant"], pairs["standard"]])):
        joined.add(accepted[variant])
        joined.add(accepted[standard])
        if not has_standard[variant] and joined.merge(accepted[variant], accepted[standard]):
            has_standard[variant] = True
            kept.append(row)
    return pairs.take(pa.array(kept, pa.int64()))
