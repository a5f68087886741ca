"""Load an encoder with or without an adapter, and say what its vectors depend on."""

import hashlib
from pathlib import Path

from corpusdb import encoders
from corpusdb.encoders.choices import is_adapter, local_name
from corpusdb.encoders.pretrained import PretrainedModel, has_16_bits, load_model, load_weights
from corpusdb.errors import CorpusdbError, import_extra


def load_encoder(name: str) -> "PretrainedModel | encoders.TrainedEncoder":
    """Load what `model_name` gave: a model with its adapter, or a model as it was pretrained."""
    return _load_adapter(name) if is_adapter(name) else load_model(name)


def _load_adapter(name: str) -> "encoders.TrainedEncoder":
    for module in ("torch", "safetensors", "transformers"):
        import_extra(module, "encoder")
    return encoders.TrainedEncoder(name)


def identity(name: str) -> tuple[str, ...]:
    """All that an encoder's vectors depend on beside the text: its weights, and the precision that it runs in."""
    if is_adapter(name):
        if not Path(name).is_file():
            raise CorpusdbError(f"There is no adapter {name}. Try --encoder auto.")
        return hashlib.sha256(Path(name).read_bytes()).hexdigest(), _load_adapter(name).precision
    precision, folder = "bfloat16" if has_16_bits() else "float32", Path(local_name(name))
    if folder.is_absolute():  # a model in a folder may be trained further
        return str(folder), str(max((file.stat().st_mtime for file in folder.glob("*")), default=0)), precision
    if _downloaded_revision(name) is None:
        load_weights(name)
    return name, str(_downloaded_revision(name)), precision


def _downloaded_revision(name: str) -> str | None:
    """The commit of the copy of a hub model that has been downloaded, if there is one."""
    try:
        config = import_extra("huggingface_hub", "encoder").try_to_load_from_cache(name, "config.json")
    except ValueError:  # the name cannot be a model's
        return None
    return Path(config).parent.name if isinstance(config, str) else None
