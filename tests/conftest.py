import gc
import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import corpusdb

pytest_plugins = [f"corpora.{name}" for name in ("invented", "parsed", "sample", "tagged")] + ["browsing", "clusters"]

# The tests run side by side, and threads within one would only wait for each other.
for library in ("OMP", "OPENBLAS", "MKL"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")

gc.set_threshold(100_000)  # each full collection walks through all of torch and spaCy

# Each example writes a database, so there are few of them, and always the same.
settings.register_profile(
    "quick", max_examples=20, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real corpora are not at ../shared/data")
    return folder


@pytest.fixture(scope="session")
def tiny_model():
    """The name of the smallest real BERT, which serves as an encoder and as a masked model."""
    pytest.importorskip("transformers")
    from corpusdb.encoders.pretrained import load_model

    name = "google/bert_uncased_L-2_H-128_A-2"
    try:
        load_model(name)
    except corpusdb.CorpusdbError as error:
        pytest.skip(str(error))
    return name


@pytest.fixture(scope="session")
def make_db(tmp_path_factory):
    """make_db(documents) ingests a list of texts, or of dicts with `text` and metadata. `db=` appends."""
    import pyarrow as pa

    folder, numbers = tmp_path_factory.mktemp("databases"), itertools.count()

    def make(documents, db=None, **options):
        db = db or corpusdb.connect(folder / str(next(numbers)))
        db.ingest(pa.Table.from_pylist([{"text": d} if isinstance(d, str) else d for d in documents]), **options)
        return db

    return make


@pytest.fixture(scope="session")
def cli():
    """cli(*arguments) runs the real program, and checks its exit code and that there is no traceback."""

    def run(*arguments, code=0, **options):
        command = [sys.executable, "-m", "corpusdb", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


def pytest_make_parametrize_id(val, argname):
    """Bytes get no id of their own: an archive holds the time, and all workers must collect the same ids."""
    return argname if isinstance(val, bytes) else None
