"""Saving a target's senses, and the labels that point to them."""

import json
from typing import Any, cast

import pyarrow as pa

from corpusdb.store.directory import Transaction
from corpusdb.store.entries import Entry, File
from corpusdb.store.schema.senses import LabelsInfo, SensesInfo

_COLUMNS = pa.schema(
    [
        ("target", pa.string()),
        ("id", pa.string()),
        ("document", pa.int64()),
        ("position", pa.int64()),
        ("length", pa.int32()),
        ("senses", pa.list_(pa.string())),
        ("weights", pa.list_(pa.float64())),
        ("source", pa.string()),
        ("confidence", pa.float64()),
        ("annotator", pa.string()),
    ]
)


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

    labels: document, position, length and the id of the `sense`; optionally id, source, confidence and annotator.
    """
    if not len(labels):
        transaction.manifest.labels.pop(label_key(corpus, origin, target), None)
        return
    senses = pa.FixedSizeListArray.from_arrays(labels["sense"].combine_chunks(), 1)
    labels = labels.append_column("senses", senses)
    file = _save(transaction, corpus, origin, labels.append_column("target", pa.repeat(target, len(labels))))
    facts = cast(LabelsInfo, {"corpus": corpus, "origin": origin, "target": target, **info})
    transaction.manifest.labels[label_key(corpus, origin, target)] = Entry(facts, {"labels": [file]})


def replace_senses(
    transaction: Transaction, corpus: str, target: str, senses: list[dict[str, Any]], facts: dict[str, Any]
) -> None:
    """Save a target's senses, and some facts about them all, in place of any earlier ones."""
    if not senses:
        transaction.manifest.senses.pop(senses_key(corpus, target), None)
        return
    transaction.put("new_senses", pa.Table.from_pylist(senses))
    file = transaction.save_query("senses", "store/senses", corpus=corpus, target=target)
    info = cast(SensesInfo, {"corpus": corpus, "target": target, **facts})
    transaction.manifest.senses[senses_key(corpus, target)] = Entry(info, {"senses": [file]})


def _save(transaction: Transaction, corpus: str, origin: str, labels: pa.Table) -> File:
    columns = [labels[name] if name in labels.column_names else pa.nulls(len(labels)) for name in _COLUMNS.names]
    transaction.put("new_labels", pa.table(columns, names=_COLUMNS.names).cast(_COLUMNS))
    return transaction.save_query("labels", "store/labels", corpus=corpus, origin=origin)
