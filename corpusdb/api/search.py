"""Concordances, frequency lists and collocates."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from corpusdb import counts, explore, search, senses, store
from corpusdb.api import parameters as p
from corpusdb.api.base import Base, as_list
from corpusdb.errors import CorpusdbError
from corpusdb.languages import is_english, load_stop_words
from corpusdb.options import Option, command
from corpusdb.table import Table

LINE_WINDOW, COLLOCATE_WINDOW = 6, 5
PER_GROUP = 10
MatchCase = Annotated[bool, Option("Tell capitals from small letters in the target's words and lemmas.")]


class Search(Base):
    @command(p.SEARCH, 'kwic db \'[lemma="run"] []{0,2} "out" within s\' --sort right')
    def kwic(
        self,
        target: p.Target,
        *,
        corpus: p.Corpus = None,
        where: p.Where = None,
        sense: p.Sense = None,
        forms: p.Forms = None,
        labelled: Annotated[
            Literal["also", "only", "none"] | None,
            Option("Add the other forms that were given its senses, or keep to the lines with a label or no sense."),
        ] = None,
        window: p.WindowSize = LINE_WINDOW,
        sort: Annotated[
            Literal["position", "left", "match", "right"], Option("What to order the lines by.")
        ] = "position",
        unique: Annotated[bool, Option("Hide lines with the same words as an earlier one.")] = False,
        sample: Annotated[int | None, Option("Show N lines, drawn at random.", "N", minimum=1)] = None,
        seed: p.Seed = 0,
        show: Annotated[p.Names | None, Option("Metadata to show beside each line.", "COLUMN,...")] = None,
        cite: Annotated[bool, Option("Add each line's author, title and date, as `citation`.")] = False,
        by: p.By = None,
        match_case: MatchCase = False,
        whole_sentence: Annotated[bool, Option("Show each hit's whole sentence, in place of --window.")] = False,
        near: Annotated[
            str | None,
            Option("Keep the hits that have this collocate in their window, as `collocates` counts.", "WORD"),
        ] = None,
        left: Annotated[int, Option("With --near: tokens on the left to look in.", "N")] = COLLOCATE_WINDOW,
        right: Annotated[int, Option("With --near: tokens on the right to look in.", "N")] = COLLOCATE_WINDOW,
        within_sentence: Annotated[bool, Option("With --near: look no further than the sentence.")] = False,
        unit: Annotated[Literal["word", "lemma", "lemma-pos"], Option("With --near: what the collocate is.")] = "word",
        pos: Annotated[p.Names | None, Option("With --near: the collocate's parts of speech.", "TAG,...")] = None,
        relation: Annotated[
            str | None,
            Option("Keep to the hits behind a row of the sketch, such as amod=central.", "RELATION[=WORD[/TAG]]"),
        ] = None,
        offset: Annotated[int, Option("Skip the first N lines.", "N", minimum=0)] = 0,
        limit: p.Limit = None,
        with_length: bool = False,
        with_marks: bool = False,
        with_total: bool = False,
    ) -> Table:
        """Show each occurrence of a word, phrase or query in its context: a concordance.

        In Python, the table's `total` is the number of lines on all pages. A search that has filled its page may leave
        it None, unless `with_total`. `with_length` adds each hit's `length`. `with_marks` adds `marks`: where the words
        of `near` and `relation` stand. A line widens to hold them.

        Columns: `left`, `match`, `right`, `sense` if some line has one, `document`, `position`, and those of --show.
        With --by: the groups, with their `hits`, `tokens` and `per_million`.
        """
        span = counts.Window(left, right, within_sentence=within_sentence, unit=unit)
        if by and (unique or sample or show or cite or sort != "position" or window != LINE_WINDOW or whole_sentence):
            raise CorpusdbError(
                "--by counts every hit and shows no lines, so it does not go with --cite, --unique, --sample, --sort, "
                "--show, --window or --whole-sentence."
            )
        if seed and not sample:
            raise CorpusdbError("--seed chooses the lines of a --sample. Add that, or leave it out.")
        if whole_sentence and window != LINE_WINDOW:
            raise CorpusdbError("Give --window or --whole-sentence, not both.")
        if near is None and (pos or span != counts.Window.of(COLLOCATE_WINDOW)):
            raise CorpusdbError(
                "--left, --right, --within-sentence, --unit and --pos go with --near. --window sets the text shown."
            )
        with self._occurrences(target, corpus, where, sense, forms, match_case, labelled) as hits:
            filters: list[Any] = [] if near is None else [explore.NearFilter(hits, near, span, as_list(pos))]
            if by or relation:
                hits.store()
            if relation:
                filters.append(explore.RelationFilter(hits, relation))
            if by:
                table = Table(explore.distribution(hits, by)[offset:], [hits.note]).head(limit)
                narrowing = {name: value for name, value in {"near": near, "relation": relation}.items() if value}
                table.behind = explore.behind.of_groups(hits, by, narrowing | _near_options(span, pos))
            else:
                size = None if whole_sentence else window
                marked = [each.marked for each in filters if with_marks]
                lines = explore.Concordance(hits, size, sort, unique, sample, seed, as_list(show), with_length, marked)
                table = lines.page(offset, limit, with_total)
            table.notes += filters[-1].notes if filters else []
            return senses.citations.Citations(hits.scope).added_to(table) if cite else table

    @command(p.SEARCH, "context db 1042 --window 100 --format json")
    def context(
        self,
        position: Annotated[int, Option("The first token, as `kwic` gives it.", "POSITION", minimum=0)],
        length: Annotated[int, Option("The number of tokens in the match.", "N", minimum=1, named=True)] = 1,
        *,
        window: Annotated[
            int | None, Option("Tokens on each side. Default: the whole document.", "N", minimum=0)
        ] = None,
    ) -> Table:
        """Read the text around a concordance line, with its metadata.

        Columns: `left`, `match`, `right`, `document`, `position` and `metadata`. `tokens_before` and `tokens_after` say
        how much of the document is not shown.
        """
        with self._store.read() as session:
            return Table(explore.passage(session, position, length, window))

    @command(p.SEARCH, "frequencies db --ngram 2 --stop-words english --limit 20")
    def frequencies(
        self,
        target: Annotated[str | None, Option("List what this word, phrase or query matches.", "[TARGET]")] = None,
        *,
        corpus: p.Corpus = None,
        where: p.Where = None,
        ngram: Annotated[int, Option("List runs of N words, up to 5.", "N")] = 1,
        label: Annotated[
            p.Names | None, Option("List the query's labelled tokens, such as a or a.pos.", "LABEL,...")
        ] = None,
        unit: p.Unit = "word",
        min_count: p.MinCount = 1,
        min_documents: p.MinDocuments = 1,
        pos: p.Pos = None,
        stop_words: p.StopList = "none",
        match_case: MatchCase = False,
        limit: p.Limit = None,
    ) -> Table:
        """List words, n-grams or a query's matches by frequency, with their dispersion over documents.

        Columns: `word`, `frequency`, `per_million`, the number of `documents` that hold it, and `dp` (Gries's deviation
        of proportions), which is 0 for an even spread and near 1 for a word confined to a few documents.
        """

        def listing(scope: store.Scope) -> explore.FrequencyList:
            stopped = load_stop_words(stop_words, scope.language)
            return explore.FrequencyList(unit, min_count, min_documents, as_list(pos), stopped, limit)

        if target is None:
            if label or match_case:
                raise CorpusdbError("--label and --match-case go with a target, such as 'a:[] \"bank\"' or '[]'.")
            with self._store.read() as session:
                scope = store.Scope(session, corpus, where)
                notes = [f"In {scope.tokens:,} tokens. {explore.DP_NOTE}"]
                listed, is_cached = listing(scope), ngram == 1 and where is None
                parts = [listed.of_corpus(self._store, scope)] if is_cached else listed.of_ngrams(scope, ngram)
                table = Table.from_batches(parts, notes)
                words = explore.behind.Words.of(scope, unit, listed.pos, listed.stop_words, ngram)
                table.behind = explore.behind.of_words("word", {"frequency": words})
                return table
        if ngram != 1 or pos:
            raise CorpusdbError('--ngram and --pos do not go with a target. Put them in it, as in [pos="ADJ"] [].')
        with self._occurrences(target, corpus, where, None, None, match_case) as hits:
            batches = listing(hits.scope).of_matches(hits, as_list(label))
            return Table.from_batches(batches, [hits.note, explore.DP_NOTE])

    @command(p.SEARCH, "collocates db bank --window 3 --measure pmi --min-count 5")
    def collocates(
        self,
        target: p.Target,
        *,
        corpus: p.Corpus = None,
        where: p.Where = None,
        sense: p.Sense = None,
        forms: p.Forms = None,
        window: p.WindowSize = COLLOCATE_WINDOW,
        left: p.Left = None,
        right: p.Right = None,
        within_sentence: p.WithinSentence = False,
        unit: p.Unit = "word",
        measure: Annotated[
            Literal["log-dice", "log-likelihood", "pmi", "t-score"], Option("What to rank by.")
        ] = "log-dice",
        by: p.By = None,
        per_group: Annotated[int, Option("With --by: how many words to list in each.", "N", minimum=1)] = PER_GROUP,
        below_chance: Annotated[bool, Option("Also list words that are there no more often than chance.")] = False,
        min_count: p.MinCount = 1,
        min_documents: p.MinDocuments = 1,
        pos: p.Pos = None,
        stop_words: Annotated[
            p.File | Iterable[str] | None,
            Option("Words to leave out. Default: none in English, else the language's list.", "FILE|LANGUAGE|none"),
        ] = None,
        match_case: MatchCase = False,
        limit: p.Limit = None,
    ) -> Table:
        """Rank the words that occur near a word, phrase or query more often than by chance.

        With --by, it shows how the word's company changes from period to period.

        In a language other than English, stop words are left out unless --stop-words is given.

        Columns: `word`, its `frequency` in the whole text, its `observed` and `expected` counts near the target, the
        measures `log_dice`, `log_likelihood`, `pmi` and `t_score`, and the number of `lines` that have it.
        --min-documents, --sense and --by add `documents`. --by also adds its columns, `rank` and, for periods,
        `previous_rank`.
        """
        if None not in (left, right) and window != COLLOCATE_WINDOW:
            raise CorpusdbError("--left and --right set both sides of the window. Leave out --window.")
        if per_group != PER_GROUP and not by:
            raise CorpusdbError("--per-group goes with --by. --limit shortens one list.")
        span = counts.Window.of(window, left, right, within_sentence=within_sentence, unit=unit)
        with self._occurrences(target, corpus, where, sense, forms, match_case) as hits:
            language = hits.scope.language
            stopped = [] if stop_words is None and is_english(language) else load_stop_words(stop_words, language)
            options: dict[str, Any] = dict(measure=measure, pos=as_list(pos), stop_words=stopped)
            options |= dict(min_count=min_count, min_documents=min_documents, below_chance=below_chance)
            if by:
                table = explore.collocates.collocates_by(hits, span, by, per_group, **options).head(limit)
            else:
                table = Table(explore.collocates.collocates(hits, span, **options, limit=limit), [hits.note])
            table.behind = explore.behind.of_collocates(hits, _near_options(span, pos), by)
            if sense is not None and not by:
                table.notes.append(explore.SENSE_NOTE)
            if stopped and stop_words is None:
                table.notes.append(explore.STOP_NOTE)
            return table

    @contextmanager
    def _occurrences(
        self,
        target: str,
        corpus: str | None,
        where: str | None,
        sense: str | None,
        forms: p.Names | None,
        match_case: bool,
        labelled: str | None = None,
    ) -> Iterator["search.Occurrences"]:
        options: dict[str, Any] = dict(sense=sense, forms=as_list(forms), match_case=match_case)
        with self._store.read() as session:
            hits = search.Occurrences(
                session, target, corpus=corpus, where=where, with_labelled=labelled is not None, **options
            )
            if labelled in ("only", "none"):
                hits.keep_labelled(labelled == "only")
            yield hits


def _near_options(window: "counts.Window", pos: p.Names | None) -> dict[str, Any]:
    """The options of `kwic --near` for a window, leaving out those that have their defaults."""
    usual = vars(counts.Window.of(COLLOCATE_WINDOW))
    options = {name: value for name, value in vars(window).items() if value != usual[name]}
    return options | ({"pos": as_list(pos)} if pos else {})
