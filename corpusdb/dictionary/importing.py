"""Store a dictionary file in the database, under a name."""

from pathlib import Path

from corpusdb.dictionary.reading import read_dictionary
from corpusdb.errors import CorpusdbError
from corpusdb.store.entries import Entry
from corpusdb.store.manifest import check_name
from corpusdb.store.schema.dictionaries import DictionaryInfo
from corpusdb.store.transaction import Transaction
from corpusdb.table import Table

TABLE = "dictionary_senses"


def import_dictionary(
    transaction: Transaction, path: Path, name: str, language: str | None, encoding: str, replace: bool
) -> Table:
    """Read a file as the dictionary `name`. One that has the name already is refused unless `replace` is set."""
    check_name(name, "dictionary")
    dictionaries = transaction.manifest.dictionaries
    if name in dictionaries and not replace:
        raise CorpusdbError(f"There is a dictionary {name!r} already. Choose another --name, or add --replace.")
    reading = read_dictionary(transaction, path, transaction.new_path("read_senses"), language, encoding)
    file = transaction.save_query(TABLE, "dictionary/import/numbered", rows=reading.rows, dictionary=name)
    (counts,) = transaction.table("dictionary/import/summary", rows=reading.rows).to_pylist()
    languages, undefined, first = map(counts.pop, ("languages", "undefined", "first_undefined"))
    info = DictionaryInfo(
        source=reading.source,
        format=reading.format,
        languages=languages,
        words=counts["words"],
        senses=counts["senses"],
    )
    dictionaries[name] = Entry(info, {TABLE: [file]})
    notes = [f"Read as {reading.format}. In SQL, the senses are in `dictionary_senses`.", *reading.notes()]
    if undefined:
        notes.append(f"Senses with no definition, name or translation: {undefined:,}. The first is of {first}.")
    if len(languages) > 1:
        named = ", ".join(languages[:8]) + (" and more" if len(languages) > 8 else "")
        notes.append(f"The headwords are in several languages: {named}. --language keeps to one.")
    return Table([{"dictionary": name, **counts}], notes)
