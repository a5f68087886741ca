"""The user's own columns: names that SQL can tell apart, and types that lose nothing."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc

DOCUMENT_COLUMNS = frozenset({"corpus", "document", "source", "name", "start", "tokens", "digest"})
SENTENCE_COLUMNS = frozenset({"corpus", "document", "sentence", "start", "tokens"})
TOKEN_COLUMNS = frozenset({"corpus", "document", "sentence", "position", "type_id", "word_id", "word", "head"})

# No leading zeros and no plus sign: 007 and +4930123 are codes, not numbers.
_WHOLE = r"(?:0|[1-9][0-9]*)"
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")
# By decimal mark: a number, with its thousands perhaps grouped by the other mark, a space or an apostrophe.
_NUMBER = {
    mark: re.compile(
        rf"-?(?:[1-9][0-9]{{0,2}}(?:[{other} \xa0\u202f'][0-9]{{3}})+|{_WHOLE}|(?=\.[0-9]))"
        rf"(?:[{mark}][0-9]+)?(?:[eE][-+][0-9]{{1,3}})?"
    )
    for mark, other in (".,", ",.")
}
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?(Z|[-+]\d\d:?\d\d)?")
_DATE = re.compile(r"(?:[a-z]{3,9},? (?=.* .* ))?(\w+?)(?:st|nd|rd|th)?[-/., ]+(\w+?)(?:st|nd|rd|th)?[-/., ]+(\d+)")
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    spelling: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for spelling in (name, name[:3], name[:4])
}


def free_names(names: Iterable[str], reserved: Iterable[str]) -> list[str]:
    """Add `_` to a name that is reserved or repeated. DuckDB ignores letter case, so this does too."""
    taken, free = set(reserved), []
    for number, name in enumerate(names, 1):
        name = name.strip() or f"column_{number}"
        while name.lower() in taken:
            name += "_"
        taken.add(name.lower())
        free.append(name)
    return free


def text_columns(rows: Sequence[Mapping[str, str | None]], reserved: Iterable[str]) -> dict[str, pa.Array]:
    """Rows to columns of strings. A row may lack a column, or spell its name in another case."""
    spellings: dict[str, str] = {}
    names_of_keys: dict[tuple[str, ...], list[str]] = {}
    columns: dict[str, list[str | None]] = {}
    for number, row in enumerate(rows):
        keys = tuple(row)
        if keys not in names_of_keys:
            names_of_keys[keys] = [spellings.setdefault(name.lower(), name) for name in free_names(keys, reserved)]
            columns.update({name: [None] * len(rows) for name in names_of_keys[keys] if name not in columns})
        for name, value in zip(names_of_keys[keys], row.values(), strict=True):
            columns[name][number] = value
    return {name: pa.array(values, pa.string()) for name, values in columns.items()}


def typed(column: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Strings as numbers, truth values, dates or times, if all of them are. An empty string is a missing value."""
    column = pc.utf8_trim_whitespace(column)
    column = pc.if_else(pc.equal(column, ""), None, column)
    distinct = pc.unique(column).drop_null()
    if len(distinct) == 0:
        # Of no type, so that it takes the type of the same column in other batches.
        return pa.nulls(len(column))
    values = distinct.to_pylist()
    for convert in (_integers, _decimals, _truth_values, _dates, _times):
        try:
            return convert(values).take(pc.index_in(column, distinct))
        except (ValueError, KeyError, OverflowError):
            continue
    return column


def agreeing(table: pa.Table, kinds: dict[str, str]) -> pa.Table:
    """Make a column text if it held another kind of value in an earlier table, as noted in `kinds`.

    DuckDB unites text with anything, but not the year 2020 with a date.
    """
    for index, field in enumerate(table.schema):
        is_number = pa.types.is_integer(field.type) or pa.types.is_floating(field.type)
        if is_number or pa.types.is_temporal(field.type) or pa.types.is_boolean(field.type):
            kind = "number" if is_number else "time" if pa.types.is_temporal(field.type) else "truth"
            if kinds.setdefault(field.name.lower(), kind) != kind:
                table = table.set_column(index, field.name, table[index].cast(pa.string()))
    return table


def _require(pattern: re.Pattern[str], values: list[str]) -> None:
    if not all(map(pattern.fullmatch, values)):
        raise ValueError


def _integers(values: list[str]) -> pa.Array:
    _require(_INTEGER, values)
    return pa.array(map(int, values), pa.int64())


def _decimals(values: list[str]) -> pa.Array:
    marks = [mark for mark, pattern in _NUMBER.items() if all(map(pattern.fullmatch, values))]
    # 1,234 could be a thousand or so, or one and a bit, unless a value such as 0,5 settles it.
    if not marks or (len(marks) > 1 and any("," in value for value in values)):
        raise ValueError
    values = [re.sub(rf"[^-+0-9eE{marks[0]}]", "", value).replace(",", ".") for value in values]
    if all(value.lstrip("-").isdigit() for value in values):
        return _integers(values)
    numbers = [float(value) for value in values]
    is_exact = all(Decimal(repr(number)) == Decimal(value) for number, value in zip(numbers, values, strict=True))
    # Sections 1.1 and 1.10 must stay apart.
    fractions = [number for number in numbers if not number.is_integer()]
    if not is_exact or len(set(fractions)) < len(fractions):
        raise ValueError
    return pa.array(numbers, pa.float64())


def _truth_values(values: list[str]) -> pa.Array:
    return pa.array([{"true": True, "false": False}[value.lower()] for value in values], pa.bool_())


def _dates(values: list[str]) -> pa.Array:
    """Dates, unless the column reads as day first and also, differently, as month first."""
    readings = set()
    for day_first in (True, False):
        try:
            readings.add(tuple(_date(value, day_first) for value in values))
        except ValueError:
            continue
    (dates,) = readings
    return pa.array(dates, pa.date32())


def _date(value: str, day_first: bool) -> date:
    if not (match := _DATE.fullmatch(value.lower())):
        raise ValueError
    first, second, third = match.groups()
    if len(first) == 4 and first.isdigit():
        year, month, day = first, second, third
    # Nobody writes the month first with dots.
    elif second in _MONTHS or (first not in _MONTHS and (day_first or "." in value)):
        day, month, year = first, second, third
    else:
        month, day, year = first, second, third
    if len(year) != 4 or len(day) > 2:
        raise ValueError
    return date(int(year), _MONTHS.get(month) or int(month), int(day))


def _times(values: list[str]) -> pa.Array:
    _require(_ISO_TIME, values)
    times = [datetime.fromisoformat(value) for value in values]
    # A time zone would be lost, and with it the local day.
    if any(time.tzinfo for time in times):
        raise ValueError
    return pa.array(times, pa.timestamp("us"))
