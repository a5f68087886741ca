"""Reading CQL, the query language of the Corpus Workbench and Sketch Engine."""

import re
from dataclasses import replace

from corpusdb.search.cql_conditions import ConditionParser
from corpusdb.search.pattern import (
    MAX_MATCH,
    All,
    Attribute,
    Choice,
    Condition,
    Constrained,
    Edge,
    Filter,
    Meet,
    Pattern,
    Query,
    Region,
    Repeat,
    Series,
    Token,
    Union,
    labels_read,
    labels_set,
)

STRATEGIES = ("standard", "shortest", "longest", "traditional")
MAX_OPERATORS = 30
_QUANTIFIERS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_NAME = r"[^\W\d][\w:.-]*"
_QUOTED_NAME = rf"""["']{_NAME}["']"""  # as BlackLab may write a region
_LABEL = r"(?:(\w+)\s*:|@\d?:?)\s*(?=[\[(\"'“<])"
_A_TOKEN = 'a token such as "word" or [pos="NOUN"]'
_SIGNS_OF_CQL = [
    r"""^[(\s]*(?:(?:\w+\s*:|@\d?|TAB\s|\d*~|!)\s*)?(?:\[.|["“].|'.+'(?!\w))""",  # it begins with a token
    r"""^[(\s]*\w+:\(\s*["'“\[]""",
    r"""^[(\s]*(?:MU\s*)?\(\s*(?:(?:meet|union)\b.*["'“\[<]|\?\s*\w+\s*\))""",
    rf"""</{_NAME}>|<{_NAME}\s*/>|<(?:s|p|doc|text)>|<{_NAME}>\s*(?:\w+:)?[<"'“\[(]""",  # but <unk> is a word
    rf"</?{_QUOTED_NAME}[\s/>]",
    r"""\[\s*\]|\w\s*!?==?\s*["'“\[]|["\]]\s+!?(?:within|containing)\b|^/\w+\[.*\]\s*;?$""",
]


def is_cql(target: str) -> bool:
    """Whether a target is meant as CQL, rightly written or not. A bracket or quotation mark alone is a word."""
    return any(re.search(sign, target, re.DOTALL) for sign in _SIGNS_OF_CQL)


def parse_cql(text: str) -> tuple[Query, str]:
    """Parse CQL, and return the query with its matching strategy."""
    parser = _QueryParser(text)
    strategy = "standard"
    if parser.take(r"\(\s*\?"):
        strategy = parser.need(rf"(?i:{'|'.join(STRATEGIES)})", f"one of {', '.join(STRATEGIES)}").lower()
        parser.need(r"\)", ")")
    query = parser.query()
    parser.need(r";?\s*\Z", f"{_A_TOKEN}, `within`, `containing`, `::` or the end")
    return query, strategy


