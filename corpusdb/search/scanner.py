"""Reading a query from left to right, with errors that point at the place."""

import re
from collections.abc import Callable
from typing import TypeVar

from corpusdb.errors import CorpusdbError

MAX_DEPTH = 30
Part = TypeVar("Part")

# What other CQL engines have and this one lacks: how each begins, its name, and what to use in its place.
_UNSUPPORTED = [
    (r"(?:[lr]bound(?:_of)?)\s*\(", "The function {}", "Use the anchors <s> and </s>."),
    (r"(?:dist|distabs|distance)\s*\(", "The function {}", "Put a gap such as []{{2,5}} between the tokens."),
    (r"strlen\s*\(", "The function {}", 'Use a regular expression such as ".{{10,}}".'),
    (r"(?:ws|term|swap|ccoll)\s*\(", "The function {}", "See `corpusdb sketch`, or use head[...] and dependent[...]."),
    (r"(?!MU\b|not\b|within\b|containing\b)\w+\(", "The function {}", "Counts and numbers can be tested in SQL."),
    (r"\[:", "The look-ahead {}", "Begin the query with (?longest) to take a whole run of tokens."),
    (r"\d*~", "The thesaurus operator {}", "See `corpusdb neighbours`."),
    (r"\$\w+", "The word list {}", 'Write its words as "a|b|c".'),
    (r"/\w+\[", "The macro {}", "Write out what it stands for."),
    (r"TAB\b", "A {} query", "Write the gaps as []{{0,2}}."),
    (r"expand\b", "{}", "Use --whole-sentence, or <s/> containing ..."),
    (r"cut\b", "{}", "Use --limit."),
    (r"(?:sort|count|group|show|tabulate)\b(?!\s*[!=])", "The command {}", "See --sort, and `corpusdb frequencies`."),
    (r"matches\b", "The operator {}", "Use `contains`, or a regular expression."),
    (r"[<>]=|[<>](?=\s*[\"\d])", "Comparing with {}", "Test metadata with --where."),
    (r":[\w-]+\s", "The alignment constraint {}", "Corpora are searched one at a time."),
]


class Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.depth = text, 0, 0

    def take(self, regex: str) -> re.Match[str] | None:
        """Skip spaces, and then move past what `regex` matches, if it does."""
        self.at = len(self.text) - len(self.text[self.at :].lstrip())
        found = re.compile(regex, re.DOTALL).match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found

    def need(self, regex: str, expected: str) -> str:
        if found := self.take(regex):
            return found[0]
        raise self.missing(expected)

    def separated(self, rule: Callable[[], Part], separator: str) -> tuple[Part, ...]:
        parts = [rule()]
        while self.take(separator):
            parts.append(rule())
        return tuple(parts)

    def enclosed(self, rule: Callable[[], Part], closing: str, expected: str | None = None) -> Part:
        """Parse `rule` and then the `closing` bracket, and return what the rule gave."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.error(f"The query needs brackets nested at most {MAX_DEPTH} deep")
        part = rule()
        self.need(re.escape(closing), expected or closing)
        self.depth -= 1
        return part

    def refuse_unsupported(self) -> None:
        for regex, name, advice in _UNSUPPORTED:
            if found := self.take(f"(?=({regex}))"):
                raise self.error(f"{name.format(found[1].strip('( '))} is not supported", advice.format())

    def missing(self, expected: str) -> CorpusdbError:
        self.refuse_unsupported()
        return self.error(f"The query needs {expected}")

    def error(self, cause: str, advice: str = "") -> CorpusdbError:
        line = re.sub(r"\s", " ", self.text)
        return CorpusdbError(f"{cause} at character {self.at + 1}:\n  {line}\n  {' ' * self.at}^\n{advice}".rstrip())
