"""Arrow rows as a Parquet file."""

from collections.abc import Iterable
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq


def write_parquet(batches: Iterable[pa.Table], schema: pa.Schema, file: str | Path | IO[bytes]) -> None:
    with pq.ParquetWriter(file, schema) as writer:
        for batch in batches:
            writer.write_table(batch)
