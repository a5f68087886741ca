"""Create a DuckDB's views and macros when they are first named. A command needs few, and each takes a millisecond."""

import re
import threading
from collections.abc import Iterable

import duckdb


class Catalog:
    """The views and macros of one DuckDB, which all its connections share."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection, self._lock = connection.cursor(), threading.Lock()
        self._statements: dict[str, str] = {}
        self._created: set[str] = set()

    def define(self, statements: Iterable[str]) -> None:
        """Replace the definitions with these CREATE OR REPLACE statements. Recreate existing objects that changed."""
        earlier, self._statements = self._statements, {_name(each): each for each in statements}
        changed = {name for name in self._created if self._statements[name] != earlier[name]}
        self._created -= changed
        self.create(changed)

    def create(self, names: Iterable[str] | None = None) -> None:
        """Create the views and macros among `names`, or all of them for None, along with their dependencies."""
        with self._lock:
            for name in self._statements if names is None else self._statements.keys() & names:
                self._create(name)

    def _create(self, name: str) -> None:
        if name not in self._created:
            earlier = [*self._statements][: [*self._statements].index(name)]
            for used in words_in(self._statements[name]).intersection(earlier):
                self._create(used)
            self._connection.execute(unbound(self._statements[name]))
            self._created.add(name)


def unbound(statement: str) -> str:
    """Make a CREATE VIEW statement leave the view's files unopened until a query reads it. Others stay as they are."""
    return re.sub(r"(?m)^(CREATE OR REPLACE (?:TEMP )?VIEW \w+) AS", r"\1 WITH (defer_binding) AS", statement, count=1)


def words_in(text: str) -> frozenset[str]:
    """The words of SQL text in lower case, apart from those in lines that are comments."""
    return frozenset(re.findall(r"\w+", re.sub(r"(?m)^\s*--.*", "", text).lower()))


def _name(statement: str) -> str:
    return re.findall(r"(?m)^CREATE OR REPLACE \w+ (\w+)", statement)[0]
