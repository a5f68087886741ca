"""From the user's files and DataFrames to a corpus, within a memory budget."""

import os
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from corpusdb import readers
from corpusdb.errors import CorpusdbError
from corpusdb.ingest.metadata import MetadataChange, Sheet, change_metadata
from corpusdb.ingest.parse import Parser
from corpusdb.ingest.rules import settle_tokeniser
from corpusdb.ingest.sources import Sources
from corpusdb.ingest.tokenise import Tokeniser
from corpusdb.ingest.writing import append_batches
from corpusdb.languages import language_code
from corpusdb.progress import log, progress
from corpusdb.readers import ReadOptions, TextBatch, TokenBatch
from corpusdb.store.directory import Transaction
from corpusdb.store.entries import Entry
from corpusdb.store.manifest import check_name
from corpusdb.store.removal import replacing
from corpusdb.store.schema.corpora import CorpusInfo
from corpusdb.store.scope import Scope
from corpusdb.store.views import column_types
from corpusdb.threads import cores
from corpusdb.workers import Workers

# A batch of text takes many times its size while it is tokenised and indexed, and several are under way at once.
MEMORY_PER_BATCH_BYTE = 125
MEMORY_PER_WORKER = 1_000_000_000
Batch = TextBatch | TokenBatch


@dataclass(frozen=True)
class IngestOptions:
    """How to read and tokenise, which spaCy model to parse with, and where and in how many bytes to do it."""

    reading: ReadOptions
    tokeniser: Tokeniser
    parse: str | None
    memory: int
    cluster: str | None = None
    replace: bool = False
    sheet: Sheet | None = None


