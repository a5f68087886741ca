"""Find the senses of many words in one step, and rank the words by how much they need a reader."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from corpusdb import readers
from corpusdb.errors import CorpusdbError, InputError
from corpusdb.explore.candidates import choose_words
from corpusdb.languages import load_stop_words
from corpusdb.progress import log, progress, quietly
from corpusdb.search.occurrences import Occurrences
from corpusdb.senses.description import Row, shaky_senses
from corpusdb.senses.induction import bring_up_to_date, find_senses
from corpusdb.senses.labelling import MAX_OCCURRENCES, Changes, Labelling, LabelsChangedError
from corpusdb.senses.settings import Settings
from corpusdb.senses.tagging import has_teacher
from corpusdb.store.directory import LONG_WAIT, Store
from corpusdb.store.scope import Scope
from corpusdb.table import Table
from corpusdb.threads import cores
from corpusdb.workers import Workers

SAVE_EVERY = 20  # seconds: the most work that a kill can lose
MEMORY_PER_THREAD = 1_000_000_000
HEADWORD_COLUMNS = ("word", "headword", "lemma", "target")
_COLUMNS = pa.schema(
    {"word": pa.string(), "instances": pa.int64(), "senses": pa.int64(), "doubt": pa.float64()}
    | dict.fromkeys(["status", "outcome", "reason"], pa.string())
)


def read_headwords(given: Any, encoding: str) -> list[str]:
    """The words of a list, of a text file with one on each line, or of a sheet or data frame with a column for them."""
    if isinstance(given, list | tuple):
        return list(map(str, given))
    path = Path(given).expanduser() if isinstance(given, str | Path) else None
    if path and path.suffix.lower() in ("", ".txt"):
        lines = [line for _, line in readers.read_lines(path, encoding)]
        if not any("\t" in line.strip() for line in lines):
            return _listed(lines)
    sheet = readers.read_sheet(path or given, HEADWORD_COLUMNS, encoding)
    if named := [column for name in HEADWORD_COLUMNS for column in sheet.column_names if column.lower() == name]:
        return _listed(sheet[named[0]].to_pylist())
    if path and sheet.num_columns == 1:  # a bare list, whose first word was taken for a header
        return _listed([*sheet.column_names, *sheet[0].to_pylist()])
    raise InputError(path or "<dataframe>", None, "there is no column named word. Write that above the headwords.")


def _listed(lines: list[str]) -> list[str]:
    """The lines of a list without the comma or semicolon that may end each, and without comments."""
    return [line.rstrip(",; \t") for line in lines if not line.startswith(("# ", "```"))]


def commonest_words(scope: Scope, count: int, pos: Sequence[str]) -> list[str]:
    """The commonest lemmas, or words in a corpus without lemmas, apart from stop words."""
    choose_words(scope, "lemma" if scope.has("lemma") else "word", load_stop_words(None, scope.language), pos)
    query = "SELECT word FROM candidates GROUP BY word ORDER BY sum(frequency) DESC, word LIMIT $count"
    return scope.query(query, {"count": count})["word"].to_pylist()


def draft_words(
    store: Store, words: Sequence[str], corpus: str, where: str | None, settings: Settings, cluster: str | None
) -> Table:
    """Find and save each word's senses. Those that are up to date, or that a person has touched, stay as they are."""
    if not (words := list(dict.fromkeys(filter(None, (" ".join(word.split()) for word in words))))):
        raise CorpusdbError("There are no words to draft.")
    # An encoder uses every core by itself.
    threads = 1 if settings.encoder else max(1, min(cores(), store.options.memory // MEMORY_PER_THREAD))
    tasks = ((store, word, corpus, where, settings) for word in words)
    rows: dict[str, Row] = {}
    unsaved: dict[str, Changes] = {}
    saved_at = time.monotonic()
    with progress("Drafting entries", len(words)) as advance, ExitStack() as stack:
        stack.callback(_save, store, unsaved, rows)  # also after Ctrl-C or an error
        for row, changes in _drafted(Workers(threads, cluster, store.root), tasks):
            # Two spellings, such as Bank and bank, may be one target.
            if rows.setdefault(row["word"], row) is row and changes:
                unsaved[row["word"]] = changes
            if time.monotonic() - saved_at > SAVE_EVERY:
                _save(store, unsaved, rows)
                saved_at = time.monotonic()
            advance(1)
    ranked = sorted(
        rows.values(), key=lambda row: (row["doubt"] is None, row["status"] != "draft", -(row["doubt"] or 0))
    )
    outcomes = [row["outcome"] for row in ranked]
    notes = [
        "Entries: " + ", ".join(f"{outcomes.count(each):,} {each}" for each in sorted(set(outcomes))) + ".",
        "`doubt` is the percentage of a word's lines that may be in the wrong sense. Read the first words first.",
    ]
    return Table(pa.Table.from_pylist(ranked, _COLUMNS), notes)


def _drafted(workers: Workers, tasks: Iterator[tuple[Any, ...]]) -> Iterator[tuple[Row, Changes | None]]:
    """The result of each task. They run here until one has found senses, as that builds the word vectors for all."""
    for task in tasks:
        yield (result := _draft_word(*task))
        if result[1]:
            break
    with workers.map(partial(quietly, _draft_word), tasks) as results:
        yield from results


def _draft_word(
    store: Store, word: str, corpus: str, where: str | None, settings: Settings
) -> tuple[Row, Changes | None]:
    """Find one word's senses without saving them. Returns its row of the result, and what there is to save."""
    row: Row = dict.fromkeys(_COLUMNS.names) | {"word": word, "outcome": "skipped"}
    with store.read() as session:
        try:
            hits = Occurrences(session, word, corpus=corpus, where=where, with_labelled=True).store()
        except CorpusdbError as error:
            return row | {"reason": str(error)}, None
        row |= {"word": hits.name, "instances": hits.count}
        if not 0 < hits.count <= MAX_OCCURRENCES:
            return row | {"reason": "too many lines: add --where" if hits.count else "not in the corpus"}, None
        labelling = Labelling(store, hits)
        if is_touched := labelling.is_touched or has_teacher(labelling):
            row["outcome"] = "left alone"
        else:
            _find_senses(labelling, settings)
            row["outcome"] = "drafted" if labelling.is_changed else "up to date"
        return row | _doubts(labelling), None if is_touched or not labelling.is_changed else labelling.changes()


def _find_senses(labelling: Labelling, settings: Settings) -> None:
    """Cluster a word that nobody has touched, unless its clusters are those that it would get now."""
    find_senses(labelling, settings)
    bring_up_to_date(labelling, settings)
    inventory, saved = labelling.inventory, settings.or_saved(labelling)
    if inventory.settings is not None and inventory.preset != saved.preset_digest(labelling.scope.language):
        find_senses(labelling, saved, afresh=True)


def _doubts(labelling: Labelling) -> Row:
    """How far a word's senses may be wrong, and the main reasons in words."""
    inventory = labelling.inventory
    stability = {"names": [*inventory.senses], "stabilities": [sense.stability for sense in inventory.senses.values()]}
    ((senses, doubt, unsure, outliers, new),) = labelling.scope.rows("senses/doubts", **stability)
    shaky = shaky_senses(labelling)
    reasons = {
        f"{new:,} lines with no sense": new,
        f"unstable: {', '.join(shaky)}" if senses > 1 else "may have a second sense": shaky,
        f"{unsure:,} lines between senses": unsure,
        f"{outliers:,} outliers": outliers,
    }
    reason = "; ".join(text for text, applies in reasons.items() if applies)
    return {"senses": senses, "doubt": doubt, "status": inventory.status, "reason": reason}


def _save(store: Store, unsaved: dict[str, Changes], rows: dict[str, Row]) -> None:
    """Write the finished words in one commit. All the commits of a run are one step of the history."""
    if not unsaved:
        return
    with store.write(wait=LONG_WAIT) as transaction:
        for word, changes in unsaved.items():
            try:
                changes.write(transaction)
            except LabelsChangedError:
                log.warning("The senses of %r were changed meanwhile, so they are left alone.", word)
                rows[word]["outcome"] = "left alone"
    unsaved.clear()
