"""Drafting a dictionary entry from a target's senses."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from corpusdb import senses
from corpusdb.counts.window import Window
from corpusdb.explore.collocates import collocates
from corpusdb.progress import progress
from corpusdb.search.occurrences import Occurrences
from corpusdb.senses.citations import Citations
from corpusdb.senses.description import Description, Row, provenance
from corpusdb.senses.examples import best_examples
from corpusdb.senses.induction import cover_new_occurrences
from corpusdb.senses.inventory import UNNAMED, Inventory
from corpusdb.senses.labelling import Labelling
from corpusdb.senses.settings import Settings
from corpusdb.senses.writing import Offers, outline
from corpusdb.store.directory import Store
from corpusdb.store.manifest import Manifest
from corpusdb.table import Table

COLLOCATES = 8
COLLOCATE_WINDOW = 4
HINT_WORDS = 3
_CITED = ("sentence", "source", "author", "title", "date", "url", "is_pinned")
_WRITTEN = ("pos", "usage", "phrase", "definition", "definition_source", "note")
_OUTLINE = pa.schema(
    {"number": pa.string(), "sense": pa.string(), "instances": pa.int64(), "share": pa.float64()}
    | dict.fromkeys(_WRITTEN, pa.string())
    | {"examples": pa.list_(pa.string())}
)


def saved_words(manifest: Manifest, corpus: str) -> list[str]:
    """The targets that have saved senses in a corpus, in alphabetical order."""
    saved = [each.info for section in ("senses", "labels") for each in manifest.sections[section].values()]
    return sorted({info["target"] for info in saved if info["corpus"] == corpus and "target" in info})


def saved_entries(
    store: Store, corpus: str | None, words: Sequence[str] | None = None, examples: int = 3, date: str | None = None
) -> Iterator[Row]:
    """The entries of these words, or of all that have saved senses in alphabetical order. See `draft_entry`."""
    manifest = store.manifest()
    corpus = manifest.corpus_name(corpus)
    if words is None:
        words = saved_words(manifest, corpus)
    with progress("Writing entries", len(words)) as advance:
        for word in words:
            with store.read() as session:
                hits = Occurrences(session, word, corpus=corpus, with_labelled=True).store()
                if hits.count or Inventory.read(hits.scope, hits.name).is_edited:
                    labelling = Labelling(store, hits, is_entry=True)
                    cover_new_occurrences(labelling, Settings())
                    yield draft_entry(labelling, Citations(labelling.scope, date), examples)
            advance(1)


def draft_entry(labelling: Labelling, citations: Citations, examples: int) -> Row:
    """A target's entry as plain dicts and lists: what a person wrote, and the corpus's evidence for each sense."""
    hits, inventory, described = labelling.hits, labelling.inventory, Description(labelling)
    summaries = {row["sense"]: row for row in described.summary(lines=0).to_pylist()}
    quoted = best_examples(described, citations, examples)
    dates = hits.scope.rows("senses/date_ranges", column=column) if (column := citations.columns["date"]) else []
    ranges = {sense: {"first_date": first, "last_date": last} for sense, first, last in dates}

    def drafted(row: Row) -> Row:
        name = row["sense"]
        sense, summary = inventory.senses[name], summaries.get(name, {})
        patterns = zip(summary.get("patterns", []), summary.get("pattern_shares", []), strict=True)
        # A sense with neither a name nor a definition is known by its most telling words.
        clue = None if sense.definition else ", ".join(summary.get("words", [])[:HINT_WORDS])
        return row | {
            "id": sense.id,
            "parent": next((above.id for above in inventory.ancestors(sense)[:1] if not above.is_aside), None),
            "hint": clue if UNNAMED.fullmatch(name) else name,
            "pos": sense.pos or summary.get("pos"),
            "stability": sense.stability,
            "patterns": [{"pattern": pattern, "share": share} for pattern, share in patterns],
            "collocates": _collocates(labelling, name, described.stop_words) if summary else [],
            "near_synonyms": [word for word in sense.substitutes or [] if word.lower() not in forms],
            **ranges.get(name, {"first_date": None, "last_date": None}),
            "examples": [{key: example[key] for key in _CITED} for example in quoted if example["sense"] == name],
        }

    forms = {hits.name, *hits.scope.query("SELECT DISTINCT word FROM sense_contexts WHERE distance = 0")[0].to_pylist()}
    shown = [drafted(row) for row in _outline_rows(labelling) if row["number"]]
    _restore_capitals(hits, [row[part] for row in shown for part in ("collocates", "near_synonyms")])
    written, instances = hits.scope.rows("senses/headword", target=hits.name), sum(row["instances"] for row in shown)
    return {
        "target": hits.name,
        "headword": written[0][0] if written else hits.name,
        "language": hits.scope.language,
        "corpus": str(hits.scope),
        "instances": instances,
        "per_million": 1e6 * instances / hits.scope.tokens,
        "provenance": provenance(labelling),
        "status": inventory.status,
        "note": inventory.entry_note,
        "senses": shown,
    }


def offered_definitions(labelling: Labelling, dictionary: str) -> Offers:
    """For each sense that one fits, a definition from an imported dictionary, and that dictionary's name."""
    nearest = senses.matching.nearest_definitions(labelling, dictionary, None, distinct=True)
    return {name: (row["definition"], dictionary) for name, row in nearest.items()}


