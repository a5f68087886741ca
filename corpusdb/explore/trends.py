"""How often words and senses occur in each period or group, and which words rose or fell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from corpusdb.arrays import beside
from corpusdb.errors import CorpusdbError
from corpusdb.explore.groups import Groups
from corpusdb.explore.movements import movements
from corpusdb.explore.uncertainty import CONFIDENCE, SIGNIFICANCE, Counts, Tally, divide, rate_interval
from corpusdb.explore.word_counts import WordCounter
from corpusdb.search.occurrences import Occurrences
from corpusdb.store.scope import Scope
from corpusdb.table import Table

MAX_WORDS = 10_000
MIN_PERIODS, MAX_PERIODS = 3, 500


@dataclass(frozen=True)
class Trends:
    """Counts of some series in each group. A series is a target, or one of its senses.

    series: `target` and `sense`.
    counts: their hits in the `units` of the groups.
    """

    groups: Groups
    series: pa.Table
    counts: Counts

    def of(self, targets: Sequence[str]) -> "Trends":
        """The series of these targets alone."""
        names = self.series["target"].to_pylist()
        rows = [names.index(target) for target in targets]
        return Trends(self.groups, self.series.take(rows), replace(self.counts, hits=self.counts.hits[rows]))

    def table(self) -> Table:
        """A row for each series in each group, with the rate per million and its interval."""
        groups, tally = self.groups, self.counts.tally(len(self.groups))
        series_ids, group_ids = np.indices(tally.hits.shape).reshape(2, -1)
        rates = pa.table(_rates(tally, groups.is_ordered) | {"group_id": group_ids})
        rows = beside(self.series.take(series_ids), rates)
        if self.series["sense"].null_count == len(self.series):
            rows = rows.drop_columns("sense")
        return Table(groups.labelled(rows), [_interval_note(groups, tally), *groups.notes])


def target_trends(
    found: Sequence[Occurrences], by: str | Sequence[str], *, by_sense: bool = True, sampling_unit: str | None = None
) -> Trends:
    """Count each target's hits in each group of `by`. All the targets must come from the same corpus or subcorpus.

    by_sense: give a series for each saved sense, and one for the occurrences that have none.
    """
    scope, targets = found[0].scope, {each.name: each for each in found}
    groups = Groups.with_values(scope, by, sampling_unit)
    options, units = {"corpus": scope.corpus, "by_sense": by_sense}, groups.units
    hits = [each.scope.table("explore/trends/target_hits", target=name, **options) for name, each in targets.items()]
    scope.put("target_hits", pa.concat_tables(hits))
    *cells, counted = (each.to_numpy() for each in scope.table("explore/trends/target_series", targets=list(targets)))
    series = scope.query("SELECT target, sense FROM series ORDER BY series_id")
    matrix = sparse.csr_array((counted, cells), (len(series), len(units)))
    return Trends(groups, series, Counts(matrix, units["tokens"].to_numpy(), units["group_id"].to_numpy()))


def word_trends(
    scope: Scope, counter: WordCounter, by: str | Sequence[str], min_count: int, sampling_unit: str | None = None
) -> Trends:
    """The trends of the commonest of the counter's words. The groups must be periods."""
    groups = Groups.periods(scope, by, "Name a target, or compare groups with `keywords`.", sampling_unit)
    periods = len(_periods(groups))
    if not MIN_PERIODS <= periods <= MAX_PERIODS:
        raise CorpusdbError(
            f"Finding the words that rose and fell takes {MIN_PERIODS} to {MAX_PERIODS} periods, and --by {groups} "
            f'makes {periods:,}. Widen periods as in --by "year // 10 * 10", or compare two with `keywords`.'
        )
    counts = counter.by_unit(groups)
    words = pa.table({"hits": counts.hits.sum(axis=1), "word": counter.words, "row": np.arange(len(counter.words))})
    words = words.filter(pc.greater_equal(words["hits"], min(min_count, scope.tokens + 1)))
    words = words.sort_by([("hits", "descending"), ("word", "ascending")])[:MAX_WORDS]
    if not len(words):
        raise CorpusdbError(f"No word occurs {min_count:,} times in {scope}. Lower --min-count.")
    series = pa.table({"target": words["word"], "sense": pa.nulls(len(words), pa.string())})
    return Trends(groups, series, replace(counts, hits=counts.hits[words["row"].to_numpy()]))


