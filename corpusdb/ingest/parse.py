"""Tagging, lemmatising and parsing with spaCy."""

import hashlib
import json
import re
import uuid
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from corpusdb.arrays import starts_of
from corpusdb.errors import CorpusdbError, import_extra
from corpusdb.files import sync
from corpusdb.ingest.particles import with_separable_verbs
from corpusdb.ingest.sentences import sentence_table
from corpusdb.ingest.tokenise import locate_instances
from corpusdb.languages import default_parser, is_same_language, language_code
from corpusdb.progress import log
from corpusdb.readers.batch import TextBatch, TokenBatch
from corpusdb.store.sql import Sql
from corpusdb.threads import cores
from corpusdb.workers import Workers, executor, processes, run_all

# spaCy's memory grows with the text that it holds at once, so a long document is parsed in pieces.
PIECE_CHARACTERS = 20_000
JAPANESE_PIECE_CHARACTERS = 12_000  # Sudachi takes at most 49,149 bytes
PIECE_TOKENS = 2_000
JOB_CHARACTERS = 50_000
MIN_JOBS_FOR_PROCESSES = 4
_BLANK = r"[\s\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]"
_BLANKS = re.compile(rf"{_BLANK}*")
_BLANK_LINE = re.compile(r"\n[^\n]*\n|\u2029")
# Where to end a piece, the best place first.
_CUTS = [re.compile(rf"(?s).*{end}{_BLANK}*") for end in (r"\n\s*\n", r"[.!?。]\s*\n", r"[.!?]\s", r"[\s。]")]
_PARSED = pa.schema(
    dict.fromkeys(["form", "space_after", "lemma", "pos", "relation"], pa.string())
    | {"head_offset": pa.int32(), "starts_piece": pa.bool_(), "starts_sentence": pa.bool_()}
)


class Tokens(NamedTuple):
    """A tokenised text for spaCy. White space is kept apart, or spaCy would make tokens of it.

    starts_sentence: whether each token starts a sentence, or None to let the parser decide.
    """

    forms: list[str]
    spaces: list[str]
    starts_sentence: list[bool | None]


@cache
def load_parser(model: str) -> Any:
    """The spaCy pipeline of this name or folder, without the parts that we have no use for."""
    spacy = import_extra("spacy", "parse")
    try:
        return spacy.load(model, exclude=["ner", "entity_linker", "textcat"])
    except (OSError, ValueError, ImportError, AttributeError, TypeError, KeyError) as error:
        installed = ", ".join(spacy.util.get_installed_models()) or "none"
        raise CorpusdbError(
            f"The spaCy model {model!r} cannot be loaded. Give a model's folder or its name (installed: {installed}), "
            f"or install one, as with `python -m spacy download {model if '_core_' in model else 'en_core_web_sm'}`."
        ) from error


def split_tokens(parser: Any, text: str) -> Tokens:
    visible = re.sub(_BLANK, " ", text)
    spans = [(token.idx, token.idx + len(token)) for token in parser.make_doc(visible) if not token.is_space]
    spaces = [text[end:start] for (_, end), (start, _) in pairwise([*spans, (len(text), 0)])]
    starts = [True, *(True if _BLANK_LINE.search(space) else None for space in spaces)]
    return Tokens([text[start:end] for start, end in spans], spaces, starts[:-1])


def parse_tokens(parser: Any, texts: Iterable[Tokens]) -> Iterator[Any]:
    """Parse texts that are in tokens already, and yield a spaCy Doc for each."""
    from spacy.tokens import Doc

    docs = (
        Doc(parser.vocab, forms, list(map(bool, spaces)), sent_starts=list(starts)) for forms, spaces, starts in texts
    )
    if parser.make_doc("a").has_annotation("LEMMA"):
        docs = (_with_own_analysis(parser, doc) for doc in docs)
    return parser.pipe(docs, batch_size=64)


def _with_own_analysis(parser: Any, doc: Any) -> Any:
    """Copy lemmas and tags from a model's tokeniser, which for Japanese and Korean is what finds them."""
    text, step = doc.text, JAPANESE_PIECE_CHARACTERS
    analysed = {
        (start + token.idx, len(token)): token
        for start in range(0, len(text), step)
        for token in parser.make_doc(text[start : start + step])
    }
    for token in doc:
        if (own := analysed.get((token.idx, len(token)))) is not None:
            token.lemma, token.tag, token.pos, token.morph = own.lemma, own.tag, own.pos, own.morph
            token.norm_ = own.norm_
    return doc


