"""From the user's files and data frames to a corpus, within a memory budget."""

import os
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from corpusdb import readers
from corpusdb.errors import CorpusdbError, InputError
from corpusdb.ingest import metadata
from corpusdb.ingest.comparison import Comparison
from corpusdb.ingest.doubts import Doubts
from corpusdb.ingest.rewriting import rewrite
from corpusdb.ingest.rules import Preparation, is_verbatim, settle_rules
from corpusdb.ingest.sheets import Sheet
from corpusdb.ingest.sources import Sources
from corpusdb.ingest.stored import StoredCorpus
from corpusdb.ingest.tokenise import TokenError, Tokeniser
from corpusdb.ingest.writing import append_batches
from corpusdb.languages import is_same_language, language_code
from corpusdb.progress import log, progress
from corpusdb.readers import ReadOptions
from corpusdb.readers.batch import Batch
from corpusdb.readers.files import is_on_disk
from corpusdb.readers.notes import Notes
from corpusdb.readers.options import MAX_DOCUMENT_LIMIT, MIN_DOCUMENT_LIMIT
from corpusdb.readers.source import source_name
from corpusdb.readers.spool import Spool
from corpusdb.store.directory import Store
from corpusdb.store.entries import Entry
from corpusdb.store.manifest import check_name
from corpusdb.store.schema.corpora import CorpusInfo
from corpusdb.store.scope import Scope
from corpusdb.store.transaction import Transaction
from corpusdb.table import Table
from corpusdb.threads import cores
from corpusdb.workers import Workers

# A batch of text takes many times its size while it is tokenised and indexed, and several are under way at once.
MEMORY_PER_BATCH_BYTE = 125
MEMORY_PER_DOCUMENT_BYTE = 15
MEMORY_PER_WORKER = 1_000_000_000


@dataclass(frozen=True)
class IngestOptions:
    """How to read and tokenise, which spaCy model to parse with, and on which cluster."""

    reading: ReadOptions
    tokeniser: Tokeniser
    parse: str | None = None
    cluster: str | None = None
    replace: bool = False
    sheet: Sheet | None = None
    unique: bool = False


