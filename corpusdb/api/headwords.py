"""See how far a dictionary has got, and how long an encoder would take over it."""

from collections import Counter
from functools import partial
from typing import Annotated, Any, Literal

from corpusdb import search, senses, store
from corpusdb.api import parameters as p
from corpusdb.api.base import Base
from corpusdb.encoders.costs import encoder_costs
from corpusdb.options import Option, command
from corpusdb.table import Query, Row, Table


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
        table = Table(rows, [f"Entries: {counts or 'none'}."])
        table.behind = partial(_lines_with_senses, scope.chosen)
        return table

    def headword(self, target: str, *, corpus: str | None = None) -> dict[str, Any]:
        """What `edit` has no column for: the entry's `word`, `status` and `note`, and the `parent` of its `senses`.

        Each of those also has its `phrase`. A word that has no entry has no senses.
        """
        with self._store.read() as session:
            scope = store.Scope(session, corpus)
            word = search.target_name(scope, target)
            entry = senses.Inventory.read(scope, word, scope.table("search/senses", target=word)["sense"].to_pylist())
        places = {
            name: {"parent": next((above.name for above in entry.ancestors(sense)), None), "phrase": sense.phrase}
            for name, sense in entry.senses.items()
        }
        return {"word": word, "status": entry.status, "note": entry.entry_note, "senses": places}

    def encoder_costs(self, *, corpus: str | None = None) -> Table:
        """List the encoders that suit a corpus, the best first. There are none without the extra `encoder`.

        Columns: `encoder`, the `lines_a_second` that it reads on one core of a laptop, and the `megabytes` that it
        downloads when it is first used.
        """
        with self._store.lease() as manifest:
            return Table(encoder_costs(manifest.corpora[manifest.corpus_name(corpus)].info.get("language")))


def _lines_with_senses(chosen: Query, row: Row) -> dict[str, Query]:
    return {"instances": chosen | {"target": row["word"], "labelled": "only"}}
