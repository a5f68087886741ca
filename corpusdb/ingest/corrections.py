"""The user's sheets of spelling variants and of corrected lemmas. A corpus keeps them, and each sheet adds to the last.

`ingest.lexicon` applies them whenever it writes the corpus's types.
"""

import os
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from corpusdb.errors import InputError
from corpusdb.readers.sheets import read_csv_rows
from corpusdb.store.schema.corpora import CORPUS_TABLES
from corpusdb.store.transaction import Transaction

MAX_SPELLINGS = 200_000


class _Row(NamedTuple):
    """A row of either sheet: a word as it was typed, and its standard spelling or lemma. That is empty for none."""

    line: int
    typed: str
    value: str
    pos: str | None = None


class Corrections:
    """Edits a corpus's tables `spellings` and `lemma_corrections`."""

    def __init__(self, transaction: Transaction, corpus: str) -> None:
        self.transaction, self.corpus = transaction, transaction.manifest.corpora[corpus]

    def add_spellings(self, sheet: Any, encoding: str) -> None:
        """Accept each row's `variant` as a spelling of its `standard`. With no other standard, it is a word again."""
        rows = list(_rows(sheet, encoding, ("variant",), "standard"))
        for row in (row for row in rows if len(row.value.split()) > 1 or len(row.typed.split()) > 1):
            raise _error(sheet, row, "a variant and its standard must be one word each. Remove the row.")
        listed = self._by_word(sheet, rows, "standard spellings")
        standards = self._stored_standards() | {variant: row.value for (variant, _), row in listed.items()}
        words = dict(zip(standards, self._folded([*standards.values()]), strict=True))
        for variant, _ in listed:
            if words.get(words[variant]) == variant and (words[variant], None) not in listed:
                words[words[variant]] = ""  # the sheet reverses an earlier choice
        words = {variant: word for variant, word in words.items() if word not in ("", variant)}
        if len(words) > MAX_SPELLINGS:
            raise _error(sheet, None, f"a corpus can have {MAX_SPELLINGS:,} variants at most. Leave out rare ones.")
        for (variant, _), row in listed.items():
            if circle := _circle(variant, words):
                raise _error(sheet, row, f"the spellings {' → '.join(circle)} go in a circle. Remove one of the rows.")
        self._save_spellings(words, standards)

    def add_lemmas(self, sheet: Any, encoding: str) -> None:
        """Give each row's `word` its `lemma`, where it has the tag `pos`. An empty lemma ends the correction."""
        listed = self._by_word(sheet, list(_rows(sheet, encoding, ("word", "form"), "lemma")), "lemmas")
        lemmas = self._stored_lemmas() | {key: row.value for key, row in listed.items()}
        self._save("lemma_corrections", [(*key, lemma) for key, lemma in lemmas.items() if lemma])

    def fold_again(self) -> None:
        """Make the stored sheets follow the corpus's present rule for turning forms into words."""
        if stored := self._stored_standards():
            variants, words = self._folded([*stored]), self._folded([*stored.values()])
            pairs = {variant: word for variant, word in zip(variants, words, strict=True) if variant != word}
            pairs = {variant: word for variant, word in pairs.items() if not _circle(variant, pairs)}
            self._save_spellings(pairs, dict(zip(variants, stored.values(), strict=True)))
        if lemmas := self._stored_lemmas():
            keys = zip(self._folded([word for word, _ in lemmas]), (pos for _, pos in lemmas), strict=True)
            refolded = dict(zip(keys, lemmas.values(), strict=True))
            self._save("lemma_corrections", [(*key, lemma) for key, lemma in refolded.items()])

    def _by_word(self, sheet: Any, rows: list[_Row], what: str) -> dict[tuple[str, str | None], _Row]:
        """The rows by their word and tag. Two rows for one word must agree, in all but letter case."""
        words, values = self._folded([row.typed for row in rows]), self._folded([row.value for row in rows])
        first: dict[tuple[str, str | None], tuple[_Row, str]] = {}
        for row, word, value in zip(rows, words, values, strict=True):
            earlier, earlier_value = first.setdefault((word, row.pos), (row, value))
            if value != earlier_value:
                cause = f"{row.typed} has two {what}: {row.value!r} here and {earlier.value!r} in line {earlier.line}."
                raise _error(sheet, row, f"{cause} Keep one.")
        return {key: row for key, (row, _) in first.items()}

    def _save_spellings(self, words: dict[str, str], standards: dict[str, str]) -> None:
        """Save each variant with the end of its chain, so that no standard spelling is itself a variant."""
        rows = []
        for variant in words:
            last = variant
            while words[last] in words:
                last = words[last]
            rows.append((variant, standards[last], words[last]))
        self._save("spellings", rows)

    def _save(self, table: str, rows: Sequence[tuple[str | None, ...]]) -> None:
        names = [*CORPUS_TABLES[table]]
        columns = {name: pa.array([row[at] for row in rows], pa.string()) for at, name in enumerate(names)}
        self.corpus.files[table] = [self.transaction.save(table, pa.table(columns).sort_by(names[0]))] if rows else []
        self.transaction.refresh()

    def _stored_standards(self) -> dict[str, str]:
        return {row["variant"]: row["standard"] for row in self._stored("spellings")}

    def _stored_lemmas(self) -> dict[tuple[str, str | None], str]:
        return {(row["word"], row["pos"]): row["lemma"] for row in self._stored("lemma_corrections")}

    def _stored(self, table: str) -> list[dict[str, Any]]:
        paths = self.transaction.paths(self.corpus, table)
        return [row for path in paths for row in pq.ParquetFile(path).read().to_pylist()]

    def _folded(self, texts: list[str]) -> list[str]:
        self.transaction.put("texts", pa.table({"text": pa.array(texts, pa.string())}))
        return self.transaction.table("ingest/corrections/folded", folding=self.corpus.info["folding"])[0].to_pylist()


def _rows(sheet: Any, encoding: str, word_columns: tuple[str, ...], value_column: str) -> Iterator[_Row]:
    """Read a sheet whose words are in the first of `word_columns` that it has."""
    is_empty = True
    for line, cells in read_csv_rows(sheet, [value_column], encoding):
        column = next((name for name in word_columns if name in cells), None)
        if column is None:
            raise _error(sheet, None, f"there is no column named {word_columns[0]}. Its columns: {', '.join(cells)}.")
        pos = cells.get("pos", "").strip().upper() if value_column == "lemma" else ""
        row = _Row(line, cells[column].strip(), cells[value_column].strip(), pos or None)
        if row.typed:
            is_empty = False
            yield row
        elif row.value:
            raise _error(sheet, row, f"the {value_column} {row.value} has no {column}. Fill it in, or remove the row.")
    if is_empty:
        raise _error(sheet, None, f"it lists no words. It needs rows under {word_columns[0]} and {value_column}.")


def _circle(variant: str, words: dict[str, str]) -> list[str]:
    """The chain of standard spellings from this variant, if it has no end. Otherwise it is empty."""
    chain = {variant: None}
    while variant in words:
        if (variant := words[variant]) in chain:
            return [*chain, variant]
        chain[variant] = None
    return []


def _error(sheet: Any, row: _Row | None, cause: str) -> InputError:
    return InputError(
        os.fspath(sheet) if isinstance(sheet, str | os.PathLike) else "<dataframe>", row and row.line, cause
    )
