"""Commands that count and export spaces."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from corpusdb.cli import options
from corpusdb.cli.app import command

if TYPE_CHECKING:
    from corpusdb import Database, Table


@command
def count(
    db: "Database",
    name: Annotated[str, Option(metavar="SPACE", help="The name to save the space under.")],
    corpus: options.Corpus = None,
    where: options.Where = None,
    context: Annotated[Literal["window", "dependency"], Option(help="What a word co-occurs with.")] = "window",
    window: options.Window = 10,
    left: options.Left = None,
    right: options.Right = None,
    within_sentence: options.WithinSentence = False,
    decay: options.Decay = "none",
    unit: options.Unit = "word",
    features: Annotated[int, Option(metavar="N", help="Columns: the N most frequent words.")] = 20_000,
    rows: Annotated[int | None, Option(metavar="N", help="Rows, if not the same words as the columns.")] = None,
    stop_words: options.StopWords = None,
    min_frequency: Annotated[
        int | None, Option(metavar="N", help="Dependency rows: lemmas seen N times. Default: 1 to 5, by corpus size.")
    ] = None,
    min_feature_frequency: Annotated[
        int | None, Option(metavar="N", help="Dependency columns: those seen N times. Default: 1 to 3, likewise.")
    ] = None,
    update: Annotated[bool, Option("--update", help="Add new shards, with the space's own settings.")] = False,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Count on this Dask scheduler's workers.")] = None,
) -> "Table":
    """Count co-occurrences and save them as a space.

    Example: corpusdb count db --name near --window 5
    """
    return db.count(
        name,
        corpus=corpus,
        where=where,
        context=context,
        window=window,
        left=left,
        right=right,
        within_sentence=within_sentence,
        decay=decay,
        unit=unit,
        features=features,
        rows=rows,
        stop_words=stop_words,
        min_frequency=min_frequency,
        min_feature_frequency=min_feature_frequency,
        update=update,
        cluster=cluster,
    )


@command
def export(
    db: "Database",
    space: Annotated[str, Argument(metavar="SPACE")],
    file: Annotated[Path, Argument(metavar="FILE", help=".npz, .mtx, .parquet, or .txt or .vec for word2vec text.")],
) -> "Table":
    """Write a space to a file.

    Example: corpusdb export db near near.npz
    """
    return db.export(space, file)
