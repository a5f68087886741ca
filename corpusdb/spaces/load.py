"""From a saved space's Parquet files, through Arrow, to scipy."""

from dataclasses import replace
from typing import Any

import numpy as np

from corpusdb.progress import log
from corpusdb.spaces.cells import StoredCells
from corpusdb.spaces.space import Space
from corpusdb.store.session import Session


def use_space(session: Session, name: str | None) -> str:
    """The name of the space meant, with a warning if it is older than its corpus."""
    name = session.manifest.space_name(name)
    if session.manifest.is_stale(name):
        info = session.manifest.spaces[name].info
        remedy = "Make it again" if info["kind"] == "dense" else "Bring it up to date with `count --update`"
        log.warning("The space %r is older than its corpus %r. %s.", name, info["corpus"], remedy)
    return name


def load_space(session: Session, name: str | None, *, counts: bool = False) -> Space:
    """The space's weights (distance decay, PPMI) or, where it has none or with `counts`, its integer counts."""
    space = open_space(session, use_space(session, name), counts=counts)
    if space.kind == "dense":
        return space
    return replace(space, matrix=space.matrix.matrix(float if _has_weights(space.settings, counts) else np.int64))


def open_space(session: Session, name: str, *, counts: bool = False) -> Space:
    """As `load_space`, but the matrix of a counted space is left as its StoredCells."""
    entry = session.manifest.spaces[name]
    settings = {key: value for key, value in entry.info["settings"].items() if not (counts and key == "weighting")}
    rows, columns = (session.table(f"spaces/{table}", space=name) for table in ("rows", "columns"))
    shape = len(rows), len(columns)
    matrix: Any
    if entry.info["kind"] == "dense":
        vectors = session.table("spaces/vectors", space=name)["vector"].combine_chunks()
        matrix = np.from_dlpack(vectors.flatten()).reshape(shape)
    else:
        value = "weight" if _has_weights(settings, counts) else "count"
        matrix = StoredCells.read(session.paths(entry, "cells"), value, shape, entry.info.get("is_triangle", False))
    return Space(name, matrix, rows, columns, entry.info["kind"], settings)


def _has_weights(settings: dict[str, Any], counts: bool) -> bool:
    return not counts and (settings.get("decay", "none") != "none" or "weighting" in settings)
