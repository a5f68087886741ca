"""The SQL that turns a manifest into views: `stored_*` over the files, then the views and macros in sql/."""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from corpusdb import store
from corpusdb.store.catalog import unbound
from corpusdb.store.entries import Entry, File
from corpusdb.store.manifest import Manifest
from corpusdb.store.schema.corpora import CORPUS_TABLES
from corpusdb.store.schema.dictionaries import DICTIONARY_TABLES
from corpusdb.store.schema.senses import LABEL_TABLES, SENSE_TABLES
from corpusdb.store.schema.spaces import SPACE_TABLES
from corpusdb.store.sql import SQL_FOLDER, exact_paths, identifier, literal, statements

# For each section of the manifest: the column that names an entry, unless its rows say so themselves, and its tables'
# fixed columns.
SCHEMA: dict[str, tuple[str | None, dict[str, dict[str, str]]]] = {
    "corpora": ("corpus", CORPUS_TABLES),
    "spaces": ("space", SPACE_TABLES),
    "labels": (None, LABEL_TABLES),
    "senses": (None, SENSE_TABLES),
    "dictionaries": ("dictionary", DICTIONARY_TABLES),
    "results": (
        "experiment",
        {"results": dict(target="VARCHAR", task="VARCHAR", settings="VARCHAR", measure="VARCHAR", score="DOUBLE")},
    ),
}


# Column names that the views add to each table. A user's column of the same name gains a `_`.
RESERVED = {"documents": ("sentence", "folder"), "sentences": ("folder",)}


def definitions(root: Path, manifest: Manifest) -> list[str]:
    """The statements that create the public views and macros. Each comes after those that it uses."""
    stored = [
        f"CREATE OR REPLACE VIEW stored_{table} AS\n{_stored_rows(root, manifest.sections[section], section, table)}"
        for section in SCHEMA
        for table in SCHEMA[section][1]
    ]
    files = [path for folder in ("views", "macros") for path in sorted((SQL_FOLDER / folder).glob("*.sql"))]
    written = [statement for path in files for statement in statements(f"{path.parent.name}/{path.stem}")]
    macros = [_corpus_folding(manifest), _standard_word(root, manifest), _usual_letter()]
    return [*stored, _stored_spaces(manifest), *macros, *written]


def own_metadata(root: Path, manifest: Manifest, corpus: str) -> str:
    """SQL that limits a connection's documents and sentences to one corpus, with only its metadata columns."""
    entries = {corpus: manifest.corpora[corpus]}
    return "\n".join(
        _own_view(table, _stored_rows(root, entries, "corpora", table)) for table in ("documents", "sentences")
    )


def own_labels(root: Path, manifest: Manifest, corpus: str, target: str) -> str:
    """SQL that limits a connection's labels and senses to the files that can hold one target's."""
    views = []
    for table in ("labels", "senses"):
        own = {
            key: entry
            for key, entry in manifest.sections[table].items()
            if entry.info["corpus"] == corpus and entry.info.get("target", target) == target
        }
        views.append(_own_view(table, _stored_rows(root, own, table, table)))
    return "\n".join(views)


def column_types(files: Iterable[File]) -> dict[str, set[str]]:
    """The SQL types that these files give each of the users' columns, by its name in lower case."""
    types: dict[str, set[str]] = defaultdict(set)
    for file in files:
        for column, kind in file.columns.items():
            types[column.lower()] |= {kind} - {'"NULL"'}  # a column that is empty in a file has no type there
    return types


def common_type(types: set[str]) -> str | None:
    """The type in which a view shows a column whose files have these types. If they clash, it is text."""
    return "DOUBLE" if types == {"BIGINT", "DOUBLE"} else "VARCHAR" if len(types) > 1 else next(iter(types), None)


def shown_names(files: Iterable[File], table: str) -> dict[str, str]:
    """What the views call each of the users' columns in these files, by its name in lower case."""
    names = {column.lower(): column for file in files for column in file.columns}
    for name in names.keys() & RESERVED.get(table, ()):
        while names[name].lower() in names:
            names[name] += "_"
    return names


def selections(root: Path, files: Iterable[File], types: dict[str, set[str]]) -> Iterator[tuple[str, list[str]]]:
    """Group files that have the same columns. Yield a query that reads each group, and the names of its columns.

    Each column is cast to the common type that `types` gives it.
    """
    alike: dict[tuple[tuple[str, str], ...], list[Path]] = defaultdict(list)
    for file in files:
        alike[tuple(file.columns.items())].append(root.absolute() / file.path)
    for columns, paths in alike.items():
        common = {name: common_type(types[name.lower()]) or kind for name, kind in columns}
        # A bare name could be taken for the parameter of a macro that reads the view.
        casts = [f"file.{identifier(c)}::{common[c]} AS {identifier(c)}" for c, kind in columns if common[c] != kind]
        star = f"* REPLACE ({', '.join(casts)})" if casts else "*"
        query = f"SELECT {star} FROM read_parquet({literal(exact_paths(paths))}, hive_partitioning = false) AS file"
        yield query, [name.lower() for name in common]


