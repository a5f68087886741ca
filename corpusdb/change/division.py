"""The text that `change` compares, divided into its two sides."""

from dataclasses import dataclass

import numpy as np

from corpusdb.errors import CorpusdbError
from corpusdb.explore.groups import Groups
from corpusdb.explore.sides import Sides, open_sides
from corpusdb.store.scope import Scope
from corpusdb.store.session import Session

FOCUS = 1


@dataclass(frozen=True)
class Division:
    """The two subcorpora that `change` compares, the reference and the focus, as groups of one scope.

    groups: the reference, and then the focus as group FOCUS.
    units:  the number of sampling units on the smaller side.
    """

    sides: Sides
    groups: Groups
    units: int
    notes: list[str]


def divide(
    session: Session, corpus: str | None, where: str | None, reference_where: str | None, sampling_unit: str | None
) -> Division:
    """Split a corpus into two disjoint subcorpora: `where`, and `reference_where` or else all the rest.

    Documents that lack the metadata which the conditions test are in neither.
    """
    if where is None:
        raise CorpusdbError(
            'Say what to compare: --where "year >= 1950", and --reference-where "year < 1900" if not all the rest. '
            "Or name a target and give --by year, to find when it changed."
        )
    if where == reference_where:
        raise CorpusdbError("--where and --reference-where are the same, so the two sides overlap entirely.")
    sides = open_sides(session, corpus, where, None, reference_where or f"NOT ({where})")
    if shared := sides.documents_where("{0} AND {1}"):
        raise CorpusdbError(
            f"--where and --reference-where overlap. Documents on both sides: {shared:,}. Make them exclude each other."
        )
    notes = [f"{sides}."]
    if missing := sides.documents_where("({0} OR {1}) IS NULL"):
        notes.append(f"Documents left out because a value that the conditions test is missing: {missing:,}.")
    both = Scope(session, sides.focus.corpus, f"({where}) OR ({sides.reference.where})")
    groups = Groups(both, [f"({sides.focus.where}) IS TRUE"], sampling_unit)
    return Division(sides, groups, int(np.bincount(groups.units["group_id"], minlength=2).min()), notes)
