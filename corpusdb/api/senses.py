"""Find, name, correct and tag the senses of a word."""

from collections.abc import Mapping
from typing import Annotated, Any

import corpusdb
from corpusdb import senses
from corpusdb.api import parameters as p
from corpusdb.api.base import Base, as_list
from corpusdb.errors import CorpusdbError
from corpusdb.options import Option, command
from corpusdb.table import Table

TYPICAL_LINES = 3


class Senses(Base):
    @command(p.SENSES, "senses db bank --name 1=river --name 2=money")
    def senses(
        self,
        target: p.Target,
        *,
        corpus: p.Corpus = None,
        where: p.Where = None,
        forms: p.Forms = None,
        senses: Annotated[
            int | None, Option("How many senses to find, or parts with --split. Default: automatic.", "N", minimum=1)
        ] = None,
        vectors: p.SenseVectors = None,
        space: p.SpaceName = None,
        encoder: p.Encoder = None,
        dictionary: p.Dictionary = None,
        seed: Annotated[
            int | None,
            Option("The same seed gives the same result. Default: that of the saved senses, or 0.", "N", minimum=0),
        ] = None,
        afresh: Annotated[bool, Option("Cluster again. Drops names and tags, and keeps corrections.")] = False,
        split: Annotated[str | None, Option("Divide this sense, and leave the others as they are.", "SENSE")] = None,
        merge: Annotated[p.Names, Option("Merge these senses into the first.", "A,B", repeats=True)] = (),
        name: Annotated[
            Mapping[str, str] | p.Names, Option("Name a sense. Repeat it for others.", "SENSE=NAME", repeats=True)
        ] = (),
        by: p.By = None,
        sampling_unit: p.SamplingUnit = None,
        lines: Annotated[int, Option("Typical lines for each sense.", "N", minimum=0, maximum=1000)] = TYPICAL_LINES,
        stop_words: p.StopList = None,
        export: p.Export = None,
        overwrite: p.Overwrite = False,
    ) -> Table:
        """Find, save and show the senses of a word.

        Columns: `sense`, `instances`, `share`, `words`, `typical`, `pos`, `patterns`, `pattern_shares`, `substitutes`
        and `stability`. With --by: its columns, `sense`, `instances`, `share`, and its 95% interval from `low` to
        `high`. With --dictionary also the nearest `definition`, which is empty if none fits, and `dictionary_sense`.
        """
        package, description = corpusdb.senses, corpusdb.senses.description  # here, `senses` is the option
        sheet, groups, names = package.sheet_path(export, overwrite), _groups(merge), _names(name)
        if afresh and split is not None:
            raise CorpusdbError("Give --afresh or --split, not both: --afresh replaces the sense to be split.")
        if sampling_unit is not None and by is None:
            raise CorpusdbError("--sampling-unit goes with --by, whose intervals it sets.")
        if by is not None and lines != TYPICAL_LINES:
            raise CorpusdbError("Give --by or --lines, not both: --by shows shares, and no lines.")
        with self._labelling(target, corpus, where, forms) as labelling:
            given: dict[str, Any] = {"senses": senses, "vectors": vectors, "space": space, "seed": seed}
            settings = package.Settings.typed(labelling.scope.language, encoder=encoder, stop_words=stop_words, **given)
            if split is None:
                notes = package.induction.find_senses(labelling, settings, afresh=afresh)
            else:
                notes = package.editing.split_sense(labelling, split, settings)
            for group in groups:
                package.editing.merge_senses(labelling, group)
            if names:
                package.editing.name_senses(labelling, names)
            package.induction.bring_up_to_date(labelling, settings)
            if not labelling.is_changed and labelling.inventory.settings and not (by or sheet):
                notes.append("These senses were saved earlier. --afresh finds them again, and drops their names.")
            if encoder or split is not None:
                package.add_substitutes(labelling, settings)
            if by is None:
                rows = (
                    description.Description(labelling, settings.stop_words).summary(lines).drop_columns("typical_lines")
                )
            else:
                rows = description.shares_by(labelling, by, sampling_unit)
            if dictionary is not None:
                rows, unfitting = package.matching.with_definitions(rows, labelling, dictionary, settings)
                notes += unfitting
            labelling.save(if_possible=not (split or groups or names or afresh))
            exported = package.Review(labelling).export(sheet) if sheet else []
            return Table(rows, [description.provenance(labelling), *notes, *description.cautions(labelling), *exported])

    def saved_senses(
        self,
        target: str,
        *,
        corpus: str | None = None,
        where: str | None = None,
        forms: p.Names | None = None,
        lines: int = TYPICAL_LINES,
    ) -> Table:
        """Show a word's saved senses as `senses` does, but never find or save any. With none, there are no rows.

        Columns: those of `senses`, and `typical_lines`, which has the position, left, match and right of each.
        """
        with self._labelling(target, corpus, where, forms) as labelling:
            return Table(
                senses.description.Description(labelling).summary(lines),
                [senses.description.provenance(labelling), *senses.description.cautions(labelling)],
            )

    def sense_map(
        self,
        target: str,
        *,
        corpus: str | None = None,
        where: str | None = None,
        forms: p.Names | None = None,
        points: int = 600,
    ) -> Table:
        """Place up to `points` random occurrences so that those with like contexts lie close together.

        Columns: `x` and `y`, from 0 to 1, and `sense`, `left`, `match`, `right` and `position`.
        """
        with self._labelling(target, corpus, where, forms) as labelling:
            return Table(senses.sense_map(labelling, senses.Settings(), points))

    @command(p.SENSES, "tag db bank --limit 20")
    def tag(
        self,
        target: p.Target,
        *,
        corpus: p.Corpus = None,
        where: p.Where = None,
        forms: p.Forms = None,
        dictionary: p.Dictionary = None,
        from_: Annotated[str | None, Option("Learn from the labels of this other corpus.", "CORPUS")] = None,
        vectors: p.SenseVectors = None,
        space: p.SpaceName = None,
        encoder: p.Encoder = None,
        seed: p.Seed = 0,
        limit: p.Limit = None,
        export: p.Export = None,
        overwrite: p.Overwrite = False,
    ) -> Table:
        """Learn from your labels and tag every other occurrence, least certain first.

        With --dictionary or --from it needs no labels. Later calls for the word go on using that dictionary or corpus.

        Columns: `sense`, `confidence`, `left`, `match`, `right` and `position`.
        """
        sheet = senses.sheet_path(export, overwrite)
        with self._labelling(target, corpus, where, forms) as labelling:
            given: dict[str, Any] = {"vectors": vectors, "space": space, "seed": seed}
            settings = senses.Settings.typed(labelling.scope.language, encoder=encoder, stop_words=None, **given)
            senses.tagging.tag_occurrences(labelling, settings, dictionary=dictionary, corpus=from_)
            labelling.save()
            review = senses.Review(labelling, with_trusted=False)
            notes = [senses.description.provenance(labelling), *senses.tagging.training_notes(labelling)]
            notes += senses.description.covered_by_predictions(labelling) + review.export(sheet)
            return Table(review.lines(0, limit).drop_columns(["origin", "document", "outlier_group"]), notes)

    @command(p.SENSES, "examples db bank --sense river")
    def examples(
        self,
        target: p.Target,
        *,
        corpus: p.Corpus = None,
        where: p.Where = None,
        forms: p.Forms = None,
        sense: p.Sense = None,
        per_sense: Annotated[
            int | None, Option("Sentences for each sense. Default: 20, or 5 on a terminal.", "N", 1, 1000)
        ] = None,
    ) -> Table:
        """Rank whole sentences for quoting, for each saved sense, with their sources.

        Columns: `sense`, `sentence`, `score`, `source`, `url`, `document` and the target's `position`.
        """
        with self._labelling(target, corpus, where, forms) as labelling:
            return senses.examples_table(labelling, sense, per_sense)


def _groups(merge: p.Names) -> list[list[str]]:
    """Parse --merge into lists of senses to merge: `["1", "3"]` is one list, and `["1,3", "2,4"]` is two."""
    items = [merge] if isinstance(merge, str) else list(map(str, merge))
    return [as_list(item) for item in items] if all("," in item for item in items) else [as_list(items)]


def _names(name: Mapping[str, str] | p.Names) -> dict[str, str]:
    if isinstance(name, Mapping):
        return {str(old): str(new) for old, new in name.items()}
    pairs = [name] if isinstance(name, str) else name
    for pair in pairs:
        if pair.count("=") != 1:
            raise CorpusdbError(
                f"--name {pair!r} is not SENSE=NAME. Give one for each sense: --name 1=river --name 2=money"
            )
    return dict(pair.split("=") for pair in pairs)
