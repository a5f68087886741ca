"""What a corpus's metadata offers for choosing a subcorpus or a grouping, each choice with its SQL."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from corpusdb.errors import CorpusdbError
from corpusdb.store import subcorpora
from corpusdb.store.scope import Scope
from corpusdb.store.session import Session
from corpusdb.store.sql import identifier, literal
from corpusdb.table import Table

MAX_VALUES = 300
MAX_LISTED_NUMBERS = 12  # a column with more numbers or dates than this is offered as ranges
_NO_METADATA = {"corpus", "document", "sentence", "start", "tokens", "source"}
_WHOLE_NUMBER = re.compile(r"\w*INT(EGER)?")
_DATE = re.compile(r"DATE|TIMESTAMP[\w ]*")
_DECIMAL = re.compile(r"DOUBLE|FLOAT|DECIMAL\([\d, ]+\)")
_COLUMNS = pa.schema(
    {"column": "str", "values": "int64", "value": "str", "documents": "int64", "tokens": "int64"}
    | dict.fromkeys(["condition", "lower", "upper"], "str")
)
_SIZES = pa.schema({"subcorpus": "str", "condition": "str", "documents": "int64", "tokens": "int64"})


def sizes(session: Session, corpus: str | None, chosen: Mapping[str | None, str]) -> Table:
    """The size of each subcorpus in `chosen`, which maps a name to a `where`. A saved one that now fails has none."""
    rows, notes = [], []
    for name, where in chosen.items():
        row: dict[str, Any] = {"subcorpus": name, "condition": subcorpora.expanded(session.manifest, corpus, where)}
        try:
            scope = Scope(session, corpus, where)
            row |= {"documents": scope.documents, "tokens": scope.tokens}
        except CorpusdbError:
            if name is None:
                raise
            notes.append(f"The subcorpus {name!r} no longer fits the metadata. Save it again, or remove it.")
        rows.append(row)
    return Table(pa.Table.from_pylist(rows, _SIZES), notes)


def facets(scope: Scope) -> pa.Table:
    """The values or ranges of each metadata column that has more than one value, with their sizes and conditions."""
    rows = [row for name, (sql, kind) in _columns(scope).items() for row in _facet(scope, name, sql, kind)]
    return pa.Table.from_pylist(rows, _COLUMNS)


def groupings(scope: Scope, date: str | None) -> dict[str, str]:
    """Values for --by, each with a caption: the decades and years of the column `date`, and then every column."""
    columns, periods = _columns(scope), {}
    sql, kind = columns.get(date or "", ("", ""))
    if _DATE.fullmatch(kind):
        periods = {f"year({sql}) // 10 * 10 AS decade": "decade", f"year({sql})": "year"}
        periods[f"strftime({sql}, '%Y-%m') AS month"] = "month"
    elif _WHOLE_NUMBER.fullmatch(kind):
        periods = {f"{sql} // 10 * 10 AS decade": "decade", str(date): str(date)}
    return {by: caption for by, caption in periods.items() if caption == by or caption not in columns} | {
        name: name for name in columns
    }


def _columns(scope: Scope) -> dict[str, tuple[str, str]]:
    """Each metadata column that holds single values, with its name as SQL writes it, and its type."""
    keywords = scope.value("SELECT list(keyword_name) FROM duckdb_keywords() WHERE keyword_category != 'unreserved'")
    columns = sorted(scope.columns("regions").items(), key=lambda column: column[0] in ("name", "folder"))
    return {
        name: (name if re.fullmatch(r"[a-z_][a-z0-9_]*", name) and name not in keywords else identifier(name), kind)
        for name, kind in columns
        if name not in _NO_METADATA and not re.search(r"\[|STRUCT|MAP|BLOB", kind)
    }


def _facet(scope: Scope, name: str, sql: str, kind: str) -> Iterator[dict[str, Any]]:
    view = "documents" if name in scope.columns("documents") else "regions"  # documents are far quicker to read

    def count_values(expression: str) -> int:
        rows = f"SELECT {expression} AS value, document, tokens FROM {view} WHERE corpus = chosen_corpus()"
        scope.execute(f"CREATE OR REPLACE TEMP VIEW facet AS {rows} AND tokens > 0")
        return scope.value("SELECT count(*) FROM (SELECT DISTINCT value FROM facet)")

    if _DATE.fullmatch(kind) and count_values(f"year({sql})") > MAX_LISTED_NUMBERS:
        sql, kind = f"year({sql})", "BIGINT"
    if (values := count_values(sql)) < 2:
        return
    is_range = values > MAX_LISTED_NUMBERS and any(each.fullmatch(kind) for each in (_WHOLE_NUMBER, _DATE, _DECIMAL))
    written = str if _WHOLE_NUMBER.fullmatch(kind) else literal
    for *ends, documents, tokens in scope.rows(f"explore/facets/{'ranges' if is_range else 'values'}", size=MAX_VALUES):
        first, last = ends
        row = {"column": name, "values": values, "documents": documents, "tokens": tokens}
        row["value"] = first if first == last else f"{first} to {last}"
        if is_range:
            yield row | {"lower": f"{sql} >= {written(first)}", "upper": f"{sql} <= {written(last)}"}
        else:
            yield row | {"condition": f"{sql} IS NULL" if first is None else f"{sql} = {written(first)}"}
