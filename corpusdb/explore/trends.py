"""How often words and senses occur in each period or group, and which words rose or fell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from scipy import stats

from corpusdb.arrays import beside
from corpusdb.errors import CorpusdbError
from corpusdb.explore.groups import Groups
from corpusdb.explore.rates import CONFIDENCE, count_interval, dispersion, monotonic_trends
from corpusdb.search.occurrences import Occurrences
from corpusdb.store.scope import Scope
from corpusdb.table import Table

MAX_WORDS = 10_000
MIN_PERIODS, MAX_PERIODS = 3, 500
SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Trends:
    """Counts of some series in each group. A series is a target, or one of its senses.

    series:            `target` and `sense`.
    hits, dispersions: (series, groups).
    """

    groups: Groups
    series: pa.Table
    hits: np.ndarray
    dispersions: np.ndarray

    @property
    def tokens(self) -> np.ndarray:
        return self.groups.sizes["tokens"].to_numpy()

    def rates(self) -> dict[str, np.ndarray]:
        """The counts, the rate per million and its interval (`low`, `high`), as arrays of shape (series, groups)."""
        return _rates(self.hits, self.tokens, self.dispersions)

    def of(self, targets: Sequence[str]) -> "Trends":
        """The series of these targets alone."""
        names = self.series["target"].to_pylist()
        rows = [names.index(target) for target in targets]
        return replace(self, series=self.series.take(rows), hits=self.hits[rows], dispersions=self.dispersions[rows])

    def table(self) -> Table:
        """A row for each series in each group."""
        series_ids, group_ids = np.indices(self.hits.shape).reshape(2, -1)
        rates = {name: pa.array(values.ravel(), from_pandas=True) for name, values in self.rates().items()}
        rows = beside(self.series.take(series_ids), pa.table(rates | {"group_id": group_ids}))
        notes = [f"low and high bound a {CONFIDENCE:.0%} interval that allows for uneven spread over the documents."]
        if self.groups.sizes["documents"].to_numpy().max() == 1:
            notes = ["Each group is one document, so low and high cannot allow for uneven spread. Widen the groups."]
        if self.series["sense"].null_count == len(self.series):
            rows = rows.drop_columns("sense")
        return Table(self.groups.labelled(rows), notes + self.groups.notes)


def target_trends(found: Sequence[Occurrences], by: str | Sequence[str], *, by_sense: bool = True) -> Trends:
    """Count each target's hits in each group of `by`. All the targets must come from the same corpus or subcorpus.

    by_sense: give a series for each saved sense, and one for the occurrences that have none.
    """
    scope, targets = found[0].scope, {each.name: each for each in found}
    groups = Groups.with_values(scope, by)
    options = {"corpus": scope.corpus, "by_sense": by_sense}
    hits = [each.scope.table("explore/trends/target_hits", target=name, **options) for name, each in targets.items()]
    scope.put("target_hits", pa.concat_tables(hits))
    scope.run("explore/trends/target_series", targets=list(targets))
    return _gather(scope, groups)


def word_trends(scope: Scope, by: str | Sequence[str], min_count: int) -> Trends:
    """The trends of the commonest words among the scope's `candidates`. The groups must be periods."""
    groups = Groups.periods(scope, by, "Name a target, or compare groups with `keywords`.")
    periods = len(groups) - groups.sizes["place"].null_count
    if not MIN_PERIODS <= periods <= MAX_PERIODS:
        raise CorpusdbError(
            f"Finding the words that rose and fell takes {MIN_PERIODS} to {MAX_PERIODS} periods, and --by {groups} "
            f'makes {periods:,}. Widen periods as in --by "year // 10 * 10", or compare two with `keywords`.'
        )
    scope.run("explore/trends/word_series", min_count=min_count, most=MAX_WORDS)
    trends = _gather(scope, groups)
    if not len(trends.series):
        raise CorpusdbError(f"No word occurs {min_count:,} times in {scope}. Lower --min-count.")
    return trends


def rising_and_falling(trends: Trends) -> Table:
    """Test each word for a rise or fall over time. Significant trends come first, the steepest at the top."""
    places = trends.groups.places
    dated = np.isfinite(places) & (trends.tokens > 0)
    rates = trends.hits[:, dated] * 1e6 / trends.tokens[dated]
    slope, score, p_value = monotonic_trends(rates, places[dated])
    q_value = stats.false_discovery_control(p_value)
    growth = slope * np.ptp(places[dated]) / np.maximum(rates.mean(axis=1), 1e-9)
    hits = trends.hits.sum(axis=1)
    overall = _rates(hits, trends.tokens.sum(), (trends.hits * trends.dispersions).sum(axis=1) / hits)
    trend = np.array(["fell", "level", "rose"])[np.sign(score).astype(int) + 1]
    tests = {"trend": trend, "growth": growth, "slope": slope, "p_value": p_value, "q_value": q_value}
    rows = pa.table({"target": trends.series["target"], **tests, **overall})
    notes = [
        f"{(q_value < SIGNIFICANCE).sum():,} of {len(rows):,} words have a q_value under {SIGNIFICANCE}, over "
        f"{dated.sum():,} periods. They come first.",
        "slope is in hits per million for each step of 1 in --by, or for each year. growth is the rise over the whole "
        "span, as a multiple of the word's mean rate.",
    ]
    return Table(rows.take(np.lexsort((p_value, -abs(growth), q_value >= SIGNIFICANCE))), notes + trends.groups.notes)


def _gather(scope: Scope, groups: Groups) -> Trends:
    """Read the trends from the scope's tables `series` and `document_hits`."""
    series = scope.query("SELECT target, sense FROM series ORDER BY series_id")
    counted = scope.table("explore/trends/spread")
    hits, scatter = np.zeros((len(series), len(groups)), np.int64), np.zeros((len(series), len(groups)))
    cells = counted["series_id"].to_numpy(), counted["group_id"].to_numpy()
    hits[cells], scatter[cells] = counted["hits"].to_numpy(), counted["scatter"].to_numpy()
    return Trends(groups, series, hits, dispersion(hits, scatter, groups.sizes["documents"].to_numpy()))


def _rates(hits: np.ndarray, tokens: np.ndarray, dispersions: np.ndarray) -> dict[str, np.ndarray]:
    low, high = count_interval(hits, dispersions)
    millions = np.where(tokens > 0, tokens, np.nan) / 1e6
    rates = {"per_million": hits / millions, "low": low / millions, "high": high / millions}
    return {"hits": hits, "tokens": np.broadcast_to(tokens, hits.shape).copy(), **rates}
