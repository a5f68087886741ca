"""Takes what typesetting did out of running text: note numbers, drop capitals, loose accents, spacing and line breaks.

A reader only marks what it sees, such as raised text. The rules here then decide alike for every format: `tidied`
resolves the marks, and `mended` deals with what shows in the characters themselves.
"""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# Marks for the breaks in a text whose own line breaks mean nothing.
LINE, PARAGRAPH = "\u2028", "\u2029"
# RAISED stands on both sides of raised text, DROP_CAP after a drop capital, and GAP in place of illegible letters.
# Unicode sets these three characters aside for a program's own use.
RAISED, DROP_CAP, GAP = "\ufdd0", "\ufdd1", "\ufdd2"
# The scripts without spaces: Thai and Lao, Burmese, Khmer, kana and Chinese characters.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U0003ffff"
)
# Each accent that a font has as a glyph of its own, and the combining mark that it stands for.
ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)

_LETTER = r"[^\W\d_⁰¹²³⁴-⁹]"
_SPACES = re.compile(r"[\t\n\r][ \t\n\r]*| [ \t\n\r]+")
_BREAKS = re.compile(f"[{LINE}{PARAGRAPH}][ {LINE}{PARAGRAPH}]*")
_RAISED_TEXT = re.compile(f"{RAISED}([^{RAISED}]*){RAISED}")
_NOTE_SIGN = re.compile(r"[\[(]\w{1,4}[\])]|\d{1,3}\)|[*†‡§]+\)?")
_NOTE_LETTERS = {"a", "b", "c", "i", "ii", "iii", "iv"}  # others end abbreviations, such as recd
_NUMBERS = re.compile(r"\d{1,3}(?: ?[,–-] ?\d{1,3})*,?")
_SUPERSCRIPTS = str.maketrans("0123456789,–-", "⁰¹²³⁴⁵⁶⁷⁸⁹˒⁻⁻", " ")
_SMALL = "[⁰¹²³⁴-⁹]"
# French puts a space before it.
_RAISED_NUMBER = re.compile(rf"(?<=\S)(?<!{_SMALL})([ \xa0\u202f])?⁽?{_SMALL}++(?:[˒⁻,]{_SMALL}++)*+[˒⁾]?(?(1)(?!\w))")
# The number of a verse or a note before its first word, but not that of an isotope: ¹⁴C.
_LEADING_NUMBER = re.compile(rf"(?<!\S){_SMALL}++(?={_LETTER}{{2}}|[AI] )")
# What a power follows: a number, a variable, a unit or a function.
_BASE = re.compile(
    r"(?:(?<![\d.,])(?!1[5-9]\d\d|20\d\d)[\d.,]*\d|[⁻⁺^]|(?<![^\W\d]|['’])(?:[A-Za-zα-ω]|[kcdmµμn]m|[кcсдм]?м|ft|yd|mi|mc|sin|cos|tan)"
    r"|[-+−=]\s?\w\))\Z"
)
_SPACED_LETTERS = re.compile(rf"(?<![\w'’.-]){_LETTER}(?:[ \xa0\u2009\u200a]{_LETTER}(?![\w'’-])){{3,}}")
_VOWEL = re.compile("[aeiouyæøаеиіоуыэюяαεηιουω]")
_LOOSE_ACCENT = re.compile(rf"(?:[ˆ˜˘˙¨˚˝ˇ¸˛´]|(?<={_LETTER})`|(?<= )`(?=a ))[A-Za-zı]|[cC]¸")
_WIDE = rf"[{UNSPACED}\u3001-\u303f\uff01-\uff20]"  # with their punctuation
_WRAPPED = re.compile(rf"(?<=[{UNSPACED}]) ?\r?\n[ \t]*(?=[{UNSPACED}])")
_SPACED_CHARACTERS = re.compile(rf"(?<!{_WIDE}){_WIDE}(?: {_WIDE}(?!{_WIDE}))+")
_MOST_SHORT_WORDS = 8  # of one character each, in a row
_SPACE_BETWEEN, _NEIGHBOURS = (re.compile(rf"[{UNSPACED}]{space}(?=[{UNSPACED}])") for space in (" ", ""))
_INNER_GAP = re.compile(r"(?<=[ﬁﬂﬃﬄ]) (?=[a-z])|(?<=[A-Za-zÀ-ԯ])(?:[\u200b\u2060]+(?=[a-zß-ԯ])| (?=[\u0300-\u036f]))")