def _own_view(table: str, rows: str) -> str:
    return unbound(f"CREATE OR REPLACE TEMP VIEW stored_{table} AS\n{rows};")


def _stored_rows(root: Path, entries: Mapping[str, Entry[Any]], section: str, table: str) -> str:
    owner, tables = SCHEMA[section]
    every_file = [file for entry in entries.values() for file in entry.files.get(table, [])]
    if owner is None:  # one scan for all, as a dictionary has thousands of files, and a union cannot nest so deep
        paths = literal(exact_paths(root.absolute() / file.path for file in every_file))
        rows = f"SELECT * FROM read_parquet({paths}, union_by_name = true, hive_partitioning = false)"
        return "\nUNION ALL BY NAME\n".join([_no_rows(tables[table]), *[rows] * bool(every_file)])
    types, shown = column_types(every_file), shown_names(every_file, table)
    branches = [_no_rows({owner: "VARCHAR", **tables[table]})]
    for name, entry in entries.items():
        for query, columns in selections(root, entry.files.get(table, []), types):
            renames = ", ".join(f"{name} AS {shown[name]}" for name in RESERVED.get(table, ()) if name in columns)
            star = f"* RENAME ({renames})" if renames else "*"
            branches.append(f"SELECT {literal(name)} AS {owner}, {star} FROM ({query})")
    return "\nUNION ALL BY NAME\n".join(branches)


def _stored_spaces(manifest: Manifest) -> str:
    branches = [_no_rows({"space": "VARCHAR", "info": "JSON", "is_stale": "BOOLEAN"})]
    for name, space in manifest.spaces.items():
        branches.append(f"SELECT {literal(name)}, {literal(json.dumps(space.info))}::JSON, {manifest.is_stale(name)}")
    return "CREATE OR REPLACE VIEW stored_spaces AS\n" + "\nUNION ALL\n".join(branches)


def _corpus_folding(manifest: Manifest) -> str:
    """A macro that gives a corpus's rule for turning forms into words. With no corpus, it gives the first one's."""
    rules = {name: corpus.info.get("folding", "simple") for name, corpus in manifest.corpora.items()}
    first = literal(next(iter(rules.values()), "unicode"))
    cases = "".join(f"WHEN {literal(name)} THEN {literal(rule)} " for name, rule in rules.items())
    return f"CREATE OR REPLACE MACRO corpus_folding(name) AS {f'CASE name {cases}ELSE {first} END' if cases else first}"


def _standard_word(root: Path, manifest: Manifest) -> str:
    """A macro that replaces the accepted variants in a word or phrase. With no corpus, it uses the first one's.

    The variants are part of its text, because a macro with a subquery could not be used in every expression.
    """
    cases = "".join(
        f"WHEN {literal(name)} THEN {store.spellings.variant_map(root / file.path)}[part] "
        for name, corpus in manifest.corpora.items()
        for file in corpus.files.get("spellings", [])
    )
    body = "text"
    if cases:
        standard = f"coalesce(CASE coalesce(in_corpus, {literal(next(iter(manifest.corpora)))}) {cases}END, part)"
        body = f"array_to_string(list_transform(string_split(text, ' '), lambda part: {standard}), ' ')"
    return f"CREATE OR REPLACE MACRO standard_word(text, in_corpus) AS {body}"


@cache
def _usual_letter() -> str:
    """A macro that gives the usual letters for a character that is only another shape of them, by Unicode's NFKC."""
    blocks = [(0x132, 0x133), (0x13F, 0x140), (0x1C4, 0x1CC), (0xFB00, 0xFFDC), (0x1D400, 0x1D7FF)]
    shapes = (chr(code) for first, last in blocks for code in range(first, last + 1))
    usual = {shape: unicodedata.normalize("NFKC", shape) for shape in shapes if shape.isalnum()}
    usual = {shape: letters for shape, letters in usual.items() if letters != shape and " " not in letters}
    found = f"string_split({literal(' '.join(usual.values()))}, ' ')[instr({literal(''.join(usual))}, letter)]"
    return f"CREATE OR REPLACE MACRO usual_letter(letter) AS coalesce({found}, letter)"


def _no_rows(columns: dict[str, str]) -> str:
    return (
        "SELECT " + ", ".join(f"NULL::{kind} AS {identifier(name)}" for name, kind in columns.items()) + " WHERE false"
    )
