"""A counted space's matrix as it is stored: blocks of rows, which may hold only the upper triangle."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from corpusdb.errors import CorpusdbError
from corpusdb.threads import cores, map_ahead

CELLS_PER_BLOCK = 250_000


class RowBlock(NamedTuple):
    """Consecutive stored cells of a matrix, with the rows they lie in. A row may be split between blocks."""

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
        """A copy of the matrix in which each block's values are replaced by `values_of(block)`."""

        def changed(block: RowBlock) -> RowBlock:
            cells = block.cells
            return RowBlock(block.rows, sparse.csr_array((values_of(block), cells.indices, cells.indptr), cells.shape))

        return replace(self, blocks=list(map_ahead(changed, self.blocks, cores())))

    def times(self, vector: np.ndarray, *, transposed: bool = False) -> np.ndarray:
        """Multiply the matrix by a vector, or its transpose if `transposed` is set."""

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
        """Assemble the blocks into one scipy CSR matrix. If only the upper triangle is stored, it is mirrored."""
        if not self.blocks:
            return sparse.csr_array(self.shape, dtype=dtype)
        lengths = np.zeros(self.shape[0] + 1, np.int64)
        for block in self.blocks:
            lengths[1:][block.rows] += np.diff(block.cells.indptr)
        data = np.concatenate([block.cells.data for block in self.blocks])
        indices = np.concatenate([block.cells.indices for block in self.blocks])
        indptr = lengths.cumsum().astype(sparse.get_index_dtype(maxval=len(data)))
        cells = sparse.csr_array((data, indices, indptr), self.shape)
        if self.is_triangle:
            cells = cells.maximum(cells.T)  # no cell is negative
        cells.data = cells.data.astype(dtype, copy=False)
        return cells


def _block(batch: pa.RecordBatch, shape: tuple[int, int]) -> RowBlock:
    """Turn a batch of stored cells into a sparse block. They are already sorted by row and column."""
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
