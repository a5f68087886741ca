"""The lines behind a count. Each `of_` function makes a table's `behind`: row -> column -> the arguments of `kwic`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from corpusdb.explore.candidates import chosen_tags
from corpusdb.explore.groups import GroupKey, condition, parse_keys
from corpusdb.search.occurrences import Occurrences
from corpusdb.search.text import Text
from corpusdb.store.scope import Scope
from corpusdb.table import Behind, Query, Row


@dataclass(frozen=True)
class Words:
    """Gives the query for just the tokens that a list of words counted. A plain word would find other forms too.

    chosen:    the `corpus` and `where` of the list.
    tags:      the tags that were counted, or none for all.
    uncounted: for a lemma, its words that the list left out, such as stop words.
    """

    chosen: Query
    unit: str
    tags: Sequence[str]
    uncounted: Mapping[str, list[str]]
    ngram: int = 1

    @classmethod
    def of(
        cls, scope: Scope, unit: str, pos: Sequence[str] = (), stop_words: Sequence[str] | None = None, ngram: int = 1
    ) -> Self:
        """stop_words: those of a list that counts only tokens with a letter. None for one that counts every token."""
        uncounted = []
        if unit != "word" and stop_words is not None:
            uncounted = scope.rows("explore/uncounted_words", stop_words=list(stop_words))
        return cls(scope.chosen, unit, chosen_tags(scope, pos) if pos else [], dict(uncounted), ngram)

    def __call__(self, label: str) -> Query:
        tokens = map(self._token, label.split(" ") if self.ngram > 1 else [label])
        return self.chosen | {"target": " ".join(tokens) + (" within s" if self.ngram > 1 else "")}

    def _token(self, label: str) -> str:
        word, _, tag = label.rpartition("/") if self.unit == "lemma-pos" and "/" in label else (label, "", "")
        tests = [_test("word" if self.unit == "word" else "lemma", word)]
        tests += [_test("word", other, "!==") for other in self.uncounted.get(word, [])]
        if tags := [_test("pos", each) for each in ([tag] if tag else self.tags)]:
            tests.append(tags[0] if len(tags) == 1 else f"({' | '.join(tags)})")
        return f"[{' & '.join(tests)}]"


@dataclass(frozen=True)
class InGroup:
    """Narrows a query to the group of a row, whose first columns are the values of `keys`."""

    keys: Sequence[GroupKey]

    @classmethod
    def of(cls, scope: Scope, by: str | Sequence[str] | None) -> Self:
        return cls(parse_keys(scope, by) if by else [])

    def __call__(self, query: Query, row: Row) -> Query:
        if not self.keys:
            return query
        group = condition(self.keys, list(row.values())[: len(self.keys)])
        return query | {"where": f"({query['where']}) AND {group}" if "where" in query else group}


def of_words(column: str, counts: Mapping[str, Words]) -> Behind:
    """For a list with a word in `column`. `counts` has the columns that count its tokens."""
    return partial(_of_words, column, counts)


def of_queries(column: str, counts: Mapping[Any, dict[str, Query]]) -> Behind:
    """For a table whose queries are known already. `counts` has those of each row, by its value in `column`."""
    return partial(_of_queries, column, counts)


def of_groups(hits: Occurrences, by: str | Sequence[str], narrowing: Query) -> Behind:
    """For the `hits` in each group. `narrowing` has any other options that `kwic` was given, such as `near`."""
    return partial(_of_groups, hits.query | narrowing, InGroup.of(hits.scope, by))


def of_trends(found: Sequence[Occurrences], by: str | Sequence[str]) -> Behind:
    """For the `hits` of each target, or of each of its senses, in each group."""
    return partial(_of_trends, {each.name: each.query for each in found}, InGroup.of(found[0].scope, by))


def of_collocates(hits: Occurrences, window: Query, by: str | Sequence[str] | None) -> Behind:
    """For a list of collocates. `window` has the options that go with `kwic --near`, unless they are its defaults."""
    words = Words.of(hits.scope, window.get("unit", "word"), window.get("pos", ()))
    return partial(_of_collocates, hits.query | window, words, InGroup.of(hits.scope, by))


def of_sketch(hits: Occurrences, versus: Occurrences | None) -> Behind:
    """For a sketch, or the difference between two."""
    counts = {"observed": hits.query} | ({"versus_observed": versus.query} if versus else {})
    unit = "lemma-pos" if Text.of(hits.scope).lexicon.tags else "lemma"
    return partial(_of_sketch, counts, Words.of(hits.scope, unit))


def of_spellings(words: Words) -> Behind:
    """For the frequencies of a `variant` and of its `standard`."""
    return partial(_of_spellings, words)


def with_sense(query: Query, sense: str | None) -> Query:
    """Narrow a query to one sense or, for None, to the lines that have none."""
    rest = {name: value for name, value in query.items() if name != "labelled"}
    return rest | ({"labelled": "none"} if sense is None else {"sense": sense})


def sketch_row(row: Row) -> str:
    """Format a word sketch's row as the value that `kwic --relation` takes, such as amod=central/ADJ."""
    return f"{row['relation']}={_tagged(row)}"


def _of_words(column: str, counts: Mapping[str, Words], row: Row) -> dict[str, Query]:
    return {count: words(row[column]) for count, words in counts.items()}


def _of_queries(column: str, counts: Mapping[Any, dict[str, Query]], row: Row) -> dict[str, Query]:
    return counts[row[column]]


def _of_groups(query: Query, in_group: InGroup, row: Row) -> dict[str, Query]:
    return {"hits": in_group(query, row)}


def _of_trends(queries: Mapping[str, Query], in_group: InGroup, row: Row) -> dict[str, Query]:
    query = queries[row["target"]]
    is_divided = "sense" in row and (row["sense"] is not None or "labelled" in query or "forms" in query)
    return {"hits": in_group(with_sense(query, row["sense"]) if is_divided else query, row)}


def _of_collocates(query: Query, words: Words, in_group: InGroup, row: Row) -> dict[str, Query]:
    near = in_group(query | {"near": row["word"]}, row)
    return {"observed": near, "lines": near, "frequency": in_group(words(row["word"]), row)}


def _of_sketch(counts: Mapping[str, Query], words: Words, row: Row) -> dict[str, Query]:
    observed = {count: query | {"relation": sketch_row(row)} for count, query in counts.items()}
    return observed | ({"frequency": words(_tagged(row))} if "frequency" in row else {})


def _of_spellings(words: Words, row: Row) -> dict[str, Query]:
    return {f"{column}_frequency": words(row[column]) for column in ("variant", "standard")}


def _tagged(row: Row) -> str:
    return row["word"] + (f"/{row['pos']}" if row["pos"] else "")


def _test(attribute: str, text: str, operator: str = "==") -> str:
    return f'{attribute}{operator}"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'
