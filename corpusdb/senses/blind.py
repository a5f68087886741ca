"""Sheets of one random sample for several people, which show no senses, so that their labels are independent."""

import re
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from corpusdb.errors import CorpusdbError
from corpusdb.senses.corrections import annotator_name
from corpusdb.senses.labelling import Labelling
from corpusdb.senses.review import sheet_path, write_sheet
from corpusdb.table import Table

SAMPLE = 100
WINDOW = 25  # a person who is given no sense to check needs more context than `review` shows


def write_blind_sheets(
    labelling: Labelling, file: str | Path, people: Sequence[str], size: int, seed: int, overwrite: bool
) -> Table:
    """Write a sheet for each person, with their name added to `file`, and return the sample's lines."""
    names, file = [annotator_name(labelling, person) for person in people], Path(file)
    stems = ["-".join([file.stem, re.sub(r'[\s<>:"/\\|?*]', "_", name)]) for name in names]
    if len({stem.casefold() for stem in stems}) < len(stems):
        raise CorpusdbError("Two of the names in --blind would share a file. Give each person a name of their own.")
    paths = [sheet_path(file.parent / (stem + file.suffix), overwrite) for stem in stems]
    sample = labelling.scope.table("senses/blind_sample", size=min(size, labelling.hits.count), seed=seed)
    lines = labelling.with_lines(sample, WINDOW).select(["left", "match", "right", "position", "document"])
    choices = " | ".join(labelling.inventory.numbers())
    for name, path in zip(names, paths, strict=True):
        assert path is not None
        cells = {"sense": "", "note": "", "choices": choices, "annotator": name}
        same = {column: pa.repeat(cell, len(lines)) for column, cell in cells.items()}
        text = {column: lines[column] for column in ("position", "left", "match", "right")}
        write_sheet(path, pa.table(text | same))
    written = f"Wrote the same {len(lines):,} lines to {', '.join(map(str, paths))}."
    return Table(
        lines, [written, "Fill in `sense`, read each sheet with `corpusdb label`, and run `corpusdb agreement`."]
    )
