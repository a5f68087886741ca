"""Check a dictionary against a corpus."""

from typing import Annotated

import corpusdb.dictionary
from corpusdb.api import parameters as p
from corpusdb.api.base import Base, flattened
from corpusdb.options import Option, command
from corpusdb.table import Table


class Auditing(Base):
    @command(p.DICTIONARIES, "audit db bank plant --dictionary small")
    def audit(
        self,
        *targets: Annotated[p.Names, Option("Headwords. Default: the whole dictionary.", "TARGET")],
        dictionary: Annotated[str, Option("The imported dictionary to check.", "DICTIONARY")],
        corpus: p.Corpus = None,
        where: p.Where = None,
        encoder: Annotated[str | None, Option("auto or fast. Default: auto.", "MODEL")] = None,
        sample: Annotated[int, Option("How many random uses of each word to read.", "N", 1, 5000)] = 200,
        seed: p.Seed = 0,
        date: p.Date = None,
        cluster: p.Cluster = None,
    ) -> Table:
        """Check a dictionary against the corpus: how common each sense is, which is unused, and which it lacks.

        A sense is `attested` or `unattested`. Like uses that fit no sense are `unrecorded`, and come first. A word with
        no entry is too, and comes last. It saves no labels. If it is stopped, the same command goes on from there.

        Columns: `word`, `sense`, `status`, `instances` (in the sample), `share` with its interval from `low` to `high`,
        `confidence`, `frequency` (in the corpus), `definition`, `nearest`, `first_date`, `last_date`, `example`,
        `source`, `patterns`, `lines` and `positions`.
        """
        audit = corpusdb.dictionary.Audit(self._store, dictionary, corpus, where, encoder, sample, seed, date)
        return audit.table(flattened(targets), cluster)
