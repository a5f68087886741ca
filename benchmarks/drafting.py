"""Time `draft` on a database's commonest words. Each run is undone, so the database ends as it began."""

import argparse
import tempfile
from pathlib import Path

from measuring import corpusdb_cost

import corpusdb
from corpusdb.senses.drafting import commonest_words
from corpusdb.store.scope import Scope

COMMONEST = 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path, help="one corpus, with no saved senses")
    parser.add_argument(
        "--words", type=int, nargs="+", default=[20, 200], help=f"fewer than {COMMONEST} are evenly spaced among those"
    )
    parser.add_argument("--encoder")
    options = parser.parse_args()
    db, encoder = corpusdb.connect(options.database), ["--encoder", options.encoder] if options.encoder else []
    for count in options.words:
        with db._store.read() as session:
            words = commonest_words(Scope(session, None), max(count, COMMONEST), [])
        step = len(words) // count
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder) / "words.txt").write_text("\n".join(words[step // 2 :: step]), encoding="utf-8")
            cost = corpusdb_cost("draft", db.path, file, "--memory", "2GB", *encoder)
        ((drafted, lines),) = (row.values() for row in db.sql("SELECT count(DISTINCT target), count(*) FROM instances"))
        db.undo()
        figures = f"{cost.cpu_seconds:.0f} s of CPU", f"{cost.seconds:.0f} s in all", f"{cost.gigabytes:.1f} GB"
        print(f"{drafted} words", f"{lines:,} lines", options.encoder or "counts", *figures, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
