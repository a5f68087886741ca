"""Find where the sentences of tokenised text end."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.ingest.patterns import characters_with, follows_scripts
from corpusdb.languages import DEFAULT_LANGUAGE, abbreviations, language_of
from corpusdb.readers.layout import UNSPACED

_FULL_STOP = r"^(?:[.!?…।॥؟۔։]|\.{2,})$"
_WIDE_FULL_STOPS = "。！？"
_CLOSER = r"^[\p{Pe}\p{Pf}\"'“«]$"
_ABBREVIATION = r"[A-HJ-Z]|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Col|Capt|Lt|Rev|Sen|Gov|Fig|Vol|vs?|cf|ca?|pp|approx"
_BLANK_LINE = r"\n[^\n]*\n|\x{2029}"
_STOP_BETWEEN_TOKENS = r"[.!?…।؟][^\pL\pN]*\s"  # a user's pattern may leave punctuation out of the tokens


def line_ends(types: pa.Table, type_ids: np.ndarray) -> np.ndarray:
    """The rows of the tokens that end a line. Each token is the row `type_ids` of `types` (form, space_after)."""
    return np.flatnonzero(_matches(types["space_after"], r"\n")[type_ids])


def sentence_ends(types: pa.Table, type_ids: np.ndarray, language: str | None, version: int) -> np.ndarray:
    """The rows of the tokens that end a sentence, in no order."""
    forms, spaces = types["form"], types["space_after"]
    is_stop, is_closer = _matches(forms, _FULL_STOP), _matches(forms, _CLOSER)
    touches = pc.equal(spaces, "").to_numpy()
    breaks = pc.unique(spaces).filter(_matches(pc.unique(spaces), f"{_BLANK_LINE}|{_STOP_BETWEEN_TOKENS}"))
    is_break = pc.is_in(spaces, breaks).to_numpy()
    script_ends = np.zeros(0, np.int64)
    if follows_scripts(version, language):
        script_ends = _script_ends(types, type_ids, language)
        is_stop = _matches(forms, rf"^(?:[.!?…{language_of(language).sentence_ends}]|\.{{2,}})$")
    else:
        is_break = is_break | _matches(forms, f"^[{_WIDE_FULL_STOPS}]$")
    marked = np.flatnonzero((is_stop | is_break)[type_ids])
    stops = marked[is_stop[type_ids[marked]]]

    def forms_at(rows: np.ndarray) -> pa.ChunkedArray:
        return forms.take(type_ids.take(rows, mode="clip"))

    stops = stops[~(_matches(forms_at(stops - 1), _abbreviation(language)) & _matches(forms_at(stops), r"^\.$"))]
    ends = stops
    for _ in range(3):  # closing quotes and brackets stay with their sentence
        following = np.minimum(ends + 1, len(type_ids) - 1)
        ends = np.where(touches[type_ids[ends]] & is_closer[type_ids[following]], following, ends)
    if language and follows_scripts(version, language):  # French puts a space before a closing guillemet
        following = np.minimum(ends + 1, len(type_ids) - 1)
        is_apart = ~touches[type_ids[following]] & ~is_break[type_ids[ends]]
        ends = np.where(_matches(forms_at(following), "^[»›]$") & is_apart, following, ends)
    runs_on = (ends > stops) & _matches(forms_at(ends + 1), r"^\p{Ll}")  # "Why?" she said
    return np.concatenate([ends[~runs_on & ~touches[type_ids[ends]]], marked[is_break[type_ids[marked]]], script_ends])


def _script_ends(types: pa.Table, type_ids: np.ndarray, language: str | None) -> np.ndarray:
    """The sentence ends at the signs of other scripts than Latin, which need no space after them (UAX #29)."""
    forms, touches = types["form"], pc.equal(types["space_after"], "").to_numpy()
    signs = characters_with(r"\p{Sentence_Break=STerm}").replace("၊", "")  # Burmese uses this one as a comma
    is_sign, is_latin = _matches(forms, f"^[{signs}]$"), _matches(forms, "^[!?．]$") & language_of(language).is_unspaced
    ends = np.flatnonzero((is_sign | is_latin)[type_ids])
    if not len(ends):
        return ends
    ends = ends[is_sign[type_ids[ends]] | _matches(forms.take(type_ids[ends - 1]), f"^[{UNSPACED}]")]
    # Further signs and closing quotes stay with their sentence. A straight quote closes if a space follows it.
    stays = is_sign | _matches(forms, r"^[!?\p{Pe}\p{Pf}]$") | (_matches(forms, "^[\"'“]$") & ~touches)
    for _ in range(4):
        following = np.minimum(ends + 1, len(type_ids) - 1)
        ends = np.where(touches[type_ids[ends]] & stays[type_ids[following]], following, ends)
    return ends


def sentence_table(ends: np.ndarray, first_token: np.ndarray) -> pa.Table:
    """Build the table of sentences (`document`, number of `tokens`) from the rows of sentence-final tokens.

    first_token: the row of each document's first token, and then the number of tokens.
    """
    is_edge = np.zeros(first_token[-1] + 1, bool)
    is_edge[ends + 1] = is_edge[first_token] = True
    edges = np.flatnonzero(is_edge)
    document = np.searchsorted(first_token, edges[:-1], side="right") - 1
    return pa.table({"document": document, "tokens": np.diff(edges)})


@cache
def _abbreviation(language: str | None) -> str:
    listed = [] if language in (None, DEFAULT_LANGUAGE) else abbreviations(language)
    return "^(?:" + ("|".join(rf"\Q{word}\E" for word in listed) or _ABBREVIATION) + ")$"


def _matches(strings: pa.Array | pa.ChunkedArray, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(strings, pattern).to_numpy(zero_copy_only=False)
