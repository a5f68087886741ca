"""Look into a database, check it, take things out, and undo."""

from typing import Annotated

from corpusdb import ingest, store
from corpusdb.api import parameters as p
from corpusdb.api.base import Base
from corpusdb.options import Option, command
from corpusdb.table import Table


class Storage(Base):
    @command(p.MAINTAIN, "info db")
    def info(self) -> Table:
        """List the corpora with their sizes, languages, annotation and metadata.

        The notes list the spaces and the imported dictionaries, and describe each corpus for a paper's methods section.

        Columns: `corpus`, `documents`, `sentences`, `tokens`, `words`, `instances`, `language`,
        `annotation`, `metadata`.
        """
        with self._store.read() as session:
            return store.summary.summary(session)

    @command(p.MAINTAIN, "check db")
    def check(self) -> Table:
        """Verify every file against its checksum, and check that the tables are consistent with each other.

        Any fault is an error.

        Columns: `file`, `bytes`, `state`.
        """
        return store.check_database(self._store)

    @command(p.MAINTAIN, "remove db --space old")
    def remove(
        self,
        *,
        corpus: Annotated[
            str | None,
            Option("A corpus, with its labels and spaces. Beside another option, it only says where.", "NAME"),
        ] = None,
        subcorpus: Annotated[str | None, Option("A subcorpus's name. Its texts stay.", "NAME")] = None,
        space: Annotated[str | None, Option("A space.", "NAME")] = None,
        target: Annotated[str | None, Option("A target's saved senses, in --corpus.", "WORD")] = None,
        experiment: Annotated[str | None, Option("An experiment's saved results.", "NAME")] = None,
        dictionary: Annotated[
            str | None, Option("An imported dictionary. Lines that were tagged with its senses keep them.", "NAME")
        ] = None,
    ) -> Table:
        """Remove a corpus, a named subcorpus, a space, a target's senses, an experiment's results, or a dictionary.

        Columns: `removed`, `name`.
        """
        with self._store.write() as transaction:
            return Table(
                store.removal.remove(transaction, corpus, space, target, experiment, dictionary, subcorpus),
                ["`corpusdb undo` brings it back."],
            )

    @command(p.MAINTAIN, "history db")
    def history(self) -> Table:
        """List the commands that have changed the database, oldest first.

        Columns: `step`, `time`, `command`, `undoable`.
        """
        with self._store.lease() as manifest:
            return store.history.listed(manifest)

    @command(p.MAINTAIN, "undo db")
    def undo(
        self,
        *,
        step: Annotated[int | None, Option("Refuse unless the last step has this number.", "N")] = None,
    ) -> Table:
        """Take back the last command that changed the database.

        Repeat it to go further back. If the manifest is damaged, it restores the manifest and takes nothing back.

        Columns: `step`, `time`, `command`.
        """
        if undone := self._store.undo(step):
            return Table(
                store.history.as_rows([undone]).drop_columns("undoable"),
                [f"Step {undone.number} is undone. `redo` brings it back."],
            )
        return Table(store.history.as_rows([]), ["The manifest was damaged, and is restored. No step was undone."])

    @command(p.MAINTAIN, "redo db")
    def redo(
        self,
        *,
        step: Annotated[int | None, Option("Refuse unless the step to bring back has this number.", "N")] = None,
    ) -> Table:
        """Bring back the command that `undo` took back last.

        Repeat it to go further forward. Once another command has changed the database, nothing can be redone.

        Columns: `step`, `time`, `command`.
        """
        redone = self._store.redo(step)
        return Table(store.history.as_rows([redone]).drop_columns("undoable"), [f"Step {redone.number} is redone."])

    def undone(self) -> Table:
        """List the steps that `redo` can bring back, the next one first. Columns: `step`, `time`, `command`."""
        with self._store.lease() as manifest:
            return Table(store.history.as_rows(manifest.undone[::-1]).drop_columns("undoable"))

    @command(p.MAINTAIN, "compact db")
    def compact(self) -> Table:
        """Merge small files, and free the disk space that is kept for undo.

        No step up to this one can then be undone.

        Columns: `when`, `files`, `bytes`.
        """
        return store.compact(self._store, ingest.write_table)
