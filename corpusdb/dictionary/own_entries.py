"""Export the entries that the user has written: one with `entry`, or all of them with `export-dictionary`."""

from collections.abc import Iterable, Iterator, Sequence

from corpusdb.dictionary.exporting import Output
from corpusdb.dictionary.model import Entry, Example, Sense, Title
from corpusdb.dictionary.rows import Row, as_entries, as_rows
from corpusdb.dictionary.versions import remember_export
from corpusdb.errors import CorpusdbError
from corpusdb.senses.citations import Citations
from corpusdb.senses.entries import draft_entry, saved_entries
from corpusdb.senses.induction import cover_new_occurrences
from corpusdb.senses.labelling import Labelling
from corpusdb.senses.settings import Settings
from corpusdb.store.directory import Store
from corpusdb.table import Table

_LISTED = ("sense", "definition", "instances", "share", "collocates", "near_synonyms", "first_date", "last_date")


def entry_table(labelling: Labelling, output: Output | None, examples: int, date: str | None) -> Table:
    """Draft a target's entry, write it to `output` if given, and return a table of its senses. None is saved."""
    citations = Citations(labelling.scope, date)
    notes = cover_new_occurrences(labelling, Settings())
    draft = draft_entry(labelling, citations, examples)
    if not citations.columns["date"]:
        notes.append("The entry has no dates. If a column holds them, name it with --date.")
    if output:
        notes += _write(labelling.store, labelling.scope.corpus, [draft], draft["headword"], output).notes
    else:
        notes.append("To write the whole entry, add --output FILE.md, or another format of `export-dictionary`.")
    return Table([{column: sense[column] for column in _LISTED} for sense in draft["senses"]], notes)


def export_own(store: Store, corpus: str | None, output: Output, examples: int, date: str | None) -> Table:
    """Write the entries of all the words of a corpus that have saved senses."""
    with store.lease() as manifest:
        imported = ", ".join(manifest.dictionaries)
        advice = f" To export an imported dictionary, give its --name: {imported}." if imported else ""
        drafts = list(saved_entries(store, corpus, None, examples, date)) if manifest.corpora else []
        if not drafts:
            raise CorpusdbError(f"There are no entries yet. Make some with `corpusdb draft` or `senses`.{advice}")
        corpus = manifest.corpus_name(corpus)
    return _write(store, corpus, drafts, f"Dictionary of the corpus {corpus}", output)


def _write(store: Store, corpus: str, drafts: Sequence[Row], title: str, output: Output) -> Table:
    rows = drafted_rows(drafts, with_shares=not output.format.read)
    details, entry_details = ([*{kind: 0 for row in rows for kind in row[of]}] for of in ("details", "entry_details"))
    entry_details = [*dict.fromkeys(["status", "note", *entry_details])]  # so that a sheet has a place to write them
    written = output.write(as_entries(rows), Title(title, drafts[0]["language"], details, entry_details))
    if output.format.read and output.path.is_file():
        remember_export(store, corpus, output.path)
    return written


def drafted_rows(drafts: Iterable[Row], *, with_shares: bool = False) -> list[Row]:
    """Entries of `senses.entries.draft_entry` as the rows of a dictionary. `with_shares` gives each pattern's share."""
    return list(as_rows(entry for draft in drafts for entry in _entries(draft, with_shares)))


def sense_id(target: str, id: str) -> str:
    """The id that one of a target's senses has in a file."""
    return f"{target}.{id}"


def _entries(draft: Row, with_shares: bool) -> Iterator[Entry]:
    """A word's main entry, and then a subentry for each of its phrases."""
    target, language = draft["target"], draft["language"]
    frequency = "{instances:,} occurrences in the corpus {corpus}, or {per_million:,.1f} per million tokens."
    details = {
        "frequency": frequency.format_map(draft),
        **{key: draft[key] for key in ("status", "provenance", "note")},
    }
    main = Entry(draft["headword"], target, language, details=details)
    subentries, homes = dict[str, Entry](), dict[str, Entry]()
    for row in draft["senses"]:
        home, sense = homes.get(row["parent"], main), _sense(row, target, with_shares)
        if phrase := row["phrase"]:
            home = subentries.setdefault(
                phrase, Entry(phrase, f"{target}.phrase.{phrase}", language, main_entry=target)
            )
        if homes.get(row["parent"]) is home:
            sense.parent = sense_id(target, row["parent"])
        home.senses.append(sense)
        homes[row["id"]] = home
    yield from (main, *subentries.values())


def _sense(row: Row, target: str, with_shares: bool) -> Sense:
    pattern = "{pattern} ({share:.0f}%)" if with_shares else "{pattern}"
    return Sense(
        sense_id(target, row["id"]),
        row["pos"],
        None if row["hint"] == row["phrase"] else row["hint"],
        row["definition"],
        labels=(row["usage"] or "").split(","),
        note=row["note"],
        examples=[
            Example(each["sentence"], *(each[part] for part in ("source", "author", "title", "date", "url")))
            for each in row["examples"]
        ],
        synonyms=row["near_synonyms"],
        patterns=list(map(pattern.format_map, row["patterns"])),
        collocates=row["collocates"],
        details={
            "definition_source": row["definition_source"],
            "frequency": "{instances:,} occurrences, {share:.1f}%".format_map(row),
            "attested": row["first_date"] and "{first_date} to {last_date}".format_map(row),
            "stability": "" if row["stability"] is None else f"{row['stability']:.2f}",
        },
    )
