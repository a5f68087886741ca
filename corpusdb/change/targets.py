"""`change` with targets: a row for each, from its occurrences."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from corpusdb.change import presets
from corpusdb.change.division import FOCUS, Division, divide
from corpusdb.change.evidence import sense_changes
from corpusdb.change.occurrences import OccurrenceComparer
from corpusdb.change.shuffling import MIN_DOCUMENTS, P_NOTE
from corpusdb.contexts.vectorizer import ContextVectorizer
from corpusdb.errors import CorpusdbError
from corpusdb.explore.behind import of_queries
from corpusdb.explore.groups import Groups
from corpusdb.explore.uncertainty import SIGNIFICANCE, q_values
from corpusdb.progress import progress
from corpusdb.search.occurrences import Occurrences
from corpusdb.senses.labelling import Labelling
from corpusdb.senses.settings import Settings
from corpusdb.store.scope import Scope
from corpusdb.table import Table

_COLUMNS = {
    "word": pa.string(),
    **dict.fromkeys(["change", "p_value", "q_value"], pa.float64()),
    **dict.fromkeys(["period", "frequency", "reference_frequency"], pa.int64()),
    **dict.fromkeys(["gained", "lost", "gained_example", "lost_example"], pa.string()),
    "chance_p_value": pa.float64(),
}


class Split(NamedTuple):
    """A target's hits and a sample of them, each with its `group_id`. The groups in `focus` are one side.

    period: the group in which the change came.
    tried:  the number of splits that this one is the best of.
    """

    hits: pa.Table
    sample: pa.Table
    focus: tuple[int, ...]
    period: int | None
    tried: int = 1


class TargetChanges:
    """Compares targets between two sides, or before and after the period of `by` in which each changed most.

    With `by` and no `reference_where`, `where` only limits the text.
    """

    def __init__(
        self,
        vectorizer: ContextVectorizer,
        settings: Settings,
        where: str | None,
        reference_where: str | None,
        by: str | Sequence[str] | None,
        sampling_unit: str | None = None,
    ) -> None:
        self.store, self.settings, whole = vectorizer.sources.store, settings, vectorizer.sources.scope
        self.division: Division | None = None
        if not by or reference_where:
            self.division = divide(whole, whole.corpus, where, reference_where, sampling_unit)
            where = self.division.groups.scope.where
        self.scope = Scope(whole, whole.corpus, where)
        self.periods = Groups.periods(self.scope, by, "Compare two groups with --where.", sampling_unit) if by else None
        groups = self.division.groups if self.division else self.periods
        assert groups is not None
        self.comparer = OccurrenceComparer(vectorizer, groups, presets.SAMPLE[settings.encoder is not None])

    def table(self, targets: Sequence[str], forms: Sequence[str]) -> Table:
        """A row for each target, the most changed first."""
        found = []
        self.comparer.expect(len(set(targets)))
        with progress("Comparing the targets", len(targets)) as advance:
            for target in dict.fromkeys(targets):
                found.append(self._row(find_instances(self.scope, target, forms)))
                advance(1)
        tested = [row for row in found if row["p_value"] is not None]
        for row, q_value in zip(tested, q_values(np.array([row["p_value"] for row in tested])), strict=True):
            row["q_value"] = q_value
        rows = pa.Table.from_pylist(found, pa.schema(_COLUMNS)).sort_by([("change", "descending")])
        if not self.comparer.is_encoded:  # scores from counts agree too little with people's to be shown
            rows = rows.sort_by("p_value").set_column(1, "change", pa.nulls(len(rows), pa.float64()))
        if not self.periods:
            rows = rows.drop_columns("period")
        else:
            rows = rows.set_column(
                list(_COLUMNS).index("period"), "period", self.periods.values[0].take(rows["period"])
            )
        table = Table(rows, self._notes(found))
        table.behind = of_queries("word", {row["word"]: row["queries"] for row in found})
        return table

    def _row(self, occurrences: Occurrences) -> dict[str, Any]:
        split = self._split(occurrences.scope.query("FROM hits"))
        frequency = np.isin(split.hits["group_id"], split.focus).sum()
        change, *p_values = self.comparer.score(split.sample, split.focus)
        # The best of several splits is likelier to pass by chance, so its p-value is multiplied (Bonferroni).
        p_value, by_chance = (each and min(1.0, each * split.tried) for each in p_values)
        is_stable = by_chance is not None and by_chance >= SIGNIFICANCE
        row: dict[str, Any] = {
            "word": occurrences.name,
            "change": change,
            "p_value": p_value,
            "chance_p_value": by_chance,
        }
        row |= {"frequency": frequency, "reference_frequency": len(split.hits) - frequency}
        sides = zip(("frequency", "reference_frequency"), self._conditions(split), strict=True)
        row["queries"] = {count: occurrences.query | {"where": where} for count, where in sides}
        if change is not None:
            is_focus = np.isin(split.sample["group_id"], split.focus)
            sample = pa.table({"position": split.sample["position"], "is_focus": is_focus})
            row |= sense_changes(Labelling(self.store, occurrences), sample, self.settings, is_stable)
        return row | {"period": None if is_stable else split.period}

    def _conditions(self, split: Split) -> list[str]:
        """The conditions for `--where` that choose the focus of a split, and its reference."""
        if self.division:
            return [side.chosen["where"] for side in (self.division.sides.focus, self.division.sides.reference)]
        assert self.periods is not None
        dated = np.flatnonzero(np.isfinite(self.periods.places)).tolist()
        earlier = tuple(group for group in dated if group not in split.focus)
        within = f"({self.scope.chosen['where']}) AND " if self.scope.where else ""
        return [within + self.periods.condition_of_periods(side) for side in (split.focus, earlier)]

    def _split(self, hits: pa.Table) -> Split:
        in_time = self.periods and self._split_in_time(hits, self.periods)
        if in_time and not self.division:
            return in_time
        hits = self.comparer.groups.of(hits)
        return Split(hits, self.comparer.sampled(hits), (FOCUS,), in_time.period if in_time else None)

    def _split_in_time(self, hits: pa.Table, periods: Groups) -> Split:
        hits, places = periods.of(hits), periods.places
        hits = hits.filter(np.isfinite(places)[hits["group_id"].to_numpy()])
        sample = self.comparer.sampled(hits)
        period, tried = self.comparer.turning_point(sample, places)
        later = () if period is None else tuple(np.flatnonzero(places >= places[period]).tolist())
        return Split(hits, sample, later, period, tried)

    def _notes(self, rows: list[dict[str, Any]]) -> list[str]:
        scarce = ", ".join(row["word"] for row in rows if row["change"] is None)
        untested = ", ".join(row["word"] for row in rows if row["change"] is not None and row["p_value"] is None)
        units = self.comparer.groups.units_name
        need = "2 occurrences on each side" if self.division else f"{MIN_DOCUMENTS} {units} before and after a period"
        if all(row["change"] is None for row in rows):
            raise CorpusdbError(f"There is too little of {scarce} to compare. A target needs {need}.")
        notes = list(self.division.notes) if self.division else []
        sides = "from the reference to --where" if self.division else "from before the period to the time from it on"
        notes.append(f"gained and lost are senses, with their shares {sides}.")
        notes.append(P_NOTE)
        if not self.comparer.is_encoded:
            notes.append("change is empty, as counts cannot grade how much a word changed. --encoder auto can.")
        if self.periods:
            notes.append(f"period is the first after the change, if chance_p_value is under {SIGNIFICANCE}.")
            notes += self.periods.notes
        if scarce:
            notes.append(f"Not compared, for want of {need}: {scarce}.")
        if untested:
            notes.append(f"Too few {units} to test, which takes {MIN_DOCUMENTS} on each side: {untested}.")
        return notes


def find_instances(scope: Scope, target: str, forms: Sequence[str] = ()) -> Occurrences:
    """Find a target's occurrences in a scope. If the corpus came with labelled instances of it, keep only those."""
    found = Occurrences(scope, target, corpus=scope.corpus, where=scope.where, forms=forms, with_labelled=True).store()
    found.scope.run("change/targets/keep_instances", corpus=found.scope.corpus, target=found.name)
    if found.instances(["file"]):
        found.query["labelled"] = "only"
    found.narrowed("to compare")
    return found
