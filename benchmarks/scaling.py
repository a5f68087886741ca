"""Ten copies of a corpus against one, under a memory limit: time, peak memory, and whether the counts are tenfold."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from measuring import corpusdb_cost

import corpusdb
from corpusdb import readers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--memory", default="2GB")
    options = parser.parse_args()
    rows, matrices = [], []
    for copies in (1, options.copies):
        with tempfile.TemporaryDirectory() as temporary:
            texts, database = Path(temporary) / "texts", Path(temporary) / "db"
            texts.mkdir()
            for number, file in enumerate(readers.find_files([options.corpus]) * copies):
                shutil.copyfile(file, texts / f"{number:06}-{file.name}")  # links to one file are read once
            row: dict[str, object] = {"copies": copies}
            for command, arguments in {"ingest": [texts], "count": ["--name", "s"]}.items():
                cost = corpusdb_cost(command, database, *arguments, "--memory", options.memory)
                row |= {f"{command} s": cost.seconds, f"{command} GB": cost.gigabytes}
            rows.append(row | {"tokens": corpusdb.connect(database).info()["tokens"][0]})
            matrices.append(corpusdb.connect(database).space("s").matrix)
    print(corpusdb.Table(rows).render("markdown"))
    if differing := (matrices[0] * options.copies != matrices[1]).nnz:
        sys.exit(f"{differing:,} cells are not {options.copies} times as large.")
    print(f"All {matrices[0].nnz:,} cells are exactly {options.copies} times as large.")


if __name__ == "__main__":
    main()
