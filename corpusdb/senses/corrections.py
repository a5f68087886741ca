"""Reading labels that a person or another model gives: from a sheet, for a query's matches, or for chosen lines."""

import os
import re
import time
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from corpusdb.errors import CorpusdbError, InputError
from corpusdb.progress import log
from corpusdb.search.occurrences import Occurrences
from corpusdb.senses.labelling import TRUSTED, Labelling
from corpusdb.senses.locating import Line, has_text, located
from corpusdb.senses.pinning import follow_lines
from corpusdb.senses.sheets import FRAME, SheetRow, read_sheet
from corpusdb.store.labels import RULING
from corpusdb.store.manifest import check_name
from corpusdb.table import Table

_POSITIONS = re.compile(r"\d{1,18}([\s,]+\d{1,18})*")
_QUERY = "query "  # how the `source` of a query's labels begins


@dataclass
class Corrections:
    """The sense labels that one `label` command gives. `read` gathers them, and `apply` adds them to `labelling`.

    origin, annotator: who gave these labels. They replace only labels of the same origin and annotator.
    take_all:          also take a sheet's unchanged rows.
    overwrite:         replace earlier labels that would otherwise be kept.
    labels:            the sense by position, or "" where a label is withdrawn.
    remarks:           the cells of a sheet's `note` column, by position.
    source:            where the labels came from: the sheet's path, the query, or None.
    """

    labelling: Labelling
    origin: str = "user"
    annotator: str | None = None
    take_all: bool = False
    overwrite: bool = False
    labels: dict[int, str] = field(default_factory=dict)
    remarks: dict[int, str] = field(default_factory=dict)
    source: str | None = None
    _is_blind: bool = False  # the labels come from a sheet that showed no senses
    _lines: dict[int, Line] = field(default_factory=dict)
    _notes: list[str] = field(default_factory=list)

    def read(self, source: Any, sense: str | None = None, encoding: str = "utf-8") -> "Corrections":
        """Read labels from a sheet or data frame. With `sense`, give it to a query's matches, positions or rows."""
        if self.annotator is not None:
            self.annotator = annotator_name(self.labelling, self.annotator)
        file = Path(source).expanduser() if isinstance(source, str | Path) else None
        is_frame = hasattr(source, "columns")
        if sense is None:
            if not is_frame and not (file and (file.suffix or os.path.exists(file))):  # noqa: PTH110 - allows long names
                raise CorpusdbError(f"There is no file {source}. To label a query's lines or positions, add --sense.")
            self._read_sheet(file or source, encoding)
            return self
        if isinstance(source, Path) or (file and file.suffix.lower() in (".csv", ".tsv")):
            raise CorpusdbError("--sense goes with a query or with positions. A sheet gives its senses in a column.")
        if sense := self.labelling.inventory.meaning(str(sense)):
            check_name(sense, "sense")
        if is_frame:
            rows = read_sheet(self.labelling.inventory, source, encoding, sense)
            self._read_lines({row.position: (row.left, row.right) for row in rows}, sense)
        elif isinstance(source, str) and not _POSITIONS.fullmatch(source.strip()):
            self._read_query(source, sense)
        else:
            positions = re.findall(r"\d+", source) if isinstance(source, str) else source
            self._read_lines(dict.fromkeys(map(int, positions), ("", "")), sense)
        return self

    def apply(self) -> Table:
        """Add the labels to `labelling`, without saving it, and return a table that counts them by sense."""
        counts = Counter(filter(None, self.labels.values()))
        notes = [f"Labels saved: {counts.total():,}."]
        if withdrawn := len(self.labels) - counts.total():
            notes.append(f"Labels withdrawn, because their sense is now empty: {withdrawn:,}.")
        if new := sorted(set(counts) - self.labelling.inventory.senses.keys()):
            notes.append(f"New senses: {', '.join(new)}.")
        if self.remarks:
            notes.append(f"Notes saved: {len(self.remarks):,}.")
        rulings = {position for position, sense in self.labels.items() if self._is_ruling(self._lines[position], sense)}
        notes += self._notes + self._conflicts(rulings)
        for annotator, are_rulings in ((self.annotator, False), (RULING, True)):
            if labels := {at: sense or None for at, sense in self.labels.items() if (at in rulings) == are_rulings}:
                sources = [self.source] * len(labels)
                self.labelling.put(self.origin, list(labels), list(labels.values()), annotator, source=sources)
            if remarks := {at: remark for at, remark in self.remarks.items() if (at in rulings) == are_rulings}:
                self.labelling.put_notes(remarks, annotator)
        if self.labels and self.origin == "user":
            self.labelling.inventory.corrected_at = time.time()
            follow_lines(self.labelling, list(self.labels))
            notes.append("To label the other occurrences in the light of these, run `corpusdb tag`.")
        rows = [{"sense": sense, "instances": count} for sense, count in counts.most_common()]
        return Table(pa.Table.from_pylist(rows, pa.schema({"sense": pa.string(), "instances": pa.int64()})), notes)

    def _is_ruling(self, line: Line, sense: str) -> bool:
        """Whether the unnamed user, by giving a line this sense or withdrawing it, rules on colleagues' labels."""
        if self.annotator is not None or self.origin != "user":
            return False
        is_read_again = self.source is not None and line.own_source == self.source and self._is_blind
        if line.is_ruled or not sense or is_read_again:
            return line.is_ruled
        return line.is_disputed or (not self._is_blind and bool(set(line.others) - {sense}))

    def _conflicts(self, rulings: set[int]) -> list[str]:
        """Messages for the user that count the labels which replace earlier ones or differ from someone else's."""
        given = [(self._lines[at], sense) for at, sense in self.labels.items() if sense and at not in rulings]
        notes = []
        if ruled := sum(bool(self.labels[position]) for position in rulings):
            notes.append(f"Rulings: {ruled:,}. They count in place of people's own labels, which stay saved.")
        if replaced := sum(line.own_sense not in (None, sense) for line, sense in given):
            notes.append(f"Earlier labels that these replace: {replaced:,}. `corpusdb undo` brings them back.")
        if disputed := sum(not line.is_ruled and bool(set(line.others) - {sense}) for line, sense in given):
            notes.append(
                f"Lines that another person labelled differently: {disputed:,}. Both labels are kept. "
                "`corpusdb review --disagreements` lists them."
            )
        if self.origin == "model" and (outranked := sum(line.origin in TRUSTED for line, _ in given)):
            notes.append(f"Lines on which the corpus's or a person's label still counts: {outranked:,}.")
        return notes

    def _lines_at(self, positions: Sequence[int] | None) -> dict[int, Line]:
        """Map each of `positions` (None: every occurrence) to a `Line` with its text and current labels."""
        author = {"origin": self.origin, "annotator": self.annotator}
        rows = self.labelling.with_lines(
            self.labelling.scope.table("senses/present_labels", positions=positions, **author)
        )
        self._lines = {row["position"]: Line(*map(row.get, Line._fields)) for row in rows.to_pylist()}
        return self._lines

    def _read_sheet(self, sheet: Any, encoding: str) -> None:
        is_file, inventory = isinstance(sheet, Path), self.labelling.inventory
        place = sheet if is_file else FRAME
        rows = list(read_sheet(inventory, sheet, encoding))
        self._read_annotator(rows, place)
        rows = located(rows, self._lines_at, self.labelling.hits.matched, place)
        self._is_blind = all(row.suggested is None for row in rows)
        self.remarks = {row.position: row.note for row in rows if row.note and self.origin == "user"}
        self.source = str(sheet.resolve()) if is_file else FRAME
        is_old = is_file and sheet.stat().st_mtime < inventory.corrected_at
        chosen: dict[int, SheetRow] = {}
        unchanged, is_outdated, kept = 0, False, []
        for row in rows:
            line = self._lines[row.position]
            is_outdated |= line.origin == "cluster" and row.suggested not in (None, "", line.sense)
            if not self._is_wanted(row, line):
                unchanged += bool(row.sense) and line.origin not in (*TRUSTED, None)
            elif self._must_keep(row, line, is_old):
                kept.append(row.line)
            elif (first := chosen.setdefault(row.position, row)).sense != row.sense:
                cause = f"this is {row.sense!r}, but line {first.line} gives the same occurrence {first.sense!r}."
                raise InputError(place, row.line, cause)
        self.labels = {position: row.sense for position, row in chosen.items()}
        if is_outdated:
            log.warning("The clusters have changed since %s was written. Check that its senses mean the same.", place)
        if unchanged:
            self._notes.append(f"Lines left unchanged: {unchanged:,}. If you have checked them all, add --all.")
        if kept:
            self._notes.append(
                f"Saved labels were kept in place of {len(kept):,} of the sheet's labels, first at line {kept[0]}. "
                "If the sheet is another person's, undo this and add --annotator NAME, which keeps both. "
                "To replace the saved labels, add --overwrite."
            )

    def _read_annotator(self, rows: Sequence[SheetRow], place: object) -> None:
        """Take the annotator from a sheet that names one, as a blind sheet does."""
        for row in {row.annotator: row for row in reversed(rows) if row.annotator}.values():
            name = annotator_name(self.labelling, row.annotator)
            self.annotator = self.annotator or name
            if name.casefold() != self.annotator.casefold():
                cause = f"the annotator here is {name}, not {self.annotator}. A sheet holds one person's labels."
                raise InputError(place, row.line, f"{cause} Correct its `annotator` column, or delete that.")

    def _is_edited(self, row: SheetRow, line: Line) -> bool:
        """Whether the sheet's author chose this row's sense, rather than leaving the suggested one unchanged."""
        if self.origin == "model":
            return True
        if row.suggested is None:
            return self.annotator is not None or row.sense != line.sense
        return row.sense != row.suggested

    def _is_wanted(self, row: SheetRow, line: Line) -> bool:
        """Whether a spreadsheet row should set or withdraw a label, as opposed to being skipped as unchanged."""
        is_changing = line.own_sense not in (None, row.sense)
        if is_changing and line.own_source == self.source:
            return True  # the same sheet is read again, perhaps with an edit changed back
        if not row.sense:
            return is_changing and bool(row.suggested)
        return self.take_all or self._is_edited(row, line)

    def _must_keep(self, row: SheetRow, line: Line, is_old: bool) -> bool:
        """Whether to keep the saved label, because the sheet's author may not have known that this row replaces it."""
        has_seen = line.own_source == self.source or row.suggested == line.own_sense
        if self.overwrite or self.origin == "model" or has_seen or line.own_sense in (None, row.sense):
            return False
        if self._is_ruling(line, row.sense) and not line.is_ruled:
            return False  # a first ruling replaces no label
        is_from_sheet = line.own_source is not None and not line.own_source.startswith(_QUERY)
        may_be_a_colleagues = is_from_sheet and self.annotator is None
        return may_be_a_colleagues or is_old or not self._is_edited(row, line)

    def _read_lines(self, shown: Mapping[int, tuple[str, str]], sense: str) -> None:
        """Give `sense` to the positions in `shown`, which maps each to the (left, right) text that must still match."""
        lines = self._lines_at(list(shown))
        for position, (left, right) in shown.items():
            if position not in lines or not has_text(lines[position], left, right):
                raise CorpusdbError(
                    f"That line of {self.labelling.hits.matched} is not at position {position}. "
                    "The text may have changed, so list the lines again."
                )
        self.labels = {position: sense for position in shown if sense or lines[position].own_sense}

    def _read_query(self, query: str, sense: str) -> None:
        hits, scope = self.labelling.hits, self.labelling.scope
        matches = Occurrences(scope, query, corpus=scope.corpus).store()
        scope.put("other_hits", matches.scope.query("FROM hits"))
        if not (positions := [position for (position,) in scope.rows("senses/within_matches")]):
            raise CorpusdbError(
                f"No occurrence of {hits.matched} is part of a match of {matches.matched}. "
                'The query must include the target, as "run out" includes "run".'
            )
        self.source, kept = _QUERY + matches.name, 0
        for position, line in self._lines_at(positions).items():
            is_other = line.own_sense not in (None, sense) and line.own_source != self.source
            is_other |= self.annotator is None and bool(sense) and bool(set(line.others) - {sense})
            if is_other and not (self.take_all or self.overwrite):
                kept += 1
            elif sense or line.own_sense:
                self.labels[position] = sense
        if kept:
            self._notes.append(f"Lines that keep the sense that a person gave them: {kept:,}. To change it, add --all.")


def annotator_name(labelling: Labelling, typed: str) -> str:
    """Check the name of a person or model. One that the corpus already has labels from keeps its letter case."""
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    check_name(name, "person or model")
    if name.casefold() == RULING:
        raise CorpusdbError(f"{name!r} cannot name a person or model. To rule on a line, leave --annotator out.")
    known = labelling.scope.value(
        "SELECT min(annotator) FROM labels WHERE corpus = $corpus AND lower(annotator) = lower($name)",
        corpus=labelling.scope.corpus,
        name=name,
    )
    return known or name
