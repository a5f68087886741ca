"""Run an experiment for every combination of settings, and save the scores for SQL queries."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from corpusdb.contexts.vectorizer import ContextVectorizer
from corpusdb.experiments import protocols
from corpusdb.experiments.targets import Target
from corpusdb.experiments.trials import MEASURES, Row, Trial
from corpusdb.learners.registry import CLASSIFIERS, CLUSTERERS
from corpusdb.store.entries import Entry
from corpusdb.store.transaction import Transaction

SETTINGS = ("vectors", "learner", "metric", "window", "instances")
SCORES = ("accuracy", "majority", "sd", *MEASURES[1:])


@dataclass(frozen=True)
class Grid:
    """The settings whose every combination `compare` scores. Empty `learners` or `sizes` mean the defaults or all."""

    vectors: Sequence[str]
    learners: Sequence[str]
    metrics: Sequence[str]
    sizes: Sequence[int]
    seeds: Sequence[int]

    def rows(self, target: Target, vectorizer: ContextVectorizer, window: int) -> Iterator[Row]:
        """Yield a row of one target's scores for each combination of settings, and for each clustering baseline."""
        for size in self.sizes or (None,):
            # Each seed draws its own sample. Without sampling, all seeds reuse the same counted contexts.
            draws = [(protocols.sample(target, size, seed), [seed]) for seed in self.seeds if size]
            by_draw = []
            for drawn, seeds in draws or [(target, list(self.seeds))]:
                seeded = replace(vectorizer, seed=seeds[0])
                trials = [trial for name in self.vectors for trial in self._trials(drawn, seeded, name, seeds)]
                clustered = [trial for trial in trials if trial.is_clustering]
                by_draw.append(trials + (clustered[0].baselines(seeds[0]) if clustered else []))
            for same in zip(*by_draw, strict=True):
                row = replace(same[0], splits=[split for trial in same for split in trial.splits]).row
                task = "discriminate" if same[0].is_clustering else "disambiguate"
                row |= {"window": window, "instances": size, "task": task}
                yield {column: row.get(column) for column in ("target", "task", *SETTINGS, *SCORES)}

    def _trials(self, target: Target, vectorizer: ContextVectorizer, name: str, seeds: list[int]) -> Iterator[Trial]:
        learners: list[str | None] = [*self.learners] or [None]
        for learner in learners:
            if learner not in CLUSTERERS:
                yield protocols.classification(target, vectorizer, name, learner, seeds)
            if learner not in CLASSIFIERS:
                yield from protocols.clusterings(target, vectorizer, name, learner, self.metrics, seeds)


def save_results(transaction: Transaction, name: str, rows: Sequence[Row], shared: dict[str, Any]) -> None:
    """Save each score as a row of the view `results`. `shared` holds the settings that the grid did not vary."""
    scores = [
        {
            "target": row["target"],
            "task": row["task"],
            "settings": json.dumps({setting: row[setting] for setting in SETTINGS} | shared, default=str),
            "measure": measure,
            "score": float(row[measure]),
        }
        for row in rows
        for measure in SCORES
        if row[measure] is not None
    ]
    file = transaction.save("results", pa.Table.from_pylist(scores))
    transaction.manifest.results[name] = Entry({}, {"results": [file]})
