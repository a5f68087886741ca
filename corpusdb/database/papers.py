"""Reproducing the papers' tables."""

from corpusdb.database.base import Base
from corpusdb.errors import check_choice
from corpusdb.report.table import Table


class Papers(Base):
    def reproduce(
        self, paper: str = "context-vectors", *, corpus: str | None = None, space: str | None = None, seed: int = 0
    ) -> Table:
        """A paper's tables, with our figures beside its own."""
        from corpusdb.senses.reproduce import reproduce

        check_choice("paper", paper, ["context-vectors"])
        with self._store.read() as session:
            return Table(*reproduce(session, corpus, space, seed))
