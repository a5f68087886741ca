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
from corpusdb.progress import log
from corpusdb.spaces.load import load_space
from corpusdb.spaces.reduce import save_dense
from corpusdb.spaces.space import Space
from corpusdb.store.directory import Store, Transaction
from corpusdb.store.folder import DATA, SCRATCH
from corpusdb.store.scope import Scope
from corpusdb.store.session import Session

Loader = Callable[[Session, str], Any]


@dataclass(frozen=True)
class DerivedSpace:
    """How to build a space from a source, which is a Scope or the name of a space. It is kept as SOURCE.suffix.

    window:     count the source's text in this window. Without one, start from the source space's own matrix.
    words:      the rows and columns of that count.
    stop_words: None for the list of the corpus's language.
    reduce:     turns those counts into the dense space that is kept in their place.
    """

    suffix: str
    window: Window | None = None
    words: int = 20_000
    stop_words: StopWords = None
    reduce: Callable[[Space], Space] | None = None

    def load(self, store: Store, session: Session, source: Scope | str, loader: Loader = load_space) -> Any:
        """The space, which is built first if it is missing or its source has changed. Call it outside any write."""
        built_from: Any
        if isinstance(source, Scope):
            prefix, corpus, where, unit = source.corpus, source.corpus, source.where, None
            built_from = session.manifest.corpus_state(corpus) | ({} if where is None else {"where": where})
        else:
            entry = session.manifest.spaces[source]
            prefix, corpus, built_from = source, entry.info["corpus"], entry.files["rows"][0].path
            where, unit = entry.info["settings"].get("where"), entry.info["settings"]["unit"]

        def build(transaction: Transaction, name: str) -> None:
            if self.window:
                window = replace(self.window, unit=unit or self.window.unit)
                settings = WindowSettings(window, self.words, self.words, self.stop_words, where)
                count_windows(transaction, name, corpus, settings)
            if self.reduce:
                transaction.refresh()
                counts = name if self.window else prefix
                dense = self.reduce(load_space(transaction, counts))
                save_dense(transaction, name, dense, transaction.manifest.spaces[counts].info)

        return derived_space(store, session, f"{prefix}.{self.suffix}", built_from, build, loader)


def derived_space(
    store: Store,
    session: Session,
    name: str,
    built_from: Any,
    build: Callable[[Transaction, str], None],
    loader: Loader = load_space,
) -> Any:
    """The space `name` if it was built from the same source, and otherwise the one that `build` saves under that name.

    A database that is read-only or busy gets a warning, and the space is built in a temporary folder.
    """
    spaces = session.manifest.spaces
    while name in spaces and "built_from" not in spaces[name].info:  # the user's own
        name += "_"
    if name in spaces and spaces[name].info["built_from"] == built_from:
        return loader(session, name)
    with ExitStack() as stack:
        try:
            transaction = stack.enter_context(store.write())
            log.info("Building the space %r. It is kept, so the next call is quick.", name)
        except CorpusdbError as error:
            transaction = stack.enter_context(_draft(session))
            log.warning("Building the space %r. It is not saved, so the next call builds it again. %s", name, error)
        build(transaction, name)
        transaction.manifest.spaces[name].info["built_from"] = built_from
        transaction.refresh()
        return loader(transaction, name)


@contextmanager
def _draft(session: Session) -> Iterator[Transaction]:
    """A transaction that reads the database's files, and whose own files are thrown away."""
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
