"""Choose parts of a corpus by their metadata, and save them under a name."""

from typing import Annotated

from corpusdb import explore, senses, store
from corpusdb.api import parameters as p
from corpusdb.api.base import Base
from corpusdb.errors import CorpusdbError
from corpusdb.options import Option, command
from corpusdb.table import Table


class Subcorpora(Base):
    @command(p.BUILD, 'subcorpus db early --where "year < 1900"')
    def subcorpus(
        self,
        name: Annotated[str | None, Option("The name to save it under. --where then takes it.", "[NAME]")] = None,
        *,
        where: p.Where = None,
        corpus: p.Corpus = None,
        overwrite: Annotated[bool, Option("Replace a subcorpus that has this name.")] = False,
    ) -> Table:
        """Save a subcorpus under a name, or list the saved ones with their sizes.

        With --where alone, it gives that subcorpus's size and saves nothing. The condition is what is saved, so texts
        that are added later join the subcorpus if they meet it.

        Columns: `subcorpus`, its `condition`, and its `documents` and `tokens`.
        """
        name = None if name is None else " ".join(name.split())
        if overwrite and None in (name, where):
            raise CorpusdbError("--overwrite goes with a name and --where.")
        if name is not None and where is not None:
            with self._store.write() as transaction:
                scope = store.Scope(transaction, corpus, where)
                columns = scope.columns("regions")
                store.subcorpora.save(transaction.manifest, scope.corpus, name, scope.where or "", columns, overwrite)
        with self._store.read() as session:
            chosen: dict[str | None, str] = {each: each for each in store.subcorpora.saved(session.manifest, corpus)}
            if name is not None:
                chosen = {store.subcorpora.existing_name(session.manifest, corpus, name): name}
            elif where is not None:
                chosen = {None: where}
            return explore.facets.sizes(session, corpus, chosen)

    def facets(self, *, corpus: str | None = None) -> Table:
        """List what a subcorpus can be chosen by: the values of each metadata column, or their ranges.

        Columns: `column`, how many `values` it has, a `value`, its `documents` and `tokens`, and the `condition` that
        chooses it. A range has the conditions `lower` and `upper` for its two ends. A column gives at most 300 rows.
        """
        with self._store.read() as session:
            return Table(explore.facets.facets(store.Scope(session, corpus)))

    def groupings(self, *, corpus: str | None = None) -> dict[str, str]:
        """Values for `by`, each with a caption: decades and years if the texts have dates, and each metadata column."""
        with self._store.read() as session:
            scope = store.Scope(session, corpus)
            return explore.facets.groupings(scope, senses.citations.Citations(scope).columns["date"])
