"""Fit the weights by which `phrases` ranks, and score them against WordNet's multiword entries.

    python benchmarks/phrases.py tune DB     # writes corpusdb/data/phrase-weights.csv
    python benchmarks/phrases.py wordnet DB  # prints the recall of other words' entries
    python benchmarks/phrases.py judge DB    # prints the top ten phrases of ten more words

DB is the Wikipedia sample with lemmas. WordNet 3.0 is read from ../shared/data/wordnet.
"""

import csv
import lzma
import random
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

import corpusdb
from corpusdb.explore import phrases
from corpusdb.languages import dictionary_lemmas, load_stop_words
from corpusdb.search.windows import tokens_around

ROOT = Path(__file__).parents[1]
JUDGED = ("break", "pull", "carry", "eye", "heart", "card", "ground", "light", "cold", "free")
# Words are drawn from those with this many hits, and with this many multiword entries or more.
HITS, ENTRIES = range(1000, 12_000), 12
DRAWN, TEST = 60, 40
# Few of the drawn words have idioms, so these are tuned on too.
IDIOMATIC = "blow fire face foot mind throw draw arm sight fall dead hot drop side hit hand course"
MIN_HITS, TOP = 20, 20
SHAPES = ("compound", "particle", "preposition", "frame", "verbal", "idiom")
OWN_SCALE = 0.4  # how freely the weights of a shape may differ from the shared ones


@cache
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
    """WordNet's multiword entries that hold any form of the word."""
    entries = wordnet()[0]
    return {lemmas(entry) for form in entries if lemmas(form) == word or form == word for entry in entries[form]}


@cache
def model_labelled() -> set[str]:
    lines = (ROOT / "benchmarks/phrases-development.txt").read_text(encoding="utf-8").splitlines()
    return {lemmas(phrase) for line in lines if not line.startswith("#") for phrase in line.split(",")}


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
    return mixed[:DRAWN] + IDIOMATIC.split(), [word for word in mixed if word not in IDIOMATIC.split()][-TEST:]


def candidates(db: corpusdb.Database, word: str) -> list[dict]:
    """A word's candidate phrases with their features, and whether WordNet or phrases-development.txt lists each."""
    with db._search(word, None, None, None, None) as hits:
        phrases.make_features(
            hits, hits.scope.query("FROM hits"), phrases.usual_min_count(hits.count // phrases.HITS_PER_COUNT), 1
        )
        rows = hits.scope.query("FROM features WHERE kind != 'name' ORDER BY key").to_pylist()
    listed = entries_of(word) | model_labelled()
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
        plain[0] -= plain @ centre
        weights |= {(shape, name): round(float(weight), 3) for name, weight in zip(names, plain, strict=True)}
    return weights


def save(weights: dict[tuple[str, str], float]) -> None:
    lines = [f"{shape},{feature},{weight}\n" for (shape, feature), weight in weights.items()]
    (ROOT / "corpusdb/data/phrase-weights.csv").write_text("shape,feature,weight\n" + "".join(lines), encoding="utf-8")


def ngrams(db: corpusdb.Database, word: str) -> list[tuple[str, int]]:
    """Every run of two to five lemmas that holds the word, with its frequency, from the commonest."""
    with db._search(word, None, None, None, None) as hits:
        hits.scope.put("near", tokens_around(hits.text, hits.scope.query("FROM hits"), 4, 4, True, ["lemma_word"]))
        query = """WITH lines AS (
                SELECT 1 - min(distance) AS centre, list(lemma_word ORDER BY distance) AS words FROM near GROUP BY hit)
            SELECT array_to_string(words[centre - a:centre + b], ' ') AS gram, count(*) AS n
            FROM lines, range(5) AS l(a), range(5) AS r(b)
            WHERE a + b BETWEEN 1 AND 4 AND a < centre AND centre + b <= len(words)
            GROUP BY gram HAVING n >= 5 AND NOT regexp_matches(gram, '(^| )[^\\pL'']') ORDER BY n DESC, gram"""
        return [(row["gram"], row["n"]) for row in hits.scope.query(query).to_pylist()]


def score_on_wordnet(db: corpusdb.Database, words: list[str]) -> None:
    """Print how many of WordNet's frequent entries each ranking has in their word's top, and why others are missed."""
    stop_words, found, not_names, missed = set(load_stop_words("en")), Counter(), Counter(), defaultdict(list)
    for word in words:
        grams, rows = ngrams(db, word), db.phrases(word).to_list()
        wanted = {gram for gram, count in grams if count >= MIN_HITS} & entries_of(word)
        rankings = {
            "phrases": [lemmas(row["phrase"]) for row in rows],
            "its candidates by frequency": [lemmas(r["phrase"]) for r in sorted(rows, key=lambda r: -r["frequency"])],
            "n-grams by frequency": [gram for gram, _ in grams],
            "those with no stop word at an end": [
                g for g, _ in grams if not {g.split()[0], g.split()[-1]} & stop_words
            ],
        }
        kinds = {lemmas(row["phrase"]): row["kind"] for row in sorted(rows, key=lambda row: row["frequency"])}
        for name, top in ({"all": wanted} | {name: each[:TOP] for name, each in rankings.items()}).items():
            found[name] += len(wanted & {*top})
            not_names[name] += sum(kinds.get(entry) != "name" for entry in wanted & {*top})
        for entry in sorted(wanted - {*rankings["phrases"][:TOP]}):
            missed[{None: "not listed", "name": "a name"}.get(kinds.get(entry), "ranked lower")].append(entry)
    print(*words)
    for name, count in found.items():
        print(f"{name}: {count} ({count / found['all']:.0%}), of which not names: {not_names[name]}")
    for cause, entries in missed.items():
        print(f"{cause}: {len(entries)}: {', '.join(entries)}")


def main(task: str, folder: str) -> None:
    db = corpusdb.connect(folder)
    if task == "judge":
        for word in JUDGED:
            rows = [row for row in db.phrases(word) if row["kind"] != "name"]
            for name, ranked in (("score", rows), ("frequency", sorted(rows, key=lambda row: -row["frequency"]))):
                print(f"{word}, by {name}:", ", ".join(row["phrase"] for row in ranked[:10]), flush=True)
        return
    development, test = draw_words(db)
    assert not {*development} & {*test}
    if task == "tune":
        save(fit([row for word in development for row in candidates(db, word)]))
    else:
        score_on_wordnet(db, test)


if __name__ == "__main__":
    main(*sys.argv[1:])
