"""What differs by language: codes, stop words, abbreviations, dictionary lemmas and the default parser.

The lists come from libraries, and data/languages.toml adds to them. A corpus with no language is taken for English.
"""

import importlib.util
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path

import lazy_loader

from corpusdb import readers
from corpusdb.errors import CorpusdbError

iso639, simplemma, stopwordsiso = map(lazy_loader.load, ("iso639", "simplemma", "stopwordsiso"))

StopWords = str | Path | Iterable[str] | None
DEFAULT_LANGUAGE = "en"
_HAS_NO_DIGIT = re.compile(r"\D+").fullmatch  # the dictionary would spell out 1990s


@dataclass(frozen=True)
class Language:
    """One entry of data/languages.toml, which explains the fields."""

    code: str
    parser: str = ""
    elisions: str = ""
    enclitics: str = ""
    compounds: str = ""
    inner_signs: str = ""
    sentence_ends: str = ""
    same_letters: str = ""
    optional_marks: str = ""
    names: str = ""
    stop_words: str = ""
    content_words: str = ""
    is_unspaced: bool = False
    has_dotless_i: bool = False
    has_separable_verbs: bool = False
    family: str = ""  # ISO 639's macrolanguage, whose entry holds for this language too: zh for Cantonese
    library_code: dict[str, str] = field(default_factory=dict)

    def code_in(self, library: str) -> str:
        return self.library_code.get(library, self.family or self.code)

    @property
    def folding(self) -> str:
        """Its rule for turning forms into words, as a corpus records it and the SQL macro `spelt` takes it."""
        pairs = [pair.split("=") for pair in self.same_letters.split()]
        variants, usual = ("".join(pair[side] for pair in pairs) for side in (0, 1))
        return f"unicode{'-turkic' * self.has_dotless_i} {variants}{self.optional_marks} {usual}".strip()


@cache
def language_of(code: str | None) -> Language:
    code = code or DEFAULT_LANGUAGE
    entries = _entries()
    # The libraries have lists of their own for the languages with a code of two letters.
    family = _macrolanguage(code) if len(code) > 2 else ""
    return Language(code, **entries.get(family, {}) | entries.get(code, {}), family=family)


def is_same_language(first: str | None, second: str | None) -> bool:
    """Whether two codes are equal, or one includes the other, as Norwegian does Bokmål."""
    return first == second or bool(
        first and second and (_macrolanguage(first) == second or _macrolanguage(second) == first)
    )


def is_english(code: str | None) -> bool:
    return (code or DEFAULT_LANGUAGE) == "en"


@cache
def language_code(name: str) -> str | None:
    """The shortest ISO 639 code of a language, or None if there is no such: `de` for de-AT, deu, ger or German."""
    name = " ".join(name.lower().split())
    start = re.split(r"[-_]", name)[0]
    usual = [code for code, entry in _entries().items() if name in entry.get("names", "").lower().split(", ") and name]
    spellings = (*usual, name.title() if len(start) > 3 else start, start, start.title())
    language = next((iso639.Lang(spelling) for spelling in spellings if iso639.is_language(spelling)), None)
    if language is None and len(name) > 3:  # ISO 639 adds to some names: Old English (ca. 450-1100)
        language = next((each for each in iso639.iter_langs() if each.name.lower().split(" (")[0] == name), None)
    # ISO 639 also has codes that name no language, such as "undetermined".
    return None if language is None or language.type() == "Special" else language.pt1 or language.pt3 or None


def language_name(code: str) -> str:
    """The English name of the language that has this code."""
    return iso639.Lang(code).name


def checked_language(name: str | None) -> str | None:
    """The code of the language that a user typed, if any."""
    code = language_code(name) if name is not None else None
    if name is not None and code is None:
        raise CorpusdbError(f"There is no language {name!r}. Give --language an ISO 639 code, such as de, fr or zh.")
    return code


