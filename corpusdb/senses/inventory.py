"""A target's sense inventory. Each sense has a stable id, so that renaming it changes no saved label."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from itertools import chain, count
from typing import Any, Self

from corpusdb.store.labels import label_key, senses_key
from corpusdb.store.scope import Scope


@dataclass
class Sense:
    """A cluster, or a sense that a person or the corpus's files named.

    id:          the value stored in its labels: the sense's first name, made unique. It never changes.
    number:      its key and colour in the workbench.
    parent:      the id of the sense that it is a subsense of.
    stability:   if it is one cluster, how well it is found again in resamples, from 0 to 1.
    substitutes: the words that a masked language model would put in the target's place. None until computed.
    """

    id: str
    name: str
    number: int
    definition: str | None = None
    parent: str | None = None
    stability: float | None = None
    substitutes: list[str] | None = None


@dataclass
class Inventory:
    """A target's senses by name, and how they came about.

    settings:     the options that the latest clusters were found with, or None if there are no clusters.
    where:        the subcorpus that the clusters were found in.
    renamed:      the present name of each sense that a person has named, merged or split, by its former name.
    corrected_at: when a person's labels last changed, in seconds since 1970.
    """

    senses: dict[str, Sense] = field(default_factory=dict)
    settings: dict[str, Any] | None = None
    where: str | None = None
    renamed: dict[str, str] = field(default_factory=dict)
    corrected_at: float = 0

    @classmethod
    def read(cls, scope: Scope, target: str, names: Collection[str]) -> Self:
        """Load a target's saved inventory. `names` are the senses that its labels use."""
        key, manifest = senses_key(scope.corpus, target), scope.manifest
        clusters, corrections = (manifest.labels.get(label_key(scope.corpus, o, target)) for o in ("cluster", "user"))
        entry = manifest.senses.get(key) or clusters or corrections  # before format 3, this was saved with the labels
        info: dict[str, Any] = dict(entry.info) if entry else {}
        rows = scope.query(
            "SELECT * EXCLUDE (sense_set, corpus, target) FROM stored_senses WHERE sense_set = $key", {"key": key}
        )
        inventory = cls(
            {row["name"]: Sense(**row) for row in rows.to_pylist()},
            info.get("settings") if clusters else None,
            **{fact: info[fact] for fact in ("where", "renamed", "corrected_at") if fact in info},
        )
        inventory.keep(names)
        for fact in {"stability", "substitutes"} & info.keys():
            for name, sense in inventory.senses.items():
                setattr(sense, fact, info[fact].get(name))
        return inventory

    def saved_form(self) -> tuple[list[dict[str, Any]], dict[str, Any]]:
        """The inventory as it is saved: a row for each sense, and a dict of its other fields."""
        facts = asdict(self)
        return list(facts.pop("senses").values()), facts

    def numbers(self) -> dict[str, int]:
        """Map each sense's name to its display number, in ascending order of number."""
        return {sense.name: sense.number for sense in sorted(self.senses.values(), key=lambda sense: sense.number)}

    def keep(self, names: Collection[str]) -> None:
        """Keep the senses that have these names, and add those that are new. A sense named 3 gets the number 3."""
        self.senses = {name: sense for name, sense in self.senses.items() if name in names}
        self.renamed = {old: new for old, new in self.renamed.items() if new in names}
        ids, numbers = {sense.id for sense in self.senses.values()}, set(self.numbers().values())
        for name in sorted(set(names) - self.senses.keys(), key=_numbers_first):
            wanted = [int(name)] if re.fullmatch("[1-9][0-9]?", name) else []
            number = next(each for each in chain(wanted, count(1)) if each not in numbers)
            id = name
            while id in ids:
                id += "+"
            self.senses[name] = Sense(id, name, number)
            ids.add(id)
            numbers.add(number)

    def rename(self, changes: Mapping[str, str]) -> None:
        """Rename senses all at once. If several get the same name, they merge into the one that already had it."""
        renamed_last = sorted(self.senses.values(), key=lambda sense: changes.get(sense.name, sense.name) != sense.name)
        self.senses = {}
        for sense in renamed_last:
            sense.name = changes.get(sense.name, sense.name)
            if (merged := self.senses.setdefault(sense.name, sense)) is not sense:
                merged.stability = None  # it was measured on one cluster
                merged.definition = merged.definition or sense.definition
        self.renamed = {old: changes.get(new, new) for old, new in self.renamed.items()} | dict(changes)

    def meaning(self, typed: str, *others: str) -> str:
        """The current name of the sense that a user typed, ignoring case and renaming. An unknown name is kept.

        others: new names that are not senses yet.
        """
        return resolve_name(typed, [*self.senses, *others], self.renamed)


def resolve_name(typed: str, names: Collection[str], renamed: Mapping[str, str]) -> str:
    """Match a typed name to one of `names`, ignoring case and following `renamed`. Failing that, return it tidied."""
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    meanings = {**renamed, **{each: each for each in sorted(names)}}
    return meanings.get(name) or {old.casefold(): new for old, new in meanings.items()}.get(name.casefold(), name)


def _numbers_first(name: str) -> tuple[bool, list[str], str]:
    return not name.isdigit(), [part.zfill(9) for part in re.findall(r"\d+|\D", name.lower())], name
