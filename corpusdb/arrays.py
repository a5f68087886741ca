"""Index arithmetic for runs of rows."""

import numpy as np


def starts_of(lengths: np.ndarray) -> np.ndarray:
    """Where each run begins, when runs of these lengths are laid end to end."""
    return np.cumsum(lengths) - lengths


def ranges(starts: np.ndarray, lengths: np.ndarray, step: int = 1) -> np.ndarray:
    """`start, start + step, ...` for each start and length, end to end."""
    rows = np.repeat(starts - step * starts_of(lengths), lengths)
    rows += np.arange(0, step * len(rows), step)
    return rows
