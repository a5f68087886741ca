"""The senses that a word gained and lost, each with a sentence that shows it."""

from typing import Any

import pyarrow as pa
from scipy.stats import fisher_exact

from corpusdb.explore.uncertainty import SIGNIFICANCE
from corpusdb.senses.citations import Citations
from corpusdb.senses.description import Description
from corpusdb.senses.examples import best_examples
from corpusdb.senses.induction import cover_new_occurrences
from corpusdb.senses.labelling import Labelling
from corpusdb.senses.settings import Settings

MIN_RATIO = 2
MIN_SHARE = 0.05
FINER_SENSES = 4
NAMING_WORDS = 4


def sense_changes(labelling: Labelling, sample: pa.Table, settings: Settings, is_stable: bool) -> dict[str, str]:
    """Describe the senses that a target gained and lost, as text for `gained`, `lost` and their `_example` columns.

    The senses are the target's saved ones, or else clusters of both sides together.

    sample:    the occurrences to compare, with `position` and `is_focus`.
    is_stable: a test found no change, so any difference between clusters would be chance.
    """
    hits, is_saved = labelling.hits, bool(labelling.senses())
    hits.scope.put("hit_sides", sample)
    hits.scope.run("change/targets/keep_sample")
    hits.narrowed("in a sample")
    if is_saved:
        cover_new_occurrences(labelling, settings)
        shifted = _shifted(labelling)
    else:
        # A change may lie within one sense, so smaller clusters are tried if the senses show none.
        tries = (_shifted(_clustered(labelling, settings, number)) for number in (None, min(FINER_SENSES, len(sample))))
        shifted = [] if is_stable else next(filter(None, tries), [])
    if not shifted:
        return {}
    described = Description(labelling)
    words = {row["sense"]: ", ".join(row["words"][:NAMING_WORDS]) for row in described.summary(0).to_pylist()}
    senses = {kind: [row["sense"] for row in shifted if row["kind"] == kind] for kind in ("gained", "lost")}
    hits.scope.run("change/targets/keep_changed_hits", **senses)
    sentences = {row["sense"]: row["sentence"] for row in best_examples(described, Citations(hits.scope), 1)}
    columns: dict[str, list[str]] = {}
    for row in shifted:
        sense = row["sense"]
        name = f"{sense}: {words[sense]}" if is_saved else words[sense]
        columns.setdefault(row["kind"], []).append(f"{name} ({row['reference_share']:.0%} → {row['share']:.0%})")
        columns.setdefault(f"{row['kind']}_example", []).append(sentences.get(sense, ""))
    return {column: " | ".join(texts) for column, texts in columns.items()}


def _clustered(labelling: Labelling, settings: Settings, number: int | None) -> Labelling:
    hits = labelling.assigned()
    clusters = settings.model(labelling).cluster(hits, number)
    labelling.put("cluster", hits["position"], clusters.labels.astype(str), confidence=clusters.confidence)
    return labelling


def _shifted(labelling: Labelling) -> list[dict[str, Any]]:
    """A dict for each sense whose share is significantly, and MIN_RATIO times, higher in one of the two subcorpora."""

    def is_shifted(row: dict[str, Any]) -> bool:
        low, high = sorted([row["share"], row["reference_share"]])
        cells = [[row["hits"], row["other_hits"]], [row["reference_hits"], row["other_reference_hits"]]]
        return high >= max(MIN_RATIO * low, MIN_SHARE) and fisher_exact(cells).pvalue < SIGNIFICANCE

    return list(filter(is_shifted, labelling.hits.scope.table("change/targets/sense_shares").to_pylist()))
