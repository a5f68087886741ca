"""Join a sheet of metadata to the documents that its rows name."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.errors import InputError
from corpusdb.ingest.pairing import NONE, group_numbers
from corpusdb.readers import read_sheet
from corpusdb.store.sql import Sql

# What a sheet may call the column that names the documents, and how much more a match counts in a column so called.
KEY_NAMES = dict.fromkeys(("file", "filename", "file_name", "file name", "path"), 4) | dict.fromkeys(
    ("source", "name", "document", "doc_id", "id"), 2
)
FILE_KEY_NAMES = KEY_NAMES.keys() - {"doc_id", "id"}  # these only repeat `source` or `name`, so they are not kept
RIVAL_SHARE = 0.8  # a column with this share of the best column's evidence matches about as well


@dataclass(frozen=True)
class Sheet:
    """A user's table of metadata, as strings, with a row for each document. `path` is None for a data frame."""

    path: Path | None
    rows: pa.Table

    @classmethod
    def read(cls, given: Any, encoding: str) -> "Sheet":
        """Read a sheet from a CSV file, a workbook or a data frame."""
        return cls(
            Path(given) if isinstance(given, str | os.PathLike) else None, read_sheet(given, KEY_NAMES, encoding)
        )

    @property
    def name(self) -> str:
        return self.path.name if self.path else "the data frame"

    def error(self, cause: str) -> InputError:
        return InputError(self.path or "<dataframe>", None, cause)


def pair_rows(sql: Sql, documents: pa.Table, cells: pa.Table, is_preferred: np.ndarray) -> pa.Table:
    """A table that pairs each cell of a metadata sheet with the documents whose path, name or id it gives.

    is_preferred: the documents that win when a cell names several equally well.
    """
    ids = next((documents[name] for name in documents.column_names if name.lower() == "id"), documents["name"])
    named = {"source": documents["source"], "name": documents["name"], "id": ids.cast(pa.string())}
    sql.put("named_documents", pa.table(named | {"document_row": np.arange(len(ids)), "is_preferred": is_preferred}))
    sheet_column, sheet_row = np.indices((cells.num_columns, len(cells))).reshape(2, -1)
    texts = pa.chunked_array([chunk for column in cells.columns for chunk in column.chunks], pa.string())
    sql.put("sheet_cells", pa.table({"sheet_column": sheet_column, "sheet_row": sheet_row, "cell": texts}))
    return sql.table("ingest/metadata/pairs")


def join(sql: Sql, documents: pa.Table, sheet: Sheet, is_preferred: np.ndarray) -> tuple[str, np.ndarray]:
    """Find the sheet's column that names the documents. Returns its name, and each document's row or NONE."""
    names, every_pair = sheet.rows.column_names, pair_rows(sql, documents, sheet.rows, is_preferred)
    if not len(every_pair):
        example = Path(documents["source"][0].as_py()).name
        raise sheet.error(
            f"no column names a document of the corpus. Add a column `file` with names such as {example}."
        )
    columns = every_pair["sheet_column"].to_numpy()
    evidence = np.bincount(columns, every_pair["evidence"].to_numpy(), len(names))
    evidence *= [KEY_NAMES.get(name.lower(), 1) for name in names]
    best, *others = np.argsort(-evidence, kind="stable")
    pairs, key = every_pair.filter(columns == best), names[best]
    rows = rows_of(pairs, len(documents))
    for other in (other for other in others if evidence[other] >= RIVAL_SHARE * evidence[best]):
        rival = rows_of(every_pair.filter(columns == other), len(documents))
        if ((rows != rival) & (rows != NONE) & (rival != NONE)).any():
            raise sheet.error(
                f"the columns {key} and {names[other]} both name the documents, but not in the same rows. "
                "Rename the right one to `file`, and give it whole file names."
            )
    keys = sheet.rows[key]
    if len(ambiguous := pairs.filter(pairs["is_ambiguous"])):
        row = ambiguous["sheet_row"][0].as_py()
        meant = ambiguous["document_row"].filter(ambiguous["sheet_row"].to_numpy() == row)
        first, second = documents["source"].take(meant).unique()[:2]
        raise sheet.error(
            f"{keys[row]} in the column {key} is ambiguous: it names both {first} and {second}. Add its folder."
        )
    # For each row, the row that its document takes values from. Of rows with equal keys, only the first is in `pairs`.
    chosen = np.full(len(keys), NONE)
    chosen[pairs["sheet_row"].to_numpy()] = rows[pairs["document_row"].to_numpy()]
    chosen = chosen[pc.index_in(keys, keys).to_numpy()]
    if (values := values_of(sheet.rows, key)).num_columns:
        contents = group_numbers(values)
        for row in np.flatnonzero((chosen != NONE) & (contents != contents[chosen]))[:1]:
            cause = f"the rows {keys[chosen[row]]} and {keys[row]} of {key} name one document but differ."
            raise sheet.error(f"{cause} Keep one, or give their folders too.")
    return key, rows


def rows_of(pairs: pa.Table, documents: int) -> np.ndarray:
    """Each document's row in the sheet, or NONE, given the (document, row) matches of one column."""
    rows = np.full(documents, NONE)
    rows[pairs["document_row"].to_numpy()] = pairs["sheet_row"].to_numpy()
    return rows


def values_of(rows: pa.Table, key: str) -> pa.Table:
    """The columns of a sheet that become metadata."""
    return rows.drop_columns(key) if key.lower() in FILE_KEY_NAMES else rows
