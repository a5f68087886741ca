"""Options are declared once, on the parameters of the Python API. Every front end reads them there."""

import inspect
import re
import shlex
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property, wraps
from numbers import Real
from pathlib import PurePath
from typing import Annotated, Any, Literal, ParamSpec, TypeVar, get_args, get_origin

from corpusdb.errors import CorpusdbError, check_choice
from corpusdb.provenance import recording
from corpusdb.table import Table

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_FLAG = re.compile(r"(?<![\w-])--([a-z][a-z-]*[a-z])")

# The running command as it would be typed, such as `count --name near`. The history records it.
running_command: ContextVar[str] = ContextVar("running_command", default="")
# An id for the running command. Nested commands share it, so that they are undone as one step.
running_id: ContextVar[str] = ContextVar("running_id", default="")


@dataclass(frozen=True)
class Option:
    """What a parameter means. It goes in the annotation: `seed: Annotated[int, Option("...", minimum=0)] = 0`.

    The annotation gives the type, and a `Literal` gives the choices.

    metavar:  what help shows for the value, such as FILE.
    repeats:  on the command line it may be given several times, and arrives as a list.
    short:    another spelling on the command line, such as -o.
    named:    a positional parameter that is a --flag on the command line.
    required: a *parameter that needs one value or more.
    """

    help: str
    metavar: str | None = None
    minimum: float | None = None
    maximum: float | None = None
    repeats: bool = False
    short: str | None = None
    named: bool = False
    required: bool = False


@dataclass(frozen=True)
class Declared:
    """One parameter of a command, with its type and its Option."""

    parameter: inspect.Parameter
    type: Any
    option: Option

    @property
    def name(self) -> str:
        return self.parameter.name

    @property
    def flag(self) -> str:
        return "--" + self.name.rstrip("_").replace("_", "-")  # from_ is --from

    @property
    def is_argument(self) -> bool:
        return self.parameter.kind is not self.parameter.KEYWORD_ONLY and not self.option.named

    @property
    def is_variadic(self) -> bool:
        return self.parameter.kind is self.parameter.VAR_POSITIONAL

    @property
    def is_required(self) -> bool:
        return self.option.required if self.is_variadic else self.parameter.default is self.parameter.empty

    @property
    def help(self) -> str:
        """The Option's help, followed by the default, unless that is None, False or empty."""
        default = self.parameter.default
        has_default = type(default) in (str, int, float) and default != "" and "Default" not in self.option.help
        return f"{self.option.help} Default: {default}." if has_default else self.option.help

    @cached_property
    def members(self) -> list[Any]:
        """The types that the parameter accepts, apart from None."""
        is_union = get_origin(self.type) is not Literal and get_args(self.type)
        return [member for member in (get_args(self.type) if is_union else [self.type]) if member is not type(None)]

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.members[0]) if get_origin(self.members[0]) is Literal else ()

    def checked(self, value: Any) -> Any:
        """Return the value, or raise unless it is among the choices (in any letter case) and within the bounds."""
        low, high = self.option.minimum, self.option.maximum
        if self.choices and isinstance(value, str):
            value = value.lower()
            check_choice(self.name.replace("_", " "), value, self.choices)
        if isinstance(value, int | float) and low is not None:
            if high is not None and not low <= value <= high:
                raise CorpusdbError(f"{self.flag} must be from {low:,} to {high:,}, not {value}.")
            if not value >= low:
                raise CorpusdbError(f"{self.flag} must be {low:,} or more, not {value}.")
        return value

    def as_words(self, value: Any) -> list[str]:
        """The command-line arguments that set this parameter to `value`."""
        if isinstance(value, bool):
            return [self.flag] if value else []
        texts = _as_texts(value)
        if self.is_argument or not texts:
            return texts
        return [word for text in (texts if self.option.repeats else [",".join(texts)]) for word in (self.flag, text)]


