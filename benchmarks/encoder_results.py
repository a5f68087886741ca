"""Measure the rows of docs/results/encoders.md, and write them there. A part is named as TABLE:ENCODER."""

import csv
import json
import lzma
import random
import re
import tempfile
import time
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from scipy.stats import bootstrap, spearmanr
from sense_data import command_line
from sense_results import write_rows
from sklearn.metrics import roc_auc_score

from corpusdb import Database, connect
from corpusdb.contexts.hits import sample_rows
from corpusdb.contexts.sources import VectorSources
from corpusdb.encoders import pretrained
from corpusdb.encoders.choices import model_name
from corpusdb.search.occurrences import Occurrences
from corpusdb.store.scope import Scope

# Each row's value of --encoder, and the language that it is run on.
ENCODERS = {
    "bert": ("google-bert/bert-base-uncased", "en"),
    "auto": ("auto", "en"),
    "fast": ("fast", "en"),
    "xlm-r": ("FacebookAI/xlm-roberta-base", "de"),
    "multilingual": ("auto", "de"),
    "multilingual-fast": ("fast", "de"),
}
LANGUAGES = ("ar", "fr", "ru", "zh")
PAIRS = 250  # of MCL-WiC's 1,000 in each language
TIMED_WORDS, TIMED_LINES = "/bank|issue|sharp|run|draft/", 100
TIMED_TEXT = 3_000_000  # characters
PAGE = "encoders.md"


def label(name: str) -> str:
    encoder, language = ENCODERS[name]
    untrained = {"bert": "BERT, untrained", "xlm-r": "XLM-R, untrained"}
    return untrained.get(name, f"`{encoder}`" + ("" if language == "en" else ", multilingual"))


def vectors(db: Database, corpus: str, encoder: str) -> dict[str, np.ndarray]:
    """The vector of each instance of a corpus, by its id."""
    hits = db.sql(f"SELECT id, position, length FROM instances WHERE corpus = '{corpus}'").to_arrow()
    with db._store.read() as session:
        found = VectorSources(db._store, Scope(session, corpus), encoder=encoder).encoded.of(hits)
    return dict(zip(hits["id"].to_pylist(), found, strict=True))


def as_dwug(pairs: list[dict[str, str]], file: Path) -> Path:
    """Write MCL-WiC's pairs in DWUG's format, which marks a target by its characters."""
    rows = [["lemma", "pos", "date", "grouping", "identifier", "context", "indexes_target_token"]]
    for pair in pairs:
        for side in "12":
            place = f"{pair[f'start{side}']}:{pair[f'end{side}']}"
            rows.append(
                [pair["lemma"], pair["pos"], "2021", side, f"{pair['id']}.{side}", pair[f"sentence{side}"], place]
            )
    file.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    return file


def word_in_context(name: str, data: Path, work: Path) -> None:
    """How well the cosine of two uses tells whether they have the same sense."""
    db, scores = connect(work / "mcl-wic"), []
    for language in LANGUAGES:
        stem = f"mcl-wic/dev.{language}-{language}"
        gold = {row["id"]: row["tag"] == "T" for row in json.loads((data / f"{stem}.gold").read_bytes())}
        pairs = random.Random(0).sample(json.loads((data / f"{stem}.data").read_bytes()), PAIRS)
        if not db.path.exists() or language not in db.sql("SELECT DISTINCT corpus FROM documents")["corpus"]:
            db.ingest(as_dwug(pairs, work / f"{language}.tsv"), corpus=language, language=language)
        found = vectors(db, language, ENCODERS[name][0])
        cosines = [found[f"{pair['id']}.1"] @ found[f"{pair['id']}.2"] for pair in pairs]
        scores.append(roc_auc_score([gold[pair["id"]] for pair in pairs], cosines))
    write_rows(PAGE, "pairs", [[label(name), *(f"{score:.3f}" for score in [*scores, fmean(scores)])]], 1)


def change(name: str, data: Path, work: Path) -> None:
    """Spearman's correlation of `change` with people's judgement on NorDiaChange."""
    encoder, folder = ENCODERS[name][0], "nordiachange"
    db = connect(work / folder)
    if not db.path.exists():
        db.ingest(data / folder / "data", language="no")
    with (data / folder / "stats_groupings.tsv").open(encoding="utf-8") as file:
        gold = {row["lemma"]: float(row["change_graded"]) for row in csv.DictReader(file, delimiter="\t")}
    earlier, later = sorted(db.sql("SELECT DISTINCT grouping FROM documents")["grouping"])
    rows = db.change(*gold, where=f"grouping = '{later}'", reference_where=f"grouping = '{earlier}'", encoder=encoder)
    pair = rows["change"], [gold[word] for word in rows["word"]]
    low, high = bootstrap(
        pair, lambda x, y: spearmanr(x, y).statistic, paired=True, n_resamples=999, rng=1
    ).confidence_interval
    write_rows(PAGE, "change", [[label(name), f"{spearmanr(*pair).statistic:.2f} ({low:.2f} to {high:.2f})"]], 1)


def speed(data: Path) -> None:
    """Lines a second of processor time on one thread, from the corpus to saved vectors, with the model loaded."""
    torch.set_num_threads(1)
    pretrained.has_16_bits = lambda: False
    rates = {}
    with tempfile.TemporaryDirectory() as folder:
        db = connect(Path(folder) / "db")
        with lzma.open(min((data / "wikipedia").glob("*.xz")), "rt", encoding="utf-8") as file:
            (Path(folder) / "text.txt").write_text(re.sub("<.*>", "", file.read(TIMED_TEXT)), encoding="utf-8")
        db.ingest(Path(folder) / "text.txt")
        with db._store.read() as session:
            scope = Occurrences(session, TIMED_WORDS).store().scope
            for name, encoder in ENCODERS.items():
                sources = VectorSources(db._store, scope, encoder=model_name(*encoder))
                hits = scope.query("FROM hits")
                hits = hits.take(sample_rows(sources.texts, hits, TIMED_LINES + 1, 0))
                sources.encoded._raw(hits[:1], ())
                started = time.process_time()
                sources.encoded._raw(hits[1:], ())
                rates[name] = TIMED_LINES / (time.process_time() - started)
    rows = [[label(name), f"{rate:.0f}", f"{rate / rates['bert']:.1f}"] for name, rate in rates.items()]
    write_rows(PAGE, "speed", rows, 1)


def main() -> None:
    tables = {"pairs": word_in_context, "change": change}
    parts = [f"{table}:{name}" for table in ("pairs", "change") for name in ENCODERS if ENCODERS[name][1] != "en"]
    parts += ["speed"]
    parser = command_line(__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    work = options.database.with_name("encoders")
    work.mkdir(parents=True, exist_ok=True)
    for table, _, name in (part.partition(":") for part in options.only):
        if table == "speed":
            speed(options.data)
        else:
            tables[table](name, options.data, work)


if __name__ == "__main__":
    main()
