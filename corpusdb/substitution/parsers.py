"""Choose the spaCy model for a user's sentences, and match its relation labels to those of a space."""

import importlib.util
from collections.abc import Mapping, Sequence

from corpusdb.counts.schemes import SCHEME_NAMES, schemes_of, translation
from corpusdb.errors import CorpusdbError
from corpusdb.ingest.parse import load_parser
from corpusdb.languages import default_parser, is_same_language
from corpusdb.progress import log
from corpusdb.store.schema.corpora import CorpusInfo
from corpusdb.substitution.words import in_dictionary

# The share of a corpus's commonest words that the English dictionary lists is over 0.9 in English, under 0.6 in French.
MIN_SHARE_IN_DICTIONARY = 0.7


def choose_parser(given: str | None, corpus: CorpusInfo, common_words: Sequence[str]) -> str | None:
    """Choose a spaCy model: the one given, the one that parsed the corpus, or an installed one of its language.

    common_words: the corpus's commonest words, which show whether a corpus of unknown language is in English.
    """
    language = corpus.get("language")

    def looks_english() -> bool:
        return sum(in_dictionary(common_words, "en")) >= MIN_SHARE_IN_DICTIONARY * len(common_words)

    if given is None:
        if "parser" in corpus:
            return corpus["parser"]
        model = default_parser(language)
        return model if importlib.util.find_spec(model) and (language or looks_english()) else None
    given = default_parser(language) if given == "auto" else given
    own = load_parser(given).lang
    if language and own != "xx" and not is_same_language(own, language):  # xx is spaCy's code for several languages
        raise CorpusdbError(
            f"The spaCy model {given!r} is for the language {own}, and the corpus is in {language}. "
            f"Give --parse a model such as {default_parser(language)}."
        )
    if not language and own == "en" and not looks_english():
        log.warning("The spaCy model %r is for English, and the corpus does not look English.", given)
    return given


def relation_names(model: str | None, scheme: str | None, language: str | None) -> Mapping[str, str]:
    """Check that a spaCy model can parse for a dependency space, and map its relation names to the space's scheme."""
    if model is None:
        example = f", such as {default_parser(language)}" if language else ""
        raise CorpusdbError(
            f"A dependency space needs its sentences parsed. Give --parse a spaCy model of its language{example}. "
            "A window space or --encoder needs no parser."
        )
    if not load_parser(model).has_pipe("parser"):
        raise CorpusdbError(f"The spaCy model {model!r} has no parser, which a dependency space needs. Give another.")
    own = schemes_of(load_parser(model).pipe_labels["parser"])
    if scheme is None or not own or own[0] == scheme:
        return {}
    mismatch = (
        f"The label schemes do not match: the space has {SCHEME_NAMES[scheme]}, "
        f"and the model {model!r} gives {SCHEME_NAMES[own[0]]}."
    )
    remedy = "Give --parse a model of the space's scheme, or parse the corpus again with this one."
    if scheme == "other":
        raise CorpusdbError(f"{mismatch} {remedy}")
    log.warning("%s Labels with a counterpart (dobj, obj) are translated, and the rest are lost. %s", mismatch, remedy)
    return translation(own[0], scheme)
