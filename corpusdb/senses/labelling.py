"""A working copy of one target's sense labels, which is changed in memory and then saved in one short write."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass, field, fields
from typing import Any, TypeVar

import pyarrow as pa

from corpusdb.errors import CorpusdbError
from corpusdb.progress import log
from corpusdb.search.occurrences import Occurrences
from corpusdb.store.directory import Store
from corpusdb.store.entries import Entry
from corpusdb.store.labels import label_key, replace_labels
from corpusdb.store.manifest import Manifest

Result = TypeVar("Result")

MAX_OCCURRENCES = 500_000
ATTEMPTS = 10
# The origins of labels.
GIVEN = ("file", "pseudoword")  # these belong to the corpus, and never change
TRUSTED = ("user", *GIVEN)
MODELS = ("tagger", "cluster")
_SAVED = ("user", *MODELS)


class LabelsChangedError(CorpusdbError):
    """Another process saved a target's labels after they were read."""


@dataclass
class Inventory:
    """What is saved about a target's senses, beside the labels.

    settings:     the options that the clusters were found with, or None if there are no clusters.
    renamed:      the present name of each sense that a person has named, merged or split.
    stability:    for each sense that is one cluster, how well it is found again in resamples, from 0 to 1.
    substitutes:  for each sense, the words that a masked language model would put in the target's place.
    corrected_at: when a person's labels last changed, in seconds since 1970.
    """

    settings: dict[str, Any] | None = None
    renamed: dict[str, str] = field(default_factory=dict)
    stability: dict[str, float] = field(default_factory=dict)
    substitutes: dict[str, list[str]] = field(default_factory=dict)
    corrected_at: float = 0


class Labelling:
    """The occurrences of a target with their labels. Nothing is written before `save`.

    It gives `hits` the table `working_labels`, with all the target's labels, and the views `assigned`, with each
    occurrence's most trusted label, and `sense_sizes`.
    """

    def __init__(self, store: Store, hits: Occurrences) -> None:
        if not hits.count:
            part = "" if hits.scope.where is None else f" where {hits.scope.where}"
            raise CorpusdbError(f"There is no occurrence of {hits.matched} in the corpus {hits.scope.corpus!r}{part}.")
        if hits.count > MAX_OCCURRENCES:
            raise CorpusdbError(
                f"There are {hits.count:,} occurrences of {hits.matched}, and the limit for senses is "
                f"{MAX_OCCURRENCES:,}. Choose a part of the corpus with --where."
            )
        self.store, self.hits, self.is_changed = store, hits, False
        saved: dict[str, Any] = next((entry.info for entry in self._entries(hits.scope.manifest) if entry), {})
        self.inventory = Inventory(**{each.name: saved[each.name] for each in fields(Inventory) if each.name in saved})
        hits.scope.make("senses/working_labels", corpus=hits.scope.corpus, target=hits.name)
        hits.scope.run("senses/assigned")

    def senses(self, origins: Collection[str] = (*TRUSTED, *MODELS)) -> set[str]:
        """The senses that these origins use anywhere in the corpus."""
        return {sense for origin, sense in self.hits.scope.rows("senses/senses_by_origin") if origin in origins}

    def origins(self) -> dict[str | None, int]:
        """How many occurrences have their sense from each origin. None counts those with no sense."""
        return dict(self.hits.scope.rows("senses/origins"))

    def assigned(self, sense: str | None = None) -> pa.Table:
        """All occurrences, or those of one sense, in the order of the text.

        The columns are hit, position, length, document, sentence, sense, origin, source, confidence and is_trusted.
        """
        return self.hits.scope.table("senses/of_sense", sense=sense)

    def put(self, origin: str, positions: Any, senses: Any, confidence: Any = None, sources: Any = None) -> None:
        """Label the occurrences at `positions`. The other arrays are as long. A sense of None withdraws a label."""
        blank = pa.nulls(len(positions))
        changes = {
            "position": positions,
            "sense": pa.array(senses, pa.string()),
            "confidence": blank if confidence is None else confidence,
            "source": blank if sources is None else sources,
        }
        self.hits.scope.put("changed_labels", pa.table(changes))
        self.hits.scope.run("senses/put_labels", origin=origin)
        self.is_changed = True

    def drop(self, origins: Sequence[str]) -> None:
        """Take all labels of these origins out of the working copy."""
        self.hits.scope.run("senses/drop_labels", origins=list(origins))

    def save(self, *, if_possible: bool = False) -> None:
        """Write the changes, if any. With `if_possible`, a read-only or busy database gets a warning, not an error."""
        if not self.is_changed:
            return
        try:
            self._write()
        except CorpusdbError as error:
            if not if_possible:
                raise
            log.warning("The senses are not saved. %s", error)

    def _write(self) -> None:
        corpus, target, before = self.hits.scope.corpus, self.hits.name, self.hits.scope.manifest
        with self.store.write() as transaction:
            now = transaction.manifest
            is_same_corpus = (
                corpus in now.corpora and now.corpora[corpus].info["id"] == before.corpora[corpus].info["id"]
            )
            if not is_same_corpus or self._entries(now) != self._entries(before):
                raise LabelsChangedError(f"Another process changed the senses of {target!r} meanwhile. Try again.")
            for origin in _SAVED:
                now.labels.pop(label_key(corpus, origin, target), None)
                if len(labels := self.hits.scope.table("senses/labels_of_origin", origin=origin)):
                    replace_labels(transaction, corpus, origin, target, labels, **asdict(self.inventory))

    def _entries(self, manifest: Manifest) -> list[Entry | None]:
        return [manifest.labels.get(label_key(self.hits.scope.corpus, origin, self.hits.name)) for origin in _SAVED]


@contextmanager
def open_labelling(
    store: Store, target: str, corpus: str | None, where: str | None, forms: Sequence[str]
) -> Iterator[Labelling]:
    """Find a target's occurrences, and load their labels."""
    with store.read() as session:
        yield Labelling(
            store, Occurrences(session, target, corpus=corpus, where=where, forms=forms, with_labelled=True).store()
        )


def change_labels(
    opened: Callable[[], AbstractContextManager[Labelling]], change: Callable[[Labelling], Result]
) -> Result:
    """Make a quick change and save it. If another process changed the labels meanwhile, start again from those."""
    for attempts_left in reversed(range(ATTEMPTS)):
        with opened() as labelling:
            result = change(labelling)
            try:
                labelling.save()
                break
            except LabelsChangedError:
                if not attempts_left:
                    raise
    return result
