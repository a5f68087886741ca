"""Whole sentences that are fit to quote in a dictionary, for each sense of a target."""

import tomllib
from importlib.resources import files

import pyarrow as pa

from corpusdb.languages import language_of
from corpusdb.search.windows import tokens_around
from corpusdb.senses.citations import Citations
from corpusdb.senses.description import Description, Row
from corpusdb.senses.labelling import Labelling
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
    notes = ["The score, from 0 to 1, is high for a short, whole and typical sentence that needs no context."]
    if None in labelling.origins():
        notes.append("Some lines have no sense yet. Run `corpusdb senses` to get examples for each sense.")
    return Table(pa.Table.from_pylist(rows, pa.schema(_COLUMNS | {"document": _ID, "position": _ID})), notes)


def best_examples(described: Description, citations: Citations, per_sense: int, sense: str | None = None) -> list[Row]:
    """The best sentences to quote for each sense, or for `sense` alone, with citations and no near-duplicates."""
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
    rows = described.distinct_lines(candidates, per_sense, window=0)
    cited = citations.of([row["position"] for row in rows])
    return [
        row | citation | {"sentence": row["match"], "position": row["target_position"]}
        for row, citation in zip(rows, cited, strict=True)
    ]
