"""What the workbench's buttons do. Each runs one command that writes to the database."""

from collections import defaultdict
from typing import Any

from starlette.datastructures import FormData

from corpusdb.errors import CorpusdbError
from corpusdb.store.labels import RULING
from corpusdb.table import Table
from corpusdb.web import audit, colleagues, entries, spellings
from corpusdb.web.declarations import Action, Database, Facts, Values
from corpusdb.web.forms import HITS, only, whole_number


def _text(form: FormData, name: str) -> str:
    if not isinstance(text := form.get(name), str) or not text.strip():
        raise CorpusdbError(f"Fill in “{name.capitalize()}”.")
    return text


def _ingest(database: Database, values: Values) -> Table:
    if "corpus" not in values and (corpora := database.names()["corpora"]):
        raise CorpusdbError(f"Which corpus are these files for? Fill in --corpus: {', '.join(corpora)}, or a new name.")
    return database.ingest(*values["paths"], **{name: value for name, value in values.items() if name != "paths"})


def _needs_condition(form: FormData) -> dict[str, Any]:
    if not str(form.get("where", "")).strip():
        raise CorpusdbError("Choose the subcorpus to save.")
    return {"name": _text(form, "name")}


def _new_name(form: FormData) -> dict[str, Any]:
    """The option of `senses` that names a sense. Given another sense's name, it merges the two."""
    return {"name": {_text(form, "sense"): _text(form, "name")}}


def _labelled_query(form: FormData) -> dict[str, Any]:
    return {"source": _text(form, "query"), "sense": _text(form, "sense"), "former_names": False}


def _moved_lines(form: FormData) -> dict[str, Any]:
    """The chosen lines as `source`, with a `sense` for each. A name that was typed is taken as it is."""
    positions, senses = ([*map(str, form.getlist(name))] for name in ("position", "sense"))
    new = str(form.get("new_sense", "")).strip()
    if new or len(senses) == 1:  # one sense for all the lines
        senses = [new or senses[0]] * len(positions)
    if not 0 < len(positions) == len(senses) or not all(map(str.strip, senses)):
        raise CorpusdbError("Choose the lines to move, and a sense for them.")
    lines = {whole_number("Position", position): sense for position, sense in zip(positions, senses, strict=True)}
    typed = {"source": ",".join(map(str, lines)), "sense": list(dict.fromkeys(senses))}
    return typed | {"source_lines": lines, "former_names": not (new or "is_typed" in form)}


def _move(database: Database, values: Values) -> Table:
    positions = defaultdict(list)
    for position, sense in values["source_lines"].items():
        positions[sense].append(position)
    options = only(values, f"{HITS} annotator former_names")
    tables = [database.label(**options, source=lines, sense=sense) for sense, lines in positions.items()]
    return Table([row for table in tables for row in table])


def _moved_back(values: Values, before: Facts) -> Values:
    """The options that give the lines the labels which this annotator had given them before, or none."""
    annotator, lines = values.get("annotator", "").casefold(), {}
    for position in values["source_lines"]:
        own = {name.casefold(): sense for name, sense in before[str(position)]}
        lines[position] = own.get(annotator or RULING) or own.get(annotator, "")
    return {**values, "source_lines": lines, "former_names": True}


ACTIONS = {
    "ingest": Action(
        "ingest",
        "paths corpus language metadata",
        "encoding input_format document_per text_column columns elements date_order tokenised unique replace",
        title="Add files",
        run=_ingest,
    ),
    "metadata": Action("metadata", "sheet from_name set corpus encoding date_order", title="Add metadata to {corpus}"),
    "annotate": Action("annotate", "corpus language parse", title="Annotate {corpus}"),
    "remove": Action("remove", "corpus", title="Remove {corpus}"),
    "subcorpus": Action(
        "subcorpus", "name where corpus overwrite", adapt=_needs_condition, title="Save the subcorpus {name}"
    ),
    "remove-subcorpus": Action("remove", "subcorpus corpus", title="Remove the subcorpus {subcorpus}"),
    "count": Action("count", "name corpus", title="Count the space {name}"),
    "undo": Action("undo", "step", title="Undo"),
    "redo": Action("redo", "step", title="Redo"),
    "senses": Action("senses", f"{HITS} senses encoder afresh", title="Find the senses of {target}", sees="senses"),
    "split": Action("senses", f"{HITS} senses split", title="Split a sense of {target}", sees="senses"),
    "name": Action(
        "senses", HITS, others="sense name", adapt=_new_name, title="Name a sense of {target}", sees="senses"
    ),
    "merge": Action(
        "senses", HITS, others="sense name", adapt=_new_name, title="Merge senses of {target}", sees="senses"
    ),
    "move": Action(
        "label",
        f"{HITS} annotator",
        others="position sense is_typed new_sense",
        adapt=_moved_lines,
        title="Correct lines of {target}",
        run=_move,
        sees="senses",
        inverse=_moved_back,
        is_quiet=True,
    ),
    "label": Action(
        "label",
        f"{HITS} annotator all",
        labels={"all": "Replace my other labels"},
        others="query sense",
        adapt=_labelled_query,
        title="Label {source}",
        sees="senses",
    ),
    "tag": Action("tag", HITS, adapt=lambda _: {"limit": 0}, title="Retag {target}", sees="senses"),
    # These two are about the page's own changes to its word: see edits.py.
    "take-back": Action("review", "target corpus", title="Undo"),
    "bring-back": Action("review", "target corpus", title="Redo"),
    **entries.ACTIONS,
    **audit.ACTIONS,
    **colleagues.ACTIONS,
    **spellings.ACTIONS,
}
