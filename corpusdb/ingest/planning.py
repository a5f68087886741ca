"""Work out which incoming documents a corpus has already, and where the others go. Nothing here reads a file."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.ingest.pairing import NONE, at, group_numbers, pair, taken
from corpusdb.readers.batch import stacked


@dataclass(frozen=True)
class Documents:
    """What is needed to compare a set of documents, either the stored ones or the incoming ones.

    facts:    `file` (a number in Sources.files), `source`, `name`, `tokens`, `digest` (of the text) and `instance`
              (the target word that its file marks, if any). Incoming documents also have `is_part` (a paragraph
              or line), `is_plain` (running text with no regions), and the `batch` and `row` in which they were read.
    metadata: the user's columns.
    """

    facts: pa.Table
    metadata: pa.Table

    def __getitem__(self, column: str) -> np.ndarray:
        return self.facts[column].to_numpy()


@dataclass(frozen=True)
class Plan:
    """The documents that a corpus will hold after an ingest, in order. Each array has one item per document.

    stored:            the row of the stored document that has its text, or NONE.
    read:              the row of the incoming document, or NONE for one that stays as it is stored.
    files:             the number of its file.
    has_stored_tokens: its tokens are copied from storage, so it is not parsed again.
    """

    stored: np.ndarray
    read: np.ndarray
    files: np.ndarray
    has_stored_tokens: np.ndarray

    @property
    def is_read(self) -> np.ndarray:
        return self.read != NONE

    @property
    def unchanged(self) -> int:
        """How many documents at the start of the corpus stay as they are."""
        is_same = (self.stored == np.arange(len(self.stored))) & ~self.is_read
        return int(np.argmin(np.append(is_same, False)))


def twins(old: Documents, new: Documents, is_outgoing: np.ndarray, *, replace: bool) -> np.ndarray:
    """For each incoming document, the row of its twin (a replaced document with the same text), or NONE.

    A twin is from the same file, unless the whole corpus is replaced.
    """
    rows = np.flatnonzero(is_outgoing)
    olds, news = _with_metadata(old, new, _shared_columns(old, new))
    rounds = ["file digest name metadata", "file digest metadata", "file digest", *(["digest"] if replace else [])]
    return at(rows, pair(olds.take(rows), news, rounds))


def repeats(
    old: Documents, new: Documents, is_free: np.ndarray, is_open: np.ndarray, ruled: Collection[str]
) -> np.ndarray:
    """Whether each incoming document duplicates a stored one. Only `is_open` and `is_free` rows are compared.

    A duplicate has the same text, instance and metadata, apart from the `ruled` columns, which metadata rules set.
    """
    free, opened = np.flatnonzero(is_free), np.flatnonzero(is_open)
    columns = [name for name in _shared_columns(old, new) if name not in ruled]
    olds, news = _with_metadata(old, new, columns)
    partner = pair(olds.take(free), news.take(opened), ["digest instance metadata", "digest instance"])
    found, partners = opened[partner != NONE], free[partner[partner != NONE]]
    is_repeat = np.zeros(len(is_open), bool)
    is_repeat[found] = True
    for before, now in _as_text(old.metadata, partners, new.metadata, found, columns):
        is_repeat[found] &= pc.equal(before, now).fill_null(True).to_numpy()
    # A line such as "Thank you." is in many files. It is a repeat only if most of its file is.
    groups = group_numbers(new.facts.select(["source"]))
    is_mostly_repeated = np.bincount(groups, new["tokens"] * is_repeat) * 2 >= np.bincount(groups, new["tokens"])
    return is_repeat & (is_mostly_repeated[groups] | ~new["is_part"])


def is_described_alike(old: Documents, new: Documents, twin: np.ndarray, ruled: Collection[str]) -> np.ndarray:
    """Whether each incoming document has the same source, name and metadata as its stored `twin`.

    The `ruled` columns, which metadata rules set, are compared only if the incoming files have them.
    """
    brought = {name.lower() for name in new.metadata.column_names}
    columns = brought | ({name.lower() for name in old.metadata.column_names} - set(ruled))
    texts = {field.name.lower() for field in old.metadata.schema if field.type == pa.string()}
    if any(field.name.lower() in texts and field.type not in (pa.string(), pa.null()) for field in new.metadata.schema):
        return np.zeros(len(twin), bool)  # the cell that kept a column of numbers or dates as text has been mended
    rows, is_alike = np.arange(len(twin)), twin != NONE
    pairs = _as_text(old.facts, twin, new.facts, rows, ["source", "name"])
    for before, now in [*pairs, *_as_text(old.metadata, twin, new.metadata, rows, columns)]:
        is_alike &= pc.equal(before.fill_null(""), now.fill_null("")).to_numpy()
    return is_alike


def in_order(
    old: Documents, new: Documents, stays: np.ndarray, enters: np.ndarray, *, replace: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Order the kept and incoming documents. Returns each one's stored row and incoming row, one of them NONE.

    A changed file takes the place of its earlier version, and new files come last.
    """
    olds, news, count = np.flatnonzero(stays), np.flatnonzero(enters), len(stays)
    places = np.full(max(old["file"].max(initial=0), new["file"].max(initial=0)) + 2, count)
    np.minimum.at(places, old["file"][~stays], np.flatnonzero(~stays))
    places[NONE] = count
    order = np.argsort(np.append(olds, np.full(len(news), -1) if replace else places[new["file"][news]]), kind="stable")
    return np.append(olds, np.full(len(news), NONE))[order], np.append(np.full(len(olds), NONE), news)[order]


