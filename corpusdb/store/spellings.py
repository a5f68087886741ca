"""A corpus's accepted spelling variants, as SQL."""

from pathlib import Path

import pyarrow.parquet as pq

from corpusdb.store.sql import literal


def variant_map(path: Path) -> str:
    """An SQL map from each variant in this file to its word. DuckDB parses two long strings faster than two lists."""
    columns = pq.ParquetFile(path).read(["variant", "word"]).columns
    variants, words = (f"string_split({literal(' '.join(column.to_pylist()))}, ' ')" for column in columns)
    return f"map({variants}, {words})"
