"""One open page's changes to a word: refusing those made from an outdated page, and taking them back.

A write says which facts its page had seen. `senses` and `entry` are digests. A line's position, as a name, stands for
the labels that people have given that line.
"""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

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

    typed:         its command line.
    before, after: the facts about its word and its lines.
    step:          its number in the history, or None if it changed nothing.
    """

    action: Action
    values: Values
    typed: str
    before: Facts = field(default_factory=dict)
    after: Facts = field(default_factory=dict)
    step: int | None = None

    @property
    def lines(self) -> list[str]:
        """The names of the facts about its lines."""
        return [str(position) for position in self.values.get("source_lines", ())]


@dataclass
class Edits:
    """The changes that one open page has made to one word. Jobs about a word take turns, so this needs no lock.

    own: the values that each fact has gone through by this page's writes alone. The page may send a write before it
         has heard how its earlier ones ended, and is not outdated by those.
    """

    database: Database
    target: str
    corpus: str | None
    own: dict[str, list[object]] = field(default_factory=dict)
    done: list[Change] = field(default_factory=list)
    undone: list[Change] = field(default_factory=list)

    def apply(self, action: Action, values: Values, typed: str, seen: Facts) -> Table:
        """Make a change, unless someone else has changed the facts that the page had `seen`."""
        change = Change(action, values, typed)
        table = self._make(change, seen)
        if change.step is not None:
            self.done.append(change)
            self.undone.clear()
        return table

    def undo(self) -> Table:
        """Take back the page's last change, and never another's."""
        if not self.done:
            raise CorpusdbError("This page has made no change to take back. Earlier changes are under “History”.")
        change = self.done[-1]
        if self.database.history()["step"][-1:] == [change.step]:
            self._run(change, {}, partial(self.database.undo, step=change.step))
        elif change.action.inverse:
            values = change.action.inverse(change.values, change.before)
            inverse = partial(write, self.database, change.action, values, f"undo {change.typed}")
            self._run(change, only(change.after, " ".join(change.lines)), inverse)
        else:
            raise CorpusdbError(
                "This page cannot take back its last change, as other changes have been made since. "
                "Under “History” you can undo every step, from the last."
            )
        self.undone.append(self.done.pop())
        return Table([], [_described("Taken back", change)])

    def redo(self) -> Table:
        """Make the change again that the page took back last."""
        if not self.undone:
            raise CorpusdbError("This page has taken back no change, so there is nothing to redo.")
        change = self.undone[-1]
        if self.database.undone()["step"][:1] == [change.step]:
            self._run(change, {}, partial(self.database.redo, step=change.step))
        else:
            self._make(change, change.before)
        self.done.append(self.undone.pop())
        return Table([], [_described("Done again", change)])

    def _make(self, change: Change, seen: Facts) -> Table:
        earlier = set(self.database.history()["step"])
        seen = only(seen, " ".join([change.action.sees, *change.lines]))
        forward = partial(write, self.database, change.action, change.values, change.typed)
        change.before, table, change.after = self._run(change, seen, forward)
        new = [step for step in self.database.history() if step["step"] not in earlier]
        # The history shortens a long command, and another page may have added a step meanwhile.
        change.step = next((s["step"] for s in new if change.typed.startswith(s["command"].removesuffix(" ..."))), None)
        return table

    def _run(self, change: Change, seen: Facts, work: Callable[[], Table]) -> tuple[Facts, Table, Facts]:
        """Do `work` if the `seen` facts still hold. Return the facts before it, its table, and the facts after it."""
        before = self._read(change)
        for name, fact in seen.items():
            if fact not in self._values_up_to(name, before[name]):
                lines = "This line has been corrected" if len(change.lines) == 1 else "A line has been corrected"
                raise CorpusdbError(
                    f"{_CHANGED.get(name, lines)} meanwhile, perhaps in another tab, so nothing was saved. "
                    "The page now shows that change. Look at it, and try again."
                )
        table, after = work(), self._read(change)
        self.own |= {name: [*self._values_up_to(name, before[name]), fact] for name, fact in after.items()}
        return before, table, after

    def _values_up_to(self, name: str, fact: object) -> list[object]:
        """A fact's present value, after any from which this page's own writes have led to it."""
        values = self.own.get(name, [])
        return values if values[-1:] == [fact] else [fact]

    def _read(self, change: Change) -> Facts:
        positions = list(map(int, change.lines))
        return facts_of(self.database.sense_state(self.target, positions, corpus=self.corpus), positions)


def _described(outcome: str, change: Change) -> str:
    lines = f" ({len(change.lines):,})" if change.lines else ""
    return f"{outcome}: {change.action.titled(change.values)}{lines}."
