"""Context vectors as a table, on their way to a researcher's own code or back from it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from corpusdb.contexts.transforms import check_size, dense
from corpusdb.errors import CorpusdbError
from corpusdb.table import Table

_CELLS_PER_BATCH = 1_000_000


class VectorTable(Table):
    """A table with the columns `position` and `vector`, which keeps its vectors as one matrix.

    A vector becomes a list, with its zeros written out, only when its row is read.

    matrix:    (rows, dimensions): a scipy CSR array if the vectors are sparse, and otherwise a numpy array.
    positions: the column `position`, as a numpy array.
    features:  the word of each dimension, for plain `c1`, `c2` and `c2n`. Otherwise None.
    """

    def __init__(
        self, positions: np.ndarray, matrix: Any, features: list[str] | None = None, notes: Sequence[str] = ()
    ) -> None:
        self.positions, self.matrix, self.features = positions, matrix, features
        super().__init__(self._rows(slice(0)), notes)

    @staticmethod
    def of(rows: Any) -> "VectorTable":
        """Convert a table, data frame or dict that has `position` and `vector`. In a dict, `vector` may be a matrix."""
        if isinstance(rows, VectorTable):
            return rows
        try:
            positions, vectors = np.asarray(rows["position"]).astype(np.int64), rows["vector"]
            matrix = sparse.csr_array(vectors) if sparse.issparse(vectors) else np.stack(list(np.asarray(vectors)))
            matrix = matrix.astype(np.float32)
        except Exception as error:  # each library has errors of its own for a missing column
            raise CorpusdbError(
                "Your own vectors need a column `position`, and a column `vector` with lists of numbers that are all "
                f"as long. {type(error).__name__}: {error}"
            ) from error
        if matrix.ndim != 2 or not matrix.shape[1] or not len(positions) == len(set(positions)) == matrix.shape[0]:
            raise CorpusdbError(
                "Your own vectors need one row for each `position`, with a list of numbers as `vector`."
            )
        if not np.isfinite(matrix.data if sparse.issparse(matrix) else matrix).all():
            raise CorpusdbError("Your own vectors have missing or infinite numbers. Replace them, such as by 0.")
        return VectorTable(positions, matrix)

    def at(self, positions: np.ndarray) -> Any:
        """The rows of the matrix for these positions, each of which must have one."""
        if len(missing := np.setdiff1d(positions, self.positions)):
            raise CorpusdbError(
                f"Your own vectors lack {len(missing):,} of the {len(positions):,} instances, such as the one at "
                f"position {missing[0]}. Add them, or choose other instances by naming targets or with --where."
            )
        order = np.argsort(self.positions)
        return self.matrix[order[np.searchsorted(self.positions, positions, sorter=order)]]

    def __len__(self) -> int:
        return len(self.positions)

    def batches(self) -> Iterator[pa.Table]:
        """Yield the rows as Arrow tables of about a million vector cells each."""
        size = max(1, _CELLS_PER_BATCH // self.matrix.shape[1])
        return (self._rows(slice(start, start + size)) for start in range(0, len(self) or 1, size))

    def head(self, n: int | None = 5) -> "VectorTable":
        """The first `n` rows, or all of them for None."""
        return VectorTable(self.positions[:n], self.matrix[:n], self.features, self.notes)

    def to_arrow(self) -> pa.Table:
        """Every row as an Arrow table. Sparse vectors that would then be too large are refused."""
        if sparse.issparse(self.matrix):
            check_size(self.matrix.shape, "Use the table's `matrix`, which stays sparse.")
        return self._rows(slice(None))

    def _rows(self, rows: slice) -> pa.Table:
        vectors = pa.FixedSizeListArray.from_arrays(dense(self.matrix[rows]).ravel(), self.matrix.shape[1])
        return pa.table({"position": self.positions[rows], "vector": vectors})
