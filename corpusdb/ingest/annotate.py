"""Add lemmas, tags, a parse or spellings to a stored corpus. Its tokens keep their positions, so its labels stay."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpusdb.errors import CorpusdbError
from corpusdb.ingest.corrections import Corrections
from corpusdb.ingest.lexicon import add_dictionary_lemmas, apply_corrections, index_again, index_shards
from corpusdb.ingest.parse import Parser
from corpusdb.ingest.pipeline import workers_for
from corpusdb.ingest.rules import set_language
from corpusdb.ingest.shard import StagedShard, stage
from corpusdb.ingest.stored import StoredCorpus
from corpusdb.languages import has_dictionary
from corpusdb.progress import log, progress
from corpusdb.store.directory import Store
from corpusdb.store.folder import RESUME
from corpusdb.store.sql import Sql
from corpusdb.store.transaction import Transaction
from corpusdb.table import Table
from corpusdb.workers import Workers


@dataclass(frozen=True)
class Sheets:
    """The user's sheets of spelling variants and of lemmas. Each is a path, a data frame or None."""

    spellings: Any = None
    lemmas: Any = None
    encoding: str = "utf-8"

    def __bool__(self) -> bool:
        return self.spellings is not None or self.lemmas is not None


def annotate(
    store: Store, corpus: str | None, language: str | None, parse: str | None, cluster: str | None, sheets: Sheets
) -> Table:
    """Annotate by the sheets and the spaCy model `parse`, or else by a dictionary. Returns a summary of the corpus."""
    if cluster is not None and parse is None:
        raise CorpusdbError("--cluster spreads the work of --parse. Dictionary lemmas and sheets need no cluster.")
    if sheets.encoding != "utf-8" and not sheets:
        raise CorpusdbError("--encoding goes with the sheet of --spellings or --lemmas.")
    with store.write() as transaction:
        name = transaction.manifest.corpus_name(corpus)
        info = transaction.manifest.corpora[name].info
        is_afresh = "lemmas" in info and "language" not in info and language is not None  # they were taken for English
        set_language(info, language)
        saved = transaction.root / RESUME / f"{info['id']}-parse"
        if sheets:
            _correct(transaction, name, sheets)
        if parse is not None:
            _parse(transaction, name, parse, workers_for(transaction, store.options.memory, cluster), saved)
        elif is_afresh or not sheets:
            _lemmatise(transaction, name, afresh=is_afresh)
        transaction.refresh()
        summary = transaction.table("ingest/annotation_summary", corpus=name, language=info.get("language"))
        notes = _notes(transaction, name) if sheets else []
    if parse is not None:
        shutil.rmtree(saved, ignore_errors=True)
    return Table(summary, notes)


def _lemmatise(transaction: Transaction, name: str, *, afresh: bool) -> None:
    """Look up a lemma for each word type that has none. `afresh` first clears earlier dictionary lemmas."""
    info = transaction.manifest.corpora[name].info
    if not has_dictionary(info.get("language")):
        raise CorpusdbError(f"There is no dictionary of lemmas for {info['language']}. Try a spaCy model with --parse.")
    if not info.get("language"):
        log.warning("The corpus has no language, so it is taken for English. If it is not, annotate with --language.")
    sql = _stored_lexicon(transaction, name, afresh=afresh)
    if add_dictionary_lemmas(sql, info):
        info["lemmas"] = "dictionary"
        apply_corrections(transaction, name, sql)
        transaction.manifest.replace_files(name, {"types": [transaction.save_query("types", "ingest/types", sql)]})
    else:
        log.info("Every token has a lemma already.")


def _correct(transaction: Transaction, name: str, sheets: Sheets) -> None:
    """Add the sheets' rows to those that the corpus has, and apply them all."""
    corrections, files = Corrections(transaction, name), {}
    if sheets.spellings is not None:
        corrections.add_spellings(sheets.spellings, sheets.encoding)
    if sheets.lemmas is not None:
        corrections.add_lemmas(sheets.lemmas, sheets.encoding)
    sql = _stored_lexicon(transaction, name, afresh=False)
    apply_corrections(transaction, name, sql)
    if sheets.spellings is not None:
        files = index_again(transaction, name, sql) | {"spellings": corrections.corpus.files.get("spellings", [])}
    transaction.manifest.replace_files(name, files | {"types": [transaction.save_query("types", "ingest/types", sql)]})
    transaction.refresh()


def _stored_lexicon(transaction: Transaction, name: str, *, afresh: bool) -> Sql:
    """A connection with the corpus's uncorrected types in the table `lexicon`."""
    sql = transaction.branch()
    sql.make("ingest/old_types", corpus=name)
    sql.run("ingest/stored_lexicon", afresh=afresh)
    return sql


def _notes(transaction: Transaction, name: str) -> list[str]:
    """What all of the corpus's sheets have changed, and which spellings of one word each have senses."""
    ((respelt, relemmatised),) = transaction.rows("ingest/corrections/effect", corpus=name)
    notes = [f"The corpus's sheets now give {respelt:,} tokens another word, and {relemmatised:,} another lemma."]
    for (targets,) in transaction.rows("ingest/corrections/parted_targets", corpus=name):
        notes.append(
            f"{' and '.join(targets)} each have senses. They stay apart, and each is shown under its spelling."
        )
    return notes


def _parse(transaction: Transaction, name: str, model: str, workers: Workers, saved: Path) -> None:
    corpus = transaction.manifest.corpora[name]
    parser = Parser.named(model, corpus.info.get("language"), workers, saved)
    if done := len(list(saved.glob("*.parquet"))):
        log.info("Resuming: %d pieces were parsed before.", done)
    saved.mkdir(parents=True, exist_ok=True)
    stored, shards = StoredCorpus(transaction.root, dict(corpus.files)), []
    with progress("Annotating", corpus.info["tokens"]) as advance:
        for number, sentences in enumerate(corpus.files["sentences"]):
            batch = parser.annotate(stored.batch(number), transaction, corpus.info["folding"])
            shards.append((StagedShard(workers.folder, number), sentences))
            stage(shards[-1][0], batch)
            advance(len(batch.tokens))
    transaction.manifest.replace_files(name, index_shards(transaction, name, shards, workers, corpus.files["tokens"]))
    corpus.info["parser"] = parser.model
    if parser.language and not corpus.info.get("language"):
        corpus.info["language"] = parser.language
