"""Load a pretrained transformer, and run it over texts that each hold a target.

torch and transformers come with the optional extra `encoder`, so they are imported only once a model is loaded.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from corpusdb.encoders.choices import MODELS_VARIABLE, local_name
from corpusdb.errors import CorpusdbError, import_extra
from corpusdb.progress import ABOUT_THE_WAIT, log, progress

MAX_PIECES = 512
TOP_LAYERS = 1 / 3
WIDE_MODEL = 256  # hidden dimensions; a narrower model gains nothing from 16 bits
PIECES_PER_BATCH = {"cpu": 1024, "gpu": 16_384}

Line = tuple[str, str, str]  # the text to the left of a target, the target, and the text to its right


class Pieces(NamedTuple):
    """A text as the model's word pieces. `ids[start:stop]` are the target's."""

    ids: list[int]
    start: int
    stop: int


@dataclass(frozen=True)
class PretrainedModel:
    """A Hugging Face tokenizer and model."""

    name: str
    tokenizer: Any
    model: Any

    def pieces(self, lines: Sequence[Line]) -> list[Pieces]:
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

    def vectors(self, texts: Sequence[Pieces]) -> Iterator[tuple[list[int], np.ndarray]]:
        """Yield the numbers of some texts, and the mean of the model's top layers over each one's target."""
        for rows, output in self.run(texts, "Reading lines", output_hidden_states=True):
            layers = output.hidden_states[-max(1, round(TOP_LAYERS * (len(output.hidden_states) - 1))) :]
            states = np.mean([layer.float().cpu().numpy() for layer in layers], axis=0)
            targets = (pieces[texts[row].start : texts[row].stop] for row, pieces in zip(rows, states, strict=True))
            yield rows, np.array([target.mean(axis=0) for target in targets])

    def run(self, texts: Sequence[Pieces], description: str, **options: Any) -> Iterator[tuple[list[int], Any]]:
        """Yield the numbers of some texts, and the model's output for them. `options` go to the model.

        Texts of like length share a batch, padded on the right, and a progress bar shows `description`.
        """
        torch, place, lengths = import_extra("torch", "encoder"), self.model.device, [len(text.ids) for text in texts]
        with progress(description, sum(lengths)) as advance:
            for rows in batches(lengths):
                ids = [torch.tensor(texts[row].ids) for row in rows]
                padded = torch.nn.utils.rnn.pad_sequence(ids, True, self.tokenizer.pad_token_id or 0)
                mask = torch.arange(padded.shape[1]) < torch.tensor([lengths[row] for row in rows])[:, None]
                with torch.inference_mode():
                    output = self.model(input_ids=padded.to(place), attention_mask=mask.long().to(place), **options)
                yield rows, output
                advance(int(mask.sum()))


def load_model(name: str, *, masked: bool = False) -> PretrainedModel:
    """Load a model as it was pretrained, onto its device. With `masked`, it has its head that predicts words."""
    loaded, torch = load_weights(name, masked=masked), import_extra("torch", "encoder")
    # A processor with bfloat16 instructions runs a wide model several times as fast in 16 bits, which suit cosines.
    uses_16_bits = has_16_bits() and not masked and loaded.model.config.hidden_size >= WIDE_MODEL
    loaded.model.to(device(), torch.bfloat16 if uses_16_bits else torch.float32)
    return loaded


def load_weights(
    name: str, *, masked: bool = False, revision: str | None = None, layers: int | None = None
) -> PretrainedModel:
    """Load a model, or its first `layers`, from a folder or from the hub. Once downloaded, it needs no connection."""
    import_extra("torch", "encoder")
    transformers, name = import_extra("transformers", "encoder"), local_name(name)
    transformers.logging.set_verbosity_error()
    if not sys.stderr.isatty():
        transformers.logging.disable_progress_bar()

    def load(**options: Any) -> tuple[Any, Any, Any]:
        options |= {"revision": revision, "trust_remote_code": False}
        config = transformers.AutoConfig.from_pretrained(name, **options)
        if layers:
            config.num_hidden_layers = layers
        # The library's list of text encoders lacks many masked models, such as MPNet and CamemBERT.
        is_plain = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING and not config.is_encoder_decoder
        encoding = transformers.AutoModel if is_plain else transformers.AutoModelForTextEncoding
        kind = transformers.AutoModelForMaskedLM if masked else encoding
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
        return tokenizer, *kind.from_pretrained(name, config=config, output_loading_info=True, **options)

    try:
        try:
            tokenizer, model, report = load(local_files_only=True)
        except OSError:
            if Path(name).is_dir():
                raise
            log.info("Downloading the model %s. This is needed only once.", name, extra=ABOUT_THE_WAIT)
            tokenizer, model, report = load()
    except Exception as error:  # the hub, the tokenizers and each format of weights have errors of their own
        cause = str(error).strip().partition("\n")[0]
        raise CorpusdbError(
            f"Cannot load the model {name!r}: {cause}\n"
            "Give --encoder auto, fast, the name of a text encoder on huggingface.co, or the folder of a saved one. "
            f"The first use of a name needs a connection, or a copy of the model in the folder {MODELS_VARIABLE}."
        ) from error
    # transformers fills missing weights with random numbers. The pooler is never used.
    if any("pooler" not in key for key in report["missing_keys"]):
        kind_name = "a masked language model" if masked else "a text encoder"
        raise CorpusdbError(f"The model {name!r} lacks some weights of {kind_name}. Try --encoder auto.")
    if not tokenizer.is_fast:
        raise CorpusdbError(f"The tokenizer of {name!r} cannot say where its pieces lie. Try --encoder auto.")
    if {"<t>", "</t>"} <= tokenizer.get_added_vocab().keys() or "xl-lexeme" in Path(name).name.lower():
        raise CorpusdbError(
            f"The model {name!r} was trained to find its target between the marks <t> and </t>, which corpusdb does "
            "not write. Try --encoder auto, which is trained on senses too."
        )
    # Padding or truncation that a tokenizer's file asks for would move or drop the target's pieces.
    tokenizer.backend_tokenizer.no_padding()
    tokenizer.backend_tokenizer.no_truncation()
    return PretrainedModel(name, tokenizer, model.float().eval())


def device() -> str:
    """Where models run: on the GPU, if there is one."""
    torch = import_extra("torch", "encoder")
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def adapter_precision(name: str) -> str:
    """The numbers that a model with an adapter multiplies: 8-bit integers on an x86 processor, or else floats."""
    engine = import_extra("torch", "encoder").backends.quantized.engine
    # RoBERTa has a few very large states, beside which 8 bits blur the others.
    if device() == "cpu" and engine in ("x86", "fbgemm") and "roberta" not in name.lower():
        return "int8"
    return "bfloat16" if "roberta" in name.lower() and has_16_bits() else "float32"


def batches(lengths: list[int]) -> Iterator[list[int]]:
    """The numbers of texts with these lengths, longest first, in batches that suit the device."""
    size = PIECES_PER_BATCH["cpu" if device() == "cpu" else "gpu"]
    waiting = sorted(range(len(lengths)), key=lambda row: -lengths[row])
    start = 0
    while start < len(waiting):
        stop = start + max(1, size // lengths[waiting[start]])
        yield waiting[start:stop]
        start = stop


def has_16_bits() -> bool:
    """Whether models run on a processor that has bfloat16 instructions."""
    cpu = import_extra("torch", "encoder").cpu
    abilities = cpu.get_capabilities() if device() == "cpu" and hasattr(cpu, "get_capabilities") else {}
    return bool(abilities.get("amx_bf16") or abilities.get("avx512_bf16"))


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
