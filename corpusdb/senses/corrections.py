"""A person's labels: from a sheet, for the matches of a query, or for chosen lines."""

import os
import re
import time
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from corpusdb.errors import CorpusdbError, InputError
from corpusdb.progress import log
from corpusdb.search.occurrences import Occurrences
from corpusdb.senses.labelling import MODELS, Labelling
from corpusdb.senses.lines import with_lines
from corpusdb.senses.naming import resolve_name
from corpusdb.senses.sheets import SheetRow, read_sheet
from corpusdb.store.manifest import check_name
from corpusdb.table import Table

# A shown line is compared with the corpus by this many letters on each side. Spreadsheets change digits, quotation
# marks and letters that their encoding lacks, so the letters need only be much alike.
_LETTERS = 40
_MIN_LIKENESS = 0.8
_POSITIONS = re.compile(r"\d{1,18}([\s,]+\d{1,18})*")


class _Present(NamedTuple):
    """An occurrence as the database has it now."""

    sense: str
    origin: str | None
    source: str | None
    left: str
    right: str


@dataclass
class Corrections:
    """Labels that are yet to be applied.

    labels: the sense by position, or "" where a label is withdrawn.
    source: what is saved as their source: the sheet's path, the query, or None.
    """

    labels: dict[int, str]
    source: str | None = None
    notes: list[str] = field(default_factory=list)

    def apply(self, labelling: Labelling) -> Table:
        """Put them in the working copy, and count them by sense."""
        counts, known = Counter(filter(None, self.labels.values())), labelling.senses()
        notes = [f"Labels saved: {counts.total():,}."]
        if withdrawn := len(self.labels) - counts.total():
            notes.append(f"Labels withdrawn, because their sense is now empty: {withdrawn:,}.")
        if new := sorted(set(counts) - known):
            notes.append(f"New senses: {', '.join(new)}.")
        notes += self.notes
        if self.labels:
            senses = [sense or None for sense in self.labels.values()]
            labelling.put("user", list(self.labels), senses, sources=[self.source] * len(senses))
            labelling.inventory.corrected_at = time.time()
            notes.append("To label the other occurrences in the light of these, run `corpusdb tag`.")
        rows = [{"sense": sense, "instances": count} for sense, count in counts.most_common()]
        return Table(pa.Table.from_pylist(rows, pa.schema({"sense": pa.string(), "instances": pa.int64()})), notes)


def read_corrections(
    labelling: Labelling,
    source: str | Path | Sequence[int],
    sense: str | None,
    take_all: bool,
    encoding: str,
    shown: Mapping[int, Sequence[str]],
) -> Corrections:
    """The labels in a sheet or, with `sense`, for a query or some positions."""
    file = Path(source).expanduser() if isinstance(source, str | Path) else None
    if sense is None:
        if file is None or not (file.suffix or os.path.exists(file)):  # noqa: PTH110 - a query may be too long a name
            raise CorpusdbError(f"There is no file {source}. To label a query's lines or positions, add --sense NAME.")
        return _from_sheet(labelling, file, encoding, take_all)
    if isinstance(source, Path) or (file and file.suffix.lower() in (".csv", ".tsv")):
        raise CorpusdbError("--sense goes with a query or with positions. A sheet gives its senses in a column.")
    return _from_choice(labelling, source, str(sense), shown, take_all)


def _from_sheet(labelling: Labelling, file: Path, encoding: str, take_all: bool) -> Corrections:
    """The rows that were edited, or with `take_all` every row. A correction that is newer than the sheet stays."""
    rows, present = _located(labelling, file, list(read_sheet(labelling, file, encoding)))
    source, is_old = str(file.resolve()), file.stat().st_mtime < labelling.inventory.corrected_at
    chosen: dict[int, SheetRow] = {}
    unchanged, outdated, overruled = 0, 0, []
    for row in rows:
        now = present[row.position]
        suggested = now.sense if row.suggested is None else row.suggested
        outdated += now.origin == "cluster" and suggested not in ("", now.sense)
        is_edited = row.sense != suggested
        is_changing = now.origin == "user" and row.sense != now.sense
        if is_changing and now.source == source:
            is_wanted = True  # also where an edit was changed back
        elif not row.sense:
            is_wanted = is_changing and bool(row.suggested)
        else:
            is_wanted = is_edited or take_all
            unchanged += not is_wanted and now.origin in MODELS
        is_unseen = now.source != source and row.suggested != now.sense
        if is_wanted and is_changing and is_unseen and (is_old or not is_edited):
            overruled.append(row.line)
        elif is_wanted and (first := chosen.setdefault(row.position, row)).sense != row.sense:
            cause = f"this is {row.sense!r}, but line {first.line} gives the same occurrence {first.sense!r}."
            raise InputError(file, row.line, cause)
    if outdated:
        log.warning("The clusters have changed since %s was written. Check that its senses still mean the same.", file)
    notes = [f"Lines left unchanged: {unchanged:,}. If you have checked them all, add --all."] * bool(unchanged)
    if overruled:
        notes.append(
            f"Newer corrections were kept in place of {len(overruled):,} of the sheet's labels, first at line "
            f"{overruled[0]}. To change them, export a new sheet."
        )
    return Corrections({position: row.sense for position, row in chosen.items()}, source, notes)


