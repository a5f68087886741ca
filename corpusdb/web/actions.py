"""What the workbench's buttons do. Each runs one command that writes to the database."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from starlette.datastructures import FormData

from corpusdb.errors import CorpusdbError
from corpusdb.web.forms import HITS, Form, whole_number


@dataclass(frozen=True)
class Action(Form):
    """The form behind a button. `others` names extra fields, which `adapt` turns into options of the command."""

    others: str = ""
    adapt: Callable[[FormData], dict[str, Any]] = lambda _: {}

    def values(self, form: FormData) -> dict[str, Any]:
        """Read a submitted form into keyword arguments for the command. A missing required field is an error."""
        values = self.read(form, self.others.split()) | self.adapt(form)
        if missing := [each.label for name, each in self.fields.items() if each.is_required and name not in values]:
            raise CorpusdbError(f"Fill in “{missing[0]}”.")
        return values


def _text(form: FormData, name: str) -> str:
    if not isinstance(text := form.get(name), str) or not text.strip():
        raise CorpusdbError(f"Fill in “{name.capitalize()}”.")
    return text


def _new_name(form: FormData) -> dict[str, Any]:
    return {"name": {_text(form, "sense"): _text(form, "name")}}


def _labelled_query(form: FormData) -> dict[str, Any]:
    return {"source": _text(form, "query"), "sense": _text(form, "sense")}


def _moved_lines(form: FormData) -> dict[str, Any]:
    """The options of `label` for the selected lines. Their text is sent too, so that a stale page cannot mislabel."""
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
    "senses": Action("senses", f"{HITS} senses encoder afresh split merge"),
    "name": Action("senses", HITS, others="sense name", adapt=_new_name),
    "move": Action("label", "target corpus forms", others="position left right sense", adapt=_moved_lines),
    "label": Action("label", HITS, others="query sense", adapt=_labelled_query),
    "tag": Action("tag", HITS, adapt=lambda _: {"limit": 0}),
}
