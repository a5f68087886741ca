"""Text to tokens and tokens to a matrix, beside other counters. docs/benchmark.md gives the method."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from measuring import Cost, corpusdb_cost, measure, peer_cost
from scipy import sparse

import corpusdb
from corpusdb import readers

HERE = Path(__file__).parent
WINDOW, FEATURES = 10, 20_000


def write_texts(corpus: Path, file: Path) -> None:
    """A document on each line, which every tool can read."""
    with file.open("w", encoding="utf-8") as lines:
        for batch in readers.read(readers.find_files([corpus]), readers.ReadOptions()):
            lines.writelines(" ".join(text.split()) + "\n" for text in batch.texts.to_pylist())


def write_tokens(database: corpusdb.Database, folder: Path) -> None:
    """ids.bin: each token's feature, from 1, or 0 for a gap. lengths.bin: each document's tokens. Both int32."""
    types = database.sql("""
        SELECT type_id, coalesce(row_id + 1, 0) AS id FROM stored_types LEFT JOIN stored_rows USING (word)
        ORDER BY type_id
    """).to_arrow()
    tokens = database.sql("SELECT type_id FROM stored_tokens ORDER BY position").to_arrow()
    types["id"].to_numpy().astype("i4")[tokens["type_id"].to_numpy()].tofile(folder / "ids.bin")
    np.array(database.sql("SELECT tokens FROM documents ORDER BY document")["tokens"], "i4").tofile(
        folder / "lengths.bin"
    )


def differing_cells(ours: sparse.csr_array, cells: Path) -> int:
    """A peer writes the rows, columns and counts of one triangle, with each unordered pair counted once."""
    row, column, count = np.fromfile(cells, "i4").reshape(3, -1)
    triangle = sparse.csr_array((count, (row, column)), shape=ours.shape)
    return (triangle + triangle.T != ours).nnz


def median(runs: int, run: Callable[[], Cost]) -> Cost:
    return sorted((run() for _ in range(runs)), key=lambda cost: cost.seconds)[runs // 2]


def row(tool: str, version: str, tokenising: Cost, counting: Cost, differing: int | None) -> dict[str, object]:
    cells: dict[str, object] = {"tool": tool, "version": version}
    for stage, cost in {"tokenise": tokenising, "count": counting, "both": tokenising + counting}.items():
        cells |= {f"{stage} s": cost.seconds, f"{stage} GB": cost.gigabytes}
    print(cells, file=sys.stderr)
    return cells | {"cells that differ": differing}


def ours(folder: Path, runs: int) -> list[dict[str, object]]:
    """From a cold start: to a triangle saved on disk, and on to a scipy matrix with both triangles."""
    database = folder / "db"

    def ingest() -> Cost:
        shutil.rmtree(database, ignore_errors=True)
        return corpusdb_cost("ingest", database, folder / "texts.txt", "--document-per", "line")

    tokenising = median(runs, ingest)
    program = (
        f"import corpusdb, sys; db = corpusdb.connect(sys.argv[1]); db.count('s', window={WINDOW}, features={FEATURES})"
    )

    def count(then: str) -> Cost:
        return median(runs, lambda: measure(sys.executable, "-c", f"{program}; {then}", database)[0])

    return [
        row("corpusdb, saved triangle", corpusdb.__version__, tokenising, count(""), None),
        row("corpusdb, whole in scipy", corpusdb.__version__, tokenising, count("db.space('s')"), None),
    ]


def peer(name: str, command: list[object], folder: Path, runs: int, matrix: sparse.csr_array) -> dict[str, object]:
    tokenising, version = peer_cost(*command, name, "tokenise", folder, WINDOW, FEATURES)
    counting = median(runs, lambda: peer_cost(*command, name, "count", folder, WINDOW, FEATURES)[0])
    return row(name, version, tokenising, counting, differing_cells(matrix, folder / f"{name}.bin"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--peers", nargs="*", default=[], choices=["quanteda", "text2vec", "vectorizers", "hyperhyper"])
    parser.add_argument("--rscript", default="Rscript")
    parser.add_argument("--python", default="python3", help="the Python that has the Python peers")
    parser.add_argument("--runs", type=int, default=3, help="of corpusdb and of quanteda's count; the median is shown")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_texts(options.corpus, folder / "texts.txt")
        rows = ours(folder, options.runs)
        database = corpusdb.connect(folder / "db")
        write_tokens(database, folder)
        matrix = database.space("s").matrix
        for name in options.peers:
            is_r = name in ("quanteda", "text2vec")
            command = [options.rscript, HERE / "peers/run.R"] if is_r else [options.python, HERE / "peers/run.py"]
            rows.append(peer(name, command, folder, options.runs if name == "quanteda" else 1, matrix))
    print(corpusdb.Table(rows).render("markdown"))
    if any(each["cells that differ"] for each in rows):
        sys.exit("The matrices do not agree.")


if __name__ == "__main__":
    main()
