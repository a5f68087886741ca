"""Kill ingest and count at random moments. The database must then be whole, and in its old state or its new one."""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

import corpusdb

FINGERPRINT = """
    SELECT
        (SELECT sum(hash(position, form, document)) FROM tokens),
        (SELECT sum(hash(word, frequency, document_frequency)) FROM vocabulary),
        (SELECT sum(hash(space, word, feature, count)) FROM triples)
"""


def state(database: Path) -> str:
    corpusdb.connect(database).check()
    return corpusdb.connect(database).sql(FINGERPRINT).render("json")


def start(command: list[object], database: Path) -> subprocess.Popen[bytes]:
    """Start a command, and wait until it begins to write."""
    arguments = [sys.executable, "-m", "corpusdb", command[0], database, *command[1:], "--memory", "100MB"]
    process = subprocess.Popen(list(map(str, arguments)), stdout=subprocess.DEVNULL)
    while process.poll() is None and not (database / "scratch").exists():
        time.sleep(0.001)
    return process


def strays(database: Path) -> set[Path]:
    listed = {database / file for file in ["manifest.json", *corpusdb.connect(database).check()["file"]]}
    return {path for path in database.rglob("*") if path.is_file()} - listed


def trial(command: list[object], original: Path, kills: int, chance: random.Random) -> Counter[str]:
    copy = shutil.copytree(original, original.with_name("copy"))
    process, started = start(command, copy), time.perf_counter()
    while (copy / "scratch").exists():
        time.sleep(0.001)
    seconds = time.perf_counter() - started
    process.wait()
    names = {state(original): "old", state(copy): "new"}
    outcomes: Counter[str] = Counter()
    for _ in range(kills):
        shutil.rmtree(copy)
        shutil.copytree(original, copy)
        process = start(command, copy)
        time.sleep(chance.uniform(0, 1.1 * seconds))
        process.kill()
        process.wait()
        outcome = names.get(state(copy), "lost")
        # The same work again must finish the job, and clear up.
        if command[0] == "ingest":
            corpusdb.connect(copy).ingest(command[1])
        else:
            corpusdb.connect(copy).count("s", features=300)
        outcomes[outcome if names.get(state(copy)) == "new" and not strays(copy) else "lost"] += 1
    shutil.rmtree(copy)
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for number, ids in enumerate(np.random.default_rng(options.seed).zipf(1.3, (2, 5, 60_000)) % 5000):
            (folder / str(number)).mkdir()
            for name, text in enumerate(ids):
                (folder / f"{number}/{name}.txt").write_text(" ".join(f"word{each}" for each in text))
        database = corpusdb.connect(folder / "db", memory="100MB")  # little memory makes several shards
        database.ingest(folder / "0")
        database.count("s", window=2, features=300)
        commands = [["ingest", folder / "1"], ["count", "--name", "s", "--features", 300]]
        chance = random.Random(options.seed)
        outcomes = {str(each[0]): trial(each, database.path, options.kills // 2, chance) for each in commands}
    rows = [{"command": name} | {key: seen[key] for key in ("old", "new", "lost")} for name, seen in outcomes.items()]
    print(corpusdb.Table(rows))
    sys.exit(any(row["lost"] for row in rows))


if __name__ == "__main__":
    main()
