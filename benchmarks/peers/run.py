"""One stage of one Python peer: python run.py vectorizers|hyperhyper tokenise|count FOLDER WINDOW FEATURES"""

import json
import re
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from os import cpu_count
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

Work = Callable[[], Any]


def tokenise(peer: str, texts: list[str]) -> Work:
    if peer == "hyperhyper":
        from hyperhyper.preprocessing import tokenize_texts_parallel_v2

        return lambda: tokenize_texts_parallel_v2(texts)
    token = re.compile(r"\w+|[^\w\s]")  # vectorizers takes tokens, and leaves their making to its user
    return lambda: [token.findall(text.lower()) for text in texts]


def count_with_vectorizers(documents: list[np.ndarray], window: int, features: int, folder: Path) -> Work:
    from vectorizers import TokenCooccurrenceVectorizer

    names = np.array(["gap", *map(str, range(features))], object)
    tokens = [names[ids].tolist() for ids in documents]

    def count(tokens: list[list[str]]) -> sparse.csr_array:
        vectorizer = TokenCooccurrenceVectorizer(
            token_dictionary={name: at for at, name in enumerate(names[1:])},
            window_radii=window,
            window_orientations="after",
            normalize_windows=False,
            mask_string="gap",
            nullify_mask=True,
            n_threads=cpu_count(),
        )
        return vectorizer.fit_transform(tokens)

    count(tokens[:5])  # numba's compiling is not timed
    return lambda: count(tokens)


def count_with_hyperhyper(documents: list[np.ndarray], window: int, features: int, folder: Path) -> Work:
    from hyperhyper import pair_counts, utils

    # Chunks small enough for its vectorised path. Its id for an unknown word follows the last feature's.
    chunk_of = np.cumsum([len(ids) for ids in documents]) // 150_000
    paths = [folder / f"chunk-{chunk}.npz" for chunk in np.unique(chunk_of)]
    for chunk, path in zip(np.unique(chunk_of), paths, strict=True):
        members = np.flatnonzero(chunk_of == chunk)
        utils.save_id_chunk(path, [((documents[at] - 1) % (features + 1)).tolist() for at in members])
    counter = pair_counts.CountPairsClosure(
        window=window,
        dynamic_window_prob=False,
        dynamic_window_deter=False,
        dynamic_window_decay=None,
        delete_oov=False,
        subsampler_prob=None,
        subsampler_dirty=False,
        vocab_size=features,
        seed=0,
    )
    return lambda: pair_counts.count_pairs_parallel(paths, counter)


def main(peer: str, stage: str, folder: Path, window: int, features: int) -> None:
    if stage == "tokenise":
        work = tokenise(peer, (folder / "texts.txt").read_text(encoding="utf-8").split("\n"))
    else:
        ids, lengths = (np.fromfile(folder / f"{name}.bin", "i4") for name in ("ids", "lengths"))
        prepare = count_with_vectorizers if peer == "vectorizers" else count_with_hyperhyper
        work = prepare(np.split(ids, np.cumsum(lengths)[:-1]), window, features, folder)
    started = time.perf_counter()
    result = work()
    print(json.dumps({"seconds": time.perf_counter() - started, "version": version(peer)}))
    if stage == "count":
        matrix = sparse.csr_array(result)[:features, :features]
        if peer == "hyperhyper":  # it returns both triangles
            matrix = sparse.triu(matrix, 1) + sparse.diags_array(matrix.diagonal() / 2)
        cells = matrix.tocoo()
        np.array([cells.row, cells.col, cells.data], "i4").tofile(folder / f"{peer}.bin")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]), int(sys.argv[4]), int(sys.argv[5]))
