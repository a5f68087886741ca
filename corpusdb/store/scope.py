"""A corpus, or the part of it that meets a condition."""

import re
from functools import cached_property

import duckdb

from corpusdb.errors import CorpusdbError
from corpusdb.store.session import Session
from corpusdb.store.views import own_metadata

_DOCUMENTS = "document_regions AS regions"


class Scope(Session):
    """A connection of its own, whose views `scope_documents`, `scope_sentences`, `scope_tokens` and `scope_types` show
    one corpus or, with `where` (SQL over the columns of `regions`), a part of it.

    No other scope sees its temporary tables, so results pass from one to another as Arrow. It ends with its session.
    """

    def __init__(self, session: Session, corpus: str | None, where: str | None = None) -> None:
        super().__init__(session.root, session.manifest, session.options, session.scratch, session.cache, session)
        self.corpus, self.where = self.manifest.corpus_name(corpus), where
        self.run("store/scope/choose", corpus=self.corpus)
        if len(self.manifest.corpora) > 1:
            self.execute(own_metadata(self.root, self.manifest, self.corpus))
        if where is not None:
            self._narrow(where)

    def __str__(self) -> str:
        return self.corpus if self.where is None else f"{self.corpus} where {self.where}"

    @cached_property
    def tokens(self) -> int:
        """The number of tokens, punctuation included."""
        if self.where is None:
            return self.manifest.corpora[self.corpus].info["tokens"]
        return self.rows("store/scope/size")[0][0]

    @property
    def language(self) -> str | None:
        """The corpus's ISO 639 code, if it has one."""
        return self.manifest.corpora[self.corpus].info.get("language")

    def _narrow(self, where: str) -> None:
        try:
            with self.running():
                condition = str(duckdb.SQLExpression(where))
            unit, rows = ("document", _DOCUMENTS) if self._is_about_documents(condition) else ("sentence", "regions")
            self.execute(f"CREATE TEMP TABLE chosen_{unit}s AS\nSELECT {unit} FROM {rows} WHERE {condition}")
        except CorpusdbError as error:
            columns = ", ".join(self.connection.table("regions").columns)
            raise CorpusdbError(
                f"--where {where!r} failed: {str(error).splitlines()[0]}\n"
                f"Write an SQL condition, with text in single quotes. The columns are: {columns}."
            ) from error
        self.run(f"store/scope/some_{unit}s")
        self.run("store/scope/some_types")

    def _is_about_documents(self, condition: str) -> bool:
        """Whether the condition holds for all of a document's sentences or none, so that they need not be read."""
        try:
            self.connection.execute(f"DESCRIBE FROM {_DOCUMENTS} WHERE {condition}")
        except duckdb.Error:
            return False
        return not re.search(r"random|uuid|columns", condition, re.IGNORECASE)
