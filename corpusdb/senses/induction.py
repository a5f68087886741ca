"""Clustering a target's occurrences into senses, while keeping all that a person has done."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import count
from string import ascii_lowercase
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.errors import CorpusdbError
from corpusdb.progress import log
from corpusdb.senses.labelling import GIVEN, MODELS, TRUSTED, Inventory, Labelling
from corpusdb.senses.naming import existing_sense, rename_labels
from corpusdb.senses.settings import Settings
from corpusdb.senses.tagging import has_own_scheme, tag_occurrences

if TYPE_CHECKING:
    from corpusdb.senses.models import Clusters

MAX_SENSES = 50


def ensure_senses(labelling: Labelling, settings: Settings) -> None:
    """Give every occurrence a sense. Saved senses stay as they are, and `settings` serve only to find missing ones."""
    if _needs_clusters(labelling):
        _cluster(labelling, settings)
    cover_new_occurrences(labelling, settings)


def find_senses(labelling: Labelling, settings: Settings, *, afresh: bool = False) -> list[str]:
    """Cluster, unless the target has senses and no option asks for others. Return notes for the user."""
    _check_number(settings.senses, labelling.hits.count)
    if settings.space is not None:
        labelling.hits.scope.manifest.space_name(settings.space)
    differing = settings.differing(labelling)
    if afresh:
        _cluster(labelling, settings)
    elif labelling.inventory.settings is None:
        if settings.senses is not None or _needs_clusters(labelling):
            _cluster(labelling, settings)
        elif None not in labelling.origins() and (unused := sorted(differing - {"encoder", "stop_words"})):
            log.warning("Every line has a label, so --%s has no effect. To cluster them, add --afresh.", unused[0])
    elif differing == {"stop_words"} and _is_curated(labelling):
        log.warning("Your senses stay as they are, so --stop-words changes only the words shown. See --afresh.")
    elif differing and _is_curated(labelling):
        raise CorpusdbError(
            f"You have named or corrected the senses of {labelling.hits.name!r}, and these options would find others. "
            "To do that, add --afresh: it drops the clusters and their names, and keeps your corrections."
        )
    elif differing:
        _cluster(labelling, settings.or_saved(labelling) if differing == {"stop_words"} else settings)
    if settings.senses is not None or afresh:
        labelling.drop(GIVEN)  # from the working copy only: they would hide the clusters that were asked for
    is_whole = labelling.is_changed and settings.senses is None and len(labelling.senses()) == 1
    return ["The contexts show no clear division. To divide them anyway, add --senses 2."] * is_whole


def cover_new_occurrences(labelling: Labelling, settings: Settings) -> None:
    """Give a sense to the occurrences that have none, as after an append or a run on a part of the corpus."""
    if None not in labelling.origins():
        return
    if labelling.inventory.settings is None or _is_curated(labelling):
        tag_occurrences(labelling, settings, only_new=True)
    else:
        saved = Settings().or_saved(labelling)
        _cluster(labelling, replace(saved, senses=saved.senses and min(saved.senses, labelling.hits.count)))


def split_sense(labelling: Labelling, name: str, settings: Settings) -> list[str]:
    """Cluster the occurrences of one sense, and return notes on what became of it.

    One part keeps the sense's name and all that a person labelled with it. `settings.senses` is the number of parts.
    """
    sense = existing_sense(labelling, name)
    hits = labelling.assigned(sense)
    is_trusted = hits["is_trusted"].to_numpy(zero_copy_only=False)
    if len(hits) < 2 or is_trusted.all():
        raise CorpusdbError(
            f"The sense {sense!r} cannot be split: it has one line, or only lines that a person labelled. "
            "Move some of them to a new sense with `corpusdb label`."
        )
    if settings.senses == 1:
        raise CorpusdbError("With --split, --senses is the number of parts, so give 2 or more.")
    _check_number(settings.senses, len(hits))
    clusters = settings.or_saved(labelling).model(labelling).cluster(hits, settings.senses, split=True)
    numbers = range(int(clusters.labels.max()) + 1)
    heir = max(numbers, key=lambda number: (clusters.labels[is_trusted] == number).sum())
    stem = sense if sense[-1].isdigit() else f"{sense}-"  # a spreadsheet would read 2-2 or 2.2 as a date
    lettered = (stem + letter * times for times in count(1) for letter in ascii_lowercase[1:])
    names = _cluster_names(numbers, {heir: sense}, lettered, {*labelling.senses(), *labelling.inventory.renamed})
    labelling.put("tagger", hits["position"], [None] * len(hits))
    _put_clusters(labelling, hits, clusters, names)
    labelling.inventory.renamed[sense] = sense
    labelling.inventory.substitutes.pop(sense, None)
    kept = [f"Lines that a person labelled stay in {sense}: {is_trusted.sum():,}."] * bool(is_trusted.any())
    return [f"Split {sense} into {', '.join(sorted(names))}.", *kept]


def _check_number(senses: int | None, occurrences: int) -> None:
    if senses is not None and senses > (most := min(MAX_SENSES, occurrences)):
        raise CorpusdbError(f"--senses can be {most} at most here, not {senses}.")


def _needs_clusters(labelling: Labelling) -> bool:
    """Whether some occurrences have no sense, and there is no model or scheme of senses to give them one."""
    return None in labelling.origins() and not labelling.senses(MODELS) and not has_own_scheme(labelling)


def _is_curated(labelling: Labelling) -> bool:
    return bool(labelling.inventory.renamed or labelling.senses(["user"]))


def _cluster(labelling: Labelling, settings: Settings) -> None:
    """Replace the models' labels by new clusters. A person's corrections go with the cluster that succeeds theirs."""
    hits = labelling.assigned()
    clusters = settings.model(labelling).cluster(hits, settings.senses)
    labelling.hits.scope.put("new_clusters", pa.table({"position": hits["position"], "cluster": clusters.labels}))
    successors: dict[str, int] = dict(labelling.hits.scope.rows("senses/successors"))
    heirs = {number: sense for sense, number in reversed(successors.items())}
    numbers = range(int(clusters.labels.max()) + 1)
    names = _cluster_names(numbers, heirs, map(str, count(1)), labelling.senses(TRUSTED))
    # Two clusters may have become one. A number then has no meaning left, whereas a name is a person's distinction.
    rename_labels(
        labelling, {sense: names[at] for sense, at in successors.items() if re.fullmatch(r"\d+[a-z]?", sense)}
    )
    labelling.drop(MODELS)
    labelling.inventory = Inventory(settings.given, corrected_at=labelling.inventory.corrected_at)
    _put_clusters(labelling, hits, clusters, names)


def _cluster_names(numbers: range, heirs: dict[int, str], spare: Iterable[str], taken: Collection[str]) -> list[str]:
    """For each cluster the name that it inherits, or else the next spare one that is not taken."""
    free = (name for name in spare if name not in taken)
    return [heirs.get(number) or next(free) for number in numbers]


def _put_clusters(labelling: Labelling, hits: pa.Table, clusters: "Clusters", names: list[str]) -> None:
    groups = pa.array(clusters.outliers, mask=clusters.outliers < 0).cast(pa.string())
    sources = pc.binary_join_element_wise("outlier", groups, " ")
    labelling.put("cluster", hits["position"], pa.array(names).take(clusters.labels), clusters.confidence, sources)
    labelling.inventory.stability |= dict(zip(names, map(float, clusters.stability), strict=True))
