"""How a space is stored."""

from typing import Any, TypedDict


class SpaceInfo(TypedDict, total=False):
    kind: str  # window, dependency or dense
    corpus: str  # this and the next two are the state of the corpus when it was counted
    corpus_id: str
    tokens: int
    is_outdated: bool  # the annotation or metadata that it was counted from has been rewritten
    words: int
    features: int
    is_triangle: bool
    settings: dict[str, Any]
    built_from: Any  # only in a space that a command built for its own use


_SPACE_LABELS = {"pos": "VARCHAR", "frequency": "BIGINT"}
SPACE_TABLES = {
    "rows": dict(row_id="INTEGER", word="VARCHAR", **_SPACE_LABELS),
    "columns": dict(column_id="INTEGER", feature="VARCHAR", relation="VARCHAR", **_SPACE_LABELS),
    "cells": dict(row_id="INTEGER", column_id="INTEGER", count="BIGINT", weight="DOUBLE"),
    "vectors": dict(row_id="INTEGER", vector="FLOAT[]"),
}
