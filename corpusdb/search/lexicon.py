"""A corpus's types in memory. A type is a distinct form with its spacing, lemma and tag."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from corpusdb.search.shards import Coded, read_column, reading


class Lexicon:
    """A corpus's table `types`, held in memory. Search identifies a type by its row number here."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with reading(path), pq.ParquetFile(path) as file:
            usual = file.read([name for name in file.schema_arrow.names if name != "lemma_word"])
        self._columns = {name: usual[name].combine_chunks() for name in usual.column_names}
        self._units: dict[str, Coded] = {}

    def __len__(self) -> int:
        return len(self["type_id"])

    def __getitem__(self, name: str) -> pa.Array:
        if name == "lemma_word" and not self.has("lemma"):
            return self["word"]
        return self.remembered(name, lambda: read_column(self.path, name))

    def remembered(self, name: str, make: Callable[[], pa.Array]) -> pa.Array:
        """The lexicon's column `name`, computed by `make` on first use and then cached."""
        if name not in self._columns:
            self._columns[name] = make()
        return self._columns[name]

    def has(self, name: str) -> bool:
        """Whether any type has a `lemma`, or a `pos`."""
        return self[name].null_count < len(self)

    def types(self, type_ids: np.ndarray) -> np.ndarray:
        """Convert stored type ids to row numbers in the lexicon."""
        with reading(self.path):
            return self._rows.take(type_ids)

    def of_word(self, word: str) -> np.ndarray:
        """For each type, whether it has this word. The table is sorted by word."""
        is_word = np.zeros(len(self), bool)
        is_word[bisect_left(self["word"], word, key=str) : bisect_right(self["word"], word, key=str)] = True
        return is_word

    def by_id(self, rows: np.ndarray) -> np.ndarray:
        """A mask, indexed by type id, that is true for the types in these rows of the lexicon."""
        is_chosen = np.zeros(len(self._rows), bool)
        is_chosen[self["type_id"].to_numpy()[rows]] = True
        return is_chosen

    def units(self, unit: str) -> Coded:
        """Each type's `word`, `lemma`, or `lemma-pos` such as bank/NOUN, according to `unit`."""
        if unit == "word":
            return self._words
        if unit not in self._units:
            labels = self["lemma_word"]
            if unit == "lemma-pos":
                labels = pc.coalesce(pc.binary_join_element_wise(labels, self["pos"], "/"), labels)
            self._units[unit] = Coded.of(labels)
        return self._units[unit]

    @cached_property
    def frequency(self) -> np.ndarray:
        return self["frequency"].to_numpy()

    @cached_property
    def tags(self) -> dict[str, int]:
        """Each tag with its frequency, the commonest first."""
        tags = Coded.of(self["pos"])
        counts = np.bincount(tags.codes, self.frequency, len(tags.values))
        order = np.argsort(-counts[:-1], kind="stable")  # the last value is null
        return {tags.values[code].as_py(): int(counts[code]) for code in order}

    @cached_property
    def _words(self) -> Coded:
        """Each type's word, coded as the first row that has it."""
        word_ids = self["word_id"].to_numpy()
        firsts = np.flatnonzero(np.diff(word_ids, prepend=-1)).astype(np.int32)
        return Coded(np.repeat(firsts, np.diff(firsts, append=len(word_ids))), self["word"])

    @cached_property
    def _rows(self) -> np.ndarray:
        ids = self["type_id"].to_numpy()
        rows = np.zeros(ids.max(initial=0) + 1, np.int32)
        rows[ids] = np.arange(len(ids), dtype=np.int32)
        return rows
