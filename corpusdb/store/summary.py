"""Say what a database holds."""

import pyarrow as pa

from corpusdb.store.methods import methods_paragraph
from corpusdb.store.session import Session
from corpusdb.store.views import RESERVED, column_types, shown_names
from corpusdb.table import Table

_FACTS = pa.schema(
    {"corpus": pa.string(), "language": pa.string(), "is_parsed": pa.bool_(), "metadata": pa.list_(pa.string())}
)


def summary(session: Session) -> Table:
    """One row for each corpus, with notes on the spaces, the dictionaries, renamed columns, and the methods."""
    notes = [note for (note,) in session.rows("store/space_notes")]
    for name, dictionary in session.manifest.dictionaries.items():
        size = "{words:,} words, {senses:,} senses, from {source}".format_map(dictionary.info)
        notes.append(f"Dictionary {name}: {size}.")
    rows = []
    for name, corpus in session.manifest.corpora.items():
        metadata: list[str] = []
        for table in RESERVED:
            shown = shown_names(corpus.files[table], table)
            metadata += shown.values()
            notes += [
                f"In {name}, your column {old!r} is shown as {new}." for old, new in shown.items() if old != new.lower()
            ]
        is_parsed = "head_offset" in column_types(corpus.files["tokens"])
        rows.append((name, corpus.info.get("language"), is_parsed, list(dict.fromkeys(metadata))))
    session.put("corpora", pa.Table.from_pylist([dict(zip(_FACTS.names, row, strict=True)) for row in rows], _FACTS))
    table = session.table("store/info")
    return Table(table, [*notes, *(f"Methods: {methods_paragraph(session, row)}" for row in table.to_pylist())])
