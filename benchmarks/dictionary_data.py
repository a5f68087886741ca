"""The database and the words that the benchmarks on dictionaries share."""

import argparse
import csv
import json
import lzma
import sys
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import corpusdb

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT))

from training.data import _test_lemmas, is_development  # noqa: E402

SAMPLE = 60  # uses of a word in SemCor
MIN_USES, MIN_SENSE_USES, MIN_SENSE_SHARE = 15, 3, 0.1
REPORTED_WORDS = 100


class Use(NamedTuple):
    """A labelled word of SemCor, as the `place`-th token of the corpus. `sense` may be that of a phrase around it."""

    place: int
    sense: str


def command_line(description: str | None, encoders: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, nargs="?", default=ROOT.parent / "shared/data", help="the data sets")
    parser.add_argument("--database", type=Path, default=ROOT / "build/dictionaries", help="kept between runs")
    parser.add_argument("--encoder", nargs="+", default=encoders)
    return parser


def open_database(path: Path, data: Path) -> corpusdb.Database:
    """The database at `path`, with the dictionary `wordnet` and the corpora `semcor` and `all-words`.

    SemCor comes as a user's corpus would, with lemmas but with no labels and no parts of speech.
    """
    db = corpusdb.connect(path)
    if not path.exists():
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "semcor.vrt"
            file.write_text("\n".join(_as_vertical(data)), encoding="utf-8")
            db.ingest(file, corpus="semcor", columns="word,lemma", language="en")
        db.ingest(data / "wsd-all/ALL.data.xml", key=data / "wsd-all/ALL.gold.key.txt", corpus="all-words")
        db.import_dictionary(data / "wordnet/senses.csv.xz", name="wordnet")
    return db


def wordnet_rows(data: Path) -> list[dict[str, str]]:
    with lzma.open(data / "wordnet/senses.csv.xz", "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def semcor_uses(data: Path) -> dict[str, list[Use]]:
    """Each lemma's labelled uses."""
    uses, place = defaultdict(list), 0
    for _, tokens in _sentences(data):
        for place, (_, lemma, sense) in enumerate(tokens, place):  # noqa: B020
            if sense:
                uses[lemma].append(Use(place, sense))
        place += 1
    return uses


def divided_words(uses: dict[str, list[Use]], data: Path) -> tuple[list[str], list[str]]:
    """Words with two attested senses that training never saw: those to choose settings on, and those to report."""
    held_out = _test_lemmas(data)
    words = [word for word in uses if word in held_out or is_development(word)]
    words = [word for word in words if word.isalpha() and len(attested_senses(word, uses[word])) > 1]
    words.sort(key=lambda word: (word not in held_out, zlib.crc32(word[::-1].encode())))
    return words[REPORTED_WORDS:], words[:REPORTED_WORDS]


def attested_senses(word: str, uses: list[Use]) -> list[str]:
    """The senses that have a fair number of a common word's uses, from the commonest."""
    counts = Counter(use.sense for use in uses if use.sense.startswith(f"{word}%"))
    least = max(MIN_SENSE_USES, MIN_SENSE_SHARE * counts.total())
    return [sense for sense, count in counts.most_common() if count >= least and counts.total() >= MIN_USES]


def _sentences(data: Path) -> Iterator[tuple[str, list[tuple[str, str, str]]]]:
    """The fully labelled part of SemCor: a file's name, and a sentence's (form, lemma, sense), one for each word."""
    with lzma.open(data / "semcor/semcor.jsonl.xz", "rt", encoding="utf-8") as file:
        for record in (record for record in map(json.loads, file) if not record["file"].startswith("brownv")):
            senses, tokens = dict(record["senses"]), []
            for index, token in enumerate(record["tokens"]):
                forms, sense = token.replace("``", '"').replace("''", '"').split(), senses.get(index, "")
                lemmas = sense.partition("%")[0].split("_")
                is_whole = sense and len(lemmas) == len(forms)
                tokens += [(form, lemmas[at], sense) if is_whole else (form, form, "") for at, form in enumerate(forms)]
            if tokens:
                yield record["file"], tokens


def _as_vertical(data: Path) -> Iterator[str]:
    current = None
    for name, tokens in _sentences(data):
        if name != current:
            yield f'{"</text>" if current else ""}\n<text id="{name}">'
        current = name
        yield from ("<s>", *(f"{form}\t{lemma}".replace("<", "&lt;") for form, lemma, _ in tokens), "</s>")
    yield "</text>"
