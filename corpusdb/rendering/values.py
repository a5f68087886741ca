"""Arrow values as Python and JSON values."""

import json
import math
from decimal import Decimal
from typing import Any

import duckdb
import pyarrow as pa

_JSON = json.JSONEncoder(ensure_ascii=False)


def python_values(column: pa.Array | pa.ChunkedArray) -> list[Any]:
    """A column as a list. Values that Python cannot hold, such as nanoseconds and the year 12,000, come as text."""
    try:
        return column.to_pylist()
    except (ValueError, OverflowError):
        with duckdb.connect() as connection:
            texts = connection.from_arrow(pa.table({"value": column})).project("value::VARCHAR").fetchall()
        return [text for (text,) in texts]


def as_json_text(value: Any) -> str:
    """A value as strict JSON, in which NaN and infinity are null and a date is text."""
    return _JSON.encode(_plain(value))


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return value if value is None or isinstance(value, str | int) else str(value)
