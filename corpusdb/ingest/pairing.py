"""Match the old and new versions of files, documents or sentences by their text."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.arrays import distinct_rows
from corpusdb.readers.batch import TokenBatch
from corpusdb.store.sql import Sql

NONE = -1  # in an array of row numbers: no row


def pair(old: pa.Table, new: pa.Table, rounds: Sequence[str]) -> np.ndarray:
    """Match rows one to one. Returns the matching row of `old` for each row of `new`, or NONE.

    Each round names columns, with spaces between them, and pairs the remaining rows that agree in all of them.
    Equal rows pair up in their order.
    """
    partner, is_free = np.full(len(new), NONE), np.ones(len(old), bool)
    for columns in map(str.split, rounds):
        olds, news = np.flatnonzero(is_free), np.flatnonzero(partner == NONE)
        if len(olds) and len(news):
            keys = group_numbers(pa.concat_tables([old.select(columns).take(olds), new.select(columns).take(news)]))
            old_keys, new_keys = map(_with_turns, np.split(keys, [len(olds)]))
            _, left, right = np.intersect1d(old_keys, new_keys, assume_unique=True, return_indices=True)
            partner[news[right]], is_free[olds[left]] = olds[left], False
    return partner


def group_numbers(rows: pa.Table) -> np.ndarray:
    """A number for each row, the same for equal rows."""
    return distinct_rows(rows)[0].astype(np.int64)


def runs(values: np.ndarray) -> Iterator[tuple[int, int]]:
    """Where each run of equal values starts and stops."""
    return pairwise([0, *(np.flatnonzero(np.diff(values)) + 1).tolist(), len(values)] if len(values) else [])


def is_part(documents: pa.Table) -> np.ndarray:
    """Whether each document is one paragraph or line of a file, as told by a name like `report:12`."""
    names = pc.extract_regex(documents["name"], r"^(?P<stem>.*):\d+$").combine_chunks().flatten()[0]
    pairs = pa.table({"stem": names, "source": documents["source"]})
    groups = group_numbers(pairs)
    examples = pairs.take(np.unique(groups, return_index=True)[1]).to_pylist()
    return np.array([bool(row["stem"]) and row["stem"] in row["source"] for row in examples], bool)[groups]


def taken(rows: pa.Table, numbers: np.ndarray) -> pa.Table:
    """Select rows of a table by index, with a row of nulls for each NONE."""
    return rows.take(pa.array(numbers, mask=numbers == NONE))


def at(values: np.ndarray, numbers: np.ndarray, otherwise: int = NONE) -> np.ndarray:
    """Select values of an array by index, with `otherwise` for each NONE."""
    return np.append(values, otherwise)[numbers]


def document_texts(batch: TokenBatch) -> pa.Array:
    """Each document's text, as its tokens and the spaces after them spell it."""
    return joined(with_spaces(batch.tokens), batch.sizes)


def with_spaces(tokens: pa.Table) -> pa.Array:
    """Each token's form, joined to the space after it."""
    form, space = (tokens[name].cast(pa.large_string()) for name in ("form", "space_after"))
    return pc.binary_join_element_wise(form, space, pa.scalar("", pa.large_string())).combine_chunks()


def joined(strings: pa.Array, sizes: np.ndarray) -> pa.Array:
    """Concatenate consecutive strings, in groups of the given sizes."""
    runs = pa.LargeListArray.from_arrays(np.append(0, np.cumsum(sizes)), strings)
    return pc.binary_join(runs, pa.scalar("", strings.type))


def digests(sql: Sql, texts: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """A 64-bit hash of each text."""
    sql.put("texts", pa.table({"text": texts}))
    return sql.table("ingest/digests")[0].to_numpy()


def _with_turns(keys: np.ndarray) -> np.ndarray:
    """Make repeated keys unique, by packing each with the number of times that it has occurred before."""
    order = np.argsort(keys, kind="stable")
    turns = np.empty_like(keys)
    turns[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return keys << 32 | turns
