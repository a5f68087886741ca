"""Gives columns of text cells their types: numbers, truth values, dates and times."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc
from dateutil.parser import parserinfo

from corpusdb.progress import log

# Among numbers or dates, these stand for a missing value, in any letter case. Among words, NA may be Namibia.
MISSING = frozenset(
    {"na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "\\n", "none", "unknown", "missing", "undated"}
    | {"nd", "n.d.", "n. d.", "s.d.", "o.j.", "o. j.", "k.a.", "-", "--", "–", "—", ".", "?", "#value!", "#div/0!"}
)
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
_DIGITS = re.compile(r"[-+0-9.,'\s]+")
_CLOCK = re.compile(r"(.+?),?[t ](\d\d?):(\d\d)(?::(\d\d)(?:\.(\d{1,6}))?)? ?([ap]m)?")
_DATE = re.compile(r"(?:[a-z]{3,9},? (?=.* .* ))?(\w+?)(?:st|nd|rd|th)?[-/., ]+(\w+?)(?:st|nd|rd|th)?[-/., ]+(\d+)")
_LIKE_A_DATE = re.compile(
    r"\d{1,4}([-/.])\w{1,9}\1\d{2,4}|\d\d?\.? (?:de )?\w{3,10}\.? (?:de )?\d{4}|\w{3,9} \d\d?, \d{4}"
)
_OTHER_DIGITS = re.compile(r"[-\d.,/: －．，／：٫٬]++|\d{4}[年년] ?\d\d?[月월] ?\d\d?[日일]")
_DATE_COLUMN = re.compile(r"(?i)(?:^|[\W_]|pub)(?:date|datum|fecha|datetime|published|дата|日付|日期)(?:$|[\W_](?!id))")
_SERIAL = re.compile(r"[1-5]\d{4}(?:[.,]\d+)?")  # from 1927 to 2064, which no year can be taken for
# Only the names come from dateutil. Its parser would fill in a missing day or century, and swap day and month unasked.
_month_number = parserinfo().month


class _AmbiguousDatesError(Exception):
    pass


class ColumnTypes:
    """Gives types to the columns of a series of tables, and keeps them alike so that SQL can read them as one.

    date_order: day-first or month-first, for dates that could be either.
    stored:     the types of the columns in tables stored earlier, by lower-case name.
    """

    def __init__(self, date_order: str | None = None, stored: Mapping[str, pa.DataType] | None = None) -> None:
        self._date_order = date_order
        self._settled_orders: dict[str, str] = {}
        self._kinds = {name: kind for name, column in (stored or {}).items() if (kind := _kind(column))}

    def convert(self, table: pa.Table, except_for: Collection[str] = ()) -> pa.Table:
        """Convert each string column to numbers, truth values or dates, if all its values parse as one of these."""
        columns = (
            self._typed(name, column) if column.type == pa.string() and name not in except_for else column
            for name, column in zip(table.column_names, table.columns, strict=True)
        )
        return pa.table(list(columns), table.column_names)

    def agreeing(self, table: pa.Table) -> pa.Table:
        """Cast a column that came with a type to text, if earlier tables had another kind of value in it.

        DuckDB unites text with anything, but not the year 2020 with a date.
        """
        for index, field in enumerate(table.schema):
            if (kind := _kind(field.type)) and self._kinds.setdefault(field.name.lower(), kind) != kind:
                table = table.set_column(index, field.name, table[index].cast(pa.string()))
        return table

    def _typed(self, name: str, column: pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
        column = pc.utf8_trim_whitespace(column)
        column = pc.if_else(pc.equal(column, ""), None, column)
        distinct, earlier = pc.unique(column).drop_null(), self._kinds.get(name.lower())
        present = distinct.filter(pc.invert(pc.is_in(pc.utf8_lower(distinct), pa.array(MISSING))))
        if len(distinct) == 0 or (len(present) == 0 and earlier not in (None, "text")):
            # A column of nulls has no type, so it fits the same column in any other table.
            return pa.nulls(len(column))
        values = self._parsed(name, present.to_pylist()) if len(present) and earlier != "text" else None
        if values is not None and self._kinds.setdefault(name.lower(), _kind(values.type)) == _kind(values.type):
            return values.take(pc.index_in(column, present))
        self._kinds[name.lower()] = "text"
        return column

    def _parsed(self, name: str, values: list[str]) -> pa.Array | None:
        values = [value if value.isascii() else _in_usual_digits(value) for value in values]
        values = _without_serials(values) if _DATE_COLUMN.search(name) else values
        try:
            for parse in (_integers, _decimals, _truth_values, lambda values: self._dates(name, values)):
                with suppress(ValueError, KeyError, OverflowError):
                    return parse(values)
        except _AmbiguousDatesError as error:
            advice = "Pass --date-order day-first or --date-order month-first to read its dates."
            log.warning("The column %s stays text: in %s either number could be the month. %s", name, error, advice)
            return None
        # Text compares letter by letter, so `date >= '2021-01-01'` would be wrong in silence.
        dates = [value for value in values[:1000] if _LIKE_A_DATE.fullmatch(value)]
        if 2 * len(dates) >= min(len(values), 1000):
            odd = next((value for value in values if not self._readings([value])), dates[0])
            log.warning("The column %s stays text: %r is not read as a date. Write it as 2020-03-25.", name, odd[:40])
        # Likewise 10.5 would sort before 9.5. Digits alone, as in 007 or 1.10, are codes, which are meant as text.
        words = [value for value in values[:1000] if not _DIGITS.fullmatch(value)]
        if 0 < 2 * len(words) < min(len(values), 1000) and not dates:
            log.warning("The column %s stays text: %r is not read as a number.", name, words[0][:40])
        return None

    def _dates(self, name: str, values: list[str]) -> pa.Array:
        readings = self._readings(values)
        if not readings:
            raise ValueError
        if len(readings) == 1:
            self._settled_orders[name] = next(iter(readings))
        order = self._date_order or self._settled_orders.get(name)
        first, *others = readings.values()
        if others and others[0] != first and not order:
            raise _AmbiguousDatesError(next(v for v, a, b in zip(values, first, others[0], strict=True) if a != b))
        moments = readings.get(order or "", first)
        if any(moment.time() != time() for moment in moments) or ":" in values[0]:
            return pa.array(moments, pa.timestamp("us"))
        return pa.array([moment.date() for moment in moments], pa.date32())

    def _readings(self, values: list[str]) -> dict[str, list[datetime]]:
        """Parse the values as dates, day first and month first. Returns the result for each order that works."""
        readings = {}
        for order in [self._date_order] if self._date_order else ["day-first", "month-first"]:
            with suppress(ValueError, OverflowError):
                readings[order] = [_moment(value.lower(), order == "day-first") for value in values]
        return readings


def _in_usual_digits(value: str) -> str:
    """A number or a date in the digits of any script, written in 0 to 9: ２０２０年３月２５日 is 2020-3-25."""
    if not _OTHER_DIGITS.fullmatch(value):
        return value
    digits = "".join(str(unicodedata.decimal(sign, sign)) for sign in value)
    digits = unicodedata.normalize("NFKC", digits).replace("٫", ".").replace("٬", ",")
    return re.sub("[年월月년] ?", "-", digits).rstrip("日일")


def _without_serials(values: list[str]) -> list[str]:
    """Write out the days since 1899 that a spreadsheet shows for a date, unless other numbers stand among them."""
    if not all(_SERIAL.fullmatch(value) or not value.isdigit() for value in values):
        return values
    days = {value: float(value.replace(",", ".")) for value in values if _SERIAL.fullmatch(value)}
    moments = {value: datetime(1899, 12, 30) + timedelta(seconds=round(86_400 * day)) for value, day in days.items()}
    return [str(moments[value]).removesuffix(" 00:00:00") if value in moments else value for value in values]


def is_number_or_date(value: str) -> bool:
    return any(pattern.fullmatch(value.strip()) for pattern in (*_NUMBER.values(), _LIKE_A_DATE, _CLOCK))


def _kind(column: pa.DataType) -> str:
    """The kind of value that a type holds: number, time, truth or text. Empty for any other type."""
    if pa.types.is_integer(column) or pa.types.is_floating(column) or pa.types.is_decimal(column):
        return "number"
    kinds = {"time": pa.types.is_temporal, "truth": pa.types.is_boolean, "text": pa.types.is_string}
    return next((kind for kind, test in kinds.items() if test(column)), "")


def _integers(values: list[str]) -> pa.Array:
    if not all(map(_INTEGER.fullmatch, values)):
        raise ValueError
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
    # pandas writes the years of a column with gaps as 2020.0.
    is_whole = not fractions and max(map(abs, numbers)) < 2**53
    return pa.array(map(int, numbers), pa.int64()) if is_whole else pa.array(numbers, pa.float64())


def _truth_values(values: list[str]) -> pa.Array:
    return pa.array([{"true": True, "false": False}[value.lower()] for value in values], pa.bool_())


def _moment(value: str, day_first: bool) -> datetime:
    """Parse a date, perhaps with a time of day. One with a time zone is refused, as the zone would be lost."""
    if not (clock := _CLOCK.fullmatch(value)):
        return datetime.combine(_date(value, day_first), time())
    day, hour, minute, second, fraction, half = clock.groups("")
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    return datetime.combine(_date(day, day_first), time(hours, int(minute), int(second or 0), int(f"{fraction:0<6}")))


def _date(value: str, day_first: bool) -> date:
    if len(value) > 40 or not (match := _DATE.fullmatch(value)):
        raise ValueError
    first, second, third = match.groups()
    if len(first) == 4 and first.isdigit():
        year, month, day = first, second, third
    # Nobody writes the month first with dots.
    elif _month_number(second) or (not _month_number(first) and (day_first or "." in value)):
        day, month, year = first, second, third
    else:
        month, day, year = first, second, third
    if len(year) != 4 or len(day) > 2:
        raise ValueError
    return date(int(year), _month_number(month) or int(month), int(day))
