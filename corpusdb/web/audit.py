"""The pages that import a dictionary, and check it against the corpus."""

from collections import Counter
from typing import Any

import numpy as np
from starlette.datastructures import FormData, UploadFile

from corpusdb.errors import CorpusdbError
from corpusdb.table import Table
from corpusdb.web.declarations import Action, Database, Shown, Values, View
from corpusdb.web.forms import HITS, only, whole_number
from corpusdb.web.uploads import own_name

GAP_LINES = 20
_KINDS = ["gap", "unattested", "missing", "attested"]
_SIZES = """SELECT dictionary, count(DISTINCT word) AS words, count(*) AS senses
    FROM dictionary_senses GROUP BY dictionary ORDER BY dictionary"""


def _dictionaries(database: Database, values: Values) -> Shown:
    return {"table": database.sql(_SIZES)}


def _audit(database: Database, values: Values) -> Shown:
    """The audit, with what needs a reader first: uses that fit no sense, senses with no use, words with no entry."""
    table = database.audit(*values.get("targets", ()), **only(values, "dictionary corpus where encoder sample seed"))
    kinds = [_kind(row) for row in table]
    order = np.argsort([_KINDS.index(kind) for kind in kinds], kind="stable")
    findings = Table(table.to_arrow().take(order), table.notes)
    findings.provenance = table.provenance
    definitions = {(row["word"], row["sense"]): row["definition"] for row in table}
    return {"table": findings, "totals": Counter(kinds), "definitions": definitions}


def _with_sentences(database: Database, values: Values, rows: list[Any]) -> Shown:
    """Give each row its `kind`, and each group of uses some of its `sentences`, by position."""
    positions = [position for row in rows for position in (row["positions"] or [])[:GAP_LINES]]
    sentences = dict(zip(positions, database.quotations(positions, corpus=values.get("corpus")), strict=True))
    return {"rows": [row | {"kind": _kind(row)} for row in rows], "sentences": sentences}


def _kind(row: Values) -> str:
    return row["status"] if row["status"] != "unrecorded" else "gap" if row["sense"] else "missing"


def _name_or_files(form: FormData) -> dict[str, Any]:
    """The name that was typed, or else the file's. With none, the command would merge it into the user's entries."""
    stem = own_name(file).partition(".")[0] if isinstance(file := form.get("file"), UploadFile) else ""
    return {"name": str(form.get("name", "")).strip() or stem}


def _gap(form: FormData) -> dict[str, Any]:
    if not (sense := str(form.get("sense", "")).strip()):
        raise CorpusdbError("Give the new sense a name.")
    return {"sense": sense, "lines": [whole_number("Lines", at) for at in str(form.get("lines")).split(",")]}


def _record_gap(database: Database, values: Values) -> Table:
    """Make a sense of a group's uses, but for those that a person has labelled.

    A word with no senses first gets the dictionary's, which the new one joins.
    """
    word = only(values, "target corpus")
    labels = database.sense_state(**word, positions=values["lines"])["lines"]
    if not (lines := [at for at in values["lines"] if not labels.get(at, {}).get("people")]):
        raise CorpusdbError("A person has labelled all these lines already. To move them, use “Correct senses”.")
    if not database.sense_names(**word):
        database.tag(**word, **only(values, "where dictionary encoder"), limit=0)
    return database.label(**word, source=lines, sense=values["sense"], former_names=False)


VIEWS: dict[str, View] = {
    "/dictionaries": View("info", title="Imported", load=_dictionaries, links=lambda *_: {}, assets="entries.css"),
    "/audit": View(
        "audit",
        "dictionary targets corpus where encoder",
        "sample seed",
        labels={"sample": "Uses of each word"},
        title="Audit",
        hint="Choose a dictionary, and type some of its words. Without words, the whole dictionary is audited.",
        load=_audit,
        beside=_with_sentences,
        assets="entries.css",
    ),
}

ACTIONS: dict[str, Action] = {
    "import": Action(
        "import-dictionary", "file name", "language replace encoding", adapt=_name_or_files, title="Import {name}"
    ),
    "remove-dictionary": Action("remove", "dictionary", title="Remove the dictionary {dictionary}"),
    "borrow": Action(
        "tag",
        f"{HITS} dictionary encoder",
        adapt=lambda _: {"limit": 0},
        title="Give {target} the senses of {dictionary}",
        sees="senses",
    ),
    "record": Action(
        "tag",
        "target corpus where dictionary encoder",
        others="sense lines",
        adapt=_gap,
        run=_record_gap,
        title="Add the sense {sense} to {target}",
    ),
}
