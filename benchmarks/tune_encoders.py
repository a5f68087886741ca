"""Derive the presets of the trained encoders, from words that no adapter was trained on or is tested on.

The data are SemCor's uses of the development lemmas, and words with one sense in Wikipedia. The multilingual encoders
are tuned on half of these English words, for want of labelled development data.
"""

import csv
import random
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from sense_data import ONE_SENSE, ROOT, SPACE, WIKIPEDIA, command_line, open_database
from sklearn.utils.extmath import safe_sparse_dot
from tune_senses import COUNTED, NOT_PARTS, Word, classifying_score, clustering_score, save_preset, tuned

from corpusdb import Database
from corpusdb.contexts.notation import parse
from corpusdb.contexts.registry import KINDS
from corpusdb.contexts.sources import VectorSources
from corpusdb.contexts.vectorizer import ContextVectorizer
from corpusdb.encoders.choices import ADAPTER_SUFFIX, ADAPTERS
from corpusdb.experiments.targets import labelled_targets
from corpusdb.search.occurrences import Occurrences
from corpusdb.store.scope import Scope

sys.path.append(str(ROOT))
from training.data import is_development, read_material

HELD_OUT = "held_out"
MIN_USES, MAX_USES = 20, 40
ONE_SENSE_SIZES = (100, 40)
# The values to try, starting from the first. The data have no parse and no names, so those parts' lengths are set.
CLUSTERING = {
    "encoder:formless": (1,),
    "topic": (0.2, 0.1, 0.3),
    "after": (0.2, 0.1, 0.3),
    "frame": (0.1,),
    "name": (0.3,),
    "class": (0.4,),
    "smoothing": (0, 0.5, 1),
    "cut": (1, 0.9, 1.1),
    "lowering": (0.02,),  # these words have too few uses to weigh it: it was set by reading `run` and `sharp`
    "word_cosine": (),
    "centre_cosine": (0.92, 0.89, 0.95),
    "zipf": (0.02, 0, 0.04),
}
CLASSIFYING = {"encoder": (4, 2, 3, 6)} | {part: values[:1] for part, values in COUNTED.items()}
PARSED_PARTS = ("frame", "class", "syntax")


def add_held_out(db: Database, data: Path) -> None:
    """Ingest the ambiguous development lemmas of SemCor, each use between the sentences before and after it."""
    if HELD_OUT in db.sql("SELECT DISTINCT corpus FROM documents")["corpus"]:
        return
    material, uses = read_material(data), defaultdict(list)
    texts = ["", *(sentence.text for sentence in material.sentences), ""]
    for number, sentence in enumerate(material.sentences):
        for start, stop, key in sentence.targets:
            lemma, pos, _ = material.senses[key]
            if is_development(lemma) and lemma not in material.test_lemmas and lemma.isalpha() and pos != "ADV":
                offset, tag = len(texts[number]) + 1, {"NOUN": "NN", "VERB": "VB", "ADJ": "JJ"}[pos]
                place = f"({offset + start}, {offset + stop})"
                uses[lemma, pos].append([" ".join(texts[number : number + 3]), lemma, key, 1, tag, place])
    with tempfile.TemporaryDirectory() as folder:
        with (Path(folder) / "dev.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["sentence", "lemma", "lexsn", "wnsn", "pos", "position"])
            for rows in uses.values():
                if len(rows) >= MIN_USES and max(Counter(row[2] for row in rows).values()) < 0.85 * len(rows):
                    writer.writerows(random.Random(0).sample(rows, min(len(rows), MAX_USES)))
        db.ingest(Path(folder) / "dev.csv", corpus=HELD_OUT)


def development_words(db: Database, encoder: str, parts: list[str]) -> Iterator[Word]:
    def word(kind: str, vectorizer: ContextVectorizer, hits: pa.Table, senses: np.ndarray) -> Word:
        contexts = vectorizer.contexts(hits)
        fit = contexts.rows_of(hits)
        vectors = {name: contexts.part(parse(name, KINDS)[0], fit)[fit] for name in parts}
        products = {name: safe_sparse_dot(rows, rows.T, dense_output=True) for name, rows in vectors.items()}
        return Word(kind, senses, products, vectorizer.commonness(hits))

    with db._store.read() as session:
        semcor, wikipedia = (
            ContextVectorizer(VectorSources(db._store, Scope(session, corpus), SPACE, encoder))
            for corpus in (HELD_OUT, WIKIPEDIA)
        )
        targets = labelled_targets(session, [], HELD_OUT)[:: 2 if "multilingual" in encoder else 1]
        semcor.sources.encoded.of(pa.concat_tables(target.instances for target in targets))
        for target in targets:
            yield word("semcor", semcor, target.instances, target.senses)
        for name in ONE_SENSE["development"].split()[::3]:
            hits = Occurrences(session, name, corpus=WIKIPEDIA).store().scope.query("FROM hits")
            for size in ONE_SENSE_SIZES:
                hits = hits.take(wikipedia.sample(hits, size))
                yield word("one sense", wikipedia, hits, np.zeros(len(hits)))


def main() -> None:
    names = sorted(file.stem for file in ADAPTERS.glob("*" + ADAPTER_SUFFIX))
    parser = command_line(__doc__)
    parser.add_argument("--presets", nargs="+", choices=names, default=names)
    options = parser.parse_args()
    db = open_database(options.database, options.data)
    add_held_out(db, options.data)
    for name in options.presets:
        parts = [part for part in CLUSTERING | CLASSIFYING if part not in (*NOT_PARTS, *PARSED_PARTS)]
        words = list(development_words(db, str(ADAPTERS / (name + ADAPTER_SUFFIX)), parts))
        clustering = tuned(words, CLUSTERING, clustering_score)
        classifying = tuned([word for word in words if "semcor" in word.kind], CLASSIFYING, classifying_score)
        save_preset(name, clustering, classifying)


if __name__ == "__main__":
    main()
