"""A map of occurrences, on which those with like contexts lie close together."""

import numpy as np
import pyarrow as pa
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

from corpusdb.arrays import beside
from corpusdb.senses.labelling import Labelling
from corpusdb.senses.settings import Settings

_DIMENSIONS = 30


def sense_map(labelling: Labelling, settings: Settings, points: int) -> pa.Table:
    """A random sample of occurrences: `x`, `y`, `sense`, `left`, `match`, `right` and `position`."""
    hits = labelling.assigned()
    sample = hits.take(settings.or_saved(labelling).model(labelling).sample(hits, points))
    x, y = lay_out(labelling, sample, settings).T
    lines = labelling.with_lines(sample).select(["sense", "left", "match", "right", "position"])
    return beside(pa.table({"x": x, "y": y}), lines)


def lay_out(labelling: Labelling, hits: pa.Table, settings: Settings) -> np.ndarray:
    """(hits, 2), from 0 to 1: t-SNE of the context vectors. It does not see the senses."""
    settings = settings.or_saved(labelling)
    vectors, seed = settings.model(labelling).vectors(hits), settings.seed or 0
    # Identical contexts would lie on one spot, and leave t-SNE with no distances to scale by.
    vectors = vectors + np.random.default_rng(seed).normal(0, 1e-3, vectors.shape)
    if len(hits) < 3 or vectors.shape[1] < 2:
        return np.linspace([0, 0.5], [1, 0.5], len(hits) + 2)[1:-1]
    # A short, mild and coarse run shows the same groups as the usual one, in a fraction of its time.
    quick = {"max_iter": 251, "early_exaggeration": 1.5, "angle": 0.8}
    with threadpool_limits(1):
        vectors = PCA(min(_DIMENSIONS, *vectors.shape), random_state=seed).fit_transform(vectors)
        points = TSNE(perplexity=min(20, len(hits) / 3), random_state=seed, **quick).fit_transform(vectors)
    return (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
