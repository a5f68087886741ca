"""Call a command's method and print its table. A few commands lay theirs out differently in a terminal."""

from typing import Any

import typer

from corpusdb.cli.folding import fold_audit, fold_changes, fold_entry, fold_senses
from corpusdb.cli.output import check_printable, is_terminal, no_more_than_shown, show
from corpusdb.cli.prompt import run_prompt
from corpusdb.cli.startup import keep_pandas_unloaded
from corpusdb.options import Command
from corpusdb.table import Table

# In a terminal, these commands list only a few rows of each group, or the first group would fill the screen.
_ROWS_PER_GROUP = {"sketch": {"per_relation": 5}, "examples": {"per_sense": 5}}


def run_command(command: Command, database: Any, typed: dict[str, Any], format: str, limit: int | None) -> None:
    """Run a command with the values that were typed for it, and print the result."""

    def call(limit: int | None) -> Table:
        return command.call(database, typed | {"limit": limit})

    check_printable(format)
    keep_pandas_unloaded()
    if is_terminal(format):
        typed = _ROWS_PER_GROUP.get(command.name, {}) | typed
    if "init" in typed:
        if "query" in typed:
            raise typer.BadParameter("Give a query or --init, not both.")
        print(database.init_sql(), end="")
    elif command.name == "sql" and "query" not in typed:
        run_prompt(database, format, limit)
    elif not command.returns_table:
        command.call(database, typed)
    elif format == "table" and command.name == "senses" and "by" not in typed:
        show(fold_senses(call(limit)), format)
    elif format == "table" and command.name == "audit":
        show(fold_audit(call(limit)), format)
    elif format == "table" and command.name == "edit":
        show(fold_entry(call(limit)), format)
    elif format == "table" and command.name == "change" and "targets" in typed:
        show(fold_changes(call(limit)), format)
    else:
        show(no_more_than_shown(call, format, limit), format)