@dataclass(frozen=True)
class Parser:
    """Parses batches with a spaCy model, on a process for each core or on a cluster.

    saved: a folder for finished jobs, so that a run which was cut short goes on where it stopped.
    """

    model: str
    workers: Workers
    saved: Path | None = None

    @classmethod
    def named(cls, model: str, language: str | None, workers: Workers, saved: Path | None = None) -> "Parser":
        """Load a parser from a model's name or folder, or `auto` for the language's default."""
        model = default_parser(language) if model == "auto" else model
        parser = cls(str(Path(model).absolute()) if Path(model).is_dir() else model, workers, saved)
        if not load_parser(parser.model).has_pipe("parser"):
            log.warning("The spaCy model %r has no parser, so the corpus will have no heads or relations.", model)
        if language and parser.language and not is_same_language(parser.language, language):
            log.warning("The spaCy model %r is for %s, but the corpus is in %s.", model, parser.language, language)
        return parser

    @property
    def language(self) -> str | None:
        """The code of the model's language, or None for a model of several."""
        return language_code(load_parser(self.model).lang)

    def parse_text(self, batch: TextBatch) -> TokenBatch:
        """Parse running text, and let spaCy find its tokens and sentences too."""
        texts = batch.texts.to_pylist()
        size = JAPANESE_PIECE_CHARACTERS if self.language == "ja" else PIECE_CHARACTERS
        pieces = [list(_pieces(text, size)) for text in texts]
        tokens = self._parse([piece for document in pieces for piece in document])
        first_of_piece = np.append(np.flatnonzero(tokens["starts_piece"].to_numpy()), len(tokens))
        first_token = first_of_piece[np.append(0, np.cumsum(list(map(len, pieces)), dtype=int))]
        sentences = sentence_table(np.flatnonzero(tokens["starts_sentence"].to_numpy()) - 1, first_token)
        tokens, instances = tokens.drop_columns(["starts_piece", "starts_sentence"]), batch.instances
        if len(instances):
            indents = np.array([_skip_blanks(text, 0) for text in texts])
            instances = locate_instances(batch, tokens, first_token, indents)
        return batch.with_tokens(sentences, tokens, instances)

    def annotate(self, batch: TokenBatch, sql: Sql, folding: str) -> TokenBatch:
        """Parse a batch, and keep its tokens and sentences. `folding` is the corpus's rule for plain spellings."""
        tokens, sizes = batch.tokens, batch.sentences["tokens"].to_numpy()
        distinct = tokens["form"].cast(pa.string()).combine_chunks().dictionary_encode()
        sql.put("forms", pa.table({"form": distinct.dictionary}))
        forms = sql.table("ingest/plain_spellings", folding=folding)[0].take(distinct.indices).to_pylist()
        spaces = tokens["space_after"].to_pylist()
        pieces = []
        for first, size in zip(starts_of(sizes), sizes, strict=True):
            for start in range(first, first + size, PIECE_TOKENS):
                span = slice(start, min(start + PIECE_TOKENS, first + size))
                pieces.append(Tokens(forms[span], spaces[span], [True, *[False] * (span.stop - start - 1)]))
        parsed = self._parse(pieces)
        columns = {name: tokens[name] for name in tokens.column_names}
        # What the model does not give, such as lemmas from one that only tags, stays as it was.
        for names in (["lemma"], ["pos"], ["relation", "head_offset"]):
            if parsed[names[0]].null_count < len(parsed):
                columns |= {name: parsed[name] for name in names}
        return replace(batch, tokens=pa.table(columns))

    def _parse(self, pieces: Sequence[str | Tokens]) -> pa.Table:
        sizes = np.array([len(piece if isinstance(piece, str) else " ".join(piece.forms)) for piece in pieces], int)
        edges = [0, *(np.flatnonzero(np.diff(starts_of(sizes) // JOB_CHARACTERS)) + 1), len(pieces)]
        jobs = [(self.model, pieces[start:end], self.saved) for start, end in pairwise(edges)]
        is_local = self.workers.cluster is None
        with (
            processes(cores())
            if is_local and len(jobs) >= MIN_JOBS_FOR_PROCESSES
            else executor(1, self.workers.cluster, self.workers.folder)
        ) as pool:
            parsed = pa.concat_tables(run_all(pool, "Parsing", _saved_job, jobs)).combine_chunks()
        return with_separable_verbs(parsed, self.language)


def _pieces(text: str, size: int) -> Iterator[str]:
    """Cut a text into pieces that spaCy can hold. Each begins with a token, and ends with the space after its last."""
    start = _skip_blanks(text, 0)
    while start < len(text):
        end = start + size
        if end < len(text):
            cuts = (cut.match(text, start + size // 2, end) for cut in _CUTS)
            end = _skip_blanks(text, next((cut.end() for cut in cuts if cut), end))
        yield text[start:end]
        start = end


def _skip_blanks(text: str, start: int) -> int:
    return blanks.end() if (blanks := _BLANKS.match(text, start)) else start


def _saved_job(model: str, pieces: Sequence[str | Tokens], folder: Path | None) -> pa.Table:
    if folder is None:
        return _parse_job(model, pieces)
    key = json.dumps([model, load_parser(model).meta.get("version"), pieces])
    path = folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.parquet"
    if not path.exists():
        draft = folder / f"{uuid.uuid4().hex}.draft"
        pq.write_table(_parse_job(model, pieces), draft)
        sync(draft)
        draft.replace(path)
    return pq.ParquetFile(path).read()


def _parse_job(model: str, pieces: Sequence[str | Tokens]) -> pa.Table:
    parser = load_parser(model)
    texts = [split_tokens(parser, piece) if isinstance(piece, str) else piece for piece in pieces]
    tokens = [token for doc in parse_tokens(parser, texts) for token in doc]
    columns = {
        "form": [form for text in texts for form in text.forms],
        "space_after": [space for text in texts for space in text.spaces],
        "starts_piece": [token.i == 0 for token in tokens],
        "starts_sentence": [bool(token.is_sent_start) for token in tokens],
        "lemma": [token.lemma_ or None for token in tokens],
        "pos": [token.pos_ or token.tag_ or None for token in tokens],
        "relation": [token.dep_ or None for token in tokens],
        "head_offset": [token.head.i - token.i or None for token in tokens],
    }
    return pa.table(columns, _PARSED)
