"""Time `draft` on a database's commonest words. Each run is undone, so the database ends as it began."""

import argparse
from pathlib import Path

from measuring import corpusdb_cost

import corpusdb


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path, help="one corpus, with no saved senses")
    parser.add_argument("--words", type=int, nargs="+", default=[200, 2000])
    parser.add_argument("--encoder")
    options = parser.parse_args()
    encoder = ["--encoder", options.encoder] if options.encoder else []
    for words in options.words:
        cost = corpusdb_cost("draft", options.database, "--commonest", words, *encoder)
        corpusdb.connect(options.database).undo()
        print(f"| {words:,} | {options.encoder or 'counts'} | {cost.seconds / 60:.1f} min | {cost.gigabytes:.1f} GB |")


if __name__ == "__main__":
    main()