@dataclass(frozen=True)
class Command:
    """A function of the API that is also a command.

    task:       its heading in --help.
    example:    a command line, from the command's name on.
    parameters: the parameters that have an Option. The others are for Python alone.
    """

    function: Callable[..., Any]
    task: str
    example: str
    parameters: dict[str, Declared]

    @property
    def name(self) -> str:
        return self.function.__name__.replace("_", "-")

    @property
    def description(self) -> str:
        """The command's help text: its docstring without the paragraphs that begin "In Python"."""
        paragraphs = (inspect.getdoc(inspect.unwrap(self.function)) or "").split("\n\n")
        return "\n\n".join(each for each in paragraphs if not each.startswith("In Python"))

    @property
    def takes_database(self) -> bool:
        return "self" in inspect.signature(self.function).parameters

    @property
    def returns_table(self) -> bool:
        return self.function.__annotations__["return"] is not None

    def call(self, database: Any, values: Mapping[str, Any]) -> Any:
        """Run the command with the values that a front end has parsed. None means that a value was not given."""
        given = {name: value for name, value in values.items() if value is not None}
        variadic = [each.name for each in self.parameters.values() if each.is_variadic]
        several = given.pop(variadic[0], ()) if variadic else ()
        return self.function(*[database] * self.takes_database, *several, **given)

    def as_typed(self, values: Mapping[str, Any], database: str | None = None) -> str:
        """The command line for a call with these values, from the command's name on. Defaults are left out."""
        words = [self.name, *filter(None, [database])]
        for each in sorted(self.parameters.values(), key=lambda each: not each.is_argument):
            value = values.get(each.name)
            default = each.parameter.default
            if value is not None and not (type(value) is type(default) and value == default):
                words += each.as_words(value)
        return shlex.join(words)

    def command_line(self, values: Mapping[str, Any], limit: int | None) -> str:
        """The whole command line for a call. It names files without their folders, as it goes into what is shared."""
        files = {name for name, each in self.parameters.items() if each.option.metavar in ("FILE", "SHEET", "PATH")}
        names = {
            name: [PurePath(text).name for text in _as_texts(values[name])]
            for name in files
            if values.get(name) is not None
        }
        typed = self.as_typed({**values, **names}, values["self"].path.name if "self" in values else None)
        return f"corpusdb {typed}" + ("" if limit is None else f" --limit {limit}")


COMMANDS: dict[str, Command] = {}
# Every command takes a limit. One that can save work by it declares the parameter. The others' results are truncated.
LIMIT = Declared(
    inspect.Parameter("limit", inspect.Parameter.KEYWORD_ONLY, default=None),
    int | None,
    Option("Give only the first N rows.", "N", minimum=0),
)


def command(task: str, example: str) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Make a function of the API a command. Its options are checked on each call.

    A parameter with no Option is for Python alone.
    """

    def register(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        signature = inspect.signature(function)
        parameters = {
            name: Declared(each, each.annotation.__origin__, each.annotation.__metadata__[-1])
            for name, each in signature.parameters.items()
            if get_origin(each.annotation) is Annotated
        }

        @wraps(function)
        def run(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
            limit = None if "limit" in parameters else LIMIT.checked(named.pop("limit", None))
            bound = signature.bind(*arguments, **named)
            for name in bound.arguments.keys() & parameters.keys():
                bound.arguments[name] = parameters[name].checked(bound.arguments[name])
            try:
                with (
                    one_step(declared.as_typed(bound.arguments)),
                    recording(declared.command_line(bound.arguments, limit)) as provenance,
                ):
                    result: Any = function(*bound.args, **bound.kwargs)
                if isinstance(result, Table):
                    result.provenance = provenance
                return result if limit is None else result.head(limit)
            except CorpusdbError as error:
                flags = {each.flag[2:]: name for name, each in parameters.items()}
                if named_flags := sorted({*_FLAG.findall(str(error))} & flags.keys()):
                    error.add_note("In Python: " + ", ".join(f"--{flag} is {flags[flag]}=" for flag in named_flags))
                raise

        declared = Command(run, task, example, parameters)
        COMMANDS[declared.name] = declared
        return run

    return register


@contextmanager
def one_step(typed: str) -> Iterator[None]:
    """Make all that the block writes one step of the history, named `typed`. Inside another step, it joins that."""
    outer = running_command.set(running_command.get() or typed)
    outer_id = running_id.set(running_id.get() or uuid.uuid4().hex)
    try:
        yield
    finally:
        running_command.reset(outer)
        running_id.reset(outer_id)


def respelt(message: str, spell: Callable[[str], str]) -> str:
    """Replace each --flag in a message by `spell(flag)`, such as a form's label. `spell` gets it without dashes."""
    return _FLAG.sub(lambda flag: spell(flag[1]), message)


def _as_texts(value: Any) -> list[str]:
    """Format a value as command-line arguments for the history. A data frame or the like is shown by its type."""
    if isinstance(value, str | Real | PurePath):
        return [str(value)]
    if isinstance(value, Mapping):
        return [f"{key}={','.join(_as_texts(item))}" for key, item in value.items()]
    if isinstance(value, list | tuple | set) and not any(isinstance(item, Mapping) for item in value):
        return [text for item in value for text in _as_texts(item)]
    return [f"<{type(value).__name__}>"]
