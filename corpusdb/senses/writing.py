"""What a lexicographer writes in an entry: definitions, labels, notes, and the order and nesting of its senses."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from math import inf
from string import ascii_lowercase

from corpusdb.errors import CorpusdbError
from corpusdb.senses.inventory import Inventory, Sense

Offers = dict[str, tuple[str, str]]  # by sense: a definition, and the dictionary that it is from


def tidied(text: str) -> str | None:
    """Typed text on one line, with single spaces. None if it is empty."""
    return unicodedata.normalize("NFC", " ".join(text.split())) or None


def edit_sense(
    inventory: Inventory, name: str, *, parent: str | None = None, is_aside: bool | None = None, **texts: str | None
) -> None:
    """Change one sense. None leaves a part as it is, and "" empties it.

    parent: the name of the sense that it is to be a subsense of.
    texts:  any of `definition`, `usage`, `note`, `pos` and `phrase`.
    """
    sense = inventory.senses[name]
    for part, text in texts.items():
        if text is not None and tidied(text) != getattr(sense, part):
            setattr(sense, part, tidied(text))
            if part == "definition":
                sense.definition_source = None
    if parent is not None:
        above = inventory.senses[parent] if parent else None
        if above and sense in [above, *inventory.ancestors(above)]:
            raise CorpusdbError(f"The sense {name!r} cannot be a subsense of itself, or of one of its own subsenses.")
        sense.parent = above.id if above else None
    if is_aside is not None:
        sense.is_aside = is_aside
    sense.is_edited = True


def adopt_definitions(inventory: Inventory, offers: Offers, name: str | None) -> Offers:
    """Give the sense `name`, or else each that has no definition, the one that it is offered. Return the others."""
    if name is not None and name not in offers:
        raise CorpusdbError(f"No definition in that dictionary fits the sense {name!r}. Write one with --definition.")
    takers = [name] if name else [each for each in offers if not inventory.senses[each].definition]
    for sense in (inventory.senses[each] for each in takers):
        (sense.definition, sense.definition_source), sense.is_edited = offers[sense.name], True
    return {each: offer for each, offer in offers.items() if each not in takers}


def order_senses(inventory: Inventory, names: Sequence[str]) -> None:
    """Put these senses first, in this order. The others follow in the order that they had."""
    if len(set(names)) < len(names):
        raise CorpusdbError("--order names a sense twice.")
    first = [inventory.senses[name] for name in names]
    placed = [sense for sense in inventory.senses.values() if sense.place and sense.name not in names]
    for place, sense in enumerate(first + sorted(placed, key=lambda sense: sense.place or 0), 1):
        sense.place, sense.is_edited = place, True


def outline(inventory: Inventory, instances: Mapping[str, int]) -> list[tuple[str, Sense]]:
    """The entry's senses in reading order, each with its number: 1, 1a, 1b, 2. Subentries come last.

    It leaves out the senses that are set aside, and those with no `instances` that nobody has written about.
    """
    parents = {sense.parent for sense in inventory.senses.values()}
    shown = {
        sense.id: sense
        for sense in inventory.senses.values()
        if not sense.is_aside and (sense.name in instances or sense.is_edited or sense.id in parents)
    }
    ordered = sorted(
        shown.values(),
        key=lambda sense: (bool(sense.phrase), sense.place or inf, -instances.get(sense.name, 0), sense.number),
    )

    def below(parent: str | None, prefix: str) -> Iterator[tuple[str, Sense]]:
        children = [sense for sense in ordered if (sense.parent if sense.parent in shown else None) == parent]
        for at, sense in enumerate(children):
            number = prefix + (ascii_lowercase[at % 26] * (at // 26 + 1) if prefix[-1:].isdigit() else str(at + 1))
            yield number, sense
            yield from below(sense.id, number)

    return list(below(None, ""))
