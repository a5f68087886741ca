"""See how far a dictionary has got, and how long an encoder would take over it."""

from collections import Counter
from typing import Annotated, Literal

from corpusdb import store
from corpusdb.api import parameters as p
from corpusdb.api.base import Base
from corpusdb.encoders.costs import encoder_costs
from corpusdb.options import Option, command
from corpusdb.table import Table


class Headwords(Base):
    @command(p.DICTIONARIES, "headwords db --status draft")
    def headwords(
        self,
        *,
        corpus: p.Corpus = None,
        status: Annotated[Literal["draft", "checked", "done"] | None, Option("Keep to this status.")] = None,
    ) -> Table:
        """List the words that have saved senses, with the status of their entries. The most doubtful drafts are first.

        Columns: `word`, `status`, the number of `senses` and of those that are `defined`, the `instances` that have a
        sense, their `doubt` as in `draft`, and the lines that are `disputed` among colleagues.
        """
        with self._store.read() as session:
            scope = store.Scope(session, corpus)
            rows = scope.table("senses/headwords", corpus=scope.corpus, status=status)
        counts = ", ".join(f"{count:,} {name}" for name, count in Counter(rows["status"].to_pylist()).items())
        return Table(rows, [f"Entries: {counts or 'none'}."])

    def encoder_costs(self, *, corpus: str | None = None) -> Table:
        """List the encoders that suit a corpus, the best first. There are none without the extra `encoder`.

        Columns: `encoder`, the `lines_a_second` that it reads on one core of a laptop, and the `megabytes` that it
        downloads when it is first used.
        """
        with self._store.lease() as manifest:
            return Table(encoder_costs(manifest.corpora[manifest.corpus_name(corpus)].info.get("language")))
