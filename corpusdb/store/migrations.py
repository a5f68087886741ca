"""Read the manifest of an earlier format as one of the present format. The next write saves the result."""

from typing import Any

FORMAT = 3
Fields = dict[str, Any]


def _from_format_1(fields: Fields) -> Fields:
    """Format 2 adds a history and caches. No Parquet file changes."""
    return fields | {"version": 0, "history": [], "caches": {}}


def _from_format_2(fields: Fields) -> Fields:
    """Format 3 adds a table of senses, copies of type ids, and redo. Saving to a cache is no longer in the history."""
    for info in (corpus["info"] for corpus in fields["corpora"].values()):
        if "token_rules" not in info:  # made in format 1, where a parser always cut the text too
            info |= {"token_rules": {"version": 1}, "folding": "simple", "is_cut_by_parser": "parser" in info}
    steps, retired = [], list(fields["retired"])
    for step in fields["history"]:
        if step.pop("is_cache"):
            retired += [file["path"] for file in step["dropped"]]
        else:
            steps.append(step)
    return fields | {
        "spaces": _without_shards(fields["spaces"]),
        "senses": {},
        "indexes": {},
        "history": steps,
        "undone": [],
        "retired": retired,
        "next_id": fields["next_id"] | {"step": steps[-1]["number"] if steps else 0},
        "unverified": [name for name, corpus in fields["corpora"].items() if "parser" in corpus["info"]],
    }


def _without_shards(facts: Any) -> Any:
    """Remove the `shards` count from spaces' entries. Format 3 drops it, as `compact` changes the number."""
    if not isinstance(facts, dict):
        return facts
    return {
        name: _without_shards(value) for name, value in facts.items() if name != "shards" or "corpus_id" not in facts
    }


def migrated(fields: Fields) -> Fields:
    """The manifest's fields in the present format, without the format's number."""
    format = fields.pop("format")
    for migrate in (_from_format_1, _from_format_2)[format - 1 :]:
        fields = migrate(fields)
    return fields
