"""Run many sequences of the state machine in tests/machine, and name the seed of each that differs from the model."""

import argparse
import gc
import logging
import sys
import tempfile
import traceback
from pathlib import Path

import duckdb
import pytest

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from machine.sequence import Sequence

connect = duckdb.connect


def connect_without_threads(config: dict | None = None) -> duckdb.DuckDBPyConnection:
    """A DuckDB that works on the caller's thread. With tables this small, starting threads takes longer."""
    return connect(config=(config or {}) | {"threads": 1, "async_threads": 0})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sequences", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0, help="of the first sequence")
    parser.add_argument("--reads", type=int, help="Draw this many reads after each write but the last. Default: all.")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    duckdb.connect = connect_without_threads
    differences = 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(options.seed, options.seed + options.sequences):
            try:
                Sequence(Path(folder), seed).run(reads=options.reads)
                print(f"Seed {seed} agrees.", flush=True)
            except (Exception, pytest.fail.Exception):
                differences += 1
                print(f"Seed {seed} differs.\n{traceback.format_exc(limit=-4)}", flush=True)
            if seed == options.seed:
                gc.freeze()  # the libraries are loaded by now, and need not be searched for garbage again
    print(f"{differences} of {options.sequences} sequences differ.")
    sys.exit(differences > 0)
