"""The arithmetic of an encoder that is trained on senses. Training and inference both run it."""

import hashlib
import re
import warnings
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertConfig, BertModel

SENSE_DIMENSIONS = 384
PARTS_OF_SPEECH = ("", "NOUN", "VERB", "ADJ", "ADV")
# DistilBERT's names for its parts, and BERT's.
BERT_NAMES = {
    "transformer": "encoder",
    "q_lin": "self.query",
    "k_lin": "self.key",
    "v_lin": "self.value",
    "out_lin": "output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
}

Span = tuple[int, int, int]  # a text's number, and the start and stop of a target among its pieces


def as_bert(model: Any) -> Any:
    """A DistilBERT model as the BERT model that computes the same. Any other is returned as it is."""
    if (config := model.config).model_type != "distilbert":
        return model
    shape = BertConfig(
        vocab_size=config.vocab_size,
        hidden_size=config.dim,
        num_hidden_layers=config.n_layers,
        num_attention_heads=config.n_heads,
        intermediate_size=config.hidden_dim,
        max_position_embeddings=config.max_position_embeddings,
    )
    weights = {"embeddings.token_type_embeddings.weight": torch.zeros(shape.type_vocab_size, config.dim)}
    for name, weight in model.state_dict().items():
        weights[re.sub("|".join(BERT_NAMES), lambda part: BERT_NAMES[part[0]], name)] = weight
    bert = BertModel(shape, add_pooling_layer=False)
    bert.load_state_dict(weights)
    return bert.eval()


def read(model: Any, texts: Sequence[Sequence[int]], spans: Sequence[Span]) -> Tensor:
    """The mean of a BERT or RoBERTa model's last layer over each span of these texts.

    The texts are laid end to end, so nothing is spent on padding. The last layer finishes only the spans' pieces.
    """
    device, lengths = model.device, [len(text) for text in texts]
    ids = torch.tensor([[piece for text in texts for piece in text]], device=device)
    first = getattr(model.embeddings, "padding_idx", -1) + 1  # RoBERTa counts positions from after its padding
    positions = first + torch.cat([torch.arange(length, device=device) for length in lengths])[None]
    states = model.embeddings(input_ids=ids, position_ids=positions, token_type_ids=torch.zeros_like(ids))[0]
    firsts = torch.tensor([0, *lengths]).cumsum(0).tolist()
    wanted = [firsts[text] + piece for text, start, stop in spans for piece in range(start, stop)]
    for layer in model.encoder.layer:
        rows = wanted if layer is model.encoder.layer[-1] else slice(None)
        states = layer.attention.output(_attend(layer.attention.self, states, lengths, rows), states[rows])
        states = layer.output(layer.intermediate(states), states)
    sizes = torch.tensor([stop - start for _, start, stop in spans], device=device)
    sums = torch.zeros(len(spans), states.shape[1], device=device)
    return sums.index_add(0, torch.repeat_interleave(sizes), states.float()) / sizes[:, None]


def _attend(attention: Any, states: Tensor, lengths: list[int], rows: list[int] | slice) -> Tensor:
    """Self-attention within each text, for these rows. Neighbouring texts of one length are done together."""
    runs = [(len(list(run)), length) for length, run in groupby(lengths)]
    sizes = [count * length for count, length in runs]
    distinct = sorted(set(rows)) if isinstance(rows, list) else rows
    queries = torch.zeros_like(states, dtype=torch.float32)
    queries[distinct] = attention.query(states[distinct]).float()
    projected = [part.float().split(sizes) for part in (queries, attention.key(states), attention.value(states))]
    results = []
    for run, *parts in zip(runs, *projected, strict=True):
        query, key, value = (part.view(*run, attention.num_attention_heads, -1).transpose(1, 2) for part in parts)
        with torch.autocast(states.device.type, enabled=False):  # on short texts, 16 bits are slower
            results.append(functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2))
    return torch.cat([result.flatten(0, 1) for result in results])[rows]


class DefinitionHead(nn.Module):
    """Moves a sentence model's vector of a definition to where the uses of that sense lie."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.direct = nn.Linear(width, SENSE_DIMENSIONS)
        self.bent = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, SENSE_DIMENSIONS))
        self.part_of_speech = nn.Embedding(len(PARTS_OF_SPEECH), SENSE_DIMENSIONS)

    def forward(self, sentences: Tensor, parts_of_speech: Tensor) -> Tensor:
        scaled = functional.normalize(sentences) * sentences.shape[1] ** 0.5
        return functional.normalize(self.direct(scaled) + self.bent(scaled) + self.part_of_speech(parts_of_speech))


class EightBitLinear(nn.Module):
    """A linear layer that multiplies 8-bit integers, for processors. It cannot be trained."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        scales = weight.abs().amax(1).clamp(min=1e-8) / 127
        with warnings.catch_warnings(action="ignore"):
            integers = torch.quantize_per_channel(weight, scales, torch.zeros(len(weight)).long(), 0, torch.qint8)
        self.packed, self.bias = torch.ops.quantized.linear_prepack(integers, None), linear.bias.detach()

    def forward(self, states: Tensor) -> Tensor:
        # torch rounds a whole batch on one scale. Scaling each row first keeps one large state from blurring the rest.
        scales = states.abs().amax(1, keepdim=True).clamp(min=1e-8)
        return torch.addcmul(self.bias, torch.ops.quantized.linear_dynamic(states / scales, self.packed, True), scales)


def linear_layers(module: nn.Module) -> list[tuple[str, nn.Linear]]:
    """The linear layers inside a module, with their names."""
    return [(name, layer) for name, layer in module.named_modules() if isinstance(layer, nn.Linear)]


def checksum(model: nn.Module) -> str:
    """The SHA-256 of a model's weights in 32 bits, whatever file they came from. The pooler is never used."""
    digest = hashlib.sha256()
    for name, weight in sorted(model.named_parameters()):
        if "pooler" not in name:
            digest.update(weight.detach().float().cpu().contiguous().numpy().data)
    return digest.hexdigest()
