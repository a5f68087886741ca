"""Build the typer application from the commands that the Python API declares."""

import inspect
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperGroup

import corpusdb
from corpusdb.api import Database
from corpusdb.api.parameters import TASKS
from corpusdb.cli.running import run_command
from corpusdb.options import COMMANDS, Command, Declared

_Format = Literal["table", "json", "csv", "markdown", "latex", "parquet", "xlsx"]
_REQUIRED = inspect.Parameter.empty
# The parameters that only the command line has, each with its annotation and default.
_DATABASE = {"db": (Annotated[Path, typer.Argument(metavar="DB", help="The database folder.")], _REQUIRED)}
_PRINTING = {
    "format": (Annotated[_Format, typer.Option(case_sensitive=False, help="How to print.")], "table"),
    "limit": (Annotated[int | None, typer.Option(min=0, metavar="N", help="Print only the first N rows.")], None),
}
_CONNECTION = {
    "memory": (Annotated[str, typer.Option(metavar="SIZE", help="Memory to use before spilling to disk.")], "2GB"),
    "show_sql": (Annotated[bool, typer.Option("--show-sql", help="Print each step's SQL and time to stderr.")], False),
}
_SQL = {
    "query": (Annotated[str | None, typer.Argument(metavar="QUERY", help="Without one, a prompt opens.")], None),
    "init": (Annotated[bool, typer.Option("--init", help="Print an init file for the stock DuckDB shell.")], False),
}


class _Program(TyperGroup):
    """Builds only the command that is asked for, and lists the commands in --help under their tasks."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # After a misspelt name, typer looks among all the commands for one to suggest.
        for name in [cmd_name] if cmd_name in COMMANDS else COMMANDS:
            self.add_command(_built(COMMANDS[name]))
        return super().get_command(ctx, cmd_name)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for task in TASKS:
            with formatter.section(task):
                chosen = [each for each in COMMANDS.values() if each.task == task]
                formatter.write_dl([(each.name.ljust(14), each.description.splitlines()[0]) for each in chosen])


# Plain help loads in half the time of rich help, and shows brackets as they are.
app = typer.Typer(cls=_Program, rich_markup_mode=None, pretty_exceptions_enable=False, no_args_is_help=True)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"corpusdb {corpusdb.__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A corpus database for people who study word meaning."""


def _for_typer(declared: Declared) -> tuple[Any, Any]:
    """A parameter's annotation and default for typer, which parses numbers and choices and leaves the rest as text."""
    option, kind = declared.option, declared.members[0]
    if declared.is_variadic or option.repeats:
        kind = list[str]
    elif len(declared.members) > 1 or not (declared.choices or kind in (bool, int, float)):
        kind = str
    metavar = option.metavar and option.metavar.strip("[]")  # typer adds the brackets
    settings: dict[str, Any] = {"metavar": metavar, "help": declared.help, "case_sensitive": False}
    flags = filter(None, [declared.flag, option.short])
    info = typer.Argument(**settings) if declared.is_argument else typer.Option(*flags, **settings)
    return (Annotated[kind, info], _REQUIRED) if declared.is_required else (Annotated[kind | None, info], None)


def _built(command: Command) -> Any:
    """Build the typer command that runs one command of the Python API."""

    def run(format: str = "table", limit: int | None = None, **values: Any) -> None:
        database = None
        if command.takes_database:
            database = Database(values.pop("db"), memory=values.pop("memory"), show_sql=values.pop("show_sql"))
        # What was not typed is left out, so that the method's own default applies.
        typed = {name: value for name, value in values.items() if value is not False and value not in (None, [], ())}
        run_command(command, database, typed, format, limit)

    every = {name: _for_typer(each) for name, each in command.parameters.items() if name != "limit"}
    if command.name == "sql":
        every |= _SQL
    if command.returns_table:
        every |= _PRINTING
    if command.takes_database:
        every = _DATABASE | every | _CONNECTION
    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = [
        inspect.Parameter(name, keyword, annotation=kind, default=value) for name, (kind, value) in every.items()
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    alone = typer.Typer(rich_markup_mode=None, add_completion=False)
    # \b keeps the example on one line, so that it can be copied.
    alone.command(command.name, help=f"{command.description}\n\n\b\nExample: corpusdb {command.example}")(run)
    return typer.main.get_command(alone)
