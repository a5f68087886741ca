"""Split running text into tokens and sentences, keeping the space between tokens.

Text repeats itself, so it is first cut at white space, and the pattern runs once for each distinct shape of
chunk: `mid-10` and `top-25` both have the shape `aaa-00`.
"""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.arrays import distinct_rows, ranges, starts_of
from corpusdb.errors import CorpusdbError, InputError, import_extra
from corpusdb.ingest.patterns import (
    BETWEEN_SPACES,
    LINE_END_HYPHENS,
    VERSION,
    enclitics_pattern,
    follows_scripts,
    letters_matter,
    stand_in,
    token_pattern,
)
from corpusdb.ingest.regexes import replace_all, unicode_aware
from corpusdb.ingest.sentences import line_ends, sentence_ends, sentence_table
from corpusdb.languages import language_of
from corpusdb.readers.batch import TextBatch, TokenBatch
from corpusdb.readers.layout import UNSPACED

MAX_INDENT = 16  # the most spaces before the second half of a word that is broken over two lines
_MARK = "\x1f"  # put around each token
_WORD_EDGE = "\x1e"  # put between words that have no space between them, and read as one
_UNSPACED = re.compile(f"[{UNSPACED}]+")
# First bytes of characters that are never space, so a chunk that begins with one begins with a token.
_BEGINS_TOKEN = np.zeros(256, bool)
_BEGINS_TOKEN[[*range(0x21, 0x7F), *range(0xC3, 0xE1), *range(0xE4, 0xEE)]] = True
_ENDS_HYPHEN = np.zeros(256, bool)
_ENDS_HYPHEN[[hyphen.encode()[-1] for hyphen in LINE_END_HYPHENS]] = True
_CONJUNCTIONS = np.frombuffer(b"and und oder", "S4")  # a hyphen before one breaks no word: pre- and post-war


class TokenError(InputError):
    """A fault in a file that shows only once its text is cut into tokens."""


