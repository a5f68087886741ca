"""Scoring the models on a lexical substitution task."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from corpusdb.errors import InputError
from corpusdb.progress import progress
from corpusdb.readers.lexsub import Instance, read_candidates, read_gold, read_instances
from corpusdb.substitution.ranker import Ranker
from corpusdb.substitution.scores import bootstrap_interval, gap, randomisation_test
from corpusdb.substitution.targets import occurrences_of
from corpusdb.substitution.words import Candidates, Word
from corpusdb.threads import cores, map_ahead

RANDOM_ORDERS = 100
TAG_COLUMNS = {"NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}


@dataclass(frozen=True)
class GoldInstance:
    """A benchmark sentence, with how many people gave each substitute (`weights`) and the sorted words to rank."""

    instance: Instance
    weights: dict[str, int]
    candidates: list[str]


@dataclass(frozen=True)
class Task:
    instances: list[GoldInstance]
    notes: list[str]


def read_task(instances: Path, gold: Path, candidates: Path | None, encoding: str = "utf-8") -> Task:
    """Read a lexical substitution benchmark. Without `candidates`, each word's gold substitutes are pooled instead."""
    given, answers = read_instances(instances, encoding), read_gold(gold, encoding)
    pools: dict[tuple[str, str], set[str]] = defaultdict(set)
    if candidates is None:
        for (item, _), weights in answers.items():
            pools[item].update(weights)
    else:
        pools.update(read_candidates(candidates, encoding))
    scored = []
    for instance in given:
        weights = {word: n for word, n in answers.get((instance.item, instance.id), {}).items() if _is_one_word(word)}
        if weights:
            scored.append(GoldInstance(instance, weights, sorted(filter(_is_one_word, pools[instance.item]))))
    if not scored:
        raise InputError(gold, None, f"no instance of {instances} has a gold substitute here. Are the files a pair?")
    lacking = sum(not each.candidates for each in scored)
    if lacking == len(scored):
        raise InputError(candidates, None, f"no word of {instances} has candidates here. Are the files a pair?")
    notes = [
        f"Left out, for want of a one-word gold substitute: {len(given) - len(scored):,} of {len(given):,} instances."
    ]
    if lacking:
        notes.append(f"Instances without candidates, which score 0: {lacking:,}.")
    return Task(scored, notes)


def candidates_of(ranker: Ranker, golds: Sequence[GoldInstance]) -> list[list[Word]]:
    """Each instance's candidates, spelt and lemmatised as the corpus would have them."""
    forms = list({form for gold in golds for form in gold.candidates})
    words = dict(zip(forms, ranker.analyser.as_words(forms), strict=True))
    return [[ranker.lemmatised(words[form], gold.instance.tag) for form in gold.candidates] for gold in golds]


def evaluate(
    ranker: Ranker, task: Task, models: Sequence[str], against: str, seed: int
) -> tuple[list[dict[str, Any]], list[str]]:
    """Score each substitution model on a benchmark by generalised average precision. Returns rows and notes.

    One random order breaks ties for all the models.
    """
    names = list(dict.fromkeys([*models, "none", against]))
    occurrences = ranker.with_predictions(occurrences_of(ranker, [gold.instance for gold in task.instances]))
    candidates = candidates_of(ranker, task.instances)

    def measure(number: int) -> list[float]:
        gold = task.instances[number]
        weights = np.array([gold.weights.get(word, 0) for word in gold.candidates])
        random = np.random.default_rng([seed, number])
        ties = random.random(len(weights))
        scores = ranker.scores(occurrences[number], Candidates(candidates[number]), names)
        orders = np.array([np.lexsort((ties, -each)) for each in scores])
        by_chance = gap(random.permuted(np.tile(weights, (RANDOM_ORDERS, 1)), axis=1), gold.weights.values())
        return [*gap(weights[orders], gold.weights.values()), by_chance.mean()]

    measured = [measure(0)]  # builds what the models need, before there are threads
    with progress("Ranking", len(occurrences) - 1) as advance:
        for result in map_ahead(measure, range(1, len(occurrences)), cores()):
            measured.append(result)
            advance(1)
    gaps = dict(zip([*names, "random"], 100 * np.array(measured).T, strict=True))
    tags = np.array([gold.instance.tag for gold in task.instances])

    def summary(name: str) -> dict[str, Any]:
        low, high = bootstrap_interval(gaps[name], seed)
        return {
            "model": name,
            "gap": gaps[name].mean(),
            "instances": len(tags),
            "low": low,
            "high": high,
            "p_value": None if name == against else randomisation_test(gaps[name], gaps[against], seed),
            **{column: gaps[name][tags == tag].mean() if tag in tags else None for tag, column in TAG_COLUMNS.items()},
            "no_context": gaps["none"].mean(),
            "random": gaps["random"].mean(),
        }

    note = f"low and high bound a 95% bootstrap interval. p_value: a paired randomisation test against {against}."
    return [summary(name) for name in dict.fromkeys(models)], [note, *task.notes]


def _is_one_word(word: str) -> bool:
    return " " not in word and "-" not in word
