"""The words whose vectors are nearest to a word's."""

import difflib

import numpy as np
import pyarrow as pa

from corpusdb.arrays import to_arrow
from corpusdb.counts.window import Window
from corpusdb.errors import CorpusdbError
from corpusdb.spaces.cells import RowBlock, StoredCells
from corpusdb.spaces.derived import DerivedSpace
from corpusdb.spaces.load import open_space
from corpusdb.spaces.space import Space
from corpusdb.spaces.weighting import ppmi_values, row_norms
from corpusdb.store.directory import Store
from corpusdb.store.schema.spaces import SpaceInfo
from corpusdb.store.scope import Scope
from corpusdb.store.session import Session

DEFAULT_SPACE = DerivedSpace("neighbours", Window())


def neighbours(
    store: Store, session: Session, word: str, name: str | None, corpus: str | None, where: str | None
) -> tuple[pa.Table, list[str]]:
    """`word`, `cosine` and `frequency` of every other row, the nearest first, and notes. Counts get PPMI weights."""
    space, others = _choose_space(store, session, name, corpus and session.manifest.corpus_name(corpus), where)
    entry = session.manifest.spaces.get(space.name)
    corpus = entry.info.get("corpus") if entry else session.manifest.corpus_name(corpus)
    speller = Scope(session, corpus) if corpus in session.manifest.corpora else session
    row = _find_row(space, word, speller.as_word(word))
    if space.kind == "dense":
        products, lengths = space.matrix @ space.matrix[row], row_norms(space.matrix)
    else:
        products, lengths = _products(space.matrix if "weighting" in space.settings else _ppmi(space.matrix), row)
    scales = lengths * lengths[row]
    cosines = (products / np.where(scales > 0, scales, 1)).clip(-1, 1)
    order = np.argsort(-cosines, kind="stable")
    table = pa.table({"word": space.row_labels, "cosine": to_arrow(cosines), "frequency": space.rows["frequency"]})
    notes = [f"The neighbours of {space.words[row]} in the space {space.name}."]
    if others:
        notes.append(f"Choose another with --space: {', '.join(others)}.")
    return table.take(to_arrow(order[order != row])), notes


def _choose_space(
    store: Store, session: Session, name: str | None, corpus: str | None, where: str | None
) -> tuple[Space, list[str]]:
    """The space named, or the user's latest of this text, or else the default. And the others that would serve."""
    manifest = session.manifest

    def fits(info: SpaceInfo) -> bool:
        is_any_part = where is None and name is not None
        return corpus in (None, info.get("corpus")) and (is_any_part or info["settings"].get("where") == where)

    if name is not None and not fits(manifest.spaces[manifest.space_name(name)].info):
        raise CorpusdbError(f"The space {name!r} was not made from that text. Leave out --space to count one.")
    own = [space for space, entry in manifest.spaces.items() if "built_from" not in entry.info]
    if name is None and (corpus, where, len(own)) == (None, None, 1):
        name = own[0]
    if choices := [name] if name else [space for space in own if fits(manifest.spaces[space].info)]:
        return open_space(session, choices[-1]), choices[:-1]
    return DEFAULT_SPACE.load(store, session, Scope(session, corpus, where), open_space), []


def _find_row(space: Space, label: str, word: str) -> int:
    """The row with this very label, or else the commonest that differs only in letter case or by having a tag.

    word: the label as the corpus spells its words.
    """
    if label in space.words:
        return space.words.index(label)
    words, frequencies = space.rows["word"].to_pylist(), space.rows["frequency"].to_pylist()
    rows = [row for row, known in enumerate(space.words) if word in (words[row].lower(), known.lower())]
    if not rows:
        alike = difflib.get_close_matches(word, list(dict.fromkeys(words[:50_000])), cutoff=0.8)
        hint = f"Did you mean {', '.join(alike)}?" if alike else "It may be too rare, or a stop word."
        raise CorpusdbError(f"{label!r} is not among the {len(words):,} words of the space {space.name!r}. {hint}")
    return max(rows, key=lambda row: frequencies[row] or 0)


def _ppmi(counts: StoredCells) -> StoredCells:
    row_totals = counts.times(np.ones(counts.shape[1]))
    column_totals = row_totals if counts.is_triangle else counts.times(np.ones(counts.shape[0]), transposed=True)
    rows, columns, total = row_totals.astype(np.float32), column_totals.astype(np.float32), np.float32(row_totals.sum())

    def weights(block: RowBlock) -> np.ndarray:
        return ppmi_values(block.cells, rows[block.rows], columns, total)

    return counts.with_values(weights)


def _products(weights: StoredCells, row: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's dot product with this one, and each row's length."""
    height, width = weights.shape
    vector = weights.times((np.arange(height) == row).astype(np.float32), transposed=True)
    squares = weights.with_values(lambda block: block.cells.data**2).times(np.ones(width, np.float32))
    return weights.times(vector.astype(np.float32)), np.sqrt(squares)
