"""Build the command line from the commands that the Python API declares."""

import os
from pathlib import Path
from typing import Any

import click

import corpusdb
from corpusdb.api import Database
from corpusdb.api.parameters import TASKS
from corpusdb.cli.running import run_command
from corpusdb.options import COMMANDS, Command, Declared

_FORMATS = click.Choice(["table", "json", "csv", "markdown", "parquet"], case_sensitive=False)
_PRINTING = [
    click.Option(["--format"], type=_FORMATS, default="table", help="How to print. Default: table."),
    click.Option(["--limit"], type=click.IntRange(0), metavar="N", help="Print only the first N rows."),
]
_DATABASE = [
    click.Argument(["db"], type=click.Path(path_type=Path)),
    click.Option(["--memory"], default="2GB", metavar="SIZE", help="Spill to disk beyond this. Default: 2GB."),
    click.Option(["--show-sql"], is_flag=True, help="Print each step's SQL and time to stderr."),
]
_INIT = click.Option(["--init"], is_flag=True, help="Print an init file for the stock DuckDB shell.")
# Each shell's start-up file, and the line there that makes Tab complete commands and options.
_COMPLETION = {
    "bash": ("~/.bashrc", 'eval "$(_CORPUSDB_COMPLETE=bash_source corpusdb)"'),
    "zsh": (
        "~/.zshrc",
        'autoload -Uz compinit; compinit\neval "$(_CORPUSDB_COMPLETE=zsh_source corpusdb)"',
    ),
    "fish": ("~/.config/fish/completions/corpusdb.fish", "_CORPUSDB_COMPLETE=fish_source corpusdb | source"),
}


class _Subcommand(click.Command):
    """One command of the API, as click parses it and shows its help."""

    def __init__(self, command: Command) -> None:
        self.command = command
        parameters = [_for_click(each) for each in command.parameters.values() if each.name != "limit"]
        if command.name == "sql":
            parameters[0] = click.Argument(["query"], required=False)  # without a query, a prompt opens
            parameters.append(_INIT)
        if command.returns_table:
            parameters += _PRINTING
        if command.takes_database:
            parameters = [_DATABASE[0], *parameters, *_DATABASE[1:]]
        help = f"{command.description}\n\n\b\nExample: corpusdb {command.example}"  # \b keeps it on one line
        super().__init__(command.name, params=parameters, help=help)

    def invoke(self, ctx: click.Context) -> None:
        # What was not typed is left out, so that the method's own default applies.
        typed = {name: value for name, value in ctx.params.items() if value not in (None, ()) and value is not False}
        database = None
        if self.command.takes_database:
            database = Database(typed.pop("db"), memory=typed.pop("memory"), show_sql=typed.pop("show_sql", False))
        run_command(self.command, database, typed, typed.pop("format", "table"), typed.pop("limit", None))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        arguments = [("DB", "The database folder.")] if self.command.takes_database else []
        for each in self.command.parameters.values():
            if each.is_argument:
                arguments.append((each.option.metavar or each.name.upper(), each.help))
        with formatter.section("Arguments"):
            formatter.write_dl(arguments)
        super().format_options(ctx, formatter)


class _ByTask(click.Group):
    """The program, whose help lists the commands under their tasks."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for task in TASKS:
            with formatter.section(task):
                chosen = [each for each in COMMANDS.values() if each.task == task]
                formatter.write_dl([(each.name.ljust(14), each.description.splitlines()[0]) for each in chosen])


def _for_click(declared: Declared) -> click.Parameter:
    """A parameter of the API as an argument or an option. Numbers and choices are parsed, and the rest stays text."""
    option = declared.option
    kind = declared.members[0] if declared.members in ([int], [float]) else str
    if declared.choices and len(declared.members) == 1:
        kind = click.Choice(declared.choices, case_sensitive=False)
    settings: dict[str, Any] = {"type": kind, "required": declared.is_required}
    if declared.is_argument:
        name = (option.metavar or declared.name.upper()).strip("[]")
        shown = (name if declared.is_required else f"[{name}]") + ("..." if declared.is_variadic else "")
        return click.Argument([declared.name], nargs=-1 if declared.is_variadic else 1, metavar=shown, **settings)
    names = [declared.name, declared.flag, *filter(None, [option.short])]
    if declared.members == [bool]:
        return click.Option(names, is_flag=True, help=declared.help)
    return click.Option(names, multiple=option.repeats, metavar=option.metavar, help=declared.help, **settings)


def _install_completion(ctx: click.Context, _: click.Parameter, is_wanted: bool) -> None:
    if not is_wanted or ctx.resilient_parsing:
        return
    shell = Path(os.environ.get("SHELL", "")).name
    if shell not in _COMPLETION:
        raise corpusdb.CorpusdbError(f"Completion is for {', '.join(_COMPLETION)}, and $SHELL names none of them.")
    name, line = _COMPLETION[shell]
    file = Path(name).expanduser()
    file.parent.mkdir(parents=True, exist_ok=True)
    if not file.exists() or line.encode() not in file.read_bytes():
        with file.open("a", encoding="utf-8") as lines:
            lines.write(f"\n{line}\n")
    click.echo(f"Completion is set up in {file}. It works in the next terminal that you open.")
    ctx.exit()


@click.group(cls=_ByTask, commands=[_Subcommand(each) for each in COMMANDS.values()])
@click.version_option(corpusdb.__version__, message="corpusdb %(version)s", help="Print the version.")
@click.option(
    "--install-completion",
    is_flag=True,
    expose_value=False,
    callback=_install_completion,
    help="Make Tab complete commands and options.",
)
def app() -> None:
    """A corpus database for people who study word meaning."""
