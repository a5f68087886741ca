"""The page on which spelling variants are accepted."""

from typing import Any

import pyarrow as pa
from starlette.datastructures import FormData

from corpusdb.errors import CorpusdbError
from corpusdb.web.declarations import Action, Database, Shown, Values, View

_ACCEPTED = """SELECT variant, standard FROM spellings
    WHERE corpus = coalesce($corpus::VARCHAR, corpus) ORDER BY standard, variant"""


def _spellings(database: Database, values: Values) -> Shown:
    accepted = database.sql(_ACCEPTED, {"corpus": values.get("corpus")})
    return {"table": database.spellings(**values), "accepted": accepted.to_list()}


def _chosen_pairs(form: FormData) -> dict[str, Any]:
    """A sheet of the form's pairs: those that are `ticked` or, with `all`, every one."""
    variants, standards = ([*map(str, form.getlist(name))] for name in ("variant", "standard"))
    ticked = variants if "all" in form else form.getlist("ticked")
    pairs = {variant: standard for variant, standard in zip(variants, standards, strict=False) if variant in ticked}
    if not pairs or not all(text.strip() for pair in pairs.items() for text in pair):
        raise CorpusdbError("Choose some variants, and give each its standard spelling.")
    if longer := [text for pair in pairs.items() for text in pair if len(text.split()) > 1]:
        raise CorpusdbError(f"A variant and its standard must be one word each, and “{longer[0]}” is not.")
    return _sheet(pairs)


def _withdrawn_pairs(form: FormData) -> dict[str, Any]:
    if not (ticked := form.getlist("ticked")):
        raise CorpusdbError("Tick the variants to take back.")
    return _sheet(dict.fromkeys(map(str, ticked), ""))


def _sheet(pairs: dict[str, str]) -> dict[str, Any]:
    return {"spellings": pa.table({"variant": list(pairs), "standard": list(pairs.values())})}


VIEWS: dict[str, View] = {
    "/spellings": View(
        "spellings",
        "corpus min_confidence",
        labels={"min_confidence": "Least confidence"},
        title="Spellings",
        load=_spellings,
        assets="entries.css",
    ),
}

ACTIONS: dict[str, Action] = {
    "spellings": Action(
        "annotate", "corpus", others="variant standard ticked all", adapt=_chosen_pairs, title="Accept spellings"
    ),
    "withdraw-spellings": Action(
        "annotate", "corpus", others="ticked", adapt=_withdrawn_pairs, title="Take spellings back"
    ),
}
