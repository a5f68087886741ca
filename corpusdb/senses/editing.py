"""Editing a target's saved senses: splitting, merging and naming them."""

from collections.abc import Mapping, Sequence
from itertools import count
from string import ascii_lowercase
from typing import Any

import numpy as np

from corpusdb.errors import CorpusdbError
from corpusdb.progress import log
from corpusdb.senses.corrections import Corrections
from corpusdb.senses.induction import check_number, put_clusters
from corpusdb.senses.inventory import UNNAMED, resolve_name
from corpusdb.senses.labelling import GIVEN, Labelling
from corpusdb.senses.settings import Settings
from corpusdb.senses.subentries import add_subentry
from corpusdb.store.manifest import check_name

ASIDE = "aside"  # the sense for lines that are set aside without one


def chosen_sense(
    labelling: Labelling, sense: str | None, phrase: str | None, lines: Any
) -> tuple[str | None, list[str]]:
    """The name of the sense that `edit` is to change, if any, and notes for the user.

    `lines` are first moved to it. It is made if it is new and has lines: those given, or those of the phrase.
    """
    if lines is not None:
        name = labelling.inventory.meaning(sense or phrase or ASIDE)
        moved = Corrections(labelling, overwrite=True).read([lines] if isinstance(lines, int) else lines, name).apply()
        return labelling.existing_sense(name), moved.notes
    if sense is not None:
        name = labelling.existing_sense(sense)
        if phrase and _is_unnamed_cluster(labelling, name) and phrase not in labelling.inventory.senses:
            name_senses(labelling, {name: phrase})
        return labelling.existing_sense(name), []
    if not labelling.inventory.senses:
        raise CorpusdbError(f"{labelling.hits.name!r} has no senses yet. Find some with `corpusdb senses`.")
    return add_subentry(labelling, phrase) if phrase else None, []


def _is_unnamed_cluster(labelling: Labelling, name: str) -> bool:
    return bool(UNNAMED.fullmatch(name)) and name in labelling.senses(["cluster"]) - labelling.senses(GIVEN)


def merge_senses(labelling: Labelling, names: Sequence[str]) -> None:
    """Merge senses into the first of them."""
    if len(names) < 2:
        raise CorpusdbError("--merge takes two senses or more, with commas between, such as: --merge 1,3")
    name_senses(labelling, dict.fromkeys(names[1:], labelling.existing_sense(names[0])))


def split_sense(labelling: Labelling, name: str, settings: Settings) -> list[str]:
    """Divide one sense into new senses by clustering its occurrences, and return messages for the user.

    One part keeps the sense's name and the lines that a person labelled. `settings.senses` is the number of parts.
    """
    sense = labelling.existing_sense(name)
    labelling.hide(["model"])
    hits = labelling.assigned(sense)
    is_trusted = hits["is_trusted"].to_numpy(zero_copy_only=False)
    if len(hits) < 2 or is_trusted.all():
        raise CorpusdbError(
            f"The sense {sense!r} cannot be split: it has fewer than two lines, or none that was clustered or tagged. "
            "Move some of them to a new sense with `corpusdb label`."
        )
    if settings.senses == 1:
        raise CorpusdbError("With --split, --senses is the number of parts, so give 2 or more.")
    check_number(settings.senses, len(hits))
    clusters = settings.or_saved(labelling).model(labelling).cluster(hits, settings.senses, split=True)
    keeps_name = int(np.bincount(clusters.labels[is_trusted], minlength=1).argmax())
    stem = sense if sense[-1].isdigit() else f"{sense}-"  # a spreadsheet would read 2-2 or 2.2 as a date
    lettered = (stem + letter * times for times in count(1) for letter in ascii_lowercase[1:])
    names = put_clusters(labelling, hits, clusters, {keeps_name: sense}, lettered)
    labelling.put("tagger", hits["position"], [None] * len(hits))
    labelling.inventory.renamed[sense] = sense
    whole = labelling.inventory.senses[sense]
    for part in map(labelling.inventory.senses.__getitem__, names):
        part.parent, part.phrase, part.is_aside, part.place = whole.parent, whole.phrase, whole.is_aside, whole.place
    notes = [f"Split {sense} into {', '.join(sorted(names))}."]
    if is_trusted.any():
        notes.append(f"Lines that a person labelled stay in {sense}: {is_trusted.sum():,}.")
    return notes


def name_senses(labelling: Labelling, names: Mapping[str, str]) -> None:
    """Rename senses all at once, so that two can swap names. Senses that get the same name are merged."""
    wanted = {labelling.existing_sense(old): new for old, new in names.items()}
    taken, changes = set(labelling.inventory.senses) - set(wanted), {}
    for old, typed in wanted.items():
        new = changes[old] = resolve_name(typed, taken, {})
        check_name(new, "sense")
        if new != old and old in labelling.senses(GIVEN):
            raise CorpusdbError(f"The sense {old!r} came with the corpus, so it keeps its name.")
        if new in taken:
            log.info("Merging the sense %r into %r.", old, new)
        taken.add(new)
    labelling.rename(changes)
