"""The tokeniser's RE2 patterns. A corpus keeps the version that it was made with, so a version never changes."""

import re
from functools import cache

from corpusdb.languages import language_of

VERSION = 3

_LETTERS = r"\pL\pN\pM"
_SPACES = r"\pZ\x00-\x1f\x7f-\x9f\x{200b}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}\x{feff}"
_JOINERS = r"\x{ad}\x{200c}\x{200d}"
BETWEEN_SPACES = rf"[^{_SPACES}]+"

_INITIALS = r"(?:\pL\pM*\.){2,}"  # U.S.
_NUMBER = r"\pN+(?:[.,:]\pN+)+"  # 3.14
_CLITIC = r"['’](?:[sdmSDM]|re|ve|ll|RE|VE|LL)\b"
# RE2 cannot look ahead, so this spells out an apostrophe and letters that are not a clitic.
_INNER_APOSTROPHE = r"['’](?:[^\PLsdmrvlSDMRVL]|[sdmSDM]\pL|[rvlRVL]\pL\pL)"
_ELLIPSIS = r"\.{2,}"

_IN_WORD_1 = rf"[{_LETTERS}_{_JOINERS}]*"
_WORD_1 = rf"[{_LETTERS}_]{_IN_WORD_1}(?:(?:-[{_LETTERS}_]|{_INNER_APOSTROPHE}){_IN_WORD_1})*"
_VERSION_1 = [_INITIALS, _NUMBER, _WORD_1, _CLITIC, _ELLIPSIS, rf"[^{_SPACES}]\pM*"]

LINE_END_HYPHENS = "-‐¬\xad"
_LINE_BREAK = rf"[{LINE_END_HYPHENS}] ?\n[ \t]*\pL"
_IN_ADDRESS = rf"[^{_SPACES}<>\"“”«»\x{{2e80}}-\x{{9fff}}\x{{ff00}}-\x{{ffef}}]"
_VERSION_2 = [
    rf"(?:(?:https?|ftp)://|www\.){_IN_ADDRESS}*[A-Za-z0-9/=\x{{c0}}-\x{{1fff}}]",
    r"[A-Za-z0-9]\w*(?:[.+-]\w+){0,5}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+",
    r"&(?:amp|lt|gt|quot|apos|nbsp|#39);",
    _INITIALS,
    _NUMBER,
    # A word, a #hashtag or a @mention. Underscores around a word mark emphasis, and are no part of it.
    rf"(?:[#@]_*\pL|[{_LETTERS}])(?:{_LINE_BREAK}|(?:[-‐‑]|_+)[{_LETTERS}]|[{_LETTERS}{_JOINERS}]|{_INNER_APOSTROPHE})*",
    _CLITIC,
    _ELLIPSIS,
    r"[:;]-[()DP]|^[:;][()]",
    r"[\x{1f1e6}-\x{1f1ff}]{2}",  # a flag
    # Any other character, with the marks, skin tones and joined symbols that make an emoji of it.
    rf"[^{_SPACES}](?:[\pM\x{{1f3fb}}-\x{{1f3ff}}\x{{e0020}}-\x{{e007f}}]|\x{{200d}}\pS?)*",
]


# Unless text matches this, the token patterns treat all letters alike.
LETTERS_MATTER = r"['’&:]|www\."


def stand_in(character: str) -> str:
    """Reduce a character to its class: one fixed letter for all letters of its UTF-8 length, and 0 for digits."""
    if character.isalpha():
        return "aéḁ𐐨"[len(character.encode()) - 1]
    return "0" if character in "123456789" else character


@cache
def token_pattern(version: int, language: str | None) -> str:
    """The expression that matches one token. Its first alternative that matches wins."""
    if version == 1:
        return "|".join(_VERSION_1)
    elisions = language_of(language).elisions.split()
    return "|".join([rf"(?i:{'|'.join(elisions)})['’]", *_VERSION_2] if elisions else _VERSION_2)


def unicode_aware(pattern: str) -> str:
    r"""Make \w in a user's pattern match any letter. In RE2 it is only ASCII, which would cut `Straße` in two."""
    letters = f"{_LETTERS}_"

    def widen(part: re.Match[str]) -> str:
        if part[0].startswith("["):
            return re.sub(r"\\.", lambda escape: letters if escape[0] == r"\w" else escape[0], part[0])
        return {r"\w": f"[{letters}]", r"\W": f"[^{letters}]"}.get(part[0], part[0])

    return re.sub(r"\\.|\[(?:\\.|[^\]\\])+\]", widen, pattern)
