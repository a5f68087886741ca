"""Commands that experiment on labelled targets."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from corpusdb.cli import options
from corpusdb.cli.app import command

if TYPE_CHECKING:
    from corpusdb import Database, Table

Vectors = Annotated[list[str], Option(metavar="V", help="c1, c2 or c2n. Repeat it, or use commas.")]
PAPER_VECTORS = ["c1", "c2", "c2n"]


def context_options(
    corpus: options.Corpus = None,
    space: options.Space = None,
    window: options.Window = 10,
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
    **context: Annotated[Any, context_options],
) -> "Table":
    """Measure the parallelism and spread of sense vectors.

    Example: corpusdb geometry db hard line
    """
    return db.geometry(*targets or [], vectors=vectors, **context)


@command
def disambiguate(
    db: "Database",
    targets: options.Targets = None,
    vectors: Vectors = PAPER_VECTORS,
    seed: options.Seed = 0,
    **context: Annotated[Any, context_options],
) -> "Table":
    """Score a classifier that learns senses from labels.

    Example: corpusdb disambiguate db line --vectors c1
    """
    return db.disambiguate(*targets or [], vectors=vectors, seed=seed, **context)


@command
def discriminate(
    db: "Database",
    targets: options.Targets = None,
    vectors: Vectors = PAPER_VECTORS,
    metric: Annotated[list[str], Option(metavar="M", help="l2 or cosine.")] = ["l2", "cosine"],  # noqa: B006
    train_on: Annotated[str | None, Option(metavar="CORPUS", help="Cluster this corpus's occurrences.")] = None,
    seed: options.Seed = 0,
    **context: Annotated[Any, context_options],
) -> "Table":
    """Score clusters that are found without labels.

    Example: corpusdb discriminate db serve --space wiki --train-on wiki
    """
    return db.discriminate(*targets or [], vectors=vectors, metric=metric, train_on=train_on, seed=seed, **context)


@command
def pseudoword(
    db: "Database", words: Annotated[list[str], Argument(metavar="WORD WORD...")], corpus: options.Corpus = None
) -> "Table":
    """Save an artificial target whose senses are real words.

    Example: corpusdb pseudoword db banana moon
    """
    return db.pseudoword(*words, corpus=corpus)
