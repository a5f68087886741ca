"""One value as text that a terminal or Markdown will not act on."""

import re
from typing import Any

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~]|(?<!\w)_|_(?!\w)")


def printable(text: str) -> str:
    """Replace control characters, so that the text cannot move a terminal's cursor or change its colours."""
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def printable_lines(text: str) -> str:
    """Text without control characters, apart from its line ends and tabs."""
    return re.sub(r"[^\t\n]+", lambda line: printable(line[0]), text.replace("\r\n", "\n"))


def markdown_text(text: str) -> str:
    """Text with a backslash before each character that Markdown would act on."""
    return _MARKDOWN.sub(r"\\\g<0>", text)


def shown(value: Any) -> str:
    """A value as a table's cell shows it: numbers are rounded, and a list has commas."""
    if isinstance(value, float):
        return f"{value:.2f}" if abs(value) >= 0.1 or value == 0 else f"{value:.2g}"
    if isinstance(value, list) and len(value) > 8 and isinstance(value[0], float):  # a vector
        return f"{shown(value[:5])}, … ({len(value):,} numbers)"
    if isinstance(value, list):
        return ", ".join(map(shown, value))
    return "" if value is None else printable(str(value))
