"""Write reference.md from the signatures and docstrings of the public API. Run it with `make reference`."""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import corpusdb
from corpusdb.api.parameters import TASKS
from corpusdb.options import COMMANDS

PAGE = Path(__file__).with_name("reference.md")
HEAD = """# Python reference

`make reference` writes this page from the docstrings, which `help()` also shows. [Python](python.md) is the
introduction. In the examples, `db = corpusdb.connect("db")`."""


def entry(name: str, thing: Any) -> str:
    """A heading, the signature without annotations, and the docstring as it is laid out."""
    text = inspect.getdoc(thing) or ""
    if inspect.isfunction(thing) or (inspect.isclass(thing) and hasattr(thing, "fit")):
        parameters = inspect.signature(thing).parameters.values()
        plain = inspect.Signature([each.replace(annotation=each.empty) for each in parameters if each.name != "self"])
        return f"### {name}\n\n`{name}{plain}`\n\n{as_markdown(text)}"
    return f"### {name}\n\n{as_markdown(text)}"


def as_markdown(docstring: str) -> str:
    """A docstring with its parameters as a list, and its example as code."""
    docstring = re.sub(r"^(Example:\n)((?:    .*\n?)+)", r"```python\n\2\n```", docstring, flags=re.MULTILINE)
    docstring = re.sub(r"^ *([a-z_]+): +", r"- `\1`: ", docstring.replace("Parameters:\n", ""), flags=re.MULTILINE)
    return docstring.replace("```python\n    ", "```python\n")


def members(prefix: str, owner: type) -> Iterator[str]:
    """The entries of a class's public methods and properties, apart from the commands."""
    for name, member in inspect.getmembers(owner):
        is_member = inspect.isfunction(member) or isinstance(member, property | cached_property)
        if is_member and not name.startswith("_") and name.replace("_", "-") not in COMMANDS:
            yield entry(f"{prefix}.{name}", member)


def page() -> str:
    parts = [HEAD, "## Open a database", entry("corpusdb.connect", corpusdb.connect)]
    for task in TASKS:
        parts.append(f"## {task}")
        for command in (each for each in COMMANDS.values() if each.task == task):
            owner = "db" if command.takes_database else "corpusdb"
            parts.append(entry(f"{owner}.{command.function.__name__}", command.function))
    parts += ["## Other members of a database", *members("db", corpusdb.Database)]
    for owner in corpusdb.Table, corpusdb.Space:
        parts += [f"## {owner.__name__}", as_markdown(inspect.getdoc(owner)), *members(owner.__name__.lower(), owner)]
    rest = sorted({*corpusdb.__all__} - {"connect", "fetch", "Database", "Table", "Space"})
    parts += ["## Learners and errors", *(entry(f"corpusdb.{name}", getattr(corpusdb, name)) for name in rest)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
