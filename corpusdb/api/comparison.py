"""Compare periods and groups: keywords, trends and change of meaning."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from corpusdb import change, contexts, explore, report, search, senses, store
from corpusdb.api import parameters as p
from corpusdb.api.base import Base, as_list, flattened
from corpusdb.errors import CorpusdbError
from corpusdb.languages import load_stop_words
from corpusdb.options import Option, command
from corpusdb.table import Table

Targets = Annotated[
    str | Sequence[str], Option("Words, phrases or queries. Without any: the whole vocabulary.", "TARGET")
]
ReferenceWhere = Annotated[
    str | None, Option("The subcorpus to compare with. Default: all that --where leaves.", "SQL")
]
MIN_COUNT = 20
MIN_DOCUMENTS = 5
PLOTTED_WORDS = 8
RESCORED = 30


class Comparison(Base):
    @command(p.COMPARE, 'keywords db --where "year >= 2020" --reference-where "year < 2000"')
    def keywords(
        self,
        *,
        corpus: p.Corpus = None,
        where: p.Where = None,
        reference: Annotated[str | None, Option("The corpus to compare with.", "NAME")] = None,
        reference_where: ReferenceWhere = None,
        unit: p.Unit = "word",
        pos: p.Pos = None,
        measure: Annotated[
            Literal["p-value", "log-likelihood", "log-ratio", "simple-maths"], Option("What to rank by.")
        ] = "p-value",
        sampling_unit: p.SamplingUnit = None,
        smoothing: Annotated[
            float, Option("What simple maths adds to both rates per million. More favours commoner words.", "N")
        ] = 1.0,
        min_count: p.MinCount = 1,
        min_documents: p.MinDocuments = 1,
        stop_words: p.StopList = "none",
    ) -> Table:
        """Rank the words that are typical of one corpus or subcorpus against another.

        By default, the words whose difference holds across the documents come first.

        Columns: `word`, `observed`, `expected`, `reference_observed`, `reference_expected`, `log_likelihood`,
        `log_ratio`, `simple_maths`, `documents`, `dp`, the 95% interval from `log_ratio_low` to `log_ratio_high`,
        `p_value` and `q_value`.
        """
        with self._store.read() as session:
            sides = explore.open_sides(session, corpus, where, reference, reference_where)
            return explore.keywords.keywords(
                sides,
                measure=measure,
                smoothing=smoothing,
                sampling_unit=sampling_unit,
                unit=unit,
                pos=as_list(pos),
                min_count=min_count,
                min_documents=min_documents,
                stop_words=load_stop_words(stop_words, sides.focus.language),
            )

    @command(p.COMPARE, 'trends db liberty freedom --by "year // 10 * 10" --plot liberty.png')
    def trends(
        self,
        *targets: Targets,
        by: p.By,
        corpus: p.Corpus = None,
        where: p.Where = None,
        sampling_unit: p.SamplingUnit = None,
        sense: p.Sense = None,
        forms: p.Forms = None,
        ignore_senses: Annotated[bool, Option("Give one line for a target, even if it has saved senses.")] = False,
        plot: p.Plot = None,
        title: p.Title = None,
        legend: p.Legend = None,
        size: p.Size = None,
        greyscale: p.Greyscale = False,
        unit: p.Unit = "word",
        pos: p.Pos = None,
        min_count: p.MinCount = MIN_COUNT,
        stop_words: p.StopList = "none",
    ) -> Table:
        """Show how often words and senses occur in each period or group.

        Without a target, list the words that rose, fell, arrived, left or peaked. --unit, --pos, --min-count and
        --stop-words choose which words are considered.

        Columns: those of --by, `target`, `sense` if it has any, `hits`, `tokens`, `per_million`, and the interval from
        `low` to `high`. A list of words has `trend`, `growth`, `slope`, `p_value` and `q_value` in place of the group,
        and ends with the `period` of the trend, and the `least_ratio` of the rate from `since` to `until` to the rest.
        """
        names, picture = flattened(targets), report.Picture.asked_for(plot, title, legend, size, greyscale)
        for_lists = dict(
            unit=unit != "word", pos=pos, min_count=min_count != MIN_COUNT, stop_words=stop_words != "none"
        )
        _check_options(names, for_lists, for_targets=dict(sense=sense, forms=forms, ignore_senses=ignore_senses))
        with self._store.read() as session:
            if names:
                options: dict[str, Any] = dict(corpus=corpus, where=where, sense=sense, forms=as_list(forms))
                found = [search.Occurrences(session, name, **options, with_labelled=True).store() for name in names]
                trends = explore.target_trends(found, by or (), by_sense=not ignore_senses, sampling_unit=sampling_unit)
                table = trends.table()
                table.notes[:0] = [each.note for each in found]
                table.behind = explore.behind.of_trends(found, by or ())
            else:
                scope = store.Scope(session, corpus, where)
                stopped = load_stop_words(stop_words, scope.language)
                counter = explore.WordCounter.of([scope], unit, stopped, as_list(pos))
                trends = explore.word_trends(scope, counter, by or (), min_count, sampling_unit)
                table = explore.rising_and_falling(trends)
                words = explore.behind.Words.of(scope, unit, as_list(pos), stopped)
                table.behind = explore.behind.of_words("target", {"hits": words})
                trends = trends.of(table.head(PLOTTED_WORDS)["target"])
        if picture:
            report.plot_trends(trends, picture)
        return table

    @command(p.COMPARE, 'change db --where "year >= 1950" --reference-where "year < 1900"')
    def change(
        self,
        *targets: Targets,
        corpus: p.Corpus = None,
        where: Annotated[str | None, Option('The later side, or the one of interest: "year >= 1950".', "SQL")] = None,
        reference_where: ReferenceWhere = None,
        by: Annotated[
            str | None, Option("Find the period of a target's change: a column or SQL, such as year.", "COLUMN_OR_SQL")
        ] = None,
        sampling_unit: p.SamplingUnit = None,
        forms: p.Forms = None,
        space: p.SpaceName = None,
        encoder: p.Encoder = None,
        rescore: Annotated[int, Option("How many of the top words --encoder scores again.", "N", minimum=1)] = RESCORED,
        unit: p.Unit = "word",
        pos: p.Pos = None,
        min_count: Annotated[int, Option("The times that a word must occur on each side.", "N", minimum=2)] = MIN_COUNT,
        min_documents: Annotated[
            int, Option("The documents that a word must be in on each side, if it has so many.", "N", minimum=2)
        ] = MIN_DOCUMENTS,
        stop_words: p.StopList = None,
        seed: p.Seed = 0,
    ) -> Table:
        """Rank words by how much their meaning differs between two periods or groups, and show the evidence.

        Without a target, all words are ranked, with the collocates that they gained and lost. Targets get the senses
        that they gained and lost, and a sentence for each. Their `change` is graded only with --encoder.

        Columns: `word`, `change`, `p_value`, `q_value`, `frequency`, `reference_frequency`, `gained`, `lost`,
        `chance_p_value`. Targets also have `gained_example`, `lost_example` and, with `by`, `period`. A ranking by an
        encoder also has `counted_change`. `p_value` tests whether a word changed more than words like it, and
        `chance_p_value` whether it changed at all.
        """
        names = flattened(targets)
        floors = dict(min_count=min_count != MIN_COUNT, min_documents=min_documents != MIN_DOCUMENTS)
        for_lists = dict(unit=unit != "word", pos=pos, rescore=rescore != RESCORED, **floors)
        _check_options(names, for_lists, for_targets=dict(by=by, forms=forms))
        if rescore != RESCORED and encoder is None:
            raise CorpusdbError("--rescore needs --encoder.")
        with self._store.read() as session:
            whole = store.Scope(session, corpus)
            settings = senses.Settings.typed(
                whole.language, space=space, encoder=encoder, stop_words=stop_words, seed=seed
            )
            sources = contexts.VectorSources(self._store, whole, settings.space, settings.encoder, settings.stop_words)
            vectorizer = contexts.ContextVectorizer(sources, seed=seed)
            if names:
                return change.TargetChanges(vectorizer, settings, where, reference_where, by, sampling_unit).table(
                    names, as_list(forms)
                )
            vocabulary = change.Vocabulary(unit, as_list(pos), sources.stop_words, min_count, min_documents)
            return change.rank_vocabulary(
                change.divide(session, corpus, where, reference_where, sampling_unit), vocabulary, vectorizer, rescore
            )

    def groups(self, by: p.Names, *, corpus: str | None = None, where: str | None = None) -> Table:
        """List the groups that `by` makes, each with the `condition` that chooses it when given as `where`.

        `place` is the group's value as a number, in years for a date. It is None if the groups have no order.
        """
        with self._store.read() as session:
            return explore.list_groups(store.Scope(session, corpus, where), by)


def _check_options(targets: Sequence[str], for_lists: Mapping[str, object], for_targets: Mapping[str, object]) -> None:
    """Refuse options for word lists if targets are named, and vice versa. A true value marks an option as given."""
    for name, is_given in (for_lists if targets else for_targets).items():
        if is_given:
            cause = "chooses among all words, so it does not go with a target" if targets else "needs a target"
            raise CorpusdbError(f"--{name.replace('_', '-')} {cause}.")
    if len(targets) > 1 and for_targets.get("forms"):
        raise CorpusdbError("--forms goes with one target. Write each of several as a pattern, such as /banks?/.")
