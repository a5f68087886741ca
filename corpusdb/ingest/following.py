"""Move labels to the new positions of their words, when a corpus's shards have been written again.

The old and the new text are each taken as one string without white space, so that a word has the same offset however
it is cut into tokens, sentences and documents. Equal files are paired first, then documents, then sentences.
"""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from corpusdb.arrays import ranges, starts_of
from corpusdb.ingest.pairing import NONE, digests, group_numbers, joined, pair, with_spaces
from corpusdb.ingest.stored import StoredCorpus
from corpusdb.progress import log
from corpusdb.readers.batch import stacked
from corpusdb.store.directory import Transaction
from corpusdb.store.entries import Entry
from corpusdb.store.sql import Sql

# What two units must share to be paired, the surest first. `before` and `after` are the neighbouring sentences.
_ROUNDS = {
    "file": ["digest twin", "digest file"],
    "document": ["digest twin", "digest file name", "digest file", "digest"],
    "sentence": [
        *(f"digest file {context}" for context in ("name before after", "before after", "before", "after", "name", "")),
        "digest",
    ],
}


@dataclass(frozen=True)
class Text:
    """A corpus from the shard `first_shard` on.

    files: for each document of the corpus, the number of its file.
    twins: for each document, a number that it shares with its copy in the other text, if it is known to have one.
    """

    corpus: StoredCorpus
    first_shard: int
    files: np.ndarray
    twins: np.ndarray

    @cached_property
    def _spellings(self) -> tuple[pa.Array, np.ndarray]:
        """Each type's form and what follows it without white space, and how many of those bytes are the form."""
        types = self.corpus.types
        bare = {name: pc.replace_substring_regex(types[name], r"[\s\pZ]", "") for name in ("form", "space_after")}
        return with_spaces(pa.table(bare)), pc.binary_length(bare["form"]).to_numpy()

    def shards(self) -> Iterator[tuple[int, pa.Array, np.ndarray, np.ndarray, np.ndarray]]:
        """Each shard's number, and its tokens' strings, positions, and the offsets at which they begin and end."""
        offset, (spellings, widths) = 0, self._spellings
        for shard in range(self.first_shard, len(self.corpus.shard_documents)):
            type_ids, documents = self.corpus.read("tokens", shard)["type_id"], self.corpus.shard_documents[shard]
            types = pc.index_in(type_ids, self.corpus.types["type_id"]).to_numpy()
            strings = spellings.take(types)
            sizes = pc.binary_length(strings).to_numpy()
            begins = offset + starts_of(sizes)
            positions = ranges(documents["start"].to_numpy(), documents["tokens"].to_numpy())
            yield shard, strings, positions, begins, begins + widths[types]
            offset += sizes.sum()

    def units(self, sql: Sql) -> dict[str, pa.Table]:
        """The files, documents and sentences, each with its offset, its size and what _ROUNDS asks for."""
        documents = self.corpus.documents
        described = pa.table({"file": self.files, "twin": self.twins, "name": documents["name"]})
        origins = group_numbers(pa.table({"file": self.files, "source": documents["source"]}))
        ids, found = documents["document"].to_numpy(), dict[str, list[pa.Table]](document=[], sentence=[])
        files: list[dict[str, Any]] = []
        for shard, strings, *_ in self.shards():
            for level, table in (
                ("sentence", self.corpus.read("sentences", shard)),
                ("document", self.corpus.shard_documents[shard]),
            ):
                rows, texts = (
                    np.searchsorted(ids, table["document"].to_numpy()),
                    joined(strings, table["tokens"].to_numpy()),
                )
                found[level].append(
                    pa.table({"row": rows, "size": pc.binary_length(texts), "digest": digests(sql, texts)})
                )
            for origin, run in groupby(range(len(rows)), lambda at: origins[rows[at]]):  # noqa: B023
                first, *others = run
                if not files or origins[files[-1]["row"]] != origin:
                    files.append({"row": rows[first], "size": 0, "digest": hashlib.sha256()})
                text = joined(texts[first:], np.array([1 + len(others)]))[0].as_buffer()
                files[-1]["size"] += text.size
                files[-1]["digest"].update(text)
        units = {level: pa.concat_tables(tables) for level, tables in found.items()}
        units["file"] = pa.Table.from_pylist([file | {"digest": file["digest"].digest()} for file in files])
        return {level: _described(table, described) for level, table in units.items()}


