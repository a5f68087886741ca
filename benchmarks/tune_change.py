"""Try other values for the numbers in corpusdb/change/presets.py, one at a time, on planted changes.

Usage: python benchmarks/tune_change.py [DATA_FOLDER] [ENCODER]

The whole vocabulary is tried on pairs of words planted in the State of the Union, split at random. Targets are tried on
SemCor's commonest words, whose uses are dealt to two sides so that the senses' shares differ by a random amount. They
are also tried on mixtures of two words in the early and the late addresses, which differ in style as real periods do.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from planting import draw_pairs, ingest, random_sides
from scipy.spatial.distance import jensenshannon
from scipy.stats import spearmanr
from sklearn.preprocessing import normalize

import corpusdb
from corpusdb.change import presets
from corpusdb.change.occurrences import distance
from corpusdb.change.shuffling import Similarities
from corpusdb.contexts.sources import VectorSources
from corpusdb.contexts.vectorizer import ContextVectorizer
from corpusdb.counts.window import Window
from corpusdb.store.scope import Scope

SEED = 101
PLANTED = 30
MIN_USES = 50
DEALS = 20
VOCABULARY_GRID = {
    "WINDOW": (3, 5, 10),
    "FRAME_WEIGHT": (0, 0.5, 1, 1.5),
    "TOLERATED_ERROR": (9, 0.1, 0.05, 0.025),
    "CONVINCING_DEVIATE": (0.1, 3, 4, 5),
}
RECIPES = (
    ("topic", "sides", *(f"topic+sides:formless{weight}+arguments:x0.6" for weight in (":x0.5", "", ":x1.4"))),
    ("encoder", "encoder:formless", "encoder:formless+topic:x0.2", "encoder:formless+topic:x0.5"),
)
TARGET_GRID = {"VARIANCE_WEIGHT": (0, 0.1, 0.25, 0.5, 1)}
# Some uses in each period of 60 words that are common in both. A period stands where SemCor has a sense.
PERIOD_USES = f"""
WITH uses AS (
    SELECT position, 1 AS length, word AS target, year > 1950 AS sense
    FROM tokens JOIN documents USING (document)
    WHERE (year < 1900 OR year > 1950) AND length(word) > 5
    QUALIFY row_number() OVER (PARTITION BY target, sense ORDER BY hash(position)) <= {MIN_USES}
)
FROM uses
WHERE target IN (
    SELECT target FROM uses GROUP BY target HAVING count(*) = {2 * MIN_USES} ORDER BY hash(target) LIMIT 60
)
ORDER BY position"""
SENSE_USES = f"FROM instances QUALIFY count(*) OVER (PARTITION BY target) >= {MIN_USES} ORDER BY position"
Word = tuple[np.ndarray, np.ndarray]
Deal = tuple[np.ndarray, np.ndarray, float]  # centred vectors, which of them are the focus, and the true change


def sweep(grid: dict[str, tuple[object, ...]], score: Callable[[], float]) -> None:
    for name, values in grid.items():
        for value in values:
            with patch.object(presets, name, value):
                print(f"{name} = {value}: {score():.3f}", flush=True)


def tune_vocabulary(data: Path, work: Path) -> None:
    texts = [file.read_text(encoding="utf-8") for file in sorted((data / "state-of-the-union/texts").iterdir())]
    sides = random_sides(len(texts), SEED)
    pairs = draw_pairs(ingest(work / "untouched", texts, sides, {}), PLANTED, 100, 1500, SEED)
    db = ingest(work / "planted", texts, sides, pairs)
    print(f"The share of {PLANTED} planted words that are in the top {PLANTED}:")
    sweep(VOCABULARY_GRID, lambda: np.isin(db.change(where="side = 1")["word"][:PLANTED], [*pairs.values()]).mean())


def labelled_words(db: corpusdb.Database, query: str, encoder: str | None, recipe: str) -> Iterator[Word]:
    """Each word's vectors, and its senses as numbers."""
    uses = db.sql(query)
    targets = np.array(uses["target"])
    with db._store.read() as session:
        window = Window(within_sentence=True)
        vectorizer = ContextVectorizer(VectorSources(db._store, Scope(session, None), encoder=encoder), window=window)
        for target in np.unique(targets):
            hits = uses.to_arrow().filter(targets == target)[:200]
            yield normalize(vectorizer.transform(recipe, hits)), np.unique(hits["sense"], return_inverse=True)[1]


def dealt_senses(words: list[Word], random: np.random.Generator) -> Iterator[Deal]:
    centre = np.mean([vectors.mean(axis=0) for vectors, _ in words], axis=0)
    for vectors, senses in words:
        leaning = random.normal(0, random.uniform(0, 3), senses.max() + 1)[senses] + random.logistic(size=len(senses))
        is_focus = leaning > np.median(leaning)
        yield vectors - centre, is_focus, jensenshannon(np.bincount(senses, is_focus), np.bincount(senses, ~is_focus))


def mixed_words(words: list[Word], random: np.random.Generator) -> Iterator[Deal]:
    uses = np.array([[vectors[periods == period] for period in (0, 1)] for vectors, periods in words])
    uses -= uses.mean(axis=(0, 2), keepdims=True)
    for first, second in random.permutation(uses).reshape(-1, 2, *uses.shape[1:]):
        shares = random.beta(0.6, 1.5, 2)
        is_second = np.arange(MIN_USES) < MIN_USES * shares[:, None]
        vectors = np.vstack(np.where(is_second[:, :, None], second, first))
        yield vectors, np.arange(2 * MIN_USES) >= MIN_USES, jensenshannon(*np.column_stack([shares, 1 - shares]))


def graded_change(deal: Callable[..., Iterator[Deal]], words: list[Word]) -> float:
    """Spearman's correlation of the score with the Jensen-Shannon distance between the sides' senses."""
    random, correlations = np.random.default_rng(SEED), []
    for _ in range(DEALS):
        pairs = []
        for vectors, is_focus, truth in deal(words, random):
            contrast = Similarities(vectors, np.ones(len(vectors))).contrast(is_focus[None])[0]
            pairs.append((distance(contrast, vectors, is_focus), truth))
        correlations.append(spearmanr(pairs).statistic)
    return float(np.mean(correlations))


def tune_targets(data: Path, work: Path, encoder: str | None) -> None:
    semcor, addresses, is_encoded = corpusdb.connect(work / "semcor"), corpusdb.connect(work / "dated"), bool(encoder)
    semcor.ingest(data / "semcor-wsi/dev.csv")
    addresses.ingest(data / "state-of-the-union/texts", metadata=data / "state-of-the-union/metadata.csv")
    for db, query, deal in ((semcor, SENSE_USES, dealt_senses), (addresses, PERIOD_USES, mixed_words)):
        print(f"Spearman's correlation with the planted change, for {deal.__name__.replace('_', ' ')}:")
        words = {recipe: list(labelled_words(db, query, encoder, recipe)) for recipe in RECIPES[is_encoded]}
        for recipe, each in words.items():
            print(f"VECTORS = {recipe}: {graded_change(deal, each):.3f}", flush=True)
        sweep(TARGET_GRID, partial(graded_change, deal, words[presets.VECTORS[is_encoded]]))


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "shared/data"
    with tempfile.TemporaryDirectory() as temporary:
        tune_targets(folder, Path(temporary), sys.argv[2] if sys.argv[2:] else None)
        tune_vocabulary(folder, Path(temporary))
