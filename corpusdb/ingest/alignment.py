"""Find the new positions of spans of tokens, such as labelled words, after a corpus has been rewritten.

The old and the new text are each taken as one string of bytes without white space, so that a word has the same offset
however the text is cut into tokens, sentences and documents. A stretch is a part of that string which both texts have.
"""

import hashlib
import mmap
import tempfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.arrays import ranges, starts_of
from corpusdb.ingest.pairing import NONE, digests, is_part, joined, pair, runs, with_spaces
from corpusdb.ingest.stored import StoredCorpus
from corpusdb.store.transaction import Transaction

# What an old and a new sentence must share to be paired, the surest first. `before` and `after` are its neighbours.
_CONTEXTS = ("name before after", "before after", "before", "after", "name", "")
_SENTENCE_ROUNDS = [f"digest file {context}" for context in _CONTEXTS]
_STEPS = [
    ("document", ["digest twin"]),
    ("file", ["digest file"]),
    ("document", ["digest file name", "digest file", "digest"]),
    ("sentence", [*_SENTENCE_ROUNDS, "digest"]),
]
SEARCH_BYTES = 250_000  # how far from its old place to search for a sentence whose boundaries have changed
CONTEXT_BYTES = 20  # on each side of such a sentence, to tell its copies apart


class _Tokens(NamedTuple):
    """A shard's tokens: their text without white space, their positions, and the offsets where they begin and end."""

    shard: int
    strings: pa.Array
    positions: np.ndarray
    begins: np.ndarray
    ends: np.ndarray


@dataclass(frozen=True)
class Text:
    """The old or the new state of a corpus that is being rewritten, from the shard `first_shard` on.

    files: for each document of the corpus, the number of its file.
    twins: for each document, a number shared with its copy in the other state, if it is known to have one.
    doubled: the numbers of the files that are stored in several versions, as was possible before format 3.
    """

    corpus: StoredCorpus
    first_shard: int
    files: np.ndarray
    twins: np.ndarray
    doubled: Collection[int] = ()

    def shards(self) -> Iterator[_Tokens]:
        types, offset = self.corpus.types, 0
        bare = {name: pc.replace_substring_regex(types[name], r"[\s\pZ]", "") for name in ("form", "space_after")}
        spellings, widths = with_spaces(pa.table(bare)), pc.binary_length(bare["form"]).to_numpy()
        for shard in range(self.first_shard, len(self.corpus.shard_documents)):
            type_rows = pc.index_in(self.corpus.read("tokens", shard)["type_id"], types["type_id"]).to_numpy()
            strings, documents = spellings.take(type_rows), self.corpus.shard_documents[shard]
            sizes = pc.binary_length(strings).to_numpy()
            begins = offset + starts_of(sizes)
            positions = ranges(documents["start"].to_numpy(), documents["tokens"].to_numpy())
            yield _Tokens(shard, strings, positions, begins, begins + widths[type_rows])
            offset += sizes.sum()


class Stretches(NamedTuple):
    """Ranges of text that have moved: the old start of each (in rising order), its size, and its new start."""

    begins: np.ndarray
    sizes: np.ndarray
    new_begins: np.ndarray

    @classmethod
    def of(cls, begins: np.ndarray, sizes: np.ndarray, new_begins: np.ndarray) -> "Stretches":
        order = np.argsort(begins, kind="stable")
        return cls(begins[order], sizes[order], new_begins[order])

    def plus(self, *others: np.ndarray) -> "Stretches":
        return self.of(*map(np.append, self, others))

    def backwards(self) -> "Stretches":
        return self.of(self.new_begins, self.sizes, self.begins)

    def move(self, places: np.ndarray) -> np.ndarray:
        """Map old offsets to new ones. An offset that is outside all the ranges gives NONE."""
        if not len(self.begins):
            return np.full(len(places), NONE)
        stretch = np.searchsorted(self.begins, places, "right") - 1
        inside = places - self.begins[stretch]
        return np.where((stretch >= 0) & (inside < self.sizes[stretch]), self.new_begins[stretch] + inside, NONE)

    def untouched(self, units: pa.Table) -> pa.Table:
        """Keep the files, documents or sentences (rows with `begin` and `end`) that overlap none of the ranges."""
        begun = np.searchsorted(self.begins, units["end"].to_numpy())
        return units.filter(begun == np.searchsorted(self.begins + self.sizes, units["begin"].to_numpy(), "right"))


