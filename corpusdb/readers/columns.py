"""Names for the user's own columns that SQL can tell apart from ours and from each other."""

from collections.abc import Iterable, Mapping, Sequence

import pyarrow as pa

DOCUMENT_COLUMNS = frozenset(
    {"corpus", "document", "source", "name", "start", "tokens", "digest", "sentence", "folder"}
)
SENTENCE_COLUMNS = frozenset({"corpus", "document", "sentence", "start", "tokens", "folder"})
TOKEN_COLUMNS = frozenset(
    {"corpus", "document", "sentence", "position", "type_id", "word_id", "word", "head", "multiword"}
)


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
    """Turn rows (dicts) into columns of strings. A row may lack a column, or spell its name in another case."""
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
