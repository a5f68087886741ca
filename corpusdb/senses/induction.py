"""Finding a target's senses by clustering its occurrences.

Unedited clusters are a draft: they are replaced when options or occurrences change. Once a person has edited the
senses, only --afresh clusters again, and new occurrences are tagged instead.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb import senses
from corpusdb.errors import CorpusdbError
from corpusdb.explore.phrases import strong_phrases
from corpusdb.progress import log
from corpusdb.senses.description import shaky_senses
from corpusdb.senses.inventory import UNNAMED
from corpusdb.senses.labelling import AUTOMATIC, GIVEN, TRUSTED, Labelling
from corpusdb.senses.settings import Settings
from corpusdb.senses.subentries import fill_subentries, put_strong_phrases, subentry_names
from corpusdb.senses.tagging import has_own_scheme, has_teacher, tag_occurrences

MAX_SENSES = 50


def find_senses(labelling: Labelling, settings: Settings, *, afresh: bool = False) -> list[str]:
    """Cluster a target's occurrences if it has no senses or the options have changed. Return notes for the user."""
    check_number(settings.senses, labelling.hits.count)
    if settings.space is not None:
        labelling.scope.manifest.space_name(settings.space)
    differing = settings.differing(labelling)
    if afresh or _has_nothing_to_learn_from(labelling):
        _cluster(labelling, settings)
    elif labelling.inventory.settings is None:
        if settings.senses is not None:
            _cluster(labelling, settings)
        elif None not in labelling.origins() and (unused := sorted(differing - {"encoder", "stop_words"})):
            log.warning("Every line has a label, so --%s has no effect. To cluster them, add --afresh.", unused[0])
    elif differing and _is_draft(labelling):
        _cluster(labelling, settings.or_saved(labelling) if differing == {"stop_words"} else settings)
    elif differing == {"stop_words"}:
        log.warning("Your senses stay as they are, so --stop-words changes only the words shown. See --afresh.")
    elif differing:
        raise CorpusdbError(
            f"You have named or corrected the senses of {labelling.hits.name!r}, and these options would find others. "
            "To do that, add --afresh: it drops the clusters and their names, and keeps your corrections."
        )
    if settings.senses is not None or afresh:
        labelling.hide([*GIVEN, "model"])  # these labels would outrank the new clusters
    return _advice(labelling, settings) if labelling.is_changed and settings.senses is None else []


def bring_up_to_date(labelling: Labelling, settings: Settings) -> None:
    """Give a sense to new occurrences, as after an append: cluster again if the senses are unedited, or else tag."""
    # Clustering a subcorpus that holds only some of the clustered lines would cut their senses in two.
    would_cut = _has_clusters_outside(labelling) and any(u.is_inside for u in labelling.usage if u.origin in AUTOMATIC)
    if None in labelling.origins() and _is_draft(labelling) and not would_cut:
        saved = Settings().or_saved(labelling)
        _cluster(labelling, replace(saved, senses=saved.senses and min(saved.senses, labelling.hits.count)))
    cover_new_occurrences(labelling, settings)


def cover_new_occurrences(labelling: Labelling, settings: Settings) -> list[str]:
    """Give a sense to each occurrence that lacks one, without changing the others. Return notes for the user."""
    if not (new := labelling.origins().get(None)):
        return []
    if _has_nothing_to_learn_from(labelling):
        _cluster(labelling, settings)
    else:
        tag_occurrences(labelling, settings, only_new=True)
    return [f"Occurrences that got a sense for this purpose only: {new:,}. To save senses, run `corpusdb senses`."]


def check_number(senses: int | None, occurrences: int) -> None:
    """Refuse more senses than the limit, or than there are occurrences."""
    if senses is not None and senses > (most := min(MAX_SENSES, occurrences)):
        raise CorpusdbError(f"--senses can be {most} at most here, not {senses}.")


