"""A target's lines with their senses, in the order in which a person should check them."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.files import whole_file
from corpusdb.rendering import as_csv
from corpusdb.senses.labelling import Labelling
from corpusdb.senses.outputs import output_path

_COLUMNS = ["sense", "confidence", "left", "match", "right", "position", "origin", "document", "outlier_group"]


class Review:
    """A target's concordance lines in the order to check their senses: least certain first, labelled lines last.

    sense:        keep to this sense.
    outliers:     keep to the lines that fitted no cluster, with similar lines grouped together.
    disputed:     keep to the lines that people labelled differently, and that have no ruling.
    with_trusted: whether to include the lines that a person labelled.
    """

    def __init__(
        self,
        labelling: Labelling,
        *,
        sense: str | None = None,
        outliers: bool = False,
        disputed: bool = False,
        with_trusted: bool = True,
    ) -> None:
        self._labelling, hits = labelling, labelling.hits
        chosen = None if sense is None else labelling.existing_sense(sense)
        self._order = labelling.scope.table(
            "senses/review_order",
            sense=chosen,
            only_outliers=outliers,
            only_disputed=disputed,
            with_trusted=with_trusted,
        )
        self._opinions = labelling.scope.table("senses/opinions")

        self.note = f"Lines of {hits.matched}: {len(self):,}, the least certain first."
        if not labelling.senses():
            self.note = f"{hits.name!r} has no senses yet. Find some with `corpusdb senses`."
        elif outliers:
            self.note = f"Lines that fitted no cluster: {len(self):,}. Those of one outlier_group are alike."
        elif (disputes := pc.sum(self._order["is_disputed"], min_count=0).as_py()) or disputed:
            self.note = "" if disputed else f"Lines of {hits.matched}: {len(self):,}, the disputed ones first. "
            self.note += f"Disputed lines: {disputes:,}. To rule on one, `corpusdb label` it without --annotator."

    def __len__(self) -> int:
        return len(self._order)

    def lines(self, offset: int = 0, limit: int | None = None) -> pa.Table:
        """A table of up to `limit` concordance lines from `offset` on, each with its sense and confidence."""
        lines = self._labelling.with_lines(self._order.slice(min(offset, len(self)), limit)).select(_COLUMNS)
        if self._opinions:
            rows = pc.index_in(lines["position"], self._opinions["position"])
            lines = lines.append_column("opinions", self._opinions["opinions"].take(rows))
        return lines.set_column(1, "confidence", pc.round(lines["confidence"], 4))

    def export(self, path: Path | None, offset: int = 0) -> list[str]:
        """Write the lines to a CSV file for editing, and return a list of messages. With no path, do nothing."""
        if path is None:
            return []
        lines = self.lines(offset).drop_columns(["document", "outlier_group"])
        # `suggested` repeats the sense, so that `label` can tell which rows were edited. A disputed line has neither,
        # so that whatever is written there is a ruling.
        senses = pc.if_else(self._order["is_disputed"][offset:], None, lines["sense"])
        lines = lines.set_column(0, "sense", senses).append_column("suggested", senses)
        write_sheet(path, lines.append_column("note", pa.nulls(len(lines), pa.string())))
        return [
            f"Wrote {len(lines):,} lines to {path}. Edit its `sense` column, and read it back with `corpusdb label`."
        ]


def write_sheet(path: Path, rows: pa.Table) -> None:
    with whole_file(path) as draft:
        draft.write_bytes(as_csv(rows).encode("utf-8-sig"))  # Excel needs the BOM


def sheet_path(file: str | Path | None, overwrite: bool) -> Path | None:
    """Check that `file` is a .csv file that may be written, and return its path. None gives None."""
    return output_path(file, [".csv"], "Any spreadsheet opens it.", overwrite)
