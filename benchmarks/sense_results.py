"""Measure the rows of docs/results/senses.md, context-vectors.md and ingredients.md, and write them there."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
from sense_data import ONE_SENSE, ROOT, SPACE, WIKIPEDIA, command_line, open_database

from corpusdb import Database, Table, connect
from corpusdb.contexts.equations import PAPER_VECTORS
from corpusdb.counts.window import Window
from corpusdb.experiments import scores
from corpusdb.experiments.context_vectors import HILS
from corpusdb.experiments.setup import Setup
from corpusdb.senses.models import SenseModel

DATA_SETS = {"senseval": "Senseval-3", "hils": "HILS"}
COUNTED_SPACE = "wiki"
# How far the local HILS figures may be from the paper's: any of Table 1, and the accuracies on average.
PAPER_BOUNDS = [
    ("Table 1", ("parallelism", "spread"), 0.06),
    ("Rocchio", ("rocchio",), 3),
    ("K-Means", ("k-means",), 6),
]
MODIFIERS = {
    "c1": "tfidf ppmi loglik linear harmonic top500 key500 svd100 pairs bigrams",
    "c2": "tfidf ppmi loglik svd100 mean product max pairs bigrams",
}
LOCAL = ["c1", "c2", "c2n", *(f"{name}:{word}" for name, words in MODIFIERS.items() for word in words.split())]
# Vectors, the space that they take word vectors from, and learners.
INGREDIENTS = [
    ([*LOCAL, "c1+c2n:ppmi"], None, "rocchio, kmeans"),
    (["c2n:ppmi", "ep08", "tfp10", "tfp11", "substitutes"], COUNTED_SPACE, "rocchio, kmeans"),
    (["position", "bag", "position+bag:x0.7"], None, "svm, merged"),
    (["topic", "best"], SPACE, "svm, merged"),
    (["best"], SPACE, "rocchio, kmeans"),
    (["best"], SPACE, "logistic, spectral"),
]


def write_rows(page: str, table: str, rows: Iterable[Sequence[str]], key_cells: int) -> None:
    """Put rows in the table that follows `<!-- table -->`, each in place of the one with the same first cells.

    With no `key_cells`, they replace all of its rows.
    """
    path = ROOT / "docs/results" / page
    before, old, after = re.split(rf"(?<=<!-- {table} -->\n)((?:\|.*\n)+)", path.read_text(encoding="utf-8"))
    new = [f"| {' | '.join(row)} |\n" for row in rows]
    print(*new, sep="", end="", flush=True)
    lines = {tuple(line.split("|")[1 : key_cells + 1]): line for line in [*old.splitlines(keepends=True), *new]}
    kept = lines.values() if key_cells else [*old.splitlines(keepends=True)[:2], *new]
    path.write_text(before + "".join(kept) + after, encoding="utf-8")


def mean(table: Table | list[dict], measure: str, digits: int = 1) -> str:
    return f"{fmean(row[measure] for row in table):.{digits}f}"


def senses(db: Database, corpus: str, encoder: str | None) -> None:
    options = {"corpus": corpus, "space": SPACE, "encoder": encoder}
    label = [DATA_SETS[corpus], f"`{encoder}`" if encoder else "counts"]
    found = db.discriminate(vectors="best", senses="auto", **options)
    print(found if len(found) < 9 else "")
    figures = [mean(found, "ari", 3), *(mean(found, measure) for measure in ("accuracy", "majority", "clusters"))]
    given = mean(db.discriminate(vectors="best", **options), "accuracy") if corpus == "hils" else ""
    write_rows("senses.md", "finding", [[*label, *figures, given]], 2)
    tagged = db.disambiguate(vectors="best", **options)
    figures = [mean(tagged, "accuracy"), mean(tagged, "majority"), five_lines(db, options) if corpus == "hils" else ""]
    write_rows("senses.md", "tagging", [label + figures], 2)


def one_sense(db: Database) -> None:
    """How many unseen words with one sense `draft` leaves whole, with counts and all their lines."""
    rows = db.draft(ONE_SENSE["test"].split(), corpus=WIKIPEDIA)
    db.undo()
    split = sorted(row["word"] for row in rows if row["senses"] > 1)
    whole = f"{100 - 100 * len(split) / len(rows):.0f}%"
    write_rows("senses.md", "whole", [["counts", str(len(rows)), whole, ", ".join(split)]], 1)


def five_lines(db: Database, options: dict) -> str:
    """The accuracy of tagging all other instances from five random ones of each sense, over three draws."""
    accuracies = []
    for target, vectorizer in Setup([], **options).runs(db._store, [Window()]):
        model, hits, labels = SenseModel(vectorizer), target.instances, target.senses
        by_sense = [np.flatnonzero(labels == sense) for sense in np.unique(labels)]
        for seed in (1, 2, 3):
            known = np.concatenate(
                [rows[replace(vectorizer, seed=seed).sample(hits.take(rows), 5)] for rows in by_sense]
            )
            rest = np.setdiff1d(np.arange(len(hits)), known)
            tags, _ = model.classify(hits.take(known), labels[known], hits.take(rest))
            accuracies.append(scores.accuracy(labels[rest], tags))
    return f"{fmean(accuracies):.1f}"


def open_plain_database(path: Path, data: Path) -> Database:
    """Wikipedia and HILS without lemmas, with which a pseudoword would take in the other forms of its parts."""
    db = connect(path)
    if not path.exists() or not len(db.sql("FROM spaces")):
        db.ingest(data / "wikipedia", corpus=WIKIPEDIA)
        db.ingest(data / "hils", corpus="hils")
        db.count(COUNTED_SPACE, corpus=WIKIPEDIA)
    return db


def paper(db: Database) -> None:
    rows = db.reproduce(corpus="hils", space=COUNTED_SPACE).to_list()
    by_measure = {(row["measure"], row["matrix"], row["target"]): row for row in rows}

    def cells(measure: str, place: tuple[str, str], digits: int) -> list[str]:
        row = by_measure.get((measure, *place), {})
        pairs = ((row.get(name), row.get(f"{name}_paper")) for name in PAPER_VECTORS)
        return [
            "" if ours is None else f"{ours:.{digits}f}" + (f" ({theirs:.{digits}f})" if theirs else "")
            for ours, theirs in pairs
        ]

    places = list(dict.fromkeys((row["matrix"], row["target"]) for row in rows))
    geometry = [[*place, *cells("parallelism", place, 2)[1:], *cells("spread", place, 2)] for place in places]
    write_rows("context-vectors.md", "geometry", geometry, 2)
    learners = ("rocchio", "k-means l2", "k-means cosine")
    majority = {
        place: by_measure.get(("rocchio", *place), by_measure["k-means l2", *place])["majority"] for place in places
    }
    accuracy = [
        [*place, f"{majority[place]:.0f}", *(cell for one in learners for cell in cells(one, place, 0))]
        for place in places
    ]
    write_rows("context-vectors.md", "accuracy", accuracy, 2)
    local = [row for row in rows if row["matrix"] == "local" and row["target"] in HILS]
    differences = []
    for name, measures, bound in PAPER_BOUNDS:
        chosen = [row for row in local if row["measure"].split()[0] in measures]
        gaps = [abs(row[one] - row[f"{one}_paper"]) for row in chosen for one in PAPER_VECTORS if row[f"{one}_paper"]]
        differences.append([name, f"{fmean(gaps):.2g}", f"{max(gaps):.2g}"])
        if (max if name == "Table 1" else fmean)(gaps) > bound:
            raise SystemExit(f"{name} is no longer reproduced: it is off by more than {bound}.")
    write_rows("context-vectors.md", "differences", differences, 1)


def ingredients(db: Database, groups: Sequence[tuple[list[str], str | None, str]]) -> None:
    for names, space, learners in groups:
        rows = db.compare(
            name="ingredients", vectors=names, learner=learners, instances=1000, corpus="hils", space=space
        )
        for name in names:
            tagged, found = (
                [row for row in rows if (row["vectors"], row["task"]) == (name, task)]
                for task in ("disambiguate", "discriminate")
            )
            figures = [mean(tagged, "accuracy"), mean(found, "accuracy"), mean(found, "ari", 2)]
            write_rows(
                "ingredients.md",
                "ingredients",
                [[f"`{name}`", "Wikipedia" if space else "HILS", learners, *figures]],
                3,
            )


def main() -> None:
    parts = [f"{name}:{vectors}" for vectors in ("counts", "auto") for name in DATA_SETS] + ["senseval:fast"]
    parts += ["one-sense", "paper", "paper-ingredients", "ingredients"]
    parser = command_line(__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    for part in options.only:
        if part.startswith("paper"):
            db = open_plain_database(options.database.with_name("plain"), options.data)
        else:
            db = open_database(options.database, options.data, "hils", "senseval")
        if part == "paper":
            paper(db)
        elif part == "one-sense":
            one_sense(db)
        elif part.endswith("ingredients"):
            ingredients(db, INGREDIENTS[:2] if part.startswith("paper") else INGREDIENTS[2:])
        else:
            corpus, _, vectors = part.partition(":")
            senses(db, corpus, None if vectors == "counts" else vectors)


if __name__ == "__main__":
    main()
