"""A dictionary as a CSV file or a workbook, with a row for each sense."""

import re
from collections.abc import Iterable, Iterator

from corpusdb.dictionary.model import Entry, Example, LeftOut, Sense, Translation
from corpusdb.readers.sheets import best_sheet
from corpusdb.readers.source import Source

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
_OF_ENTRY = "entry_"  # begins the name of a column that holds a detail of the whole entry
_BAR = re.compile(r"(?:^|(?<=\s))\|(?=\s|$)")
# The apostrophe that keeps a spreadsheet from running a cell as a formula.
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")
_WITH_LANGUAGE = re.compile(r"(.*?)(?: \[([a-z]{2,3}(?:-\w+)*)\])?", re.DOTALL)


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
    for line, cells in sheet.rows:
        row = {name: _unguarded(text) for name, cell in zip(names, cells, strict=True) if (text := cell.strip())}
        if "word" not in row:
            raise source.error(line, "this row has no word. Write the headword in every row.")
        entry = Entry(row["word"], *map(row.get, ("entry", "language", "homograph", "main_entry")), line=line)
        entry.senses = [sense := _sense(row, left_out)]
        for name in others:
            if name in row:
                (entry if name.startswith(_OF_ENTRY) else sense).details[name.removeprefix(_OF_ENTRY)] = row[name]
        if sense == Sense(pos=sense.pos) and "entry" in row:  # how an entry without senses is exported
            entry.senses = []
        yield entry


def _column_names(header: list[str]) -> list[str]:
    names = [re.sub(r"[\s-]+", "_", name.strip().lower()) for name in header]
    for alias, name in _ALIASES.items():
        if alias in names and name not in names:
            names[names.index(alias)] = name
    return names


def _unguarded(cell: str) -> str:
    return _FORMULA_GUARD.sub("", cell) if cell[0] == "'" else cell


def _sense(row: dict[str, str], left_out: LeftOut) -> Sense:
    sense = Sense(*map(row.get, ("sense", "pos", "name", "definition")), note=row.get("note"), parent=row.get("parent"))  # type: ignore[arg-type]
    for name in ("labels", "synonyms", "patterns", "collocates"):
        if name in row:
            setattr(sense, name, split(row[name], at_commas=True))
    texts, sources = split(row.get("example")), split(row.get("source"))
    if len(sources) != len(texts):
        left_out["sources that do not pair with a row's examples"] += len(sources)
        sources = [""] * len(texts)
    sense.examples = list(map(Example, texts, sources))
    sense.translations = [Translation(*_WITH_LANGUAGE.findall(each)[0]) for each in split(row.get("translations"))]
    return sense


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
