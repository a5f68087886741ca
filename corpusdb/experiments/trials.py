"""A learner's predictions on held-out instances, with their scores, confusion table and key files."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

import numpy as np

from corpusdb.experiments import scores
from corpusdb.experiments.targets import Target
from corpusdb.files import whole_file

Row = dict[str, Any]
MEASURES = ("accuracy", "ari", "v_measure", "paired_f", "b_cubed", "clusters")


class HeldOut(NamedTuple):
    """One split's test instances: ids, true senses, majority baseline, and answers (a row for each K-Means start)."""

    ids: np.ndarray
    senses: np.ndarray
    majority: float
    answers: np.ndarray


@dataclass(frozen=True)
class Trial:
    """One learner's predicted senses or clusters for one target, on every split. `learner` is a name or estimator."""

    target: Target
    vectors: str | None
    learner: Any
    splits: list[HeldOut]
    is_clustering: bool = False
    metric: str | None = None

    @property
    def setting(self) -> Row:
        return {"target": self.target.name, "vectors": self.vectors} | (
            {"metric": self.metric} if self.is_clustering else {}
        )

    @cached_property
    def row(self) -> Row:
        """A dict of the scores, averaged over K-Means starts and splits. `sd` is the accuracy's standard deviation."""
        by_split = [_means([self._score(split.senses, start) for start in split.answers]) for split in self.splits]
        means = _means(by_split)
        return self.setting | {
            "accuracy": means.pop("accuracy"),
            "majority": fmean(split.majority for split in self.splits),
            "sd": stdev(split["accuracy"] for split in by_split) if len(by_split) > 1 else None,
            **means,
            "learner": self.learner if isinstance(self.learner, str) else type(self.learner).__name__,
        }

    def confusion(self) -> list[Row]:
        """Rows that count the test instances with each true `sense` and predicted `answer`, averaged over runs."""
        runs = [
            (split.senses, self._as_senses(split.senses, start)) for split in self.splits for start in split.answers
        ]
        counts = Counter(
            pair for senses, answers in runs for pair in zip(senses.tolist(), answers.tolist(), strict=True)
        )
        return [
            self.setting | {"sense": sense, "answer": answer, "instances": count / len(runs)}
            for (sense, answer), count in sorted(counts.items())
        ]

    def baselines(self, seed: int) -> list["Trial"]:
        """Two baseline trials on the same splits: one single cluster, and as many random clusters as senses."""
        random, trials = np.random.default_rng(seed), []
        for name, clusters in (("one-cluster", 1), ("random", len(set(self.target.senses)))):
            splits = [each._replace(answers=random.integers(clusters, size=(1, len(each.ids)))) for each in self.splits]
            trials.append(Trial(self.target, None, name, splits, True))
        return trials

    def _score(self, senses: np.ndarray, answers: np.ndarray) -> dict[str, float]:
        found = {"accuracy": scores.accuracy(senses, self._as_senses(senses, answers))}
        if self.is_clustering:
            found |= scores.agreement(senses, answers) | {"clusters": len(np.unique(answers))}
        return found

    def _as_senses(self, senses: np.ndarray, answers: np.ndarray) -> np.ndarray:
        return scores.mapping(senses, answers) if self.is_clustering else answers


def write_keys(trials: Sequence[Trial], path: Path) -> str:
    """Write Senseval key files of each trial's first split: predictions and gold labels. Returns a message."""
    gold = path.with_name(f"{path.stem}.gold{path.suffix}")
    lines: dict[Path, list[str]] = {path: [], gold: []}
    for trial in trials:
        name, split = trial.target.item, trial.splits[0]
        answers = [f"{name}.{answer + 1}" for answer in split.answers[0]] if trial.is_clustering else split.answers[0]
        for file, senses in ((path, answers), (gold, split.senses)):
            lines[file] += [_key_line(name, *pair) for pair in zip(split.ids, senses, strict=True)]
    for file, text in lines.items():
        with whole_file(file) as draft:
            draft.write_text("".join(text), encoding="utf-8", newline="\n")
    return f"Wrote the first split's answers to {path}, and its labels to {gold}."


def averages(rows: Sequence[Row], by: Sequence[str], measures: Sequence[str]) -> list[str]:
    """Lines of text that give each measure's mean over `rows`, one for each combination of the columns `by`."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(" ".join(str(row[column]) for column in by if row.get(column)), []).append(row)
    return [
        f"Mean of {name or 'all'}: "
        + ", ".join(
            f"{measure} {fmean(row[measure] for row in group):.{1 if measure in ('accuracy', 'majority') else 2}f}"
            for measure in measures
            if group[0].get(measure) is not None
        )
        + "."
        for name, group in groups.items()
    ]


def _means(rows: Sequence[dict[str, float]]) -> dict[str, float]:
    return {name: fmean(row[name] for row in rows) for name in rows[0]}


def _key_line(*fields: object) -> str:
    return " ".join(re.sub(r"\s", "_", str(field)) for field in fields) + "\n"
