"""One open page's changes to a word: refusing those made from an outdated page, and taking them back.

A write says which facts its page had seen. `senses` and `entry` are digests. A line's position, as a name, stands for
the labels that people have given that line.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field

from corpusdb.errors import CorpusdbError
from corpusdb.options import one_step
from corpusdb.table import Table
from corpusdb.web.declarations import Action, Database, Facts, Values
from corpusdb.web.forms import only

_CHANGED = {
    "senses": "The senses of this word have changed",
    "entry": "This entry has changed",
}


def facts_of(state: Values, positions: Iterable[int] = ()) -> Facts:
    """The facts in a result of `sense_state`, with those about the lines at `positions`."""
    lines = {str(at): state["lines"].get(at, {}).get("people", []) for at in positions}
    return only(state, "senses entry") | lines


def parsed_facts(texts: Iterable[object]) -> Facts:
    """Read the `seen` fields of a form. Each is a JSON object."""
    try:
        return {name: fact for text in texts for name, fact in json.loads(str(text)).items()}
    except (ValueError, AttributeError):
        raise CorpusdbError("This form is damaged. Load the page again.") from None


def write(database: Database, action: Action, values: Values, typed: str) -> Table:
    """Run an action as one step of the history, which records it as `typed`."""
    with one_step(typed):
        return (action.run or action.command.call)(database, values)


@dataclass
class Change:
    """A write that a page has made.

    typed:         its command line. step: its number in the history, or None if it changed nothing.
    before, after: the facts that it depends on.
    """

    action: Action
    values: Values
    typed: str
    before: Facts
    after: Facts = field(default_factory=dict)
    step: int | None = None


@dataclass
class Edits:
    """The changes that one open page has made to one word. Jobs about a word take turns, so this needs no lock.

    known: the facts as this page's own writes left them. Later writes may be sent before the page has heard of those.
    """

    database: Database
    target: str
    corpus: str | None
    known: Facts = field(default_factory=dict)
    done: list[Change] = field(default_factory=list)
    undone: list[Change] = field(default_factory=list)

    def apply(self, action: Action, values: Values, typed: str, seen: Facts) -> Table:
        """Make a change, unless someone else has changed the facts that the page had `seen`."""
        change = Change(action, values, typed, self._read([action.sees, *map(str, values.get("source_lines", ()))]))
        self._check(only(seen, " ".join(change.before)), change.before)
        table = self._make(change)
        if change.step is not None:
            self.done.append(change)
            self.undone.clear()
        return table

    def undo(self) -> Table:
        """Take back the page's last change, and never another's."""
        if not self.done:
            raise CorpusdbError("This page has made no change to take back. Earlier changes are under “History”.")
        change, last = self.done[-1], self.database.history().to_list()[-1:]
        if last and last[0]["step"] == change.step:
            self.database.undo(step=change.step)
        elif change.action.inverse:
            lines = {name: fact for name, fact in change.after.items() if name.isdigit()}
            self._check(lines, self._read(lines))
            values = change.action.inverse(change.values, change.before)
            write(self.database, change.action, values, f"undo {change.typed}")
        else:
            raise CorpusdbError(
                f"This page cannot take back its last change ({change.typed}), as the database has changed since. "
                "Under “History” you can undo every step, from the last."
            )
        self.known |= self._read([*change.before, *_CHANGED])
        self.undone.append(self.done.pop())
        return Table([], [f"Taken back: {change.typed}"])

    def redo(self) -> Table:
        """Make the change again that the page took back last."""
        if not self.undone:
            raise CorpusdbError("This page has taken back no change, so there is nothing to redo.")
        change = self.undone[-1]
        if self.database.undone()["step"][:1] == [change.step]:
            self.database.redo(step=change.step)
            self.known |= self._read([*change.before, *_CHANGED])
        else:
            now = self._read(change.before)
            self._check(change.before, now)
            change.before = now
            self._make(change)
        self.done.append(self.undone.pop())
        return Table([], [f"Done again: {change.typed}"])

    def _make(self, change: Change) -> Table:
        earlier = set(self.database.history()["step"])
        table = write(self.database, change.action, change.values, change.typed)
        new = [step for step in self.database.history() if step["step"] not in earlier]
        # The history shortens a long command, and another page may have added a step meanwhile.
        change.step = next((s["step"] for s in new if change.typed.startswith(s["command"].removesuffix(" ..."))), None)
        change.after = self._read([*change.before, *_CHANGED])
        self.known |= change.after
        return table

    def _read(self, names: Iterable[str]) -> Facts:
        """The facts with these names, as they are now."""
        positions = [int(name) for name in names if name.isdigit()]
        state = self.database.sense_state(self.target, positions, corpus=self.corpus)
        return only(facts_of(state, positions), " ".join(names))

    def _check(self, seen: Facts, now: Facts) -> None:
        changed = [name for name, fact in seen.items() if now[name] not in (fact, self.known.get(name, fact))]
        if changed:
            lines = "This line has been corrected" if len(now) <= 2 else "One of these lines has been corrected"
            raise CorpusdbError(
                f"{_CHANGED.get(changed[0], lines)} since this page showed it, perhaps in another tab. "
                "So nothing was saved. The page now shows the change: look at it, and try again."
            )
