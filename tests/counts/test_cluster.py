import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

distributed = pytest.importorskip("distributed")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


@pytest.fixture
def cluster(tmp_path):
    """The address of a real scheduler on this machine, and its two worker processes."""

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        return subprocess.Popen(
            [*command, "--dashboard-address", "127.0.0.1:0"], cwd=tmp_path, stderr=subprocess.DEVNULL
        )

    file = tmp_path / "scheduler.json"
    processes = [start("scheduler", "--port", "0", "--scheduler-file", file)]
    try:
        processes += [start("worker", "--scheduler-file", file, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with distributed.Client(scheduler_file=str(file), timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads(file.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_matrix_even_if_a_worker_dies(make_db, cluster):
    address, workers = cluster
    random, db = np.random.default_rng(0), None
    for _ in range(8):
        db = make_db([" ".join(f"w{n}" for n in row) for row in random.zipf(1.3, (10, 8000)) % 3000], db)
    db.count("local")
    local = db.space("local").matrix
    assert local.nnz > 100_000

    db.count("whole", cluster=address)
    assert (db.space("whole").matrix != local).nnz == 0

    def finished_shards():
        return len(list(db.path.glob("resume/*/tokens-*")))

    with ThreadPoolExecutor(1) as pool:
        counting = pool.submit(db.count, "survived", cluster=address)
        wait_for(lambda: finished_shards() or counting.done())
        workers[0].kill()
        assert not counting.done()
        counting.result(timeout=120)
    assert (db.space("survived").matrix != local).nnz == 0
