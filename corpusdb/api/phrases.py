"""A word's phrases, and a corpus's multiword terms."""

from typing import Annotated

from corpusdb import explore, store
from corpusdb.api import parameters as p
from corpusdb.api.base import Base
from corpusdb.errors import CorpusdbError
from corpusdb.options import Option, command
from corpusdb.table import Table

_NO_LEMMAS = "The corpus has no lemmas, so each inflected form is counted apart. `corpusdb annotate` adds them."


class Phrases(Base):
    @command(p.SEARCH, "phrases db blow")
    def phrases(
        self,
        target: Annotated[str | None, Option("A word or query. Without one: the corpus's terms.", "TARGET")] = None,
        *,
        corpus: p.Corpus = None,
        where: p.Where = None,
        sense: p.Sense = None,
        forms: p.Forms = None,
        reference: Annotated[str | None, Option("Rank terms against this corpus.", "NAME")] = None,
        reference_where: Annotated[str | None, Option("Rank terms against this subcorpus.", "SQL")] = None,
        min_count: Annotated[
            int | None, Option("Leave out what occurs fewer times. Default: 5, or from 2 in little text.", "N", 1)
        ] = None,
        min_documents: p.MinDocuments = 1,
    ) -> Table:
        """List a word's idioms, phrasal verbs, compounds and fixed frames, or a corpus's multiword terms.

        A phrase is counted in all its inflections, and with gaps, as in "blew it up". Names come last.

        Columns: `phrase`, `frequency`, `score`, `kind` and `documents`. With a target, also `gapped`, the percentage of
        uses that have a gap. With a reference, also `reference_frequency`.
        """
        is_compared = reference is not None or reference_where is not None
        if target is not None:
            if is_compared:
                raise CorpusdbError("--reference and --reference-where rank a corpus's terms, so give no target.")
            with self._search(target, corpus, where, sense, forms) as hits:
                notes = [hits.note, "score is from 0 to 100. `corpusdb edit --phrase` makes a phrase a subentry."]
                notes += [] if forms or hits.scope.has("lemma") else [_NO_LEMMAS]
                return Table(explore.phrases.phrases(hits, min_count, min_documents), notes)
        if sense is not None or forms:
            raise CorpusdbError("--sense and --forms go with a target.")
        with self._store.read() as session:
            if is_compared:
                sides = explore.open_sides(session, corpus, where, reference, reference_where)
                focus, other, note = sides.focus, sides.reference, f"{sides}. score is the log-likelihood, G²."
            else:
                focus, other = store.Scope(session, corpus, where), None
                note = "score is high for words that seldom occur apart, and occur together in many documents."
            rows = explore.terms.terms(focus, other, min_count, min_documents)
            return Table(rows, [note, *[_NO_LEMMAS] * (not focus.has("lemma"))])
