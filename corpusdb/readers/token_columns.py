"""Token columns, for the formats with a token on each line.

Columns are dictionary-encoded, so any work in Python is done once for each distinct value.
"""

from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from corpusdb.readers.columns import TOKEN_COLUMNS, free_names

WORDS = pa.dictionary(pa.int32(), pa.string())
_NO_LEMMA = ["", "<unknown>", "<UNKNOWN>", "<nolem>", "@card@", "@ord@"]
_TABS = pyarrow.csv.ParseOptions(delimiter="\t", quote_char=False)


def token_column_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    return free_names(names, {*TOKEN_COLUMNS, "space_after", "head_offset", *taken})


class Lines:
    """The lines of a text, each with its line feed. `initials` has the first byte of each that is not white space."""

    def __init__(self, text: str) -> None:
        data = (text if text.endswith("\n") else text + "\n").encode()
        codes = np.frombuffer(data, np.uint8)
        offsets = np.concatenate([[0], np.flatnonzero(codes == ord("\n")) + 1])
        self.array = pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data))
        self.initials = codes[offsets[:-1]]
        if ((self.initials == ord(" ")) | (self.initials == ord("\t"))).any():
            self.array = pc.ascii_ltrim(self.array, " \t")
            offsets, codes = _offsets_and_bytes(self.array)
            self.initials = codes[offsets[:-1]]

    def stripped(self, rows: np.ndarray) -> pa.Array:
        return pc.ascii_trim_whitespace(self.array.take(rows))

    def fields(self, is_wanted: np.ndarray) -> tuple[list[pa.DictionaryArray], np.ndarray]:
        """The tab-separated columns of some lines, with short lines padded, and how many fields each line had."""
        lines = self.array.filter(is_wanted)
        if len(lines) == 0:
            return [], np.zeros(0, np.int64)
        widths = np.full(len(lines), lines[0].as_py().count("\t") + 1)
        try:
            return _split(lines, widths[0]), widths
        except pa.ArrowInvalid:
            widths = pc.count_substring(lines, "\t").to_numpy() + 1
            padding = pc.binary_repeat(pa.scalar("\t", pa.large_string()), widths.max() - widths)
            ending, nothing = pa.scalar("\n", pa.large_string()), pa.scalar("", pa.large_string())
            padded = pc.binary_join_element_wise(pc.ascii_rtrim(lines, "\n"), padding, ending, nothing)
            return _split(padded, widths.max()), widths


def _offsets_and_bytes(lines: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    _, offsets, data = lines.buffers()
    return np.frombuffer(offsets, np.int64, len(lines) + 1), np.frombuffer(data, np.uint8)


def _split(lines: pa.Array, width: int) -> list[pa.DictionaryArray]:
    offsets, _ = _offsets_and_bytes(lines)
    data = lines.buffers()[2][: offsets[-1]]
    names = [str(number) for number in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=min(data.size + 1, 2**31 - 1)),
        _TABS,
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, WORDS), check_utf8=False, null_values=[]),
    )
    return [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns]


def recode(column: pa.DictionaryArray, values: pa.Array) -> pa.DictionaryArray:
    """Replace each value of the column's dictionary. The new values may repeat, or be null."""
    if values.equals(column.dictionary):
        return column
    encoded = values.dictionary_encode()
    return pa.DictionaryArray.from_arrays(encoded.indices.take(column.indices), encoded.dictionary, safe=False)


def cleaned(column: pa.DictionaryArray, missing: Iterable[str] = ()) -> pa.DictionaryArray:
    """Trim the space around a column's values, and turn the values listed in `missing` into nulls."""
    values = pc.ascii_trim_whitespace(column.dictionary)
    return recode(column, pc.if_else(pc.is_in(values, pa.array(missing, pa.string())), None, values))


def clean_lemmas(column: pa.DictionaryArray) -> pa.DictionaryArray:
    """Turn placeholder lemmas such as <unknown> into nulls, and keep the first of alternatives like `fall|fell`."""
    firsts = pc.replace_substring_regex(column.dictionary, r"^\|?([^|]+)\|.*", r"\1")
    return cleaned(recode(column, firsts), missing=_NO_LEMMA)


def with_plain_lemmas(tokens: pa.Table) -> pa.Table:
    """Take the marks between the parts of compounds out of the lemmas, as in Finnish kirja#kauppa.

    The column `lemma_parts` keeps them.
    """
    inner_mark = r"(\pL)[#_=]+(\pL)"
    if "lemma" not in tokens.column_names or not pa.types.is_dictionary(tokens["lemma"].type):
        return tokens
    lemmas = tokens["lemma"].chunk(0)
    rows = np.flatnonzero(matches(lemmas, inner_mark))
    forms, marked = (column.take(rows).cast(pa.string()) for column in (tokens["form"].chunk(0), lemmas))
    # In a phrase or an address, such a sign stands for a space or for itself.
    is_compound = pc.match_substring_regex(forms, r"^[\pL\pM-]+$").to_numpy(zero_copy_only=False)
    # A compound's form is longer than its first part, unlike `take` with the lemma `take_place`.
    first_parts = pc.replace_substring_regex(marked, "[#_=].*", "")
    is_compound &= pc.greater(pc.utf8_length(forms), pc.add(pc.utf8_length(first_parts), 1)).to_numpy(False)
    is_compound &= ~pc.match_substring_regex(marked, "_(?:[a-z]|[A-Z]+)$").to_numpy(False)  # a tag: bank_n
    if not is_compound.any():
        return tokens
    has_hyphen = pc.and_not(pc.match_substring(forms, "-"), pc.match_substring(marked, "-"))
    plain = pc.if_else(has_hyphen, pc.replace_substring_regex(marked, "[#_=]+", "-", max_replacements=1), marked)
    plain = pc.replace_substring_regex(plain, "[#_=]", "").filter(is_compound)
    mask = pa.array(np.isin(np.arange(len(lemmas)), rows[is_compound]))
    parts = pc.if_else(mask, lemmas := lemmas.cast(pa.string()), None)
    tokens = tokens.set_column(tokens.column_names.index("lemma"), "lemma", pc.replace_with_mask(lemmas, mask, plain))
    return tokens if "lemma_parts" in tokens.column_names else tokens.append_column("lemma_parts", parts)


def matches(column: pa.DictionaryArray, pattern: str) -> np.ndarray:
    """Whether each value matches. A null does not."""
    found = pc.match_substring_regex(column.dictionary, pattern).to_numpy(zero_copy_only=False)
    return np.append(found, False)[column.indices.fill_null(-1).to_numpy()]


def numbers(column: pa.DictionaryArray, number_of: Callable[[str], int]) -> np.ndarray:
    """Map a column with no nulls to integers, calling `number_of` once for each distinct value."""
    return np.array([number_of(value) for value in column.dictionary.to_pylist()], np.int64)[column.indices.to_numpy()]


def whole_number(text: str, otherwise: int = -1) -> int:
    return int(text) if text.isascii() and text.strip().isdigit() and len(text) < 10 else otherwise


def spacing(codes: np.ndarray, spaces: list[str]) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(codes.astype(np.int32), pa.array(spaces, pa.string()))


def no_tokens() -> pa.Table:
    return pa.table({"form": pa.array([], WORDS), "space_after": pa.array([], WORDS)})
