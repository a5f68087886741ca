"""Score every word of the vocabulary by how far its contexts differ between two sides."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
import pyarrow as pa
from scipy import linalg, ndimage, sparse, special
from threadpoolctl import threadpool_limits

from corpusdb.arrays import beside
from corpusdb.change import presets
from corpusdb.change.division import Division
from corpusdb.change.shuffling import Outcome, Shuffler, Similarities
from corpusdb.errors import CorpusdbError
from corpusdb.explore.candidates import choose_words
from corpusdb.explore.uncertainty import q_values
from corpusdb.progress import progress
from corpusdb.spaces.space import Space
from corpusdb.spaces.weighting import unit_rows
from corpusdb.store.scope import Scope
from corpusdb.threads import read_ahead

COLLOCATES = 5
MIN_KEYNESS = 3.84  # G² at p = 0.05
MIN_ATTRACTION = 2
_BATCH_WORDS = 1_000
_TOKENS_PER_GIGABYTE = 500_000
_SCORES = pa.schema({"word_id": pa.int32(), **dict.fromkeys(["scale", *Outcome._fields], pa.float64())})


@dataclass(frozen=True)
class Vocabulary:
    """Which words `change` ranks. A word must reach `min_count` and `min_documents` in both subcorpora."""

    unit: str
    pos: Sequence[str]
    stop_words: Sequence[str]
    min_count: int
    min_documents: int


def screen(division: Division, vocabulary: Vocabulary, space: Space, seed: int) -> pa.Table:
    """A table of words ranked by change of meaning, with p-values, q-values and the collocates gained and lost."""
    scope, shuffler = division.groups.scope, Shuffler(seed)
    vocabulary = replace(vocabulary, min_documents=min(vocabulary.min_documents, division.units))
    words = _count_contexts(scope, vocabulary, space, seed)
    vectors, count, scored = _context_word_vectors(space), -(-len(words) // _BATCH_WORDS), []
    # A word's matrices are so small that more threads would only wait for each other.
    with progress("Comparing the words", count) as advance, threadpool_limits(1, "blas"):
        for contexts, collocates in read_ahead(_read_batch(scope, number, count) for number in range(count)):
            scores = pa.Table.from_pylist(list(_score_batch(contexts, vectors, shuffler)), _SCORES)
            scored.append(scores.join(collocates, "word_id"))
            advance(1)
    rows = pa.concat_tables(scored).join(words, "word_id").sort_by("word_id")
    if not len(rows):
        raise CorpusdbError(f"The space {space.name!r} has none of the words that stand near those to compare.")
    tested, rows = _beyond_the_usual(rows), rows.rename_columns({"p_value": "chance_p_value"})
    evidence = rows.select(["frequency", "reference_frequency", "gained", "lost", "chance_p_value"])
    rows = beside(pa.table({"word": rows["word"], **tested}), evidence)
    return rows.sort_by([("change", "descending"), ("p_value", "ascending"), ("word", "ascending")])


def _count_contexts(scope: Scope, vocabulary: Vocabulary, space: Space, seed: int) -> pa.Table:
    """Count each word's contexts into the SQL table `contexts`, and return the words common enough to rank."""
    scope.put("space_rows", pa.table({"row_id": np.arange(len(space.rows)), "word": space.rows["word"]}))
    choose_words(scope, space.settings.get("unit", "word"), vocabulary.stop_words)
    scope.make("change/screen/context_types", height=len(space.rows), frames=presets.FRAME_WORDS)
    choose_words(scope, vocabulary.unit, vocabulary.stop_words, vocabulary.pos)
    scope.make("change/numbered_documents")
    size = int(min(scope.options.memory / 1e9, 2) * _TOKENS_PER_GIGABYTE)
    ranges = scope.rows("change/screen/begin", size=size, min_count=vocabulary.min_count)
    for first, last in ranges:
        scope.run("change/screen/add_word_counts", first=first, last=last)
    scope.make("change/screen/ranked_words", **asdict(vocabulary))
    words = scope.query("FROM ranked_words")
    if not len(words):
        raise CorpusdbError(
            f"No word occurs {vocabulary.min_count:,} times and in {vocabulary.min_documents:,} documents on each "
            "side. Lower --min-count or --min-documents, or name the words to compare."
        )
    occurrences = max(presets.MIN_OCCURRENCES, presets.TOTAL_OCCURRENCES // (2 * len(words)))
    sample = {"max_documents": presets.MAX_DOCUMENTS, "occurrences": occurrences, "seed": seed}
    with progress("Counting contexts", len(ranges)) as advance:
        for first, last in ranges:
            scope.run("change/screen/add_contexts", first=first, last=last, reach=presets.WINDOW, **sample)
            advance(1)
    scope.make("change/screen/context_shares")
    return words


def _read_batch(scope: Scope, batch: int, batches: int) -> tuple[pa.Table, pa.Table]:
    """Two tables for one batch of words: their contexts, with a row per word and document, and their collocates."""
    limits = {"most": COLLOCATES, "min_keyness": MIN_KEYNESS, "min_attraction": MIN_ATTRACTION}
    contexts = scope.table("change/screen/batch", batch=batch, batches=batches)
    return contexts, scope.table("change/screen/collocates", batch=batch, batches=batches, **limits)


def _context_word_vectors(space: Space) -> np.ndarray:
    """A matrix of context word vectors: the space's, centred, then one-hot rows for adjacent function words."""
    vectors = unit_rows(space.matrix)
    frames = presets.FRAME_WEIGHT * np.eye(2 * presets.FRAME_WORDS)
    return linalg.block_diag(unit_rows(vectors - vectors.mean(axis=0)), frames).astype(np.float32)


def _score_batch(contexts: pa.Table, vectors: np.ndarray, shuffler: Shuffler) -> Iterator[dict[str, float]]:
    """Yield each word's id, the `Outcome` of its test, and the squared length of its mean vectors (`scale`)."""
    word_ids, starts, sizes = np.unique(contexts["word_id"], return_index=True, return_counts=True)
    if not len(word_ids):
        return
    near, in_focus = contexts["row_ids"].combine_chunks(), contexts["is_focus"].to_numpy()
    ones, lengths = np.ones(len(near.values), np.float32), np.diff(near.offsets)
    counts = sparse.csr_array((ones, near.values.to_numpy(), near.offsets), (len(contexts), len(vectors)), copy=True)
    counts.sum_duplicates()
    weights = np.sqrt(lengths, dtype=np.float32)
    means = (sparse.diags_array(1 / lengths, dtype=np.float32) @ counts) @ vectors
    cells = 2 * np.repeat(np.arange(len(sizes)), sizes) + in_focus
    sides = sparse.csr_array((weights, (cells, np.arange(len(cells)))), (2 * len(sizes), len(cells)))
    centroids = (sides @ means / sides.sum(axis=1).clip(1e-9)[:, None]).reshape(len(sizes), 2, -1)
    # Subtract the shift that most words share, which is a difference of style or subject and not of meaning.
    drift = np.median(centroids[:, 1] - centroids[:, 0], axis=0)
    if len(sizes) < presets.MIN_WORDS_FOR_DRIFT:
        drift[:] = 0
    centres = centroids.mean(axis=(0, 1)) + np.array([-drift / 2, drift / 2])
    scales = ((centroids - centres) ** 2).sum(axis=2).mean(axis=1).clip(1e-6)
    for word_id, start, size, scale in zip(word_ids, starts, sizes, scales, strict=True):
        rows = slice(start, start + size)
        is_focus = in_focus[rows]
        if 1 < is_focus.sum() < size - 1:
            outcome = shuffler.test(Similarities(means[rows] - centres[is_focus.astype(int)], weights[rows]), is_focus)
            yield {"word_id": word_id, "scale": scale, **outcome._asdict()}


def _beyond_the_usual(scores: pa.Table) -> dict[str, np.ndarray]:
    """Score and test each word against the median of words about as common. They must be in order of frequency."""
    outcome, scale = Outcome(*(scores[name].to_numpy() for name in Outcome._fields)), scores["scale"].to_numpy()
    distance, usual = outcome.contrast / scale, np.zeros(len(scores))
    if len(scores) >= presets.MIN_WORDS_FOR_DRIFT:
        usual = ndimage.median_filter(distance, min(len(scores), max(len(scores) // 10, 100)))
    p_values = outcome.p_beyond(usual * scale)
    # Among thousands of words, the largest distances would be those of rare words, by chance.
    precision = 1 / (1 + (outcome.error / scale / presets.TOLERATED_ERROR) ** 2)
    strength = (special.ndtri(np.minimum(p_values, 0.5)) / presets.CONVINCING_DEVIATE) ** 4
    change = np.maximum(distance - usual, 0) * precision * strength / (1 + strength)
    return {"change": change, "p_value": p_values, "q_value": q_values(p_values)}
