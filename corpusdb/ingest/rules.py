"""A corpus's language and token rules. The first ingest records them, and later ones follow them."""

from dataclasses import asdict, replace

from corpusdb.errors import CorpusdbError
from corpusdb.ingest.tokenise import Tokeniser
from corpusdb.languages import language_of
from corpusdb.progress import log
from corpusdb.store.schema.corpora import CorpusInfo


def recorded_tokeniser(info: CorpusInfo) -> Tokeniser:
    """The corpus's tokeniser. A corpus of format 1 records none, and was cut by the first version."""
    return Tokeniser(**info.get("token_rules", {"version": 1}))


def set_language(info: CorpusInfo, language: str | None) -> None:
    """Give a language to a corpus that has none. Its tokens stay as they were cut."""
    if language is not None and info.setdefault("language", language) != language:
        raise CorpusdbError(
            f"This corpus is in {info['language']}, not {language}. Keep each language in a --corpus of its own, "
            "or ingest the texts again with --replace and --language."
        )


def settle_tokeniser(info: CorpusInfo, given: Tokeniser) -> Tokeniser:
    """The tokeniser for this ingest. A new corpus records `given`, and an old one keeps its own where it can."""
    had_language = "language" in info
    set_language(info, given.language)
    if not info["documents"]:
        info["token_rules"] = asdict(given)
        info["folding"] = "turkic" if language_of(given.language).has_dotless_i else "full"
        return given
    if given.language and not had_language:
        log.warning(
            "The corpus's language is now %s, but words are cut as before. --replace cuts anew.", given.language
        )
    recorded = recorded_tokeniser(info)
    if given.is_built_in:
        if not recorded.is_built_in:
            log.info("Cutting words by the --token-pattern or --tokenised that the corpus was made with.")
        return recorded
    chosen = replace(recorded, pattern=given.pattern, tokenised=given.tokenised)
    if chosen != recorded and "token_rules" in info:
        log.warning("These texts are cut by other rules than the rest of the corpus, so their counts may not compare.")
    return chosen
