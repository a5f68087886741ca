"""What `help()` shows for a command: a plain signature, its options, and its example in Python."""

import inspect
import shlex
from collections import defaultdict
from collections.abc import Mapping

from corpusdb.options import LIMIT, Command, Declared, respelt


def document(command: Command) -> None:
    """Give a command's function a signature without annotations, and add its options and example to its docstring."""
    function, options = command.function, command.parameters
    if command.returns_table and "limit" not in options:
        options = options | {"limit": LIMIT}
    every = dict(inspect.signature(function).parameters) | {name: each.parameter for name, each in options.items()}
    plain = [each.replace(annotation=each.empty) for each in every.values()]
    function.__signature__ = inspect.Signature(plain)  # type: ignore[attr-defined]

    def as_keyword(flag: str) -> str:
        return next((f"`{name}`" for name, each in options.items() if each.flag == f"--{flag}"), f"--{flag}")

    text = inspect.getdoc(function) or ""
    if options:
        text += "\n\nParameters:"
    for name, each in options.items():
        text += f"\n    {name}: {each.option.help}" + (f" One of: {', '.join(each.choices)}." if each.choices else "")
    text = respelt(text, as_keyword).replace("``", "`")
    function.__doc__ = f"{text}\n\nExample:\n    {_as_call(command, options)}"


def _as_call(command: Command, options: Mapping[str, Declared]) -> str:
    """Translate a command's example from a command line into the source text of a Python call."""
    words = iter(shlex.split(command.example)[2 if command.takes_database else 1 :])
    positional = [each for each in options.values() if each.is_argument]
    code: list[str] = []
    named = defaultdict(list)
    for word in words:
        if not word.startswith("--"):
            code.append(_as_literal(word, positional[min(len(code), len(positional) - 1)]))
        elif (option := options.get(word[2:].replace("-", "_"))) is None:
            next(words)  # such as --format, which Python does not have
        else:
            named[option.name].append("True" if option.members == [bool] else _as_literal(next(words), option))
    for name, values in named.items():
        code.append(f"{name}={values[0]}" if len(values) == 1 else f"{name}=[{', '.join(values)}]")
    return f"{'db' if command.takes_database else 'corpusdb'}.{command.function.__name__}({', '.join(code)})"


def _as_literal(word: str, declared: Declared) -> str:
    if declared.members in ([int], [float]):
        return word
    return repr(word) if '"' in word or "\\" in word else f'"{word}"'