def moved_spans(transaction: Transaction, old: Text, new: Text, starts: np.ndarray, lengths: np.ndarray) -> pa.Table:
    """Locate old spans of tokens in the new text: `document`, `position` and `length`, or nulls if edited."""
    begins, ends, firsts, lasts = (np.full(len(starts), NONE) for _ in range(4))
    if len(starts):
        for tokens in old.shards():
            _look_up(starts, tokens.positions, tokens.begins, begins)
            _look_up(starts + lengths - 1, tokens.positions, tokens.ends, ends)
        stretches = _stretches(_Outline(transaction, old), _Outline(transaction, new), begins, old.doubled)
        moved = stretches.move(begins)
        moved[stretches.move(ends - 1) != moved + ends - 1 - begins] = NONE  # a span that has been torn apart
        for tokens in new.shards():
            has_text = tokens.ends > tokens.begins
            _look_up(moved, tokens.begins[has_text], tokens.positions[has_text], firsts)
            _look_up(moved + ends - begins, tokens.ends[has_text], tokens.positions[has_text], lasts)
    documents = new.corpus.documents
    owners, last_owners = np.searchsorted(documents["start"].to_numpy(), [firsts, lasts], "right") - 1
    is_lost = (firsts == NONE) | (lasts == NONE) | (owners != last_owners)
    spans = {"document": documents["document"].to_numpy()[owners], "position": firsts, "length": lasts - firsts + 1}
    return pa.table({name: pa.array(values, mask=is_lost) for name, values in spans.items()})


class _Outline:
    """A corpus's text without white space (`letters`), and where its files, documents and sentences lie in it."""

    def __init__(self, transaction: Transaction, text: Text) -> None:
        corpus, found = text.corpus, dict[str, list[pa.Table]](document=[], sentence=[])
        ids = corpus.documents["document"].to_numpy()
        with tempfile.TemporaryFile(dir=transaction.scratch) as file:
            for shard, strings, *_ in text.shards():
                tables = {"document": corpus.shard_documents[shard], "sentence": corpus.read("sentences", shard)}
                for level, table in tables.items():
                    texts = joined(strings, table["tokens"].to_numpy())
                    columns = {"size": pc.binary_length(texts), "digest": digests(transaction, texts)}
                    found[level].append(pa.table(columns | {"row": np.searchsorted(ids, table["document"].to_numpy())}))
                file.write(joined(strings, np.array([len(strings)]))[0].as_buffer())
            file.write(b" ")  # an empty file cannot be mapped
            file.flush()
            self.letters = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        owners = {"file": text.files, "twin": text.twins, "name": corpus.documents["name"]}
        owners["is_part"] = is_part(corpus.documents)
        self.units = {level: _described(pa.concat_tables(found[level]), pa.table(owners)) for level in found}
        self.units["file"] = self._files(self.units["document"])
        # Equal lines or paragraphs differ only in what surrounds them, so they are paired as sentences are.
        self.units["document"] = self.units["document"].filter(~pc.field("is_part"))

    def _files(self, documents: pa.Table) -> pa.Table:
        firsts, stops = np.array(list(runs(documents["file"].to_numpy())), int).reshape(-1, 2).T
        begins, ends = documents["begin"].to_numpy()[firsts], documents["end"].to_numpy()[stops - 1]
        letters = memoryview(self.letters)
        found = [hashlib.sha256(letters[begin:end]).digest() for begin, end in zip(begins, ends, strict=True)]
        columns = {"file": documents["file"].take(firsts), "begin": begins, "end": ends}
        return pa.table(columns | {"digest": pa.array(found, pa.binary())})


def _described(units: pa.Table, documents: pa.Table) -> pa.Table:
    """Give each non-empty document or sentence its offsets, its neighbours' digests and its document's columns."""
    units = units.filter(pc.field("size") > 0)
    digest, edge = units["digest"].combine_chunks(), pa.nulls(1, units["digest"].type)
    around, sizes = pa.concat_arrays([edge, digest, edge]), units["size"].to_numpy()
    owners = documents.take(units["row"])
    return pa.table(
        {"begin": starts_of(sizes), "end": np.cumsum(sizes), "digest": digest}
        | {"before": around[:-2], "after": around[2:]}
        | dict(zip(owners.column_names, owners.columns, strict=True))
    )


