"""Commands that experiment on labelled targets."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from corpusdb.cli import options
from corpusdb.cli.app import command

if TYPE_CHECKING:
    from corpusdb import Database, Table

Vectors = Annotated[
    list[str],
    Option(metavar="V", help="c1, c2, c2n, best, or parts such as c1:tfidf+topic. Repeat it, or use commas."),
]
Metrics = Annotated[list[str], Option(metavar="M", help="How K-Means assigns: l2 or cosine.")]
Seeds = Annotated[int, Option(metavar="N", help="Repeat with N seeds, counting up from --seed.")]
Confusion = Annotated[bool, Option("--confusion", help="Print the confusion table in place of the scores.")]
Key = Annotated[Path | None, Option(metavar="FILE", help="Write the first split's answers as a Senseval key file.")]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Draw the results: .png, .svg or .pdf.")]
PAPER_VECTORS = ["c1", "c2", "c2n"]


def context_options(
    corpus: options.Corpus = None,
    where: options.Where = None,
    space: options.Space = None,
    left: options.Left = None,
    right: options.Right = None,
    within_sentence: options.WithinSentence = False,
    decay: options.Decay = "none",
    unit: options.Unit = "word",
    stop_words: options.StopWords = None,
) -> None:
    """The options of every experiment."""


@command
def geometry(
    db: "Database",
    targets: options.Targets = None,
    vectors: Vectors = PAPER_VECTORS,
    plot: Plot = None,
    window: options.Window = 10,
    **context: Annotated[Any, context_options],
) -> "Table":
    """Measure the parallelism and spread of sense vectors.

    Example: corpusdb geometry db hard line
    """
    return db.geometry(*targets or [], vectors=vectors, plot=plot, window=window, **context)


@command
def disambiguate(
    db: "Database",
    targets: options.Targets = None,
    vectors: Vectors = PAPER_VECTORS,
    learner: Annotated[
        str | None, Option(metavar="L", help="rocchio, svm or logistic. Default: rocchio, and svm for best.")
    ] = None,
    seed: options.Seed = 0,
    seeds: Seeds = 1,
    confusion: Confusion = False,
    key: Key = None,
    plot: Plot = None,
    window: options.Window = 10,
    **context: Annotated[Any, context_options],
) -> "Table":
    """Score a classifier that learns senses from labels.

    Example: corpusdb disambiguate db line --vectors c1,best --space wiki
    """
    runs: dict[str, Any] = {"seed": seed, "seeds": seeds, "confusion": confusion, "key": key, "plot": plot}
    return db.disambiguate(*targets or [], vectors=vectors, learner=learner, window=window, **runs, **context)


@command
def discriminate(
    db: "Database",
    targets: options.Targets = None,
    vectors: Vectors = PAPER_VECTORS,
    metric: Metrics = ["l2", "cosine"],  # noqa: B006
    learner: Annotated[
        str | None, Option(metavar="L", help="kmeans, spectral or merged. Default: kmeans, and merged for best.")
    ] = None,
    senses: Annotated[
        str | None, Option(metavar="N|auto", help="How many clusters. Default: as many as the labels name.")
    ] = None,
    train_on: Annotated[str | None, Option(metavar="CORPUS", help="Cluster this corpus's occurrences.")] = None,
    seed: options.Seed = 0,
    seeds: Seeds = 1,
    confusion: Confusion = False,
    key: Key = None,
    plot: Plot = None,
    window: options.Window = 10,
    **context: Annotated[Any, context_options],
) -> "Table":
    """Score clusters that are found without labels.

    Example: corpusdb discriminate db serve --space wiki --train-on wiki
    """
    runs: dict[str, Any] = {"seed": seed, "seeds": seeds, "confusion": confusion, "key": key, "plot": plot}
    clusters: dict[str, Any] = {"metric": metric, "learner": learner, "senses": senses, "train_on": train_on}
    return db.discriminate(*targets or [], vectors=vectors, window=window, **clusters, **runs, **context)


@command
def compare(
    db: "Database",
    name: Annotated[str, Option(metavar="EXPERIMENT", help="The name to save the scores under.")],
    targets: options.Targets = None,
    vectors: Vectors = PAPER_VECTORS,
    learner: Annotated[
        list[str] | None, Option(metavar="L", help="Classifiers and clusterers. Default: the usual one of each.")
    ] = None,
    metric: Metrics = ["cosine"],  # noqa: B006
    window: Annotated[list[str], Option(metavar="N", help="Window sizes.")] = ["10"],  # noqa: B006
    instances: Annotated[list[str] | None, Option(metavar="N", help="Sample sizes, for a learning curve.")] = None,
    seed: options.Seed = 0,
    seeds: Seeds = 1,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Draw the learning curves: .png, .svg or .pdf.")] = None,
    **context: Annotated[Any, context_options],
) -> "Table":
    """Score every combination of settings, and save the scores for SQL.

    Example: corpusdb compare db --name weights --vectors c1,c1:tfidf --learner rocchio,svm --window 2,10
    """
    grid: dict[str, Any] = {"learner": learner, "metric": metric, "window": window, "instances": instances}
    return db.compare(*targets or [], name=name, vectors=vectors, seed=seed, seeds=seeds, plot=plot, **grid, **context)


@command
def pseudoword(
    db: "Database",
    words: Annotated[list[str], Argument(metavar="WORD WORD...")],
    corpus: options.Corpus = None,
    where: options.Where = None,
) -> "Table":
    """Save an artificial target whose senses are real words.

    Example: corpusdb pseudoword db banana moon
    """
    return db.pseudoword(*words, corpus=corpus, where=where)