def outline_table(labelling: Labelling, notes: Sequence[str], offers: Offers | None) -> Table:
    """The result of `edit`: the senses in reading order, with what a person has written about each, and any offers."""
    rows, inventory = _outline_rows(labelling), labelling.inventory
    notes = [*notes, f"The entry's status is {inventory.status}.", *filter(None, [inventory.entry_note])]
    if undefined := [row["sense"] for row in rows if row["number"] and not row["definition"]]:
        notes.append(f"Senses with no definition: {', '.join(undefined)}.")
        if offers is None and (loaded := labelling.scope.manifest.dictionaries):
            notes.append(f"To be offered some, add --dictionary {next(iter(loaded))}.")
    if aside := [row["sense"] for row in rows if not row["number"]]:
        notes.append(f"Set aside, and no part of the entry: {', '.join(aside)}.")
    if new := labelling.origins().get(None):
        notes.append(f"Occurrences with no sense yet: {new:,}. `corpusdb senses` gives them one.")
    table = pa.Table.from_pylist(rows, _OUTLINE)
    for at, column in enumerate([] if offers is None else ["offered", "offered_by"]):
        values = [(offers or {}).get(row["sense"], (None, None))[at] for row in rows]
        table = table.append_column(column, pa.array(values, pa.string()))
    return Table(table, notes)


def _outline_rows(labelling: Labelling) -> list[Row]:
    """A row for each sense in reading order, and then for those that are set aside, which count towards no share."""
    sizes = dict(
        zip(*labelling.scope.query("SELECT sense, instances FROM sense_sizes").to_pydict().values(), strict=True)
    )
    shown = outline(labelling.inventory, sizes)
    total = sum(sizes.get(sense.name, 0) for _, sense in shown)
    return [
        {
            "number": number,
            "sense": sense.name,
            "instances": sizes.get(sense.name, 0),
            "share": 100 * sizes.get(sense.name, 0) / max(total, 1) if number else None,
            **{part: getattr(sense, part) for part in _WRITTEN},
            "examples": [example["sentence"] for example in sense.examples],
        }
        for number, sense in [*shown, *((None, each) for each in labelling.inventory.senses.values() if each.is_aside)]
    ]


def _collocates(labelling: Labelling, sense: str, stop_words: list[str]) -> list[str]:
    """The words that collocate most strongly with the target in one sense, by logDice."""
    hits, scope, of_sense = labelling.hits, labelling.scope, labelling.assigned(sense)
    part = Occurrences(
        scope, hits.name, corpus=scope.corpus, where=scope.where, forms=labelling.forms, with_labelled=True
    )
    part.keep(lambda spans: np.isin(spans.start, of_sense["position"]), "in one sense")
    floor = 3 if len(of_sense) >= 100 else 2
    unit = "lemma" if hits.text.lexicon.has("lemma") else "word"
    found = collocates(part, Window.of(COLLOCATE_WINDOW, unit=unit), min_count=floor, stop_words=stop_words)
    return [word for word in found["word"][: COLLOCATES + 1].to_pylist() if word != hits.name][:COLLOCATES]


def _restore_capitals(hits: Occurrences, lists: list[list[str]]) -> None:
    """Give the case-folded words in these lists their usual capitals, such as Tisch for tisch."""
    spellings = dict(hits.scope.rows("senses/usual_spellings", words=[word for words in lists for word in words]))
    for words in lists:
        words[:] = [spellings.get(word, word) for word in words]
