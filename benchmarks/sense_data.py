"""The database that the sense benchmarks share. Each corpus is ingested when it is first needed."""

import argparse
import csv
import json
import lzma
import random
import re
import tempfile
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path

import corpusdb

ROOT = Path(__file__).parents[1]
WIKIPEDIA, SPACE = "main", "main.topic"
# Each SemCor lemma with this many uses is kept, with a sample of about the size of a lexical sample task's.
MIN_USES, MAX_USES = 10, 60
PASSAGE_LEMMAS = 120
# Words with one sense in WordNet, drawn at random from those with 400 hits or more in Wikipedia, less forms of other
# words. The presets are derived from the first list, which opens with eight chosen words, and from the second, which
# has the others with over 5,000 hits. The third, of words with up to 6,000, is only scored.
ONE_SENSE = {
    "development": "nitrogen tuberculosis volcano violin glacier insulin helicopter wheat defendant compulsory geology "
    "interact achieve architectural mathematician passenger lawsuit limestone thorium lifestyle propaganda random "
    "terrorist continuum gravitational behavioral livestock lifetime width helium lung methane cuisine infant "
    "ethnicity decorative atmospheric playoff reporter scientist abundant enforcement resemble performer lawyer "
    "terrorism trait advertisement freely daughter petroleum tactical undergo outbreak adviser clergy drummer "
    "monastery universally archaeological inequality expensive consensus kilogram administrative sexuality entity "
    "genocide photo surveillance mainland rely normally bassist traditionally mandolin geography syllable newly "
    "calcium allegedly algebraic homeland feudal simultaneously supposedly openly insufficient voter citizen "
    "proponent approximately greatly ecosystem rivalry filmmaker theologian comet data chlorine populous "
    "achievement spacecraft sword hormone notably factory screenplay predominantly reportedly illegal totally "
    "geological movie arbitrary folklore homosexuality isotope refugee topological indirectly internationally "
    "apartment artwork enzyme critically",
    "common": "eventually typically percent aircraft commonly software concept numerous successful "
    "additional famous wife financial knowledge relatively artist historian",
    "test": "wealthy punishment polymer poverty biographer sudden already emotion optional everywhere conversation "
    "commentary drainage furniture influential aluminium expertise grandson astronomy iconic compute hydrogen cubic "
    "subcontinent inventor emigration funeral prevalent computational precision sufficient dictatorship employee "
    "friendship supernova controversy pregnancy electron battlefield",
}


def command_line(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, nargs="?", default=ROOT.parent / "shared/data", help="the data sets")
    parser.add_argument("--database", type=Path, default=ROOT / "build/senses", help="kept between runs")
    return parser


def open_database(path: Path, data: Path, *corpora: str) -> corpusdb.Database:
    """The database at `path`, with Wikipedia, its lemmas and word vectors, and the labelled `corpora`.

    These are `hils` and `senseval` for testing, and `development` and `passages` for choosing settings.
    """
    db = corpusdb.connect(path)
    present = db.sql("SELECT DISTINCT corpus FROM documents")["corpus"] if path.exists() else []
    with tempfile.TemporaryDirectory() as folder:
        for corpus in (name for name in (WIKIPEDIA, *corpora) if name not in present):
            if corpus == "senseval":
                key = _without_unassignable(data / "senseval-3/EnglishLS.test.key", Path(folder))
                db.ingest(data / "senseval-3/EnglishLS.test.mod", key=key, corpus=corpus)
            elif corpus == "development":
                db.ingest(
                    _semcor_sample(data / "semcor-wsi/dev.csv", Path(folder)), parse="en_core_web_sm", corpus=corpus
                )
            elif corpus == "passages":
                db.ingest(_semcor_passages(data, Path(folder)), corpus=corpus)
            elif corpus == WIKIPEDIA:
                db.ingest(data / "wikipedia", corpus=corpus)
                db.annotate(corpus=corpus)
            else:
                db.ingest(data / corpus, corpus=corpus)
    if SPACE not in db.sql("SELECT space FROM spaces")["space"]:
        db.senses("bank", corpus=WIKIPEDIA)  # builds the word vectors
    return db


def _without_unassignable(key: Path, folder: Path) -> Path:
    """Senseval-3's key without the label U, which means that no sense fits."""
    lines = ([field for field in line.split() if field != "U"] for line in key.read_text().splitlines())
    (folder / key.name).write_text("".join(" ".join(fields) + "\n" for fields in lines if len(fields) > 2))
    return folder / key.name


def _semcor_sample(source: Path, folder: Path) -> Path:
    uses = defaultdict(list)
    with source.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            uses[row["lemma"], row["pos"][0]].append(row | {"sentence": row["sentence"].replace("_", " ")})
    chosen = [rows for (lemma, _), rows in uses.items() if len(rows) >= MIN_USES and lemma.isalpha()]
    ambiguous = [rows for rows in chosen if max(Counter(row["lexsn"] for row in rows).values()) < 0.85 * len(rows)]
    with (folder / source.name).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(chosen[0][0]))
        writer.writeheader()
        writer.writerows(row for rows in ambiguous for row in random.Random(0).sample(rows, min(len(rows), MAX_USES)))
    return folder / source.name


def _semcor_passages(data: Path, folder: Path) -> Path:
    """Uses of SemCor's common lemmas, each with the sentences around it. The lemmas of the test sets are left out."""
    tested = {*re.findall(r"(?m)^\w+", (data / "senseval-3/EnglishLS.test.key").read_text()), "hard", "line", "serve"}
    uses = defaultdict(list)
    with lzma.open(data / "semcor/semcor.jsonl.xz", "rt", encoding="utf-8") as file:
        for _, rows in groupby(map(json.loads, file), lambda row: row["file"]):
            sentences = list(rows)
            texts = [" ".join(sentence["tokens"]) for sentence in sentences]
            for number, sentence in enumerate(sentences):
                for index, key in sentence["senses"]:
                    lemma, sense = key.split("%")[:2]
                    before = " ".join([*texts[max(0, number - 2) : number], *sentence["tokens"][:index], ""])
                    span = len(before), len(before + sentence["tokens"][index])
                    text = " ".join(texts[max(0, number - 2) : number + 3])
                    uses[lemma, " nvara"[int(sense[0])]].append((text, sense, span))
    random_ = random.Random(0)
    common = [word for word, rows in uses.items() if len(rows) >= MAX_USES and word[0].isalpha() and word[1] != "r"]
    mixed = [word for word in common if word[0] not in tested and len({row[1] for row in uses[word]}) > 1]
    with (folder / "passages.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["lemma", "pos", "sentence", "lexsn", "position", "wnsn"])
        for word in random_.sample(mixed, PASSAGE_LEMMAS):
            writer.writerows([*word, *row, ""] for row in random_.sample(uses[word], min(len(uses[word]), 80)))
    return folder / "passages.csv"
