"""Give documents metadata: from a sheet, from the names of their files, or from SQL. Only `documents` is rewritten.

Each change is recorded as a rule of the corpus, and applied to the documents that are added or changed later.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from corpusdb.errors import CorpusdbError
from corpusdb.ingest import sheets
from corpusdb.ingest.pairing import NONE, group_numbers, taken
from corpusdb.ingest.sheets import Sheet
from corpusdb.ingest.writing import save_table
from corpusdb.progress import log, progress
from corpusdb.readers import ColumnTypes
from corpusdb.readers.columns import DOCUMENT_COLUMNS, free_names
from corpusdb.readers.notes import listed
from corpusdb.store.entries import Entry, File
from corpusdb.store.schema.corpora import CorpusInfo
from corpusdb.store.scope import Scope
from corpusdb.store.transaction import Transaction
from corpusdb.store.views import column_types, shown_names

# A rule has its `kind` and the `columns` that it writes. A "sheet" also has its `key` column and the `sha256` of its
# copy, a "from_name" its `pattern`, and a "set" its `sql`. "unknown" stands for changes made before format 3.
Rule = dict[str, Any]
_OWN_COLUMNS = ("corpus", "document", "source", "name", "start", "tokens")


@dataclass(frozen=True)
class MetadataChange:
    """Metadata to add to documents, applied in the order of the fields. Only `settings` can erase a value."""

    sheet: Sheet | None = None
    from_name: str | None = None
    settings: Mapping[str, str] = field(default_factory=dict)
    date_order: str | None = None


def parse_settings(given: str | Sequence[str] | Mapping[str, str] | None) -> dict[str, str]:
    """Parse the NAME=SQL arguments of --set into a mapping from column name to SQL expression."""
    if isinstance(given, Mapping):
        return dict(given)
    pairs = [each.partition("=") for each in ([given] if isinstance(given, str) else given or [])]
    for name, sign, sql in pairs:
        if not (name.strip() and sql.strip()):
            raise CorpusdbError(f'--set takes NAME=SQL, such as "decade=year // 10 * 10", not {name + sign + sql!r}.')
    return {name.strip(): sql for name, _, sql in pairs}


def rules_of(corpus: Entry[CorpusInfo]) -> list[Rule]:
    """A corpus's recorded metadata changes, in order. An old corpus with no record gets one "unknown" rule."""
    columns = list(column_types(corpus.files.get("documents", [])))
    return corpus.info.get("metadata_rules", [{"kind": "unknown", "columns": columns}] if columns else [])


def columns_of(rules: Sequence[Rule], *kinds: str) -> set[str]:
    """The lower-case names of the columns that metadata rules of these kinds write."""
    return {name.lower() for rule in rules if rule["kind"] in kinds for name in rule["columns"]}


def change_metadata(
    transaction: Transaction, corpus: str | None, change: MetadataChange, is_new: np.ndarray | None = None
) -> tuple[Scope, pa.Table]:
    """Change the documents' metadata, and record that as a rule. Returns the corpus and its updated documents.

    is_new: the documents ingested with the sheet. They win when a row names an older document too.
    """
    transaction.refresh()
    scope = Scope(transaction, corpus)
    entry, documents = transaction.manifest.corpora[scope.corpus], _Documents(scope)
    made: list[Rule] = []
    if sheet := change.sheet:
        key, rows = sheets.join(scope, documents.table, sheet, documents.is_open if is_new is None else is_new)
        log.info("Matched %s documents to rows by the column %s.", f"{(rows != NONE).sum():,}", key)
        keys = sheet.rows[key]
        _warn_of(
            keys.filter(~pc.is_in(keys, keys.take(rows[rows != NONE])).to_numpy()),
            f"Rows of {sheet.name} that match no document",
        )
        _warn_of(documents.names.filter(rows == NONE), f"Documents that have no row in {sheet.name}")
        digest = _keep_sheet(transaction, entry, sheet.rows).sha256
        earlier = [rule["sha256"] for rule in rules_of(entry) if rule["kind"] == "sheet" and rule["name"] == sheet.name]
        # Running the same `ingest` again must not undo the corrections that were made since.
        if is_repeated := is_new is not None and earlier[-1:] == [digest]:
            rows = np.where(is_new, rows, NONE)
        columns = documents.fill(taken(sheets.values_of(sheet.rows, key), rows), change.date_order)
        if not is_repeated:
            made.append({"kind": "sheet", "columns": columns, "key": key, "sha256": digest, "name": sheet.name})
    if change.from_name is not None:
        columns = documents.fill(_from_name(documents, change.from_name), change.date_order)
        made.append({"kind": "from_name", "columns": columns, "pattern": change.from_name})
    for name, expression in change.settings.items():
        if name.lower() in DOCUMENT_COLUMNS:
            raise CorpusdbError(f"--set cannot change {name}, which is corpusdb's own column. Choose another name.")
        documents.set(name, _evaluated(scope, documents.table, name, expression), change.date_order)
        made.append({"kind": "set", "columns": [name], "sql": expression})
    made, rules = [rule | {"date_order": change.date_order} for rule in made], rules_of(entry)
    if change.settings or rules[-len(made) :] != made:
        entry.info["metadata_rules"] = rules + made
    if documents.changed:
        transaction.manifest.replace_files(scope.corpus, {"documents": _saved(transaction, entry, documents, 0)})
    return scope, documents.table


