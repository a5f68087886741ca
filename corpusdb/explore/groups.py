"""Divide a text into groups by its metadata, as `--by` does in every command."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import duckdb
import numpy as np
import pyarrow as pa

from corpusdb.arrays import beside
from corpusdb.errors import CorpusdbError, check_choice
from corpusdb.readers.columns import free_names
from corpusdb.search.occurrences import Occurrences
from corpusdb.store.scope import Scope
from corpusdb.store.sql import identifier, literal
from corpusdb.table import Table

MAX_GROUPS = 10_000


@dataclass(frozen=True)
class GroupKey:
    """One column or expression of `--by`, and the heading that results give it."""

    name: str
    sql: str
    is_column: bool


class Groups:
    """The groups into which `by` divides a scope, numbered from 0 in order of value. A missing value is last.

    It gives the scope the table `grouped_sentences` (sentence, document, unit, start, tokens, group_id).

    by:            columns of `regions` or SQL over them, in a list or with commas. `AS name` sets a heading.
    sampling_unit: the column whose values `unit` numbers, from -1 down. Text with no value has its document as unit.
    any_columns:   allow more than MAX_GROUPS groups if `by` only names columns.

    values: a row for each group and a column for each key.
    sizes:  `group_id`, `documents`, `tokens` and `place`, which is the group's value as a number: years for a date.
    """

    def __init__(
        self, scope: Scope, by: str | Sequence[str], sampling_unit: str | None = None, *, any_columns: bool = False
    ) -> None:
        self.scope, self.keys = scope, parse_keys(scope, by)
        self.sampling_unit = None if sampling_unit is None else metadata_columns(scope, [sampling_unit])[0]
        self.names = [key.name for key in self.keys]
        self._evaluate()
        count = scope.value("SELECT count(DISTINCT value) FROM group_keys")
        if count > MAX_GROUPS and not (any_columns and all(key.is_column for key in self.keys)):
            raise CorpusdbError(
                f"--by {self} makes {count:,} groups, and the limit is {MAX_GROUPS:,}. "
                'Make them wider, as in --by "year // 10 * 10", or keep to some of them with --where.'
            )
        rows = scope.table("explore/groups/described")
        self.values = rows.select(["value"]).flatten().rename_columns(self.names)
        self.sizes = rows.drop_columns("value")
        if len(self.keys) > 1 or rows["place"].null_count > self.values[0].null_count:
            self.sizes = self.sizes.drop_columns("place").append_column("place", pa.nulls(len(rows), pa.float64()))

    @classmethod
    def with_values(cls, scope: Scope, by: str | Sequence[str], sampling_unit: str | None = None) -> Self:
        """Make the groups, and refuse a scope that has no text, or no value for `by`."""
        groups = cls(scope, by, sampling_unit)
        if not scope.tokens:
            raise CorpusdbError(f"There is no text in {scope}.")
        if all(column.null_count == len(groups) for column in groups.values.columns):
            raise CorpusdbError(f"No document in {scope} has a value for --by {groups}. Add them with `metadata`.")
        return groups

    @classmethod
    def periods(cls, scope: Scope, by: str | Sequence[str], otherwise: str, sampling_unit: str | None = None) -> Self:
        """Make groups that are periods of time. If they have no order, raise an error that ends with `otherwise`."""
        groups = cls.with_values(scope, by, sampling_unit)
        if not groups.is_ordered:
            raise CorpusdbError(f"This needs periods, and --by {groups} does not give numbers or dates. {otherwise}")
        return groups

    def __len__(self) -> int:
        return len(self.values)

    def __str__(self) -> str:
        return ", ".join(self.names)

    @property
    def is_ordered(self) -> bool:
        """Whether the groups lie on a scale: there is one key, and its values are numbers or dates."""
        return self.sizes["place"].null_count < len(self)

    @property
    def places(self) -> np.ndarray:
        """Each group's value as a number (in years for a date), or NaN if it has none."""
        return self.sizes["place"].to_numpy()

    @property
    def notes(self) -> list[str]:
        """A note for the user on how many documents have no value to group by. Empty if all have one."""
        is_missing = self.values[0].is_null()
        missing = sum(self.sizes["documents"].filter(is_missing).to_pylist())
        return [f"Documents with no value for {self.names[0]}: {missing:,}."] if missing else []

    @cached_property
    def units(self) -> pa.Table:
        """Each sampling `unit` in each group, with its `tokens` there. The scope gets it too, as `group_units`."""
        self.scope.make("explore/groups/group_units")
        return self.scope.query("FROM group_units ORDER BY unit_id")

    @property
    def units_name(self) -> str:
        """What the sampling units are, in the plural, for notes."""
        return f"values of {self.sampling_unit}" if self.sampling_unit else "documents"

    def of(self, hits: pa.Table) -> pa.Table:
        """Add each hit's `group_id` and `unit`, and sort them in text order. They need `position` and `sentence`."""
        self.scope.put("ungrouped", hits)
        return self.scope.table("explore/groups/with_groups")

    def label(self, group: int) -> str:
        """A group's values as text."""
        values = (column[group].as_py() for column in self.values.columns)
        return ", ".join("no value" if value is None else str(value) for value in values)

    def condition_of_periods(self, periods: Sequence[int]) -> str:
        """The condition for `--where` that chooses these groups, which must follow each other in time."""
        key, values = self.keys[0].sql, self.values[0].take(pa.array(periods, pa.int64())).to_pylist()
        written = [literal(_exactly(value)) for value in values]
        if not written or isinstance(values[0], str):  # text need not sort in the order of time
            return f"{key} IN ({', '.join(written)})" if written else "false"
        return f"{key} BETWEEN {written[0]} AND {written[-1]}"

    def labelled(self, rows: pa.Table) -> pa.Table:
        """Replace `group_id` with the group's values, as the first columns. A column name that clashes gains a `_`."""
        rest = rows.drop_columns("group_id")
        names = free_names(self.names, rest.column_names)
        return beside(self.values.take(rows["group_id"]).rename_columns(names), rest)

    def _evaluate(self) -> None:
        scope = self.scope
        try:
            fields = ", ".join(f"key_{at} := {duckdb.SQLExpression(key.sql)}" for at, key in enumerate(self.keys))
            unit = identifier(self.sampling_unit) if self.sampling_unit else "NULL"
            scope.execute(
                "CREATE OR REPLACE TEMP TABLE group_keys AS\n"
                f"SELECT sentence, struct_pack({fields}) AS value, nullif({unit}::VARCHAR, '') AS unit\n"
                "FROM regions WHERE sentence IN (SELECT sentence FROM scope_sentences)"
            )
        except (duckdb.Error, CorpusdbError) as error:
            columns = ", ".join(f"{name} ({kind})" for name, kind in scope.columns("regions").items())
            raise CorpusdbError(
                f"--by {str(self)!r} failed: {str(error).splitlines()[0]}\n"
                f'Give a column, or an SQL expression such as "year // 10 * 10". The columns are: {columns}.'
            ) from error


