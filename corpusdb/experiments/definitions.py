"""Scoring the senses that a dictionary's definitions give, against labels that are not learnt from."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpusdb.errors import CorpusdbError
from corpusdb.files import whole_file
from corpusdb.learners.definitions import sense_chances
from corpusdb.progress import log
from corpusdb.senses.definitions import Candidates, Dictionary, Row
from corpusdb.store.directory import Store
from corpusdb.store.labels import senses_key
from corpusdb.store.scope import Scope
from corpusdb.table import Table


class Answer(NamedTuple):
    """The `sense` that an instance was given, beside its `gold` ones and the `first` that the dictionary allows it."""

    target: str
    id: str
    gold: list[str]
    sense: str
    confidence: float
    first: str
    choices: int


def answers(
    store: Store, name: str, targets: Sequence[str], corpus: str | None, where: str | None, encoder: str | None
) -> list[Answer]:
    """Answer each labelled instance of these targets, or of all. Targets labelled in another scheme are skipped."""
    with store.read() as session:
        labelled = sorted({each for each, _ in session.rows("experiments/labelled_targets")})
        scope = Scope(session, labelled[0] if corpus is None and len(labelled) == 1 else corpus, where)
        names = list(map(scope.as_word, targets))
        gold, uses, start = scope.table("experiments/gold_instances", targets=names), {}, 0
        for target, rows in groupby(gold["target"].to_pylist()):
            uses[target] = gold.slice(start, len(list(rows)))
            start += len(uses[target])
        if (unknown := [each for each in names if each not in uses]) or not uses:
            subject = f"{unknown[0]!r} has no" if unknown else "No target has"
            raise CorpusdbError(f"{subject} sense labels in {scope}. Ingest labelled examples, or `label` some lines.")
        dictionary, given = Dictionary(store, scope, name, encoder), []
        for target, candidates in dictionary.candidates(uses, dictionary.headwords(uses)).items():
            chances, ids = sense_chances(candidates.evidence, dictionary.weights), _names(scope, target, candidates)
            allowed, labels = candidates.evidence.is_allowed, uses[target].select(["id", "senses"]).to_pylist()
            # SemCor-WSI leaves the lemma out of WordNet's sense keys.
            spelt = {each.partition("%")[2].casefold(): each for each in ids} | {each.casefold(): each for each in ids}
            right = [[spelt.get(sense.casefold(), sense) for sense in label["senses"]] for label in labels]
            if any(sense in ids for senses in right for sense in senses):
                given += [
                    Answer(target, label["id"], senses, ids[row.argmax()], row.max(), ids[free.argmax()], free.sum())
                    for label, senses, row, free in zip(labels, right, chances, allowed, strict=True)
                ]
    if skipped := sorted(uses.keys() - {answer.target for answer in given}):
        listed = ", ".join(skipped[:10]) + (f" and {len(skipped) - 10:,} more" if len(skipped) > 10 else "")
        cause = f"{name!r} has no entry, or no sense whose id is one of the labels, for: {listed}."
        if not given:
            raise CorpusdbError(f"{cause} Labels must be values of `sense` in the view dictionary_senses.")
        log.warning("%s Their %s instances are skipped.", cause, f"{len(gold) - len(given):,}")
    return given


def scored(given: list[Answer], *, confusion: bool = False, key: str | Path | None = None) -> Table:
    """The table of `disambiguate --dictionary`. With `key`, the answers are written as an all-words key file."""
    overall = _row(given)
    notes = [
        f"Over all {len(given):,} instances, the accuracy is {overall['accuracy']:.1f}. With one answer each, that is "
        f"also F1. The first sense gets {overall['first_sense']:.1f}, and chance {overall['chance']:.1f}."
    ]
    if key is not None:
        with whole_file(Path(key).expanduser()) as draft:
            draft.write_text("".join(f"{answer.id} {answer.sense}\n" for answer in given), encoding="utf-8")
        notes.append(f"Wrote the answers to {key}.")
    if confusion:
        cells = Counter((answer.target, "dictionary", answer.gold[0], answer.sense) for answer in given)
        columns = "target", "vectors", "sense", "answer", "instances"
        return Table([dict(zip(columns, (*cell, count), strict=True)) for cell, count in sorted(cells.items())], notes)
    targets = groupby(given, lambda answer: answer.target)
    return Table([{"target": target, "vectors": "dictionary", **_row(list(own))} for target, own in targets], notes)


def _row(given: list[Answer]) -> Row:
    counts = Counter((answer.target, sense) for answer in given for sense in answer.gold)
    return {
        "accuracy": 100 * float(np.mean([answer.sense in answer.gold for answer in given])),
        "majority": 100 * max(counts.values()) / len(given),
        "first_sense": 100 * float(np.mean([answer.first in answer.gold for answer in given])),
        "chance": 100 * float(np.mean([min(1, len(answer.gold) / answer.choices) for answer in given])),
        "instances": len(given),
    }


def _names(scope: Scope, target: str, candidates: Candidates) -> list[str]:
    """The senses' ids, or the names that a person has given them since."""
    if senses_key(scope.corpus, target) not in scope.manifest.senses:
        return candidates.ids
    renamed = scope.manifest.senses[senses_key(scope.corpus, target)].info.get("renamed", {})
    return [renamed.get(each, each) for each in candidates.ids]
