"""How far people agree on the senses of the lines that several of them have labelled."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.errors import CorpusdbError
from corpusdb.search.occurrences import target_name
from corpusdb.store.scope import Scope
from corpusdb.table import Table

RESAMPLES = 2000
SHOWN_PAIRS = 3
_NUMBER, _SHARE, _TEXT = pa.int64(), pa.float64(), pa.string()
_TARGETS = pa.schema(
    dict(target=_TEXT, instances=_NUMBER, annotators=_NUMBER, agreement=_SHARE, alpha=_SHARE)
    | dict(alpha_low=_SHARE, alpha_high=_SHARE, disputed=_NUMBER, confused=pa.list_(_TEXT))
)
_PAIRS = pa.schema(dict(target=_TEXT, sense=_TEXT, other=_TEXT, instances=_NUMBER, alpha=_SHARE, merged_alpha=_SHARE))
_ADVICE = "Write a sheet for each with `corpusdb review --blind`, or give `corpusdb label` each one's --annotator."


def agreement(scope: Scope, targets: Sequence[str], by_pair: bool, seed: int) -> Table:
    """A row for each target or, with `by_pair`, for each pair of its senses that people confuse."""
    names = list(dict.fromkeys(target_name(scope, target) for target in targets))
    judgements = scope.table("senses/judgements", corpus=scope.corpus, targets=names)
    found = judgements["target"].unique().to_pylist()
    if not found or {*names} - {*found}:
        which = "".join(f" of {name!r}" for name in [name for name in names if name not in found][:1])
        raise CorpusdbError(f"No line{which} has been labelled by two people. {_ADVICE}")
    rows: list[dict[str, Any]] = []
    for name in names or found:
        own = judgements.filter(pc.field("target") == name)
        senses, counts = _counts(own)
        pairs = _confused_pairs(senses, counts)
        if by_pair:
            rows += [{"target": name, "alpha": alpha(counts), **pair} for pair in pairs]
            continue
        unruled = own.filter(~pc.field("is_ruled"))["position"]
        low, high = _interval(counts, seed)
        rows.append(
            {
                "target": name,
                "instances": len(counts),
                "annotators": len(pc.list_flatten(own["annotators"]).unique()),
                "agreement": float(np.mean(_agreeing_shares(counts))),
                "alpha": alpha(counts),
                "alpha_low": low,
                "alpha_high": high,
                "disputed": int(np.sum(np.unique(unruled, return_counts=True)[1] > 1)),
                "confused": ["{sense} / {other} ({instances})".format(**pair) for pair in pairs[:SHOWN_PAIRS]],
            }
        )
    notes = ["alpha is Krippendorff's: 1 for full agreement, and 0 for chance. It is empty where all give one sense."]
    if by_pair:
        notes.append("merged_alpha is what alpha would be after `corpusdb senses --merge` of the two senses.")
    else:
        notes.append("alpha_low and alpha_high bound its 95% interval. `corpusdb review --disagreements` shows lines.")
    return Table(pa.Table.from_pylist(rows, _PAIRS if by_pair else _TARGETS), notes)


def alpha(counts: np.ndarray) -> float | None:
    """Krippendorff's alpha for nominal labels, from (lines, senses) counts of people. None if there is one sense."""
    (value,) = _alphas(counts, np.ones((1, len(counts))))
    return None if np.isnan(value) else float(value)


def _alphas(counts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """1 - observed / expected disagreement, for each row of `weights`, which says how often to count each line."""
    observed = weights @ (counts.sum(axis=1) * (1 - _agreeing_shares(counts)))
    totals = weights @ counts
    n = totals.sum(axis=1)
    expected = (n**2 - (totals**2).sum(axis=1)) / (n - 1)
    return 1 - observed / np.where(expected > 0, expected, np.nan)


def _agreeing_shares(counts: np.ndarray) -> np.ndarray:
    """For each line, the share of its pairs of people who agree."""
    people = counts.sum(axis=1)
    return (counts * (counts - 1)).sum(axis=1) / (people * (people - 1))


def _interval(counts: np.ndarray, seed: int) -> list[float | None]:
    """The middle 95% of alpha over resamples of the lines. Lines with equal counts are drawn together, for speed."""
    kinds, sizes = np.unique(counts, axis=0, return_counts=True)
    alphas = _alphas(kinds, np.random.default_rng(seed).multinomial(len(counts), sizes / len(counts), RESAMPLES))
    return [None, None] if np.isnan(alphas).all() else np.nanquantile(alphas, [0.025, 0.975]).tolist()


def _counts(judgements: pa.Table) -> tuple[list[str], np.ndarray]:
    """The senses, and how many people gave each to each line."""
    lines, rows = np.unique(judgements["position"], return_inverse=True)
    senses, columns = np.unique(judgements["sense"], return_inverse=True)
    counts = np.zeros((len(lines), len(senses)), int)
    counts[rows, columns] = judgements["people"]
    return senses.tolist(), counts


def _confused_pairs(senses: Sequence[str], counts: np.ndarray) -> list[dict[str, Any]]:
    """The pairs of senses that were given to the same lines, from the pair with the most."""
    is_given = (counts > 0).astype(int)
    shared, pairs = is_given.T @ is_given, []
    for a, b in combinations(range(len(senses)), 2):
        if shared[a, b]:
            merged = np.column_stack([np.delete(counts, [a, b], axis=1), counts[:, a] + counts[:, b]])
            names = {"sense": senses[a], "other": senses[b]}
            pairs.append(names | {"instances": int(shared[a, b]), "merged_alpha": alpha(merged)})
    return sorted(pairs, key=lambda pair: -pair["instances"])