def _stretches(old: _Outline, new: _Outline, wanted: np.ndarray, doubled: Collection[int]) -> Stretches:
    """Find the ranges of text that both versions share. Sentences at the old offsets `wanted` are sought harder."""
    found, sentences = Stretches(*np.empty((3, 0), np.int64)), old.units["sentence"]
    for level, rounds in _STEPS:
        olds, news = found.untouched(old.units[level]), found.backwards().untouched(new.units[level])
        found = found.plus(*_paired(olds, news, rounds))
    rows = np.unique(np.searchsorted(sentences["begin"].to_numpy(), wanted[wanted != NONE], "right") - 1)
    sought, free = sentences.take(rows), found.backwards().untouched(new.units["sentence"])
    found = found.plus(*np.array(list(_recut(old, new, found.untouched(sought), free)), np.int64).reshape(-1, 3).T)
    # Several stored versions of a file become one, so their sentences may map to the same new one.
    others = found.untouched(sought).filter(pc.field("file").isin(pa.array(doubled, pa.int64())))
    return found.plus(*_paired(others, new.units["sentence"], _SENTENCE_ROUNDS))


def _paired(old: pa.Table, new: pa.Table, rounds: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pair old and new files, documents or sentences. Returns each pair's old start, size and new start."""
    partner = pair(old, new, rounds)
    old, new = old.take(partner[partner != NONE]), new.filter(partner != NONE)
    return old["begin"].to_numpy(), old["end"].to_numpy() - old["begin"].to_numpy(), new["begin"].to_numpy()


def _recut(old: _Outline, new: _Outline, sought: pa.Table, free: pa.Table) -> Iterator[tuple[int, int, int]]:
    """Find the `sought` old sentences that were split or joined. Yields each one's old start, size and new start.

    free: the new sentences that are not yet paired with an old one.
    """
    old_files, new_files = ({file["file"]: file for file in each.units["file"].to_pylist()} for each in (old, new))
    free_begins, free_ends, claimed = free["begin"].to_numpy(), free["end"].to_numpy(), set[int]()

    def is_equal(begin: int, end: int, shift: int) -> bool:
        return old.letters[max(begin, 0) : end] == new.letters[max(begin + shift, 0) : end + shift]

    def fits(begin: int, end: int, shift: int) -> bool:
        """Whether the new sentences at this shifted span are unpaired, and match the old text throughout."""
        first, last = np.searchsorted(free_begins, [begin + shift, end + shift - 1], "right") - 1
        is_free = first >= 0 and begin + shift < free_ends[first] and end + shift <= free_ends[last]
        return is_free and is_equal(free_begins[first] - shift, free_ends[last] - shift, shift)

    for sentence in sought.filter(pc.field("file").isin(pa.array(new_files, pa.int64()))).to_pylist():
        begin, end, file = sentence["begin"], sentence["end"], new_files[sentence["file"]]
        expected = begin + file["begin"] - old_files[sentence["file"]]["begin"]
        text, stop = old.letters[begin:end], min(file["end"], expected + end - begin + SEARCH_BYTES)
        place, choices = max(file["begin"], expected - SEARCH_BYTES) - 1, []
        while (place := new.letters.find(text, place + 1, stop)) >= 0:
            if place not in claimed and fits(begin, end, shift := place - begin):
                sides = is_equal(begin - CONTEXT_BYTES, begin, shift) + is_equal(end, end + CONTEXT_BYTES, shift)
                choices.append((-sides, abs(place - expected), place))
        if choices:
            claimed.add(place := min(choices)[-1])
            yield begin, end - begin, place


def _look_up(wanted: np.ndarray, keys: np.ndarray, values: np.ndarray, found: np.ndarray) -> None:
    """Look up each of `wanted` in the sorted `keys`, and write its value to `found` if it is there."""
    if len(keys):
        rows = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        np.copyto(found, values[rows], where=keys[rows] == wanted)
