"""What the trained encoders cost in time and downloads, to tell a user before any of them is loaded."""

from pathlib import Path

from corpusdb.encoders.choices import model_name, usable_encoders

# By adapter. The speeds are those of docs/results/encoders.md.
_COSTS = {
    "english": {"lines_a_second": 29, "megabytes": 440},
    "english-fast": {"lines_a_second": 101, "megabytes": 270},
    "multilingual": {"lines_a_second": 21, "megabytes": 1100},
    "multilingual-fast": {"lines_a_second": 114, "megabytes": 470},
}


def encoder_costs(language: str | None) -> list[dict[str, object]]:
    """A row for each trained encoder in this language, if encoders can run."""
    return [{"encoder": encoder, **_COSTS[Path(model_name(encoder, language)).stem]} for encoder in usable_encoders()]
