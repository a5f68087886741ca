"""Reading word vectors from word2vec, fastText or GloVe text."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from corpusdb.errors import InputError
from corpusdb.progress import log
from corpusdb.readers import read_lines
from corpusdb.spaces.dense import dense_space
from corpusdb.spaces.space import Space

MAX_CELLS = 1_000_000_000
_NUMBER = re.compile(r"[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|nan|inf(inity)?)", re.IGNORECASE)
_HEADER = re.compile(r"(\d+)[ \t]+(\d+)")
_GAP = re.compile(r"[ \t]+")
_EXAMPLE = "Each line should hold a word and its numbers, with spaces or tabs between: `bank 0.12 -0.5`."


def read_vectors(path: Path, name: str, encoding: str = "utf-8", rows: int | None = None) -> Space:
    """Read a file of word vectors, or its first `rows` words, as a dense space. A first line of sizes is optional."""
    if ".bin" in path.suffixes:
        raise InputError(path, None, "this looks like a binary model. Save its vectors as word2vec text first.")
    lines = ((number, text) for number, line in read_lines(path, encoding) if (text := line.strip(" \t")))
    height, width, entries = _shape(path, lines)
    vectors: dict[str, np.ndarray] = {}
    count = 0
    for count, (number, text) in enumerate(islice(entries, rows), 1):
        if count * width > MAX_CELLS:
            raise InputError(path, number, f"past the limit of {MAX_CELLS:,} numbers. Read fewer words with --rows.")
        vectors.setdefault(*_entry(path, number, text, width))
    if not count:
        raise InputError(path, None, f"there are no vectors in it. {_EXAMPLE}")
    if height is not None and count != min(height, rows or height):
        raise InputError(path, None, f"its first line promises {height:,} words, and {count:,} follow. Is it whole?")
    if len(vectors) < count:
        log.warning("%d words come more than once. The first vector of each is kept.", count - len(vectors))
    unknown = {"pos": pa.nulls(len(vectors), pa.string()), "frequency": pa.nulls(len(vectors), pa.int64())}
    space = dense_space(name, np.stack(list(vectors.values())), pa.table({"word": list(vectors), **unknown}))
    return replace(space, settings={"unit": "word", "imported_from": path.name})


def _shape(path: Path, lines: Iterator[tuple[int, str]]) -> tuple[int | None, int, Iterator[tuple[int, str]]]:
    """The number of words if the file gives it, the number of dimensions, and the lines that hold vectors."""
    first = list(islice(lines, 20))
    if first and (sizes := _HEADER.fullmatch(first[0][1])) and int(sizes[2]):
        return int(sizes[1]), int(sizes[2]), chain(first[1:], lines)
    # Use the commonest width, so that a faulty first line is the one reported.
    widths = [_trailing_numbers(text) for _, text in first]
    if 0 in widths:
        raise InputError(path, first[widths.index(0)][0], f"this is not a word vector. {_EXAMPLE}")
    return None, max(set(widths), key=lambda width: (widths.count(width), -width), default=1), chain(first, lines)


def _trailing_numbers(text: str) -> int:
    fields = _GAP.split(text)[:0:-1]
    return next((count for count, field in enumerate(fields) if not _NUMBER.fullmatch(field)), len(fields))


def _entry(path: Path, line: int, text: str, width: int) -> tuple[str, np.ndarray]:
    """A line's word and vector. A word may hold spaces, as in GloVe, so the numbers are counted from the right."""
    fields = _GAP.split(text) if "\t" in text or "  " in text else text.split(" ")
    label, numbers = fields[:-width], fields[-width:]
    if not label or (len(label) > 1 and _NUMBER.fullmatch(label[-1])):
        raise InputError(path, line, f"expected a word and {width} numbers, and found {len(fields) - 1}.")
    try:
        with np.errstate(over="ignore"):
            vector = np.array([number.replace(",", ".") for number in numbers] if "," in text else numbers, np.float32)
    except ValueError as error:
        raise InputError(path, line, f"expected {width} numbers after the word ({error}).") from error
    if not np.isfinite(vector).all():
        raise InputError(path, line, "a number here is infinite, too large or not a number.")
    return " ".join(label), vector