def workers_for(transaction: Transaction, memory: int, cluster: str | None) -> Workers:
    return Workers(max(1, min(cores(), memory // MEMORY_PER_WORKER)), cluster, transaction.scratch)


def ingest_inputs(transaction: Transaction, name: str, inputs: Sequence[Any], options: IngestOptions) -> dict[str, int]:
    """Add texts to a corpus, and return how many documents, tokens and instances they held.

    inputs: each is a path, a list of paths or a DataFrame.
    """
    check_name(name, "corpus")
    files, frames = _files_and_frames(inputs, [transaction.root, *([options.sheet.path] if options.sheet else [])])
    earlier = transaction.manifest.corpora.get(name, Entry(CorpusInfo()))
    with replacing(transaction, name, options.replace):
        new = Entry(CorpusInfo(id=uuid.uuid4().hex[:16], documents=0, tokens=0))
        corpus = transaction.manifest.corpora.setdefault(name, new)
        if "lemmas" in earlier.info:
            corpus.info["lemmas"] = earlier.info["lemmas"]
        added = _ingest(transaction, name, files, frames, options, earlier.info.get("language"))
    if options.sheet:
        change_metadata(transaction, name, MetadataChange(options.sheet, date_order=options.reading.date_order))
    before, after = (column_types(each.files.get("documents", [])) for each in (earlier, corpus))
    if lost := ", ".join(sorted(before.keys() - after.keys())):
        log.warning("This metadata went with the old texts: %s. Add it again with `corpusdb metadata`.", lost)
    return added


def _ingest(
    transaction: Transaction, name: str, files: list[Path], frames: list[Any], options: IngestOptions, usual: str | None
) -> dict[str, int]:
    """`usual` is the language to take if neither the user nor the files name one."""
    info = transaction.manifest.corpora[name].info
    is_new, sources = not info["documents"], Sources(transaction, name)
    files = sources.unread(files)
    has_stream = bool(frames) or not all(map(Path.is_file, files))
    workers = workers_for(transaction, options.memory, options.cluster)
    batch_bytes = min(options.reading.batch_bytes, options.memory // MEMORY_PER_BATCH_BYTE)
    reading = replace(options.reading, batch_bytes=batch_bytes)
    reading = reading if is_new else _as_before(reading, Scope(transaction, name))
    with progress("Ingesting", None if has_stream else sum(file.stat().st_size for file in files)) as advance:
        batches = _read(files, frames, reading, sources, advance)
        stated, batches = _stated_language(sources.noting(batches) if has_stream else batches)
        # What files state never changes a corpus that exists.
        language = options.tokeniser.language or (stated or usual if is_new else None)
        parser = _parser(options.parse, info, language, workers)
        if parser and is_new:
            language = language or parser.language
        tokeniser = settle_tokeniser(info, replace(options.tokeniser, language=language))
        if options.tokeniser.language is None:
            batches = _checking_language(batches, info)
        if parser:
            batches = _parsed(batches, parser, tokeniser, info, is_asked=options.parse is not None)
        added = append_batches(transaction, name, batches, tokeniser, workers)
    if not info["documents"]:
        raise CorpusdbError("There is no text in what was given, so no corpus was made.")
    sources.save()
    return added


def _files_and_frames(inputs: Sequence[Any], skipped: Sequence[Path]) -> tuple[list[Path], list[Any]]:
    inputs = [each for given in inputs for each in (given if isinstance(given, list | tuple) else [given])]
    if not inputs:
        raise CorpusdbError("Give at least one file or folder to ingest.")
    paths = [Path(each) for each in inputs if isinstance(each, str | os.PathLike)]
    skipped = [path.resolve() for path in skipped]  # the database and the sheet may lie among the texts
    found = readers.find_files(paths) if paths else []
    files = [file for file in found if not any(map(file.resolve().is_relative_to, skipped))]
    return files, [each for each in inputs if not isinstance(each, str | os.PathLike)]


def _read(
    files: list[Path], frames: list[Any], options: ReadOptions, sources: Sources, advance: Callable[[int], None]
) -> Iterator[Batch]:
    yield from readers.read(files, options, advance, on_unread=sources.forget) if files else ()
    for frame in frames:
        for batch in readers.read_frame(frame, options):
            advance(0)
            yield batch


def _as_before(reading: ReadOptions, scope: Scope) -> ReadOptions:
    """For an append: metadata keeps the types, and a lexical sample's items the targets, that the corpus gave them."""
    types = {field.name.lower(): field.type for field in scope.table("ingest/no_documents").schema}
    targets = dict(scope.rows("ingest/item_targets")) if "item" in types else {}
    return replace(reading, column_types=types, item_targets=targets)


def _language_of(batch: Batch) -> str | None:
    return language_code(batch.language) if batch.language else None


def _stated_language(batches: Iterator[Batch]) -> tuple[str | None, Iterator[Batch]]:
    """The language that the first batch states, and all the batches."""
    first = list(islice(batches, 1))
    return _language_of(first[0]) if first else None, chain(iter(first), batches)


def _checking_language(batches: Iterator[Batch], info: CorpusInfo) -> Iterator[Batch]:
    seen = {None, info.get("language") or "en"}
    for batch in batches:
        if (stated := _language_of(batch)) not in seen:
            seen.add(stated)
            log.warning(
                "%s states the language %s, but the corpus's is %s. Ingest it into a --corpus of its own, "
                "or name the language of all with --language.",
                *(batch.documents["source"][0], stated, info.get("language") or "not set"),
            )
        yield batch


def _parser(model: str | None, info: CorpusInfo, language: str | None, workers: Workers) -> Parser | None:
    """The parser asked for, or else the one that a corpus with recorded rules was parsed by."""
    model = model or (info.get("parser") if "token_rules" in info else None)
    return Parser.named(model, language or info.get("language"), workers) if model else None


def _parsed(
    batches: Iterator[Batch], parser: Parser, tokeniser: Tokeniser, info: CorpusInfo, *, is_asked: bool
) -> Iterator[Batch]:
    """spaCy splits running text, unless the user or the corpus has other rules. Tokens that exist stay."""
    if not info["documents"] and tokeniser.is_built_in:
        info["is_cut_by_parser"] = True
    parser_cuts = tokeniser.is_built_in and info.get("is_cut_by_parser", "token_rules" not in info)
    info["parser"] = parser.model
    for batch in batches:
        if isinstance(batch, TextBatch):
            yield parser.parse_text(batch) if parser_cuts else parser.annotate(tokeniser(batch))
        else:  # a file's own parse gives way only on request
            yield parser.annotate(batch) if is_asked or "relation" not in batch.tokens.column_names else batch
