"""A 2-D map of occurrences, on which those with similar contexts lie close together."""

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
    """A table of up to `points` random occurrences, each with t-SNE coordinates `x` and `y`, its sense and its line."""
    hits, settings = labelling.assigned(), settings.or_saved(labelling)
    model = settings.model(labelling)
    sample = hits.take(model.sample(hits, points))
    x, y = _lay_out(model.vectors(sample), settings.seed or 0).T
    lines = labelling.with_lines(sample).select(["sense", "left", "match", "right", "position"])
    return beside(pa.table({"x": x, "y": y}), lines)


def _lay_out(vectors: np.ndarray, seed: int) -> np.ndarray:
    """Two coordinates from 0 to 1 for each vector, by t-SNE."""
    # Identical contexts would lie on one spot, and leave t-SNE with no distances to scale by.
    vectors = vectors + np.random.default_rng(seed).normal(0, 1e-3, vectors.shape)
    if len(vectors) < 3 or vectors.shape[1] < 2:
        return np.linspace([0, 0.5], [1, 0.5], len(vectors) + 2)[1:-1]
    # With few iterations and a rough approximation, t-SNE shows the same groups in a fraction of the time.
    quick = {"max_iter": 251, "early_exaggeration": 1.5, "angle": 0.8}
    with threadpool_limits(1):
        vectors = PCA(min(_DIMENSIONS, *vectors.shape), random_state=seed).fit_transform(vectors)
        points = TSNE(perplexity=min(20, len(vectors) / 3), random_state=seed, **quick).fit_transform(vectors)
    return (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
