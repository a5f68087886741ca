"""Commands that make dense spaces."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from corpusdb.cli import options
from corpusdb.cli.app import command

if TYPE_CHECKING:
    from corpusdb import Database, Table

Name = Annotated[str, Option(metavar="SPACE", help="The name to save the dense space under.")]


@command
def reduce(
    db: "Database",
    space: Annotated[str, Argument(metavar="SPACE")],
    name: Name,
    dimensions: Annotated[int, Option(metavar="N", help="How many to keep.")] = 300,
    weighting: Annotated[Literal["ppmi", "none"], Option(help="How to weigh counts first.")] = "ppmi",
    seed: options.Seed = 0,
) -> "Table":
    """Reduce a space to dense word vectors by SVD.

    Example: corpusdb reduce db wiki --name wiki300
    """
    return db.reduce(space, name=name, dimensions=dimensions, weighting=weighting, seed=seed)


@command
def import_vectors(
    db: "Database",
    file: Annotated[Path, Argument(metavar="FILE", help="word2vec, fastText or GloVe text, compressed or not.")],
    name: Name,
    rows: Annotated[int | None, Option(metavar="N", help="Read only the first N words.")] = None,
    encoding: options.Encoding = "utf-8",
) -> "Table":
    """Read word vectors from a file, as a dense space.

    Example: corpusdb import-vectors db glove.6B.300d.txt --name glove
    """
    return db.import_vectors(file, name=name, rows=rows, encoding=encoding)
