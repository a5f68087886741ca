"""SQL over one state of a database."""

from pathlib import Path
from typing import TypeVar

from corpusdb.store.cache import Cache
from corpusdb.store.entries import Entry
from corpusdb.store.manifest import Manifest
from corpusdb.store.sql import Sql, SqlOptions, exact_paths, literal, sql_text, statements
from corpusdb.store.views import definitions

Kind = TypeVar("Kind", bound="Session")


class Session(Sql):
    """A connection with the database's views and macros, as they stood when the session began."""

    def __init__(
        self,
        root: Path,
        manifest: Manifest,
        options: SqlOptions,
        scratch: Path | None = None,
        cache: Cache | None = None,
        parent: Sql | None = None,
    ) -> None:
        super().__init__(options, scratch, parent=parent)
        self.root, self.manifest, self.cache = root, manifest, cache or Cache()
        if parent is None:
            self.refresh()
            if options.confined:
                folders = [root.absolute(), *exact_paths([root.absolute()])]
                self.connection.execute(sql_text("store/confine").replace("$folders", literal(folders)))

    def refresh(self) -> None:
        """Make the views show the manifest as it is now."""
        with self.running():
            self.catalog.define([*definitions(self.root, self.manifest), *statements("store/scope/whole")])

    def paths(self, entry: Entry, table: str) -> list[Path]:
        return [self.root.absolute() / file.path for file in entry.files.get(table, [])]

    def parquet(self, entry: Entry, table: str) -> list[str]:
        """An entry's files of one table, as read_parquet takes them."""
        return exact_paths(self.paths(entry, table))

    def as_word(self, form: str) -> str:
        """Normalise a written form to its word (lower case, standard spelling), by the same rule as ingest."""
        return self.value("SELECT as_word($form)", form=form)
