"""Derive the weights that match uses to a dictionary's senses, and write corpusdb/data/dictionary-presets.json.

They come from SemCor words that the adapters never saw, and from SemEval-2007, the usual development set.
Here --encoder takes the adapters' names, such as english-fast.
"""

import json
import random
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from dictionary_data import (
    MIN_SENSE_SHARE,
    MIN_SENSE_USES,
    SAMPLE,
    Use,
    command_line,
    divided_words,
    open_database,
    semcor_uses,
)
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

import corpusdb
from corpusdb.encoders.choices import ADAPTER_SUFFIX, ADAPTERS
from corpusdb.learners.definitions import PRESETS_FILE, Evidence, Weights, corrected, fit, sense_chances
from corpusdb.learners.gaps import find_gaps, neighbourhoods
from corpusdb.senses.definitions import Dictionary
from corpusdb.store.scope import Scope

FALSE_ALARMS = 0.12  # the share of whole entries in which a gap may be reported
CORRECTIONS = 10  # of a word


class Word(NamedTuple):
    """A word's uses and senses.

    is_right: (uses, senses): which sense each use has.
    entries:  each sense's headword and word class, within which it is ranked.
    """

    evidence: Evidence
    is_right: np.ndarray
    entries: np.ndarray

    def without(self, sense: int) -> Evidence:
        """The evidence if the dictionary lacked a sense. Those after it move up."""
        ranks, allowed = self.evidence.ranks, self.evidence.is_allowed
        is_later = (self.entries == self.entries[sense]) & (ranks > ranks[sense])
        return replace(self.evidence, ranks=ranks - is_later, is_allowed=allowed & (np.arange(len(ranks)) != sense))


def semcor_words(db: corpusdb.Database, encoder: str, uses: dict[str, list[Use]]) -> list[Word]:
    first = db.sql("SELECT min(start) AS start FROM documents WHERE corpus = 'semcor'")["start"][0]
    tables = {}
    for word, own in uses.items():
        sample = sorted(random.Random(0).sample(own, min(len(own), SAMPLE)))
        rows = [{"position": first + use.place, "length": 1, "senses": [use.sense]} for use in sample]
        tables[word] = pa.Table.from_pylist(rows)
    return _read(db, "semcor", encoder, tables)


def semeval_words(db: corpusdb.Database, encoder: str) -> list[Word]:
    rows = db.sql(
        "SELECT target, position, length, origin, senses FROM instances WHERE id LIKE 'semeval2007%'"
    ).to_arrow()
    tables = {target: rows.filter(pc.field("target") == target) for target in sorted(set(rows["target"].to_pylist()))}
    return _read(db, "all-words", encoder, tables)


def _read(db: corpusdb.Database, corpus: str, encoder: str, uses: dict[str, pa.Table]) -> list[Word]:
    with db._store.read() as session:
        dictionary = Dictionary(db._store, Scope(session, corpus), "wordnet", encoder)
        found = dictionary.candidates(uses, dictionary.headwords(uses))
    return [
        Word(
            each.evidence,
            np.array([np.isin(each.ids, gold) for gold in uses[word]["senses"].to_pylist()]),
            np.array([f"{sense['headword']} {sense['word_class']}" for sense in each.senses]),
        )
        for word, each in found.items()
    ]


def feature_weights(*sets: list[Word]) -> dict[str, float]:
    """Fit the conditional logit by maximum likelihood, which also calibrates it. Each set of words weighs the same."""
    names, rows, is_right, sizes, shares = list(sets[0][0].evidence.features()), [], [], [], []
    for words in sets:
        for evidence, right, _ in words:
            is_allowed = evidence.is_allowed & (right & evidence.is_allowed).any(axis=1, keepdims=True)
            rows.append(np.stack(np.broadcast_arrays(*evidence.features().values()), axis=-1)[is_allowed])
            is_right.append(right[is_allowed])
            sizes += [size for size in is_allowed.sum(axis=1) if size]
        shares += [1 / (len(sizes) - len(shares))] * (len(sizes) - len(shares))
    features, right, use = np.concatenate(rows), np.concatenate(is_right), np.repeat(np.arange(len(sizes)), sizes)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(features @ weights)
        total, wanted = np.bincount(use, odds), np.bincount(use, odds * right)
        errors = odds * (1 / total[use] - right / wanted[use]) * np.array(shares)[use]
        return np.log(total / wanted) @ shares, errors @ features

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B")
    return dict(zip(names, best.x.round(2).tolist(), strict=True))


