"""Read and change a database: any number of readers, one writer, and one rename that publishes."""

import copy
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace

from corpusdb import provenance, store
from corpusdb.errors import CorpusdbError
from corpusdb.files import MANIFEST
from corpusdb.progress import log, watcher
from corpusdb.store import history
from corpusdb.store.entries import Step
from corpusdb.store.folder import DATA, SCRATCH, Folder, sha256_of
from corpusdb.store.locks import LOCK_FILE, exclusive_lock, shared_lock
from corpusdb.store.manifest import DamagedManifestError, Manifest
from corpusdb.store.session import Kind, Session
from corpusdb.store.sql import SqlOptions
from corpusdb.store.transaction import Transaction

# Seconds to wait for another writer: enough for a quick one, or long if someone is watching and can cancel.
WAIT, LONG_WAIT = 2, 600


@dataclass(frozen=True)
class Store(Folder):
    options: SqlOptions

    def state(self) -> str | None:
        """A hash of the manifest, which changes with every commit, or None if there is no database."""
        return sha256_of(self.root / MANIFEST) if (self.root / MANIFEST).is_file() else None

    @contextmanager
    def lease(self) -> Iterator[Manifest]:
        """Yield the current manifest, and stop writers from deleting its files until the block ends."""
        self._require_database()
        self._repair()
        with shared_lock(self.root / DATA):
            yield _noted(self.manifest())

    @property
    def unconfined(self) -> "Store":
        """This store, for a step that runs no SQL of the user's and needs a file that confined SQL cannot reach."""
        return replace(self, options=replace(self.options, confined=False))

    def read(self) -> AbstractContextManager[Session]:
        """Open a session that runs SQL over the present state."""
        return self.read_as(Session, private=False)

    @contextmanager
    def read_as(self, kind: type[Kind], *, private: bool) -> Iterator[Kind]:
        """Open a session of the class `kind` on the present state.

        Sessions on one state share a DuckDB, so they must create only temporary objects and change no global setting.
        A `private` one has a DuckDB to itself, and takes longer to start.
        """
        with self.lease() as manifest:
            self.check_sizes(manifest)
            state = self.root, manifest, self.options
            # A forked child has none of its parent's threads, so it needs a DuckDB of its own.
            key = kind.__name__, id(manifest), self.options, os.getpid()
            shared = None if private else self.cache.get("duckdb", key, lambda: kind(*state))
            with kind(*state, cache=self.cache, parent=shared) as session:
                yield session

    @contextmanager
    def write(
        self, *, create: bool = False, is_final: bool = False, wait: float | None = None
    ) -> Iterator[Transaction]:
        """Open a transaction. Its changes are all published when the `with` block ends, or none is if it fails.

        create:   make the database if there is none.
        is_final: neither this step nor an earlier one can be undone afterwards.
        wait:     the seconds to wait for another writer to finish. Default: WAIT, or LONG_WAIT under a Watcher.
        """
        if self.exists():
            self._repair()
        with self._as_only_writer(create, wait), self._changing(is_final=is_final) as transaction:
            yield transaction

    def undo(self, expected: int | None = None) -> Step | None:
        """Take back the last step, and return it. If the manifest is damaged, only restore that, and return None."""
        try:
            return self._travel(lambda now: history.undo(now, expected, self.earlier))
        except DamagedManifestError:
            with self._as_only_writer():
                self.save(self.latest_copy(), self.root / MANIFEST)
            return None

    def redo(self, expected: int | None = None) -> Step:
        """Bring back the step that was undone last, and return it."""
        return self._travel(lambda now: history.redo(now, expected, self.earlier))

    def _travel(self, move: Callable[[Manifest], tuple[Step, Manifest]]) -> Step:
        """Undo or redo a step: publish the manifest that `move` returns, and return the step."""
        with self._as_only_writer():
            now = self.manifest()
            step, then = move(now)
            self.check_sizes(then)
            self.publish(now, _noted(then))
        return step

    @contextmanager
    def _changing(self, *, is_final: bool = False, is_repair: bool = False) -> Iterator[Transaction]:
        before = _noted(self.manifest())
        self.check_sizes(before)
        after = copy.deepcopy(before)
        with Transaction(self.root, after, self.options, self.root / SCRATCH, self.cache) as transaction:
            yield transaction
            if after == before and not is_final:
                return
            store.shards.copy_type_ids(transaction)
        after.unverified = []
        history.record(before, after, is_final=is_final, is_repair=is_repair)
        self.publish(before, _noted(after))

    def _repair(self) -> None:
        """Repair any wrong token positions left by parsing a corpus in storage format 2."""
        manifest = self.manifest()
        if not manifest.unverified:
            return
        key = tuple(file.path for name in manifest.unverified for file in manifest.corpora[name].files["tokens"])
        self.check_sizes(manifest)
        if self.cache.get("manifest", key, lambda: store.shards.misnumbered(self.root, manifest)):
            log.warning("An earlier corpusdb gave some tokens wrong positions when it parsed them. Repairing those.")
            with self._as_only_writer(), self._changing(is_repair=True) as transaction:
                store.shards.renumber(transaction)

    def _require_database(self) -> None:
        if not self.exists():
            raise CorpusdbError(f"There is no database at {self.root}. Make one with `corpusdb ingest`.")

    @contextmanager
    def _as_only_writer(self, create: bool = False, wait: float | None = None) -> Iterator[None]:
        """Take the writer's lock, provide a scratch folder, and delete unneeded files before and after."""
        made_folder = create and self.prepare()
        if not create:
            self._require_database()
        if not os.access(self.root, os.W_OK):
            raise CorpusdbError(f"The database {self.root} is read-only. Copy it to a folder that you can write to.")
        self.cache.clear("duckdb", "memory map")
        if wait is None:
            wait = LONG_WAIT if watcher.get() else WAIT
        try:
            with exclusive_lock(self.root, wait) as is_only_writer:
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


def _noted(manifest: Manifest) -> Manifest:
    """Record this state as the one that the running command's result comes from, and return it."""
    if record := provenance.current.get():
        record.fingerprint = manifest.fingerprint
    return manifest
