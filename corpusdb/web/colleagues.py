"""The pages on which colleagues label the same lines, and someone settles their disagreements."""

import tempfile
from pathlib import Path
from typing import Any

from corpusdb.errors import CorpusdbError
from corpusdb.table import Row, Table
from corpusdb.web.declarations import Action, Database, Download, Shown, Values, View
from corpusdb.web.edits import facts_of
from corpusdb.web.forms import HITS, only
from corpusdb.web.links import Links, url

_SAMPLE = f"{HITS} blind sample seed"
_WHO = {"blind": "Who is labelling", "sample": "Lines in the sample"}


def _write_sheet(database: Database, values: Values) -> Table:
    """Write one person's blind sheet to the file `export`, and return its lines."""
    if "," in values.get("blind", ","):
        raise CorpusdbError("Fill in --blind with one name, which has no comma.")
    with tempfile.TemporaryDirectory() as folder:
        lines = database.review(**only(values, _SAMPLE), export=Path(folder, "sample.csv"))
        if "export" in values:
            values["export"].write_bytes(next(Path(folder).glob("*.csv")).read_bytes())
    return Table(lines.to_arrow())


def _sample(database: Database, values: Values) -> Shown:
    return {"table": _write_sheet(database, values) if "blind" in values else None}


def _disagreements(database: Database, values: Values) -> Shown:
    return {"table": database.review(**values, disagreements=True)}


def _present_labels(database: Database, values: Values, rows: list[Any]) -> Shown:
    """The senses to choose from, and each line's whole sentence, with the sense that each of its `people` gave it."""
    word, positions = only(values, "target corpus"), [row["position"] for row in rows]
    state, numbers = database.sense_state(**word, positions=positions), database.sense_numbers(**word)
    sentences = database.quotations(positions, corpus=values.get("corpus"))
    seen = facts_of(state, positions)
    people = [{name.lower(): sense for name, sense in seen[str(position)]} for position in positions]
    return {
        "rows": [row | {"sentence": s, "people": p} for row, s, p in zip(rows, sentences, people, strict=True)],
        "senses": database.edit(**only(values, "target corpus forms")).to_list() if numbers else [],
        "numbers": numbers,
        "seen": seen,
    }


def _agreement_links(row: Row, values: Values) -> Links:
    word = only(values, "corpus") | {"target": row["target"]}
    return {"target": url("/entry", word), "disputed": url("/disagreements", word)}


VIEWS: dict[str, View] = {
    "/sample": View(
        "review",
        "target blind corpus where",
        "forms sample seed",
        labels=_WHO,
        title="Label a sample",
        hint="Type a word and your name. Everyone gets the same random lines, and sees nobody else's labels.",
        load=_sample,
        beside=_present_labels,
        rows=20,
        edits=True,
        assets="entries.css",
    ),
    "/disagreements": View(
        "review",
        "target corpus where",
        "forms",
        title="Disagreements",
        hint="Type a word, to see the lines that people have labelled differently.",
        load=_disagreements,
        beside=_present_labels,
        rows=20,
        edits=True,
        assets="entries.css",
    ),
    "/agreement": View(
        "agreement",
        "targets corpus pairs",
        labels={"pairs": "List confused pairs"},
        title="Agreement",
        links=_agreement_links,
    ),
}

ACTIONS: dict[str, Action] = {
    "sheet": Action(
        "label",
        "target corpus forms source annotator",
        "overwrite encoding",
        labels={"source": "Filled sheet", "annotator": "Whose labels", "overwrite": "Replace their earlier labels"},
        title="Read the labels in {source}",
    ),
}

DOWNLOADS: dict[str, Download] = {
    "sheet": Download("review", _SAMPLE, labels=_WHO, suffixes="csv", into="export", run=_write_sheet)
}