def apply_rules(
    transaction: Transaction,
    corpus: str,
    is_new: np.ndarray,
    first_shard: int,
    inherited: Mapping[str, pa.ChunkedArray],
    is_same: np.ndarray,
) -> None:
    """Replay a corpus's metadata rules on newly read documents, which all lie in shards from `first_shard` on.

    inherited: the metadata of the documents' earlier versions. It fills the gaps that files and rules leave.
    is_same:   the documents of unchanged files. Where their earlier value differs, the user has corrected it.
    """
    entry = transaction.manifest.corpora[corpus]
    if not (rules := rules_of(entry)):
        return
    transaction.refresh()
    scope = Scope(transaction, corpus)
    documents = _Documents(scope, is_new)
    # A --set may need a value from a sheet that was given after it, with a later batch of texts.
    late_sheets = [rule for rule in dropwhile(lambda rule: rule["kind"] != "set", rules) if rule["kind"] == "sheet"]
    has_row = np.zeros(len(is_new), bool)
    for rule in [*late_sheets, *rules]:
        try:
            if rule["kind"] == "unknown":
                documents.inherit(inherited, columns_of([rule], "unknown"), is_same)
            elif rule["kind"] == "sheet":
                values, rows = _from_kept_sheet(scope, entry, documents, rule)
                documents.fill(taken(values, rows), rule["date_order"])
                has_row |= rows != NONE
            elif rule["kind"] == "from_name":
                documents.fill(_from_name(documents, rule["pattern"]), rule["date_order"])
            else:
                name = rule["columns"][0]
                documents.set(name, _evaluated(scope, documents.table, name, rule["sql"]), rule["date_order"])
        except CorpusdbError as error:
            log.warning("The new documents have no %s: %s", ", ".join(rule["columns"]), str(error).splitlines()[0])
    if names := sorted({rule["name"] for rule in rules if rule["kind"] == "sheet"}):
        _warn_of(
            documents.names.filter(is_new & ~has_row), f"New documents with no row of their own in {listed(names, 3)}"
        )
    documents.inherit(inherited, columns_of(rules, "sheet") - columns_of(rules, "set"))
    if documents.changed:
        entry.files["documents"] = _saved(transaction, entry, documents, first_shard)


def describe(scope: Scope, documents: pa.Table | None = None) -> pa.Table:
    """Summarise each column of metadata: its type, how many documents have it, distinct values and range."""
    documents = scope.table("ingest/metadata/documents") if documents is None else documents
    names = [name for name in documents.column_names if name not in _OWN_COLUMNS]
    described = []
    for name in names or ["name"]:
        scope.put("one_column", pa.table({"value": documents[name]}))
        described.append(scope.table("ingest/metadata/described", name=name))
    return pa.concat_tables(described).slice(0, len(names))


