"""How many of the spellings proposed for the German novels are right, and what accepting them does.

    python benchmarks/spellings.py ../shared/data

The verdicts in judged-spellings.csv are model-labelled. A pair that has none is printed, and counted as wrong.
"""

import csv
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

import corpusdb
from corpusdb.store.scope import Scope
from corpusdb.variants.proposals import MAX_WORDS

TOP, SAMPLE = 200, 100


def judge(name: str, pairs: list[tuple[str, str]]) -> None:
    with Path(__file__).with_name("judged-spellings.csv").open(encoding="utf-8") as file:
        verdicts = {frozenset((row["one"], row["other"])): row["is_right"] == "1" for row in csv.DictReader(file)}
    found = {pair: verdicts.get(frozenset(word.lower() for word in pair)) for pair in pairs}
    print(f"{name}: {sum(map(bool, found.values()))} of {len(pairs)} are right.")
    if unjudged := ["/".join(pair) for pair, verdict in found.items() if verdict is None]:
        print("  Not judged:", *unjudged)


def commonest_close_pairs(db: corpusdb.Database) -> list[tuple[str, str]]:
    """The baseline: the same candidates in the order of the rarer word's frequency, with no other evidence."""
    with db._store.read() as session:
        scope = Scope(session, None)
        words, pairs = scope.table("variants/words", words=MAX_WORDS)["spelling"], scope.table("variants/pairs")
    numbers = np.column_stack([pairs["one"], pairs["other"]])
    commonest = numbers[np.argsort(numbers.max(axis=1), kind="stable")[:TOP]]
    return [(words[one].as_py(), words[other].as_py()) for one, other in commonest]


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, corpusdb.connect(Path(folder) / "db") as db:
        db.ingest(data / "eltec-german" / "novels", language="de")
        db.annotate()
        judge("Baseline", commonest_close_pairs(db))
        started, sheet = time.process_time(), db.spellings()
        print(f"{len(sheet):,} rows in {time.process_time() - started:.0f} CPU seconds.")
        pairs = list(zip(sheet["variant"], sheet["standard"], strict=True))
        judge(f"The top {TOP}", pairs[:TOP])
        judge("The rest, at even steps", pairs[TOP :: (len(pairs) - TOP) // SAMPLE][:SAMPLE])
        print("Before:", Counter(db.kwic("Tür")["match"]))
        started = time.process_time()
        print(*db.annotate(spellings=sheet).notes, f"It took {time.process_time() - started:.0f} CPU seconds.")
        print("After:", Counter(db.kwic("Tür")["match"]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
