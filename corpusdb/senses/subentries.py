"""Subentries: senses whose lines are those of one phrase, such as `blow up`, and are found by matching it."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.errors import CorpusdbError
from corpusdb.explore.phrases import phrase_positions
from corpusdb.search.occurrences import Occurrences
from corpusdb.senses.labelling import Labelling


def phrase_lines(labelling: Labelling, phrase: str) -> list[int]:
    """The positions of the target's occurrences in a phrase: as `phrases` counts them, or else as typed."""
    if positions := phrase_positions(labelling.hits, phrase):
        return positions
    scope = labelling.scope
    scope.put("other_hits", Occurrences(scope, phrase, corpus=scope.corpus).store().scope.query("FROM hits"))
    return [position for (position,) in scope.rows("senses/within_matches")]


def add_subentry(labelling: Labelling, phrase: str) -> str:
    """Make a sense for a phrase, unless it has one, and return the sense's name. `fill_subentries` gives it lines."""
    inventory = labelling.inventory
    if existing := [name for name, sense in inventory.senses.items() if sense.phrase == phrase]:
        return existing[0]
    if not phrase_lines(labelling, phrase):
        raise CorpusdbError(
            f"No occurrence of {labelling.hits.matched} is part of {phrase!r}. See `corpusdb phrases`, "
            "or say which lines belong to it with --lines."
        )
    return inventory.add(inventory.meaning(phrase)).name


def known_wording(labelling: Labelling, phrase: str) -> str:
    """The phrase of the subentry that this is another form of, as `blew up` is of `blow up`. Otherwise itself."""
    known = sorted({sense.phrase for sense in labelling.inventory.senses.values() if sense.phrase})
    if phrase in known or not known or not (lines := phrase_lines(labelling, phrase)):
        return phrase
    in_use = labelling.assigned().filter(pc.field("position").isin(lines))["sense"].drop_null().unique().to_pylist()
    alike = filter(None, (labelling.inventory.senses[name].phrase for name in in_use))
    return next((each for each in alike if phrase_lines(labelling, each) == lines), phrase)


def fill_subentries(labelling: Labelling) -> None:
    """Move each phrase's lines to its subentry. Lines that a person labelled stay where they are.

    A line that is in two phrases goes to the longer. The parts of a subentry that was split keep their lines.
    """
    by_phrase: dict[str, list[str]] = {}
    for name in labelling.inventory.numbers():
        if phrase := labelling.inventory.senses[name].phrase:
            by_phrase.setdefault(phrase, []).append(name)
    taken: set[int] = set()
    for phrase in sorted(by_phrase, key=len, reverse=True):
        positions = set(phrase_lines(labelling, phrase)) - taken
        taken |= positions
        is_elsewhere = ~pc.field("sense").isin(by_phrase[phrase]) & ~pc.field("is_trusted")
        is_in_phrase = pc.field("position").isin(pa.array(positions, pa.int64()))
        _put_phrase(
            labelling, labelling.assigned().filter(is_in_phrase & is_elsewhere)["position"], by_phrase[phrase][0]
        )


def put_strong_phrases(labelling: Labelling, phrases: Sequence[tuple[str, list[int]]]) -> None:
    """Make a subentry for each phrase that has none, from its positions. These are drafts, like clusters."""
    inventory = labelling.inventory
    for phrase, positions in phrases:
        if all(sense.phrase != phrase for sense in inventory.senses.values()):
            _put_phrase(labelling, positions, phrase)
            inventory.senses[phrase].phrase = phrase


def _put_phrase(labelling: Labelling, positions: Sequence[int], name: str) -> None:
    """Give lines to a subentry. They count as clustered, so they can be split, and yield to a person's labels."""
    if count := len(positions):
        labelling.put("tagger", positions, [None] * count)
        labelling.put("cluster", positions, [name] * count, confidence=[1.0] * count)


def subentry_names(labelling: Labelling) -> list[str]:
    """The names of the senses that stand for a phrase."""
    return [name for name, sense in labelling.inventory.senses.items() if sense.phrase]
