"""How senses and their labels are stored."""

from typing import Any, TypedDict


class LabelsInfo(TypedDict, total=False):
    corpus: str
    origin: str
    target: str  # absent from the labels that came with the corpus's files
    parts: list[str]  # the words of a pseudoword
    settings: dict[str, Any] | None  # how the clusters were found
    renamed: dict[str, str]
    stability: dict[str, float]
    substitutes: dict[str, list[str]]
    corrected_at: float


class SensesInfo(TypedDict, total=False):
    corpus: str
    target: str


LABEL_TABLES = {
    "labels": dict(
        corpus="VARCHAR",
        target="VARCHAR",
        id="VARCHAR",
        document="BIGINT",
        position="BIGINT",
        length="INTEGER",
        senses="VARCHAR[]",
        weights="DOUBLE[]",
        origin="VARCHAR",
        source="VARCHAR",
        confidence="DOUBLE",
    )
}
SENSE_TABLES: dict[str, dict[str, str]] = {}
