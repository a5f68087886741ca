"""Index arithmetic for runs of rows, and two operations on Arrow tables."""

import numpy as np
import pyarrow as pa


def starts_of(lengths: np.ndarray) -> np.ndarray:
    """Where each run begins, when runs of these lengths are laid end to end."""
    return np.cumsum(lengths) - lengths


def ranges(starts: np.ndarray, lengths: np.ndarray, step: int = 1) -> np.ndarray:
    """Concatenate the ranges `start, start + step, ...`, one for each start and length."""
    rows = np.repeat(starts - step * starts_of(lengths), lengths)
    rows += np.arange(0, step * len(rows), step)
    return rows


def beside(first: pa.Table, second: pa.Table) -> pa.Table:
    """Put two tables with the same number of rows side by side."""
    return pa.Table.from_arrays([*first.columns, *second.columns], [*first.column_names, *second.column_names])


def distinct_rows(table: pa.Table) -> tuple[np.ndarray, pa.Table]:
    """Number the distinct rows. Returns each row's number, and the distinct rows in the order of their numbers."""
    first, *others = (column.combine_chunks().dictionary_encode() for column in table.columns)
    numbers = first.indices.fill_null(len(first.dictionary)).to_numpy()
    if all(column.indices.equals(first.indices) for column in others) and not first.null_count:
        used = np.flatnonzero(np.bincount(numbers))
        if len(used) == len(first.dictionary):  # the dictionaries hold the distinct rows already
            return numbers, pa.table([column.dictionary.take(used) for column in (first, *others)], table.column_names)
    for column in others:
        codes = column.indices.fill_null(len(column.dictionary)).to_numpy()
        pairs = numbers.astype(np.int64) * (len(column.dictionary) + 1) + codes
        numbers = pa.array(pairs).dictionary_encode().indices.to_numpy()
    example = np.zeros(numbers.max(initial=-1) + 1, np.int64)
    example[numbers] = np.arange(len(numbers))
    return numbers, table.take(example)
