"""What `senses` and `tag` use: the best vectors and learners that we have found.

hits: a table of `position`, `length` and `document`. Results have one entry for each of its rows, in order.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy import sparse

from corpusdb.senses.contexts import put_hits
from corpusdb.senses.word_vectors import WordVectors, word_vectors
from corpusdb.spaces.space import positions_in
from corpusdb.spaces.weighting import unit_rows
from corpusdb.store.session import Session

__all__ = ["WordVectors", "classify", "cluster", "represent", "word_vectors"]


@dataclass(frozen=True)
class Clusters:
    """labels:     0, 1, ... from the largest sense to the smallest.
    typicality: higher for a hit that is more like the others of its sense.
    confidence: from 0 to 1, that the hit belongs to its cluster.
    """

    labels: np.ndarray
    typicality: np.ndarray
    confidence: np.ndarray


def represent(session: Session, hits: pa.Table, vectors: WordVectors) -> np.ndarray:
    """(hits, dimensions): the dense vectors that `cluster` compares."""
    put_hits(session, hits)
    near = session.query("SELECT hit, distance, word FROM tokens_around('hits', 20, 20) WHERE distance != 0")
    ids = positions_in(near["word"], vectors.topic.row_labels)
    weights = (ids >= 0) / np.sqrt(abs(near["distance"].to_numpy()))
    shape = (len(hits), len(vectors.topic.rows))
    counts = sparse.csr_array((weights, (near["hit"].to_numpy(), np.maximum(ids, 0))), shape=shape)
    return unit_rows(counts @ unit_rows(vectors.topic.matrix))


def cluster(
    session: Session, hits: pa.Table, vectors: WordVectors, senses: int | None = None, seed: int = 0
) -> Clusters:
    """Group the hits into `senses` senses, or into as many as they seem to have."""
    from sklearn.cluster import KMeans

    points = represent(session, hits, vectors)
    model = KMeans(min(senses or 3, len(hits)), random_state=seed).fit(points)
    typicality = (points * model.cluster_centers_[model.labels_]).sum(axis=1)
    ranks = np.argsort(np.argsort(-np.bincount(model.labels_), kind="stable"))
    return Clusters(ranks[model.labels_], typicality, typicality.clip(0, 1))


def classify(
    session: Session, labelled: pa.Table, senses: Sequence[str], hits: pa.Table, vectors: WordVectors, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Learn `senses` from the `labelled` hits, and give each of `hits` a sense and a confidence from 0 to 1."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=10, random_state=seed).fit(represent(session, labelled, vectors), senses)
    chances = model.predict_proba(represent(session, hits, vectors))
    return model.classes_[chances.argmax(axis=1)], chances.max(axis=1)
