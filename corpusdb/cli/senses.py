"""Finding, naming and tagging the senses of a word."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from corpusdb.cli import options
from corpusdb.cli.app import command, show

if TYPE_CHECKING:
    from corpusdb import Database, Table

Target = Annotated[str, Argument(metavar="TARGET", help="A word, a phrase, a /regular expression/ or a CQL query.")]
Forms = Annotated[str | None, Option(metavar="A,B", help="The forms that the target stands for, such as bank,banks.")]
By = Annotated[str | None, Option(metavar="COLUMN", help="Show the senses' shares for each value of this column.")]
SavedSeed = Annotated[
    int | None, Option(min=0, help="The same seed gives the same result. Default: that of the saved senses, or 0.")
]
Export = Annotated[Path | None, Option(metavar="FILE", help="Write the lines to a new CSV file, for `label`.")]


def occurrence_options(
    corpus: options.Corpus = None, where: options.Where = None, forms: Forms = None, space: options.Space = None
) -> None:
    """Which occurrences to take, and which word vectors."""


@command
def senses(
    db: "Database",
    target: Target,
    senses: Annotated[int | None, Option(metavar="N", help="How many senses to find. Default: automatic.")] = None,
    by: By = None,
    name: Annotated[list[str] | None, Option(metavar="SENSE=NAME", help="Name a sense. Repeat it for others.")] = None,
    merge: Annotated[list[str] | None, Option(metavar="A,B", help="Merge these senses into the first.")] = None,
    export: Export = None,
    afresh: Annotated[bool, Option("--afresh", help="Cluster again. Names and tags go; corrections stay.")] = False,
    lines: Annotated[int, Option(min=0, max=1000, metavar="N", help="Typical lines for each sense.")] = 3,
    stop_words: options.StopWords = None,
    seed: SavedSeed = None,
    format: str = "table",
    limit: int | None = None,
    **occurrences: Annotated[Any, occurrence_options],
) -> "Table | None":
    """Find, save and show the senses of a word.

    Example: corpusdb senses db bank --name 1=river --name 2=money
    """
    from corpusdb.report.senses import folded

    changes: dict[str, Any] = {
        "senses": senses,
        "seed": seed,
        "afresh": afresh,
        "name": name or (),
        "merge": merge or (),
    }
    table = db.senses(target, by=by, lines=lines, stop_words=stop_words, export=export, **changes, **occurrences)
    if format != "table" or by is not None:
        return table
    rows = folded(table.head(limit))
    show(rows, format, len(rows))
    return None


@command
def label(
    db: "Database",
    target: Target,
    file: Annotated[Path, Argument(metavar="FILE", help="A CSV file with the columns position and sense.")],
    all: Annotated[bool, Option("--all", help="Save the lines that you left unchanged as your labels too.")] = False,
    encoding: options.Encoding = "utf-8",
    corpus: options.Corpus = None,
    forms: Forms = None,
) -> "Table":
    """Read back the senses that you corrected in a spreadsheet.

    Example: corpusdb label db bank lines.csv
    """
    return db.label(target, file, all=all, encoding=encoding, corpus=corpus, forms=forms)


@command
def tag(
    db: "Database",
    target: Target,
    export: Export = None,
    seed: options.Seed = 0,
    **occurrences: Annotated[Any, occurrence_options],
) -> "Table":
    """Learn from your labels and tag every other occurrence, least certain first.

    Example: corpusdb tag db bank --limit 20
    """
    return db.tag(target, export=export, seed=seed, **occurrences)