def inherited(old: Documents, new: Documents, twin: np.ndarray, columns: Collection[str]) -> dict[str, pa.ChunkedArray]:
    """For each incoming document, the metadata that its earlier version had in these columns.

    If its text has changed, it gets the values shared by all stored documents of its file and name, line numbers aside.
    """
    both = pa.concat_tables(each.facts.select(["file", "name"]) for each in (old, new))
    titles = pa.table({"file": both["file"], "title": pc.replace_substring_regex(both["name"], r":\d+$", "")})
    old_groups, new_groups = np.split(group_numbers(titles), [len(old.facts)])
    # Stored documents with one whole name are versions of each other, so a gap in one is no disagreement.
    is_version = pc.equal(titles["title"], both["name"]).fill_null(False).to_numpy()[: len(old.facts)]
    values = {}
    for name in (name for name in old.metadata.column_names if name.lower() in columns):
        counts = (old["file"] != NONE) & (old.metadata[name].is_valid().to_numpy() | ~is_version)
        example = np.full(len(both), NONE)
        example[old_groups[counts]] = np.flatnonzero(counts)
        codes = group_numbers(pa.table({name: old.metadata[name].cast(pa.string())}))
        varies = np.bincount(old_groups, counts & (codes != codes[example[old_groups]]), len(both)) > 0
        rows = np.where(at(counts | ~is_version, twin, False), twin, np.where(varies, NONE, example)[new_groups])
        values[name] = taken(old.metadata.select([name]), rows)[0]
    return values


def _shared_columns(old: Documents, new: Documents) -> list[str]:
    return sorted({*map(str.lower, old.metadata.column_names)} & {*map(str.lower, new.metadata.column_names)})


def _as_text(
    old: pa.Table, old_rows: np.ndarray, new: pa.Table, new_rows: np.ndarray, columns: Collection[str]
) -> list[tuple[pa.ChunkedArray, pa.ChunkedArray]]:
    """For each column, its old and its new values in the given rows, as strings. A missing column gives nulls."""
    parts, columns = [], set(columns)
    for table, rows in ((old, old_rows), (new, new_rows)):
        own = {name.lower(): table[name] for name in table.column_names if name.lower() in columns}
        parts.append(taken(pa.table(own | {"": np.arange(len(table))}), rows) if own else pa.table({"": rows}))
    both = stacked(parts)
    texts = (both[name].cast(pa.string()) for name in both.column_names if name)
    return [(column[: len(old_rows)], column[len(old_rows) :]) for column in texts]


def _with_metadata(old: Documents, new: Documents, columns: Collection[str]) -> tuple[pa.Table, pa.Table]:
    """Both `facts` tables with an added column `metadata`: a number shared by rows that agree in `columns`."""
    counts = len(old.facts), len(new.facts)
    pairs = _as_text(old.metadata, np.arange(counts[0]), new.metadata, np.arange(counts[1]), columns)
    texts = {str(number): pa.chunked_array([*a.chunks, *b.chunks], pa.string()) for number, (a, b) in enumerate(pairs)}
    olds, news = np.split(group_numbers(pa.table(texts)) if texts else np.zeros(sum(counts), int), counts[:1])
    return old.facts.append_column("metadata", [olds]), new.facts.append_column("metadata", [news])