class _QueryParser(ConditionParser):
    """Parses a CQL query by recursive descent, with one method for each rule of the grammar."""

    operators = 0

    def query(self) -> Query:
        query = self.choice()
        while True:
            if self.take("::|&"):
                query = self.constrained(query, self.condition())
            elif found := self.take(r"(?i)(!|not\s)?\s*(within|containing)\b\s*(!|not\b)?"):
                is_negated = bool(found[1]) != bool(found[3])
                query = Filter(query, found[2].lower(), self.named_region() or self.choice(), is_negated)
            else:
                return query
            self.count_operator()

    def constrained(self, query: Query, condition: Condition) -> Query:
        """Attach a global condition (`::`) to the part of the query that defines the labels it uses."""
        labels = labels_read(condition)
        match query:
            case Filter(other=other) if labels and labels <= labels_set(other):
                return replace(query, other=self.constrained(other, condition))
            case Filter():
                return replace(query, query=self.constrained(query.query, condition))
            case Union(parts):
                return Union(tuple(self.constrained(part, condition) for part in parts))
            case Constrained(condition=earlier) | Meet(condition=earlier):
                both = All((earlier, condition)) if earlier else condition
                constrained: Query = replace(query, condition=both)
            case _:
                constrained = Constrained(self.as_pattern(query), condition)
        if labels and not labels <= labels_set(query):
            raise self.error("Comparing labels across `within`, `containing` or `union` is not supported, but stands")
        return constrained

    def choice(self) -> Query:
        return _any_of(self.separated(self.series, r"\|"))

    def series(self) -> Query:
        parts = self.separated(self.repeat, rf"""(?=[\[("'“]|<[/<]?["']?{_NAME}|MU\b|{_LABEL})""")
        return parts[0] if len(parts) == 1 else Series(tuple(map(self.as_pattern, parts)))

    def repeat(self) -> Query:
        part = self.item()
        if symbol := self.take(r"[?*+]"):
            return Repeat(self.as_pattern(part), *_QUANTIFIERS[symbol[0]])
        if not self.take(r"\{"):
            return part
        low, comma, high = self.need(r"\d{1,9} *(?:, *\d{0,9})?|, *\d{1,9}", "a count such as 2 or 0,3").partition(",")
        least = int(low or 0)
        most = (int(high) if high.strip() else None) if comma else least
        if not least <= (MAX_MATCH if most is None else most) <= MAX_MATCH:
            raise self.missing(f"counts in rising order, up to {MAX_MATCH}")
        self.need(r"\}", "}")
        return Repeat(self.as_pattern(part), least, most)

    def item(self) -> Query:
        if found := self.take(_LABEL):
            if not self.take(r"""(?=[\["'“])"""):
                raise self.error("A label on a group or a region is not supported", "Put it on one token.")
            token = Token(self.token().condition, found[1] or "target")
            self.labels.add(found[1] or "target")
            return token
        if found := self.take(r"(?:MU\s*)?\(\s*(meet|union)\b"):
            self.count_operator()
            return self.enclosed(self.meet if found[1] == "meet" else self.union, ")")
        if self.take(r"(?:MU\s*)?\("):
            return self.enclosed(self.query, ")")
        return self.tag() if self.take("(?=<)") else self.token()

    def token(self) -> Token:
        if self.take(r"\[\s*\]"):
            return Token()
        if self.take(r"\[(?!:)"):
            return Token(self.enclosed(self.condition, "]", "&, | or ]"))
        return Token(self.value(Attribute("word"), _A_TOKEN))

    def tag(self) -> Edge | Region:
        """Parse `<s>`, `</s>`, or a whole region as `<s/>` or `<<s>>`, with any tests of its attributes."""
        opening = self.need("<[</]?", "<")
        name = self.need(f"{_NAME}|{_QUOTED_NAME}", "the name of a region, such as s or doc").strip("\"'").lower()
        condition = None
        if self.take(r"(?=!?=)"):
            condition = self.compared(Attribute(name))
        elif opening != "</" and not self.take("(?=/?>)"):
            self.region = name
            condition, self.region = self.condition(), None
        closing = self.need(">>" if opening == "<<" else "/?>", ">")
        return Edge(Region(name, condition), opening == "<") if closing == ">" else Region(name, condition)

    def named_region(self) -> Region | None:
        """Parse the region after `within` or `containing`, written as `s` or a lone `<s>`. None if there is none."""
        if self.take(r"(?=\d+(?!\w|\s*:))"):
            raise self.error("`within` a number of tokens or regions is not supported", "Use a gap, or `meet`.")
        start = self.at
        if found := self.take(r"(?!MU\b)[^\W\d][\w-]*\b(?!\s*:(?!:))"):
            return Region(found[0].lower())
        is_alone = r"(?=\Z|[;)&]|::|!|not\b|within\b|containing\b)"
        if self.take("(?=<[^/])") and isinstance(tag := self.tag(), Edge) and self.take(is_alone):
            return tag.region
        self.at = start
        return None

    def meet(self) -> Meet:
        query, is_negated, other = self.item(), bool(self.take(r"not\b|!")), self.item()
        if offsets := self.take(r"([-+]?\d{1,9})\s+([-+]?\d{1,9})\b"):
            if int(offsets[1]) > int(offsets[2]):
                raise self.missing("offsets in rising order, such as -3 3")
            return Meet(query, other, (int(offsets[1]), int(offsets[2])), is_negated)
        if self.take(r"(?=\))"):
            return Meet(query, other, (1, 1), is_negated)
        name = self.need(rf"<?{_NAME}(?: */?>)?", "two offsets such as -3 3, or a region such as s")
        return Meet(query, other, Region(name.strip("</ >").lower()), is_negated)

    def union(self) -> Query:
        return _any_of((self.item(), *self.separated(self.item, r"(?=[^)])")))

    def as_pattern(self, query: Query) -> Pattern:
        if isinstance(query, Region):
            return Series((Edge(query, True), Repeat(Token(), 1, None), Edge(Region(query.name), False)))
        if not isinstance(query, Pattern):
            cause = "`meet`, `within`, `containing` or `::` inside a sequence of tokens is not supported, but ends"
            raise self.error(cause, "Put it around the whole sequence.")
        return query

    def count_operator(self) -> None:
        self.operators += 1
        if self.operators > MAX_OPERATORS:
            raise self.error(f"The query needs at most {MAX_OPERATORS} of `within`, `containing`, `meet` and `::`")


def _any_of(parts: tuple[Query, ...]) -> Query:
    patterns = tuple(part for part in parts if isinstance(part, Pattern))
    return parts[0] if len(parts) == 1 else Choice(patterns) if len(patterns) == len(parts) else Union(parts)