class _Documents:
    """A corpus's table of documents while its metadata is edited. Only the rows marked `is_open` can change."""

    def __init__(self, scope: Scope, is_open: np.ndarray | None = None) -> None:
        self.table, self.changed = scope.table("ingest/metadata/documents"), set[str]()
        self.is_open = np.ones(len(self.table), bool) if is_open is None else is_open
        self.is_first_time = is_open is None  # a rule that is applied again gives no warnings

    @property
    def names(self) -> pa.ChunkedArray:
        return pc.coalesce(self.table["name"], self.table["source"])

    def fill(self, new: pa.Table, date_order: str | None) -> list[str]:
        """Parse and store columns of strings. An empty cell keeps the old value. Returns the stored names."""
        names = free_names(new.column_names, DOCUMENT_COLUMNS)
        for given, name in zip(new.column_names, names, strict=True):
            old, written = self._column(name), pc.utf8_trim_whitespace(new[given])
            stored = {} if old.type == pa.string() else {name.lower(): old.type}
            values = ColumnTypes(date_order, stored).convert(pa.table({name: written}))[0]
            if self.is_first_time:
                if name != given:
                    log.warning("The column %r is stored as %s, as corpusdb uses its name.", given, name)
                if changed := pc.sum(pc.not_equal(values.cast(pa.string()), old.cast(pa.string()))).as_py():
                    log.warning(
                        "%s had another value in %s of the documents. `undo` brings it back.", name, f"{changed:,}"
                    )
            is_given = self.is_open & values.is_valid().to_numpy()
            # Beside older text, 1.50 must not become 1.5.
            is_text = old.type == pa.string() and old.is_valid().to_numpy()[~is_given].any()
            self._put(name, written if is_text else values, is_given, keeps_decimals=True)
        return names

    def set(self, name: str, values: pa.ChunkedArray, date_order: str | None) -> None:
        """Overwrite a column with these values, including the missing ones."""
        self._put(name, ColumnTypes(date_order).convert(pa.table({name: values}))[0], self.is_open)

    def inherit(
        self, inherited: Mapping[str, pa.ChunkedArray], columns: Collection[str], overrides: np.ndarray | bool = False
    ) -> None:
        """Restore earlier values of these columns, for files that now give none and for rows in `overrides`."""
        sources = group_numbers(self.table.select(["source"]))
        for name, values in inherited.items():
            if name.lower() in columns:
                has_own = np.bincount(sources, self.is_open & self._column(name).is_valid().to_numpy()) > 0
                self._put(name, values, self.is_open & (~has_own[sources] | overrides) & values.is_valid().to_numpy())

    def _spelling(self, name: str) -> str:
        return next((known for known in self.table.column_names if known.lower() == name.lower()), name)

    def _column(self, name: str) -> pa.ChunkedArray:
        name = self._spelling(name)
        return self.table[name] if name in self.table.column_names else pa.chunked_array([pa.nulls(len(self.table))])

    def _put(self, name: str, new: pa.ChunkedArray, rows: np.ndarray, *, keeps_decimals: bool = False) -> None:
        """Set a column in some rows, and drop it if it then has no values."""
        if not rows.any():
            return
        name, old = self._spelling(name), self._column(name)
        if old.is_valid().to_numpy()[~rows].any() or (keeps_decimals and pa.types.is_floating(old.type)):
            kind = _common_type(new.type, old.type)
            new = pc.if_else(rows, new.cast(kind, safe=False), old.cast(kind, safe=False))
        elif new.type != pa.null():
            new = pc.if_else(rows, new, None)
        if name in self.table.column_names:
            self.table = self.table.drop_columns(name)
        if new.null_count < len(new):
            self.table = self.table.append_column(name, new)
        self.changed.add(name)


def _common_type(new: pa.DataType, old: pa.DataType) -> pa.DataType:
    """A column type that holds values of both types. Text is the fallback, as it loses nothing."""
    if new in (old, pa.null()):
        return old
    if all(map(pa.types.is_integer, (new, old))):
        return pa.int64()
    if all(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind) for kind in (new, old)):
        return pa.float64()
    return pa.timestamp("us") if {new, old} == {pa.date32(), pa.timestamp("us")} else pa.string()


def _keep_sheet(transaction: Transaction, corpus: Entry[CorpusInfo], rows: pa.Table) -> File:
    """Store a copy of a metadata sheet with the corpus, unless an identical copy is there already."""
    pq.write_table(rows, path := transaction.new_path("sheets"))
    file, files = transaction.register_file(path), corpus.files.setdefault("sheets", [])
    if all(each.sha256 != file.sha256 for each in files):
        files.append(file)
    return file


