"""What every group of methods shares."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Self

from corpusdb import search, senses, store


class Base:
    """The base of the classes that make up `Database`. It holds the database's path and its `Store`."""

    def __init__(
        self, path: str | Path, *, memory: str = "2GB", show_sql: bool = False, confined: bool = False
    ) -> None:
        self.path = Path(path).expanduser().absolute()
        self._store = store.Store(self.path, store.SqlOptions(store.parse_memory(memory), show_sql, confined))

    def __repr__(self) -> str:
        return f"<corpusdb database at {self.path}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Free the memory that makes repeated calls quick. The database can still be used."""
        self._store.cache.clear()

    @property
    def state(self) -> str | None:
        """A value that changes with every write, or None if there is no database yet."""
        return self._store.state()

    @contextmanager
    def _search(
        self, target: str, corpus: str | None, where: str | None, sense: str | None, forms: str | Sequence[str] | None
    ) -> Iterator["search.Occurrences"]:
        """Search for a target, and yield its `Occurrences` with every hit stored in the SQL table `hits`."""
        with self._store.read() as session:
            yield search.Occurrences(
                session, target, corpus=corpus, where=where, sense=sense, forms=as_list(forms)
            ).store()

    def _labelling(
        self, target: str, corpus: str | None, where: str | None, forms: str | Sequence[str] | None
    ) -> AbstractContextManager["senses.Labelling"]:
        return senses.open_labelling(self._store, target, corpus, where, as_list(forms))


def as_list(values: str | Sequence[str] | None) -> list[str]:
    """Turn one name or several into a list, splitting any string at its commas. None gives an empty list."""
    several = [values] if isinstance(values, str) else values or []
    return [part.strip() for value in several for part in value.split(",") if part.strip()]


def flattened(arguments: Sequence[str | Sequence[str]]) -> list[str]:
    """One list from `*arguments`, each of which is a word or a list of words."""
    return [word for argument in arguments for word in ([argument] if isinstance(argument, str) else argument)]
