"""Measure `change` on DWUG, on Wikipedia and on the State of the Union, for the tables of docs/results/change.md.

Usage: python benchmarks/change.py [DATA_FOLDER] [--work FOLDER] [--only PART...]

Each part writes its own rows. Databases are kept in the work folder, if one is given.
"""

import argparse
import csv
import json
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pyarrow as pa
from measuring import measure
from planting import draw_pairs, ingest, random_sides, wikipedia
from scipy.stats import bootstrap, spearmanr
from sense_results import write_rows

import corpusdb
from corpusdb.change import screening
from corpusdb.change.division import divide
from corpusdb.change.screening import Vocabulary
from corpusdb.change.shuffling import Shuffler
from corpusdb.contexts.sources import VectorSources
from corpusdb.languages import load_stop_words
from corpusdb.store.scope import Scope

ROOT = Path(__file__).parents[1]
SEED = 1
PLANTED, TOP = 20, 30
PAGE = "change.md"
SPLITS = 30
NOUNS = """water house film game team book song music station court party lake body street energy software bird stone
fish gold tree letter queen winter teacher oil"""


def whole_vocabulary(name: str, db: corpusdb.Database, *sides: str) -> list[dict[str, Any]]:
    """Run the command in a process of its own, write its summary, and give its rows."""
    is_first = not len(db.sql("FROM spaces"))
    options = [*sides, "--corpus", "main", "--format", "json"]
    cost, printed = measure(sys.executable, "-m", "corpusdb", "change", db.path, *options)
    rows = json.loads(printed)
    frequencies = [row["frequency"] + row["reference_frequency"] for row in rows]
    summary = [
        f"{len(rows):,}",
        f"{np.mean([row['p_value'] < 0.01 for row in rows]):.1%}",
        f"{sum(row['q_value'] < 0.05 for row in rows):,}",
        f"{spearmanr([row['change'] for row in rows], frequencies).statistic:.2f}",
        f"{cost.seconds:.0f} s, {cost.gigabytes:.1f} GB, {'first run' if is_first else 'vectors kept'}",
    ]
    write_rows(PAGE, "vocabulary", [[name, *summary]], 1)
    return rows


def untouched_wikipedia(data: Path, work: Path) -> corpusdb.Database:
    db = corpusdb.connect(work / "untouched")
    if not db.path.exists():
        db.ingest(data / "wikipedia")
    return db


def planted_wikipedia(data: Path, work: Path) -> tuple[corpusdb.Database, dict[str, str]]:
    pairs = draw_pairs(untouched_wikipedia(data, work), PLANTED, 300, 10_000, SEED)
    if not (work / "planted").exists():
        texts = list(wikipedia(data / "wikipedia"))
        ingest(work / "planted", texts, random_sides(len(texts), SEED), pairs)
    return corpusdb.connect(work / "planted"), pairs


def untouched(data: Path, work: Path) -> None:
    whole_vocabulary("Wikipedia, untouched", untouched_wikipedia(data, work), "--where", "hash(document) % 2 = 1")


