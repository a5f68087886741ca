"""Versions of the user's entries: as a file has them, and as each export wrote them.

Each export is remembered in a cache, so that an edit in the file can be told from one in the database.
"""

import json
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow as pa

from corpusdb.dictionary.model import Example
from corpusdb.dictionary.reading import Reading, read_dictionary
from corpusdb.dictionary.rows import Row
from corpusdb.hashing import number_for
from corpusdb.senses.entries import saved_words
from corpusdb.store.directory import Store
from corpusdb.store.saved_vectors import load_cached, save_cached
from corpusdb.store.scope import Scope

# The fields of each of a word's senses by its id, in order. Those of the whole entry are under WHOLE_ENTRY.
Version: TypeAlias = dict[str, dict[str, Any]]
WHOLE_ENTRY = ""


@dataclass(frozen=True)
class Returned:
    """A file that is read as the user's own entries.

    versions: by target, for the words that have saved senses.
    strangers: the file's other words.
    """

    reading: Reading
    versions: dict[str, Version]
    strangers: list[str]

    @classmethod
    def read(cls, scope: Scope, path: Path, encoding: str = "utf-8") -> "Returned":
        targets = saved_words(scope.manifest, scope.corpus)
        with tempfile.TemporaryDirectory(dir=scope.scratch) as folder:
            reading = read_dictionary(scope, path, Path(folder) / "senses.parquet", None, encoding)
            scope.make("dictionary/returning/returned", rows=reading.rows, corpus=scope.corpus, targets=targets)
        rows = scope.query("FROM returned WHERE target IS NOT NULL ORDER BY target, main_entry IS NOT NULL, place")
        others = scope.query("SELECT DISTINCT word FROM returned WHERE target IS NULL ORDER BY word")
        by_target = groupby(rows.to_pylist(), itemgetter("target"))
        return cls(reading, {target: version_of(rows) for target, rows in by_target}, others[0].to_pylist())


def version_of(rows: Iterable[Row]) -> Version:
    """One word's rows of `rows.SCHEMA` as a version. A sense with no id gets one that no saved sense has."""
    version: Version = {WHOLE_ENTRY: {"status": None, "note": None}}
    ids: dict[int | None, str] = {}
    for row in rows:
        if not row["main_entry"]:
            # A sheet repeats these in every row, and a person may change only one.
            for field, text in dict(row["entry_details"]).items():
                if field in version[WHOLE_ENTRY] and text not in (texts := version[WHOLE_ENTRY][field] or []):
                    version[WHOLE_ENTRY][field] = [*texts, text]
        if row["is_sense"]:
            ids[row["place"]] = id = row["sense"] or f"\n{row['place']}"
            version[id] = {
                **{field: row[field] for field in ("name", "definition", "note", "pos")},
                "usage": ", ".join(row["labels"]) or None,
                "parent": row["parent"] or ids.get(row["parent_place"]),
                "examples": {each["text"]: Example(**each).citation for each in row["examples"]},
                "phrase": row["word"] if row["main_entry"] else None,
                **{field: row[field] for field in ("synonyms", "translations", "patterns", "collocates")},
            }
    return version


def remember_export(store: Store, corpus: str, path: Path) -> None:
    """Cache the entries of a file that was just written, as its format gives them back."""
    with store.unconfined.read() as session:
        scope = Scope(session, corpus)
        file = Returned.read(scope, path)
        earlier = exported_versions(scope, file)
        rows = [
            {"hash": number_for(target), "target": target, "time": time.time(), "version": json.dumps(version)}
            for target, version in file.versions.items()
            if [*version.items()] not in ([*each.items()] for each in earlier[target][:1])
        ]
        if rows:
            save_cached(store, session, corpus, _cache_name(file), pa.Table.from_pylist(rows), by="hash")


def exported_versions(scope: Scope, file: Returned) -> dict[str, list[Version]]:
    """The versions of each of a file's words that have been exported in its format, from the latest."""
    found: dict[str, list[Version]] = {target: [] for target in file.versions}
    rows = load_cached(scope, scope.corpus, _cache_name(file), pa.array(map(number_for, found), pa.int64()), by="hash")
    for row in rows.sort_by([("time", "descending")]).to_pylist() if rows else []:
        found[row["target"]].append(json.loads(row["version"]))
    return found


def _cache_name(file: Returned) -> str:
    return f"entries exported as {file.reading.format}"
