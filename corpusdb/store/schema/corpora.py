"""How a corpus is stored."""

from typing import Any, TypedDict


class CorpusInfo(TypedDict, total=False):
    id: str  # changes whenever stored text is changed or removed, but not when documents are appended
    documents: int
    tokens: int
    language: str | None  # an ISO 639 code
    token_rules: dict[str, Any]  # how its text was tokenised and normalised; an append uses the same rules
    parser: str  # the spaCy model that parsed it
    is_cut_by_parser: bool  # the parser found its tokens and sentences too
    folding: str  # how a form becomes a word
    lemmas: str  # where its lemmas came from, if not from its files or its parser
    metadata_rules: list[dict[str, Any]]  # the `metadata` edits in order, applied to later documents too
    subcorpora: dict[str, str]  # conditions for --where, by name


CORPUS_TABLES = {
    "documents": dict(document="BIGINT", source="VARCHAR", name="VARCHAR", start="BIGINT", tokens="BIGINT"),
    "sentences": dict(document="BIGINT", sentence="BIGINT", start="BIGINT", tokens="BIGINT"),
    "tokens": dict(
        document="BIGINT",
        sentence="BIGINT",
        position="BIGINT",
        type_id="INTEGER",
        head_offset="INTEGER",
        relation="VARCHAR",
    ),
    "types": dict(
        type_id="INTEGER",
        form="VARCHAR",
        space_after="VARCHAR",
        lemma="VARCHAR",
        pos="VARCHAR",
        word_id="INTEGER",
        word="VARCHAR",
        lemma_word="VARCHAR",
        frequency="BIGINT",
        uncorrected="STRUCT(word VARCHAR, lemma VARCHAR, lemma_word VARCHAR)",  # if the user's sheets changed it
    ),
    "spellings": dict(variant="VARCHAR", standard="VARCHAR", word="VARCHAR"),  # `word` is the standard, folded
    "lemma_corrections": dict(word="VARCHAR", pos="VARCHAR", lemma="VARCHAR"),
    "vocabulary": dict(word_id="INTEGER", word="VARCHAR", frequency="BIGINT", document_frequency="BIGINT"),
    "postings": dict(word_id="INTEGER", type_id="INTEGER", position="BIGINT"),
    "sources": dict(path_sha256="VARCHAR", content_sha256="VARCHAR"),
}
