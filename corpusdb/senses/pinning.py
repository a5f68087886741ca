"""Choosing an entry's examples by hand: pinning, shortening and dropping sentences.

A sentence is known by its text and not by its position, so these choices outlast any change to the corpus.
"""

import re
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.errors import CorpusdbError
from corpusdb.hashing import digest
from corpusdb.senses.citations import Citations
from corpusdb.senses.labelling import Labelling
from corpusdb.senses.writing import tidied


def with_sentences(labelling: Labelling, lines: pa.Table) -> list[dict[str, Any]]:
    """Some rows of `Labelling.assigned`, each with its whole sentence as `original`."""
    spans = labelling.hits.text.sentences(lines["position"].to_numpy())
    texts = labelling.with_lines(pa.table({"position": spans.start, "length": spans.length}), window=0)["match"]
    return lines.append_column("original", texts).to_pylist()


def pin(labelling: Labelling, positions: Sequence[int], sense: str | None, shortened: str | None) -> None:
    """Make the sentences at `positions` examples of `sense`, or of the sense that they have.

    Each line also gets the user's label, so that tagging or splitting cannot take it out of that sense.
    """
    lines, inventory = _lines_at(labelling, positions), labelling.inventory
    for line, citation in zip(lines, Citations(labelling.scope).of(positions), strict=True):
        if (name := sense or line["sense"]) is None:
            raise CorpusdbError(f"The line at position {line['position']} has no sense yet. Give it one with --sense.")
        earlier = _unpin(labelling, line["original"])
        example = earlier or {"sentence": line["original"], "original": line["original"], **citation}
        if shortened is not None:
            example["sentence"] = _checked_shortening(shortened, line["original"])
        if not line["is_trusted"] or line["sense"] != name:
            labelling.put("user", [line["position"]], [name])
        inventory.senses[name].examples.append(example)
        inventory.senses[name].is_edited = True
        inventory.dropped = [each for each in inventory.dropped if each != digest(line["original"])]


def drop(labelling: Labelling, chosen: Sequence[int | str]) -> None:
    """Never quote these sentences again. Each is given by a position or, if it is pinned, by some of its text."""
    inventory = labelling.inventory
    sentences = [line["original"] for line in _lines_at(labelling, [at for at in chosen if isinstance(at, int)])]
    pinned = [example for sense in inventory.senses.values() for example in sense.examples]
    for text in (each for each in chosen if isinstance(each, str)):
        found = [example for example in pinned if text.casefold() in example["sentence"].casefold()]
        if len(found) != 1:
            raise CorpusdbError(
                f"--drop takes a position, or words from one pinned example. {text!r} is in {len(found)} of them."
            )
        sentences.append(found[0]["original"] or found[0]["sentence"])
    for sentence in sentences:
        _unpin(labelling, sentence)
    inventory.dropped = sorted({*inventory.dropped, *map(digest, sentences)})


def follow_lines(labelling: Labelling, positions: Sequence[int]) -> None:
    """After the lines at `positions` were labelled, move their pinned sentences to the senses that they now have."""
    senses = labelling.inventory.senses
    if not any(sense.examples for sense in senses.values()):
        return
    lines = labelling.assigned().filter(pc.field("sense").is_valid())
    changed = lines.filter(pc.field("position").isin(positions))["sentence"].unique()
    now: dict[str, list[str]] = {}
    for line in with_sentences(labelling, lines.filter(pc.field("sentence").isin(changed))):
        now.setdefault(line["original"], []).append(line["sense"])
    for name, sense in senses.items():
        for example in [each for each in sense.examples if name not in now.get(each["original"], [name])]:
            sense.examples.remove(example)
            successor = senses[now[example["original"]][0]]
            successor.examples.append(example)
            successor.is_edited = True


def _lines_at(labelling: Labelling, positions: Sequence[int]) -> list[dict[str, Any]]:
    found = labelling.assigned().filter(pc.field("position").isin(pa.array(positions, pa.int64())))
    lines = {line["position"]: line for line in with_sentences(labelling, found)}
    if missing := [position for position in positions if position not in lines]:
        raise CorpusdbError(
            f"There is no occurrence of {labelling.hits.matched} at position {missing[0]}. "
            "`corpusdb examples` lists sentences with their positions."
        )
    return [lines[position] for position in positions]


def _unpin(labelling: Labelling, sentence: str) -> dict[str, Any] | None:
    """Remove a sentence from the pinned examples. Return the example, if it was one."""
    for sense in labelling.inventory.senses.values():
        for example in sense.examples:
            if (example["original"] or example["sentence"]) == sentence:
                sense.examples.remove(example)
                return example
    return None


def _checked_shortening(shortened: str, original: str) -> str:
    """Refuse a quotation with words that its source lacks, unless they stand in square brackets. "" restores it."""
    text, rest = tidied(shortened) or original, (tidied(original) or "").casefold()
    for word in re.findall(r"\w+", re.sub(r"\[.*?\]", " ", text)):
        _, found, rest = rest.partition(word.casefold())
        if not found:
            raise CorpusdbError(
                f"--shorten may only leave words out, and {word!r} is not at that place in the sentence. "
                f"Put your own words in [square brackets]. The sentence is: {original}"
            )
    return text
