"""The words whose vectors are nearest to a word's."""

import difflib
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from corpusdb.counts.window import Window
from corpusdb.errors import CorpusdbError
from corpusdb.spaces.cells import StoredCells
from corpusdb.spaces.derived import DerivedSpace
from corpusdb.spaces.load import open_space, use_space
from corpusdb.spaces.space import Space
from corpusdb.spaces.weighting import ppmi_values, row_norms
from corpusdb.store.directory import Store
from corpusdb.store.manifest import Manifest
from corpusdb.store.saved_tables import SavedTable
from corpusdb.store.scope import Scope
from corpusdb.store.session import Session
from corpusdb.store.subcorpora import expanded
from corpusdb.table import Table

DEFAULT_SPACE = DerivedSpace("neighbours", Window())


class Weighted(NamedTuple):
    """A space with the length of each row. Its matrix is dense, or else StoredCells that hold PPMI weights."""

    space: Space
    lengths: np.ndarray


def neighbours(
    store: Store, session: Session, word: str, name: str | None, corpus: str | None, where: str | None
) -> tuple[Table, str]:
    """Rank a space's other words by their cosine with `word`. Gives the table and the space's name."""
    corpus = corpus and session.manifest.corpus_name(corpus)
    where, load = expanded(session.manifest, corpus, where), partial(_load, store)
    if choices := _own_spaces(session.manifest, name, corpus, where):
        space, lengths = load(session, choices[-1])
        corpus = session.manifest.spaces[space.name].info.get("corpus")
        speller = Scope(session, corpus) if corpus in session.manifest.corpora else session
    else:
        speller = Scope(session, corpus, where)
        space, lengths = DEFAULT_SPACE.load(store, session, speller, load)
    row, matrix = _find_row(space, word, speller.as_word(word)), space.matrix
    products = matrix @ matrix[row] if space.kind == "dense" else matrix.times(matrix.row(row))
    scales = lengths * lengths[row]
    cosines = (products / np.where(scales > 0, scales, 1)).clip(-1, 1)
    order = np.argsort(-cosines, kind="stable")
    table = pa.table({"word": space.row_labels, "cosine": cosines, "frequency": space.rows["frequency"]})
    notes = [f"The neighbours of {space.words[row]} in the space {space.name}."]
    if others := choices[:-1]:
        notes.append(f"Choose another with --space: {', '.join(others)}.")
    return Table(table.take(order[order != row]), notes), space.name


def _own_spaces(manifest: Manifest, name: str | None, corpus: str | None, where: str | None) -> list[str]:
    """The spaces to choose from: `name`, or else the user's spaces of this corpus and `where`, the latest last."""
    own = [space for space, entry in manifest.spaces.items() if "built_from" not in entry.info]

    def fits(space: str) -> bool:
        info = manifest.spaces[space].info
        is_any_part = where is None and name is not None
        return corpus in (None, info.get("corpus")) and (is_any_part or info["settings"].get("where") == where)

    if name is None:
        return own if (corpus, where, len(own)) == (None, None, 1) else list(filter(fits, own))
    if not fits(manifest.space_name(name)):
        raise CorpusdbError(f"The space {name!r} was not made from that text. Leave out --space to count one.")
    return [name]


def _load(store: Store, session: Session, name: str) -> Weighted:
    """Load the space `name`, weighted by PPMI for computing cosines. An open database keeps it in memory."""
    entry = session.manifest.spaces[use_space(session, name)]
    return session.cache.get("space", ("neighbours", name, repr(entry.files)), lambda: _weighted(store, session, name))


def _weighted(store: Store, session: Session, name: str) -> Weighted:
    """Load the space `name`, weight its counts by PPMI, and add its row lengths. The sums are cached on disk."""
    space, entry = open_space(session, name), session.manifest.spaces[name]
    if space.kind == "dense":
        return Weighted(space, row_norms(space.matrix))
    cells, (height, width) = space.matrix, space.matrix.shape
    saved = SavedTable(session, entry.info["corpus"], ("neighbours", name), entry.files["cells"])
    kept = saved.load()
    sums = {} if kept is None else {key: kept[key][0].values.to_numpy() for key in kept.column_names}
    if "weighting" not in space.settings:
        if kept is None:
            sums["rows"] = cells.times(np.ones(width))
            sums["columns"] = sums["rows"] if cells.is_triangle else cells.times(np.ones(height), transposed=True)
        cells = _ppmi(cells, sums["rows"], sums["columns"])
    if kept is None:
        sums["squares"] = cells.with_values(lambda block: block.cells.data**2).times(np.ones(width, np.float32))
        saved.save(store, pa.table({key: [values] for key, values in sums.items()}))
    return Weighted(replace(space, matrix=cells), np.sqrt(sums["squares"]))


def _ppmi(counts: StoredCells, row_totals: np.ndarray, column_totals: np.ndarray) -> StoredCells:
    rows, columns, total = row_totals.astype(np.float32), column_totals.astype(np.float32), np.float32(row_totals.sum())
    return counts.with_values(lambda block: ppmi_values(block.cells, rows[block.rows], columns, total))


def _find_row(space: Space, label: str, word: str) -> int:
    """Find the row with exactly this label, or else the commonest that differs only in letter case or by a tag.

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
