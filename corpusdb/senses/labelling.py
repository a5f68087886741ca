"""A working copy of one target's senses and labels, which is changed in memory and then saved in one short write."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy
from typing import Any, NamedTuple, TypeVar

import pyarrow as pa

from corpusdb.arrays import beside
from corpusdb.errors import CorpusdbError
from corpusdb.explore.lines import lines
from corpusdb.progress import log
from corpusdb.search.occurrences import Occurrences
from corpusdb.search.spans import Spans
from corpusdb.search.windows import windows
from corpusdb.senses.inventory import Inventory
from corpusdb.store.directory import Store
from corpusdb.store.labels import label_key, replace_labels, replace_senses, senses_key
from corpusdb.store.manifest import Manifest
from corpusdb.store.transaction import Transaction

Result = TypeVar("Result")

MAX_OCCURRENCES = 500_000
LINE_WINDOW = 12
ATTEMPTS = 10
# The origins of labels. `model` is for predictions that were made elsewhere and loaded with `label`.
GIVEN = ("file", "pseudoword")  # these belong to the corpus, and never change
TRUSTED = ("user", *GIVEN)
AUTOMATIC = ("tagger", "cluster")
_SAVED = ("user", "model", *AUTOMATIC)


class LabelsChangedError(CorpusdbError):
    """Another process saved a target's labels after they were read."""


class Usage(NamedTuple):
    """A record that labels of one origin, such as `user` or `cluster`, use one sense, and on which occurrences.

    is_line_by_line:       some of the labels were not given by a query.
    is_inside, is_outside: some labels are on the selected occurrences; some are elsewhere in the corpus.
    """

    origin: str
    sense: str
    is_line_by_line: bool
    is_inside: bool
    is_outside: bool


class Changes(NamedTuple):
    """A target's changed labels by origin, and its senses. `stored` is the saved state that they were made from."""

    corpus: str
    target: str
    labels: dict[str, pa.Table]
    inventory: Inventory
    stored: list[object]

    def write(self, transaction: Transaction) -> None:
        """Save them, unless another process has saved other ones meanwhile."""
        if _stored(transaction.manifest, self.corpus, self.target) != self.stored:
            raise LabelsChangedError(f"Another process changed the senses of {self.target!r} meanwhile. Try again.")
        for origin, labels in self.labels.items():
            replace_labels(transaction, self.corpus, origin, self.target, labels)
        replace_senses(transaction, self.corpus, self.target, *self.inventory.saved_form())


