"""Saving a target's senses, and the labels that point to them."""

import json
from typing import Any, cast

import pyarrow as pa

from corpusdb.store.entries import Entry, File
from corpusdb.store.schema.senses import LABEL_TABLES, SENSE_TABLES, LabelsInfo, SensesInfo
from corpusdb.store.transaction import Transaction

RULING = "ruling"  # the annotator of a label that settles a disagreement, as sql/views/labels.sql also has it


def label_key(corpus: str, origin: str, target: str | None = None) -> str:
    """The name of a set of labels in the manifest. Labels that came with the corpus's files are one set."""
    return json.dumps([corpus, origin, target], ensure_ascii=False)


def senses_key(corpus: str, target: str) -> str:
    """The name of a target's senses in the manifest."""
    return json.dumps([corpus, target], ensure_ascii=False)


def append_labels(transaction: Transaction, corpus: str, labels: pa.Table) -> None:
    """Add labels that were read with the corpus."""
    new_set = Entry(LabelsInfo(corpus=corpus, origin="file"), {"labels": []})
    entry = transaction.manifest.labels.setdefault(label_key(corpus, "file"), new_set)
    entry.files["labels"].append(_save(transaction, corpus, "file", labels))


def replace_labels(
    transaction: Transaction, corpus: str, origin: str, target: str, labels: pa.Table, **info: Any
) -> None:
    """Save a target's labels from one origin, in place of any earlier ones from there.

    labels: document, position, length and the id of the `sense`; optionally id, source, confidence, annotator, note.
    """
    if not len(labels):
        transaction.manifest.labels.pop(label_key(corpus, origin, target), None)
        return
    sense = labels["sense"].combine_chunks()
    senses = pa.FixedSizeListArray.from_arrays(sense, 1, mask=sense.is_null())
    labels = labels.append_column("senses", senses)
    file = _save(transaction, corpus, origin, labels.append_column("target", pa.repeat(target, len(labels))))
    facts = cast(LabelsInfo, {"corpus": corpus, "origin": origin, "target": target, **info})
    transaction.manifest.labels[label_key(corpus, origin, target)] = Entry(facts, {"labels": [file]})


def replace_senses(
    transaction: Transaction, corpus: str, target: str, senses: list[dict[str, Any]], facts: dict[str, Any]
) -> None:
    """Save a target's senses, replacing any earlier ones. `facts` go in their manifest entry: see SensesInfo."""
    if not senses:
        transaction.manifest.senses.pop(senses_key(corpus, target), None)
        return
    rows = pa.Table.from_pylist([sense | {"corpus": corpus, "target": target} for sense in senses])
    file = transaction.save("senses", _as_stored(transaction, rows, SENSE_TABLES["senses"]).sort_by("number"))
    info = cast(SensesInfo, {"corpus": corpus, "target": target, **facts})
    transaction.manifest.senses[senses_key(corpus, target)] = Entry(info, {"senses": [file]})


def _save(transaction: Transaction, corpus: str, origin: str, labels: pa.Table) -> File:
    transaction.put("new_labels", _as_stored(transaction, labels, LABEL_TABLES["labels"]))
    return transaction.save_query("labels", "store/labels", corpus=corpus, origin=origin)


def _as_stored(transaction: Transaction, rows: pa.Table, types: dict[str, str]) -> pa.Table:
    """Cast the rows to exactly the columns and SQL types in `types`. A missing column is filled with NULL."""
    transaction.put("given_rows", rows)
    casts = (f"{name if name in rows.column_names else 'NULL'}::{kind} AS {name}" for name, kind in types.items())
    return transaction.query(f"SELECT {', '.join(casts)} FROM given_rows")
