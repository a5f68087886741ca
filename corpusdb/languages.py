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
    stop_words: str = ""
    content_words: str = ""
    is_unspaced: bool = False
    has_dotless_i: bool = False
    library_code: dict[str, str] = field(default_factory=dict)

    def code_in(self, library: str) -> str:
        return self.library_code.get(library, self.code)


@cache
def language_of(code: str | None) -> Language:
    code = code or DEFAULT_LANGUAGE
    return Language(code, **tomllib.loads(_data("languages.toml")).get(code, {}))


def is_english(code: str | None) -> bool:
    return (code or DEFAULT_LANGUAGE) == "en"


def language_code(name: str) -> str | None:
    """The shortest ISO 639 code of a language, or None if there is no such: `de` for de-AT, deu, ger or German."""
    name = re.split(r"[-_]", name.strip())[0]
    spellings = (name.lower(), {"Greek": "el"}.get(name.title(), name.title()))
    language = next((iso639.Lang(spelling) for spelling in spellings if iso639.is_language(spelling)), None)
    # ISO 639 also has codes that name no language, such as "undetermined".
    return None if language is None or language.type() == "Special" else language.pt1 or language.pt3 or None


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


def abbreviations(language: str | None) -> list[str]:
    """Words after which a full stop does not end the sentence, from the Moses tokeniser's lists."""
    # Tokenisers call this on several threads at once, which a lazy module does not survive in Python 3.11.
    lists = importlib.import_module("sacremoses.corpus").NonbreakingPrefixes()
    listed = lists.words(language) if language in lists.available_langs.values() else []
    return [word for word in listed if "#" not in word]  # those with a # are abbreviations only before a number


def default_parser(language: str | None) -> str:
    """The name of spaCy's model for a language: the smallest that is installed, or else the smallest."""
    family = language_of(language).parser or f"{language}_core_news"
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


@cache
def _stop_words(code: str) -> tuple[str, ...]:
    if code == DEFAULT_LANGUAGE:  # the papers' results rest on this list
        return tuple(_data("stop-words.txt").split())
    language = language_of(code) if code else Language(code)
    listed = stopwordsiso.stopwords(language.code_in("stopwordsiso")) - {*language.content_words.split()}
    return tuple(sorted({*listed, *language.stop_words.split(), *(f"{word}'" for word in language.elisions.split())}))


def _data(name: str) -> str:
    return (files("corpusdb") / "data" / name).read_text(encoding="utf-8")
