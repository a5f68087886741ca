"""Targets and their labelled instances."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.contexts.hits import written_words
from corpusdb.errors import CorpusdbError
from corpusdb.progress import log
from corpusdb.readers.keys import target_of
from corpusdb.search.occurrences import Occurrences
from corpusdb.search.text import Text
from corpusdb.store.labels import label_key
from corpusdb.store.scope import Scope
from corpusdb.store.session import Session


@dataclass(frozen=True)
class Target:
    """A word whose senses are labelled.

    instances: `position`, `length`, `document`, `id`, `sense` and `origin` at least, in text order.
    parts:     the real words that make up a pseudoword.
    """

    name: str
    corpus: str
    instances: pa.Table
    parts: tuple[str, ...] = ()

    @property
    def senses(self) -> np.ndarray:
        """An array of each instance's gold sense: its first, if it has several."""
        return np.array(self.instances["sense"].to_pylist())

    @property
    def ids(self) -> np.ndarray:
        return np.array(self.instances["id"].to_pylist())

    @property
    def item(self) -> str:
        """The target's name in its source files, such as hard-a. A Senseval key file must use this name."""
        items = self.instances["item"].drop_null().to_pylist() if "item" in self.instances.column_names else []
        return next((item for item in items if target_of(item).lower() == target_of(self.name)), self.name)


def labelled_targets(
    session: Session, names: Sequence[str], corpus: str | None, where: str | None = None
) -> list[Target]:
    """Load the named targets, or all, with their gold labels: those from people and files, never from a model."""
    corpus = corpus and session.manifest.corpus_name(corpus)
    known = [row for row in session.rows("experiments/labelled_targets") if corpus in (None, row[0])]
    if not known:
        raise CorpusdbError("No target has sense labels. Ingest labelled examples, or make a `pseudoword`.")
    chosen = [] if names else known
    for name in names:
        spellings = (name, session.as_word(name))
        if not (matches := [row for row in known if row[1] in spellings]):
            raise CorpusdbError(f"{name!r} has no sense labels. Choose from: {', '.join(row[1] for row in known)}.")
        chosen += matches
    values = {"targets": [name for _, name in chosen]}
    instances = {
        corpus: Scope(session, corpus, where).table("experiments/labelled_instances", corpus=corpus, **values)
        for corpus in dict(chosen)
    }
    targets, skipped = [], []
    for corpus, name in chosen:
        own = instances[corpus].filter(pc.field("target") == name)
        if len(own["sense"].unique()) > 1:
            targets.append(Target(name, corpus, own, parts_of(session, corpus, name)))
        else:
            skipped.append(name)
    if skipped:
        listed = ", ".join(skipped[:10]) + (f" and {len(skipped) - 10:,} more" if len(skipped) > 10 else "")
        log.warning("Skipped, as their labels name fewer than two senses: %s.", listed)
    if not targets:
        raise CorpusdbError("An experiment needs a target with labels for two senses or more.")
    return targets


def pseudoword(session: Session, corpus: str | None, words: Sequence[str], where: str | None = None) -> Target:
    """Make a `Target` whose instances are all occurrences of `words`, each labelled with its word (Yarowsky 1993)."""
    scope = Scope(session, corpus)
    parts = tuple(dict.fromkeys(map(scope.as_word, words)))
    if len(parts) < 2:
        raise CorpusdbError("A pseudoword needs two different words or more, such as: banana moon.")
    found = [_hits(session, part, scope.corpus, where) for part in parts]
    hits = pa.concat_tables(found).append_column("sense", [np.repeat(parts, list(map(len, found)))])
    hits = hits.take(np.unique(hits["position"], return_index=True)[1])  # one part may be a form of another
    instances = hits.append_column("id", hits["position"].cast(pa.string()))
    origins = pa.repeat("pseudoword", len(hits))
    return Target("_".join(parts), scope.corpus, instances.append_column("origin", origins), parts)


def parts_of(session: Session, corpus: str, name: str) -> tuple[str, ...]:
    """The real words that make up a saved pseudoword, or () for any other target."""
    saved = session.manifest.labels.get(label_key(corpus, "pseudoword", name))
    return tuple(saved.info["parts"]) if saved else ()


def occurrences_in(session: Session, target: Target, corpus: str) -> pa.Table:
    """A table of the target's hits in another corpus, found by lemma or, without lemmas, by its instances' forms."""
    if Scope(session, corpus).has("lemma"):
        words = target.parts or [target_of(target.name)]
        return pa.concat_tables(_hits(session, word, corpus) for word in words).sort_by("position")
    forms = written_words([Text.of(Scope(session, target.corpus))], target.instances)
    return _hits(session, target.name, corpus, forms=forms)


def _hits(session: Session, word: str, corpus: str, where: str | None = None, forms: Sequence[str] = ()) -> pa.Table:
    found = Occurrences(session, word, corpus=corpus, where=where, forms=forms).store()
    if not found.count:
        raise CorpusdbError(f"{word!r} does not occur in the corpus {corpus!r}.")
    return found.scope.query("SELECT position, length, document FROM hits ORDER BY hit")