def workers_for(transaction: Transaction, memory: int, cluster: str | None) -> Workers:
    return Workers(max(1, min(cores(), memory // MEMORY_PER_WORKER)), cluster, transaction.scratch)


def ingest_inputs(store: Store, name: str, inputs: Sequence[Any], options: IngestOptions) -> Table:
    """Add texts to a corpus, and return how many documents, tokens and instances were added.

    inputs: each is a path, a list of paths or a data frame.
    Files that cannot be read are left out, and named in an InputError once the others have been saved.
    """
    check_name(name, "corpus")
    sheet_paths = [options.sheet.path] if options.sheet and options.sheet.path else []
    files, frames = _files_and_frames(inputs, [store.root, *sheet_paths])
    memory, rejected = store.options.memory, list[InputError]()
    # DuckDB gets half of the memory, and the text on its way through the other half.
    store = replace(store, options=replace(store.options, memory=memory // 2))
    while True:
        try:
            with store.write(create=True) as transaction:
                run = _Run(transaction, name, options, memory, rejected)
                result = run.ingest(files, frames)
            break
        except TokenError as error:  # found only once other files share its batch, so start again without its file
            if not all(map(Path.is_file, files)) or not run.sources.file_of(error.source):
                raise
            rejected.append(error)
    if run.notes.failures:
        added = f"The other files were read, and added documents: {result['documents'][0]:,}."
        raise _one_error(run.notes.failures, " ".join([added, *result.notes]))
    return result


class _Run:
    """One attempt at an ingest. `rejected` are the errors of earlier attempts, whose files are now skipped."""

    def __init__(
        self, transaction: Transaction, name: str, options: IngestOptions, memory: int, rejected: list[InputError]
    ) -> None:
        self.transaction, self.name, self.options = transaction, name, options
        self.is_new = name not in transaction.manifest.corpora
        empty = Entry(CorpusInfo(id=uuid.uuid4().hex[:16], documents=0, tokens=0, metadata_rules=[]))
        self.corpus = transaction.manifest.corpora.setdefault(name, empty)
        self.workers = workers_for(transaction, memory, options.cluster)
        self.batch_bytes = min(options.reading.batch_bytes, memory // MEMORY_PER_BATCH_BYTE)
        self.max_document = min(max(memory // MEMORY_PER_DOCUMENT_BYTE, MIN_DOCUMENT_LIMIT), MAX_DOCUMENT_LIMIT)
        self.rejected, self.notes = {error.source for error in rejected}, Notes(list(rejected))

    def ingest(self, files: list[Path], frames: list[Any]) -> Table:
        transaction, options, info = self.transaction, self.options, self.corpus.info
        self.sources = Sources(
            StoredCorpus.of(transaction, self.name), files, options.reading.key, replace=options.replace
        )
        self.notes.has_read = bool(self.sources.skipped)
        files = [file for file in files if source_name(file) in self.sources.given or not is_on_disk(file)]
        size = sum(file.stat().st_size for file in files) if all(map(is_on_disk, files)) and not frames else None
        with progress("Ingesting", size) as advance:
            stated, batches = _stated_language(self._read(files, frames, advance))
            is_afresh = self.is_new or options.replace
            preparation = settle_rules(
                transaction, info, options.tokeniser, options.parse, stated, self.workers, is_afresh=is_afresh
            )
            if options.tokeniser.language is None:
                batches = _checking_language(batches, info)
            doubts = Doubts(info.get("language"), options.unique)
            result = (self._create if self.is_new else self._update)(doubts.watched(batches), preparation)
        doubts.report()
        return result

    def _create(self, batches: Iterator[Batch], preparation: Preparation) -> Table:
        """Stream the batches into a new corpus."""
        transaction, name, info = self.transaction, self.name, self.corpus.info
        batches = map(preparation.annotated, batches) if preparation.parser else batches
        instances = append_batches(transaction, name, batches, preparation.tokeniser, self.workers)
        _require_text(info["documents"])
        owners = self.sources.numbers(StoredCorpus.of(transaction, name).documents["source"])
        self.sources.save(transaction, name, owners, self.notes)
        self._add_sheet(np.ones(len(owners), bool))
        return Table([{"corpus": name, "documents": len(owners), "tokens": info["tokens"], "instances": instances}])

    def _update(self, batches: Iterator[Batch], preparation: Preparation) -> Table:
        """Ingest into an existing corpus: write the new and changed documents, and give them their metadata."""
        transaction, name, sources = self.transaction, self.name, self.sources
        with Spool[Batch](transaction.scratch) as spool:
            comparison = Comparison(transaction, name, sources, preparation, batches, self.notes, spool)
            plan = comparison.plan
            _require_text(plan.is_read.sum() if sources.replace else len(plan.read))
            rewrite(transaction, name, comparison, self.workers, self.batch_bytes)
        if len(comparison.new.facts) or sources.moves or not comparison.is_append:
            sources.save(transaction, name, plan.files, self.notes)
        if plan.is_read.any():
            self._add_metadata(comparison)
        else:
            self._add_sheet(plan.is_read)
        sizes = StoredCorpus.of(transaction, name).documents["tokens"].to_numpy()[comparison.is_added]
        instances = comparison.new.facts["instance"].take(plan.read[comparison.is_added]).drop_null()
        added = {"documents": len(sizes), "tokens": int(sizes.sum()), "instances": len(instances)}
        return Table([{"corpus": name, **added}], comparison.notes())

    def _add_metadata(self, comparison: Comparison) -> None:
        """Give newly read documents metadata from the sheet, the corpus's rules and their earlier versions."""
        plan = comparison.plan
        self.corpus.info["metadata_rules"] = comparison.rules
        self._add_sheet(plan.is_read)
        inherited = comparison.inherited(metadata.columns_of(comparison.rules, "unknown", "sheet"))
        same_files = [file.number for file in self.sources.given.values() if file.has_same_content]
        is_same = np.isin(plan.files, same_files) & (self.options.reading.date_order is None)
        metadata.apply_rules(self.transaction, self.name, plan.is_read, comparison.first_shard, inherited, is_same)

    def _add_sheet(self, is_read: np.ndarray) -> None:
        if self.options.sheet:
            change = metadata.MetadataChange(self.options.sheet, date_order=self.options.reading.date_order)
            metadata.change_metadata(self.transaction, self.name, change, is_read)

    def _read(self, files: list[Path], frames: list[Any], advance: Callable[[int], None]) -> Iterator[Batch]:
        options = replace(self.options.reading, batch_bytes=self.batch_bytes, max_document=self.max_document)
        is_afresh = self.is_new or self.options.replace
        options = replace(options, is_verbatim=is_verbatim(self.corpus.info, self.options.tokeniser, is_afresh))
        if not is_afresh:
            options = _as_before(options, Scope(self.transaction, self.name), self.sources.staying_documents())
        if files:
            yield from readers.read(
                files,
                options,
                advance,
                self.notes,
                lambda name: name not in self.rejected and self.sources.is_wanted(name),
            )
        if self.notes.failures and not (self.notes.has_read or frames):
            raise _one_error(self.notes.failures, "")
        for frame in frames:
            for batch in readers.read_frame(frame, options):
                advance(0)
                yield batch


def _require_text(documents: int) -> None:
    if not documents:
        raise CorpusdbError("There is no text in what was given, so nothing was changed.")


def _one_error(failures: Sequence[InputError], outcome: str) -> InputError:
    """Merge the errors of all failed files into one, which ends with the message `outcome`."""
    first, *others = failures
    return InputError(first.source, first.line, "\n".join(filter(None, [first.cause, *map(str, others), outcome])))


def _files_and_frames(inputs: Sequence[Any], skipped: Sequence[Path]) -> tuple[list[Path], list[Any]]:
    inputs = [each for given in inputs for each in (given if isinstance(given, list | tuple) else [given])]
    if not inputs:
        raise CorpusdbError("Give at least one file or folder to ingest.")
    paths = [Path(each) for each in inputs if isinstance(each, str | os.PathLike)]
    skipped = [path.resolve() for path in skipped]  # the database and the sheet may lie among the texts
    found = readers.find_files(paths) if paths else []
    files = [file for file in found if not any(map(file.resolve().is_relative_to, skipped))]
    return files, [each for each in inputs if not isinstance(each, str | os.PathLike)]


def _as_before(reading: ReadOptions, scope: Scope, staying: pa.Table) -> ReadOptions:
    """Adapt the reading options for an append, so that column types and lexical-sample targets stay as stored.

    staying: the documents that are not read again. A column that none of them has gets its type anew.
    """
    types = {field.name.lower(): field.type for field in scope.query("FROM scope_documents LIMIT 0").schema}
    targets = dict(scope.rows("ingest/item_targets")) if "item" in types else {}
    kept = {name.lower() for name in staying.column_names if staying[name].null_count < len(staying)}
    types = {name: kind for name, kind in types.items() if name in kept or kind != pa.string()}
    return replace(reading, column_types=types, item_targets=targets)


def _language_of(batch: Batch) -> str | None:
    return language_code(batch.language) if batch.language else None


def _stated_language(batches: Iterator[Batch]) -> tuple[str | None, Iterator[Batch]]:
    """Peek at the language that the first batch declares. Returns its code, and an iterator of all the batches."""
    first = list(islice(batches, 1))
    return _language_of(first[0]) if first else None, chain(iter(first), batches)


def _checking_language(batches: Iterator[Batch], info: CorpusInfo) -> Iterator[Batch]:
    """Pass the batches through, and warn once of each declared language that differs from the corpus's."""
    seen = {None, info.get("language") or "en"}
    for batch in batches:
        stated = _language_of(batch)
        if stated not in seen and not is_same_language(stated, info.get("language")):
            seen.add(stated)
            log.warning(
                "%s states the language %s, but the corpus's is %s. Ingest it into a --corpus of its own, "
                "or name the language of all with --language.",
                *(batch.documents["source"][0], stated, info.get("language") or "not set"),
            )
        yield batch