def distribution(occurrences: Occurrences, by: str | Sequence[str]) -> pa.Table:
    """Count the hits in each group of `by`, with its `tokens` and `per_million`. Groups with no hit are included."""
    groups = Groups(occurrences.scope, by, any_columns=True)
    return groups.labelled(occurrences.scope.table("explore/groups/distribution"))


def list_groups(scope: Scope, by: str | Sequence[str]) -> Table:
    """List the groups of `by`, each with its size, its value as a number (`place`) and its `--where` condition."""
    groups = Groups(scope, by, any_columns=True)
    conditions = [condition(groups.keys, values) for values in zip(*groups.values.to_pydict().values(), strict=True)]
    if scope.where is not None:
        conditions = [f"({scope.where}) AND {each}" for each in conditions]
    return Table(groups.labelled(groups.sizes.append_column("condition", pa.array(conditions, "str"))), groups.notes)


def condition(keys: Sequence[GroupKey], values: Sequence[object]) -> str:
    """The condition for `--where` that chooses the group with these values, one for each key."""
    tests = (
        f"{key.sql} IS NULL" if value is None else f"{key.sql} = {literal(_exactly(value))}"
        for key, value in zip(keys, values, strict=True)
    )
    return " AND ".join(tests)


def metadata_columns(scope: Scope, names: Sequence[str]) -> list[str]:
    """Check that each name is a metadata column, in any letter case, and return the columns' exact spellings."""
    spelling = _spellings(scope)
    chosen = [spelling.get(name.lower(), name) for name in names]
    for name in chosen:
        check_choice("metadata column", name, spelling.values())
    return list(dict.fromkeys(chosen))


def _spellings(scope: Scope) -> dict[str, str]:
    return {column.lower(): column for column in scope.columns("regions")}


def parse_keys(scope: Scope, by: str | Sequence[str]) -> list[GroupKey]:
    """Split `--by` into keys. Text that names a column is that column, so `first-published` needs no quotes."""
    known, keys = _spellings(scope), []
    for text in [by] if isinstance(by, str) else by:
        for parts in ([text], text.split(","), _split_expressions(text)):
            if all(part.strip().lower() in known for part in parts):
                break
        for part in filter(None, map(str.strip, parts)):
            if part.lower() in known or part.isidentifier():
                (column,) = metadata_columns(scope, [part])
                keys.append(GroupKey(column, identifier(column), is_column=True))
            else:
                named = re.fullmatch(r'(.+?)\s+AS\s+(\w+|"[^"]+")', part, re.IGNORECASE | re.DOTALL)
                sql, name = (named[1], named[2].strip('"')) if named else (part, part)
                keys.append(GroupKey(name, f"({sql})", is_column=False))
    if not keys:
        raise CorpusdbError('--by needs a column, such as year, or an SQL expression, such as "year // 10 * 10".')
    return list(dict.fromkeys(keys))


def _split_expressions(text: str) -> list[str]:
    """Split at the commas that are outside brackets and quotes."""
    data, depth, cuts = text.encode(), 0, [-1]
    for at, _ in duckdb.tokenize(text):
        mark = data[at : at + 1]
        depth += (mark in b"([{") - (mark in b")]}")
        if mark == b"," and not depth:
            cuts.append(at)
    return [data[start + 1 : stop].decode() for start, stop in pairwise([*cuts, len(data)])]


def _exactly(value: object) -> object:
    """Prepare a value for an SQL equality test. A float becomes text, since SQL would read its digits as a DECIMAL."""
    return repr(value) if isinstance(value, float) else value