def _from_kept_sheet(
    scope: Scope, corpus: Entry[CorpusInfo], documents: "_Documents", rule: Rule
) -> tuple[pa.Table, np.ndarray]:
    """Load a rule's stored sheet. Returns its metadata and each document's row in it, ignoring ambiguous rows."""
    sheet = pq.read_table(
        scope.root / next(file.path for file in corpus.files["sheets"] if file.sha256 == rule["sha256"])
    )
    pairs = sheets.pair_rows(scope, documents.table, sheet.select([rule["key"]]), np.ones(len(documents.table), bool))
    rows = sheets.rows_of(pairs.filter(pc.invert(pairs["is_ambiguous"])), len(documents.table))
    return sheets.values_of(sheet, rule["key"]), rows


def _from_name(documents: "_Documents", pattern: str) -> pa.Table:
    """Extract a column per named group of `pattern` from file names, or else paths, or else document names."""
    try:
        regex = re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", pattern))
    except re.error as error:
        raise CorpusdbError(f"--from-name is not a regular expression: {error}.") from error
    if not regex.groupindex:
        raise CorpusdbError(r"--from-name needs a named group for each column, such as (?P<year>\d{4}).")
    paths = pc.replace_substring(documents.table["source"], "\\", "/")
    file_names = pc.replace_substring_regex(paths, ".*/", "")
    for texts in (file_names, paths, documents.table["name"].fill_null("")):
        encoded = texts.combine_chunks().dictionary_encode()
        found = [regex.search(text) for text in encoded.dictionary.to_pylist()]
        if any(found):
            is_unmatched = np.array([not match for match in found])[encoded.indices.to_numpy()]
            _warn_of(texts.filter(is_unmatched & documents.is_open).unique(), "Names that --from-name does not match")
            groups = {
                name: pa.array([match and match[name] for match in found], pa.string()) for name in regex.groupindex
            }
            return pa.table(groups).take(encoded.indices)
    raise CorpusdbError(f"--from-name matches no file's name, such as {file_names[0]}.")


def _evaluated(scope: Scope, documents: pa.Table, name: str, expression: str) -> pa.ChunkedArray:
    scope.put("edited_documents", documents)
    try:
        values = scope.query(
            f"SELECT {duckdb.SQLExpression(expression)} AS value FROM "
            "(SELECT *, parse_filename(parse_dirpath(source)) AS folder FROM edited_documents) ORDER BY document"
        )[0]
    except (duckdb.Error, CorpusdbError) as error:
        raise CorpusdbError(
            f"--set {name}={expression} failed: {str(error).splitlines()[0]}\nWrite SQL, with text in single quotes. "
            f"The columns are: {', '.join(documents.column_names)}, folder."
        ) from error
    if len(values) != len(documents) or pa.types.is_nested(values.type):
        raise CorpusdbError(f"--set {name}={expression} must give one number, date or text for each document.")
    if pa.types.is_integer(values.type) or pa.types.is_decimal(values.type):
        values = values.cast(pa.float64() if getattr(values.type, "scale", 0) else pa.int64())
    return values


def _saved(transaction: Transaction, corpus: Entry[CorpusInfo], documents: _Documents, first_shard: int) -> list[File]:
    """Write the changed metadata to the shards from `first_shard` on. Returns all the `documents` files."""
    files, first = list(corpus.files["documents"]), 0
    shown, changed = shown_names(files, "documents"), {name.lower() for name in documents.changed}
    with progress("Saving metadata", len(files)) as advance:
        for shard, file in enumerate(files):
            rows = pq.ParquetFile(transaction.root / file.path).read()
            if shard >= first_shard:
                rows = rows.drop_columns([name for name in file.columns if shown[name.lower()].lower() in changed])
                for name in filter(documents.changed.__contains__, documents.table.column_names):
                    rows = rows.append_column(name, documents.table[name].slice(first, len(rows)))
                files[shard] = save_table(transaction, "documents", rows)
            first += len(rows)
            advance(1)
    return files


def _warn_of(names: pa.Array | pa.ChunkedArray, what: str) -> None:
    if len(names):
        shown = ", ".join(str(name or "(empty)") for name in names[:5].to_pylist())
        log.warning("%s: %s (%s%s).", what, f"{len(names):,}", shown, ", ..." if len(names) > 5 else "")
