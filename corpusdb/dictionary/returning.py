"""Bring an exported file that was edited elsewhere back into the user's own entries."""

from pathlib import Path

import pyarrow as pa

from corpusdb.dictionary.merging import COLUMNS, CONFLICTS, TAKEN, Merge
from corpusdb.dictionary.versions import Returned, Version, exported_versions
from corpusdb.errors import CorpusdbError
from corpusdb.readers.notes import listed
from corpusdb.senses.entries import saved_entries
from corpusdb.senses.inventory import Inventory
from corpusdb.store.directory import Store
from corpusdb.store.labels import replace_senses
from corpusdb.store.scope import Scope
from corpusdb.table import Table

# A file's examples are looked for among this many of each sense's best, as the corpus may have grown.
KNOWN_EXAMPLES = 30
_NOT_OURS = "To import it as a dictionary of its own, give it a --name."


def import_edits(store: Store, path: Path, corpus: str | None, encoding: str, replace: bool) -> Table:
    """Merge a file's edits into the saved entries, as one step, and list each difference with what became of it."""
    if not store.exists() or not store.manifest().corpora:
        raise CorpusdbError(f"This database has no entries that {path} could be an export of. {_NOT_OURS}")
    changes, strangers = list[dict[str, str | None]](), list[str]()
    with store.write() as transaction:
        scope = Scope(transaction, corpus)
        file = Returned.read(scope, path, encoding)
        bases = {word: _closest(all, file.versions[word]) for word, all in exported_versions(scope, file).items()}
        edited = [word for word, base in bases.items() if not base or [*base.items()] != [*file.versions[word].items()]]
        held = {
            (bool(id), field)
            for version in file.versions.values()
            for id in version
            for field in version[id]
            if version[id][field]
        }
        for draft in saved_entries(store, scope.corpus, edited, KNOWN_EXAMPLES):
            word = draft["target"]
            names = dict(scope.rows("dictionary/returning/sense_names", corpus=scope.corpus, target=word))
            inventory = Inventory.read(scope, word, names)
            before = inventory.saved_form()
            merge = Merge(inventory, draft, bases[word], held, {name for name in names if names[name]}, replace)
            if not merge.take(file.versions[word]):
                strangers.append(word)
            changes += merge.changes
            if inventory.saved_form() != before:
                replace_senses(transaction, scope.corpus, word, *inventory.saved_form())
        if len(strangers) == len(file.versions):
            raise CorpusdbError(f"No sense in {path} is one of the saved senses of this corpus. {_NOT_OURS}")
    taken = sum(change["outcome"] == TAKEN for change in changes)
    notes = [
        f"Changes taken from the file: {taken:,}. `corpusdb undo` takes them back." if taken else "Nothing changed."
    ]
    if conflicts := sum(change["outcome"] in CONFLICTS for change in changes):
        notes.append(f"Changes not taken, as they may override newer work: {conflicts:,}. --replace takes them too.")
    if strangers := sorted(strangers + file.strangers):
        notes.append(f"Skipped, as none of their senses is a saved one: {listed(strangers, 10)}. See `corpusdb draft`.")
    return Table(
        pa.Table.from_pylist(changes, pa.schema(dict.fromkeys(COLUMNS, pa.string()))), notes + file.reading.notes()
    )


def _closest(exports: list[Version], returned: Version) -> Version | None:
    """The export that a returned entry most likely came from: the first that differs from it in the fewest fields."""

    def distance(export: Version) -> int:
        fields = (export.get(id, {}).get(field) != value for id in returned for field, value in returned[id].items())
        return sum(fields) + ([*export] != [*returned])

    return min(exports, key=distance, default=None)