def _from_choice(
    labelling: Labelling, choice: str | Sequence[int], name: str, shown: Mapping[int, Sequence[str]], take_all: bool
) -> Corrections:
    """One sense for the occurrences at some positions, or in the matches of a query. An empty name withdraws labels.

    shown:    by position, the text that a person saw on the left and on the right of the occurrence.
    take_all: let a query replace a person's other labels too.
    """
    sense = resolve_name(name, labelling.senses(), labelling.inventory.renamed)
    if sense:
        check_name(sense, "sense")
    if isinstance(choice, str) and not _POSITIONS.fullmatch(choice.strip()):
        return _from_query(labelling, choice, sense, take_all)
    positions = [int(each) for each in (re.findall(r"\d+", choice) if isinstance(choice, str) else choice)]
    present = _present(labelling, positions)
    for position in positions:
        if position not in present or not _is_shown(present[position], *shown.get(position, ("", ""))):
            raise CorpusdbError(
                f"That line of {labelling.hits.matched} is not at position {position}. "
                "The text may have changed, so list the lines again."
            )
    return Corrections({position: sense for position in positions if sense or present[position].origin == "user"})


def _from_query(labelling: Labelling, query: str, sense: str, take_all: bool) -> Corrections:
    hits = labelling.hits
    matches = Occurrences(hits.scope, query, corpus=hits.scope.corpus).store()
    hits.scope.put("other_hits", matches.scope.query("FROM hits"))
    rows = hits.scope.rows("senses/within_matches")
    if not rows:
        raise CorpusdbError(
            f"No occurrence of {hits.matched} is part of a match of {matches.matched}. "
            'The query must include the target, as "run out" includes "run".'
        )
    labels, kept, ours = {}, 0, f"query {matches.name}"
    for position, present, origin, source in rows:
        if origin == "user" and present != sense and source != ours and not take_all:
            kept += 1
        elif sense or origin == "user":
            labels[position] = sense
    notes = [f"Lines that keep the sense that you gave them: {kept:,}. To change those too, add --all."] * bool(kept)
    return Corrections(labels, ours, notes)


def _located(labelling: Labelling, file: Path, rows: list[SheetRow]) -> tuple[list[SheetRow], dict[int, _Present]]:
    """The rows at positions that have their text, and what is there. It is an error if a row's text is not there."""
    if not rows:
        raise InputError(file, None, "there are no lines. Write some with `corpusdb senses --export`.")
    present = _present(labelling, [row.position for row in rows])
    if not present:  # the corpus may have been read again, which moves every position
        present = _present(labelling, None)
        rows = _moved(rows, present) or rows
    for row in rows:
        if row.position not in present:
            cause = f"{labelling.hits.matched} is not at position {row.position}."
            raise InputError(file, row.line, f"{cause} Is this file for another word or corpus?")
        if not _is_shown(present[row.position], row.left, row.right):
            raise InputError(
                file,
                row.line,
                f"this row's text is not at position {row.position}. Was one column sorted without the others? "
                "Undo that in the spreadsheet, or export a new sheet.",
            )
    return rows, present


def _moved(rows: list[SheetRow], present: Mapping[int, _Present]) -> list[SheetRow]:
    """The rows whose text is still in the corpus, at their new positions. Repeated lines are paired in order."""
    places = defaultdict(list)
    for position in sorted(present, reverse=True):
        places[_letters(present[position].left, present[position].right)].append(position)
    moved = []
    for row in sorted(rows, key=lambda row: row.position):
        if any(text := _letters(row.left, row.right)) and places[text]:
            moved.append(replace(row, position=places[text].pop()))
    if moved:
        log.warning("The text has moved. %s of the sheet's %s lines were found again.", len(moved), len(rows))
    return moved


def _present(labelling: Labelling, positions: list[int] | None) -> dict[int, _Present]:
    rows = with_lines(labelling.hits, labelling.hits.scope.table("senses/present_labels", positions=positions))
    return {row["position"]: _Present(*map(row.get, _Present._fields)) for row in rows.to_pylist()}


def _is_shown(now: _Present, left: str, right: str) -> bool:
    """Whether this is the occurrence's text, as far as both go."""
    pairs = zip(_letters(now.left, now.right), _letters(left, right), strict=True)
    ours, theirs = (" ".join(sides) for sides in zip(*((a[: len(b)], b[: len(a)]) for a, b in pairs), strict=True))
    return ours == theirs or SequenceMatcher(None, ours, theirs).ratio() >= _MIN_LIKENESS


def _letters(left: str, right: str) -> tuple[str, str]:
    """The letters on each side, from the occurrence outwards, without case or accents."""
    before, after = (re.sub(r"[\W\d_]", "", unicodedata.normalize("NFKD", side.casefold())) for side in (left, right))
    return before[::-1][:_LETTERS], after[:_LETTERS]