def put_clusters(
    labelling: Labelling,
    hits: pa.Table,
    clusters: "senses.models.Clusters",
    inherited: dict[int, str],
    spare_names: Iterable[str],
) -> list[str]:
    """Label the hits with their clusters, and return the clusters' names.

    inherited: existing sense names, by cluster number. The other clusters take the first unused `spare_names`.
    """
    taken = {*labelling.inventory.senses, *labelling.inventory.renamed}
    free = (name for name in spare_names if name not in taken)
    names = [inherited.get(number) or next(free) for number in range(len(clusters.stability))]
    groups = pa.array(clusters.outliers, mask=clusters.outliers < 0).cast(pa.string())
    sources = pc.binary_join_element_wise("outlier", groups, " ")
    labels = pa.array(names).take(clusters.labels)
    labelling.put("cluster", hits["position"], labels, confidence=clusters.confidence, source=sources)
    for name, stability in zip(names, clusters.stability, strict=True):
        if sense := labelling.inventory.senses.get(name):
            sense.stability, sense.substitutes = float(stability), None
    return names


def _advice(labelling: Labelling, settings: Settings) -> list[str]:
    """Notes for the user on new clusters that leave the word whole, or in doubt."""
    found = [sense for sense in labelling.inventory.senses.values() if sense.stability is not None and not sense.phrase]
    notes = ["The contexts show no clear division. To divide them anyway, add --senses 2."] * (len(found) == 1)
    if settings.encoder is None and (notes or shaky_senses(labelling)):
        notes.append("Counts tell senses apart mostly by topic. --encoder auto reads each sentence, and finds more.")
    return notes


def _has_nothing_to_learn_from(labelling: Labelling) -> bool:
    """Whether some occurrences have no sense, and there are neither clusters nor enough labels to train a tagger."""
    has_been_tagged = labelling.senses(["tagger"]) and labelling.senses(TRUSTED)
    can_tag = labelling.senses(["cluster"]) or has_been_tagged or has_own_scheme(labelling) or has_teacher(labelling)
    return not can_tag and None in labelling.origins()


def _is_draft(labelling: Labelling) -> bool:
    """Whether there are clusters, and nobody has edited or corrected them."""
    return labelling.inventory.settings is not None and not labelling.is_touched and not has_teacher(labelling)


def _has_clusters_outside(labelling: Labelling) -> bool:
    """Whether the occurrences are those of a subcorpus, and the rest of the corpus has clusters or tags."""
    is_part = labelling.scope.where is not None
    return is_part and any(each.is_outside for each in labelling.usage if each.origin in AUTOMATIC)


def _cluster(labelling: Labelling, settings: Settings) -> None:
    """Cluster the occurrences anew, replacing all automatic labels. Hand-corrected senses keep their names.

    Unless a number of senses is given, the lines of each strong phrase are not clustered, and make a subentry.
    """
    hits, inventory = labelling.assigned(), labelling.inventory
    phrases = strong_phrases(labelling.hits) if settings.senses is None else []
    is_free = ~np.isin(hits["position"], [at for _, positions in phrases for at in positions])
    if not is_free.any():
        phrases, is_free = [], ~is_free
    others, numbers = hits.filter(is_free), np.full(len(hits), -1)
    clusters = settings.model(labelling).cluster(others, settings.senses)
    numbers[is_free] = clusters.labels
    labelling.scope.put("new_clusters", pa.table({"position": hits["position"], "cluster": numbers}))
    written = {name for name, sense in inventory.senses.items() if sense.is_edited}
    corrected = [*(labelling.senses(["user"]) | written) - labelling.senses(GIVEN) - {*subentry_names(labelling)}]
    old_clusters = [*labelling.senses(["cluster"])]
    successors = dict(labelling.scope.rows("senses/successors", corrected=corrected, old_clusters=old_clusters))
    inherited = {number: sense for sense, number in reversed(successors.items())}
    is_whole = not _has_clusters_outside(labelling)
    labelling.drop_automatic()
    if is_whole:
        # If two old clusters are now one, merge their corrected senses too, unless they are named or defined.
        unnamed = [old for old in successors.keys() - written if UNNAMED.fullmatch(old)]
        if merged := {old: inherited[successors[old]] for old in unnamed}:
            labelling.rename(merged)
        inventory.renamed = {}
        for sense in inventory.senses.values():
            sense.stability = sense.substitutes = None
    inventory.settings, inventory.where, inventory.tagged_from = settings.given, labelling.scope.where, {}
    inventory.preset = settings.preset_digest(labelling.scope.language)
    put_clusters(labelling, others, clusters, inherited, map(str, count(1)))
    fill_subentries(labelling)
    put_strong_phrases(labelling, phrases)
