"""Move labels and saved vectors to the new positions of their words, when a corpus's shards have been written again."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from corpusdb.ingest.alignment import Stretches, Text, moved_spans
from corpusdb.ingest.pairing import NONE, group_numbers
from corpusdb.progress import log
from corpusdb.readers.batch import stacked
from corpusdb.store.entries import Entry
from corpusdb.store.transaction import Transaction


def follow_labels(
    transaction: Transaction, sets: Mapping[str, Entry[Any]], old: Text, new: Text, stays: np.ndarray
) -> None:
    """Move the labels of these sets from the old text to the new one, and say how many could not follow.

    stays: the ids of the old documents that were not read again. The rest get their files' labels afresh.
    """
    first_document = old.corpus.documents["document"][old.corpus.edges[old.first_shard]].as_py()
    tables = {
        key: stacked([pq.read_table(path) for path in transaction.paths(entry, "labels")])
        for key, entry in sets.items()
    }
    moving = {key: rows.filter(pc.field("document") >= first_document) for key, rows in tables.items()}
    moving = {key: rows for key, rows in moving.items() if len(rows)}
    if not moving:
        return
    is_followed = (pc.field("origin") != "file") | pc.field("document").isin(stays)
    moving = {key: rows.filter(is_followed) for key, rows in moving.items()}
    starts, lengths = (
        np.concatenate([rows[name].to_numpy() for rows in moving.values()]) for name in ("position", "length")
    )
    spans = moved_spans(transaction, old, new, starts, lengths)
    kept, lost, at = 0, Counter[str](), 0
    for key, rows in moving.items():
        moved, at = _relocated(rows, spans.slice(at, len(rows))), at + len(rows)
        # When two versions of a file become one, so do their equal labels. Of two that differ, the later stays.
        has_place = moved["position"].is_valid().to_numpy()
        moved = moved.filter(~has_place | ~_has_later(moved, pc.binary_join(moved["senses"], "\t")))
        is_lost = moved["position"].is_null().to_numpy() | _has_later(moved)
        kept += len(moved) - is_lost.sum()
        lost.update(moved["target"].filter(is_lost).to_pylist())
        labels = stacked([tables[key].filter(pc.field("document") < first_document), moved.filter(~is_lost)])
        entry = transaction.manifest.labels.pop(key)
        files = [transaction.save("labels", labels.sort_by("position"))] if len(labels) else []
        if files := files + entry.files["labels"][len(sets[key].files["labels"]) :]:
            transaction.manifest.labels[key] = replace(entry, files=entry.files | {"labels": files})
    if kept:
        log.info("Labels that moved with their sentences: %s.", f"{kept:,}")
    for target, count in lost.items():
        log.warning(
            "Labels of %r that could not be kept, as their sentence has changed or gone: %s. "
            "`corpusdb undo` brings them back with the old texts.",
            *(target, f"{count:,}"),
        )


def follow_vectors(transaction: Transaction, corpus: str, old: pa.Table, new: pa.Table) -> None:
    """Move cached vectors from the `old` documents to the identical `new` ones, and drop the corpus's others."""
    stretches = Stretches.of(old["start"].to_numpy(), old["tokens"].to_numpy(), new["start"].to_numpy())
    caches = transaction.manifest.caches
    for key, cache in [(key, cache) for key, cache in caches.items() if cache.info["corpus"] == corpus]:
        files = []
        # Some caches hold tables about the whole corpus, which have no positions.
        for path in filter(lambda path: "position" in pq.read_schema(path).names, transaction.paths(cache, "cached")):
            rows, saved = pq.read_table(path), transaction.new_path("cached")
            positions = stretches.move(rows["position"].to_numpy())
            rows = rows.set_column(rows.column_names.index("position"), "position", [positions]).filter(
                positions != NONE
            )
            if len(rows):
                row_group = pq.read_metadata(path).row_group(0).num_rows
                pq.write_table(rows.sort_by("position"), saved, row_group_size=row_group, use_dictionary=False)
                files.append(transaction.register_file(saved))
        cache.info["corpus_id"], cache.files["cached"] = transaction.manifest.corpora[corpus].info["id"], files
        if not files:
            del caches[key]


def _relocated(labels: pa.Table, spans: pa.Table) -> pa.Table:
    """Move labels to their new spans. An id that was just the label's position becomes the new position."""
    has_no_id = pc.equal(labels["id"], labels["position"].cast(pa.string()))
    new = {name: spans[name] for name in spans.column_names}
    new["id"] = pc.if_else(has_no_id, spans["position"].cast(pa.string()), labels["id"])
    return pa.table({name: new.get(name, labels[name]) for name in labels.column_names}).cast(labels.schema)


def _has_later(labels: pa.Table, *others: pa.ChunkedArray) -> np.ndarray:
    """Whether each label has a later one with the same position, target and annotator, and the same `others`."""
    columns = [labels[name] for name in ("position", "target", "annotator") if name in labels.column_names]
    places = group_numbers(pa.table({str(number): column for number, column in enumerate([*columns, *others])}))
    last = np.zeros(places.max(initial=-1) + 1, int)
    last[places] = np.arange(len(places))
    return last[places] != np.arange(len(places))
