"""The one place that runs SQL: short steps from sql/, with their values bound."""

import glob
import os
import re
import sys
import tempfile
import threading
import time
import uuid
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeVar

import duckdb
import pyarrow as pa

from corpusdb.errors import CorpusdbError
from corpusdb.progress import interruptible
from corpusdb.store.catalog import Catalog, words_in

_PACKAGE = Path(__file__).parent.parent
# A wheel carries sql/ inside the package; a checkout has it alongside.
SQL_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"
MIN_MEMORY = 100_000_000
_PARAMETER = re.compile(r"\$([a-z_]+)")
Result = TypeVar("Result")
_inherited: list[object] = []  # a forked child keeps its parent's DuckDBs here, so that they are never closed
_running: set[Callable[[], None]] = set()  # what interrupts each step that is under way


@dataclass(frozen=True)
class SqlOptions:
    """memory:   the bytes that DuckDB may hold before it spills to disk.
    show_sql: print each step to stderr.
    confined: SQL reaches no file outside the database, and changes no setting.
    """

    memory: int
    show_sql: bool = False
    confined: bool = False


class Sql:
    """A connection to an in-memory DuckDB. It runs steps, each named by its file under sql/, such as `counts/rows`.

    Without `parent`, the DuckDB is new. With it, the connection shares that one's views and memory limit, has temporary
    tables of its own, and ends when its parent does.
    """

    def __init__(
        self, options: SqlOptions, scratch: Path | None = None, threads: int | None = None, parent: "Sql | None" = None
    ) -> None:
        self.options, self.scratch = options, scratch or Path(tempfile.gettempdir())
        self._parent = parent
        self._branches: weakref.WeakSet[Sql] = weakref.WeakSet()
        if parent:
            self.connection: duckdb.DuckDBPyConnection = parent.connection.cursor()
            self.catalog: Catalog = parent.catalog
            parent._branches.add(self)
        else:
            self.connection = _new_duckdb(options.memory, self.scratch, threads)
            self.catalog = Catalog(self.connection)
            weakref.finalize(self, _close, self.connection, os.getpid())
        self.connection.execute("SET enable_progress_bar = false")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End this connection and its branches."""
        for branch in list(self._branches):
            branch.close()
        self.connection.close()
        self._parent = None

    def branch(self) -> "Sql":
        """Another connection to the same DuckDB, with temporary tables of its own."""
        return Sql(self.options, self.scratch, parent=self)

    def put(self, name: str, rows: pa.Table) -> None:
        """Let SQL read Arrow rows under `name`."""
        self.connection.register(name, rows)

    def collect(self, name: str, batches: Iterable[pa.Table]) -> None:
        """Gather one batch of Arrow rows or more in a temporary table, which spills to disk if it must."""
        for number, rows in enumerate(batches):
            self.put("batch", rows)
            start = f"INSERT INTO {name}" if number else f"CREATE OR REPLACE TEMP TABLE {name} AS"
            self.execute(f"{start} FROM batch")
        self.connection.unregister("batch")

    def columns(self, table: str) -> dict[str, str]:
        """The SQL type of each column of a table or view."""
        self.catalog.create([table])
        relation = self.connection.table(table)
        return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def value(self, query: str, **values: object) -> Any:
        """Run a query, and return the first value of its first row."""
        return self._run(query, values, lambda text, bound: self.connection.execute(text, bound).fetchall()[0][0])

    def run(self, step: str, **values: object) -> None:
        """Run every statement of an SQL file, named by its path under sql/ as in `counts/rows`."""
        self.execute(self._last_statement(step, values), values)

    def make(self, step: str, **values: object) -> None:
        """Run an SQL file, and keep its result as a temporary table named after the file."""
        self.execute(f"CREATE OR REPLACE TEMP TABLE {Path(step).name} AS\n{self._last_statement(step, values)}", values)

    def copy(self, step: str, path: Path, **values: object) -> None:
        """Run an SQL file, and write its last statement's rows to a Parquet file."""
        query = self._last_statement(step, values)
        self.execute(f"COPY (\n{query}\n) TO $file (FORMAT parquet)", {**values, "file": str(path)})

    def table(self, step: str, **values: object) -> pa.Table:
        """Run an SQL file, and return its last statement's rows as Arrow."""
        return self.query(self._last_statement(step, values), values)

    def rows(self, step: str, **values: object) -> list[tuple[Any, ...]]:
        """Run an SQL file, and return its last statement's rows as tuples. Use it for small results."""
        query = self._last_statement(step, values)
        return self._run(query, values, lambda text, bound: self.connection.execute(text, bound).fetchall())

    def _last_statement(self, step: str, values: Mapping[str, object]) -> str:
        """Run all of an SQL file's statements but the last, and return the last one's text."""
        *earlier, last = statements(step)
        for statement in earlier:
            self.execute(statement, values)
        return last

    def execute(self, text: str, values: Mapping[str, object] | None = None) -> None:
        self._run(text, values or {}, self.connection.execute)

    def query(self, text: str, values: Mapping[str, object] | None = None) -> pa.Table:
        def fetch(text: str, bound: dict[str, object]) -> pa.Table:
            relation = self.connection.sql(text, params=bound or None)
            return pa.table({}) if relation is None else relation.to_arrow_table()

        return self._run(text, values or {}, fetch)

    @contextmanager
    def running(self, seconds: float | None = None) -> Iterator[None]:
        """Wrap a call to DuckDB, so that it can be cancelled, ends after `seconds`, and explains its errors."""
        has_ended, started = threading.Event(), time.monotonic()

        def interrupt(delay: float = 0) -> None:
            while not has_ended.wait(delay):  # DuckDB forgets an interrupt that comes before it has begun
                self.connection.interrupt()
                delay = 0.02

        _running.add(interrupt)
        if seconds is not None:
            threading.Thread(target=interrupt, args=[seconds], daemon=True).start()
        try:
            with interruptible(lambda: threading.Thread(target=interrupt, daemon=True).start()):
                yield
        except duckdb.InterruptException as error:
            if seconds is not None and time.monotonic() - started >= seconds:
                raise CorpusdbError(f"The query was stopped after {seconds} s, which is the limit here.") from error
            raise KeyboardInterrupt from error
        except duckdb.Error as error:
            raise explain(error) from error
        except RuntimeError as error:
            if "Query interrupted" not in str(error):
                raise
            self.connection.interrupt()  # DuckDB has stopped waiting after Ctrl-C, but its threads work on
            raise KeyboardInterrupt from error
        finally:
            has_ended.set()
            _running.discard(interrupt)

    def _run(
        self,
        text: str,
        values: Mapping[str, object],
        action: Callable[[str, Any], Result],
        seconds: float | None = None,
    ) -> Result:
        bound = {name: values[name] for name in _PARAMETER.findall(text) if name in values}
        started = time.perf_counter()
        with self.running(seconds):
            self.catalog.create(words_in(text) | {value for value in bound.values() if isinstance(value, str)})
            result = action(text, bound)
        if self.options.show_sql:
            shown = _PARAMETER.sub(lambda name: literal(bound[name[1]]) if name[1] in bound else name[0], text)
            print(f"{shown.rstrip(';')};  -- {time.perf_counter() - started:.3f} s\n", file=sys.stderr)
        return result


