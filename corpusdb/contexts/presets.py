"""What `best` stands for. The numbers are in data/sense-presets.json, which benchmarks/tune_senses.py writes."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from corpusdb.contexts.notation import BEST

PRESETS_FILE = files("corpusdb") / "data/sense-presets.json"


@dataclass(frozen=True)
class Preset:
    """The recipes and numbers that `best` stands for.

    clustering:  the recipe of the vectors that are clustered.
    classifying: the recipe of the vectors that senses are learnt from.
    merging:     the parameters of the clusterer `merged`.
    """

    clustering: str
    classifying: str
    merging: dict[str, float]

    def recipe(self, vectors: str, *, is_supervised: bool = False) -> str:
        """The recipe that a value of --vectors stands for."""
        if vectors != BEST:
            return vectors
        return self.classifying if is_supervised else self.clustering


@cache
def preset_for(model: str | None) -> Preset:
    """The preset for counted vectors alone, or for an encoder. A model with no entry of its own gets `encoder`."""
    presets = json.loads(PRESETS_FILE.read_text(encoding="utf-8"))
    return Preset(**presets["counts"] if model is None else presets.get(model, presets["encoder"]))
