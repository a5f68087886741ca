"""Commands that fetch the papers' data and reproduce their tables."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

import corpusdb
from corpusdb.cli import options
from corpusdb.cli.app import Format, app, command, show

if TYPE_CHECKING:
    from corpusdb import Database, Table


@app.command()
def fetch(
    name: Annotated[Literal["hils", "lexsub", "coinco"], Argument(help="The data set.")],
    folder: Annotated[Path | None, Argument(help="Where to put it. Default: a folder of its name.")] = None,
    mirror: Annotated[str | None, Option(metavar="URL", help="Download files of the same names from here.")] = None,
    format: Format = "table",
) -> None:
    """Download a paper's data, and verify its checksum.

    Example: corpusdb fetch hils
    """
    show(corpusdb.fetch(name, folder, mirror=mirror), format)


@command
def reproduce(
    db: "Database",
    paper: Annotated[Literal["context-vectors", "meaning-in-context"], Argument(help="The paper.")] = "context-vectors",
    corpus: options.Corpus = None,
    space: Annotated[str | None, Option(metavar="NAME", help="A space counted from a large corpus.")] = None,
    data: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="For meaning-in-context: the files of `fetch lexsub`. Default: lexsub."),
    ] = None,
    parse: options.Parse = None,
    seed: options.Seed = 0,
) -> "Table":
    """Print a paper's tables, with our figures beside its own.

    Example: corpusdb reproduce db --space wiki
    """
    return db.reproduce(paper, corpus=corpus, space=space, data=data, parse=parse, seed=seed)
