"""Print the figures of docs/results/dictionaries.md."""

import csv
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from dictionary_data import (
    SAMPLE,
    _test_lemmas,
    attested_senses,
    command_line,
    divided_words,
    is_development,
    open_database,
    semcor_uses,
    wordnet_rows,
)
from measuring import corpusdb_cost

import corpusdb
from corpusdb.experiments.definitions import Answer, answers
from corpusdb.senses.glosses import example_lines

MEANINGS = Path(__file__).with_name("unrelated-meanings.txt")
MIN_LINES = 4  # of the sample, for a meaning to count as attested
BANDS = (0, 0.5, 0.7, 0.85, 0.95, 1.01)


def all_words(db: corpusdb.Database, data: Path, encoder: str) -> None:
    given = answers(db._store, "wordnet", [], "all-words", None, encoder)
    held_out, counts = _test_lemmas(data), Counter(use.sense for own in semcor_uses(data).values() for use in own)
    tested = [each for each in given if not each.id.startswith("semeval2007")]
    parts = {
        "All five sets": given,
        "Without SemEval-2007": tested,
        "Not the first sense": [each for each in given if each.first not in each.gold],
        "Senses that SemCor lacks": [e for e in given if e.choices > 1 and not any(counts[s] for s in e.gold)],
        "Words left out of training": [
            each for each in given if each.target in held_out or is_development(each.target)
        ],
    }
    for name, part in parts.items():
        _print_scores(name, part)
    _print_calibration([each for each in tested if each.choices > 1])


