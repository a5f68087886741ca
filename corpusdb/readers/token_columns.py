"""Token columns, for the formats that come tokenised."""

from collections.abc import Iterable

import pyarrow as pa

from corpusdb.readers.columns import TOKEN_COLUMNS, free_names

WORDS = pa.dictionary(pa.int32(), pa.string())


def token_column_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    return free_names(names, {*TOKEN_COLUMNS, "space_after", "head_offset", *taken})
