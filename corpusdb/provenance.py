"""Where a result came from: the command, the version of corpusdb, and the state of the database."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from corpusdb import __version__


@dataclass
class Provenance:
    """command:     the command line that gives the result.
    fingerprint: a digest of the database that the command read or, if it wrote, left. None if it used none.
    """

    command: str
    version: str = field(default=__version__)
    fingerprint: str | None = None

    def __str__(self) -> str:
        state = f" from the database with the fingerprint {self.fingerprint}" if self.fingerprint else ""
        return f"Made by corpusdb {self.version}{state}, with the command: {self.command}"


# The record of the command that is running. The store fills in its fingerprint.
current: ContextVar[Provenance | None] = ContextVar("provenance", default=None)


@contextmanager
def recording(command: str) -> Iterator[Provenance]:
    """Start the record of a command. One that runs inside another shares its record."""
    record = current.get() or Provenance(command)
    outer = current.set(record)
    try:
        yield record
    finally:
        current.reset(outer)
