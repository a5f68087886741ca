"""The files of a database on disk: reading and publishing manifests, and deleting what no state needs."""

import hashlib
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from corpusdb.errors import CorpusdbError
from corpusdb.files import MANIFEST, replace_file, sync, when_free
from corpusdb.store.cache import Cache
from corpusdb.store.locks import LOCK_FILE, exclusive_lock
from corpusdb.store.manifest import DamagedManifestError, Manifest

DATA = "data"  # the tables' files; readers share a lock on this folder
HISTORY = "history"  # copies of the present manifest and of those that undo and redo can go to
SCRATCH = ".scratch"  # one writer's temporary files
RESUME = "resume"  # the finished parts of interrupted work, in folders whose names begin with a corpus's id
NEW_FILE_MARK = ".new"  # an empty file in SCRATCH whose name says that the writer made a file in DATA


@dataclass(frozen=True)
class Folder:
    root: Path
    cache: Cache = field(default_factory=Cache, kw_only=True, compare=False)

    def exists(self) -> bool:
        return (self.root / MANIFEST).is_file() or bool(self._copies())

    def manifest(self) -> Manifest:
        """The present manifest. Readers share the object, so copy it before changing it."""
        return self._read(self.root / MANIFEST)

    def copy_of(self, version: int) -> Path:
        return self.root / HISTORY / f"manifest-{version:08d}.json"

    def earlier(self, version: int) -> Manifest:
        try:
            return self._read(self.copy_of(version))
        except DamagedManifestError as error:
            raise CorpusdbError(f"{self.copy_of(version)} is damaged or missing. Restore it from a backup.") from error

    def latest_copy(self) -> Manifest:
        if not self._copies():
            raise CorpusdbError(f"{self.root / MANIFEST} is damaged, and has no copy. Restore it from a backup.")
        return self.earlier(max(self._copies()))

    def publish(self, before: Manifest, after: Manifest) -> None:
        """Make `after` the present state, by one rename."""
        after.version = before.version + 1
        unneeded = {*before.retired, *before.kept_files()} - after.kept_files().keys()
        after.retired = sorted(path for path in unneeded if (self.root / path).exists())
        (self.root / HISTORY).mkdir(exist_ok=True)
        sync(self.root / DATA)
        if before.version not in self._copies():  # a database of format 1 has none
            self.save(before, self.copy_of(before.version))
        self.save(after, self.copy_of(after.version), self.root / MANIFEST)

    def save(self, manifest: Manifest, *paths: Path) -> None:
        content, draft = manifest.encode(), self.root / SCRATCH / MANIFEST
        for path in paths:
            draft.write_bytes(content)
            replace_file(draft, path)

    def check_sizes(self, manifest: Manifest) -> None:
        for file in manifest.files():
            path = self.root / file.path
            if not path.is_file() or path.stat().st_size != file.size:
                raise CorpusdbError(
                    f"{path} is missing or damaged. Run `corpusdb check`, and restore it from a backup."
                )

    def sweep(self, manifest: Manifest) -> None:
        """Delete the files of failed writes, and old files once their readers have gone. Other files are left alone."""
        marks = (self.root / SCRATCH).glob(f"*{NEW_FILE_MARK}")
        unneeded = {f"{DATA}/{mark.stem}" for mark in marks} - {*manifest.kept_files(), *manifest.retired}
        paths = [self.root / path for path in unneeded]
        paths += map(self.copy_of, self._copies() - manifest.kept_versions())
        with exclusive_lock(self.root / DATA) as has_no_readers:
            for path in paths + [self.root / path for path in manifest.retired if has_no_readers]:
                with suppress(OSError):  # Windows keeps a file that another program has open
                    path.unlink()
        shutil.rmtree(self.root / SCRATCH, ignore_errors=True)
        corpus_ids = {corpus.info["id"] for corpus in manifest.corpora.values()}
        for folder in (self.root / RESUME).glob("[0-9a-f]" * 16 + "-*/"):
            if folder.name.partition("-")[0] not in corpus_ids:
                shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            (self.root / RESUME).rmdir()

    def prepare(self) -> bool:
        """Make the folder, or refuse one that holds other things than a database. True if it had to be made."""
        if not self.root.exists():
            self.root.mkdir(parents=True, exist_ok=True)
            return True
        if self.root.is_dir() and (self.exists() or all(path.name.startswith(".") for path in self.root.iterdir())):
            return False
        raise CorpusdbError(
            f"{self.root} exists and is not a database. Name the database first: a new or empty folder."
        )

    def discard(self) -> None:
        """Delete what remains of a new database after its first write has failed."""
        for path in (*map(self.copy_of, self._copies()), self.root / DATA / LOCK_FILE):
            path.unlink(missing_ok=True)
        for name in (DATA, HISTORY):
            with suppress(OSError):
                (self.root / name).rmdir()
        (self.root / MANIFEST).unlink(missing_ok=True)

    def _read(self, path: Path) -> Manifest:
        try:
            content = when_free(path.read_bytes)
        except FileNotFoundError as error:
            raise DamagedManifestError(path) from error
        return self.cache.get("manifest", content, lambda: Manifest.decode(content, path))

    def _copies(self) -> set[int]:
        return {int(path.stem[-8:]) for path in (self.root / HISTORY).glob(f"manifest-{'[0-9]' * 8}.json")}


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
