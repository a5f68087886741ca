"""What the workbench's buttons do. Each runs one command that writes to the database."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa
from starlette.datastructures import FormData

from corpusdb.errors import CorpusdbError
from corpusdb.options import COMMANDS, Command
from corpusdb.web.forms import Field, fields_of, read_form, whole_number

_HITS = "target corpus where forms"


@dataclass(frozen=True)
class Action:
    """A button's form, and the command that it runs.

    fields: the command's options that the form may set, with spaces between.
    others: the form's further fields, from which `adapt` makes options.
    """

    command_name: str
    fields: str
    others: str = ""
    adapt: Callable[[FormData], dict[str, Any]] = lambda _: {}

    @property
    def command(self) -> Command:
        return COMMANDS[self.command_name]

    @cached_property
    def form(self) -> dict[str, Field]:
        return fields_of(self.command, self.fields)

    def values(self, form: FormData) -> dict[str, Any]:
        values = read_form(self.form, form, self.others.split()) | self.adapt(form)
        if missing := [field.label for name, field in self.form.items() if field.is_required and name not in values]:
            raise CorpusdbError(f"Fill in “{missing[0]}”.")
        return values


def _text(form: FormData, name: str) -> str:
    if not isinstance(text := form.get(name), str) or not text.strip():
        raise CorpusdbError(f"Fill in “{name.capitalize()}”.")
    return text


def _moved_lines(form: FormData) -> dict[str, Any]:
    """The options of `label` for the chosen lines. Each has its text, so that an outdated page labels no other line."""
    positions, lefts, rights = ([*map(str, form.getlist(name))] for name in ("position", "left", "right"))
    if not 0 < len(positions) == len(lefts) == len(rights):
        raise CorpusdbError("Choose the lines to move.")
    lines = {"position": [whole_number("Position", each) for each in positions], "left": lefts, "right": rights}
    return {"source": pa.table(lines), "sense": _text(form, "sense")}


ACTIONS = {
    "ingest": Action("ingest", "paths corpus language metadata encoding input_format document_per text_column replace"),
    "metadata": Action("metadata", "sheet from_name set corpus encoding"),
    "annotate": Action("annotate", "corpus language parse"),
    "remove": Action("remove", "corpus"),
    "undo": Action("undo", "step"),
    "senses": Action("senses", f"{_HITS} senses encoder afresh split merge"),
    "name": Action("senses", _HITS, "sense name", lambda form: {"name": {_text(form, "sense"): _text(form, "name")}}),
    "move": Action("label", "target corpus forms", "position left right sense", _moved_lines),
    "label": Action(
        "label",
        _HITS,
        "query sense",
        lambda form: {"source": _text(form, "query"), "sense": _text(form, "sense")},
    ),
    "tag": Action("tag", _HITS, adapt=lambda _: {"limit": 0}),
}
