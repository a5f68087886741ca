"""Time the import of WordNet from a sheet, its export in each format, and the import of each export.

Usage: python benchmarks/dictionary_formats.py WORDNET_SHEET [ENDING...]
It prints CPU seconds and peak memory, and whether the senses came back the same. For `lmf` and `jsonl`, which are only
read, it writes the sheet's senses in that format itself: the second five times over, and to import within 300 MB.
"""

import csv
import json
import lzma
import resource
import sys
import tempfile
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from lxml import etree
from lxml.builder import E
from measuring import corpusdb_cost

import corpusdb

_COLUMNS = "word, sense, number, pos, definition, examples, synonyms"
_DIFFERENT = f"""
    SELECT count(*) FROM (SELECT 1 FROM dictionary_senses GROUP BY {_COLUMNS} HAVING count(*) <> 2)"""


def timed(job: str, *command: object) -> None:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    cost = corpusdb_cost(*command)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    print(f"{job}\t{seconds:.1f} s\t{cost.gigabytes:.2f} GB", flush=True)


def entries(sheet: Path) -> list[tuple[tuple[str, str], list[dict[str, str]]]]:
    with lzma.open(sheet, "rt", encoding="utf-8", newline="") as file:
        return [(key, list(rows)) for key, rows in groupby(csv.DictReader(file), itemgetter("word", "pos"))]


def write_lmf(sheet: Path, path: Path) -> None:
    words, synsets = [], {}
    for (word, _), rows in entries(sheet):
        senses = [E.Sense(id=row["sense"], synset=row["synset"]) for row in rows]
        words.append(E.LexicalEntry(E.Lemma(writtenForm=word, partOfSpeech=rows[0]["synset"][0]), *senses))
        synsets |= {row["synset"]: row for row in rows}
    lexicon = E.Lexicon(*words, language="en")
    for id, row in synsets.items():
        examples = map(E.Example, filter(None, row["example"].split(" | ")))
        lexicon.append(E.Synset(E.Definition(row["definition"]), *examples, id=id))
    etree.ElementTree(E.LexicalResource(lexicon)).write(path, encoding="utf-8", pretty_print=True)


def write_jsonl(sheet: Path, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for (word, pos), rows in entries(sheet):
            senses = [{"glosses": [row["definition"]], "examples": [{"text": row["example"]}]} for row in rows]
            file.writelines(json.dumps({"word": f"{word}{n}", "pos": pos, "senses": senses}) + "\n" for n in range(5))


def main(sheet: Path, endings: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        database = Path(name) / "db"
        timed("import the sheet", "import-dictionary", database, sheet, "--name", "wordnet")
        for ending in endings:
            file = Path(name) / f"wordnet.{ending}"
            if ending in ("lmf", "jsonl"):
                (write_lmf if ending == "lmf" else write_jsonl)(sheet, file)
                memory = "300MB" if ending == "jsonl" else "2GB"
                timed(
                    f"import .{ending}",
                    "import-dictionary",
                    Path(name) / ending,
                    file,
                    "--name",
                    "d",
                    "--memory",
                    memory,
                )
                continue
            timed(f"export .{ending}", "export-dictionary", database, file, "--name", "wordnet")
            timed(f"import .{ending}", "import-dictionary", database, file, "--name", "copy", "--replace")
            print("senses that differ:", *corpusdb.connect(database).sql(_DIFFERENT)[0].values(), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["lmf", "jsonl", "csv", "json", "xml", "lift"])
