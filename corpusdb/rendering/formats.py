"""Arrow rows as an aligned table, JSON, Markdown or HTML."""

import html
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
from rich.cells import cell_len

from corpusdb import rendering
from corpusdb.errors import check_choice
from corpusdb.rendering.text import markdown_text, printable, shown
from corpusdb.rendering.values import as_json_text, is_number, python_rows, python_values


def render(batches: Iterable[pa.Table], format: str, comments: Sequence[str] = ()) -> Iterator[str]:
    """Render batches of rows as `table`, `json`, `csv`, `markdown` or `latex`. Only LaTeX holds the comments."""
    check_choice("format", format, ["table", "json", "csv", "markdown", "latex"])
    if format == "latex":
        yield from rendering.as_latex(batches, comments)
        return
    if format == "json":
        yield "["
        for number, batch in enumerate(filter(len, batches)):
            yield (",\n " if number else "") + ",\n ".join(map(as_json_text, as_dicts(batch)))
        yield "]\n"
        return
    as_text = rendering.as_csv if format == "csv" else as_table if format == "table" else as_markdown
    for number, batch in enumerate(batches):
        if batch.column_names and (len(batch) or number == 0):
            yield as_text(batch, header=number == 0)


def as_table(rows: pa.Table, header: bool) -> str:
    """Rows in aligned columns, for a terminal."""
    columns = []
    for field, column in zip(rows.schema, rows.columns, strict=True):
        cells = [printable(field.name), *map(shown, python_values(column))]
        widths = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
        full = max(widths)
        gaps = (" " * (full - width) for width in widths)
        is_flush_right = is_number(field) or field.name == "left"
        padded = [gap + cell if is_flush_right else cell + gap for cell, gap in zip(cells, gaps, strict=True)]
        columns.append([padded[0], "─" * full, *padded[1:]] if header else padded[1:])
    return "".join("  ".join(line).rstrip() + "\n" for line in zip(*columns, strict=True))


def as_dicts(rows: pa.Table) -> list[dict[str, Any]]:
    """Each row as a dict. A column name that repeats, as it can after a join, gains a number: `word_1`."""
    given = rows.column_names
    names = [f"{name}_{given[:at].count(name)}" if name in given[:at] else name for at, name in enumerate(given)]
    return [dict(zip(names, row, strict=True)) for row in python_rows(rows)]


def as_markdown(rows: pa.Table, header: bool) -> str:
    def line(values: Sequence[Any]) -> str:
        return "| " + " | ".join(markdown_text(shown(value)) for value in values) + " |\n"

    rule = "|" + "|".join("---:" if is_number(field) else "---" for field in rows.schema) + "|\n"
    return (line(rows.column_names) + rule if header else "") + "".join(map(line, python_rows(rows)))


def as_html(rows: pa.Table, notes: Sequence[str]) -> str:
    def line(tag: str, values: Sequence[Any]) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(shown(value))}</{tag}>" for value in values) + "</tr>"

    body = "".join(line("td", row) for row in python_rows(rows))
    footer = "".join(f"<p>{html.escape(note)}</p>" for note in notes)
    return f"<table><thead>{line('th', rows.column_names)}</thead><tbody>{body}</tbody></table>{footer}"
