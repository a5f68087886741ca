"""A target's sense inventory. Each sense has a stable id, so that renaming it changes no saved label."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from itertools import chain, count
from typing import Any, Self

from corpusdb.store.labels import label_key, senses_key
from corpusdb.store.scope import Scope

UNNAMED = re.compile(r"\d+[a-z]*")  # the names that clustering and splitting give
_IN_EVERY_ROW = ("status", "entry_note")  # saved as columns and not in the manifest, so that SQL can read them


@dataclass
class Sense:
    """A cluster, or a sense that a person or the corpus's files named.

    id:                the value stored in its labels: the sense's first name, made unique. It never changes.
    number:            its key and colour in the workbench.
    parent:            the id of the sense that it is a subsense of.
    stability:         if it is one cluster, how well it is found again in resamples, from 0 to 1.
    substitutes:       the words that a masked language model would put in the target's place. None until computed.
    definition_source: the dictionary that the definition was taken from, or None if the user wrote it.
    usage:             a usage label, such as informal.
    pos:               the part of speech that a person gave it. It replaces the commonest tag.
    place:             its rank in the order that a person chose. Senses without one follow, from the commonest.
    phrase:            the idiom or phrasal verb that it is the subentry for.
    is_aside:          its lines are names or noise, and no part of the entry.
    is_edited:         a person has written something about it, so it is kept even if it has no lines.
    examples:          the pinned examples. Each holds its own text and citation, and so outlasts the corpus's text:
                       `sentence`, the `original` that this may be shortened from, and the keys of `Citations.of`.
    """

    id: str
    name: str
    number: int
    definition: str | None = None
    parent: str | None = None
    stability: float | None = None
    substitutes: list[str] | None = None
    definition_source: str | None = None
    usage: str | None = None
    note: str | None = None
    pos: str | None = None
    place: int | None = None
    phrase: str | None = None
    is_aside: bool = False
    is_edited: bool = False
    examples: list[dict[str, Any]] = field(default_factory=list)

    def absorb(self, other: "Sense") -> None:
        """Merge another sense into this one. Two definitions, labels or notes that a person wrote are both kept."""
        self.stability = None  # it was measured on one cluster
        if other.is_edited or not (self.is_edited or self.definition):
            if other.definition and not self.is_edited:
                self.definition = None
            if other.definition not in (None, self.definition):
                self.definition_source = None if self.definition else other.definition_source
            for part in ("definition", "usage", "note"):
                texts = dict.fromkeys(filter(None, [getattr(self, part), getattr(other, part)]))
                setattr(self, part, "; ".join(texts) or None)
        self.examples += [example for example in other.examples if example not in self.examples]
        self.pos, self.place = self.pos or other.pos, self.place or other.place
        self.is_edited |= other.is_edited


@dataclass
class Inventory:
    """A target's senses by name, and how they came about.

    settings:     the options that the latest clusters were found with, or None if there are no clusters.
    preset:       a digest of the tuned numbers that they were found with.
    where:        the subcorpus that the clusters were found in.
    renamed:      the present name of each sense that a person has named, merged or split, by its former name.
    corrected_at: when a person's labels last changed, in seconds since 1970.
    status:       of the entry: draft, checked or done.
    entry_note:   a note on the whole entry.
    dropped:      digests of the sentences that a person does not want quoted.
    tagged_from:  the `dictionary` or the other `corpus` that the tagger learns from, and its `encoder`. A dictionary
                  comes with `earlier_senses`, the ids of the senses that the word had before.
    """

    senses: dict[str, Sense] = field(default_factory=dict)
    settings: dict[str, Any] | None = None
    preset: str | None = None
    where: str | None = None
    renamed: dict[str, str] = field(default_factory=dict)
    corrected_at: float = 0
    status: str = "draft"
    entry_note: str | None = None
    dropped: list[str] = field(default_factory=list)
    tagged_from: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, scope: Scope, target: str, names: Collection[str] | None = None) -> Self:
        """Load a target's saved inventory. `names` are the senses that its labels use, by default the saved ones."""
        key, manifest = senses_key(scope.corpus, target), scope.manifest
        clusters, corrections = (manifest.labels.get(label_key(scope.corpus, o, target)) for o in ("cluster", "user"))
        entry = manifest.senses.get(key) or clusters or corrections  # before format 3, this was saved with the labels
        info: dict[str, Any] = dict(entry.info) if entry else {}
        with scope.labels_of(target):
            saved = scope.query("SELECT * EXCLUDE (corpus, target) FROM stored_senses").to_pylist()
        rows = [{column: value for column, value in row.items() if value is not None} for row in saved]
        info |= {fact: row.pop(fact) for row in rows for fact in _IN_EVERY_ROW if fact in row}
        inventory = cls(
            {row["name"]: Sense(**row) for row in rows},
            info.get("settings") if clusters else None,
            **{
                fact: info[fact]
                for fact in ("preset", "where", "renamed", "corrected_at", "dropped", "tagged_from", *_IN_EVERY_ROW)
                if fact in info
            },
        )
        inventory.keep([*inventory.senses] if names is None else names)
        for fact in {"stability", "substitutes"} & info.keys():
            for name, sense in inventory.senses.items():
                setattr(sense, fact, info[fact].get(name))
        return inventory

    def saved_form(self) -> tuple[list[dict[str, Any]], dict[str, Any]]:
        """The inventory as it is saved: a row for each sense, and a dict of its other fields."""
        facts = asdict(self)
        shared = {fact: facts.pop(fact) for fact in _IN_EVERY_ROW}
        return [sense | shared for sense in facts.pop("senses").values()], facts

    @property
    def is_edited(self) -> bool:
        """Whether a person has named, merged or split a sense, or written any part of the entry."""
        has_written = self.status != "draft" or self.entry_note or any(s.is_edited for s in self.senses.values())
        return bool(self.renamed or self.dropped or has_written)

    def numbers(self) -> dict[str, int]:
        """Map each sense's name to its display number, in ascending order of number."""
        return {sense.name: sense.number for sense in sorted(self.senses.values(), key=lambda sense: sense.number)}

    def keep(self, names: Collection[str]) -> None:
        """Keep the edited senses and those with these names, and add new names. A sense named 3 gets the number 3."""
        parents = {sense.parent for sense in self.senses.values()}
        self.senses = {n: s for n, s in self.senses.items() if n in names or s.is_edited or s.id in parents}
        self.renamed = {old: new for old, new in self.renamed.items() if new in names or new in self.senses}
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

    def add(self, name: str) -> Sense:
        """The sense with this name, made if it is new. It counts as edited, and so is kept even without lines."""
        self.keep([*self.senses, name])
        self.senses[name].is_edited = True
        return self.senses[name]

    def ancestors(self, sense: Sense) -> list[Sense]:
        """A sense's parent, that one's parent, and so on."""
        by_id, found = {each.id: each for each in self.senses.values()}, list[Sense]()
        while sense.parent in by_id and (sense := by_id[sense.parent]) not in found:
            found.append(sense)
        return found

    def rename(self, changes: Mapping[str, str]) -> None:
        """Rename senses all at once. If several get the same name, they merge into the one that already had it."""
        renamed_last = sorted(self.senses.values(), key=lambda sense: changes.get(sense.name, sense.name) != sense.name)
        self.senses, successors = {}, {}
        for sense in renamed_last:
            sense.name = changes.get(sense.name, sense.name)
            if (merged := self.senses.setdefault(sense.name, sense)) is not sense:
                merged.absorb(sense)
            successors[sense.id] = merged
        for sense in self.senses.values():
            sense.parent = successors[sense.parent].id if sense.parent in successors else None
        for sense in self.senses.values():
            if sense in self.ancestors(sense):  # it was merged with a sense above it
                sense.parent = None
        self.renamed = {old: changes.get(new, new) for old, new in self.renamed.items()} | dict(changes)

    def forget_name(self, typed: str) -> None:
        """Let a renamed sense's former name stand for it no longer, so that a new sense can have that name."""
        name = resolve_name(typed, (), {}).casefold()
        self.renamed = {new if old.casefold() == name else old: new for old, new in self.renamed.items()}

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