def russian(db: corpusdb.Database, data: Path, encoder: str) -> None:
    """The dictionary has no examples, and its senses are in the order of their ids, which are random."""
    with (data / "axolotl/axolotl.dev.ru.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    uses = []
    for row in (row for row in rows if row["example"] and row["sense_id"]):
        for left, form, _ in example_lines(
            {"word": row["word"], "forms": [row["orth"]], "synonyms": [], "examples": [row["example"]]}
        ):
            occurrence = 1 + left.lower().split().count(form.lower())
            use = {"sentence": row["example"], "word": form, "target": row["word"], "sense": row["sense_id"]}
            uses.append(use | {"occurrence": occurrence, "period": row["period"]})
    print(f"The word was found in {len(uses):,} of {sum(bool(row['example']) for row in rows):,} examples.")
    senses = {
        row["sense_id"]: {"word": row["word"], "sense": row["sense_id"], "definition": row["gloss"]} for row in rows
    }
    _import(db, "russian", [senses[sense] for sense in sorted(senses)])
    if "russian" not in db.names()["corpora"]:
        db.ingest(pa.Table.from_pylist(uses), corpus="russian", language="ru", input_format="examples")
    given = answers(db._store, "russian", [], "russian", None, encoder)
    _print_scores("Russian", given)
    _print_scores("Its modern uses", answers(db._store, "russian", [], "russian", "period = 'new'", encoder))
    _print_calibration([each for each in given if each.choices > 1])
    # Under other ids, the labels no longer name senses, so the audit cannot use them.
    _import(db, "renamed", [senses[sense] | {"sense": f"{sense}."} for sense in sorted(senses)])
    words = [word for word, count in Counter(use["target"] for use in uses).items() if count >= 15]
    print(f"Whole entries with a gap: {len(_gaps(db, 'renamed', words, 'russian', encoder))} of {len(words)}")


def fine_gaps(db: corpusdb.Database, data: Path, encoder: str) -> None:
    """Delete a random attested sense from each of 100 entries, and audit them in SemCor."""
    uses, chance = semcor_uses(data), random.Random(0)
    words = divided_words(uses, data)[1]
    deleted = {word: chance.choice(attested_senses(word, uses[word])) for word in words}
    rows = _entries(data, words)
    _import(db, "whole", rows)
    _import(db, "thinned", [row for row in rows if row["sense"] not in deleted.values()])
    whole, thinned = (_gaps(db, name, words, "semcor", encoder) for name in ("whole", "thinned"))
    first, right = db.sql("SELECT min(start) AS at FROM documents WHERE corpus = 'semcor'")["at"][0], 0
    for word, gaps in thinned.items():
        places = [first + use.place for use in uses[word] if use.sense == deleted[word]]
        right += any(np.isin(gap["positions"], places).mean() >= 0.5 for gap in gaps)
    print(f"Of {len(words)} entries, with a gap: {len(whole)} when whole, and {len(thinned)} with a sense deleted.")
    print(f"With a gap of which half the lines or more have the deleted sense: {right}")


def unrelated_gaps(db: corpusdb.Database, data: Path, encoder: str) -> None:
    """Delete each of the MEANINGS that an audit of the whole entry finds in Wikipedia, one at a time."""
    lines = (line.split(" ", 1) for line in MEANINGS.read_text(encoding="utf-8").splitlines() if line[0] != "#")
    listed = {word: [meaning.split() for meaning in rest.split("|")] for word, rest in lines}
    rows = _entries(data, listed)
    ids = {(r["word"], ("r" if r["pos"] == "ADV" else r["pos"][0].lower()) + r["number"]): r["sense"] for r in rows}
    _import(db, "whole", rows)
    whole = db.audit(list(listed), dictionary="whole", encoder=encoder, sample=SAMPLE)
    sizes, unfitting = Counter(), Counter()
    for row in whole:
        sizes[row["sense"]] += row["instances"]
        unfitting[row["word"]] += row["instances"] * (row["status"] == "unrecorded")
    meanings = {word: [{ids[word, each] for each in meaning} for meaning in own] for word, own in listed.items()}
    meanings = {word: [m for m in own if sum(sizes[s] for s in m) >= MIN_LINES] for word, own in meanings.items()}
    tried, reported, grown = 0, 0, []
    for turn in range(max(map(len, meanings.values()))):
        deleted = {word: own[turn] for word, own in meanings.items() if len(own) > turn}
        gone = set().union(*deleted.values())
        _import(db, "thinned", [row for row in rows if row["sense"] not in gone])
        gaps = _gaps(db, "thinned", list(deleted), None, encoder)
        grown += [word for word, own in gaps.items() if sum(gap["instances"] for gap in own) >= unfitting[word] + 3]
        tried, reported = tried + len(deleted), reported + len(gaps)
        print("Missed:", *sorted(deleted.keys() - gaps.keys()))
    print(f"Of {tried} deletions, {reported} leave a gap, and {len(grown)} add three lines or more to the gaps.")
    print(f"Whole entries with a gap: {sum(map(bool, unfitting.values()))} of {len(listed)}")


def common_words(db: corpusdb.Database, data: Path, encoder: str) -> None:
    """Audit Wikipedia's 200 commonest headwords twice, and print the first 20 gaps."""
    rows = wordnet_rows(data)
    if "wordnet" not in db.sql("SELECT DISTINCT dictionary FROM dictionary_senses")["dictionary"]:
        db.import_dictionary(data / "wordnet/senses.csv.xz", name="wordnet")
    known, common = {row["word"] for row in rows}, db.frequencies(unit="lemma", stop_words="english", limit=400)["word"]
    words = [word for word in common if word in known and word.isalpha() and len(word) > 2][:200]
    for run in ("first", "second"):
        cost = corpusdb_cost("audit", db.path, *words, "--dictionary", "wordnet", "--encoder", encoder)
        print(f"The {run} audit: {cost.cpu_seconds:.0f} s of CPU, {cost.seconds:.0f} s in all, {cost.gigabytes:.1f} GB")
    table = db.audit(words, dictionary="wordnet", encoder=encoder)
    gaps = [row for row in table if row["status"] == "unrecorded"]
    print(Counter(table["status"]), f"Words with a gap: {len({gap['word'] for gap in gaps})}", *table.notes, sep="\n")
    for gap in gaps[:20]:
        print(gap["word"], gap["instances"], f"{gap['confidence']:.2f}", gap["patterns"], *gap["lines"], sep="\n  ")


def _print_scores(name: str, given: Sequence[Answer]) -> None:
    scores = [(each.sense in each.gold, each.first in each.gold, 1 / each.choices) for each in given]
    print(
        "{}: {:,} instances, {:.1f}; first sense {:.1f}; chance {:.1f}".format(
            name, len(given), *100 * np.mean(scores, 0)
        )
    )


def _print_calibration(given: Sequence[Answer]) -> None:
    bands = np.digitize([each.confidence for each in given], BANDS)
    for band in np.unique(bands):
        own = [(each.confidence, each.sense in each.gold) for each, at in zip(given, bands, strict=True) if at == band]
        print(
            "From {}: {:,} lines, mean confidence {:.2f}, right {:.2f}".format(
                BANDS[band - 1], len(own), *np.mean(own, 0)
            )
        )


def _entries(data: Path, words: Collection[str]) -> list[dict[str, str]]:
    """WordNet's senses of these words, and of the phrases that have them."""
    return [row for row in wordnet_rows(data) if not set(row["word"].split()).isdisjoint(words)]


def _import(db: corpusdb.Database, name: str, rows: list[dict[str, str]]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder) / "senses.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(
                file, [column for column in rows[0] if column not in ("number", "synset")], "", "ignore"
            )
            writer.writeheader()
            writer.writerows(rows)
        db.import_dictionary(path, name=name, replace=True)


def _gaps(db: corpusdb.Database, name: str, words: list[str], corpus: str | None, encoder: str) -> dict[str, list]:
    """The unrecorded uses of each word that has some."""
    gaps = defaultdict(list)
    for row in db.audit(words, dictionary=name, corpus=corpus, encoder=encoder, sample=SAMPLE):
        if row["status"] == "unrecorded" and row["sense"]:
            gaps[row["word"]].append(row)
    return gaps


PARTS = {part.__name__: part for part in (all_words, russian, fine_gaps, unrelated_gaps, common_words)}


def main() -> None:
    parser = command_line(__doc__, ["auto"])
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--wikipedia", type=Path, help="a database for Wikipedia. Default: beside the other")
    options = parser.parse_args()
    for part in options.only:
        if part in ("unrelated_gaps", "common_words"):
            db = corpusdb.connect(options.wikipedia or options.database.with_name("dictionaries-wikipedia"))
            if not db.path.exists():
                db.ingest(options.data / "wikipedia", language="en")
                db.annotate()
        else:
            db = open_database(options.database, options.data)
        for encoder in ["fast"] if part == "common_words" else options.encoder:
            print(f"\n{part}, {encoder}", flush=True)
            PARTS[part](db, options.data, encoder)


if __name__ == "__main__":
    main()
