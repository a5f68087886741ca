"""Saying where a sentence comes from and when it was written, by whatever metadata its corpus has."""

import re
from collections.abc import Sequence
from pathlib import PurePath

import numpy as np
import pyarrow as pa

from corpusdb.explore.groups import metadata_columns
from corpusdb.explore.lines import metadata_at
from corpusdb.readers.columns import free_names
from corpusdb.store.scope import Scope
from corpusdb.store.sql import identifier
from corpusdb.table import Table

MAX_YEARS = 40  # a longer span is shown by decade
# For each part of a citation, the names of the columns that may hold it, from the likeliest.
_NAMES = {
    "author": ("author", r"author.?name", r"autor|auteur|writer|speaker(.?name)?"),
    "title": ("title", r"titel|titre|headline"),
    "date": (
        "date",
        "year",
        r"jahr|datum|année|año|published|timestamp",
        r"(?!.*(birth|death)).*(date|year)(\W.*|_.*)?",
    ),
    "url": ("url", r"uri|link"),
}


class Citations:
    """Cites corpus text from the metadata columns that look like author, title, date and URL. `date` names a column."""

    def __init__(self, scope: Scope, date: str | None = None) -> None:
        self._scope = scope
        names = scope.columns("regions")
        self.columns = {
            part: self._fullest([name for regex in regexes for name in names if re.fullmatch(regex, name.lower())])
            for part, regexes in _NAMES.items()
        }
        if date is not None:
            (self.columns["date"],) = metadata_columns(scope, [date])

    def of(self, positions: Sequence[int]) -> list[dict[str, str | None]]:
        """A dict for each token position, with `author`, `title`, `date`, `url` and a formatted citation, `source`."""
        columns, cited = ["name", "source", *filter(None, self.columns.values())], []
        for row in metadata_at(self._scope, np.asarray(positions, np.int64), columns)["metadata"].to_pylist():
            values = {part: row[name] if name else None for part, name in self.columns.items()}
            parts = {part: None if value in (None, "") else str(value) for part, value in values.items()}
            parts["title"] = parts["title"] or row["name"] or PurePath(row["source"] or "").name
            work = ": ".join(filter(None, [parts["author"], parts["title"]]))
            cited.append(parts | {"source": f"{work} ({parts['date']})" if parts["date"] else work})
        return cited

    def added_to(self, lines: Table) -> Table:
        """A table that has a `position`, with each row's formatted `citation` as its last column."""

        def cited(rows: pa.Table) -> pa.Table:
            sources = [each["source"] for each in self.of(rows["position"].to_pylist())]
            return rows.append_column(free_names(["citation"], rows.column_names)[0], pa.array(sources, pa.string()))

        table = Table.from_batches(map(cited, lines.batches()), lines.notes)
        table.total = lines.total
        return table

    def _fullest(self, names: list[str]) -> str | None:
        """Which of these columns has the most non-null values. Ties go to the first."""
        if len(set(names)) < 2:
            return next(iter(names), None)
        (filled,) = self._scope.query(
            "SELECT count(COLUMNS($names)) FROM regions", {"names": sorted(set(names))}
        ).to_pylist()
        return max(names, key=filled.__getitem__)


def periods(scope: Scope) -> str | None:
    """A value for --by that groups the texts by year or decade. None if they have no dates, or all are of one year."""
    if (column := Citations(scope).columns["date"]) is None:
        return None
    name, kind = column if column.isidentifier() else identifier(column), scope.columns("regions")[column]
    is_number = kind.endswith(("INT", "INTEGER"))
    if not is_number and not re.fullmatch(r"DATE|TIMESTAMP[\w ]*", kind):
        return None
    year = name if is_number else f"year({name})"
    span = scope.value(f"SELECT max({year}) - min({year}) FROM regions")
    if not span:
        return None
    return f"{year} // 10 * 10 AS decade" if span > MAX_YEARS else year
