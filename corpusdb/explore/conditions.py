"""A token's condition compiled to SQL. Values are bound, and attributes are checked against the corpus."""

from functools import cached_property

from corpusdb.errors import CorpusdbError, check_choice
from corpusdb.explore.pattern import Compare, Condition, Joined, Not
from corpusdb.store.session import Session
from corpusdb.store.sql import identifier

# These belong to a type, so the index can find them. Any other attribute is a column of the tokens.
_TYPE_COLUMNS = {"word": "word", "form": "form", "lemma": "lemma_word", "pos": "pos"}


def needs_tokens(condition: Condition) -> bool:
    match condition:
        case Not(inner):
            return needs_tokens(inner)
        case Joined(_, conditions):
            return any(map(needs_tokens, conditions))
    return condition.attribute not in _TYPE_COLUMNS


class Compiler:
    """Conditions over the corpus in scope. `values` gathers what the compiled text must be run with."""

    def __init__(self, session: Session, corpus: str) -> None:
        self.session, self.corpus = session, corpus
        self.values: dict[str, object] = {}

    def on_types(self, condition: Condition) -> str:
        """True of the types whose tokens may meet the condition: what only a token can tell counts as NULL."""
        return (
            f"({self._compile(condition, is_token=False)}) IS NOT FALSE"
            if needs_tokens(condition)
            else (self._compile(condition, is_token=False))
        )

    def on_tokens(self, condition: Condition) -> str:
        return self._compile(condition, is_token=True)

    def _compile(self, condition: Condition, is_token: bool) -> str:
        match condition:
            case Not(inner):
                return f"NOT {self._compile(inner, is_token)}"
            case Joined(operator, conditions):
                return "(" + f" {operator} ".join(self._compile(part, is_token) for part in conditions) + ")"
        if condition.attribute in _TYPE_COLUMNS:
            test = self._compare(condition, _TYPE_COLUMNS[condition.attribute])
            return f"(type_id IN (SELECT type_id FROM stored_types WHERE {test}))" if is_token else test
        check_choice("attribute", condition.attribute, [*_TYPE_COLUMNS, *self._token_columns])
        return self._compare(condition, f"{identifier(condition.attribute)}::VARCHAR") if is_token else "NULL"

    def _compare(self, compare: Compare, column: str) -> str:
        is_word = compare.attribute in ("word", "lemma")
        if compare.attribute == "pos" and not self._has_tags:
            raise CorpusdbError(f"The corpus {self.corpus!r} has no tags. Ingest CoNLL-U or VRT, or use --parse.")
        if not is_word:
            column = f"coalesce({column}, '')"
        if not compare.is_regex:
            value = self.session.as_word(compare.value) if is_word else compare.value
            return f"({column} = {self._bind(value)})"
        regex = self._regex(compare.value, is_word)
        return f"regexp_full_match({column}, {self._bind(regex)}, '{'i' if is_word or compare.ignore_case else 'c'}')"

    def _regex(self, regex: str, is_word: bool) -> str:
        import unicodedata

        from corpusdb.readers.tokenise import unicode_aware

        try:
            self.session.rows("explore/cql/check_regex", regex=regex)
        except CorpusdbError as error:
            cause = str(error).removeprefix("Invalid Input Error: ").splitlines()[0]
            raise CorpusdbError(f"{regex!r} is not an RE2 regular expression: {cause}") from error
        return unicode_aware(unicodedata.normalize("NFC", regex).replace("’", "'") if is_word else regex)

    def _bind(self, value: str) -> str:
        # A parameter's name holds letters only.
        name = "value_" + "".join(chr(ord("a") + int(digit)) for digit in str(len(self.values)))
        self.values[name] = value
        return f"${name}"

    @cached_property
    def _has_tags(self) -> bool:
        return bool(self.session.rows("explore/cql/has_tags"))

    @cached_property
    def _token_columns(self) -> list[str]:
        files = self.session.manifest.corpora[self.corpus].files.get("tokens", [])
        return sorted({name.lower() for file in files for name in file.columns} - {"head_offset"})
