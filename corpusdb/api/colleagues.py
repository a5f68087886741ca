"""Review and correct the senses of lines, alone or with colleagues."""

from collections.abc import Sequence
from typing import Annotated, Literal

from corpusdb import senses, store
from corpusdb.api import parameters as p
from corpusdb.api.base import Base, as_list, flattened
from corpusdb.errors import CorpusdbError
from corpusdb.options import Option, command
from corpusdb.readers.options import DataFrame
from corpusdb.table import Table


class Colleagues(Base):
    @command(p.SENSES, "review db bank --outliers")
    def review(
        self,
        target: p.Target,
        *,
        corpus: p.Corpus = None,
        where: p.Where = None,
        forms: p.Forms = None,
        sense: p.Sense = None,
        outliers: Annotated[
            bool, Option("Keep to the lines that fit no cluster. Rare senses are often among them.")
        ] = False,
        disagreements: Annotated[
            bool, Option("Keep to the lines that people labelled differently, and that have no ruling yet.")
        ] = False,
        offset: Annotated[int, Option("Skip this many lines.", "N", minimum=0)] = 0,
        limit: p.Limit = None,
        export: p.Export = None,
        overwrite: p.Overwrite = False,
        blind: Annotated[
            p.Names | None, Option("Export one random sample, without senses, to a sheet for each person.", "NAME,...")
        ] = None,
        sample: Annotated[int | None, Option("Lines in a blind sheet. Default: 100.", "N", minimum=1)] = None,
        seed: p.Seed = 0,
    ) -> Table:
        """List the lines of a word with their saved senses, least certain first.

        Columns: `sense`, `confidence`, `left`, `match`, `right`, `position`, `origin`, `document` and `outlier_group`.
        Once there are colleagues' labels or notes, also `opinions`. With --blind: the text, `position` and `document`.
        """
        if blind is not None:
            if export is None or not as_list(blind):
                raise CorpusdbError("--blind needs names and a file, as in: --blind Ann,Bob --export sample.csv")
            if sense is not None or outliers or disagreements or offset or limit is not None:
                raise CorpusdbError("--blind takes a random sample of all the lines. Choose it by --sample or --where.")
            with self._labelling(target, corpus, where, forms) as labelling:
                size = sample or senses.blind.SAMPLE
                return senses.blind.write_blind_sheets(labelling, export, as_list(blind), size, seed, overwrite)
        if sample is not None or seed:
            raise CorpusdbError("--sample and --seed go with --blind. To see fewer lines, give --limit.")
        if outliers and disagreements:
            raise CorpusdbError("Give --outliers or --disagreements, not both: a person's line is no outlier.")
        sheet = senses.sheet_path(export, overwrite)
        with self._labelling(target, corpus, where, forms) as labelling:
            review = senses.Review(labelling, sense=sense, outliers=outliers, disputed=disagreements)
            return Table(review.lines(offset, limit), [review.note, *review.export(sheet, offset)])

    @command(p.SENSES, 'label db run "run out" --sense "use up"')
    def label(
        self,
        target: p.Target,
        source: Annotated[
            p.File | DataFrame | Sequence[int],
            Option(
                "A sheet with the columns position and sense. Or, with --sense, a phrase or query that includes "
                "the target, or positions with commas between.",
                "SHEET|QUERY",
            ),
        ],
        *,
        sense: Annotated[str | None, Option('The sense for the query\'s lines. "" withdraws labels.', "NAME")] = None,
        annotator: Annotated[
            str | None, Option("Who gave these labels. They stand beside other people's, and replace none.", "NAME")
        ] = None,
        origin: Annotated[
            Literal["user", "model"], Option("Give model for predictions, which are never taken as the truth.")
        ] = "user",
        corpus: p.Corpus = None,
        where: p.Where = None,
        forms: p.Forms = None,
        all: Annotated[
            bool, Option("Also save a sheet's unchanged lines as yours. With a query, also replace your other labels.")
        ] = False,
        overwrite: Annotated[bool, Option("Replace your earlier labels, even those from another sheet.")] = False,
        encoding: p.Encoding = "utf-8",
        former_names: bool = True,
    ) -> Table:
        """Correct senses: from a spreadsheet, or for all the lines that match a query.

        A sheet's `note` column is saved too. A label without --annotator on a line that people dispute is a ruling.

        In Python, `source` may also be a list of positions, or a data frame in place of a sheet. With `sense`, a data
        frame needs only `position`, so it may be some rows of `kwic` or `review`. The former name of a renamed sense
        still means that sense, unless `former_names` is false.

        Columns: `sense`, and the number of `instances` that were given it.
        """

        def correct() -> Table:
            with self._labelling(target, corpus, where, forms) as labelling:
                if not former_names and sense is not None:
                    labelling.inventory.forget_name(sense)
                corrections = senses.Corrections(labelling, origin, annotator, take_all=all, overwrite=overwrite)
                counts = corrections.read(source, sense, encoding).apply()
                labelling.save()
                return counts

        return senses.retried(correct)

    @command(p.SENSES, "agreement db bank --pairs")
    def agreement(
        self,
        *targets: Annotated[str | Sequence[str], Option("Words. Default: all that two people labelled.", "TARGET")],
        corpus: p.Corpus = None,
        pairs: Annotated[bool, Option("List the pairs of senses that people confuse, from the commonest.")] = False,
        seed: p.Seed = 0,
    ) -> Table:
        """Measure how far people agree on the senses of the lines that several of them labelled.

        Columns: `target`, `instances`, `annotators`, `agreement` (from 0 to 1), Krippendorff's `alpha`, `alpha_low`,
        `alpha_high`, `disputed` and `confused`. With --pairs: `target`, `sense`, `other`, `instances`, `alpha` and
        `merged_alpha`.
        """
        with self._store.read() as session:
            return senses.agreement.agreement(store.Scope(session, corpus), flattened(targets), pairs, seed)
