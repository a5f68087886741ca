"""The parts of a context vector that need only the tokens around each hit, and dense word vectors.

Each takes `fit`, the numbers of the rows that it may learn from, and gives (hits, dimensions).
"""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.preprocessing import normalize

from corpusdb.counts.stop_words import load_stop_words
from corpusdb.senses.contexts import as_matrix
from corpusdb.spaces.space import Space, positions_in
from corpusdb.store.session import Session

REACH = 40
# In running text, the topics of a sentence and of those around it have a cosine of about 0.3.
COHERENT = 0.15


class Surroundings:
    """Fetches the tokens once, and counts each kind of feature once. parts: the words behind a pseudoword."""

    def __init__(self, session: Session, hits: pa.Table, parts: Sequence[str] = (), reach: int = REACH) -> None:
        self.session, self.hits, self.parts, self.reach = session, hits, list(parts), max(reach, REACH)
        self._features, self._words = cache(self._count_features), cache(self._count_words)

    def table(self, step: str, **values: Any) -> pa.Table:
        """Run a step over `context_tokens`."""
        self.session.put("context_tokens", self._tokens)
        return self.session.table(f"senses/{step}", **values)

    def features(self, kind: str, fit: np.ndarray) -> sparse.csr_array:
        """`position`, `bag` or `syntax`, at length 1, without the features that no row of `fit` has."""
        counts = self._features(kind)
        return counts[:, np.unique(counts[fit].indices)]

    def topic(self, space: Space, fit: np.ndarray) -> np.ndarray:
        """The sum of the nearby words' vectors. A word weighs more if it is near, rare and drawn to the target."""
        shares = _shares(space)
        seen = self._words(space, -20, 20, 0, 1, 1, True)[fit].sum(axis=0)
        attraction = np.log((seen + 1) / (shares * seen.sum() + 1)).clip(0)
        rarity = np.log(1 / (8 * shares)).clip(0.1)
        # Evened out, the dimensions that tell narrow topics apart count as much as the broad first few.
        vectors = normalize(normalize(space.matrix, axis=0)) * (rarity * (1 + attraction)).astype(np.float32)[:, None]
        inside = self._words(space, -REACH, REACH, 0.5, 1, 0, True) @ vectors
        outside = self._words(space, -REACH, REACH, 0.5, 0, 1, True) @ vectors
        # In a list of unrelated sentences, the neighbouring ones are only noise.
        coherence = (_centred(inside[fit]) * _centred(outside[fit])).sum(axis=1).mean()
        return normalize(inside + float(np.clip(coherence / COHERENT, 0, 1)) * outside)

    def sides(self, space: Space, fit: np.ndarray) -> np.ndarray:
        """How the two words before the hit, and the two after it, differ from the usual ones."""
        vectors = normalize(space.matrix)
        sides = [normalize(self._words(space, *span, 1, 1, 0, False) @ vectors) for span in ((-2, -1), (1, 2))]
        return np.hstack([_centred(side, side[fit].mean(axis=0)) for side in sides]) / 2**0.5

    @cached_property
    def _tokens(self) -> pa.Table:
        _put_hits(self.session, self.hits)
        return self.session.table("senses/context_tokens", reach=self.reach, parts=self.parts)

    def _count_features(self, kind: str) -> sparse.csr_array:
        found = self.table(f"{kind}_features", reach=REACH)
        names = pc.unique(found["feature"]).sort()
        columns = {"row_id": found["hit"], "column_id": positions_in(found["feature"], names)}
        counts = as_matrix(pa.table(columns | {"weight": found["weight"]}), len(self.hits), len(names))
        return normalize(counts) if len(names) else counts

    def _count_words(
        self, space: Space, first: int, last: int, power: float, inside: int, outside: int, is_content: bool
    ) -> sparse.csr_array:
        self.session.put("context_labels", pa.table({"word": space.rows["word"], "id": np.arange(len(space.rows))}))
        self.session.make("senses/context_rows", stop_words=load_stop_words(None) if is_content else [])
        weights = {"first": first, "last": last, "power": power, "inside": inside, "outside": outside}
        cells = self.table("context_words", unit=space.settings.get("unit", "word"), **weights)
        return as_matrix(cells, len(self.hits), len(space.rows))


def capitalised(session: Session, hits: pa.Table) -> np.ndarray:
    """Whether each hit is written with a capital."""
    _put_hits(session, hits)
    return session.table("senses/capitalised")["is_capitalised"].to_numpy()


def _put_hits(session: Session, hits: pa.Table) -> None:
    session.put(
        "context_hits", hits.select(["position", "length"]).append_column("hit", pa.array(np.arange(len(hits))))
    )


def _shares(space: Space) -> np.ndarray:
    """Each word's share of the tokens. Imported vectors have no counts, but come commonest first: use Zipf's law."""
    counts = space.rows["frequency"]
    frequencies = 1 / (np.arange(len(counts)) + 10) if counts.null_count else counts.to_numpy().clip(1)
    return frequencies / frequencies.sum()


def _centred(vectors: np.ndarray, mean: np.ndarray | None = None) -> np.ndarray:
    """Rounding is all that is left of a row that equals the mean, so such a row becomes zero."""
    offsets = vectors - (vectors.mean(axis=0) if mean is None else mean)
    return normalize(np.where(abs(offsets) > 1e-5, offsets, 0))
