"""The errors a user can put right. The CLI prints these without a traceback."""

import importlib
from collections.abc import Collection
from types import ModuleType


class CorpusdbError(Exception):
    """A request that cannot be met. The message gives the cause and what to do."""


class InputError(CorpusdbError):
    """A fault in an input file. `source` names the file, `line` is a line number or None, and `cause` explains."""

    def __init__(self, source: object, line: int | None, cause: str) -> None:
        super().__init__(source, line, cause)
        self.source, self.line, self.cause = str(source), line, cause

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        return f"{place}: {self.cause}"


def check_choice(option: str, value: str, choices: Collection[str]) -> None:
    """Refuse a value that is not one of the choices, and list them."""
    if value not in choices:
        raise CorpusdbError(f"There is no {option} {value!r}. Choose from: {', '.join(choices)}.")


def check_at_least(option: str, value: float | None, least: float) -> None:
    if value is not None and value < least:
        raise CorpusdbError(f"--{option} must be {least} or more, not {value}.")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or name the command that installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise CorpusdbError(
            f'This needs {module}, which is optional. In the corpusdb checkout, run: pip install ".[{extra}]"'
        ) from error