def after_corrections(words: list[Word], weights: Weights, most: int = CORRECTIONS) -> float:
    """The accuracy on half of each word's uses, after correcting up to `most` wrong tags in the other half."""
    hits = []
    for evidence, right, _ in words:
        order = np.random.default_rng(0).permutation(np.flatnonzero(right.any(axis=1)))
        seen, rest, chances = order[::2], order[1::2], sense_chances(evidence, weights)
        rows = seen[~right[seen, chances[seen].argmax(axis=1)]][:most]
        chances = corrected(chances, evidence.uses, rows, right[rows].argmax(axis=1), 0, weights)
        hits += list(right[rest, chances[rest].argmax(axis=1)])
    return 100 * float(np.mean(hits))


def with_gaps(words: list[Word], weights: Weights) -> Weights:
    """Add the highest threshold that keeps to FALSE_ALARMS, and the curve that tells deleted senses from others."""
    fits = [fit(evidence, weights) for evidence, *_ in words]
    low, high = min(map(min, fits)), max(map(max, fits))
    while high - low > 0.01:
        trial = replace(weights, gap_threshold=(low + high) / 2)
        alarms = np.mean([bool(find_gaps(w.evidence.uses, own, trial)) for w, own in zip(words, fits, strict=True)])
        low, high = (trial.gap_threshold, high) if alarms <= FALSE_ALARMS else (low, trial.gap_threshold)
    recorded, deleted, noticed = [], [], []
    weights = replace(weights, gap_threshold=round(float(low), 2))
    for word, own in zip(words, fits, strict=True):
        evidence, right, _ = word
        near, is_common = neighbourhoods(evidence.uses), right.mean(axis=0) >= MIN_SENSE_SHARE
        recorded += list(own[near].mean(axis=1))
        for sense in np.flatnonzero(is_common & (right.sum(axis=0) >= MIN_SENSE_USES) & ~evidence.is_phrase):
            without = fit(word.without(sense), weights)
            deleted += list(without[near].mean(axis=1)[right[:, sense]])
            noticed.append(bool(find_gaps(evidence.uses, without, weights)))
    print(f"Of {len(noticed)} deleted senses, {100 * np.mean(noticed):.0f}% leave a gap.")
    is_deleted = np.repeat([0, 1], [len(recorded), len(deleted)])
    curve = LogisticRegression(class_weight="balanced").fit(np.c_[recorded + deleted], is_deleted)
    slope, midpoint = -curve.coef_[0, 0], -curve.intercept_[0] / curve.coef_[0, 0]
    return replace(weights, gap_slope=round(float(slope), 2), gap_midpoint=round(float(midpoint), 2))


def tuned(semcor: list[Word], *others: list[Word]) -> Weights:
    weights = Weights(feature_weights(semcor, *others), 0, 0, 0, 0, 0)
    trials = [replace(weights, label_strength=a, label_reach=b) for a, b in ((6, 0.2), (3, 0.4))]
    accuracy, weights = max(((after_corrections(semcor, trial), trial) for trial in trials), key=lambda pair: pair[0])
    print(f"Accuracy: {after_corrections(semcor, weights, 0):.1f}, and after corrections {accuracy:.1f}")
    return with_gaps(semcor, weights)


def main() -> None:
    options = command_line(__doc__, sorted(file.stem for file in ADAPTERS.glob("*" + ADAPTER_SUFFIX))).parse_args()
    db, uses = open_database(options.database, options.data), semcor_uses(options.data)
    chosen = {word: uses[word] for word in divided_words(uses, options.data)[0]}
    for encoder in options.encoder:
        adapter = str(ADAPTERS / (encoder + ADAPTER_SUFFIX))
        # SemEval's words were trained on. No word of another language was, so they would make it overconfident.
        others = [semeval_words(db, adapter)] if encoder.startswith("english") else []
        weights = tuned(semcor_words(db, adapter, chosen), *others)
        presets = json.loads(PRESETS_FILE.read_text(encoding="utf-8")) | {encoder: asdict(weights)}
        Path(str(PRESETS_FILE)).write_text(json.dumps(presets, indent=1) + "\n", encoding="utf-8")
        print(encoder, weights, flush=True)


if __name__ == "__main__":
    main()