def rising_and_falling(trends: Trends) -> Table:
    """Test each word for a trend. Those that have one come first, from the one that stands out most in its time."""
    groups, counts, periods = trends.groups, trends.counts, _periods(trends.groups)
    units, numbers = groups.units["unit"].to_numpy(), np.full(len(groups), -1)
    numbers[periods] = np.arange(len(periods))
    dated = np.flatnonzero(numbers[counts.groups] >= 0)
    in_time = Counts(counts.hits[:, dated], counts.sizes[dated], numbers[counts.groups[dated]])
    found = movements(in_time, groups.places[periods], units[dated])
    has_none = found["q_value"] >= SIGNIFICANCE
    columns = {name: found[name] for name in ("growth", "slope", "p_value", "q_value")}
    columns |= _rates(counts.joined(units).tally(), is_ordered=False)
    for name in ("period", "since", "until"):
        columns[name] = groups.values[0].take(pa.array(periods[found[name]], mask=has_none))
    columns["least_ratio"] = pa.array(found["least_ratio"], mask=has_none)
    rows = pa.table({"target": trends.series["target"], "trend": pa.array(found["trend"], pa.string()), **columns})
    notes = [
        f"{(~has_none).sum():,} of {len(rows):,} words have a trend, with a q_value under {SIGNIFICANCE}, over "
        f"{len(periods):,} periods and {len(np.unique(units[dated])):,} {groups.units_name}. They come first.",
        "period is when the word arrived, rose, peaked, fell or had left. From since to until, it is at least "
        "least_ratio times as common as at other times.",
        "slope is in hits per million for each step of 1 in --by, or for each year. growth is the rise as a multiple "
        "of the word's mean rate.",
    ]
    order = np.lexsort((found["p_value"], np.where(has_none, np.inf, -found["least_ratio"])))
    return Table(rows.take(order), notes + groups.notes)


def _periods(groups: Groups) -> np.ndarray:
    """The groups that have a place in time and some text, from the earliest."""
    dated = np.flatnonzero(np.isfinite(groups.places) & (groups.sizes["tokens"].to_numpy() > 0))
    return dated[np.argsort(groups.places[dated], kind="stable")]


def _rates(tally: Tally, is_ordered: bool) -> dict[str, pa.Array]:
    """The columns from `hits` to `high`, for each series in each group."""
    low, high = rate_interval(tally, is_ordered)
    counts = {"hits": tally.hits, "tokens": np.broadcast_to(tally.tokens, tally.hits.shape)}
    rates = {"per_million": divide(1e6 * tally.hits, tally.tokens, np.nan), "low": 1e6 * low, "high": 1e6 * high}
    columns = {name: values.astype(np.int64) for name, values in counts.items()} | rates
    return {name: pa.array(values.ravel(), from_pandas=True) for name, values in columns.items()}


def _interval_note(groups: Groups, tally: Tally) -> str:
    """Say what the intervals rest on."""
    note = f"low and high bound a {CONFIDENCE:.0%} interval"
    one = f"one {groups.sampling_unit or 'document'}"
    if tally.units.sum() == 1:
        return f"{note} that takes hits as independent. It is too narrow, as {one} cannot show how texts vary."
    note += f" that allows for uneven spread over the {groups.units_name}."
    if singles := (tally.units == 1).sum():
        others = "neighbouring periods" if groups.is_ordered else "the other groups"
        note += f" Groups of only {one}: {singles:,}. Their intervals rest on how much the word varies among {others}."
    return note
