"""Run a user's own SQL."""

import itertools
import re
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from corpusdb.errors import CorpusdbError
from corpusdb.files import check_not_stored
from corpusdb.store import views
from corpusdb.store.session import Session
from corpusdb.table import Table

BATCH_ROWS = 65_536
MAX_CONFINED_SECONDS = 30
MAX_CONFINED_ROWS = 1_000_000
_EXPLAIN = re.compile(r"(?i)EXPLAIN\b\s*(?:ANALY[SZ]E\b|\((?:ANALY[SZ]E|FORMAT\s+\w+|[\s,])+\))?")


class AnalystSession(Session):
    """A session for users' SQL. It has the documented views and macros, but not the internal ones."""

    def refresh(self) -> None:
        """Create every view and macro at once, so that SHOW TABLES lists them."""
        with self.running():
            self.catalog.define(views.definitions(self.root, self.manifest))
            self.catalog.create()

    def put_frame(self, name: str, frame: object) -> None:
        """Let queries read a data frame under `name`."""
        try:
            self.put(name, pa.table(frame))
        except (TypeError, ValueError, pa.ArrowException) as error:
            raise CorpusdbError(f"The table {name!r} is not a data frame that Arrow can read: {error}") from error

    def answer(self, query: str, parameters: Mapping[str, Any] | None = None, limit: int | None = None) -> Table:
        """Run each statement of `query`, and return the last one's rows. `limit` bounds the work too."""
        is_confined = self.options.confined
        if not only_reads(query):
            if is_confined:
                raise CorpusdbError("Only one query that reads is allowed here: a SELECT, PIVOT, DESCRIBE or EXPLAIN.")
            for path in _written_paths(query, parameters or {}):
                check_not_stored(path)
        is_capped = is_confined and (limit is None or limit > MAX_CONFINED_ROWS)
        fetch = partial(self._fetch, limit=MAX_CONFINED_ROWS if is_capped else limit)
        table = self._run(query, parameters or {}, fetch, MAX_CONFINED_SECONDS if is_confined else None)
        if is_capped and len(table) == MAX_CONFINED_ROWS:
            table.notes.append(f"No more than {MAX_CONFINED_ROWS:,} rows are given here.")
        return table

    def _fetch(self, query: str, bound: dict[str, object], limit: int | None) -> Table:
        relation = self.connection.sql(query, params=bound or None)
        if relation is None:
            return Table(pa.table({}))
        reader = (relation if limit is None else relation.limit(limit)).to_arrow_reader(BATCH_ROWS)
        try:
            return Table.from_batches(itertools.chain([reader.schema.empty_table()], reader))
        except OSError as error:  # Arrow passes on only the text of DuckDB's error
            raise (duckdb.InterruptException if "INTERRUPT" in str(error) else duckdb.Error)(str(error)) from error


def only_reads(query: str) -> bool:
    """Whether the text is one statement that only reads. One that cannot be parsed counts, as it does nothing."""
    try:
        kinds = [statement.type for statement in duckdb.extract_statements(query)]
    except duckdb.Error:
        return True
    query = " ".join(_tokens(query))
    if len(kinds) == 1 and (explain := _EXPLAIN.match(query)):  # EXPLAIN ANALYZE runs what follows
        return _parses(query[explain.end() :]) and only_reads(query[explain.end() :])
    if re.search(r"(?i)\b(?:AS|MATERIALIZED) \( COPY\b", query):  # a SELECT can write from its WITH
        return False
    if kinds == [duckdb.StatementType.MULTI]:  # it has a PIVOT, and is a query if it can stand in brackets
        return _parses(f"FROM ({query.rstrip(';')})")
    return kinds == [duckdb.StatementType.SELECT]


def _parses(query: str) -> bool:
    try:
        return len(duckdb.extract_statements(query)) == 1
    except duckdb.Error:
        return False


def is_complete(text: str) -> bool:
    """Whether the text ends in a semicolon that is outside any string or comment."""
    return any(last.startswith(";") for last in _tokens(text)[-1:])


def _tokens(text: str) -> list[str]:
    """The tokens of SQL, without its comments."""
    encoded, starts = text.encode(), [start for start, _ in duckdb.tokenize(text)]
    tokens = (encoded[start:end].decode().strip() for start, end in itertools.pairwise([*starts, len(encoded)]))
    return [token for token in tokens if not token.startswith(("--", "/*"))]


def _written_paths(query: str, parameters: Mapping[str, Any]) -> Iterator[Path]:
    """The files and folders that COPY ... TO and EXPORT DATABASE name."""
    tokens = [token for token in _tokens(query) if token not in ("(", "$")]
    for before, keyword, name in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if (keyword.upper() == "TO" and before.upper() != "SIMILAR") or before.upper() == "EXPORT":
            is_quoted = name[0] in "'\""
            text = name[1 : name.rfind(name[0])].replace(name[0] * 2, name[0]) if is_quoted else name
            yield Path(str(parameters.get(name.lstrip("$"), text)))
