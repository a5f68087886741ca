"""How senses and their labels are stored."""

from typing import Any, TypedDict


class LabelsInfo(TypedDict, total=False):
    corpus: str
    origin: str
    target: str  # absent from the labels that came with the corpus's files
    parts: list[str]  # the words of a pseudoword


class SensesInfo(TypedDict, total=False):
    """A target's sense inventory: see `senses.inventory.Inventory`. Formats 1 and 2 kept these fields with labels."""

    corpus: str
    target: str
    settings: dict[str, Any] | None
    preset: str | None
    where: str | None
    renamed: dict[str, str]
    corrected_at: float
    dropped: list[str]
    tagged_from: dict[str, Any]


LABEL_TABLES = {
    "labels": dict(
        corpus="VARCHAR",
        target="VARCHAR",
        id="VARCHAR",
        document="BIGINT",
        position="BIGINT",
        length="INTEGER",
        senses="VARCHAR[]",  # ids of senses
        weights="DOUBLE[]",
        origin="VARCHAR",
        source="VARCHAR",
        confidence="DOUBLE",
        annotator="VARCHAR",
        note="VARCHAR",  # a person's remark on the line, which may come with no sense
    )
}
SENSE_TABLES = {
    "senses": dict(
        corpus="VARCHAR",
        target="VARCHAR",
        id="VARCHAR",
        name="VARCHAR",
        number="INTEGER",
        definition="VARCHAR",
        parent="VARCHAR",
        stability="DOUBLE",
        substitutes="VARCHAR[]",
        definition_source="VARCHAR",
        usage="VARCHAR",
        note="VARCHAR",
        pos="VARCHAR",
        place="INTEGER",
        phrase="VARCHAR",
        is_aside="BOOLEAN",
        is_edited="BOOLEAN",
        examples="STRUCT(sentence VARCHAR, original VARCHAR, source VARCHAR, author VARCHAR, title VARCHAR, "
        "date VARCHAR, url VARCHAR)[]",
        # These are about the whole entry, and are the same in each of its rows.
        status="VARCHAR",
        entry_note="VARCHAR",
    )
}
