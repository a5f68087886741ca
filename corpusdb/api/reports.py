"""The HTML report on a target, and the look-ups that it and the workbench use."""

from collections.abc import Sequence
from typing import Annotated, Any

from corpusdb import explore, report, search, senses, store
from corpusdb.api import parameters as p
from corpusdb.api.base import Base, as_list
from corpusdb.options import Option, command
from corpusdb.table import Table


class Reports(Base):
    @command(p.SENSES, "report db bank --output bank.html")
    def report(
        self,
        target: p.Target,
        *,
        output: Annotated[p.File | None, Option("The page to write. Default: TARGET.html.", "FILE", short="-o")] = None,
        overwrite: p.Overwrite = False,
        corpus: p.Corpus = None,
        where: p.Where = None,
        forms: p.Forms = None,
        space: p.SpaceName = None,
        encoder: p.Encoder = None,
        by: p.By = None,
        sample: Annotated[int, Option("The most lines that the concordance holds.", "N", minimum=1)] = 5000,
        stop_words: p.StopList = None,
        seed: p.Seed = 0,
    ) -> Table:
        """Write one HTML page about a word: senses, map, trend, collocates, sketch and concordance.

        It shows the saved senses and never changes them. If there are none, it finds some for this page alone.

        Columns: `file`, and the numbers of `instances` and `senses`.
        """
        path = report.page_path(target, output, overwrite)
        with senses.open_labelling(self._store, target, corpus, where, as_list(forms)) as labelling:
            language = labelling.scope.language
            settings = senses.Settings.typed(language, space=space, encoder=encoder, stop_words=stop_words, seed=seed)
            notes = senses.induction.cover_new_occurrences(labelling, settings)
            contents = report.page_contents(labelling, settings, by=by, sample=sample)
        report.write_page(path, contents)
        row = {"file": str(path), "instances": labelling.hits.count, "senses": len(contents["senses"])}
        return Table([row], [*notes, f"Open it in a browser: {path.absolute().as_uri()}"])

    def sense_names(self, target: str, *, corpus: str | None = None) -> list[str]:
        """The names of a target's saved senses, in alphabetical order."""
        return sorted(self.sense_numbers(target, corpus=corpus))

    def sense_numbers(self, target: str, *, corpus: str | None = None) -> dict[str, int]:
        """Map each of a target's saved senses, by name, to its display number, which survives renaming."""
        with self._store.read() as session:
            scope = store.Scope(session, corpus)
            name = search.target_name(scope, target)
            used = scope.table("search/senses", target=name)["sense"].to_pylist()
            return senses.Inventory.read(scope, name, used).numbers()

    def sources(self, positions: Sequence[int], *, corpus: str | None = None) -> list[dict[str, str | None]]:
        """Cite the text at each token position, as a dict of `author`, `title`, `date`, `url` and `source`."""
        with self._store.read() as session:
            return senses.citations.Citations(store.Scope(session, corpus)).of(positions)

    def quotations(
        self, positions: Sequence[int], lengths: Sequence[int] | None = None, *, corpus: str | None = None
    ) -> list[dict[str, Any]]:
        """The sentence at each position, with the keys of `sources`. `left`, `match` and `right` join up as written."""
        with self._store.read() as session:
            scope = store.Scope(session, corpus)
            sentences = explore.quoted(scope, positions, lengths or [1] * len(positions)).to_pylist()
            citations = senses.citations.Citations(scope).of(positions)
            return [sentence | citation for sentence, citation in zip(sentences, citations, strict=True)]

    def sense_shares(
        self,
        target: str,
        *,
        corpus: str | None = None,
        where: str | None = None,
        forms: p.Names | None = None,
        lines: int = 3,
    ) -> Table:
        """Like `saved_senses`, but the shares are of all the word's lines. A last row has any that have no sense."""
        with self._labelling(target, corpus, where, forms) as labelling:
            return report.sense_shares(labelling, lines)

    def sense_sizes(
        self, target: str, *, corpus: str | None = None, where: str | None = None, forms: p.Names | None = None
    ) -> dict[str, int]:
        """The number of lines that each of a word's saved senses has."""
        with self._labelling(target, corpus, where, forms) as labelling:
            return dict(
                zip(
                    *labelling.scope.query("SELECT sense, instances FROM sense_sizes").to_pydict().values(), strict=True
                )
            )

    def sense_state(self, target: str, positions: Sequence[int] = (), *, corpus: str | None = None) -> dict[str, Any]:
        """What is saved about a word, to tell later whether anyone has changed it.

        `senses` is a digest of the senses' names, `entry` of all that is written about them, and `guesses` of the
        clusters and tags. `numbers` is as `sense_numbers` gives it. `lines` maps each of `positions` that has a label
        to its `sense`, its `origin`, and `people`: each annotator with their own sense.
        """
        with self._store.read() as session:
            scope = store.Scope(session, corpus)
            return report.sense_state(scope, search.target_name(scope, target), positions)

    def periods(self, *, corpus: str | None = None, where: str | None = None) -> str | None:
        """SQL for `by` that groups a corpus by year or decade. None if it has no dates, or covers one year."""
        with self._store.read() as session:
            return senses.citations.periods(store.Scope(session, corpus, where))
