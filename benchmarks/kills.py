"""Kill each kind of write part-way. The database must then be whole, and in its old state or its new one.

Half of the kills come at a random time. The others come at a random one of the writer's file operations, as the
moments around a commit are too short to be hit by chance. It needs fork, so it does not run on Windows.
"""

import argparse
import gc
import logging
import multiprocessing
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np

import corpusdb
from corpusdb import Database

Write = Callable[[Database], object]
FIXTURES = Path(__file__).parents[1] / "tests" / "fixtures"
VIEWS = ("documents", "sentences", "tokens", "vocabulary", "labels", "spaces", "triples", "vectors", "results")
FINGERPRINT = " UNION ALL ".join(f"SELECT '{view}', sum(hash(row))::VARCHAR FROM {view} AS row" for view in VIEWS)
REPEAT_EVERY = 10  # after so many kills the write is run again, and must finish the job
_fingerprints: dict[tuple[str, ...], str] = {}


def state(database: Database) -> str:
    """What the views hold, and the history, after every byte has been checked."""
    database.check()
    contents = tuple(file.sha256 for file in database._store.manifest().files())
    if contents not in _fingerprints:
        _fingerprints[contents] = database.sql(f"{FINGERPRINT} ORDER BY ALL").render("json")
    return f"{_fingerprints[contents]} {database.history()['command']}"


def has_strays(database: Database) -> bool:
    """Whether the next writer leaves any file that is not listed, apart from work that can be resumed."""
    with database._store._as_only_writer(create=False):
        listed = {database.path / file for file in ["manifest.json", *database.check()["file"]]}
    return any(path.is_file() and "resume" not in path.parts for path in set(database.path.rglob("*")) - listed)


def run(write: Write, database: Database, seconds: float | None = None, operation: int | None = None) -> int:
    """Write in a new process, and kill it after `seconds` or at a file operation. Returns the operations it began."""
    context = multiprocessing.get_context("fork")
    operations = context.RawValue("i", 0)

    def count_operation(event: str, arguments: tuple[object, ...]) -> None:
        if event in ("open", "os.rename", "os.remove", "os.mkdir") and str(database.path) in str(arguments[0]):
            operations.value += 1
            if operations.value == operation:
                os.kill(os.getpid(), signal.SIGKILL)

    process = context.Process(target=lambda: (sys.addaudithook(count_operation), write(database)))
    process.start()
    process.join(seconds)
    process.kill()
    process.join()
    if process.exitcode not in (0, -signal.SIGKILL):
        sys.exit("The write failed by itself.")
    return operations.value


def trial(write: Write, original: Path, copy: Path, kills: int, chance: random.Random) -> Counter[str]:
    def fresh() -> Database:
        shutil.rmtree(copy, ignore_errors=True)
        return corpusdb.connect(shutil.copytree(original, copy), memory="100MB")

    database = fresh()
    names = {state(database): "old"}
    write(database)  # this also loads the modules that each new process needs
    names[state(database)] = "new"
    gc.freeze()  # or each new process would copy this one's memory as it collects
    started = time.perf_counter()
    operations = run(write, fresh())
    seconds = time.perf_counter() - started
    outcomes: Counter[str] = Counter()
    for number in range(kills):
        if number % 2:
            run(write, fresh(), seconds=chance.uniform(0, seconds))
        else:
            run(write, fresh(), operation=chance.randint(1, operations))
        outcome = names.get(state(database), "lost")
        if outcome == "old" and outcomes["old"] % REPEAT_EVERY == 0:
            write(database)
            outcome = "old" if names.get(state(database)) == "new" else "lost"
        outcomes["lost" if has_strays(database) else outcome] += 1
    return outcomes


def prepare(folder: Path, seed: int) -> dict[str, tuple[Write, Path]]:
    """Each kind of write, with the database that it starts from."""
    texts = [folder / f"{number}.txt" for number in range(4)]
    for text, ids in zip(texts, np.random.default_rng(seed).zipf(1.3, (len(texts), 3000)) % 500, strict=True):
        text.write_text(" ".join(f"word{each}" for each in ids))
    database = corpusdb.connect(folder / "db")
    for text in texts[:3]:
        database.ingest(text)
    database.count("s", window=2, features=100)
    positions = database.kwic("word3")["position"]
    for name, some in (("first.csv", positions[:20]), ("second.csv", positions[10:])):
        (folder / name).write_text("position,sense\n" + "".join(f"{at},{name[0]}{at % 2}\n" for at in some))
    database.label("word3", folder / "first.csv")
    undone = corpusdb.connect(shutil.copytree(database.path, folder / "undone"))
    undone.undo()
    texts[0].write_text(texts[0].read_text() + ". A sentence is added.")
    writes: dict[str, Write] = {
        "update": lambda db: db.ingest(texts[0]),
        "ingest": lambda db: db.ingest(texts[3]),
        "count": lambda db: db.count("s", features=100),
        "label": lambda db: db.label("word3", folder / "second.csv", overwrite=True),
        "undo": Database.undo,
        "compact": Database.compact,
    }
    return {name: (write, database.path) for name, write in writes.items()} | {
        "redo": (Database.redo, undone.path),
        "migration-1": (lambda db: db.remove(space="dense"), FIXTURES / "format-1"),
        "migration-2": (lambda db: db.remove(space="dense"), FIXTURES / "format-2"),
        "repair": (lambda db: db.remove(space="near"), FIXTURES / "format-2-compacted"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", metavar="WRITE", help="Such as ingest or redo. Default: all ten.")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    chance, rows = random.Random(options.seed), []
    with tempfile.TemporaryDirectory() as folder:
        writes = prepare(Path(folder), options.seed)
        writes = {name: writes[name] for name in options.only or writes}
        for name, (write, original) in writes.items():
            seen = trial(write, original, Path(folder) / "copy", options.kills // len(writes), chance)
            rows.append({"write": name} | {outcome: seen[outcome] for outcome in ("old", "new", "lost")})
            print(rows[-1], file=sys.stderr)
    print(corpusdb.Table(rows))
    sys.exit(any(row["lost"] for row in rows))


if __name__ == "__main__":
    main()
