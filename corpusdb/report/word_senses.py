"""What a page shows of a word's saved senses, and what it needs to tell that someone else has changed them."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from corpusdb.explore.behind import of_queries, with_sense
from corpusdb.senses import description
from corpusdb.senses.inventory import Inventory
from corpusdb.senses.labelling import AUTOMATIC, GIVEN, Labelling
from corpusdb.store.labels import label_key
from corpusdb.store.scope import Scope
from corpusdb.table import Table


def sense_shares(labelling: Labelling, lines: int) -> Table:
    """Describe each sense, with its share of all the word's lines. If some lines have none, a last row counts those."""
    summary, hits = description.Description(labelling).summary(lines), labelling.hits
    rows = summary.to_pylist()
    if rows and (rest := hits.count - sum(row["instances"] for row in rows)):
        lists: dict[str, Any] = {column.name: [] for column in summary.schema if pa.types.is_list(column.type)}
        rows.append(lists | {"sense": None, "instances": rest})
    rows = [row | {"share": 100 * row["instances"] / hits.count} for row in rows]
    notes = [description.provenance(labelling), *description.cautions(labelling)]
    table = Table(pa.Table.from_pylist(rows, summary.schema), notes)
    queries = {row["sense"]: {"instances": with_sense(hits.query, row["sense"])} for row in rows}
    table.behind = of_queries("sense", queries)
    return table


def sense_state(scope: Scope, target: str, positions: Sequence[int]) -> dict[str, Any]:
    """Digests of what is saved about a word, its senses' `numbers`, and the labels of the `lines` at some positions."""
    inventory, text = Inventory.read(scope, target), scope.manifest.corpora[scope.corpus].info["id"]
    names = sorted((sense.id, sense.name) for sense in inventory.senses.values())
    # The senses that came with the corpus's files are not in its inventory.
    has_given = any(entry.info["origin"] in GIVEN for entry in scope.manifest.labels.values())
    used = [*inventory.senses, *scope.table("search/senses", target=target)["sense"].to_pylist()] if has_given else []
    with scope.labels_of(target):
        lines = scope.table("senses/line_labels", target=target, positions=list(positions)) if positions else None
    return {
        "senses": _digest(text, names, inventory.settings),
        "entry": _digest(text, replace(inventory, corrected_at=0)),
        "guesses": _digest(*(scope.manifest.labels.get(label_key(scope.corpus, each, target)) for each in AUTOMATIC)),
        "numbers": Inventory.read(scope, target, used).numbers() if used else inventory.numbers(),
        "lines": {line.pop("position"): line for line in lines.to_pylist()} if lines else {},
    }


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