@dataclass(frozen=True)
class Tokeniser:
    """Turns a TextBatch into a TokenBatch. A corpus records these fields as its token rules.

    pattern:   an RE2 expression that matches one token, in place of the built-in one.
    tokenised: the text has spaces between its tokens already, and a sentence on each line.
    language:  whose elisions, abbreviations and word boundaries to follow.
    version:   the version of the built-in pattern.
    """

    pattern: str | None = None
    tokenised: bool = False
    language: str | None = None
    version: int = VERSION

    @property
    def is_built_in(self) -> bool:
        return not (self.pattern or self.tokenised)

    def __call__(self, batch: TextBatch) -> TokenBatch:
        texts = batch.texts.cast(pa.large_string())
        chunks, first_chunk = (texts, np.arange(len(texts) + 1)) if self.pattern else _cut_at_spaces(texts)
        distinct = chunks.dictionary_encode()
        pieces, tokens_in, leading = self.split(distinct.dictionary)
        type_of_piece, types = distinct_rows(pieces)

        types_in = pa.ListArray.from_arrays(np.append(0, np.cumsum(tokens_in)), type_of_piece).take(distinct.indices)
        type_ids, first_token = types_in.values.to_numpy(), types_in.offsets.to_numpy()[first_chunk].astype(np.int64)
        # The columns share their indices, which spares `distinct_rows` a second search for the types.
        tokens = pa.table(
            {
                name: pa.DictionaryArray.from_arrays(types_in.values, types[name].combine_chunks(), safe=False)
                for name in types.column_names
            }
        )
        instances = batch.instances
        if len(instances):
            indent = np.append(leading[distinct.indices.to_numpy()], 0)[first_chunk[:-1]]
            instances = locate_instances(batch, tokens, first_token, indent)
        ends = (
            line_ends(types, type_ids)
            if self.tokenised
            else sentence_ends(types, type_ids, self.language, self.version)
        )
        return batch.with_tokens(sentence_table(ends, first_token), tokens, instances)

    def split(self, chunks: pa.Array) -> tuple[pa.Table, np.ndarray, np.ndarray]:
        """Cut chunks of text into tokens.

        Returns the tokens' form and space_after, the number in each chunk, and each chunk's leading characters.
        """
        default = BETWEEN_SPACES if self.tokenised else token_pattern(self.version, self.language)
        pattern = unicode_aware(self.pattern, only_words=self.version < 3) if self.pattern else default
        own = language_of(self.language)
        # Before version 3, only a language's own entry made it unspaced.
        is_unspaced = own.is_unspaced and (self.version >= 3 or not own.family)
        has_enclitics = bool(own.enclitics) and follows_scripts(self.version, self.language)
        if has_edges := self.is_built_in and (is_unspaced or has_enclitics):
            chunks = (_mark_word_edges if is_unspaced else _mark_enclitics)(chunks, own.code)
        chunks = chunks.cast(pa.large_string())
        exact = letters_matter(self.version, self.language)
        shapes = (chunks if self.pattern else shapes_of(chunks, exact)).dictionary_encode()
        try:
            unmarked = pc.replace_substring(shapes.dictionary, _MARK, " ")
            replace = replace_all if self.pattern and self.version >= 3 else pc.replace_substring_regex
            marked = replace(unmarked, pattern, _MARK + r"\0" + _MARK)
        except pa.ArrowInvalid as error:
            raise CorpusdbError(f"The token pattern is not an RE2 regular expression: {error}") from error
        pieces = pc.split_pattern(marked, _MARK)  # space, token, space, token, ..., space
        sizes = pa.ListArray.from_arrays(pieces.offsets, pc.binary_length(pieces.values)).take(shapes.indices)
        offsets, edges = sizes.offsets.to_numpy(), np.append(0, np.cumsum(sizes.values.to_numpy()))
        values = _strings(edges, contents_of(chunks)[1]).cast(pa.string())
        if has_edges:
            values = pc.replace_substring(values, _WORD_EDGE, "")
        tokens_in = np.diff(offsets) // 2
        rows = ranges(offsets[:-1] + 1, tokens_in, step=2)
        tokens = pa.table({"form": values.take(rows), "space_after": values.take(rows + 1)})
        if self.pattern and pc.min(pc.binary_length(tokens["form"])).as_py() == 0:
            raise CorpusdbError("The token pattern matches empty text. Make it need a character: + in place of *.")
        return tokens, tokens_in, pc.utf8_length(values.take(offsets[:-1])).to_numpy()


def locate_instances(batch: TextBatch, tokens: pa.Table, first_token: np.ndarray, indent: np.ndarray) -> pa.Table:
    """Convert the spans of the batch's instances from character offsets to the tokens that they overlap.

    first_token: each document's first row of `tokens`, then the number of rows.
    indent:      the characters before each document's first token.
    """
    width, gap = (pc.utf8_length(tokens[name].cast(pa.string())).to_numpy() for name in ("form", "space_after"))
    begins = np.append(starts_of(width + gap), (width + gap).sum())
    document, start, end = (batch.instances[name].to_numpy() for name in ("document", "start", "end"))
    first, stop = first_token[document], first_token[document + 1]
    shift = begins[first] - indent[document]
    start = np.maximum(np.searchsorted(begins[:-1] + width, start + shift, side="right"), first) - first
    end = np.minimum(np.searchsorted(begins[:-1], end + shift), stop) - first
    if (lost := np.flatnonzero(end <= start)).size:
        source, name = batch.documents["source"][document[lost[0]]], batch.instances["id"][lost[0]]
        raise TokenError(source, None, f"the word of instance {name} is not a token. Use a wider --token-pattern.")
    return batch.instances.set_column(1, "start", pa.array(start)).set_column(2, "end", pa.array(end))


def _mark_word_edges(chunks: pa.Array, language: str) -> pa.Array:
    """Mark word boundaries in scripts without spaces, such as Chinese and Thai, by ICU's dictionaries."""
    breaker = import_extra("icu4py.breakers", "segment").WordBreaker

    def separated(run: re.Match[str]) -> str:
        return _WORD_EDGE.join(["", *breaker(run[0], language), ""])

    texts = pc.replace_substring(chunks, _WORD_EDGE, " ").to_pylist()
    return pa.array([_UNSPACED.sub(separated, text) for text in texts], chunks.type)


