"""Build the State of the Union addresses in many steps and in one, and compare what the two databases say of a word."""

import argparse
import logging
import shutil
import sys
import tempfile
from pathlib import Path

import corpusdb

WORD, LABELS = "power", 60
PLACES = {"position", "document", "sentence"}  # these are never used twice, so the two databases differ in them


def without_places(value: object) -> object:
    if isinstance(value, dict):
        return {name: without_places(each) for name, each in value.items() if name not in PLACES}
    return [without_places(each) for each in value] if isinstance(value, list) else value


def label(db: corpusdb.Database, names: list[str], skip: int = 0) -> None:
    """Give made-up senses to the first lines of the word in some addresses."""
    lines = [line for line in db.kwic(f'"{WORD}"', show="name") if line["name"] in names][skip : skip + LABELS]
    for number, sense in enumerate(("first", "second")):
        db.label(WORD, [line["position"] for line in lines[number::2]], sense=sense)


def answers(db: corpusdb.Database) -> dict[str, object]:
    labels = """SELECT senses, "right" FROM labels JOIN concordance($word) USING (position)
        WHERE origin = 'user' ORDER BY position"""
    tables = {"labels": db.sql(labels, {"word": WORD})}
    tables |= {name: getattr(db, name)(WORD) for name in ("kwic", "collocates", "senses", "entry")}
    return {name: without_places(table.to_list()) for name, table in tables.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("addresses", type=Path)
    parser.add_argument("--parse", default="en_core_web_sm")
    options = parser.parse_args()
    logging.disable(logging.INFO)
    with tempfile.TemporaryDirectory() as folder:
        texts = sorted(Path(shutil.copy(path, folder)) for path in options.addresses.glob("*.txt"))
        first, second, third = (texts[part * len(texts) // 3 : (part + 1) * len(texts) // 3] for part in range(3))
        labelled = [path.stem for path in second]
        stepwise, at_once = (corpusdb.connect(Path(folder) / name) for name in ("stepwise", "at-once"))
        stepwise.ingest(first, language="en")
        stepwise.ingest(third)
        stepwise.undo()
        stepwise.ingest(second)
        label(stepwise, labelled)
        stepwise.ingest(third)
        stepwise.annotate(parse=options.parse)
        stepwise.compact()
        second[0].write_text("The power of a new first sentence is small.\n\n" + second[0].read_text())
        stepwise.ingest(second[0])
        stepwise.check()

        at_once.ingest(texts, language="en")
        at_once.annotate(parse=options.parse)
        label(at_once, labelled, skip=1)  # the new sentence has no label
        ours, theirs = answers(stepwise), answers(at_once)
    for name, rows in ours.items():
        print(f"{name}: {len(rows):,} rows, {'equal' if rows == theirs[name] else 'DIFFERENT'}")
    sys.exit(ours != theirs or len(ours["labels"]) != LABELS)
