"""A corpus's language, token rules and parser. The first ingest records them, and later ones follow them."""

from dataclasses import asdict, dataclass, replace

from corpusdb.errors import CorpusdbError
from corpusdb.ingest.parse import Parser
from corpusdb.ingest.tokenise import Tokeniser
from corpusdb.languages import DEFAULT_LANGUAGE, is_same_language, language_of
from corpusdb.progress import log
from corpusdb.readers.batch import Batch, TextBatch, TokenBatch
from corpusdb.store.schema.corpora import CorpusInfo
from corpusdb.store.sql import Sql
from corpusdb.workers import Workers

_RULES = ("language", "folding", "parser", "is_cut_by_parser")


@dataclass(frozen=True)
class Preparation:
    """How one ingest turns text into tokens.

    parser_cuts:  the parser, not the tokeniser, finds the tokens and sentences of running text.
    is_as_stored: the corpus's stored text was tokenised and parsed in the same way.
    """

    tokeniser: Tokeniser
    parser: Parser | None
    parser_cuts: bool
    is_as_stored: bool
    sql: Sql
    folding: str

    def tokenised(self, batch: Batch) -> TokenBatch:
        return self.tokeniser(batch) if isinstance(batch, TextBatch) else batch

    def annotated(self, batch: Batch) -> TokenBatch:
        """Tokenise the batch, and parse it too if the corpus has a parser."""
        if self.parser is None:
            return self.tokenised(batch)
        if self.parser_cuts and isinstance(batch, TextBatch):
            return self.parser.parse_text(batch)
        return self.parser.annotate(self.tokenised(batch), self.sql, self.folding)


def recorded_tokeniser(info: CorpusInfo) -> Tokeniser:
    """The tokeniser that a corpus was made with, or the default one for a new corpus."""
    return Tokeniser(**info.get("token_rules", {}))


def is_verbatim(info: CorpusInfo, given: Tokeniser, is_afresh: bool) -> bool:
    """Whether text keeps its layout: where spaces and lines mark its tokens, or the corpus's rules are older."""
    recorded = recorded_tokeniser(info)
    is_tokenised = given.tokenised or (recorded.tokenised and given.pattern is None)
    return is_tokenised or (recorded.version < 3 and not is_afresh)


def set_language(info: CorpusInfo, language: str | None) -> None:
    """Give a language to a corpus that has none. Its tokens stay as they were cut."""
    if language is not None and not is_same_language(info.setdefault("language", language), language):
        raise CorpusdbError(
            f"This corpus is in {info['language']}, not {language}. Keep each language in a --corpus of its own, "
            "or ingest the texts again with --replace and --language."
        )


def settle_rules(
    sql: Sql,
    info: CorpusInfo,
    given: Tokeniser,
    model: str | None,
    stated: str | None,
    workers: Workers,
    *,
    is_afresh: bool,
) -> Preparation:
    """Choose the language, tokeniser and parser from the options and the corpus's settings. Record them in `info`.

    model:     the spaCy model that was asked for.
    stated:    the language that the files state. It never changes a corpus that is appended to.
    is_afresh: the corpus is new, or all of its texts are replaced.
    """
    before, recorded = [info.get(rule) for rule in _RULES], recorded_tokeniser(info)
    had_language = info.get("language")
    if is_afresh:
        info.pop("language", None)
    language = given.language or (stated if is_afresh else None) or had_language
    if is_afresh and had_language not in (None, language) and not model and "parser" in info:
        del info["parser"]
        log.warning("The corpus is now in %s, so its parser is not used. Parse it with `annotate --parse`.", language)
    name = model or info.get("parser")
    parser = Parser.named(name, language, workers) if name else None
    set_language(info, language or (parser.language if parser and is_afresh else None))

    # An empty pattern asks for the built-in rules.
    is_chosen = given.pattern is not None or given.tokenised
    tokeniser = replace(recorded, pattern=given.pattern or None, tokenised=given.tokenised) if is_chosen else recorded
    if not (is_chosen or recorded.is_built_in):
        log.info("Cutting words by the --token-pattern or --tokenised that the corpus was made with.")
    if is_afresh:
        tokeniser = Tokeniser(tokeniser.pattern, tokeniser.tokenised, info.get("language"))
        info["token_rules"] = asdict(tokeniser)
        info["folding"] = language_of(tokeniser.language).folding
        was_cut_by_parser = info.pop("is_cut_by_parser", False)
        if parser and tokeniser.is_built_in and (model or was_cut_by_parser):
            info["is_cut_by_parser"] = True
    elif tokeniser != recorded:
        log.warning("These texts are cut by other rules than the rest of the corpus, so their counts may not compare.")
    elif language and not had_language:
        log.warning("The corpus's language is now %s, but words are cut as before. --replace cuts anew.", language)
    if parser:
        if not is_afresh and info.get("parser") != parser.model:
            log.warning("Only new texts are parsed. To parse the rest too, run `corpusdb annotate --parse %s`.", model)
        info["parser"] = parser.model
    parser_cuts = tokeniser.is_built_in and info.get("is_cut_by_parser", False)
    # A corpus with no language is cut as English is.
    now, then = (replace(each, language=each.language or DEFAULT_LANGUAGE) for each in (tokeniser, recorded))
    is_as_stored = now == then and before == [info.get(rule) for rule in _RULES] and not (is_afresh and model)
    return Preparation(tokeniser, parser, parser_cuts, is_as_stored, sql, info["folding"])
