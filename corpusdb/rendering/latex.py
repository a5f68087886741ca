"""Arrow rows as a LaTeX table, with the rules of the package booktabs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa

from corpusdb.rendering.text import printable, shown
from corpusdb.rendering.values import is_number, python_rows

_NAMES = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "<": "less", ">": "greater", "|": "bar"}
_NAMES |= {'"': "quotedbl", "`": "asciigrave"}
_ESCAPES = str.maketrans(
    {sign: rf"\{sign}" for sign in "&%$#_{}"} | {sign: rf"\text{name}{{}}" for sign, name in _NAMES.items()}
)
# TeX would join -- into a dash, and would take [ or * after the end of a row for that command's option.
_NEEDS_A_BREAK = re.compile(r"(?<=([-',]))(?=\1)|^(?=\s*[\[*])")


def as_latex(batches: Iterable[pa.Table], comments: Sequence[str]) -> Iterator[str]:
    """A `tabular`, a part at a time, after a line of comment for each of `comments`."""
    for number, batch in enumerate(batches):
        if not batch.column_names:
            return
        if number == 0:
            yield from (f"% {printable(comment)}\n" for comment in comments)
            alignment = "".join("r" if is_number(field) or field.name == "left" else "l" for field in batch.schema)
            yield f"\\begin{{tabular}}{{{alignment}}}\n\\toprule\n{_line(batch.column_names)}\\midrule\n"
        yield "".join(map(_line, python_rows(batch)))
    yield "\\bottomrule\n\\end{tabular}\n"


def _line(values: Sequence[Any]) -> str:
    return " & ".join(map(_cell, values)) + " \\\\\n"


def _cell(value: Any) -> str:
    text = shown(value)
    if isinstance(value, int | float) and (number := re.fullmatch(r"(-?[\d.]+)(?:e(-?)\+?0*(\d+))?", text)):
        digits, sign, power = number.groups()
        return rf"${digits} \times 10^{{{sign}{power}}}$" if power else digits.replace("-", "$-$")
    return _NEEDS_A_BREAK.sub("{}", text.translate(_ESCAPES))
