"""Which model a value of --encoder stands for, and where that model's files lie."""

import os
from importlib.util import find_spec
from pathlib import Path

from corpusdb.languages import is_english

ADAPTERS = Path(__file__).parents[1] / "data/adapters"
ADAPTER_SUFFIX = ".safetensors"
# Each pair is for English, and for any other language.
TRAINED = {"auto": ("english", "multilingual"), "fast": ("english-fast", "multilingual-fast")}
MASKED_MODELS = ("FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base")
MODELS_VARIABLE = "CORPUSDB_MODELS"


def model_name(encoder: str, language: str | None, *, masked: bool = False) -> str:
    """The hub name, or the full path of the folder or adapter, that --encoder stands for.

    A corpus of unknown language counts as English. An adapter cannot predict words, so with `masked` a model that can
    takes its place.
    """
    name, path = encoder.strip(), Path(encoder).expanduser()
    choice = 0 if is_english(language) else 1
    if masked and (name.lower() in TRAINED or is_adapter(name)):
        return MASKED_MODELS[choice]
    if name.lower() in TRAINED:
        return str(ADAPTERS / (TRAINED[name.lower()][choice] + ADAPTER_SUFFIX))
    return str(path.resolve()) if name and (path.is_dir() or is_adapter(name)) else name


def usable_encoders() -> list[str]:
    """The names of the trained encoders, or none if the packages that run them are not installed."""
    return [*TRAINED] if find_spec("torch") and find_spec("transformers") else []


def lasting_name(encoder: str) -> str:
    """The value of --encoder as it is saved with senses: one that means the same in another folder or installation."""
    return encoder.strip().lower() if encoder.strip().lower() in TRAINED else model_name(encoder, None)


def is_adapter(name: str) -> bool:
    """Whether a model's name is that of an adapter's file."""
    return name.endswith(ADAPTER_SUFFIX)


def local_name(name: str) -> str:
    """The folder of a hub model in the user's folder of models, if it is there. Otherwise the name as it is."""
    models = os.environ.get(MODELS_VARIABLE)
    if not models or Path(name).is_absolute():
        return name
    folder = Path(models).expanduser() / Path(name).name
    return str(folder.resolve()) if folder.is_dir() else name
