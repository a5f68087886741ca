"""What `best` stands for. The numbers are in data/sense-presets.json, which benchmarks/tune_senses.py writes."""

import json
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from pathlib import Path

from corpusdb.contexts.notation import BEST
from corpusdb.encoders.choices import is_adapter

PRESETS_FILE = files("corpusdb") / "data/sense-presets.json"
BARS = ("centre_cosine", "word_cosine")  # the higher they are, the more readily a word is divided


@dataclass(frozen=True)
class Preset:
    """The recipes and numbers that `best` stands for.

    clustering:  the recipe of the vectors that are clustered.
    classifying: the recipe of the vectors that senses are learnt from.
    merging:     the parameters of the clusterer `merged`.
    zipf:        how far its BARS rise with a word's `commonness`.
    """

    clustering: str
    classifying: str
    merging: dict[str, float]
    zipf: float = 0

    def for_word(self, commonness: float) -> "Preset":
        """The preset for a word this common. Common words have more meanings (Zipf 1945), so less divides them."""
        bars = {bar: self.merging[bar] + self.zipf * commonness for bar in BARS if bar in self.merging}
        return replace(self, merging=self.merging | bars)

    def recipe(self, vectors: str, *, is_supervised: bool = False) -> str:
        """Resolve a value of --vectors: `best` becomes the preset's recipe, and any other is returned unchanged."""
        if vectors != BEST:
            return vectors
        return self.classifying if is_supervised else self.clustering


@cache
def preset_for(model: str | None) -> Preset:
    """The preset for counted vectors alone, or for an encoder.

    An adapter's entry has its file's name. One without an entry gets `english`, and any other model `encoder`.
    """
    presets = json.loads(PRESETS_FILE.read_text(encoding="utf-8"))
    if model is not None and is_adapter(model):
        return Preset(**presets.get(Path(model).stem, presets["english"]))
    return Preset(**presets["counts"] if model is None else presets.get(model, presets["encoder"]))
