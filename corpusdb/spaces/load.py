"""From a saved space's Parquet files, through Arrow, to scipy."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from corpusdb.errors import CorpusdbError
from corpusdb.progress import log
from corpusdb.spaces.space import Space
from corpusdb.store.session import Session
from corpusdb.threads import cores, map_ahead


def use_space(session: Session, name: str | None) -> str:
    """The name of the space meant, with a warning if it is older than its corpus."""
    name = session.manifest.space_name(name)
    if session.manifest.is_stale(name):
        info = session.manifest.spaces[name].info
        remedy = "Bring it up to date with `count --update`" if info["kind"] == "window" else "Make it again"
        log.warning("The space %r is older than its corpus %r. %s.", name, info["corpus"], remedy)
    return name


def load_space(session: Session, name: str | None, *, counts: bool = False) -> Space:
    """The space's weights (distance decay, PPMI) or, where it has none or with `counts`, its integer counts."""
    name = use_space(session, name)
    entry = session.manifest.spaces[name]
    settings = entry.info["settings"]
    rows, columns = (session.table(f"spaces/{table}", space=name) for table in ("rows", "columns"))
    if entry.info["kind"] == "dense":
        vectors = session.table("spaces/vectors", space=name)["vector"].combine_chunks()
        matrix = vectors.flatten().to_numpy().reshape(len(rows), len(columns))
    else:
        if counts:
            settings = {key: value for key, value in settings.items() if key != "weighting"}
        is_weighted = not counts and (settings.get("decay", "none") != "none" or "weighting" in settings)
        matrix = _read_cells(
            session.paths(entry, "cells"), "weight" if is_weighted else "count", len(rows), len(columns)
        )
        if entry.info.get("is_triangle"):
            matrix = _mirrored(matrix)
    return Space(name, matrix, rows, columns, entry.info["kind"], settings)


def _read_cells(paths: list[Path], value: str, height: int, width: int) -> sparse.csr_array:
    """The files hold their cells in the order of row and column, so they already are a CSR matrix."""
    try:
        sizes = [pq.read_metadata(path).num_rows for path in paths]
        index_type = np.int32 if 2 * sum(sizes) < 2**31 else np.int64
        indices, data = np.empty(sum(sizes), index_type), np.empty(sum(sizes), float if value == "weight" else np.int64)

        def read(job: tuple[Path, int]) -> np.ndarray:
            path, start = job
            row_lengths = np.zeros(height, np.int64)
            for batch in pq.ParquetFile(path).iter_batches(columns=["row_id", "column_id", value], use_threads=False):
                row_ids, stop = np.from_dlpack(batch["row_id"]), start + len(batch)
                indices[start:stop], data[start:stop] = np.from_dlpack(batch["column_id"]), np.from_dlpack(batch[value])
                first, last = row_ids[0], row_ids[-1]
                row_lengths[first : last + 1] += np.diff(
                    np.searchsorted(row_ids, np.arange(first, last + 2, dtype="i4"))
                )
                start = stop
            return row_lengths

        jobs = zip(paths, np.cumsum([0, *sizes]), strict=False)
        row_lengths = sum(map_ahead(read, jobs, cores()), np.zeros(height, np.int64))
        indptr = np.append(0, np.cumsum(row_lengths)).astype(index_type)
        matrix = sparse.csr_array((data, indices, indptr), shape=(height, width))
        matrix.check_format()  # scipy would follow a damaged index out of bounds
    except (pa.ArrowException, OSError, ValueError) as error:
        raise CorpusdbError(f"A file of this space is damaged ({error}). Run `corpusdb check`.") from error
    return matrix


def _mirrored(triangle: sparse.csr_array) -> sparse.csr_array:
    lower = triangle.T.tocsr()
    on_diagonal = np.flatnonzero(triangle.diagonal())
    lower.data[lower.indptr[on_diagonal + 1] - 1] = 0  # a lower triangle's row ends at its diagonal
    return triangle + lower
