"""Whole sentences that are fit to quote in a dictionary, for each sense of a target."""

import tomllib
from importlib.resources import files

import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.hashing import digest
from corpusdb.languages import language_of
from corpusdb.search.windows import tokens_around
from corpusdb.senses.citations import Citations
from corpusdb.senses.description import Description, Row
from corpusdb.senses.labelling import Labelling
from corpusdb.senses.pinning import with_sentences
from corpusdb.table import Table

PER_SENSE = 20
MAX_TOKENS = 80
RARE = 4e-6  # a word is rare below this share of all tokens
_TEXT, _ID = pa.string(), pa.int64()
_COLUMNS = {"sense": _TEXT, "sentence": _TEXT, "score": pa.float64(), "source": _TEXT, "url": _TEXT}


def examples_table(labelling: Labelling, sense: str | None, per_sense: int | None) -> Table:
    """The result of the `examples` command: the best sentences to quote for each sense, with their sources."""
    chosen = None if sense is None else labelling.existing_sense(sense)
    rows = best_examples(Description(labelling), Citations(labelling.scope), per_sense or PER_SENSE, chosen)
    aside = {name for name, each in labelling.inventory.senses.items() if each.is_aside and name != chosen}
    rows = [row for row in rows if row["sense"] not in aside]
    notes = ["The score is high for a short, whole and typical sentence that needs no context, and 1 for a pinned one."]
    if None in labelling.origins():
        notes.append("Some lines have no sense yet. Run `corpusdb senses` to get examples for each sense.")
    return Table(pa.Table.from_pylist(rows, pa.schema(_COLUMNS | {"document": _ID, "position": _ID})), notes)


def best_examples(described: Description, citations: Citations, per_sense: int, sense: str | None = None) -> list[Row]:
    """The best sentences to quote for each sense, or for `sense` alone, with citations and no near-duplicates.

    All pinned examples come first, and dropped sentences are left out.
    """
    hits = described.labelling.hits
    language = language_of(hits.scope.language).code
    lists = tomllib.loads((files("corpusdb") / "data/examples.toml").read_text(encoding="utf-8")).get(language, {})
    anaphors = lists.get("anaphors", "").split()
    sentences = hits.scope.table("senses/example_sentences", max_tokens=MAX_TOKENS, sense=sense)
    hits.scope.put("example_sentences", sentences)
    hits.scope.put("example_tokens", tokens_around(hits.text, sentences, 2, 2))
    hits.scope.make(
        "senses/example_features",
        corpus=hits.scope.corpus,
        rare_below=RARE * described.corpus_tokens,
        capitalises_nouns=lists.get("capitalises_nouns", False),
        stop_words=described.stop_words,
        anaphors=anaphors,
    )
    openers = [opener.replace("_", " ") for opener in anaphors + lists.get("openers", "").split()]
    patterns = {name: lists.get(name) for name in ("gap", "definite")}
    candidates = hits.scope.table("senses/examples", candidates=100 + 10 * per_sense, openers=openers, **patterns)
    pinned, dropped = pinned_examples(described.labelling, sense), described.labelling.inventory.dropped
    unwanted = {*dropped, *(digest(example["original"] or "") for example in pinned)}
    rows = described.distinct_lines(candidates, per_sense + len(unwanted), window=0)
    rows = [row for row in rows if digest(row["match"]) not in unwanted]
    by_sense: dict[str | None, list[Row]] = {row["sense"]: [] for row in [*rows, *pinned]}
    for example in pinned:
        by_sense[example["sense"]].append(example)
    for row, citation in zip(rows, citations.of([row["position"] for row in rows]), strict=True):
        if len(by_sense[row["sense"]]) < per_sense:
            quoted = {"sentence": row["match"], "position": row["target_position"], "is_pinned": False}
            by_sense[row["sense"]].append(row | citation | quoted)
    return [example for examples in by_sense.values() for example in examples]


def pinned_examples(labelling: Labelling, sense: str | None = None) -> list[Row]:
    """The pinned examples of each sense, or of `sense`. One whose text has left the corpus has no position."""
    senses = [each for each in labelling.inventory.senses.values() if each.examples and sense in (None, each.name)]
    lines = with_sentences(labelling, labelling.assigned().filter(pc.field("is_trusted"))) if senses else []
    places = {(line["sense"], line["original"]): {key: line[key] for key in ("document", "position")} for line in lines}
    return [
        example
        | {"sense": each.name, "score": 1.0, "is_pinned": True}
        | places.get((each.name, example["original"]), {})
        for each in senses
        for example in each.examples
    ]
