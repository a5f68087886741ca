"""Read and change a database: any number of readers, one writer, and one rename that publishes."""

import copy
import os
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from corpusdb.errors import CorpusdbError
from corpusdb.files import MANIFEST, sync
from corpusdb.progress import watcher
from corpusdb.store import history
from corpusdb.store.entries import File, Step
from corpusdb.store.folder import DATA, NEW_FILE_MARK, SCRATCH, Folder, sha256_of
from corpusdb.store.locks import LOCK_FILE, exclusive_lock, shared_lock
from corpusdb.store.manifest import DamagedManifestError, Manifest
from corpusdb.store.session import Kind, Session
from corpusdb.store.sql import Sql, SqlOptions

# Seconds to wait for another writer: enough for a quick one, or long if someone is watching and can cancel.
WAIT, WATCHED_WAIT = 2, 600


class Transaction(Session):
    """A session that also adds files. Changes to `manifest` are published when its `with` block ends."""

    def new_path(self, table: str) -> Path:
        """A name for a new file of `table`. The file is deleted unless it enters the manifest."""
        name = f"{table}-{uuid.uuid4().hex[:16]}.parquet"
        (self.scratch / (name + NEW_FILE_MARK)).touch()
        return self.root / DATA / name

    def register_file(self, path: Path, columns: dict[str, str] | None = None) -> File:
        """Put a finished file safely on disk, and describe it for the manifest."""
        sync(path)
        return File(path.relative_to(self.root).as_posix(), path.stat().st_size, sha256_of(path), columns or {})

    def save(self, table: str, rows: pa.Table) -> File:
        """Write Arrow rows to a new file of `table`."""
        self.put("saved_rows", rows)
        return self.save_query(table, "store/saved_rows")

    def save_query(self, table: str, step: str, sql: Sql | None = None, **values: object) -> File:
        """Write the result of a step in sql/ to a new file of `table`. It runs on `sql`, such as a Scope, if given."""
        path = self.new_path(table)
        (sql or self).copy(step, path, **values)
        return self.register_file(path)


@dataclass(frozen=True)
class Store(Folder):
    options: SqlOptions

    def state(self) -> str | None:
        """A token that changes with every commit, or None if there is no database."""
        return sha256_of(self.root / MANIFEST) if (self.root / MANIFEST).is_file() else None

    @contextmanager
    def lease(self) -> Iterator[Manifest]:
        """The present state, whose files no writer deletes until the block ends."""
        self._require_database()
        with shared_lock(self.root / DATA):
            yield self.manifest()

    def read(self, *, private: bool = False) -> AbstractContextManager[Session]:
        """SQL over the present state.

        Sessions on one state share a DuckDB, so they must create only temporary objects and change no global setting.
        A `private` one has a DuckDB to itself, and takes longer to start.
        """
        return self.read_as(Session, private=private)

    @contextmanager
    def read_as(self, kind: type[Kind], *, private: bool) -> Iterator[Kind]:
        """As `read`, with another kind of session."""
        with self.lease() as manifest:
            self.check_sizes(manifest)
            state = self.root, manifest, self.options
            # A forked child has none of its parent's threads, so it needs a DuckDB of its own.
            key = kind.__name__, id(manifest), self.options, os.getpid()
            shared = None if private else self.cache.get("duckdb", key, lambda: kind(*state))
            with kind(*state, cache=self.cache, parent=shared) as session:
                yield session

    @contextmanager
    def write(self, *, create: bool = False, is_final: bool = False) -> Iterator[Transaction]:
        """All of the block's changes are published, or none. No step up to one that `is_final` can be undone."""
        with self._as_only_writer(create):
            before = self.manifest()
            self.check_sizes(before)
            after = copy.deepcopy(before)
            with Transaction(self.root, after, self.options, self.root / SCRATCH, self.cache) as transaction:
                yield transaction
            if after != before or is_final:
                history.record(before, after)
                if is_final:
                    after.history[-1].is_cache = False
                    history.forget(after.history)
                self.publish(before, after)

    def undo(self, expected: int | None = None) -> Step | None:
        """Take back the last step, and return it. If the manifest is damaged, only restore that, and return None."""
        with self._as_only_writer(create=False):
            try:
                now = self.manifest()
            except DamagedManifestError:
                self.save(self.latest_copy(), self.root / MANIFEST)
                return None
            step = history.step_to_undo(now, expected)
            restored = history.without(step, now, self.earlier(step.before or 0))
            self.check_sizes(restored)
            self.publish(now, restored)
            return step

    def _require_database(self) -> None:
        if not self.exists():
            raise CorpusdbError(f"There is no database at {self.root}. Make one with `corpusdb ingest`.")

    @contextmanager
    def _as_only_writer(self, create: bool) -> Iterator[None]:
        """Hold the lock and a scratch folder, and clear up before and after."""
        made_folder = create and self.prepare()
        if not create:
            self._require_database()
        if not os.access(self.root, os.W_OK):
            raise CorpusdbError(f"The database {self.root} is read-only. Copy it to a folder that you can write to.")
        self.cache.clear("duckdb")
        try:
            with exclusive_lock(self.root, WATCHED_WAIT if watcher.get() else WAIT) as is_only_writer:
                if not is_only_writer:
                    raise CorpusdbError(f"Another process is writing to {self.root}. Try again when it has finished.")
                with self._workspace():
                    yield
        except OSError as error:
            raise CorpusdbError(f"{error}. The database is as it was.") from error
        finally:
            if made_folder and not self.exists():
                with suppress(OSError):
                    (self.root / LOCK_FILE).unlink(missing_ok=True)
                    self.root.rmdir()

    @contextmanager
    def _workspace(self) -> Iterator[None]:
        is_new = not self.exists()
        try:
            if is_new:  # so that a killed first write leaves a database, which the next write clears up
                (self.root / SCRATCH).mkdir(exist_ok=True)
                self.save(Manifest(), self.root / MANIFEST)
            self._clear_up()
            (self.root / SCRATCH).mkdir(exist_ok=True)
            yield
        finally:
            self._clear_up()
            if is_new and not self._copies():
                self.discard()

    def _clear_up(self) -> None:
        (self.root / DATA).mkdir(exist_ok=True)
        with suppress(DamagedManifestError):  # without a manifest, nothing is known to be unneeded
            self.sweep(self.manifest())
