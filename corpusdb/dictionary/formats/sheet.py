"""A dictionary as a CSV file or a workbook, with a row for each sense."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TextIO

import pyarrow as pa

from corpusdb.dictionary.model import Entry, Example, LeftOut, Sense, Title, Translation, walk
from corpusdb.readers.sheets import best_sheet
from corpusdb.readers.source import Source
from corpusdb.rendering import as_csv, unguarded

COLUMNS = (
    *("word", "pos", "name", "definition", "labels", "note", "example", "source", "synonyms", "translations"),
    *("patterns", "collocates", "sense", "parent", "entry", "main_entry", "homograph", "language"),
)
# Other names that people give these columns. One counts only in a sheet that lacks the column's own name.
_ALIASES = {
    **dict.fromkeys(("headword", "lemma"), "word"),
    **dict.fromkeys(("definitions", "gloss", "meaning"), "definition"),
    **dict.fromkeys(("id", "sense_id"), "sense"),
    **dict.fromkeys(("label", "usage"), "labels"),
    "part_of_speech": "pos",
    "examples": "example",
    "synonym": "synonyms",
    "translation": "translations",
    "notes": "note",
}
# Any other column is a detail: of the whole entry if its name begins with the first of these, and else of the sense.
_OF_ENTRY, _OF_SENSE = "entry_", "detail_"
_LISTS = ("labels", "synonyms", "patterns", "collocates")
_BATCH_ROWS = 10_000
_BAR = re.compile(r"(?:^|(?<=\s))\|(?=\s|$)")
_WITH_LANGUAGE = re.compile(r"(.*?)(?: \[([a-z]{2,3}(?:-\w+)*)\])?$", re.DOTALL)


def read(source: Source, left_out: LeftOut) -> Iterator[Entry]:
    sheet = best_sheet(source, [*COLUMNS, *_ALIASES])
    names = _column_names(sheet.names)
    if names and (missing := [name for name in ("word", "definition") if name not in names]):
        raise source.error(
            sheet.line,
            f"there is no column named {missing[0]}. A dictionary sheet needs `word` and `definition`, and this has: "
            f"{', '.join(sheet.names)}.",
        )
    # The order of the rows numbers the senses.
    others = [name for name in names if name not in (*COLUMNS, "number")]
    above: dict[str, str] = {}
    for line, cells in sheet.rows:
        row = {name: unguarded(text) for name, cell in zip(names, cells, strict=True) if (text := cell.strip())}
        if "word" not in row:
            raise source.error(line, "this row has no word. Write the headword in every row.")
        left_out["numbers that differ from the order of the rows"] += _is_numbered_before(row, above)
        get, above = row.get, row
        entry = Entry(row["word"], get("entry"), get("language"), get("homograph"), get("main_entry"), line=line)
        entry.senses = [sense := _sense(row, left_out)]
        for name in others:
            if name in row and name.startswith(_OF_ENTRY):
                entry.details[name.removeprefix(_OF_ENTRY)] = row[name]
            elif name in row:
                sense.details[name.removeprefix(_OF_SENSE)] = row[name]
        if sense == Sense(pos=sense.pos) and "entry" in row:  # how an entry without senses is exported
            entry.senses = []
        yield entry


def _is_numbered_before(row: dict[str, str], above: dict[str, str]) -> bool:
    numbers = row.get("number", ""), above.get("number", "")
    is_same_entry = all(row.get(name) == above.get(name) for name in ("word", "pos", "homograph"))
    return is_same_entry and all(map(str.isdecimal, numbers)) and float(numbers[0]) < float(numbers[1])


def _column_names(header: list[str]) -> list[str]:
    names = [re.sub(r"[\s-]+", "_", name.strip().lower()) for name in header]
    for alias, name in _ALIASES.items():
        if alias in names and name not in names:
            names[names.index(alias)] = name
    return names


def _sense(row: dict[str, str], left_out: LeftOut) -> Sense:
    get = row.get
    sense = Sense(get("sense"), get("pos"), get("name"), get("definition"), note=get("note"), parent=get("parent"))
    for name in _LISTS:
        if name in row:
            setattr(sense, name, split(row[name], at_commas=True))
    texts, sources = split(row.get("example")), split(row.get("source"))
    if len(sources) != len(texts):
        left_out["sources that do not pair with a row's examples"] += len(sources)
        sources = [""] * len(texts)
    sense.examples = list(map(Example.cited, texts, sources))
    sense.translations = [Translation(*_WITH_LANGUAGE.findall(each)[0]) for each in split(row.get("translations"))]
    return sense


def write(entries: Iterable[Entry], title: Title, file: TextIO) -> None:
    details = [*map(_detail_column, title.details), *(_OF_ENTRY + kind for kind in title.entry_details)]
    schema = pa.schema(dict.fromkeys([*COLUMNS, *details], pa.string()))
    rows = (_row(entry, sense) for entry in entries for sense, _ in walk(entry.senses or [Sense()]))
    file.write("\ufeff")  # without it, Excel does not take the file for UTF-8
    is_first = True
    while batch := list(islice(rows, _BATCH_ROWS)):
        file.write(as_csv(pa.Table.from_pylist(batch, schema), header=is_first))
        is_first = False


def _detail_column(kind: str) -> str:
    is_taken = kind in (*COLUMNS, "number") or kind.startswith((_OF_ENTRY, _OF_SENSE))
    return _OF_SENSE + kind if is_taken else kind


def _row(entry: Entry, sense: Sense) -> dict[str, str | None]:
    return {
        **{name: getattr(entry, name) for name in ("word", "main_entry", "homograph", "language")},
        **{name: getattr(sense, name) for name in ("pos", "name", "definition", "note", "parent")},
        **{name: joined(getattr(sense, name), at_commas=True) for name in _LISTS},
        **{_detail_column(kind): text for kind, text in sense.details.items()},
        **{_OF_ENTRY + kind: text for kind, text in entry.details.items()},
        "entry": entry.id,
        "sense": sense.id,
        "example": joined(each.text for each in sense.examples),
        "source": joined(each.citation for each in sense.examples),
        "translations": joined(
            each.text + (f" [{each.language}]" if each.language else "") for each in sense.translations
        ),
    }


def split(cell: str | None, *, at_commas: bool = False) -> list[str]:
    """The items of a cell, which ` | ` separates. With `at_commas`, a cell without a bar is split at its commas."""
    if not cell:
        return []
    items = _BAR.split(cell) if "|" in cell else [cell]
    if at_commas and len(items) == 1:
        items = re.split(r"\||[,;](?!\d)", cell) if "\\|" not in cell else items
    return [item.strip().replace("\\|", "|") for item in items]


def joined(items: Iterable[str | None], *, at_commas: bool = False) -> str:
    """The cell that `split` turns into these items."""
    texts = [(item or "").replace("|", "\\|") for item in items]
    needs_bar = at_commas and len(texts) == 1 and re.search("[,;]", texts[0])
    return " | ".join([*texts, ""] if needs_bar else texts).strip() if any(texts) else ""
