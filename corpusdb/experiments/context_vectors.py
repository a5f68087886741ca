"""Tables 1 and 2 of Maldonado-Guerra and Emms, with our figures beside theirs."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from statistics import fmean

from corpusdb.contexts.equations import PAPER_VECTORS
from corpusdb.contexts.sources import VectorSources
from corpusdb.contexts.vectorizer import ContextVectorizer
from corpusdb.errors import CorpusdbError
from corpusdb.experiments import protocols
from corpusdb.experiments.protocols import Row
from corpusdb.experiments.targets import Target, labelled_targets, pseudoword
from corpusdb.learners.centroids import METRICS
from corpusdb.progress import log, progress
from corpusdb.store.directory import Store
from corpusdb.store.scope import Scope
from corpusdb.store.session import Session
from corpusdb.table import Table

HILS = ("hard", "interest", "line", "serve")


def reproduce(store: Store, session: Session, corpus: str | None, space: str | None, seed: int) -> Table:
    """Rerun Maldonado-Guerra and Emms's Tables 1 and 2, and return our figures beside theirs in one table.

    With a `space`, the rows for a global word matrix and for pseudowords are included.
    """
    published = list(csv.DictReader((files("corpusdb") / "data/context-vectors.csv").read_text().splitlines()))
    try:
        hils = labelled_targets(session, HILS, corpus)
    except CorpusdbError as error:
        raise CorpusdbError(f"{error}\nThis needs the HILS data: run `corpusdb fetch hils`, then ingest it.") from error
    labelled = Scope(session, hils[0].corpus)
    local = VectorSources(store, labelled)
    runs = [(target, local) for target in hils]
    if space is not None:
        large_corpus = session.manifest.spaces[session.manifest.space_name(space)].info.get("corpus")
        with_space = VectorSources(store, labelled, space, train_on=large_corpus)
        runs += [(target, with_space) for target in hils]
        for name in dict.fromkeys(row["target"] for row in published if row["target"] not in HILS):
            try:
                target = pseudoword(session, large_corpus, name.split("_"))
                runs.append((target, VectorSources(store, Scope(session, target.corpus))))
            except CorpusdbError as error:
                log.warning("Skipped %s: %s", name, error)

    ours: dict[tuple[str, str, str], Row] = defaultdict(dict)
    with progress("Reproducing", len(runs)) as advance:
        for target, sources in runs:
            matrix = "local" if sources.space is None else "global"
            vectorizer = ContextVectorizer(sources, target.name, target.parts, seed=seed)
            for measure, row, score in _measure(target, vectorizer, seed):
                ours[measure, matrix, target.name] |= {row["vectors"]: score, "majority": row.get("majority")}
            advance(1)

    rows = []
    for paper in published:
        if figures := ours.get((paper["measure"], paper["matrix"], paper["target"])):
            row = {"table": int(paper["table"])} | {key: paper[key] for key in ("measure", "matrix", "target")}
            for name in PAPER_VECTORS:
                row |= {name: figures[name], f"{name}_paper": float(paper[name]) if paper[name] else None}
            rows.append(row | {"majority": figures["majority"]})
    return Table(rows, _distances(rows))


def _measure(target: Target, vectorizer: ContextVectorizer, seed: int) -> Iterator[tuple[str, Row, float]]:
    for row in protocols.geometry(target, vectorizer, PAPER_VECTORS):
        yield from ((measure, row, row[measure]) for measure in ("parallelism", "spread"))
    for name in PAPER_VECTORS:
        row = protocols.classification(target, vectorizer, name, "rocchio", [seed]).row
        yield "rocchio", row, row["accuracy"]
    for name in PAPER_VECTORS:
        for trial in protocols.clusterings(target, vectorizer, name, "kmeans", METRICS, [seed]):
            yield f"k-means {trial.metric}", trial.row, trial.row["accuracy"]


def _distances(rows: list[Row]) -> list[str]:
    gaps: dict[str, list[float]] = defaultdict(list)
    for row in rows:
        if row["matrix"] == "local" and row["target"] in HILS:
            group = "Table 1" if row["table"] == 1 else row["measure"].split()[0]
            gaps[group] += [abs(row[name] - row[f"{name}_paper"]) for name in PAPER_VECTORS if row[f"{name}_paper"]]
    return [
        "Spread is the mean cosine between senses: higher means less separation.",
        "A local matrix is counted from all of a word's instances, test ones included. It uses no labels.",
        *(
            f"Local HILS, {name}: off by {fmean(gap):.3g} on average and {max(gap):.3g} at most."
            for name, gap in gaps.items()
        ),
    ]