def _new_duckdb(memory: int, scratch: Path, threads: int | None) -> duckdb.DuckDBPyConnection:
    config: dict[str, Any] = {
        "memory_limit": f"{memory}B",
        "temp_directory": str(scratch / f"corpusdb-{uuid.uuid4().hex}"),
        "python_enable_replacements": False,
        "autoinstall_known_extensions": False,
    }
    connection = duckdb.connect(config=config | ({"threads": threads} if threads else {}))
    return connection.execute("SET parquet_metadata_cache = true")


def _close(connection: duckdb.DuckDBPyConnection, process: int) -> None:
    """Close a DuckDB, which deletes its temporary files. A forked child must not, as it would wait for ever."""
    if process == os.getpid():
        connection.close()
    else:
        _inherited.append(connection)


def interrupt_all() -> None:
    """Stop the SQL statements that are running, on every thread."""
    for interrupt in list(_running):
        threading.Thread(target=interrupt, daemon=True).start()


@cache
def sql_text(step: str) -> str:
    return (SQL_FOLDER / f"{step}.sql").read_text(encoding="utf-8").strip()


def statements(step: str) -> list[str]:
    """Split an SQL file under sql/ into statements, at each semicolon that ends a line."""
    return [each.strip() for each in sql_text(step).removesuffix(";").split(";\n")]


def explain(error: duckdb.Error) -> CorpusdbError:
    """Turn DuckDB's error into one for the user, with advice where there is any."""
    message = str(error)
    if own := re.search(r"the UDF: CorpusdbError: (.*?)\s*(?:\nAt:|\Z)", message, re.DOTALL):  # a search inside SQL
        return CorpusdbError(own[1])
    if isinstance(error, duckdb.OutOfMemoryException):
        return CorpusdbError(f"{message.splitlines()[0]}. Allow more with --memory.")
    if re.search(r"No space left|File too large|quota exceeded", message):
        return CorpusdbError(f"{message}. Free some disk space and try again. The database is as it was.")
    if re.search(r"TProtocolException|magic bytes|decompress|[Cc]orrupt|Failed to read file", message):
        return CorpusdbError(f"{message}\nA file may be damaged: run `corpusdb check`.")
    return CorpusdbError(message)


def literal(value: object) -> str:
    """Write a value as an SQL literal, for places where it cannot be bound as a parameter, such as views."""
    if value is None:
        return "NULL"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(literal, value)) + "]"
    return str(value) if isinstance(value, int | float) else "'" + str(value).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def exact_paths(paths: Iterable[Path]) -> list[str]:
    """Escape paths for read_parquet, which would otherwise take their brackets and stars for wildcards."""
    return [glob.escape(str(path)) for path in paths]


def parse_memory(size: str) -> int:
    """Bytes from text such as `2GB`, `512 MiB` or `1.5g`."""
    parts = re.fullmatch(r"(\d+(?:\.\d+)?) *([kmgt])(i?)b?", size.strip().lower())
    count = int(float(parts[1]) * (1024 if parts[3] else 1000) ** ("kmgt".index(parts[2]) + 1)) if parts else 0
    if count < MIN_MEMORY:
        raise CorpusdbError(f"{size!r} cannot be the memory limit. Give a size of 100MB or more, such as 2GB.")
    return count
