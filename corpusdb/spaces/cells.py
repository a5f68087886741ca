"""A counted space's matrix as it is stored: blocks of rows, which may hold only the upper triangle."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from corpusdb.arrays import ranges
from corpusdb.errors import CorpusdbError
from corpusdb.threads import cores, map_ahead

CELLS_PER_BLOCK = 250_000


class RowBlock(NamedTuple):
    """A run of stored cells, and the rows that they lie in. Its first and last row may go on in other blocks."""

    rows: slice
    cells: sparse.csr_array

    def diagonal(self) -> np.ndarray:
        """Each row's value on the diagonal of the whole matrix. In an upper triangle, that cell comes first."""
        firsts = self.cells.indptr[:-1]
        is_there = (np.diff(self.cells.indptr) > 0) & (self.cells.indices[firsts] == np.r_[self.rows])
        return self.cells.data[firsts] * is_there


@dataclass(frozen=True)
class StoredCells:
    """A matrix as the blocks of rows in which it is stored. Multiplying these is quicker than assembling them."""

    blocks: list[RowBlock]
    shape: tuple[int, int]
    is_triangle: bool

    @classmethod
    def read(cls, paths: list[Path], value: str, shape: tuple[int, int], is_triangle: bool) -> "StoredCells":
        """Read the column `value`, which is count or weight, from files of cells."""

        def read_file(path: Path) -> list[RowBlock]:
            with pq.ParquetFile(path) as file:
                batches = file.iter_batches(CELLS_PER_BLOCK, columns=["row_id", "column_id", value], use_threads=False)
                return [_block(batch, shape) for batch in batches]

        try:
            return cls([*chain.from_iterable(map_ahead(read_file, paths, cores()))], shape, is_triangle)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise CorpusdbError(f"A file of this space is damaged ({error}). Run `corpusdb check`.") from error

    def with_values(self, values_of: Callable[[RowBlock], np.ndarray]) -> "StoredCells":
        """The same cells with other values."""

        def changed(block: RowBlock) -> RowBlock:
            cells = block.cells
            return RowBlock(block.rows, sparse.csr_array((values_of(block), cells.indices, cells.indptr), cells.shape))

        return replace(self, blocks=list(map_ahead(changed, self.blocks, cores())))

    def times(self, vector: np.ndarray, *, transposed: bool = False) -> np.ndarray:
        """M @ vector, or Mᵀ @ vector."""

        def share(block: RowBlock) -> np.ndarray:
            product = np.zeros(self.shape[transposed])
            if (transposed or self.is_triangle) and vector[block.rows].any():
                product += vector[block.rows] @ block.cells
            if not transposed or self.is_triangle:
                product[block.rows] += block.cells @ vector
            if self.is_triangle:
                product[block.rows] -= block.diagonal() * vector[block.rows]
            return product

        return sum(map_ahead(share, self.blocks, cores()), np.zeros(self.shape[transposed]))

    def row(self, row: int) -> np.ndarray:
        """One row of the whole matrix, with its zeros."""
        return self.times((np.arange(self.shape[0]) == row).astype(np.float32), transposed=True).astype(np.float32)

    def matrix(self, dtype: type) -> sparse.csr_array:
        """The whole matrix. Each cell is copied straight to its place, so that no second matrix is ever held."""
        lengths = np.zeros(self.shape[0], np.int64)
        for block in self.blocks:
            lengths[block.rows] += np.diff(block.cells.indptr)
            if self.is_triangle:
                lengths += np.bincount(block.cells.indices, minlength=len(lengths))
                lengths[block.rows] -= block.diagonal() != 0
        indptr = np.append(0, np.cumsum(lengths)).astype(np.int32 if lengths.sum() < 2**31 else np.int64)
        indices, data = np.empty(indptr[-1], indptr.dtype), np.empty(indptr[-1], dtype)

        def fill(job: tuple[np.ndarray, sparse.csr_array, int]) -> None:
            starts, cells, first_column = job
            places = ranges(starts, np.diff(cells.indptr))
            indices[places], data[places] = cells.indices + first_column, cells.data.astype(dtype)

        list(map_ahead(fill, self._placed(indptr[:-1].astype(np.int64)), cores()))
        return sparse.csr_array((data, indices, indptr), self.shape)

    def _placed(self, ends: np.ndarray) -> Iterator[tuple[np.ndarray, sparse.csr_array, int]]:
        """For each block, and its transpose in a triangle: where each of its rows goes, its cells, its first column.

        ends: for each row of the whole matrix, the first free place. It is moved on as the rows fill.
        """
        for block in self.blocks:
            if self.is_triangle:
                mirrored = block.cells.T.tocsr()
                yield ends.copy(), mirrored, block.rows.start
                ends += np.diff(mirrored.indptr)
                ends[block.rows] -= block.diagonal() != 0  # both hold it
            yield ends[block.rows].copy(), block.cells, 0
            ends[block.rows] += np.diff(block.cells.indptr)


def _block(batch: pa.RecordBatch, shape: tuple[int, int]) -> RowBlock:
    """A batch of stored cells as a block. They are in the order of row and column, so they need no sorting."""
    rows, columns, values = map(np.from_dlpack, batch.columns)
    first, last = int(rows[0]), int(rows[-1])
    # scipy would follow a damaged index out of bounds.
    if not (0 <= first <= last < shape[0] and 0 <= columns.min() <= columns.max() < shape[1]):
        raise ValueError("a cell lies outside the matrix")
    starts = rows.searchsorted(np.arange(first, last + 2, dtype=rows.dtype)).astype(np.int32)
    if values.dtype.kind == "i":  # most counts fit two bytes
        values = values.astype(np.min_scalar_type(values.max()))
    # The copy lets Arrow use its buffer again.
    return RowBlock(
        slice(first, last + 1), sparse.csr_array((values, columns.copy(), starts), (last + 1 - first, shape[1]))
    )