def tidied(text: str) -> str:
    """Collapse the white space of marked text, and resolve its marks.

    A LINE mark becomes a line feed, and PARAGRAPH or two LINEs a blank line.
    """
    if "\n" in text and not text.isascii():
        text = _WRAPPED.sub("", text)
    text = _SPACES.sub(" ", text) if "\n" in text or "  " in text or "\t" in text or "\r" in text else text
    if LINE in text or PARAGRAPH in text:
        text = _BREAKS.sub(lambda run: "\n" if run[0].rstrip(" ") == LINE else "\n\n", text).replace(" \n", "\n")
    return unmarked(text).strip()


def unmarked(text: str) -> str:
    """Resolve the marks RAISED, DROP_CAP and GAP."""
    if RAISED in text:
        text = _RAISED_TEXT.sub(_lowered, text.replace(RAISED * 2, "")).replace(RAISED, "")
    if DROP_CAP in text:  # after a word of one letter, the reader has kept the space before the mark
        text = re.sub(rf"{DROP_CAP}\n*", "", text)
    if GAP in text:
        text = re.sub(f" ?{GAP}[{GAP} ]*", " ", re.sub(rf"(?<=\w){GAP}+(?=\w)", "", text))
    return text


def _lowered(raised: re.Match[str]) -> str:
    """Raised letters stay in their word, as in 19th. A number is written small, for `mended` to judge."""
    text = raised[1].strip()
    follows_word = re.fullmatch(r"\D{3}", raised.string[max(0, raised.start() - 3) : raised.start()].strip())
    if _NOTE_SIGN.fullmatch(text) or (follows_word and text in _NOTE_LETTERS):
        return raised[1].replace(text, "")
    if not _NUMBERS.fullmatch(text):
        return raised[1]
    return raised[1].replace(
        text, "".join(str(unicodedata.decimal(sign, sign)) for sign in text).translate(_SUPERSCRIPTS)
    )


def with_drop_capitals(text: str) -> str:
    """Resolve the marks of a page, which does not show whether a space follows a drop capital: "A ll", "A heron".

    The capital is a word of its own if it can be one, and the document has the next word elsewhere.
    """
    words = set(re.findall(r"\w+", re.sub(rf"{DROP_CAP}\s*\w*", " ", text).lower())) if DROP_CAP in text else set()

    def joined(found: re.Match[str]) -> str:
        letter, rest = found.groups()
        is_word = letter in "AIOEYÀÈÉАВИКОСУЯ" and rest.lower() in words and (letter + rest).lower() not in words
        return letter + " " * is_word + rest

    return unmarked(re.sub(rf"(.){DROP_CAP}\s*(\w*)", joined, text) if words else text)


def accented(letter: str, accent: str) -> str:
    """A letter with an accent that was drawn apart from it. TeX takes the dot off an i first."""
    return unicodedata.normalize("NFC", letter.replace("ı", "i") + ACCENTS[accent])


def _without_note_numbers(text: str) -> str:
    def kept(number: re.Match[str]) -> str:
        start, end = number.span()
        is_power = _BASE.search(text, max(0, start - 12), start) and "˒" not in number[0]
        # Inside a word, a raised number is a tone or an index.
        is_inner = text[start - 1].isalpha() and text[end : end + 1].islower()
        return number[0] if is_power or is_inner else ""

    return _LEADING_NUMBER.sub("", _RAISED_NUMBER.sub(kept, text))


def _with_accents(text: str) -> str:
    def joined(found: re.Match[str]) -> str:
        letter, accent = sorted(found[0], key=lambda character: character in ACCENTS)
        is_apostrophe = accent in "´`" and not _VOWEL.match(letter.lower().replace("ı", "i"))
        return found[0] if is_apostrophe or len(whole := accented(letter, accent)) > 1 else whole

    # A text that has accented letters means something else by these signs, such as the apostrophe in l´eau.
    if re.search("[À-ÅÇ-ÖÙ-Ýà-åç-öù-ý]", text) or re.search("´(?:s|t|ll|ve|re|m|d)\\b", text):
        return text
    return _LOOSE_ACCENT.sub(joined, text)


