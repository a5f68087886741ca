"""Print what the check after an ingest says of each real corpus of running text. Nothing is stored.

Usage: python benchmarks/doubts.py DATA_FOLDER
"""

import logging
import sys
from pathlib import Path

from corpusdb import readers
from corpusdb.ingest.doubts import Doubts
from corpusdb.readers.notes import Notes

CORPORA = {"state-of-the-union/texts": "en", "tei": None, "eltec-german": "de", "wikipedia": "en"}


def main(data: Path) -> None:
    logging.basicConfig(level=logging.INFO, stream=sys.stdout, format="  %(levelname)s %(message)s")
    for name, language in CORPORA.items():
        print(name, flush=True)
        doubts = Doubts(language, is_unique=False)
        batches = readers.read(readers.find_files([data / name]), readers.ReadOptions(), notes=Notes())
        documents = sum(len(batch.documents) for batch in doubts.watched(batches))
        doubts.report()
        print(f"  documents: {documents:,}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
