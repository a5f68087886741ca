"""The session of a command that writes."""

import uuid
from pathlib import Path

import pyarrow as pa

from corpusdb.files import sync
from corpusdb.store.entries import File
from corpusdb.store.folder import DATA, NEW_FILE_MARK, sha256_of
from corpusdb.store.session import Session
from corpusdb.store.sql import Sql


class Transaction(Session):
    """A session that also adds files. Changes to `manifest` are published when its `with` block ends."""

    def new_path(self, table: str, ending: str = "parquet") -> Path:
        """A name for a new file of `table`. The file is deleted unless it enters the manifest."""
        name = f"{table}-{uuid.uuid4().hex[:16]}.{ending}"
        (self.scratch / (name + NEW_FILE_MARK)).touch()
        return self.root / DATA / name

    def register_file(self, path: Path, columns: dict[str, str] | None = None) -> File:
        """Flush a finished file to disk, and return its record for the manifest."""
        sync(path)
        return File(path.relative_to(self.root).as_posix(), path.stat().st_size, sha256_of(path), columns or {})

    def save(self, table: str, rows: pa.Table) -> File:
        """Write Arrow rows to a new file of `table`."""
        self.put("saved_rows", rows)
        path = self.new_path(table)
        self.execute("COPY saved_rows TO $file (FORMAT parquet)", {"file": str(path)})
        return self.register_file(path)

    def save_query(self, table: str, step: str, sql: Sql | None = None, **values: object) -> File:
        """Write the result of a step in sql/ to a new file of `table`. It runs on `sql`, such as a Scope, if given."""
        path = self.new_path(table)
        (sql or self).copy(step, path, **values)
        return self.register_file(path)