def _without_letter_spacing(text: str) -> str:
    def closed_up(run: re.Match[str]) -> str:
        word = run[0][::2]
        plain = "".join(filter(str.isalpha, unicodedata.normalize("NFD", word.lower())))
        codes = sorted({ord(letter) for letter in plain if letter not in "xyz"})
        # Lists of letters and variables are in order, or come from one end of the alphabet.
        is_list = len(codes) < 3 or codes[-1] - codes[0] < 8 or list(plain) == sorted(plain)
        has_word_case = word.isupper() or word[1:].islower()
        is_word = has_word_case and max(map(len, _VOWEL.split(plain))) < min(len(plain), 7)
        return word if is_word and not is_list else run[0]

    return _SPACED_LETTERS.sub(closed_up, text)


def _without_breaks_between_characters(text: str) -> str:
    spaces, touching = len(_SPACE_BETWEEN.findall(text)), len(_NEIGHBOURS.findall(text))
    if touching / 5 < spaces < touching * 4:  # its words have been segmented, so its spaces and lines divide them
        return _SPACED_CHARACTERS.sub(lambda run: run[0][:: 2 if len(run[0]) > 2 * _MOST_SHORT_WORDS else 1], text)
    return _WRAPPED.sub("", _SPACED_CHARACTERS.sub(lambda run: run[0][::2], text))


def _with_usual_characters(text: str) -> str:
    """Undo a font's choice of glyph: a radical for the Chinese character that it looks like, and Fraktur's hyphen."""
    text = re.sub("[\u2f00-\u2fd5]", lambda radical: unicodedata.normalize("NFKC", radical[0]), text)
    return re.sub("⸗(?= ?\n)", "-", text)


class _Rule(NamedTuple):
    """`sign` is an RE2 pattern that quickly picks the texts for `mend`. `note` tells the user what it did."""

    sign: str
    mend: Callable[[str], str]
    note: str = ""


_RULES = [
    _Rule("[\u2f00-\u2fd5⸗]", _with_usual_characters),
    _Rule("\x1b\\[", lambda text: re.sub("\x1b\\[[0-9;]*m", "", text)),  # a terminal's colours
    _Rule(_SMALL, _without_note_numbers, "left out raised note numbers."),
    _Rule("[ˆ˜˘˙¨˚˝ˇ¸˛´]|[a-z]`[aeiou]", _with_accents, "put loose accents on their letters."),
    _Rule("[\u200b\u2060]|[ﬁﬂﬃﬄ] | [\u0300-\u036f]", lambda text: _INNER_GAP.sub("", text)),
    _Rule(
        "(?:[ \xa0\u2009\u200a][A-Za-zÀ-ԯ]){3}(?:[^A-Za-zÀ-ԯ]|$)",
        _without_letter_spacing,
        "closed up letter-spaced words.",
    ),
    _Rule(f"[{UNSPACED}][ \r\n]", _without_breaks_between_characters),
]
_ANY_SIGN = "|".join(rule.sign for rule in _RULES)


def mended(texts: pa.Array, is_open: np.ndarray, on_change: Callable[[int, str], None]) -> pa.Array:
    """Mend the texts that `is_open` flags. `on_change` is given a text's row, and a note for the user."""
    if not is_open.any():
        return texts
    is_chosen = is_open & pc.match_substring_regex(texts, _ANY_SIGN).to_numpy(zero_copy_only=False)
    if not is_chosen.any():
        return texts
    rows, chosen = np.flatnonzero(is_chosen), texts.filter(is_chosen)
    for rule in _RULES:
        has_sign = pc.match_substring_regex(chosen, rule.sign)
        before = chosen.filter(has_sign)
        after = pa.array(map(rule.mend, before.to_pylist()), texts.type)
        for row in pa.array(rows).filter(has_sign).filter(pc.not_equal(before, after)).to_pylist() if rule.note else ():
            on_change(row, rule.note)
        chosen = pc.replace_with_mask(chosen, has_sign, after)
    return pc.replace_with_mask(texts, pa.array(is_chosen), chosen)
