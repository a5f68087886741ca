"""A three-way merge of one word's entry: the file, the database, and the export that the file came from."""

import re
from typing import Any

from corpusdb.dictionary.model import Example, tidy
from corpusdb.dictionary.own_entries import drafted_rows, sense_id
from corpusdb.dictionary.rows import Row
from corpusdb.dictionary.versions import WHOLE_ENTRY, Version, version_of
from corpusdb.errors import CorpusdbError
from corpusdb.hashing import digest
from corpusdb.senses.inventory import UNNAMED, Inventory, Sense
from corpusdb.senses.writing import edit_sense, order_senses

COLUMNS = ("word", "sense", "field", "database", "file", "outcome")
TAKEN = "taken"
CONFLICTS = (_BOTH, _UNSURE, _OTHER_LINES) = (
    "not taken: changed in the database too",
    "not taken: it is not known which is newer",
    "not taken: the sense has other lines now",
)
_STATUSES = ("draft", "checked", "done")
_CITED = ("source", "author", "title", "date", "url")
_SHARED_WORDS = 0.75
_NAME_WORDS = 4  # a new sense with no name is named by the start of its definition


class Merge:
    """Takes a file's edits into an inventory, and lists each difference in `changes`. It never removes a sense.

    draft:   the entry as it is now, from `senses.entries.draft_entry`.
    base:    the entry as it was exported, or None if that is not known.
    held:    the fields that the file fills anywhere, each with whether it is a sense's. No other field is emptied.
    fixed:   the names that cannot change, as the corpus's files give them.
    replace: the file wins where both sides have changed.
    """

    def __init__(
        self,
        inventory: Inventory,
        draft: Row,
        base: Version | None,
        held: set[tuple[bool, str]],
        fixed: set[str],
        replace: bool,
    ) -> None:
        self.changes: list[dict[str, str | None]] = []
        self._inventory, self._word, self._held, self._fixed = inventory, draft["target"], held, fixed
        self._ours, self._has_base, self._replace = version_of(drafted_rows([draft])), bool(base), replace
        self._base = base or self._ours
        self._senses = {sense_id(self._word, sense.id): sense for sense in inventory.senses.values()}
        self._quoted = {tidy(each["sentence"]): each for sense in draft["senses"] for each in sense["examples"]}

    def take(self, theirs: Version) -> bool:
        """Merge the file's version. Returns False, and changes nothing, if it has none of the word's senses."""
        ids = self._saved_ids(theirs)
        if not ids.keys() - {WHOLE_ENTRY}:
            return False
        self._take_status_and_note(theirs[WHOLE_ENTRY])
        for id in [id for id in theirs if id not in ids]:
            ids[id] = self._add(theirs[id])
        senses: Version = {
            ids[id]: fields | {"parent": ids.get(fields["parent"])} for id, fields in theirs.items() if id
        }
        for id in (id for id in self._base if id in self._senses and id not in senses):
            self._list(id, "sense", None, None, "kept: a file never removes a sense")
        senses = {id: fields for id, fields in senses.items() if self._is_same_sense(id, fields)}
        for id, fields in senses.items():
            self._take_texts(id, fields)
            self._take_examples(id, fields["examples"])
        self._take_parents(senses)
        self._take_order([*senses])
        self._take_names(senses)
        return True

    def _saved_ids(self, theirs: Version) -> dict[str, str]:
        """The saved id of each sense of the file that has one. An editor may change ids, but not all else too."""
        is_cluster = re.compile(re.escape(sense_id(self._word, "")) + UNNAMED.pattern).fullmatch
        ids = {id: id for id in theirs if id in self._base or id in self._senses or is_cluster(id)}
        for field in ("name", "definition", "examples"):
            known = [(fields[field], id) for each in (self._base, self._ours) for id, fields in each.items() if id]
            for id in [id for id in theirs if id not in ids and theirs[id][field]]:
                if same := [
                    saved for value, saved in known if value == theirs[id][field] and saved not in ids.values()
                ]:
                    ids[id] = same[0]
        return ids

    def _add(self, fields: dict[str, Any]) -> str:
        name = (
            fields["name"]
            or fields["phrase"]
            or " ".join(re.findall(r"\w+", fields["definition"] or "new")[:_NAME_WORDS])
        )
        while not name or name in self._inventory.senses:
            name += "+"
        sense = self._inventory.add(name)
        sense.phrase, id = fields["phrase"], sense_id(self._word, sense.id)
        self._senses[id] = sense
        self._base[id] = self._ours[id] = dict.fromkeys(fields) | {key: fields[key] for key in ("name", "phrase")}
        self._list(id, "sense", None, name, TAKEN)
        return id

    def _is_same_sense(self, id: str, fields: dict[str, Any]) -> bool:
        """Whether a sense is still there. After new clustering, the id of a cluster may stand for other lines."""
        then, now = self._base.get(id, fields) if self._has_base else fields, self._ours.get(id)
        if now is None or id not in self._senses:
            outcome = "not taken: the sense is merged, set aside or gone"
        elif UNNAMED.fullmatch(self._senses[id].id) and not self._replace and _have_nothing_in_common(then, now):
            outcome = _OTHER_LINES
        else:
            return True
        if fields != self._base.get(id):
            self._list(id, "sense", now and now["name"], fields["definition"] or fields["name"], outcome)
        return False

    def _wins(self, id: str, field: str, value: Any, is_written: object) -> bool:
        """Whether to take the file's value for a field. `is_written` says that a person set the present one."""
        ours = self._ours[id][field]
        then = self._base.get(id, self._ours[id])[field]
        was_exported = self._has_base and id in self._base
        if value in (ours, then) or not (value or was_exported):
            return False
        if not value and (bool(id), field) not in self._held:
            if is_written:
                self._list(id, field, ours, value, "kept: it is empty all through the file")
            return False
        is_conflict = is_written and not self._replace and (ours != then or not was_exported)
        self._list(id, field, ours, value, (_BOTH if was_exported else _UNSURE) if is_conflict else TAKEN)
        return not is_conflict

    def _take_status_and_note(self, fields: dict[str, Any]) -> None:
        inventory, exported = self._inventory, self._base[WHOLE_ENTRY]
        # Of the values in an entry's rows, the one that is new counts.
        status, note = (
            [text for text in fields[field] or [] if text not in (exported[field] or [])][:1] or fields[field]
            for field in ("status", "note")
        )
        status = status and [status[0].lower()]
        if status and status[0] not in _STATUSES:
            raise CorpusdbError(f"The status of {self._word!r} is {status[0]!r}. Write one of: {', '.join(_STATUSES)}.")
        if status and self._wins(WHOLE_ENTRY, "status", status, inventory.status != "draft"):
            inventory.status = status[0]
        if self._wins(WHOLE_ENTRY, "note", note, inventory.entry_note):
            inventory.entry_note = note and note[0]

    def _take_texts(self, id: str, fields: dict[str, Any]) -> None:
        sense = self._senses[id]
        for field in ("definition", "usage", "note", "pos"):
            if self._wins(id, field, fields[field], getattr(sense, field)):
                edit_sense(self._inventory, sense.name, parent=None, is_aside=None, **{field: fields[field] or ""})
        for field in ("phrase", "synonyms", "translations", "patterns", "collocates"):
            then = self._base.get(id, self._ours[id])[field]
            if fields[field] and fields[field] != then:
                self._list(id, field, then, fields[field], "not taken: this cannot be edited in a file")

    def _take_examples(self, id: str, citations: dict[str, str]) -> None:
        """If the file has added, changed or deleted an example of a sense, pin all that it has, and drop the rest."""
        sense, inventory, now = self._senses[id], self._inventory, self._ours[id]["examples"] or {}
        then = self._base.get(id, {}).get("examples") or {}
        added = [text for text in citations if text not in then and text not in now]
        deleted = [text for text in then if text not in citations and text in now] if self._has_base else []
        if not (added or (deleted and (True, "examples") in self._held)):
            return
        pinned = {tidy(each["sentence"]): each for each in sense.examples}

        def example(text: str) -> dict[str, Any]:
            if text in pinned:
                return pinned[text]
            if line := self._quoted.get(text):
                return {"sentence": line["sentence"], "original": line["sentence"]} | {key: line[key] for key in _CITED}
            if edited := [old for old in deleted if _is_edit_of(text, old)]:
                return example(edited[0]) | {"sentence": text}
            # In a sheet, a new sentence may have been typed over an old one, whose citation is still there.
            cited = Example.cited(text, None if citations[text] in map(then.get, deleted) else citations[text])
            return {"sentence": text, "original": None} | {key: getattr(cited, key) or None for key in _CITED}

        # An exported example that the database no longer has was dropped or moved there.
        kept = [example(text) for text in citations if text in now or text not in then]
        sense.examples = kept + [each for text, each in pinned.items() if text not in (*citations, *deleted)]
        gone = {example(text)["original"] or text for text in deleted} - {each["original"] for each in kept}
        inventory.dropped, sense.is_edited = sorted({*inventory.dropped, *map(digest, gone)}), True
        self._list(id, "examples", deleted, added, TAKEN)

    def _take_parents(self, senses: Version) -> None:
        moved = {}
        for id, fields in senses.items():
            if fields["parent"] in (None, *senses) and self._wins(
                id, "parent", fields["parent"], self._senses[id].parent
            ):
                moved[self._senses[id].name] = self._senses[fields["parent"]].name if fields["parent"] else ""
                self._senses[id].parent = None  # so that a parent and its subsense can change places
        for name, parent in moved.items():
            edit_sense(self._inventory, name, parent=parent)

    def _take_order(self, ids: list[str]) -> None:
        def names(order: Any) -> list[str]:
            return [self._senses[id].name for id in order if id in ids]

        self._base[WHOLE_ENTRY]["order"], self._ours[WHOLE_ENTRY]["order"] = names(self._base), names(self._ours)
        if self._wins(WHOLE_ENTRY, "order", names(ids), any(sense.place for sense in self._senses.values())):
            order_senses(self._inventory, names(ids))

    def _take_names(self, senses: Version) -> None:
        new: dict[str, str] = {}
        for id, fields in senses.items():
            old, name = self._senses[id].name, fields["name"]
            if name and name != old and self._wins(id, "name", name, not UNNAMED.fullmatch(old)):
                if old in self._fixed:
                    self.changes[-1]["outcome"] = "not taken: the corpus's files give this name"
                else:
                    new[old] = name
        names = [new.get(name, name) for name in self._inventory.senses]
        if twice := [name for name in new.values() if names.count(name) > 1]:
            raise CorpusdbError(
                f"Two senses of {self._word!r} would be named {twice[0]!r}. Give each its own name, "
                "or merge them with `corpusdb senses --merge`."
            )
        if new:
            self._inventory.rename(new)

    def _list(self, id: str, field: str, ours: object, theirs: object, outcome: str) -> None:
        sense: Sense | None = self._senses.get(id)
        row = self._word, sense.name if sense else id or None, field, _shown(ours), _shown(theirs), outcome
        self.changes.append(dict(zip(COLUMNS, row, strict=True)))


def _is_edit_of(new: str, old: str) -> bool:
    """Whether a sentence is a shortened or corrected form of another, and so has the same source."""
    words, old_words = (re.findall(r"\w+", each.casefold()) for each in (new, old))
    return sum(word in old_words for word in words) > _SHARED_WORDS * len(words) or new.strip(".。… ") in old


def _have_nothing_in_common(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """Whether two versions of a sense both have examples, and share none, nor a word of their names."""
    first, second = ({*(each["examples"] or ()), *re.findall(r"\w+", each["name"] or "")} for each in (one, other))
    return bool(one["examples"] and other["examples"]) and not first & second


def _shown(value: object) -> str | None:
    items = value if isinstance(value, list) else [value]
    return " | ".join(item["text"] if isinstance(item, dict) else str(item) for item in items if item) or None
