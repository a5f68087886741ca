"""The fitted weights of each model's signals. benchmarks/tune_substitution.py derives them from development data."""

import csv
from functools import cache
from importlib.resources import files

import numpy as np

Signals = dict[str, np.ndarray]  # for each signal, its value for each candidate


def weight_set(kind: str, is_vocabulary: bool) -> str:
    """The column of substitution-weights.csv for a `kind` of model: `window`, `dependency` or `encoder`.

    Ranking a whole vocabulary has separate weights: similarity matters more there than among near-synonyms.
    """
    return f"{kind} {'vocabulary' if is_vocabulary else 'candidates'}"


def weighted_sum(signals: Signals, name: str) -> np.ndarray:
    """Sum the named arrays in `signals` into a score per candidate, by column `name` of substitution-weights.csv."""
    return np.sum([_weights(name)[signal] * values for signal, values in signals.items()], axis=0)


@cache
def _weights(column: str) -> dict[str, float]:
    lines = (files("corpusdb") / "data/substitution-weights.csv").read_text(encoding="utf-8").splitlines()
    return {row["signal"]: float(row[column]) for row in csv.DictReader(lines) if row[column]}
