"""Fit the metadata of new files to the types that a corpus already has, so that no stored value changes.

The views show a column whose files disagree as text, or as decimals if they hold whole numbers and decimals. That
would round long whole numbers, and would show a decimal that was written 1.50 as the text 1.5.
"""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from corpusdb.progress import log
from corpusdb.readers.column_types import MISSING
from corpusdb.readers.columns import free_names
from corpusdb.store.entries import File
from corpusdb.store.transaction import Transaction
from corpusdb.store.views import column_types, common_type

MAX_EXACT = 2**53  # beyond it, a DOUBLE skips whole numbers
_NUMBERS = {"BIGINT", "DOUBLE"}


def fit_new_files(transaction: Transaction, corpus: str, table: str, first_new: int) -> None:
    """Rewrite a table's new files (from `first_new` on) where their column types would alter a value, and warn."""
    files = transaction.manifest.corpora[corpus].files.get(table, [])
    old_types = column_types(files[:first_new])
    for column, new in column_types(files[first_new:]).items():
        old = old_types[column]
        if len(old | new) < 2 or common_type(old) == "VARCHAR":
            continue
        rounds = "DOUBLE" in old | new and any(_is_long(transaction, file, column) for file in files)
        for at, file in enumerate(files[first_new:], first_new):
            if column in map(str.lower, file.columns):
                files[at] = _fitted(transaction, table, file, column, common_type(old), rounds)
        if any(column + "_text" in map(str.lower, file.columns) for file in files[first_new:]):
            log.warning("The column %r holds decimals. New values that do not fit it are in %s_text.", column, column)
        elif old and common_type(column_types(files)[column]) == "VARCHAR":
            log.warning("The column %r is now text, as the new values do not fit its type. Compare it as text.", column)


def _fitted(transaction: Transaction, table: str, file: File, column: str, stored: str | None, rounds: bool) -> File:
    [(name, kind)] = [(name, kind) for name, kind in file.columns.items() if name.lower() == column]
    if kind == stored or ({kind, stored or kind} <= _NUMBERS and not rounds):
        return file
    rows, types = pq.read_table(transaction.root / file.path), dict(file.columns)
    values = rows[name]
    if stored and {str(each).lower() for each in values.drop_null().unique().to_pylist()} <= MISSING:
        rows = rows.drop_columns(name)
        del types[name]
    elif stored == "DOUBLE" or rounds:
        new_name = free_names([name + "_text"], map(str.lower, types))[0] if stored == "DOUBLE" else name
        rows = rows.set_column(rows.column_names.index(name), new_name, values.cast(pa.string()))
        del types[name]
        types[new_name] = "VARCHAR"
    else:
        return file
    path = transaction.new_path(table)
    pq.write_table(rows, path)
    return transaction.register_file(path, types)


def _is_long(transaction: Transaction, file: File, column: str) -> bool:
    """Whether the file has a whole number in the column that a DOUBLE cannot hold."""
    names = [name for name, kind in file.columns.items() if name.lower() == column and kind == "BIGINT"]
    extremes = [pc.min_max(values).as_py() for values in pq.read_table(transaction.root / file.path, columns=names)]
    return any(abs(value or 0) > MAX_EXACT for pair in extremes for value in pair.values())