class Labelling:
    """The occurrences of a target, with their labels and its `inventory` of senses. Nothing is written before `save`.

    The steps in sql/senses read its tables, which sql/senses/working/load.sql makes in `scope`.

    forms:    the word forms that were searched for, if the user listed them with --forms.
    is_entry: accept a word that no longer occurs, if a person has written its entry.
    """

    def __init__(self, store: Store, hits: Occurrences, forms: Sequence[str] = (), is_entry: bool = False) -> None:
        self.store, self.hits, self.scope, self.forms = store, hits, hits.scope, forms
        if not hits.count and not (is_entry and Inventory.read(self.scope, hits.name).is_edited):
            part = "" if self.scope.where is None else f" where {self.scope.where}"
            raise CorpusdbError(f"There is no occurrence of {hits.matched} in the corpus {self.scope.corpus!r}{part}.")
        if hits.count > MAX_OCCURRENCES:
            raise CorpusdbError(
                f"There are {hits.count:,} occurrences of {hits.matched}, and the limit for senses is "
                f"{MAX_OCCURRENCES:,}. Choose a part of the corpus with --where."
            )
        with self.scope.labels_of(hits.name):
            self.scope.run("senses/working/load", corpus=self.scope.corpus, target=hits.name)
        self._count_usage()
        self.inventory = Inventory.read(self.scope, hits.name, self.senses())
        self._saved_inventory = deepcopy(self.inventory)
        self._changed_origins: set[str] = set()

    @property
    def is_changed(self) -> bool:
        return bool(self._changed_origins) or self.inventory != self._saved_inventory

    @property
    def is_touched(self) -> bool:
        """Whether a person has labelled a line, or edited the senses or the entry."""
        return self.inventory.is_edited or bool(self.senses(["user"]))

    def senses(self, origins: Collection[str] = (*GIVEN, *_SAVED)) -> set[str]:
        """The names of the senses used, anywhere in the corpus, by labels of these origins, such as `user`."""
        return {each.sense for each in self.usage if each.origin in origins}

    def existing_sense(self, typed: str) -> str:
        """The current name of the sense that a user typed. It is an error if the target has no such sense."""
        names = self.inventory.numbers()
        if (sense := self.inventory.meaning(str(typed))) not in names:
            choices = f"Choose from: {', '.join(names)}." if names else "Find some with `corpusdb senses`."
            raise CorpusdbError(f"{self.hits.name!r} has no sense {typed!r}. {choices}")
        return sense

    def origins(self) -> dict[str | None, int]:
        """Count the occurrences by their label's origin, such as `user` or `cluster` (None: unlabelled), most first."""
        counts = self.scope.query("SELECT origin, count(*) AS n FROM assigned GROUP BY origin ORDER BY -n, origin")
        return dict(zip(*counts.to_pydict().values(), strict=True))

    def assigned(self, sense: str | None = None) -> pa.Table:
        """A table of the occurrences, or those of one sense, in text order, each with the label that takes priority.

        The columns are hit, position, length, document, sentence, sense, origin, source, confidence and is_trusted.
        """
        query = "FROM assigned WHERE $sense::VARCHAR IS NULL OR sense = $sense ORDER BY position"
        return self.scope.query(query, {"sense": sense})

    def with_lines(self, rows: pa.Table, window: int = LINE_WINDOW) -> pa.Table:
        """Add the concordance columns `left`, `match` and `right` to rows that have `position` and `length`."""
        text, spans = self.hits.text, Spans.of(rows.select(["position", "length"]))
        return beside(rows, lines(text, spans, windows(text, spans, window, window)))

    def put(self, origin: str, positions: Any, senses: Any, annotator: str | None = None, **columns: Any) -> None:
        """Set the senses at `positions`, as labels of an `origin` such as `user`. A sense of None withdraws a label.

        columns: `confidence` and `source`, if the labels have them. Like `senses`, they have a value for each position.
        """
        changes = pa.table({"position": positions, "sense": pa.array(senses, pa.string()), **columns})
        self.scope.put("changed_labels", changes)
        self.scope.run("senses/working/put", origin=origin, annotator=annotator)
        self._note_changes([origin])

    def put_notes(self, notes: Mapping[int, str], annotator: str | None) -> None:
        """Set a person's notes on lines, which are given by position."""
        self.scope.put("changed_notes", pa.table({"position": list(notes), "note": list(notes.values())}))
        self.scope.run("senses/working/put_notes", annotator=annotator)
        self._changed_origins.add("user")

    def drop_automatic(self) -> None:
        """Withdraw the sense labels that clustering and the tagger gave. With a subcorpus, those outside it stay."""
        self.scope.execute(
            "DELETE FROM working_labels WHERE origin IN $origins "
            "AND ($is_whole OR position IN (SELECT position FROM hits))",
            {"origins": list(AUTOMATIC), "is_whole": self.scope.where is None},
        )
        self._note_changes(AUTOMATIC)

    def make_way_for(self, names: Collection[str], source: str) -> None:
        """Prepare for tags with these names from a dictionary or another corpus. Clusters that a person edited stay."""
        if not self.is_touched:
            self.drop_automatic()
        if not (clusters := self.senses(["cluster"])):
            self.inventory.settings = None
        elif shared := sorted({*clusters, *self.inventory.renamed} & {name for name in names if name[0].isdigit()}):
            raise CorpusdbError(
                f"A cluster of {self.hits.name!r} here and a sense in {source} are both known as {shared[0]}. "
                f"Give the senses in {source} names that are not numbers."
            )

    def hide(self, origins: Sequence[str]) -> None:
        """Ignore labels of these origins, such as `model`, so that lower-priority ones show. They stay saved."""
        self.scope.execute("UPDATE working_labels SET is_hidden = origin IN $origins", {"origins": list(origins)})

    def rename(self, changes: Mapping[str, str]) -> None:
        """Rename senses all at once. Saved labels need rewriting only if two senses are merged."""
        before = len(self.inventory.senses)
        self.scope.execute(
            "UPDATE working_labels SET sense = list_extract($new, list_position($old, sense)) WHERE sense IN $old",
            {"old": list(changes), "new": list(changes.values())},
        )
        self.inventory.rename(changes)
        self._note_changes(_SAVED if len(self.inventory.senses) < before else [])

    def changes(self) -> Changes:
        """What `save` would write."""
        corpus, target, senses = self.scope.corpus, self.hits.name, self.inventory.senses
        ids = {"names": list(senses), "ids": [sense.id for sense in senses.values()]}
        labels = {
            origin: self.scope.table("senses/working/to_save", origin=origin, **ids)
            for origin in sorted(self._changed_origins)
        }
        return Changes(corpus, target, labels, self.inventory, _stored(self.scope.manifest, corpus, target))

    def save(self, *, if_possible: bool = False) -> None:
        """Write the changes, if any. With `if_possible`, a read-only or busy database gets a warning, not an error."""
        if not self.is_changed:
            return
        try:
            with self.store.write() as transaction:
                self.changes().write(transaction)
        except CorpusdbError as error:
            if not if_possible:
                raise
            log.warning("The senses are not saved. %s", error)

    def _count_usage(self) -> None:
        self.usage = [Usage(*row) for row in self.scope.rows("senses/working/usage")]

    def _note_changes(self, origins: Collection[str]) -> None:
        self._changed_origins.update(origins)
        self._count_usage()
        self.inventory.keep(self.senses())


def _stored(manifest: Manifest, corpus: str, target: str) -> list[object]:
    """The manifest's entries for a target's corpus, senses and labels, to detect another process's write."""
    return [
        corpus in manifest.corpora and manifest.corpora[corpus].info["id"],
        manifest.senses.get(senses_key(corpus, target)),
        *(manifest.labels.get(label_key(corpus, origin, target)) for origin in _SAVED),
    ]


@contextmanager
def open_labelling(
    store: Store, target: str, corpus: str | None, where: str | None, forms: Sequence[str], *, is_entry: bool = False
) -> Iterator[Labelling]:
    """Find a target's occurrences, and yield a `Labelling`: an editable copy of their sense labels."""
    with store.read() as session:
        hits = Occurrences(session, target, corpus=corpus, where=where, forms=forms, with_labelled=True)
        yield Labelling(store, hits.store(), forms, is_entry)


def retried(change: Callable[[], Result]) -> Result:
    """Run a function that opens, changes and saves labels. Run it again if another process saved them meanwhile."""
    for _ in range(ATTEMPTS - 1):
        with suppress(LabelsChangedError):
            return change()
    return change()
