"""The dense word vectors behind `best`: built when first needed, and kept as spaces."""

import copy
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from scipy import sparse

from corpusdb.counts.pairs import WindowSettings, count_windows
from corpusdb.counts.stop_words import load_stop_words
from corpusdb.counts.window import Window
from corpusdb.errors import CorpusdbError
from corpusdb.progress import log
from corpusdb.spaces.load import load_space, use_space
from corpusdb.spaces.reduce import reduce_space, save_dense
from corpusdb.spaces.space import Space
from corpusdb.store.directory import DATA, SCRATCH, Store, Transaction
from corpusdb.store.session import Session

WORDS = 20_000
TOPIC_DIMENSIONS = 300
ORDER_WORDS = 30_000
ORDER_DIMENSIONS = 150


@dataclass(frozen=True)
class WordVectors:
    """topic: words are alike if they occur in the same passages.
    order: words are alike if the same words come just before and just after them. It has function words too.
    """

    topic: Space
    order: Space


def word_vectors(store: Store, corpus: str | None, space: str | None = None) -> WordVectors:
    """From the space named and the corpus that it was counted from, or else from `corpus`.

    Call it outside any write, because it saves what it builds.
    """
    with store.read() as session:
        manifest = session.manifest
        entry = None if space is None else manifest.spaces[manifest.space_name(space)]
        name = manifest.corpus_name(entry.info.get("corpus", corpus) if entry else corpus)
        state = manifest.corpus_state(name)
        if entry is None:
            topic = _kept(store, session, f"{name}.topic", state, lambda: _topic(_passages(session, name)))
        elif entry.info["kind"] == "dense":
            topic = load_space(session, space)
        else:
            source = entry.info | {"files": [file.path for file in entry.files["rows"]]}
            kept_as = f"{use_space(session, space)}.svd"
            topic = _kept(store, session, kept_as, source, lambda: _topic(load_space(session, space)))
        return WordVectors(topic, _kept(store, session, f"{name}.order", state, lambda: _order(session, name)))


def _passages(session: Session, corpus: str) -> Space:
    return _counted(session, corpus, WindowSettings(Window(), WORDS, WORDS, load_stop_words(None)))


def _topic(space: Space) -> Space:
    return reduce_space(space, _affordable(TOPIC_DIMENSIONS, space))


def _order(session: Session, corpus: str) -> Space:
    following = _counted(session, corpus, WindowSettings(Window(0, 1), ORDER_WORDS, ORDER_WORDS, [])).ppmi()
    both_ways = replace(following, matrix=sparse.hstack([following.matrix, following.matrix.T], format="csr"))
    return reduce_space(both_ways, _affordable(ORDER_DIMENSIONS, following))


def _affordable(dimensions: int, space: Space) -> int:
    """Few words bear few dimensions: the rest would be noise."""
    return min(dimensions, 4 + len(space.rows) // 40)


def _kept(store: Store, session: Session, name: str, source: dict[str, Any], build: Callable[[], Space]) -> Space:
    """The space saved as `name` if it was built from `source` as that is now, and otherwise a new one."""
    spaces = session.manifest.spaces
    while name in spaces and "built_from" not in spaces[name].info:  # the user's own
        name += "_"
    built_from = {key: source.get(key) for key in ("corpus_id", "tokens", "files")}
    if name in spaces and spaces[name].info["built_from"] == built_from:
        return load_space(session, name)
    log.info("Building the word vectors %r.", name)
    space = build()
    try:
        with store.write() as transaction:
            save_dense(transaction, name, space, source, built_from=built_from)
    except CorpusdbError as error:
        log.warning("They are not saved, so the next call builds them again. %s", error)
    else:
        log.info("Saved them as a space, so the next call is quick.")
    return space


def _counted(session: Session, corpus: str, settings: WindowSettings) -> Space:
    """Count in a temporary folder, which needs neither the database's lock nor the right to write to it."""
    manifest = copy.deepcopy(session.manifest)
    manifest.spaces, manifest.labels, manifest.results = {}, {}, {}
    for entry in manifest.corpora.values():
        for files in entry.files.values():
            files[:] = [replace(file, path=str(session.root.absolute() / file.path)) for file in files]
    with tempfile.TemporaryDirectory(prefix="corpusdb-") as folder:
        root = Path(folder)
        for name in (DATA, SCRATCH):
            (root / name).mkdir()
        with Transaction(root, manifest, session.options, root / SCRATCH) as draft:
            count_windows(draft, corpus, corpus, settings)
            draft.refresh()
            return load_space(draft, corpus)
