"""Spaces that a command builds for its own use, and keeps for the next time."""

import copy
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from corpusdb.counts.pairs import WindowSettings, count_windows
from corpusdb.counts.window import Window
from corpusdb.errors import CorpusdbError
from corpusdb.languages import StopWords
from corpusdb.progress import ABOUT_THE_WAIT, log
from corpusdb.spaces.dense import save_dense
from corpusdb.spaces.load import load_space
from corpusdb.spaces.space import Space
from corpusdb.store.directory import Store
from corpusdb.store.folder import DATA, SCRATCH
from corpusdb.store.scope import Scope
from corpusdb.store.session import Session
from corpusdb.store.transaction import Transaction


@dataclass(frozen=True)
class DerivedSpace:
    """A recipe for a space that a command builds and caches. Its source is a corpus, a subcorpus or another space.

    suffix:     it is kept under the name SOURCE.suffix.
    window:     count the source's text in this window. Without one, start from the source space's own matrix.
    words:      how many rows and columns to count.
    stop_words: None for the list of the corpus's language.
    reduce:     turns those counts into the dense space that is kept in their place.
    """

    suffix: str
    window: Window | None = None
    words: int = 20_000
    stop_words: StopWords = None
    reduce: Callable[[Space], Space] | None = None

    def load(
        self, store: Store, session: Session, source: Scope | str, loader: Callable[[Session, str], Any] = load_space
    ) -> Any:
        """Load the space with `loader`, after building it if it is missing or its source has changed.

        In a read-only or busy database it is built in a temporary folder, with a warning. Call this outside any write.
        """
        spaces = session.manifest.spaces
        built_from: Any
        if isinstance(source, Scope):
            name, built_from = source.corpus, session.manifest.corpus_state(source.corpus)
            if source.where is not None:
                built_from["where"] = source.where
        else:
            name, built_from = source, spaces[source].files["rows"][0].path
        name += f".{self.suffix}"
        while name in spaces and "built_from" not in spaces[name].info:  # never replace a space that the user made
            name += "_"
        if name in spaces and spaces[name].info["built_from"] == built_from:
            return loader(session, name)
        with ExitStack() as stack:
            try:
                transaction = stack.enter_context(store.write())
                log.info("Building the space %r. It is kept, so the next call is quick.", name, extra=ABOUT_THE_WAIT)
            except CorpusdbError as error:
                transaction = stack.enter_context(_draft(session))
                log.warning("Building the space %r. It is not saved, so the next call builds it again. %s", name, error)
            self._build(transaction, name, source)
            transaction.manifest.spaces[name].info["built_from"] = built_from
            transaction.refresh()
            return loader(transaction, name)

    def _build(self, transaction: Transaction, name: str, source: Scope | str) -> None:
        spaces = transaction.manifest.spaces
        if self.window:
            if isinstance(source, Scope):
                corpus, where, window = source.corpus, source.where, self.window
            else:
                corpus, own = spaces[source].info["corpus"], spaces[source].info["settings"]
                where, window = own.get("where"), replace(self.window, unit=own["unit"])
            settings = WindowSettings(window, self.words, self.words, self.stop_words, where)
            count_windows(transaction, name, corpus, settings)
        if self.reduce:
            transaction.refresh()
            counts = name if self.window else str(source)
            save_dense(transaction, name, self.reduce(load_space(transaction, counts)), spaces[counts].info)


@contextmanager
def _draft(session: Session) -> Iterator[Transaction]:
    """A throwaway transaction: it reads the database, but writes to a temporary folder."""
    manifest = copy.deepcopy(session.manifest)
    for section in manifest.sections.values():
        for entry in section.values():
            for files in entry.files.values():
                files[:] = [replace(file, path=str(session.root.absolute() / file.path)) for file in files]
    with tempfile.TemporaryDirectory(prefix="corpusdb-") as folder:
        root = Path(folder)
        for name in (DATA, SCRATCH):
            (root / name).mkdir()
        with Transaction(root, manifest, session.options, root / SCRATCH) as draft:
            yield draft
