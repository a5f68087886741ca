"""Drafting a dictionary entry from a target's senses."""

from pathlib import Path

import numpy as np

from corpusdb.counts.window import Window
from corpusdb.explore.collocates import collocates
from corpusdb.search.occurrences import Occurrences
from corpusdb.senses.citations import Citations
from corpusdb.senses.description import Description, Row, provenance
from corpusdb.senses.entry_formats import write_entry
from corpusdb.senses.examples import best_examples
from corpusdb.senses.induction import cover_new_occurrences
from corpusdb.senses.labelling import Labelling
from corpusdb.senses.outputs import output_path
from corpusdb.senses.settings import Settings
from corpusdb.senses.substitutes import near_synonyms
from corpusdb.table import Table

COLLOCATES = 8
COLLOCATE_WINDOW = 4
_CITED = ("sentence", "source", "author", "title", "date", "url")
_LISTED = ("sense", "instances", "share", "collocates", "near_synonyms", "first_date", "last_date")


def entry_table(
    labelling: Labelling, output: str | Path | None, overwrite: bool, examples: int, date: str | None
) -> Table:
    """Draft a dictionary entry, write it to `output` if given, and return a table of its senses. None is saved."""
    path = output_path(output, [".md", ".json", ".xml"], "They give Markdown, JSON and TEI Lex-0.", overwrite)
    citations = Citations(labelling.scope, date)
    notes = cover_new_occurrences(labelling, Settings())
    entry = draft_entry(labelling, citations, examples)
    if not citations.columns["date"]:
        notes.append("The entry has no dates. If a column holds them, name it with --date.")
    if path:
        write_entry(entry, path)
    notes.append(f"Wrote {path}." if path else "To write the whole entry, add --output FILE.md, .json or .xml.")
    return Table([{column: sense[column] for column in _LISTED} for sense in entry["senses"]], notes)


def draft_entry(labelling: Labelling, citations: Citations, examples: int) -> Row:
    """Draft a target's dictionary entry as plain dicts and lists. docs/entries.md lists its keys."""
    hits, described = labelling.hits, Description(labelling)
    senses = described.summary(lines=0).to_pylist()
    quoted = best_examples(described, citations, examples)
    synonyms = near_synonyms(labelling, {sense["sense"]: sense["words"] for sense in senses}, described.stop_words)
    dates = hits.scope.rows("senses/date_ranges", column=column) if (column := citations.columns["date"]) else []
    ranges = {sense: {"first_date": first, "last_date": last} for sense, first, last in dates}

    def drafted(sense: Row) -> Row:
        name, patterns = sense["sense"], zip(sense["patterns"], sense["pattern_shares"], strict=True)
        return {
            **{key: sense[key] for key in ("sense", "pos", "instances", "share", "stability")},
            "patterns": [{"pattern": pattern, "share": share} for pattern, share in patterns],
            "collocates": _as_written(hits, _collocates(labelling, name, described.stop_words)),
            "near_synonyms": _as_written(hits, synonyms[name]),
            **ranges.get(name, {"first_date": None, "last_date": None}),
            "examples": [{key: row[key] for key in _CITED} for row in quoted if row["sense"] == name],
        }

    written = hits.scope.rows("senses/headword", target=hits.name)
    return {
        "headword": written[0][0] if written else hits.name,
        "language": hits.scope.language,
        "corpus": str(hits.scope),
        "instances": hits.count,
        "per_million": 1e6 * hits.count / hits.scope.tokens,
        "provenance": provenance(labelling),
        "senses": list(map(drafted, senses)),
    }


def _collocates(labelling: Labelling, sense: str, stop_words: list[str]) -> list[str]:
    """The words that collocate most strongly with the target in one sense, by logDice."""
    hits, scope, of_sense = labelling.hits, labelling.scope, labelling.assigned(sense)
    part = Occurrences(
        scope, hits.name, corpus=scope.corpus, where=scope.where, forms=labelling.forms, with_labelled=True
    )
    part.keep(lambda spans: np.isin(spans.start, of_sense["position"]), "in one sense")
    floor = 3 if len(of_sense) >= 100 else 2
    unit = "lemma" if hits.scope.has("lemma") else "word"
    found = collocates(part, Window.of(COLLOCATE_WINDOW, unit=unit), min_count=floor, stop_words=stop_words)
    return [word for word in found["word"][: COLLOCATES + 1].to_pylist() if word != hits.name][:COLLOCATES]


def _as_written(hits: Occurrences, words: list[str]) -> list[str]:
    """Restore the usual capitalisation of case-folded words, such as Tisch for tisch."""
    spellings = dict(hits.scope.rows("senses/usual_spellings", words=words))
    return [spellings.get(word, word) for word in words]
