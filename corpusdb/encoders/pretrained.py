"""Load a pretrained transformer, and run it over texts that each hold a target.

torch and transformers come with the optional extra `encoder`, so they are imported only once a model is loaded.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from corpusdb.errors import CorpusdbError, import_extra
from corpusdb.languages import is_english
from corpusdb.progress import progress

# What `auto` stands for: for English, and for any other language.
ENCODERS = ("google-bert/bert-base-uncased", "FacebookAI/xlm-roberta-base")
MASKED_MODELS = ("FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base")
MAX_PIECES = 512
WIDE_MODEL = 256  # hidden dimensions; a narrower model gains nothing from 16 bits
PIECES_PER_BATCH = {"cpu": 1024, "gpu": 16_384}


class Pieces(NamedTuple):
    """A text as the model's word pieces. `ids[start:stop]` are the target's."""

    ids: list[int]
    start: int
    stop: int


@dataclass(frozen=True)
class PretrainedModel:
    """A Hugging Face tokenizer and model. The model is on the GPU, if there is one."""

    name: str
    tokenizer: Any
    model: Any

    def pieces(self, lines: Sequence[tuple[str, str, str]]) -> list[Pieces]:
        """Tokenise each (left, target, right), which are joined as they are, so they bring their own spaces.

        A text that is too long for the model loses the pieces that lie furthest from its target.
        """
        if not lines:
            return []
        # RoBERTa's first two positions are reserved.
        positions = getattr(self.model.config, "max_position_embeddings", MAX_PIECES) - 2
        limit = min(self.tokenizer.model_max_length, positions, MAX_PIECES)
        texts = self.tokenizer(["".join(line) for line in lines], verbose=False).encodings
        return [_around(text, len(a), len(b.rstrip()), limit) for text, (a, b, _) in zip(texts, lines, strict=True)]

    def run(self, texts: Sequence[Pieces], description: str, **options: Any) -> Iterator[tuple[list[int], Any]]:
        """Yield the numbers of some texts, and the model's output for them. `options` go to the model.

        Texts of like length share a batch, padded on the right, and a progress bar shows `description`.
        """
        import torch

        device, lengths = self.model.device, [len(text.ids) for text in texts]
        with progress(description, sum(lengths)) as advance:
            for rows in _batches(lengths, PIECES_PER_BATCH["cpu" if device.type == "cpu" else "gpu"]):
                ids = [torch.tensor(texts[row].ids) for row in rows]
                padded = torch.nn.utils.rnn.pad_sequence(ids, True, self.tokenizer.pad_token_id or 0)
                mask = torch.arange(padded.shape[1]) < torch.tensor([lengths[row] for row in rows])[:, None]
                with torch.inference_mode():
                    output = self.model(input_ids=padded.to(device), attention_mask=mask.long().to(device), **options)
                yield rows, output
                advance(int(mask.sum()))


def model_name(encoder: str, language: str | None, *, masked: bool = False) -> str:
    """The hub name or full path that --encoder stands for. A corpus of unknown language counts as English."""
    if encoder.strip().lower() == "auto":
        english, other = MASKED_MODELS if masked else ENCODERS
        return english if is_english(language) else other
    folder = Path(encoder).expanduser()
    return str(folder.resolve()) if encoder and folder.is_dir() else encoder.strip()


def load_model(name: str, *, masked: bool = False) -> PretrainedModel:
    """Load a model from a folder or the Hugging Face hub. With `masked`, it has its head that predicts words."""
    torch, transformers = import_extra("torch", "encoder"), import_extra("transformers", "encoder")
    transformers.logging.set_verbosity_error()
    if not sys.stderr.isatty():
        transformers.logging.disable_progress_bar()
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        # The library's list of text encoders lacks many masked models, such as MPNet and CamemBERT.
        is_plain = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING and not config.is_encoder_decoder
        encoding = transformers.AutoModel if is_plain else transformers.AutoModelForTextEncoding
        kind = transformers.AutoModelForMaskedLM if masked else encoding
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model, report = kind.from_pretrained(name, trust_remote_code=False, output_loading_info=True)
    except Exception as error:  # the hub, the tokenizers and each format of weights have errors of their own
        cause = str(error).strip().partition("\n")[0]
        raise CorpusdbError(
            f"Cannot load the model {name!r}: {cause}\n"
            "Give --encoder the name of a text encoder on huggingface.co, the folder of a saved one, or auto. "
            "The first use of a name needs a connection."
        ) from error
    # transformers fills missing weights with random numbers. The pooler is never used.
    if any("pooler" not in key for key in report["missing_keys"]):
        kind_name = "a masked language model" if masked else "a text encoder"
        raise CorpusdbError(f"The model {name!r} lacks some weights of {kind_name}. Try --encoder auto.")
    if not tokenizer.is_fast:
        raise CorpusdbError(f"The tokenizer of {name!r} cannot say where its pieces lie. Try --encoder auto.")
    device = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    # A processor with bfloat16 instructions runs a wide model several times as fast in 16 bits, which suit cosines.
    abilities = torch.cpu.get_capabilities() if device == "cpu" and hasattr(torch.cpu, "get_capabilities") else {}
    has_16_bits = abilities.get("amx_bf16") or abilities.get("avx512_bf16")
    uses_16_bits = has_16_bits and not masked and config.hidden_size >= WIDE_MODEL
    return PretrainedModel(name, tokenizer, model.to(device, torch.bfloat16 if uses_16_bits else torch.float32).eval())


def _around(text: Any, first: int, length: int, limit: int) -> Pieces:
    """Find the pieces of `length` characters from `first`, and keep the `limit` pieces nearest to them."""
    starts, ends = np.array(text.offsets).reshape(-1, 2).T
    is_marker = np.array([sequence is None for sequence in text.sequence_ids], bool)  # such as [CLS]
    gaps = np.maximum(first + 1 - ends, starts + 1 - first - length).clip(0)
    kept = np.sort(np.argsort(np.where(is_marker, -1, gaps), kind="stable")[:limit])
    # A tokenizer may drop the target, as it does a control character. The nearest piece then stands in.
    gaps = np.where(is_marker, np.inf, gaps)[kept]
    own = np.flatnonzero(gaps == gaps.min())
    return Pieces(np.array(text.ids)[kept].tolist(), int(own[0]), int(own[-1]) + 1)


def _batches(lengths: list[int], size: int) -> Iterator[list[int]]:
    """The texts' numbers, longest first, in batches of up to `size` pieces."""
    waiting = sorted(range(len(lengths)), key=lambda row: -lengths[row])
    start = 0
    while start < len(waiting):
        stop = start + max(1, size // lengths[waiting[start]])
        yield waiting[start:stop]
        start = stop