def follow_labels(
    transaction: Transaction, sets: Mapping[str, Entry[Any]], old: Text, new: Text, stays: np.ndarray
) -> None:
    """Move the labels of these sets from the old text to the new one, and say how many could not follow.

    stays: the ids of the old documents that were not read again. The others' files have brought their own labels anew.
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
    spans = _moved_spans(transaction, old, new, starts, lengths)
    kept, lost, at = 0, Counter[str](), 0
    for key, rows in moving.items():
        moved, at = _relocated(rows, spans.slice(at, len(rows))), at + len(rows)
        is_lost = moved["position"].is_null()
        kept += len(moved) - pc.sum(is_lost, min_count=0).as_py()
        lost.update(moved["target"].filter(is_lost).to_pylist())
        labels = stacked([tables[key].filter(pc.field("document") < first_document), moved.filter(pc.invert(is_lost))])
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
    """Keep the saved vectors of the `old` documents, whose tokens are those of the `new` ones, and drop all others."""
    order = np.argsort(old["start"].to_numpy(), kind="stable")
    starts, sizes, new_starts = (column.to_numpy()[order] for column in (old["start"], old["tokens"], new["start"]))
    caches = transaction.manifest.caches
    for key, cache in [(key, cache) for key, cache in caches.items() if cache.info["corpus"] == corpus]:
        files = []
        # Some caches hold tables about the whole corpus, which have no positions.
        for path in filter(lambda path: "position" in pq.read_schema(path).names, transaction.paths(cache, "cached")):
            rows, saved = pq.read_table(path), transaction.new_path("cached")
            positions = _shifted(rows["position"].to_numpy(), starts, sizes, new_starts)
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


def _described(units: pa.Table, documents: pa.Table) -> pa.Table:
    """The units that hold any text, with their offsets, their neighbours and their documents' columns."""
    units = units.filter(pc.field("size") > 0)
    digest, edge = units["digest"].combine_chunks(), pa.nulls(1, units["digest"].type)
    around = pa.concat_arrays([edge, digest, edge])
    columns = {"begin": starts_of(units["size"].to_numpy()), "size": units["size"], "digest": digest}
    owners = documents.take(units["row"])
    return pa.table(
        columns
        | {"before": around[:-2], "after": around[2:]}
        | dict(zip(owners.column_names, owners.columns, strict=True))
    )


def _moved_spans(sql: Sql, old: Text, new: Text, starts: np.ndarray, lengths: np.ndarray) -> pa.Table:
    """The new `document`, `position` and `length` of spans of old tokens. Null for those that cannot follow."""
    begins, ends, firsts, lasts = (np.full(len(starts), NONE) for _ in range(4))
    if len(starts):
        for _, _, positions, token_begins, token_ends in old.shards():
            _look_up(starts, positions, token_begins, begins)
            _look_up(starts + lengths - 1, positions, token_ends, ends)
        moved = _shifted(begins, *_paired_spans(old.units(sql), new.units(sql)))
        for _, _, positions, token_begins, token_ends in new.shards():
            has_text = token_ends > token_begins
            _look_up(moved, token_begins[has_text], positions[has_text], firsts)
            _look_up(moved + ends - begins, token_ends[has_text], positions[has_text], lasts)
    documents = new.corpus.documents
    owners, last_owners = (
        np.searchsorted(documents["start"].to_numpy(), each, "right") - 1 for each in (firsts, lasts)
    )
    is_lost = (firsts == NONE) | (lasts == NONE) | (owners != last_owners)
    spans = {"document": documents["document"].to_numpy()[owners], "position": firsts, "length": lasts - firsts + 1}
    return pa.table({name: pa.array(values, mask=is_lost) for name, values in spans.items()})


def _paired_spans(old: Mapping[str, pa.Table], new: Mapping[str, pa.Table]) -> np.ndarray:
    """The stretches that both texts have, as three rows: rising old offsets, sizes and new offsets."""
    spans = np.empty((3, 0), np.int64)
    for level, rounds in _ROUNDS.items():
        backwards = spans[::-1, np.argsort(spans[2])]
        olds = old[level].filter(_shifted(old[level]["begin"].to_numpy(), *spans) == NONE)
        news = new[level].filter(_shifted(new[level]["begin"].to_numpy(), *backwards) == NONE)
        partner = pair(olds, news, rounds)
        olds, news = olds.take(partner[partner != NONE]), news.filter(partner != NONE)
        spans = np.hstack([spans, [column.to_numpy() for column in (olds["begin"], olds["size"], news["begin"])]])
        spans = spans[:, np.argsort(spans[0])]
    return spans


def _shifted(places: np.ndarray, starts: np.ndarray, sizes: np.ndarray, new_starts: np.ndarray) -> np.ndarray:
    """Where places lie once the stretches with these rising starts have moved, or NONE outside them all."""
    if not len(starts):
        return np.full(len(places), NONE)
    stretch = np.searchsorted(starts, places, "right") - 1
    inside = places - starts[stretch]
    return np.where((stretch >= 0) & (inside < sizes[stretch]), new_starts[stretch] + inside, NONE)


def _look_up(wanted: np.ndarray, keys: np.ndarray, values: np.ndarray, found: np.ndarray) -> None:
    """Put in `found` the value of each wanted key that is among the rising `keys`."""
    if len(keys):
        rows = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        np.copyto(found, values[rows], where=keys[rows] == wanted)


def _relocated(labels: pa.Table, spans: pa.Table) -> pa.Table:
    """Labels at their new spans. One that has no id of its own is known by its position."""
    has_no_id = pc.equal(labels["id"], labels["position"].cast(pa.string()))
    new = {name: spans[name] for name in spans.column_names}
    new["id"] = pc.if_else(has_no_id, spans["position"].cast(pa.string()), labels["id"])
    return pa.table({name: new.get(name, labels[name]) for name in labels.column_names}).cast(labels.schema)
