"""The page about a target."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from corpusdb.cli import options
from corpusdb.cli.app import command
from corpusdb.cli.senses import By, Target, occurrence_options

if TYPE_CHECKING:
    from corpusdb import Database, Table


@command
def report(
    db: "Database",
    target: Target,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Default: TARGET.html.")] = None,
    by: By = None,
    sample: Annotated[int, Option(metavar="N", help="The most lines that the concordance holds.")] = 5_000,
    stop_words: options.StopWords = None,
    seed: options.Seed = 0,
    **occurrences: Annotated[Any, occurrence_options],
) -> "Table":
    """Write one HTML page about a word: senses, map, collocates, sketch and concordance.

    Example: corpusdb report db bank --output bank.html
    """
    return db.report(target, output=output, by=by, sample=sample, stop_words=stop_words, seed=seed, **occurrences)
