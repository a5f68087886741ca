"""A target's lines with their senses, in the order in which a person should check them."""

import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.senses.labelling import Labelling

_COLUMNS = ["sense", "confidence", "left", "match", "right", "position", "origin", "document", "outlier_group"]


class Review:
    """Lines to check: the least certain first, and those that a person labelled last.

    sense:        keep to this sense.
    outliers:     keep to the lines that fitted no cluster, in groups of like lines.
    with_trusted: whether to include the lines that a person labelled.
    """

    def __init__(
        self, labelling: Labelling, *, sense: str | None = None, outliers: bool = False, with_trusted: bool = True
    ) -> None:
        self._labelling, hits = labelling, labelling.hits
        chosen = None if sense is None else labelling.existing_sense(sense)
        self._order = labelling.scope.table(
            "senses/review_order", sense=chosen, only_outliers=outliers, with_trusted=with_trusted
        )

        self.note = f"Lines of {hits.matched}: {len(self):,}, the least certain first."
        if not labelling.senses():
            self.note = f"{hits.name!r} has no senses yet. Find some with `corpusdb senses`."
        elif outliers:
            self.note = f"Lines that fitted no cluster: {len(self):,}. Those of one outlier_group are alike."

    def __len__(self) -> int:
        return len(self._order)

    def lines(self, offset: int = 0, limit: int | None = None) -> pa.Table:
        """A page of the lines, with their text."""
        lines = self._labelling.with_lines(self._order.slice(min(offset, len(self)), limit)).select(_COLUMNS)
        return lines.set_column(1, "confidence", pc.round(lines["confidence"], 4))
