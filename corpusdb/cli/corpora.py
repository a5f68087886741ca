"""Commands that fill a database, look into it and take things out."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from corpusdb.cli import options
from corpusdb.cli.app import command

if TYPE_CHECKING:
    from corpusdb import Database, Table


@command
def ingest(
    db: "Database",
    paths: Annotated[list[str], Argument(metavar="PATH...", help="Files or folders, or - for stdin.")],
    corpus: Annotated[str, Option(metavar="NAME", help="The corpus to fill or append to.")] = "main",
    input_format: Annotated[
        str | None,
        Option(metavar="F", help="text, wiki, jsonl, csv, tsv, parquet, conllu, vrt, senseval or examples."),
    ] = None,
    encoding: options.Encoding = "utf-8",
    key: Annotated[Path | None, Option(metavar="FILE", help="A Senseval key with the instances' senses.")] = None,
    text_column: Annotated[str | None, Option(metavar="NAME", help="The column of a table that holds text.")] = None,
    columns: Annotated[str | None, Option(metavar="A,B,...", help="The names of a VRT file's columns.")] = None,
    document_per: Annotated[
        Literal["file", "paragraph", "line"], Option(help="What a document of plain text is.")
    ] = "file",
    token_pattern: Annotated[str | None, Option(metavar="REGEX", help="What a token is, in RE2 syntax.")] = None,
    tokenised: Annotated[bool, Option("--tokenised", help="Spaces separate tokens, and lines sentences.")] = False,
    parse: options.Parse = None,
    replace: Annotated[bool, Option("--replace", help="Remove the corpus, its labels and its spaces first.")] = False,
) -> "Table":
    """Add texts to a corpus.

    Example: corpusdb ingest db texts/ --corpus novels
    """
    return db.ingest(
        *paths,
        corpus=corpus,
        input_format=input_format,
        encoding=encoding,
        key=key,
        text_column=text_column,
        columns=columns,
        document_per=document_per,
        token_pattern=token_pattern,
        tokenised=tokenised,
        parse=parse,
        replace=replace,
    )


@command
def info(db: "Database") -> "Table":
    """List the corpora and spaces.

    Example: corpusdb info db
    """
    return db.info()


@command
def sql(
    db: "Database",
    format: str,
    query: Annotated[str | None, Argument(metavar="[QUERY]", help="Without one, a prompt opens.")] = None,
    init: Annotated[bool, Option("--init", help="Print an init file for the stock DuckDB shell.")] = False,
) -> "Table | None":
    """Query the database in DuckDB SQL.

    Example: corpusdb sql db "SELECT word, frequency FROM vocabulary ORDER BY frequency DESC"
    """
    if init:
        print(db.init_sql(), end="")
    elif query is None:
        from corpusdb.cli.prompt import run_prompt

        run_prompt(db, format)
    else:
        return db.sql(query)
    return None


@command
def check(db: "Database") -> "Table":
    """Verify every file against its checksum.

    Example: corpusdb check db
    """
    return db.check()


@command
def remove(
    db: "Database",
    corpus: Annotated[str | None, Option(metavar="NAME", help="A corpus, with its labels and spaces.")] = None,
    space: Annotated[str | None, Option(metavar="NAME", help="A space.")] = None,
    target: Annotated[str | None, Option(metavar="WORD", help="A target's saved senses, in --corpus.")] = None,
    experiment: Annotated[str | None, Option(metavar="NAME", help="An experiment's saved results.")] = None,
) -> "Table":
    """Remove a corpus, a space, or saved senses or results.

    Example: corpusdb remove db --space old
    """
    return db.remove(corpus=corpus, space=space, target=target, experiment=experiment)
