"""The words whose vectors are nearest to a word's."""

import difflib
import shlex

import numpy as np
import pyarrow as pa

from corpusdb.errors import CorpusdbError
from corpusdb.spaces.space import Space
from corpusdb.spaces.weighting import row_norms
from corpusdb.store.manifest import Manifest


def choose_space(manifest: Manifest, name: str | None, corpus: str | None, where: str | None) -> str:
    """The space named, or the only one that was made from this corpus or subcorpus."""
    if corpus is None and where is None:
        return manifest.space_name(name)
    corpus = manifest.corpus_name(corpus)

    def fits(space: str) -> bool:
        info = manifest.spaces[space].info
        is_any_part = name is not None and where is None
        return info.get("corpus") == corpus and (is_any_part or info["settings"].get("where") == where)

    fitting = list(filter(fits, manifest.spaces if name is None else [manifest.space_name(name)]))
    if len(fitting) > 1:
        raise CorpusdbError(f"Choose a space with --space: {', '.join(fitting)}.")
    if not fitting:
        options = shlex.join(["--corpus", corpus, *(["--where", where] if where else [])])
        missing = "No space was" if name is None else f"The space {name!r} was not"
        raise CorpusdbError(f"{missing} counted from that text. Make one: corpusdb count DB --name NAME {options}")
    return fitting[0]


def find_row(space: Space, label: str, word: str) -> int:
    """The row with this very label, or else the commonest that differs only in letter case or by having a tag.

    word: the label in NFC and lower case.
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


def neighbours(space: Space, row: int) -> pa.Table:
    """`word`, `cosine` and `frequency` of every other row, the nearest first. Counts are weighted by PPMI."""
    matrix = space.matrix if space.kind == "dense" else space.ppmi().matrix
    vector = matrix[row] if space.kind == "dense" else matrix[[row]].toarray()[0]
    lengths = row_norms(matrix)
    scales = lengths * lengths[row]
    cosines = matrix @ vector / np.where(scales > 0, scales, 1)
    order = np.argsort(-cosines, kind="stable")
    order = order[order != row]
    frequencies = space.rows["frequency"].take(order)
    return pa.table(
        {"word": space.row_labels.take(order), "cosine": cosines[order].clip(-1, 1), "frequency": frequencies}
    )
