"""A query as a tree: conditions on one token, patterns over a run of tokens, and queries that combine their matches."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from typing import TypeVar

from corpusdb.search.spans import Spans

# `*` and `+` stop here, so that no search has to follow a gap to the end of a long document.
MAX_MATCH = 100
Node = TypeVar("Node")


@dataclass(frozen=True)
class Attribute:
    """An attribute of the present token or the one with `label`, after `heads` steps up the dependency tree.

    With no `name` it is the token itself. As a condition, it holds where there is such a token and it has a value.
    """

    name: str | None
    label: str | None = None
    heads: int = 0


@dataclass(frozen=True)
class Compare:
    """An attribute equals `value`, or with `is_regex` matches it in full. `flags` has c and d as in %cd."""

    attribute: Attribute
    value: str
    is_regex: bool = False
    flags: str = ""


@dataclass(frozen=True)
class Same:
    """The condition that two attributes are equal, as in `a.word = b.word`."""

    left: Attribute
    right: Attribute


@dataclass(frozen=True)
class Related:
    """The token `at`, or with `is_dependent` one of its dependents, meets the condition."""

    at: Attribute
    condition: "Condition"
    is_dependent: bool = False


@dataclass(frozen=True)
class Not:
    condition: "Condition"


@dataclass(frozen=True)
class All:
    conditions: tuple["Condition", ...]


@dataclass(frozen=True)
class Either:
    conditions: tuple["Condition", ...]


Condition = Attribute | Compare | Same | Related | Not | All | Either


@dataclass(frozen=True)
class Token:
    """One token that meets the condition, or any token."""

    condition: Condition | None = None
    label: str | None = None


@dataclass(frozen=True)
class Region:
    """The regions of one name, such as sentences, whose attributes meet the condition."""

    name: str
    condition: Condition | None = None


@dataclass(frozen=True)
class Edge:
    """The start or the end of a region. It lies between tokens."""

    region: Region
    is_start: bool


@dataclass(frozen=True)
class Series:
    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Choice:
    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Repeat:
    """A pattern that occurs from `least` to `most` times. `most` is None for no limit."""

    part: "Pattern"
    least: int
    most: int | None


Pattern = Token | Edge | Series | Choice | Repeat


@dataclass(frozen=True)
class Constrained:
    """A pattern with a global condition on its labels."""

    pattern: Pattern
    condition: Condition


@dataclass(frozen=True)
class Filter:
    """The matches of `query` that lie `within` a match of `other`, or are `containing` one."""

    query: "Query"
    operator: str
    other: "Query"
    is_negated: bool = False


@dataclass(frozen=True)
class Meet:
    """The matches of `query` that have a match of `other` in a window: a range of offsets, or a shared region."""

    query: "Query"
    other: "Query"
    window: tuple[int, int] | Region
    is_negated: bool = False
    condition: Condition | None = None


@dataclass(frozen=True)
class Union:
    """The matches of any part. Of those that start at one token, the earlier part's is kept."""

    parts: tuple["Query", ...]


@dataclass(frozen=True, eq=False)
class Listed:
    """Matches that are known already, such as labelled instances."""

    spans: Spans


Query = Pattern | Constrained | Region | Filter | Meet | Union | Listed


def extent(pattern: Pattern) -> tuple[int, int]:
    """The fewest and the most tokens that a match can have."""
    match pattern:
        case Token():
            return 1, 1
        case Edge():
            return 0, 0
        case Repeat(part, least, most):
            shortest, longest = extent(part)
            return shortest * least, min(longest * (MAX_MATCH if most is None else most), MAX_MATCH)
    lows, highs = zip(*map(extent, pattern.parts), strict=True)
    return (sum(lows), min(sum(highs), MAX_MATCH)) if isinstance(pattern, Series) else (min(lows), max(highs))


def nodes(tree: object, kind: type[Node]) -> Iterator[Node]:
    """Every node of one kind in a tree."""
    if isinstance(tree, kind):
        yield tree
    children = [getattr(tree, field.name) for field in fields(tree)] if is_dataclass(tree) else tree
    for child in children if isinstance(children, list | tuple) else ():
        yield from nodes(child, kind)


def labels_set(query: Query) -> set[str]:
    """The labels that a query puts on its matches, such as `a` in `a:[pos="ADJ"]`."""
    match query:
        case Filter() | Meet(is_negated=True):
            return labels_set(query.query)
        case Meet():
            return labels_set(query.query) | labels_set(query.other)
        case Union(parts):
            return set().union(*map(labels_set, parts))
    return {token.label for token in nodes(query, Token) if token.label}


def labels_read(tree: object) -> set[str]:
    """The labels that conditions refer to, apart from those that every match has."""
    return {attribute.label for attribute in nodes(tree, Attribute) if attribute.label} - {"match", "matchend"}
