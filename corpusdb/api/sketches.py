"""Word sketches."""

from typing import Annotated

from corpusdb import explore, search
from corpusdb.api import parameters as p
from corpusdb.api.base import Base
from corpusdb.options import Option, command
from corpusdb.table import Table


class Sketches(Base):
    @command(p.SEARCH, "sketch db strong --versus powerful")
    def sketch(
        self,
        target: p.Target,
        *,
        corpus: p.Corpus = None,
        where: p.Where = None,
        sense: p.Sense = None,
        forms: p.Forms = None,
        versus: Annotated[str | None, Option("Show the difference from this target.", "TARGET")] = None,
        versus_sense: Annotated[str | None, Option("Show the difference from this sense.", "NAME")] = None,
        min_count: p.MinCount = 1,
        per_relation: Annotated[
            int | None, Option("List the best N of each relation. Default: 5 on a terminal, else all.", "N", minimum=1)
        ] = None,
    ) -> Table:
        """List a word's collocates by grammatical relation, from a parse or from patterns of tags.

        Columns: `relation`, `word`, `pos`, `frequency`, `observed`, `expected`, `log_dice`, `log_likelihood`. A
        difference has `versus_observed`, `versus_expected`, `versus_log_dice` and `difference` in place of `frequency`
        and `log_likelihood`.
        """
        with self._search(target, corpus, where, sense, forms) as hits:
            notes, other = [hits.note], None
            if versus is None and versus_sense is None:
                rows = explore.sketch.sketch(hits, min_count=min_count, per_relation=per_relation)
            else:
                other = search.Occurrences(
                    hits.scope, versus or target, corpus=corpus, where=where, sense=versus_sense
                ).store()
                notes.append(f"Versus: {other.note}")
                rows = explore.sketch_difference(hits, other, min_count=min_count, per_relation=per_relation)
            source = explore.relation_source(hits.scope)
            notes.append(f"Relations come from {source}. `kwic --relation amod=WORD` shows a row's lines.")
            behind = explore.behind.of_sketch(hits, other)
        notes.append("Under a relation with ^-1 the word is the target's head, and under any other its dependent.")
        if per_relation:
            notes.append(f"Only the best {per_relation} of each relation are listed. See more with --per-relation.")
        table = Table(rows, notes)
        table.behind = behind
        return table
