"""Where tasks run: on this machine's cores, or on a Dask cluster that shares the database's storage."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from corpusdb.errors import CorpusdbError, import_extra
from corpusdb.progress import log, progress
from corpusdb.threads import submit_ahead

Result = TypeVar("Result")
TASKS_AHEAD_ON_CLUSTER = 16  # each holds its input in memory until it ends


@dataclass(frozen=True)
class Workers:
    """Where to run tasks: on local threads, or with `cluster` on Dask workers, which must all see `folder`."""

    threads: int
    cluster: str | None
    folder: Path

    @contextmanager
    def map(self, task: Callable[..., Result], arguments: Iterable[tuple[Any, ...]]) -> Iterator[Iterator[Result]]:
        """The results of `task` on each tuple of arguments, in order. Few are under way at once, to bound memory."""
        ahead = self.threads if self.cluster is None else TASKS_AHEAD_ON_CLUSTER
        with executor(self.threads, self.cluster, self.folder) as pool:
            yield submit_ahead(pool, task, arguments, ahead)


@contextmanager
def executor(threads: int, cluster: str | None, shared_folder: Path) -> Iterator[Executor]:
    """A pool of threads, or of Dask workers if `cluster` is given."""
    if cluster is None:
        pool = ThreadPoolExecutor(threads)
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)
        return
    distributed = import_extra("distributed", "cluster")
    try:
        client = distributed.Client(cluster, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CorpusdbError(f"No Dask scheduler answers at {cluster}. Start one with `dask scheduler`.") from error
    # A batch of text travels with its task, and Dask would warn of its size.
    with client, import_extra("dask", "cluster").config.set({"distributed.admin.large-graph-warning-threshold": "2GB"}):
        sees_folder = client.run(Path.is_dir, shared_folder)
        if not all(sees_folder.values()):
            raise CorpusdbError(f"A worker cannot see {shared_folder}. Mount the database at the same path on each.")
        if not sees_folder:
            log.warning("The cluster has no workers yet. Waiting for `dask worker %s`.", cluster)
        try:
            yield client.get_executor(pure=False)
        except distributed.KilledWorker as error:
            raise CorpusdbError(
                "Workers keep dying on one task. Lower --memory, and run it again to resume."
            ) from error


@contextmanager
def processes(count: int) -> Iterator[Executor]:
    """A pool of processes, for pure Python tasks. An idle one lives for 30 s, so a loaded model can be used again."""
    loky = import_extra("joblib.externals.loky", "parse")
    pool = loky.get_reusable_executor(count, timeout=30, env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"})
    try:
        yield pool
    except BaseException as error:
        pool.shutdown(kill_workers=True)
        if isinstance(error, BrokenExecutor):
            raise CorpusdbError("A worker process died, perhaps for lack of memory. Run the command again.") from error
        raise


def run_all(
    pool: Executor, description: str, task: Callable[..., Result], arguments: Sequence[tuple[Any, ...]]
) -> list[Result]:
    """Run `task` on each tuple of arguments at once, with a progress bar, and return the results in order."""
    futures = [pool.submit(task, *each) for each in arguments]
    with progress(description, len(futures)) as advance:
        for future in as_completed(futures):
            future.result()
            advance(1)
    return [future.result() for future in futures]
