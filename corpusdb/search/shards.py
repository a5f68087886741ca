"""Read a corpus's files directly, where a search needs a few scattered values quickly.

This relies on the layout that docs/storage.md lists under "What search assumes", and that `check` verifies.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from corpusdb.arrays import starts_of
from corpusdb.errors import CorpusdbError
from corpusdb.search.spans import Spans

# Beyond this share of a shard, reading all of it is quicker than picking values out.
SPARSE = 1 / 8


@dataclass(frozen=True)
class Coded:
    """A dictionary-encoded text column: `codes` index its `values`, so that a test runs once for each value."""

    codes: np.ndarray
    values: pa.Array

    @classmethod
    def of(cls, column: pa.Array) -> "Coded":
        """Encode a column. The last of the values is null, for the rows that have none."""
        encoded = column.dictionary_encode()
        values = pa.concat_arrays([encoded.dictionary.cast(pa.string()), pa.nulls(1, pa.string())])
        return cls(encoded.indices.fill_null(len(values) - 1).to_numpy(), values)


class Shard:
    """A stored run of whole documents, with `size` tokens between the positions `start` and `stop`.

    files: its file of `tokens`, `sentences`, `postings` and, if it has one, `type_ids`.

    There may be gaps between the documents, so a token's row in the files is not simply its position less `start`.
    """

    def __init__(self, files: Mapping[str, Path], documents: Spans) -> None:
        self.files, self.documents = files, documents
        self.start, self.stop, self.size = int(documents.start[0]), int(documents.stop[-1]), int(documents.length.sum())
        self._first_rows = starts_of(documents.length)
        self._has_gaps = self.stop - self.start > self.size

    def rows(self, positions: np.ndarray) -> np.ndarray:
        """The row of the token at each position. A position in a gap gives the row of some other token."""
        if not self._has_gaps:
            return positions - self.start
        own = self.documents.index_of(positions)
        return np.minimum(self._first_rows[own] + positions - self.documents.start[own], self.size - 1)

    def positions(self, rows: np.ndarray) -> np.ndarray:
        """The position of the token in each row."""
        if not self._has_gaps:
            return rows + self.start
        own = self._first_rows.searchsorted(rows, "right") - 1
        return self.documents.start[own] + rows - self._first_rows[own]

    def mapped_type_ids(self) -> np.ndarray:
        """Each token's type id, in a memory map: only the values that are used are read from the disk."""
        with reading(self.files["type_ids"]), pa.memory_map(str(self.files["type_ids"])) as file:
            # Given the file and not its buffer, Arrow would wait for another thread to read the footer.
            return pa.ipc.open_file(file.read_buffer()).get_batch(0)[0].to_numpy()

    def read_sentences(self) -> Spans:
        """The shard's sentences. The label `sentence` is their id."""
        path = self.files["sentences"]
        with reading(path), pq.ParquetFile(path) as file:
            starts, ids = (column.to_numpy() for column in file.read(["start", "sentence"]))
        last_rows = np.append(self.rows(starts[1:]), self.size) - 1
        return Spans(starts, self.positions(last_rows) + 1, {"sentence": ids})

    def postings(self, word_ids: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
        """Read `type_id` and `position` from the index's row groups that may hold these words. None if too many do."""
        with reading(self.files["postings"]):
            metadata, lowest, highest = self._word_ranges
            groups = np.flatnonzero(np.searchsorted(word_ids, lowest) < np.searchsorted(word_ids, highest, "right"))
            if not len(groups):
                return Spans().start, Spans().start
            if len(groups) > 1 + 2 * SPARSE * len(lowest):
                return None
            with pq.ParquetFile(self.files["postings"], metadata=metadata, pre_buffer=False) as file:
                rows = file.read_row_groups(groups.tolist(), ["type_id", "position"], use_threads=False)
        return rows[0].to_numpy(), rows[1].to_numpy()

    @cached_property
    def _word_ranges(self) -> tuple[pq.FileMetaData, np.ndarray, np.ndarray]:
        """The index's metadata, and the lowest and highest word id in each of its row groups."""
        metadata = pq.read_metadata(self.files["postings"])
        column = metadata.schema.names.index("word_id")
        groups = (metadata.row_group(group).column(column).statistics for group in range(metadata.num_row_groups))
        return metadata, *np.array([(group.min, group.max) for group in groups], np.int64).T


def read_column(path: Path, name: str, as_dictionary: bool = False) -> pa.Array:
    """A column of a file, named in lower case. It is all null if the file lacks it."""
    with reading(path):
        metadata = pq.read_metadata(path)
        names = [column for column in metadata.schema.names if column.lower() == name]
        with pq.ParquetFile(path, metadata=metadata, read_dictionary=names if as_dictionary else None) as file:
            return file.read(names)[0].combine_chunks() if names else pa.nulls(metadata.num_rows, pa.string())


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn an error from an unreadable file, or from ids out of range, into advice to run `corpusdb check`."""
    try:
        yield
    except (OSError, pa.ArrowInvalid, IndexError) as error:
        raise CorpusdbError(f"{path}: {error}\nA file may be damaged: run `corpusdb check`.") from error
