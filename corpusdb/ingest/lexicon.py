"""Give the word types of new shards their ids and lemmas, and write the tokens, index and vocabulary."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa

from corpusdb.ingest.corrections import Corrections
from corpusdb.ingest.shard import StagedShard, write_postings, write_tokens
from corpusdb.languages import dictionary_lemmas, language_of
from corpusdb.progress import log, progress
from corpusdb.store.entries import File
from corpusdb.store.schema.corpora import CorpusInfo
from corpusdb.store.sql import Sql, exact_paths
from corpusdb.store.transaction import Transaction
from corpusdb.workers import Workers

FORMS_PER_STEP = 20_000


def index_shards(
    transaction: Transaction,
    corpus: str,
    shards: Sequence[tuple[StagedShard, File]],
    workers: Workers,
    dropped: Sequence[File],
) -> dict[str, list[File]]:
    """Write `tokens` and `postings` for these shards and `types` and `vocabulary` for the corpus. Returns the files.

    shards:  the staged shards, each with its file of sentences.
    dropped: the token files of the corpus's shards that these replace.
    """
    sql, info = transaction.branch(), transaction.manifest.corpora[corpus].info
    values = {
        "corpus": corpus,
        "files": exact_paths(shard.types for shard, _ in shards),
        "first_id": transaction.manifest.next_id["type"],
        "folding": info["folding"],
        "is_lemmatised": "lemmas" in info,
    }
    if "types" not in transaction.manifest.corpora[corpus].files:  # its text is being cut by new rules
        Corrections(transaction, corpus).fold_again()
    sql.make("ingest/old_types", **values)
    sql.run("ingest/staged_types", **values)
    for file in exact_paths(transaction.root / file.path for file in dropped):
        sql.run("ingest/drop_shard", file=file)
    for step in ("met_types", "new_types", "lexicon", "shard_ids"):
        sql.make(f"ingest/{step}", **values)
    new_types, is_unsegmented = sql.rows("ingest/new_types_summary")[0]
    transaction.manifest.take_ids("type", new_types)
    if is_unsegmented and not language_of(info.get("language")).is_unspaced:
        log.warning(
            "Much of this text has no spaces between its words, so its tokens are whole phrases. "
            "Segment it: ingest it again with --replace and --language, such as zh, ja or th."
        )

    paths = [
        {"sentences": transaction.root / sentences.path} | {t: transaction.new_path(t) for t in ("tokens", "postings")}
        for _, sentences in shards
    ]

    def tasks() -> Iterator[tuple[StagedShard, pa.Table, dict[str, Path]]]:
        for (shard, _), own_paths in zip(shards, paths, strict=True):
            yield shard, sql.table("ingest/ids_of_shard", shard=shard.number), own_paths

    files: dict[str, list[File]] = {"tokens": [], "postings": []}
    with progress("Indexing", len(shards)) as advance, workers.map(write_tokens, tasks()) as results:
        for written, (columns, frequencies) in zip(paths, results, strict=True):
            files["tokens"].append(transaction.register_file(written["tokens"], columns))
            files["postings"].append(transaction.register_file(written["postings"]))
            sql.put("shard_word_counts", frequencies)
            sql.execute("INSERT INTO word_counts FROM shard_word_counts")
            advance(1)
    if "lemmas" in info:
        add_dictionary_lemmas(sql, info)
    apply_corrections(transaction, corpus, sql)
    return files | {name: [transaction.save_query(name, f"ingest/{name}", sql)] for name in ("types", "vocabulary")}


def index_again(transaction: Transaction, corpus: str, sql: Sql) -> dict[str, list[File]]:
    """Number the words of the SQL table `lexicon` afresh, and write `postings` and `vocabulary`. Returns the files."""
    ids, postings = sql.table("ingest/corrections/renumber"), []
    shards = transaction.paths(transaction.manifest.corpora[corpus], "tokens")
    with progress("Indexing", len(shards)) as advance:
        for tokens in shards:
            sql.put("shard_word_counts", write_postings(tokens, ids, path := transaction.new_path("postings")))
            sql.execute("INSERT INTO word_counts FROM shard_word_counts")
            postings.append(transaction.register_file(path))
            advance(1)
    return {"postings": postings, "vocabulary": [transaction.save_query("vocabulary", "ingest/vocabulary", sql)]}


def add_dictionary_lemmas(sql: Sql, info: CorpusInfo) -> bool:
    """Fill in the missing lemmas of the SQL table `lexicon` from a dictionary. Returns whether any were missing."""
    spellings = sql.table("ingest/unlemmatised", folding=info["folding"])["spelling"]
    _look_up(sql, spellings, info)
    sql.run("ingest/add_lemmas", folding=info["folding"])
    return len(spellings) > 0


def apply_corrections(transaction: Transaction, name: str, sql: Sql) -> None:
    """Change the words and lemmas of the SQL table `lexicon` as the corpus's sheets of spellings and lemmas say."""
    corpus = transaction.manifest.corpora[name]
    if corpus.files.get("spellings") or corpus.files.get("lemma_corrections"):
        values = {"corpus": name, "folding": corpus.info["folding"], "is_lemmatised": "lemmas" in corpus.info}
        _look_up(sql, sql.table("ingest/corrections/variant_types", **values)["spelling"], corpus.info)
        sql.run("ingest/corrections/apply", **values)


def _look_up(sql: Sql, spellings: pa.ChunkedArray, info: CorpusInfo) -> None:
    """Let SQL read each spelling with its lemma in the dictionary, as the table `dictionary`."""
    lemmas = []
    with progress("Looking up lemmas", len(spellings)) as advance:
        for start in range(0, len(spellings), FORMS_PER_STEP):
            some = spellings.slice(start, FORMS_PER_STEP).to_pylist()
            lemmas.append(pa.array(dictionary_lemmas(some, info.get("language")), pa.string()))
            advance(len(some))
    sql.put("dictionary", pa.table({"spelling": spellings, "lemma": pa.chunked_array(lemmas, pa.string())}))
