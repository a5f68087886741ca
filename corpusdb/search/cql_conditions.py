"""Reading the conditions of CQL: what stands inside [ ] and < >, and after ::."""

import re
from dataclasses import replace

from corpusdb.search.pattern import All, Attribute, Compare, Condition, Either, Not, Related, Same
from corpusdb.search.scanner import MAX_DEPTH, Scanner

STRING = r""""(?:\\.|""|[^"\\])*"|'(?:\\.|''|[^'\\])*'|“[^”]*”"""
_DEPENDENT = ("dependent", "child")
_USUAL = ("word", "form", "lemma", "pos", "tag", "head")


def comparison(attribute: Attribute, regex: str, flags: str = "") -> Compare:
    """A test of an attribute against a regular expression. Plain text is compared as text, which is quicker."""
    if not flags and re.fullmatch(r"(?:[^\\.^$*+?{}\[\]|()]|\\\W)*", regex):
        return Compare(attribute, re.sub(r"\\(.)", r"\1", regex))
    return Compare(attribute, regex, is_regex=True, flags=flags)


class ConditionParser(Scanner):
    """Parses a CQL condition by recursive descent, with one method for each rule of the grammar."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.labels = {"match", "matchend"}
        self.region: str | None = None  # inside <speech ...>, the attribute `who` is the column `speech_who`

    def condition(self) -> Condition:
        *premises, conclusion = self.separated(self.either, "->")
        return Either((*map(Not, premises), conclusion)) if premises else conclusion

    def either(self) -> Condition:
        parts = self.separated(self.both, r"\|")
        return parts[0] if len(parts) == 1 else Either(parts)

    def both(self) -> Condition:
        parts = self.separated(self.test, r"&|(?=\w)" if self.region else "&")
        return parts[0] if len(parts) == 1 else All(parts)

    def test(self) -> Condition:
        is_negated = self.need(r"[!\s]*", "").count("!") % 2 == 1
        if self.take(r"\("):
            condition = self.enclosed(self.condition, ")")
        else:
            self.refuse_unsupported()
            condition = self.about(self.need(r"\w+(?:[.-]\w+)*", "an attribute such as word, lemma or pos").split("."))
        return Not(condition) if is_negated else condition

    def about(self, path: list[str]) -> Condition:
        """Parse the test that follows a path such as `pos`, `a.head.lemma`, `head[...]` or `dependent.lemma`."""
        attribute, rest = self.attribute(path)
        if attribute.name in _DEPENDENT and (rest or self.take(r"(?=\[)")):
            inner = self.about(rest) if rest else self.about(["_"])
            return Related(replace(attribute, name=None), inner, is_dependent=True)
        if rest:
            raise self.error(f"The query needs the label {path[0]}: on an earlier token, for {'.'.join(path)}")
        if attribute.name is None and self.take(r"\["):
            inner = self.enclosed(self.condition, "]", "&, | or ]")
            return inner if attribute == Attribute(None) else Related(attribute, inner)
        return self.compared(attribute)

    def attribute(self, path: list[str]) -> tuple[Attribute, list[str]]:
        """Split a dotted path such as `a.head.lemma` into its first attribute and the remaining steps."""
        if len(path) > MAX_DEPTH:
            raise self.error(f"The query needs at most {MAX_DEPTH} steps to a head or dependent")
        if self.region:
            return Attribute(f"{self.region}_{'.'.join(path).lower()}"), []
        is_label = path[0] in self.labels and (len(path) > 1 or path[0] not in _USUAL)
        steps = [step.lower() for step in path[is_label or path[0] == "_" :]]
        heads = next((at for at, step in enumerate(steps) if step != "head"), len(steps))
        name = steps[heads] if heads < len(steps) else None
        return Attribute(name, path[0] if is_label else None, heads), steps[heads + 1 :]

    def compared(self, attribute: Attribute) -> Condition:
        found = self.take(r"!?==?|(?:not\s+)?contains\b")
        if not found:
            if attribute.name in _USUAL:
                raise self.missing("=, != or ==")
            return attribute
        operator, sides = found[0], [attribute]
        if path := self.take(rf"(?:_|{'|'.join(map(re.escape, [*self.labels, *_USUAL]))})\b(?:\.\w+)*"):
            sides.append(self.attribute(path[0].split("."))[0])
            if (attribute.name is None) != (sides[1].name is None):
                raise self.error("The query needs an attribute on both sides or on neither, as in a.word = b.word")
            condition: Condition = Same(*sides)
        elif attribute.name is None:
            raise self.error("The query needs an attribute of that token, such as .lemma, before the value")
        else:
            condition = self.value(attribute, "a value in quotes", operator)
        if not operator.startswith(("!", "not")):
            return condition
        # A token that is not there, such as a root's head, is neither equal nor unequal to anything.
        tokens = [replace(side, name=None) for side in sides if side.label or side.heads]
        return All((*tokens, Not(condition))) if tokens else Not(condition)

    def value(self, attribute: Attribute, expected: str, operator: str = "=") -> Compare:
        quoted = self.need(STRING, expected)
        regex = re.sub(rf"(\\.)|{quoted[0]}{{2}}", lambda found: found[1] or quoted[0], quoted[1:-1])
        flags = self.need(r"[cdl]+\b", "the flag c, d or l") if self.take("%") else ""
        if operator.endswith("==") or "l" in flags:
            regex = re.sub(r"[\\.^$*+?{}\[\]|()]", r"\\\g<0>", re.sub(r"""\\(["'\\])""", r"\1", regex))
        if operator.endswith("contains"):
            regex = rf"(?:.*\|)?(?:{regex})(?:\|.*)?"
        return comparison(attribute, regex, flags.replace("l", ""))
