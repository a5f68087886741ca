"""Fit the weights by which `phrases` ranks, and score them against WordNet's multiword entries.

    python benchmarks/phrases.py tune DB     # writes corpusdb/data/phrase-weights.csv
    python benchmarks/phrases.py wordnet DB  # prints the recall of other words' entries
    python benchmarks/phrases.py judge DB    # prints the top ten phrases of ten more words

DB is the Wikipedia sample with lemmas. WordNet 3.0 is read from ../shared/data/wordnet.
"""

import csv
import lzma
import random
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

import corpusdb
from corpusdb.explore import phrases
from corpusdb.languages import dictionary_lemmas, load_stop_words

ROOT = Path(__file__).parents[1]
JUDGED = ("break", "pull", "carry", "eye", "heart", "card", "ground", "light", "cold", "free")
# Words are drawn from those with this many hits, and with this many multiword entries or more.
HITS, ENTRIES = range(1000, 12_000), 12
DEVELOPMENT, TEST = 90, 40
MIN_HITS, TOP = 20, 20
# What is added to the log-odds of each shape. WordNet is chiefly a list of compounds, and lacks many idioms and frames.
SHAPES = {"compound": 0, "particle": 0, "preposition": 0, "frame": 0, "verbal": 0, "idiom": 0}
OWN_SCALE = 0.4  # how freely the weights of a shape may differ from the shared ones


def lemmas(text: str) -> str:
    """The form in which entries and phrases are compared."""
    return " ".join(dictionary_lemmas(text.lower().replace("'s", " 's").split(), "en")).lower()


@cache
def wordnet() -> tuple[dict[str, set[str]], dict[str, str]]:
    """The multiword entries that each word is in, and each word's part of speech with the most senses."""
    entries, classes = defaultdict(set), defaultdict(Counter)
    with lzma.open(ROOT.parent / "shared/data/wordnet/senses.csv.xz", "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            classes[row["word"]][row["pos"]] += 1
            for word in row["word"].split() if " " in row["word"] else ():
                entries[word].add(row["word"])
    return entries, {word: classes[word].most_common(1)[0][0] for word in entries if word in classes}


def entries_of(word: str) -> set[str]:
    return set(map(lemmas, wordnet()[0][word]))


def draw_words(db: corpusdb.Database) -> tuple[list[str], list[str]]:
    """The words to tune on, and others to test on. Half of each are chiefly verbs."""
    (entries, classes), barred = wordnet(), {*JUDGED, *load_stop_words("en")}
    counts = db.sql(
        "SELECT lemma_word AS word, sum(frequency)::INTEGER AS hits FROM stored_types GROUP BY 1 HAVING hits >= 100"
    )
    words = sorted(row["word"] for row in counts if row["hits"] in HITS and row["word"] in classes)
    random.Random(0).shuffle(words := [word for word in words if len(entries[word]) >= ENTRIES and word not in barred])
    verbs, others = ([word for word in words if (classes[word] == "VERB") == is_verb] for is_verb in (True, False))
    mixed = [word for pair in zip(verbs, others, strict=False) for word in pair]
    return mixed[:DEVELOPMENT], mixed[DEVELOPMENT : DEVELOPMENT + TEST]


def candidates(db: corpusdb.Database, word: str) -> list[dict]:
    """A word's candidate phrases with their features, and whether WordNet lists each."""
    with db._search(word, None, None, None, None) as hits:
        phrases.make_features(hits, hits.scope.query("FROM hits"), phrases.MIN_COUNT, 1)
        rows = hits.scope.query("FROM features WHERE kind != 'name' ORDER BY key").to_pylist()
    listed = entries_of(word)
    return [row | {"word": word, "is_listed": lemmas(row["phrase"]) in listed} for row in rows]


def fit(rows: list[dict]) -> dict[tuple[str, str], float]:
    """A logistic regression's weight for each shape and feature: one that all shapes share, plus the shape's own."""
    names = list(rows[0]["features"])
    values = np.array([list(row["features"].values()) for row in rows], float)
    centre, scale = values.mean(axis=0), values.std(axis=0)
    centre[0], scale[0] = 0, 0.2  # the constant, which is hardly held back
    values = (values - centre) / scale
    own = [OWN_SCALE * values * np.array([[row["shape"] == shape] for row in rows]) for shape in SHAPES]
    model = LogisticRegression(C=0.3, fit_intercept=False, max_iter=2000)
    shared, *extras = model.fit(np.hstack([values, *own]), [row["is_listed"] for row in rows]).coef_.reshape(
        -1, len(names)
    )
    weights = {}
    for shape, extra in zip(SHAPES, extras, strict=True):
        plain = (shared + OWN_SCALE * extra) / scale
        plain[0] += SHAPES[shape] - plain @ centre
        weights |= {(shape, name): round(float(weight), 3) for name, weight in zip(names, plain, strict=True)}
    return weights


def save(weights: dict[tuple[str, str], float]) -> None:
    lines = [f"{shape},{feature},{weight}\n" for (shape, feature), weight in weights.items()]
    (ROOT / "corpusdb/data/phrase-weights.csv").write_text("shape,feature,weight\n" + "".join(lines), encoding="utf-8")
