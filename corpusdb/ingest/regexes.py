r"""Make a user's regular expression hold for every alphabet. In RE2, \w, \d, \b and [[:upper:]] know only ASCII."""

import importlib
import re
from collections.abc import Callable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.errors import CorpusdbError

MAX_SECONDS_PER_TEXT = 20
# What each class stands for, as it is written inside brackets.
_WORDS = {r"\w": r"\pL\pN\pM_"}
_CLASSES = _WORDS | {
    r"\W": r"\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}\pS\pZ\pC",
    r"\d": r"\p{Nd}",
    r"\D": r"\P{Nd}",
    r"\s": r"\s\pZ",
    "[:upper:]": r"\p{Lu}",
    "[:lower:]": r"\p{Ll}",
    "[:alpha:]": r"\pL\pM",
    "[:alnum:]": r"\pL\pM\p{Nd}",
    "[:digit:]": r"\p{Nd}",
    "[:punct:]": r"[:punct:]\pP",
    "[:space:]": r"\s\pZ",
    "[:word:]": _WORDS[r"\w"],
}
_IN_BRACKETS = re.compile(r"\\.|\[:\w+:\]")
_PART = re.compile(r"\\Q.*?(?:\\E|\Z)|\\.|\[(?:\\.|\[:\w+:\]|[^\]\\])+\]")


def unicode_aware(pattern: str, only_words: bool = False) -> str:
    r"""Widen the classes of an RE2 pattern. `only_words` leaves all but \w, as token rules before version 3 do."""
    classes = _WORDS if only_words else _CLASSES

    def widened(part: re.Match[str]) -> str:
        if part[0].startswith("["):
            return _IN_BRACKETS.sub(lambda name: classes.get(name[0], name[0]), part[0])
        if part[0].lower() not in classes:
            return part[0]
        return f"[{'^' * part[0].isupper()}{classes[part[0].lower()]}]"

    return _PART.sub(widened, pattern)


def matches(texts: pa.Array, pattern: str, ignore_case: bool = False) -> pa.Array:
    """Whether each text has a match of the pattern."""
    found = pc.match_substring_regex(texts, pattern, ignore_case=ignore_case)
    flags = "(?i)" * ignore_case
    return _redone(found, texts, flags + pattern, lambda compiled, text, **limit: bool(compiled.search(text, **limit)))


def replace_all(texts: pa.Array, pattern: str, replacement: str) -> pa.Array:
    r"""Replace each match of the pattern. In `replacement`, \0 is the match."""
    found, template = pc.replace_substring_regex(texts, pattern, replacement), replacement.replace(r"\0", r"\g<0>")
    return _redone(found, texts, pattern, lambda compiled, text, **limit: compiled.sub(template, text, **limit))


def _redone(found: pa.Array, texts: pa.Array, pattern: str, apply: Callable[..., Any]) -> pa.Array:
    r"""RE2 has no way to say \b for other alphabets, so the `regex` library does those texts again."""
    if not {r"\b", r"\B"} & set(_PART.findall(pattern)):
        return found
    regex, is_wide = importlib.import_module("regex"), pc.invert(pc.string_is_ascii(texts)).fill_null(False)
    try:
        compiled = regex.compile(pattern) if is_wide.true_count else None
        results = [apply(compiled, text, timeout=MAX_SECONDS_PER_TEXT) for text in texts.filter(is_wide).to_pylist()]
    except (regex.error, TimeoutError) as error:
        raise CorpusdbError(rf"This pattern cannot have \b for text beyond ASCII ({error}). Leave \b out.") from error
    return pc.replace_with_mask(found, is_wide, pa.array(results, found.type))
