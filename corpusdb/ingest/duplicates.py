"""Find documents that nearly repeat an earlier one, by MinHash with one permutation (Li, Owen and Zhang, 2012).

A shingle is the 16 bytes after a space, or after about one in eight of the bytes of a script that has no spaces.
"""

import numpy as np
import pyarrow as pa

from corpusdb.ingest.tokenise import contents_of
from corpusdb.readers.batch import TextBatch

MIN_BYTES = 200  # a shorter text, such as a greeting, is repeated for good reasons
MIN_SIMILARITY = 0.75  # the share of two documents' shingles that both have
BINS = 64
_EMPTY = 0
# These bits are the same in a space and a line feed, and in a capital and its small letter.
_KEPT_BITS = np.uint64(0xD5D5D5D5D5D5D5D5)
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)
_BLOCK_BYTES = 2**18  # which stay in the processor's cache


class NearDuplicates:
    """Keeps a signature of each document that it is shown. `documents` has their `source`, `name` and `bytes`."""

    def __init__(self) -> None:
        self._signatures = [np.zeros((0, BINS), np.uint8)]
        self.documents: list[pa.Table] = []

    def add(self, batch: TextBatch) -> np.ndarray:
        """Remember the batch's documents that are long enough, and return their rows."""
        edges, data = contents_of(batch.texts.cast(pa.large_string()))
        if batch.passages is not None:
            edges = edges[np.searchsorted(batch.passages["document"].to_numpy(), np.arange(len(batch.documents) + 1))]
        rows = np.flatnonzero(np.diff(edges) >= MIN_BYTES)
        if len(rows):
            signatures = _signatures(data, edges)[rows]
            is_varied = (signatures != _EMPTY).sum(axis=1) >= BINS // 4
            rows = rows[is_varied]
            self._signatures.append(signatures[is_varied])
            self.documents.append(
                batch.documents.select(["source", "name"]).append_column("bytes", [np.diff(edges)]).take(rows)
            )
        return rows

    def originals(self) -> np.ndarray:
        """For each document, the number of an earlier one that it nearly repeats, or -1."""
        signatures = np.concatenate(self._signatures)
        found = np.full(len(signatures), -1)
        for band in signatures.view(np.uint32).T:  # only documents that agree in four bins are compared
            order = np.argsort(band, kind="stable")
            is_pair = np.diff(band[order]) == 0
            earlier, later = order[:-1][is_pair], order[1:][is_pair]
            ours, theirs = signatures[earlier], signatures[later]
            is_filled = (ours != _EMPTY) | (theirs != _EMPTY)
            is_similar = ((ours == theirs) & is_filled).sum(axis=1) >= MIN_SIMILARITY * is_filled.sum(axis=1)
            found[later[is_similar]] = earlier[is_similar]
        return found


def _signatures(data: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """For each text between two edges, a byte of the least hash in each bin."""
    unfilled = np.iinfo(np.uint64).max
    least = np.full((len(edges) - 1) * BINS, unfilled, np.uint64)
    eights = np.ndarray(len(data) - 7, np.uint64, data, strides=(1,))  # the eight bytes from each byte on
    for first in range(0, len(data) - 16, _BLOCK_BYTES):
        starts = np.flatnonzero(data[first : min(first + _BLOCK_BYTES, len(data) - 16)] & 0x55 == 0) + (first + 1)
        hashes = (eights[starts] & _KEPT_BITS) * _MIXERS[0]
        hashes = ((hashes >> np.uint64(29)) ^ hashes ^ (eights[starts + 8] & _KEPT_BITS)) * _MIXERS[1]
        low, high = np.searchsorted(edges, [first, first + _BLOCK_BYTES + 1], side="right") - 1
        counts = np.diff(np.searchsorted(starts, edges[low : high + 2]))
        cells = np.repeat(np.arange(low, low + len(counts)) * BINS, counts) + (hashes >> np.uint64(58)).view(np.int64)
        np.minimum.at(least, cells, hashes)
    return np.where(least == unfilled, _EMPTY, (least >> np.uint64(24)) % 255 + 1).astype(np.uint8).reshape(-1, BINS)
