"""A matrix that carries its labels and settings."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.errors import CorpusdbError
from corpusdb.spaces import weighting


@dataclass(frozen=True, repr=False, eq=False)
class Space:
    """A matrix of words by features, with its labels.

    matrix:   (words, features); scipy CSR for a counted space, a numpy array for a dense one.
    rows:     `word`, `pos` and `frequency` of each row.
    columns:  `feature`, `relation`, `pos` and `frequency` of each column.
    kind:     `window`, `dependency` or `dense`.
    settings: how it was made.
    """

    name: str
    matrix: Any
    rows: pa.Table
    columns: pa.Table
    kind: str = "window"
    settings: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Space {self.name!r}: {self.kind}, {len(self.rows):,} words x {len(self.columns):,} features>"

    @cached_property
    def words(self) -> list[str]:
        """The label of each row: `bank`, or `bank/NOUN` in a space with tags."""
        return self.row_labels.to_pylist()

    @cached_property
    def features(self) -> list[str]:
        """The label of each column, after its relation if it has one: `obj:money/NOUN`."""
        return self.column_labels.to_pylist()

    @cached_property
    def row_labels(self) -> pa.ChunkedArray:
        return _joined(self.rows["word"], self.rows["pos"], "/")

    @cached_property
    def column_labels(self) -> pa.ChunkedArray:
        return _joined(self.columns["relation"], _joined(self.columns["feature"], self.columns["pos"], "/"), ":")

    def select(self, rows: np.ndarray, columns: np.ndarray) -> "Space":
        """The part of the space that has these row and column numbers."""
        matrix = self.matrix[rows][:, columns]
        return replace(self, matrix=matrix, rows=self.rows.take(rows), columns=self.columns.take(columns))

    def ppmi(self) -> "Space":
        """The space weighted by positive pointwise mutual information. One that is so weighted stays as it is."""
        if self.kind == "dense":
            raise CorpusdbError(f"PPMI needs counts, and {self.name!r} is a dense space.")
        if self.settings.get("weighting") == "ppmi":
            return self
        return replace(self, matrix=weighting.ppmi(self.matrix), settings={**self.settings, "weighting": "ppmi"})

    def unit_rows(self) -> "Space":
        """The space with rows of length 1."""
        return replace(self, matrix=weighting.unit_rows(self.matrix), settings={**self.settings, "unit_rows": True})


def positions_in(labels: pa.Array | pa.ChunkedArray, among: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """The index of each of `labels` in `among`, or -1 if it is not there."""
    return np.asarray(pc.index_in(labels, value_set=among).fill_null(-1))


def _joined(first: pa.ChunkedArray, second: pa.ChunkedArray, separator: str) -> pa.ChunkedArray:
    return pc.coalesce(pc.binary_join_element_wise(first, second, separator), first, second)