def planted_quarter(data: Path, work: Path) -> tuple[corpusdb.Database, dict[str, str]]:
    """Every fourth article. Half of the pairs are common nouns, and half are drawn as for the whole."""
    texts = list(wikipedia(data / "wikipedia"))[1::4]
    counts, stopped = Counter(re.findall(r"\w+", " ".join(texts).lower())), set(load_stop_words("en"))
    nouns, draw, pairs = sorted(NOUNS.split(), key=counts.__getitem__, reverse=True), random.Random(SEED), {}
    words = [word for word, count in counts.most_common() if 75 <= count <= 2500 and word.isalpha()]
    for each in nouns, [word for word in words if word not in stopped and word not in nouns]:
        pairs |= draw.sample([*zip(each[::2], each[1::2], strict=False)], PLANTED // 2)
    if not (work / "quarter").exists():
        ingest(work / "quarter", texts, random_sides(len(texts), SEED), pairs)
    return corpusdb.connect(work / "quarter"), pairs


def found(name: str, db: corpusdb.Database, pairs: dict[str, str]) -> None:
    rows = whole_vocabulary(name, db, "--where", "side = 1")
    ranks = {row["word"]: rank for rank, row in enumerate(rows, 1)}
    missed = [
        f"*{word}* (given *{giver}*, {f'rank {ranks[word]}' if word in ranks else 'no rank'})"
        for giver, word in pairs.items()
        if ranks.get(word, TOP + 1) > TOP
    ]
    write_rows(PAGE, "planted", [[name, str(PLANTED - len(missed)), ", ".join(missed) or "None"]], 1)


def planted(data: Path, work: Path) -> None:
    found("Wikipedia, planted", *planted_wikipedia(data, work))


def quarter(data: Path, work: Path) -> None:
    found("A quarter of Wikipedia, planted", *planted_quarter(data, work))


def splits(name: str, db: corpusdb.Database) -> None:
    """Count the contexts once. Then deal the documents out again and again, and test one batch of words each time."""
    with db._store.read() as session:
        sources = VectorSources(db._store, Scope(session, "main"))
        space = sources.word_vectors.topic
        scope = divide(session, "main", "hash(document) % 2 = 1", None, None).groups.scope
        words = screening._count_contexts(scope, Vocabulary("word", (), sources.stop_words, 20, 5), space, SEED)
        vectors, batches, scored = screening._context_word_vectors(space), -(-len(words) // 1000), []
        for split in range(SPLITS):
            contexts = scope.table("change/screen/batch", batch=split % batches, batches=batches)
            documents = contexts["first_passage"].to_numpy() // 2
            is_focus = np.array(random_sides(documents.max() + 1, split), bool)[documents]
            contexts = contexts.drop_columns("is_focus").append_column("is_focus", pa.array(is_focus))
            scores = pa.Table.from_pylist(list(screening._score_batch(contexts, vectors, Shuffler(split))))
            scored.append(screening._beyond_the_usual(scores))
    failed = sum(each["q_value"].min() < 0.05 for each in scored)
    share = np.mean([np.mean(each["p_value"] < 0.01) for each in scored])
    write_rows(PAGE, "splits", [[name, f"{failed} of {SPLITS}", f"{share:.1%}"]], 1)


def address_splits(data: Path, work: Path) -> None:
    splits("Addresses", dated_addresses(data, work))


def novel_splits(data: Path, work: Path) -> None:
    db = corpusdb.connect(work / "novels")
    if not db.path.exists():
        db.ingest(data / "eltec-german/novels")
    splits("Novels", db)


def quarter_splits(data: Path, work: Path) -> None:
    splits("A quarter of Wikipedia", planted_quarter(data, work)[0])


def dated_addresses(data: Path, work: Path) -> corpusdb.Database:
    db, folder = corpusdb.connect(work / "addresses"), data / "state-of-the-union"
    if not db.path.exists():
        db.ingest(folder / "texts", metadata=folder / "metadata.csv")
    return db


def addresses(data: Path, work: Path) -> None:
    db = dated_addresses(data, work)
    name = "State of the Union, after 1950 against before 1900"
    rows = whole_vocabulary(name, db, "--where", "year > 1950", "--reference-where", "year < 1900")
    top = [[row["word"], f"{row['change']:.2f}", row["gained"] or "", row["lost"] or ""] for row in rows[:20]]
    write_rows(PAGE, "addresses", top, 0)


def graded(name: str, data: Path, path: Path, **options: str) -> None:
    """Write the correlation of `change` with DWUG's judgements, and those of the baselines."""
    db = corpusdb.connect(path)
    if not db.path.exists() or not len(db.sql("FROM documents WHERE corpus = 'dwug' LIMIT 1")):
        db.ingest(data / "dwug-english/data", corpus="dwug")
    with (data / "dwug-english/stats_groupings.csv").open(encoding="utf-8") as file:
        gold = {row["lemma"]: float(row["change_graded"]) for row in csv.DictReader(file, delimiter="\t")}
    sides = {"corpus": "dwug", "where": "grouping = 2", "reference_where": "grouping = 1"}
    with patch("corpusdb.change.targets.sense_changes", return_value={}):  # slow, and no part of the score
        rows = db.change(*gold, **sides, **options)
    truth = [gold[word] for word in rows["word"]]
    interval = bootstrap(
        (rows["change"], truth), lambda x, y: spearmanr(x, y).statistic, paired=True, n_resamples=999, rng=SEED
    ).confidence_interval
    # The uses are a sample of 100 a period at most, so the baselines count the word in all the contexts.
    counted = {row["word"]: row for row in db.keywords(**sides)}
    counts = [counted[word.split("_")[0]] for word in rows["word"]]
    frequency = spearmanr([row["observed"] + row["reference_observed"] for row in counts], truth).statistic
    ratio = spearmanr([abs(row["log_ratio"]) for row in counts], truth).statistic
    figures = [
        ["Baseline: the word's frequency in the data set's text", f"{frequency:.2f}"],
        ["Baseline: the size of the log ratio of its two frequencies there", f"{ratio:.2f}"],
        [name, f"{spearmanr(rows['change'], truth).statistic:.2f} ({interval.low:.2f} to {interval.high:.2f})"],
    ]
    write_rows(PAGE, "graded", figures, 1)


def dwug_encoder(data: Path, work: Path) -> None:
    graded("`change --encoder auto`", data, work / "dwug", encoder="auto")


RANKINGS = addresses, untouched, planted, quarter, address_splits, novel_splits, quarter_splits
PARTS = {part.__name__: part for part in (*RANKINGS, dwug_encoder)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=ROOT.parent / "shared/data")
    parser.add_argument("--work", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        work = arguments.work or Path(temporary)
        work.mkdir(exist_ok=True)
        for name in arguments.only:
            PARTS[name](arguments.data, work)


if __name__ == "__main__":
    main()
