"""Describe each sense of a target by its share, distinctive words, patterns, substitutes and typical lines."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

import pyarrow as pa

from corpusdb.arrays import beside
from corpusdb.explore.groups import Groups
from corpusdb.explore.shares import share_bounds
from corpusdb.languages import StopWords, load_stop_words
from corpusdb.search.windows import tokens_around
from corpusdb.senses.labelling import Labelling
from corpusdb.senses.review import Review
from corpusdb.senses.settings import Settings

Row = dict[str, Any]

WORDS = 9
PATTERNS = 4
CONTEXT_WINDOW = 10
TYPICAL_WINDOW = 7
STABLE = 0.6
MAX_DESCRIBED = 1_500  # occurrences of each sense
MAX_SHARED_WORDS = 0.55  # the share of two lines' words past which they are near-duplicates
_LINE = pa.struct({"position": pa.int64(), "left": pa.string(), "match": pa.string(), "right": pa.string()})
_ORIGINS = {
    "cluster": "clustered",
    "tagger": "tagged",
    "model": "predicted by another model",
    "user": "labelled by you",
    "file": "labelled in the corpus's files",
    "pseudoword": "labelled as a pseudoword",
    None: "with no sense yet",
}


class Description:
    """Describes each sense by the words and patterns around a random sample of its occurrences.

    It makes the tables `sense_sample`, `sense_contexts` and `telling_words` in the labelling's scope. `summary` and
    `best_examples` read them.

    stop_words: never listed as a sense's distinctive words. Default: the list used to cluster, or the language's.
    """

    def __init__(self, labelling: Labelling, stop_words: StopWords = None) -> None:
        self.labelling, scope, text = labelling, labelling.scope, labelling.hits.text
        choice = Settings().or_saved(labelling).stop_words if stop_words is None else stop_words
        typed = {"words": load_stop_words(choice, scope.language)}
        self.stop_words = scope.query("SELECT as_word(unnest) FROM unnest($words::VARCHAR[])", typed)[0].to_pylist()
        self.corpus_tokens = scope.manifest.corpora[scope.corpus].info["tokens"]
        sample = scope.table("senses/sample", per_sense=MAX_DESCRIBED, confident_share=1)
        sentences = text.sentences(sample["position"].to_numpy())
        scope.put("sense_sample", beside(sample, pa.table({"start": sentences.start, "tokens": sentences.length})))
        scope.put("near_tokens", tokens_around(text, sample, CONTEXT_WINDOW, CONTEXT_WINDOW))
        scope.make("senses/sense_contexts")
        scope.make("senses/telling_words", corpus=scope.corpus, tokens=self.corpus_tokens, stop_words=self.stop_words)

    def summary(self, lines: int = 3) -> pa.Table:
        """A table of each sense's share, distinctive words, patterns and typical lines, commonest sense first.

        `typical_lines` has the lines of `typical` in parts: position, left, match and right.
        """
        hits, known = self.labelling.hits, self.labelling.inventory.senses
        hits.scope.make("senses/word_order_patterns", stop_words=self.stop_words)
        hits.scope.make("senses/grammar_patterns", is_parsed=hits.scope.is_parsed)
        hits.scope.make("senses/patterns")
        rows = hits.scope.table("senses/summary", words=WORDS, patterns=PATTERNS)
        senses, texts = rows["sense"].to_pylist(), pa.list_(pa.string())
        candidates = hits.scope.table("senses/typical_lines", candidates=50 + 10 * lines, size=TYPICAL_WINDOW)
        typical = self.distinct_lines(candidates, lines, TYPICAL_WINDOW)
        best = {sense: [line for line in typical if line["sense"] == sense] for sense in senses}
        return (
            rows.add_column(4, "typical", pa.array([list(map(as_text, best[sense])) for sense in senses], texts))
            .append_column("substitutes", pa.array([known[sense].substitutes or [] for sense in senses], texts))
            .append_column("stability", pa.array([known[sense].stability for sense in senses], pa.float64()))
            .append_column("typical_lines", pa.array([best[sense] for sense in senses], pa.list_(_LINE)))
        )

    def distinct_lines(self, candidates: pa.Table, per_sense: int, window: int) -> list[Row]:
        """The best `per_sense` candidate lines of each sense, skipping near-duplicates, with their text added.

        candidates: rows with `sense`, `position`, `length` and `words`, sense by sense and best first.
        """
        senses = groupby(candidates.to_pylist(), itemgetter("sense"))
        chosen = [line for _, lines in senses for line in islice(_unlike_each_other(lines), per_sense)]
        return self.labelling.with_lines(pa.Table.from_pylist(chosen, candidates.schema), window).to_pylist()


def _unlike_each_other(lines: Iterable[Row]) -> Iterator[Row]:
    seen: list[set[str]] = []
    for line in lines:
        words = set(line["words"] or [""])
        if all(len(words & other) <= MAX_SHARED_WORDS * (len(words) + len(other)) / 2 for other in seen):
            seen.append(words)
            yield line


def as_text(line: Row) -> str:
    """A concordance line as plain text, with its match in brackets."""
    gap = "" if line["right"].startswith((*".,;:!?)",)) else " "
    return f"{line['left']} [{line['match']}]{gap}{line['right']}".strip()


def shares_by(labelling: Labelling, by: str | Sequence[str], sampling_unit: str | None = None) -> pa.Table:
    """Each sense's `instances`, and its `share` with an interval, in each group of the metadata `by`, such as year."""
    groups = Groups(labelling.scope, by, sampling_unit, any_columns=True)
    uses = groups.of(labelling.scope.query("SELECT position, sentence, sense FROM assigned"))
    labelling.scope.put("share_bounds", share_bounds(uses))
    return groups.labelled(labelling.scope.table("senses/shares_by"))


def cautions(labelling: Labelling) -> list[str]:
    """Warnings for the user about unstable senses, and about lines that fit no sense."""
    notes = covered_by_predictions(labelling)
    if shaky := shaky_senses(labelling):
        notes.append(
            f"Senses that another sample would draw differently (stability under {STABLE}): {', '.join(shaky)}."
        )
    if outliers := len(Review(labelling, outliers=True)):
        notes.append(f"Lines that fit no sense well: {outliers:,}. List them with `corpusdb review --outliers`.")
    return notes


def shaky_senses(labelling: Labelling) -> list[str]:
    """The senses of these occurrences that another sample would draw differently."""
    shown = {each.sense for each in labelling.usage if each.is_inside}
    stability = {name: sense.stability for name, sense in labelling.inventory.senses.items() if name in shown}
    return [name for name, value in stability.items() if value is not None and value < STABLE]


def covered_by_predictions(labelling: Labelling) -> list[str]:
    """A list with a message if imported predictions are hidden here but shown by other commands, or else empty."""
    if "model" in labelling.origins() or not any(each.is_inside for each in labelling.usage if each.origin == "model"):
        return []
    return ["Other commands show the predictions that you loaded, on the lines that have no trusted label."]


def provenance(labelling: Labelling) -> str:
    """A sentence that counts the occurrences by how they got their sense: clustered, tagged, labelled and so on."""
    parts = [f"{count:,} {_ORIGINS[origin]}" for origin, count in labelling.origins().items()]
    return f"Occurrences of {labelling.hits.matched}: {', '.join(parts)}."
