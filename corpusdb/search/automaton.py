"""A pattern as a position automaton (Glushkov 1961): one state for each token that the pattern spells out."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

from corpusdb.errors import CorpusdbError
from corpusdb.search.pattern import MAX_MATCH, Choice, Edge, Pattern, Repeat, Series, Token, extent, nodes

MAX_STATES = 300
START = 0


@dataclass(frozen=True)
class _Piece:
    """The first and last states of one part of a pattern."""

    first: frozenset[int] = frozenset()
    last: frozenset[int] = frozenset()
    is_optional: bool = True


class Automaton:
    """A pattern as states and the moves between them.

    steps: what it takes to enter each state: a token, which is read, or the edge of a region.
    moves: the pairs of a state and one that can follow it.
    final: the states in which a match can end.
    """

    def __init__(self, pattern: Pattern) -> None:
        shortest, self.longest = extent(pattern)
        if shortest == 0:
            raise CorpusdbError(
                "Every token of the query is optional. Make it need at least one, as in []+. A whole region is <s/>."
            )
        if shortest > MAX_MATCH:
            raise CorpusdbError(f"A match can have at most {MAX_MATCH} tokens, and this query needs {shortest}.")
        self.steps: dict[int, Token | Edge] = {}
        self.moves: set[tuple[int, int]] = set()
        whole = self._build(pattern)
        self.moves.update(product([START], whole.first))
        self.final = whole.last

    def _build(self, pattern: Pattern) -> _Piece:
        match pattern:
            case Token() | Edge():
                if len(self.steps) == MAX_STATES:
                    raise CorpusdbError(f"The query spells out more than {MAX_STATES} tokens. Use smaller counts.")
                state = len(self.steps) + 1
                self.steps[state] = pattern
                return _Piece(frozenset([state]), frozenset([state]), is_optional=False)
            case Choice(parts):
                pieces = list(map(self._build, parts))
                first = frozenset(state for piece in pieces for state in piece.first)
                last = frozenset(state for piece in pieces for state in piece.last)
                return _Piece(first, last, any(piece.is_optional for piece in pieces))
            case Series(parts):
                whole = _Piece()
                for part in _joined_repeats(parts):
                    whole = self._join(whole, self._build(part))
                return whole
        return self._repeat(pattern)

    def _repeat(self, repeat: Repeat) -> _Piece:
        if repeat.most == 0 or (extent(repeat)[1] == 0 and not any(nodes(repeat, Edge))):
            return _Piece()
        # x{0,3} is built as (x (x x?)?)?, so that a run of tokens is matched in one way only.
        tail = _Piece()
        for _ in range(1 if repeat.most is None else repeat.most - repeat.least):
            joined = self._join(self._build(repeat.part), tail)
            tail = _Piece(joined.first, joined.last)
        if repeat.most is None:
            self.moves.update(product(tail.last, tail.first))
        return self._join(self._build(Series((repeat.part,) * repeat.least)), tail)

    def _join(self, left: _Piece, right: _Piece) -> _Piece:
        self.moves.update(product(left.last, right.first))
        first = left.first | right.first if left.is_optional else left.first
        last = left.last | right.last if right.is_optional else right.last
        return _Piece(first, last, left.is_optional and right.is_optional)


def _joined_repeats(parts: tuple[Pattern, ...]) -> list[Pattern]:
    """Write x? x? as x{0,2}, which has far fewer ways to match the same text."""
    joined: list[Pattern] = []
    for part in parts:
        match joined[-1:], part:
            case [Repeat(Token(label=None) as token, 0, int(most))], Repeat(other, 0, int(more)) if token == other:
                joined[-1] = Repeat(token, 0, most + more)
            case _:
                joined.append(part)
    return joined


@dataclass(frozen=True)
class Anchor:
    """A token of a pattern, which stands from `nearest` to `furthest` tokens after the start of a match."""

    token: Token
    nearest: int
    furthest: int


def rarest_anchors(pattern: Pattern, cost: Callable[[Anchor], float], before: tuple[int, int] = (0, 0)) -> list[Anchor]:
    """Choose the tokens to look up in the index: the cheapest set such that every match holds one of them."""
    match pattern:
        case Token():
            return [Anchor(pattern, before[0], min(before[1], MAX_MATCH - 1))]
        case Repeat(part):
            return rarest_anchors(part, cost, before)
        case Choice(parts):
            return [anchor for part in parts for anchor in rarest_anchors(part, cost, before)]
    assert isinstance(pattern, Series)
    choices = []
    for part in pattern.parts:
        shortest, longest = extent(part)
        if shortest:
            choices.append(rarest_anchors(part, cost, before))
        before = before[0] + shortest, before[1] + longest
    return min(choices, key=lambda anchors: sum(map(cost, anchors)))
