"""Naming and merging a target's senses."""

import unicodedata
from collections.abc import Collection, Mapping, Sequence

from corpusdb.errors import CorpusdbError
from corpusdb.progress import log
from corpusdb.senses.labelling import GIVEN, Labelling
from corpusdb.store.manifest import check_name


def resolve_name(name: str, senses: Collection[str], renamed: Mapping[str, str]) -> str:
    """The sense that a typed name means, in any letter case and even if it has been renamed. Or else a new one."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    meanings = {**renamed, **{sense: sense for sense in sorted(senses)}}
    return meanings.get(name) or {old.casefold(): new for old, new in meanings.items()}.get(name.casefold(), name)


def existing_sense(labelling: Labelling, name: str) -> str:
    """The sense that a typed name means. It is an error if the target has no such sense."""
    senses = labelling.senses()
    sense = resolve_name(str(name), senses, labelling.inventory.renamed)
    if sense not in senses:
        choices = f"Choose from: {', '.join(sorted(senses))}." if senses else "Find some with `corpusdb senses`."
        raise CorpusdbError(f"{labelling.hits.name!r} has no sense {name!r}. {choices}")
    return sense


def merge_senses(labelling: Labelling, group: Sequence[str]) -> None:
    """Merge the other senses of `group` into its first."""
    if len(group) < 2:
        raise CorpusdbError("--merge takes two senses or more, with commas between, such as: --merge 1,3")
    name_senses(labelling, dict.fromkeys(group[1:], existing_sense(labelling, group[0])))


def name_senses(labelling: Labelling, names: Mapping[str, str]) -> None:
    """Rename all at once, so that two senses can swap names. Senses that end with one name are merged."""
    wanted = {existing_sense(labelling, old): new for old, new in names.items()}
    if fixed := sorted(labelling.senses(GIVEN) & {old for old, new in wanted.items() if old != new}):
        raise CorpusdbError(f"The sense {fixed[0]!r} came with the corpus, so it keeps its name.")
    kept, changes, merged = labelling.senses() - set(wanted), {}, set()
    for old, typed in wanted.items():
        new = changes[old] = resolve_name(typed, kept, {})
        check_name(new, "sense")
        if new in kept:
            log.info("Merging the sense %r into %r.", old, new)
            merged.add(new)
        kept.add(new)
    rename_labels(labelling, changes)

    inventory = labelling.inventory
    inventory.renamed = {old: changes.get(new, new) for old, new in inventory.renamed.items()} | changes
    # Stability was measured on single clusters, so a merged sense has none.
    stability = {changes.get(old, old): value for old, value in inventory.stability.items()}
    inventory.stability = {sense: value for sense, value in stability.items() if sense not in merged}
    substitutes: dict[str, list[str]] = {}
    for old, words in inventory.substitutes.items():
        substitutes.setdefault(changes.get(old, old), words)  # those of the largest part, which comes first
    inventory.substitutes = substitutes


def rename_labels(labelling: Labelling, changes: Mapping[str, str]) -> None:
    """Give the labels of each old sense its new name."""
    if changes:
        labelling.hits.scope.run("senses/rename", old_names=list(changes), new_names=list(changes.values()))
        labelling.is_changed = True
