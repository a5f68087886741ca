"""Check the condition of `--where`. SQL accepts many that cannot mean what their writer meant."""

import json
import re
from collections.abc import Iterator
from typing import Any

import duckdb

from corpusdb.errors import CorpusdbError
from corpusdb.store.entries import Entry
from corpusdb.store.sql import Sql, identifier, literal

MAX_LISTED_VALUES = 30
_EQUALITIES = ("COMPARE_EQUAL", "COMPARE_NOTEQUAL", "COMPARE_IN", "COMPARE_NOT_IN")
_READERS = ("COLUMN_REF", "STAR", "SUBQUERY")
_EXAMPLES = 'year = 1941, year BETWEEN 1900 AND 1950, year IN (1941, 1942) or "first-edition" > 1880'

Node = dict[str, Any]  # a part of DuckDB's parse tree


def checked_condition(scope: Sql, where: str, corpus: Entry[Any]) -> str:
    """Parse `where` as one SQL expression. Refuse it if a part tests no column, or a text value that never occurs."""
    try:
        with scope.running():
            condition = str(duckdb.SQLExpression(where))
    except CorpusdbError as error:
        raise refusal(scope, where, str(error).splitlines()[0]) from error
    types = {name.lower(): kind for name, kind in scope.columns("regions").items()}
    of_tokens = {name.lower() for file in corpus.files["tokens"] for name in file.columns} - types.keys()
    tree = json.loads(scope.value("SELECT json_serialize_sql($text)", text=f"SELECT {condition}"))
    for part in (part for each in tree.get("statements", []) for part in _parts(each["node"]["select_list"][0])):
        if (name := next((name for name in _columns(part) if name.lower() in of_tokens), None)) is not None:
            raise refusal(scope, where, f'{name} belongs to tokens. Test it in the query, as in [{name}="..."].')
        if fault := _lacks_column(part) or _lacks_test(scope, part, types) or _unknown_value(scope, part, types):
            raise refusal(scope, where, fault)
    return condition


def refusal(scope: Sql, where: str, cause: str) -> CorpusdbError:
    """An error about a condition, which lists the columns that it could test."""
    return CorpusdbError(
        f"--where {where!r} failed: {cause}\nWrite an SQL condition, with text in single quotes. "
        f"The columns are: {', '.join(scope.columns('regions'))}."
    )


def _parts(node: Node) -> Iterator[Node]:
    """The tests that AND, OR and NOT join."""
    if node["class"] == "CONJUNCTION" or node["type"] == "OPERATOR_NOT":
        for child in node["children"]:
            yield from _parts(child)
    else:
        yield node


def _nodes(tree: object) -> Iterator[Node]:
    if isinstance(tree, dict):
        yield tree
    for child in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from _nodes(child)


def _columns(node: Node) -> list[str]:
    return [each["column_names"][-1] for each in _nodes(node) if each.get("class") == "COLUMN_REF"]


def _lacks_column(part: Node) -> str | None:
    """An error message if this test uses no column, or else None. `true` and `1 = 1` pass, as programs use them."""
    nodes = list(_nodes(part))
    constants = [node["literal"] for node in nodes if "literal" in node]
    is_meant = all(constant["kind"] == "BOOLEAN" for constant in constants) or (
        part["class"] == "COMPARISON" and len(constants) == 2 and constants[0] == constants[1]
    )
    varies = any(
        node.get("class") in _READERS or re.search("random|uuid", node.get("function_name", "")) for node in nodes
    )
    return None if is_meant or varies else f"a part of it names no column. Name one in each part, as in {_EXAMPLES}."


def _lacks_test(scope: Sql, part: Node, types: dict[str, str]) -> str | None:
    """An error message if this test is a bare column that holds more than yes and no values, or else None."""
    if part["class"] != "COLUMN_REF" or types.get((name := _columns(part)[0]).lower(), "BOOLEAN") == "BOOLEAN":
        return None
    is_other = f"lower({identifier(name)}::VARCHAR) NOT IN ('0', '1', 'true', 'false', 'yes', 'no')"
    return f"{name} is not compared with anything. {_values(scope, name)}" if _holds(scope, name, is_other) else None


def _unknown_value(scope: Sql, part: Node, types: dict[str, str]) -> str | None:
    """An error message if this test compares a text column with an unknown or unquoted value, or else None."""
    sides = part.get("children") or [part.get("left"), part.get("right")] if part["type"] in _EQUALITIES else []
    names = [_columns(side)[0] for side in sides if side["class"] == "COLUMN_REF"]
    column = next((name for name in names if types.get(name.lower()) == "VARCHAR"), None)
    if column is None:
        return None
    for name in names:
        if name.lower() not in types:
            return f"there is no column {name}. If it is a value, write {literal(name)}. {_values(scope, column)}"
    for text in (side["literal"]["text"] for side in sides if side.get("literal", {}).get("kind") == "STRING"):
        if not _holds(scope, column, f"{identifier(column)} = {literal(text)}"):
            return f"no text has {literal(text)} as its {column}. {_values(scope, column)}"
    return None


def _view_of(scope: Sql, column: str) -> str:
    """The view to read a metadata column from. Documents are few, so they are far quicker to read than sentences."""
    is_of_documents = column.lower() in map(str.lower, scope.columns("document_regions"))
    return "document_regions" if is_of_documents else "regions"


def _holds(scope: Sql, column: str, test: str) -> bool:
    return bool(scope.query(f"SELECT 1 FROM {_view_of(scope, column)} WHERE {test} LIMIT 1"))


def _values(scope: Sql, column: str) -> str:
    """A sentence that lists a column's commonest values."""
    rows = f"SELECT {identifier(column)} AS value FROM {_view_of(scope, column)}"
    commonest = f"FROM ({rows}) WHERE value IS NOT NULL GROUP BY value ORDER BY count(*) DESC, value"
    values = [literal(value) for value in scope.query(f"{commonest} LIMIT {MAX_LISTED_VALUES + 1}")[0].to_pylist()]
    is_all = len(values) <= MAX_LISTED_VALUES
    return f"Its {'values' if is_all else 'commonest values'} are: {', '.join(values[:MAX_LISTED_VALUES]) or 'none'}."
