"""Arrow values as Python and JSON values."""

import json
import math
from collections.abc import Iterator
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


def python_rows(rows: pa.Table) -> Iterator[tuple[Any, ...]]:
    return zip(*map(python_values, rows.columns), strict=True)


def is_number(field: pa.Field) -> bool:
    return pa.types.is_integer(field.type) or pa.types.is_floating(field.type) or pa.types.is_decimal(field.type)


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