def _mark_enclitics(chunks: pa.Array, language: str) -> pa.Array:
    """Mark word boundaries around the hyphen before an enclitic, as in French dit-il."""

    def separated(word: re.Match[str]) -> str:
        return re.sub("-t-|[-‐‑]", rf"{_WORD_EDGE}\g<0>{_WORD_EDGE}", word[1]) if word[1] else word[0]

    chunks = pc.replace_substring(chunks, _WORD_EDGE, " ")
    has_hyphen = pc.and_not(pc.match_substring_regex(chunks, "[-‐‑]"), pc.match_substring_regex(chunks, r"://|www\.|@"))
    marked = [enclitics_pattern(language).sub(separated, text) for text in chunks.filter(has_hyphen).to_pylist()]
    return pc.replace_with_mask(chunks, has_hyphen, pa.array(marked, chunks.type))


def _cut_at_spaces(texts: pa.LargeStringArray) -> tuple[pa.Array, np.ndarray]:
    """Cut texts after their white space, without copying them. Returns the chunks, and each text's first chunk."""
    edges, characters = contents_of(texts)
    if not len(characters):
        return texts, np.arange(len(texts) + 1)
    is_space = characters <= 0x20
    is_cut = np.zeros(len(characters) + 1, bool)
    np.greater(is_space[:-1], is_space[1:], out=is_cut[1:-1])
    unusual = np.flatnonzero(characters > 0x7E)
    is_cut[unusual] &= _BEGINS_TOKEN[characters[unusual]]
    is_cut[_after_broken_words(characters)] = False
    is_cut[edges] = True
    cuts = np.flatnonzero(is_cut)
    return _strings(cuts, characters), np.searchsorted(cuts, edges)


def _after_broken_words(characters: np.ndarray) -> np.ndarray:
    """The offsets where text resumes after a hyphen at a line's end. A broken word must not be cut there."""

    def at(places: np.ndarray) -> np.ndarray:
        return characters.take(places, mode="clip")

    breaks = np.flatnonzero(characters == ord("\n"))
    starts = breaks[_ENDS_HYPHEN[at(breaks - 1 - (at(breaks - 1) == ord(" ")))]] + 1
    for _ in range(MAX_INDENT):
        starts += (at(starts) == ord(" ")) | (at(starts) == ord("\t"))
    following = at(starts[:, None] + np.arange(4)).view("S4").ravel()
    return starts[(starts < len(characters)) & ~np.isin(following, _CONJUNCTIONS)]


def shapes_of(chunks: pa.LargeStringArray, exact: str) -> pa.LargeStringArray:
    """Reduce each chunk to a shape that is tokenised at the same bytes, such as `aaa-00` for `mid-10`.

    A chunk that matches the pattern `exact` is its own shape.
    """
    edges, characters = contents_of(chunks)
    codes = np.frombuffer(characters.tobytes().decode().encode("utf-32-le"), "<u4")
    present = np.flatnonzero(np.bincount(codes))
    stand_ins = np.zeros(codes.max(initial=0) + 1, "<u4")
    stand_ins[present] = [ord(stand_in(chr(code))) for code in present]
    shapes = _strings(edges, stand_ins[codes].tobytes().decode("utf-32-le").encode())
    return pc.if_else(pc.match_substring_regex(chunks, exact), chunks, shapes)


def contents_of(strings: pa.LargeStringArray) -> tuple[np.ndarray, np.ndarray]:
    """The byte offsets (from 0, including the end) and the bytes of an Arrow string array, without a copy."""
    _, offsets, data = strings.buffers()
    edges = np.frombuffer(offsets, np.int64)[strings.offset : strings.offset + len(strings) + 1]
    return edges - edges[0], np.frombuffer(data or b"", np.uint8)[edges[0] : edges[-1]]


def _strings(edges: np.ndarray, characters: np.ndarray | bytes) -> pa.LargeStringArray:
    return pa.LargeStringArray.from_buffers(len(edges) - 1, pa.py_buffer(edges), pa.py_buffer(characters))
