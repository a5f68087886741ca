"""Add lemmas, tags and a parse to a stored corpus. Its tokens keep their positions, and so its labels stay."""

import shutil
from pathlib import Path

import pyarrow as pa

from corpusdb.errors import CorpusdbError
from corpusdb.ingest.lexicon import add_dictionary_lemmas, index_shards
from corpusdb.ingest.parse import Parser
from corpusdb.ingest.pipeline import workers_for
from corpusdb.ingest.rules import set_language
from corpusdb.ingest.shard import StagedShard, stage
from corpusdb.ingest.stored import StoredCorpus
from corpusdb.languages import has_dictionary
from corpusdb.progress import log, progress
from corpusdb.store.directory import Store
from corpusdb.store.folder import RESUME
from corpusdb.store.transaction import Transaction
from corpusdb.workers import Workers


def annotate(
    store: Store, corpus: str | None, language: str | None, parse: str | None, cluster: str | None
) -> pa.Table:
    """Annotate by the spaCy model `parse`, or else by a dictionary, and return a summary of the corpus."""
    if cluster is not None and parse is None:
        raise CorpusdbError("--cluster spreads the work of --parse. Dictionary lemmas need no cluster.")
    with store.write() as transaction:
        name = transaction.manifest.corpus_name(corpus)
        info = transaction.manifest.corpora[name].info
        was_taken_for_english = "lemmas" in info and "language" not in info
        set_language(info, language)
        saved = transaction.root / RESUME / f"{info['id']}-parse"
        if parse is None:
            _lemmatise(transaction, name, afresh=was_taken_for_english and language is not None)
        else:
            _parse(transaction, name, parse, workers_for(transaction, store.options.memory, cluster), saved)
        transaction.refresh()
        summary = transaction.table("ingest/annotation_summary", corpus=name, language=info.get("language"))
    if parse is not None:
        shutil.rmtree(saved, ignore_errors=True)
    return summary


def _lemmatise(transaction: Transaction, name: str, *, afresh: bool) -> None:
    """Look up a lemma for each word type that has none. `afresh` first clears earlier dictionary lemmas."""
    info = transaction.manifest.corpora[name].info
    if not has_dictionary(info.get("language")):
        raise CorpusdbError(f"There is no dictionary of lemmas for {info['language']}. Try a spaCy model with --parse.")
    if not info.get("language"):
        log.warning("The corpus has no language, so it is taken for English. If it is not, annotate with --language.")
    sql = transaction.branch()
    sql.run("ingest/stored_lexicon", corpus=name, afresh=afresh)
    if add_dictionary_lemmas(sql, info):
        info["lemmas"] = "dictionary"
        transaction.manifest.replace_files(name, {"types": [transaction.save_query("types", "ingest/types", sql)]})
    else:
        log.info("Every token has a lemma already.")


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