def load_stop_words(choice: StopWords, language: str | None = None) -> list[str]:
    """Load the stop list that `choice` names: a file, a language, "none", or a list of the words themselves.

    None and "auto" mean the list of `language`.
    """
    if choice is None or (isinstance(choice, str) and choice == "auto"):
        return list(_stop_words(language or DEFAULT_LANGUAGE))
    if not isinstance(choice, str | Path):
        return list(choice)
    if isinstance(choice, str) and choice.lower() in ("none", "english"):
        return [] if choice.lower() == "none" else load_stop_words(None)
    if isinstance(choice, str) and re.fullmatch("[A-Za-z-]+", choice) and not Path(choice).is_file():
        if words := _stop_words(language_code(choice) or ""):
            return list(words)
        raise CorpusdbError(f"--stop-words {choice} is neither a file nor a language that has a stop list.")
    lines = (re.sub(r"(^|\s)[#|].*", "", line) for _, line in readers.read_lines(Path(choice)))
    return [word for line in lines for word in re.findall(r'[^\s,;"]+', line)]


def stop_lists() -> dict[str, tuple[str, ...]]:
    """The stop list of each language that has one."""
    return {code: _stop_words(code) for code in sorted(stopwordsiso.langs())}


def abbreviations(language: str | None) -> list[str]:
    """Words after which a full stop does not end the sentence, from the Moses tokeniser's lists."""
    # Tokenisers call this on several threads at once, which a lazy module does not survive in Python 3.11.
    lists = importlib.import_module("sacremoses.corpus").NonbreakingPrefixes()
    listed = lists.words(language) if language in lists.available_langs.values() else []
    return [word for word in listed if "#" not in word]  # those with a # are abbreviations only before a number


def default_parser(language: str | None) -> str:
    """The name of spaCy's model for a language: the smallest that is installed, or else the smallest."""
    family = language_of(language).parser or f"{language_of(language).family or language}_core_news"
    names = [f"{family}_{size}" for size in ("sm", "md", "lg")]
    return next(filter(importlib.util.find_spec, names), names[0])


def has_dictionary(language: str | None) -> bool:
    return (
        language_of(language).code_in("simplemma")
        in simplemma.strategies.dictionaries.dictionary_factory.SUPPORTED_LANGUAGES
    )


def dictionary_lemmas(forms: Iterable[str], language: str | None) -> list[str]:
    """The lemma of each form, by simplemma, in the dictionary's letter case. An unknown form is its own lemma."""
    if not has_dictionary(language):
        return list(forms)
    look_up, code = simplemma.strategies.DefaultStrategy().get_lemma, language_of(language).code_in("simplemma")
    return [(_HAS_NO_DIGIT(form) and look_up(form, code)) or form for form in forms]


def in_dictionary(forms: Iterable[str], language: str | None) -> list[bool]:
    """Whether simplemma's dictionary lists each form. It lists none for a language that it lacks."""
    code, is_listed = language_of(language).code_in("simplemma"), has_dictionary(language)
    return [is_listed and simplemma.is_known(form, code) for form in forms]


@cache
def _stop_words(code: str) -> tuple[str, ...]:
    if code == DEFAULT_LANGUAGE:  # the papers' results rest on this list
        return tuple(_data("stop-words.txt").split())
    language = language_of(code) if code else Language(code)
    listed = stopwordsiso.stopwords(language.code_in("stopwordsiso")) - {*language.content_words.split()}
    return tuple(sorted({*listed, *language.stop_words.split(), *(f"{word}'" for word in language.elisions.split())}))


@cache
def _entries() -> dict[str, dict]:
    return tomllib.loads(_data("languages.toml"))


def _macrolanguage(code: str) -> str:
    macro = iso639.Lang(code).macro() if iso639.is_language(code) else None
    return macro.pt1 if macro else ""


def _data(name: str) -> str:
    return (files("corpusdb") / "data" / name).read_text(encoding="utf-8")
