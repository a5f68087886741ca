"""The steps that made a database, and what it takes to undo and redo them. These functions change only manifests."""

import uuid
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import Any

import pyarrow as pa

from corpusdb.errors import CorpusdbError
from corpusdb.options import running_command, running_id
from corpusdb.store.entries import Entry, File, Step
from corpusdb.store.manifest import Manifest
from corpusdb.table import Table

MAX_UNDOABLE = 50
MAX_LISTED = 500
MAX_COMMAND_LENGTH = 300  # a shell can expand a pattern to thousands of files


def listed(manifest: Manifest) -> Table:
    """The steps as a table, with notes on what can be undone and redone."""
    undoable = [step for step in manifest.history if step.before is not None]
    size = sum({file.path: file.size for step in (*undoable, *manifest.undone) for file in step.dropped}.values())
    notes = [
        f"Steps that `undo` can take back, last first: {len(undoable)} (the limit is {MAX_UNDOABLE}). "
        f"They keep {size / 1e6:,.1f} MB, which `compact` frees."
        if undoable
        else "There is no step that `undo` can take back."
    ]
    if manifest.undone:
        notes.append(f"`redo` brings back step {manifest.undone[-1].number}: {manifest.undone[-1].command}")
    return Table(as_rows(manifest.history), notes)


def as_rows(shown: list[Step]) -> pa.Table:
    columns = {"step": pa.int64(), "time": pa.string(), "command": pa.string(), "undoable": pa.bool_()}
    rows = [(step.number, step.time, step.command, step.before is not None) for step in shown]
    return pa.Table.from_pylist([dict(zip(columns, row, strict=True)) for row in rows], pa.schema(columns))


def record(before: Manifest, after: Manifest, *, is_final: bool = False, is_repair: bool = False) -> None:
    """Add a commit to the history of `after`: as a new step, or to the step that the running command has begun.

    A repair does not count as a step. Nor does a commit that changes only caches, indexes or derived spaces.
    """
    history, run = after.history, running_id.get() or uuid.uuid4().hex
    is_step = is_final or (not is_repair and _own_work(before) != _own_work(after))
    if is_step:
        after.undone = []
        if not history or history[-1].run != run:
            command = running_command.get()
            shown = command if len(command) <= MAX_COMMAND_LENGTH else command[:MAX_COMMAND_LENGTH] + " ..."
            time = datetime.now().astimezone().isoformat(timespec="seconds")
            history.append(Step(1 + after.take_ids("step", 1), time, shown, run, before.version))
    if is_step or is_repair:
        for step in (*history[-1:], *after.undone[-1:]):
            step.dropped += _only_in(before, after)
    for age, step in enumerate(reversed(history)):
        if is_final or step.before is None or age >= MAX_UNDOABLE:
            step.before, step.dropped = None, []
    del history[:-MAX_LISTED]


def undo(now: Manifest, expected: int | None, load: Callable[[int], Manifest]) -> tuple[Step, Manifest]:
    """Return the last step, and the manifest with that step undone. `load` reads the manifest of a version."""
    if not now.history:
        raise CorpusdbError("There is nothing to undo: the history has no step.")
    *earlier, last = now.history
    if expected not in (None, last.number):
        raise CorpusdbError(f"Only the last step can be undone, and that is now step {last.number}: {last.command}")
    if last.before is None:
        raise CorpusdbError(
            f"Step {last.number} ({last.command}) cannot be undone. "
            f"Only the last {MAX_UNDOABLE} steps can, and none up to a `compact`."
        )
    then = _restored(load(last.before), now)
    undone = replace(last, after=now.version, dropped=_only_in(now, then))
    return last, replace(then, history=earlier, undone=[*now.undone, undone])


def redo(now: Manifest, expected: int | None, load: Callable[[int], Manifest]) -> tuple[Step, Manifest]:
    """Return the step undone last, and the manifest with that step redone. `load` reads the manifest of a version."""
    if not now.undone:
        raise CorpusdbError("There is nothing to redo: no step has been undone since the database was last changed.")
    *later, step = now.undone
    if expected not in (None, step.number):
        raise CorpusdbError(f"The step to bring back is now step {step.number}: {step.command}")
    then = _restored(load(step.after or 0), now)
    step = replace(step, before=now.version, after=None, dropped=_only_in(now, then))
    return step, replace(then, history=[*now.history, step], undone=later)


def _restored(then: Manifest, now: Manifest) -> Manifest:
    """Prepare the manifest `then` to replace `now`: keep the current caches and ids, and drop entries without files."""
    kept, corpus_ids = now.kept_files(), {corpus.info["id"] for corpus in then.corpora.values()}

    def intact(section: dict[str, Entry[Any]]) -> dict[str, Entry[Any]]:
        files = {name: (file for table in entry.files.values() for file in table) for name, entry in section.items()}
        return {name: entry for name, entry in section.items() if all(file.path in kept for file in files[name])}

    caches = {key: cache for key, cache in now.caches.items() if cache.info["corpus_id"] in corpus_ids}
    return replace(
        then,
        spaces=intact(then.spaces),
        indexes=intact(then.indexes),
        caches=intact(then.caches) | caches,
        next_id=now.next_id,
    )


def _only_in(one: Manifest, other: Manifest) -> list[File]:
    """The files that one state has and the other lacks."""
    shared = {file.path for file in other.files()}
    return [file for file in one.files() if file.path not in shared]


def _own_work(manifest: Manifest) -> dict[str, Any]:
    """The manifest's entries without caches, indexes and derived spaces. Only a change to these is an undoable step."""
    spaces = {name: space for name, space in manifest.spaces.items() if "built_from" not in space.info}
    return manifest.sections | {"spaces": spaces, "caches": {}, "indexes": {}}
