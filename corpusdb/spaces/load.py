"""Load a saved space from its Parquet files."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from corpusdb.progress import log
from corpusdb.spaces.cells import StoredCells
from corpusdb.spaces.space import Space
from corpusdb.store.session import Session


def use_space(session: Session, name: str | None) -> str:
    """Check a space's name, or choose the only space for None. Warns if the space is older than its corpus."""
    name = session.manifest.space_name(name)
    if session.manifest.is_stale(name):
        info = session.manifest.spaces[name].info
        remedy = "Make it again" if info["kind"] == "dense" else "Bring it up to date with `count --update`"
        log.warning("The space %r is older than its corpus %r. %s.", name, info["corpus"], remedy)
    return name


def load_space(session: Session, name: str | None, *, counts: bool = False) -> Space:
    """Load a space. Its matrix holds its weights (distance decay, PPMI) if it has any, unless `counts` is set."""
    space = open_space(session, use_space(session, name), counts=counts)
    if space.kind == "dense":
        return space
    return replace(space, matrix=space.matrix.matrix(float if _has_weights(space.settings, counts) else np.int64))


def open_space(session: Session, name: str, *, counts: bool = False) -> Space:
    """Load a space, but leave the matrix of a counted one as StoredCells, which is quicker than assembling it."""
    entry = session.manifest.spaces[name]
    settings = {key: value for key, value in entry.info["settings"].items() if not (counts and key == "weighting")}
    rows, columns = _stored(session, name, "rows", "row_id"), _stored(session, name, "columns", "column_id")
    shape = len(rows), len(columns)
    matrix: Any
    if entry.info["kind"] == "dense":
        vectors = _stored(session, name, "vectors", "row_id")["vector"].combine_chunks()
        matrix = np.from_dlpack(vectors.flatten()).reshape(shape)
    else:
        value = "weight" if _has_weights(settings, counts) else "count"
        matrix = StoredCells.read(session.paths(entry, "cells"), value, shape, entry.info.get("is_triangle", False))
    return Space(name, matrix, rows, columns, entry.info["kind"], settings)


def _stored(session: Session, name: str, table: str, order: str) -> pa.Table:
    query = f"SELECT * EXCLUDE (space, {order}) FROM stored_{table} WHERE space = $space ORDER BY {order}"
    return session.query(query, {"space": name})


def _has_weights(settings: dict[str, Any], counts: bool) -> bool:
    return not counts and (settings.get("decay", "none") != "none" or "weighting" in settings)
