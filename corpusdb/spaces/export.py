"""Writing a space for other programs. Every format holds both triangles and the labels."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from scipy import io, sparse

from corpusdb.errors import CorpusdbError
from corpusdb.files import whole_file
from corpusdb.spaces.load import load_space, use_space
from corpusdb.spaces.space import Space
from corpusdb.store.session import Session

MAX_DENSE_CELLS = 500_000_000
_ROWS_AT_ONCE = 256


def export_space(session: Session, name: str, path: Path) -> list[Path]:
    """Write the space in the format of the path's ending, and return the files written."""
    ending = path.suffix.lower()
    if ending == ".parquet":
        view = "vectors" if session.manifest.spaces[use_space(session, name)].info["kind"] == "dense" else "triples"
        with whole_file(path) as draft:
            query = f"COPY (SELECT * EXCLUDE (space) FROM {view} WHERE space = $space) TO $file (FORMAT parquet)"
            session.execute(query, {"space": name, "file": str(draft)})
        return [path]
    if ending not in _WRITERS:
        raise CorpusdbError(f"Cannot tell a format from {path.name!r}. End it in .parquet, {', '.join(_WRITERS)}.")
    return _WRITERS[ending](load_space(session, name), path)


def _write_npz(space: Space, path: Path) -> list[Path]:
    """Write the format of scipy.sparse.save_npz, with the labels as two more arrays."""
    matrix = sparse.csr_array(space.matrix)
    arrays = {name: getattr(matrix, name) for name in ("data", "indices", "indptr", "shape")}
    with whole_file(path) as draft, draft.open("wb") as file:
        np.savez(file, format=b"csr", _is_array=True, words=space.words, features=space.features, **arrays)
    return [path]


def _write_mtx(space: Space, path: Path) -> list[Path]:
    sidecars = {path.with_suffix(".words.txt"): space.words, path.with_suffix(".features.txt"): space.features}
    with ExitStack() as drafts:  # no file is replaced until all three are written
        for sidecar, labels in sidecars.items():
            lines = "".join(" ".join(label.splitlines()) + "\n" for label in labels)
            drafts.enter_context(whole_file(sidecar)).write_text(lines, encoding="utf-8")
        with drafts.enter_context(whole_file(path)).open("wb") as file:
            io.mmwrite(file, space.matrix, symmetry="general")
    return [path, *sidecars]


def _write_word2vec(space: Space, path: Path) -> list[Path]:
    height, width = space.matrix.shape
    if height * width > MAX_DENSE_CELLS:
        raise CorpusdbError(
            f"word2vec text holds every zero, and {height:,} x {width:,} cells are past the limit of "
            f"{MAX_DENSE_CELLS:,}. Export to .npz, or reduce the space first."
        )
    labels = _without_spaces(space.words)
    row_format = " ".join(["%d" if space.matrix.dtype.kind == "i" else "%.9g"] * width)
    with whole_file(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{height} {width}\n")
        for start in range(0, height, _ROWS_AT_ONCE):
            block = space.matrix[start : start + _ROWS_AT_ONCE]
            for row, values in enumerate((block.toarray() if sparse.issparse(block) else block).tolist(), start):
                file.write(f"{labels[row]} {row_format % tuple(values)}\n")
    return [path]


def _without_spaces(labels: list[str]) -> list[str]:
    """Replace spaces in labels: `bad ems` becomes `bad_ems`, with a further `_` if that label already exists."""
    taken, safe_labels = set(labels), []
    for label in labels:
        safe = re.sub(r"\s", "_", label)
        while safe != label and safe in taken:
            safe += "_"
        taken.add(safe)
        safe_labels.append(safe)
    return safe_labels


_WRITERS: dict[str, Callable[[Space, Path], list[Path]]] = {
    ".npz": _write_npz,
    ".mtx": _write_mtx,
    **dict.fromkeys((".txt", ".vec", ".w2v"), _write_word2vec),
}
