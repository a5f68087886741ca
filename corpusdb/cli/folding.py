"""Spread rows that are too wide for a terminal over several lines."""

from typing import Any

from corpusdb.table import Table


def fold_senses(senses: Table) -> Table:
    """Lay out the table of `senses` for a terminal, with a row each for a sense's patterns, words and lines."""
    rows = []
    for sense in senses:
        patterns = zip(sense["patterns"], sense["pattern_shares"], strict=True)
        clues = [
            ("definition", (sense["definition"] or "(none fits)") if "definition" in sense else ""),
            ("substitutes", ", ".join(sense["substitutes"])),
            ("patterns", ", ".join(f"{pattern} ({share:.0f}%)" for pattern, share in patterns)),
            ("words", ", ".join(sense["words"])),
            *(("" if at else "typical", line) for at, line in enumerate(sense["typical"])),
        ]
        figures: dict[str, Any] = {name: sense[name] for name in ("sense", "instances", "share", "stability")}
        if any(senses["pos"]):
            figures["pos"] = sense["pos"]
        for clue, text in [each for each in clues if each[1]] or [("", "")]:
            rows.append(figures | {"clue": clue, "text": text})
            figures = dict.fromkeys(figures)
    return Table(rows, senses.notes) if rows else senses


def fold_audit(audit: Table) -> Table:
    """Lay out the table of `audit` for a terminal, with a row each for a sense's definition, patterns and example."""
    rows = []
    for row in audit:
        clues = [row["definition"], row["example"] and f"“{row['example']}”"]
        if row["status"] == "unrecorded":
            clues = [", ".join(row["patterns"] or []), *(row["lines"] or [] if row["sense"] else ["(no entry)"])]
        figures = {name: row[name] for name in ("word", "sense", "status", "instances", "share", "low", "high")}
        if row["first_date"] is not None:
            clues.append(f"{row['first_date']} to {row['last_date']}")
        for text in list(filter(None, clues)) or [""]:
            rows.append(figures | {"text": text})
            figures = dict.fromkeys(figures)
    return Table(rows, audit.notes) if rows else audit


def fold_entry(entry: Table) -> Table:
    """Lay out the table of `edit` for a terminal, with a row for each thing that is written about a sense."""
    rows = []
    for sense in entry:
        figures = {name: sense.pop(name) for name in ("number", "sense", "instances", "share")}
        examples = [("example", sentence) for sentence in sense.pop("examples")]
        for part, text in [each for each in sense.items() if each[1]] + examples or [("", "")]:
            rows.append(figures | {"part": part, "text": text})
            figures = dict.fromkeys(figures)
    return Table(rows, entry.notes) if rows else entry


def fold_changes(changes: Table) -> Table:
    """Lay out the table of `change` for a terminal, with a row for each gained or lost sense and for its example."""
    rows = []
    for row in changes:
        clues = []
        for kind in ("gained", "lost"):
            senses, sentences = ((row.pop(name) or "").split(" | ") for name in (kind, f"{kind}_example"))
            for sense, sentence in zip(filter(None, senses), sentences, strict=False):
                clues += [f"{kind}: {sense}", f"  {sentence}"]
        rows += [(dict.fromkeys(row) if at else row) | {"senses": clue} for at, clue in enumerate(clues or [""])]
    return Table(rows, changes.notes) if rows else changes
