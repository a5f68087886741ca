"""Query a database in SQL."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any

from corpusdb import search, store
from corpusdb.api import parameters as p
from corpusdb.api.base import Base
from corpusdb.options import Option, command
from corpusdb.table import Table


class Queries(Base):
    @command(p.SEARCH, 'sql db "SELECT word, frequency FROM vocabulary ORDER BY frequency DESC"')
    def sql(
        self,
        query: Annotated[str, Option("The query. On the command line, a prompt opens without one.", "QUERY")],
        parameters: Mapping[str, Any] | None = None,
        *,
        tables: Mapping[str, Any] | None = None,
        limit: Annotated[int | None, Option("Work out only the first N rows.", "N", minimum=0)] = None,
    ) -> Table:
        """Query the database in DuckDB SQL. Nothing stored is changed.

        In Python, `parameters` gives the value of each `$name` in the query, and `tables` gives names to data frames
        (pandas, Polars, Arrow or a Table) that it can then read.

        Columns: those of the query.
        """
        with self._store.read_as(search.SearchingSession, private=not store.only_reads(query)) as session:
            for name, frame in (tables or {}).items():
                session.put_frame(name, frame)
            return session.answer(query, parameters, limit)

    @contextmanager
    def sql_session(self) -> Iterator[Callable[..., Table]]:
        """Yield a function like `sql`, whose calls share one snapshot of the database and any tables or macros made."""
        with self._store.read_as(search.SearchingSession, private=True) as session:
            yield session.answer

    def init_sql(self) -> str:
        """Return a SQL script that creates this database's current views and macros in any DuckDB connection."""
        with self._store.lease() as manifest:
            return ";\n\n".join(store.views.definitions(self.path, manifest)) + ";\n"
