"""The tokeniser's RE2 patterns. A corpus keeps the version that it was made with, so a version never changes."""

import importlib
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
_IN_WORD_2 = rf"{_LINE_BREAK}|(?:[-‐‑]|_+)[{_LETTERS}]|[{_LETTERS}{_JOINERS}]|{_INNER_APOSTROPHE}"
_EUPHONIC_T = "-t-"  # French a-t-il


def _version_2(in_word: str) -> list[str]:
    return [
        rf"(?:(?:https?|ftp)://|www\.){_IN_ADDRESS}*[A-Za-z0-9/=\x{{c0}}-\x{{1fff}}]",
        r"[A-Za-z0-9]\w*(?:[.+-]\w+){0,5}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+",
        r"&(?:amp|lt|gt|quot|apos|nbsp|#39);",
        _INITIALS,
        _NUMBER,
        # A word, a #hashtag or a @mention. Underscores around a word mark emphasis, and are no part of it.
        rf"(?:[#@]_*\pL|[{_LETTERS}])(?:{in_word})*",
        _CLITIC,
        _ELLIPSIS,
        r"[:;]-[()DP]|^[:;][()]",
        r"[\x{1f1e6}-\x{1f1ff}]{2}",  # a flag
        # Any other character, with the marks, skin tones and joined symbols that make an emoji of it.
        rf"[^{_SPACES}](?:[\pM\x{{1f3fb}}-\x{{1f3ff}}\x{{e0020}}-\x{{e007f}}]|\x{{200d}}\pS?)*",
    ]


def follows_scripts(version: int, language: str | None) -> bool:
    """Whether text is cut by each script's own rules, which version 3 adds for all languages but English."""
    return version >= 3 and language != "en"


@cache
def characters_with(properties: str) -> str:
    """The characters beyond ASCII that are in a set of Unicode's properties, of which RE2 knows few."""
    regex = importlib.import_module("regex")  # late, as a search needs it only for a word that is not in the corpus
    return "".join(regex.findall(f"(?V1){properties}", "".join(map(chr, range(0x80, 0x10000)))))


def letters_matter(version: int, language: str | None) -> str:
    """Unless text matches this pattern, the token pattern treats all letters alike."""
    own = language_of(language)
    signs = [*map(re.escape, own.inner_signs), *[_EUPHONIC_T] * bool(own.enclitics)]
    return "|".join([r"['’&:]|www\.", *(signs if follows_scripts(version, language) else [])])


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
    own, in_word = language_of(language), _IN_WORD_2
    first = [rf"(?i:{'|'.join(own.elisions.split())})['’]"] if own.elisions else []
    if follows_scripts(version, language):
        # By Unicode's rules for word boundaries (UAX #29), some signs count as letters, and some join two letters.
        like_letters = characters_with(r"[\p{Word_Break=ALetter}&&\p{Po}]")
        between_letters = characters_with(r"[\p{Word_Break=MidLetter}--[︓﹕：]]")
        in_word += rf"|[{like_letters}]|[{between_letters}\x{{180e}}\x{{2060}}]\pL"
        in_word += rf"|[{own.inner_signs}](?:[\p{{Ll}}\p{{Lo}}]|\p{{Lu}}\p{{Lu}})" if own.inner_signs else ""
        first += [_EUPHONIC_T] if own.enclitics else []
    return "|".join([*first, *_version_2(in_word)])


@cache
def enclitics_pattern(language: str | None) -> re.Pattern[str]:
    """Matches a word that ends in enclitics, which are its group 1. For a compound, that group is empty."""
    own = language_of(language)
    enclitics, compounds = ("|".join(words.split()) or "(?!)" for words in (own.enclitics, own.compounds))
    ending = rf"(?:(?:{_EUPHONIC_T}|[-‐‑])(?:{enclitics})\b){{1,3}}"
    return re.compile(rf"(?i)(?<![\w-])(?:{compounds})(?![\w-])|(?<=[^\W\d])({ending})(?![\w'’-])")
