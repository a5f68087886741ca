"""An encoder that is trained on senses: a public model with an adapter. It puts uses and definitions in one space.

An adapter is one safetensors file, which `make adapters` writes. Its tensors are:

layers.N.NAME.up, .down:  the factors of a correction to a linear layer of the model;
uses.*:                   the linear map from the model's states to the space of senses;
definitions.*:            the `DefinitionHead`;
translation:              a linear map from the definitions' model to the one that the head knows, if they differ;
none_fits:                the cosine under which no definition fits a use.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from torch.nn import functional

from corpusdb.encoders import network
from corpusdb.encoders.choices import MODELS_VARIABLE
from corpusdb.encoders.pretrained import Line, Pieces, PretrainedModel, adapter_precision, batches, device, load_weights
from corpusdb.errors import CorpusdbError, check_choice
from corpusdb.progress import progress

DEFINITION_PIECES = 48  # a longer definition is cut


class Base(NamedTuple):
    """The weights that an adapter was trained for: the first `layers` of a model on the hub, and their checksum."""

    name: str
    revision: str | None
    layers: int
    sha256: str

    def load(self) -> PretrainedModel:
        """Load these weights, in 32 bits on the processor. Any others are refused."""
        found = load_weights(self.name, revision=self.revision, layers=self.layers)
        if network.checksum(found.model) != self.sha256:
            raise CorpusdbError(
                f"The weights in {found.name!r} are not those that the adapter was trained for. It needs {self.name} "
                f"at revision {self.revision}. Delete that copy, or put the right one in the folder {MODELS_VARIABLE}."
            )
        return replace(found, model=network.as_bert(found.model))


class TrainedEncoder:
    """Gives uses and definitions vectors of length 1. A use has a high cosine with the definition of its sense.

    none_fits: the cosine that training put between a use's right definition and its word's other definitions.
    precision: the numbers that uses are read in.
    """

    def __init__(self, adapter: str) -> None:
        try:
            with safe_open(adapter, "pt") as file:
                bases = json.loads(file.metadata()["corpusdb"])
                self._tensors = {name: file.get_tensor(name).float() for name in file.keys()}  # noqa: SIM118
        except (OSError, SafetensorError, KeyError, TypeError) as error:
            raise CorpusdbError(f"{adapter} is not an adapter that `make adapters` wrote: {error}") from error
        self._uses_base, self._definitions_base = Base(**bases["uses"]), Base(**bases["definitions"])
        self.none_fits = float(self._tensors["none_fits"])
        self.precision = adapter_precision(self._uses_base.name)

    @property
    def tokenizer(self) -> Any:
        return self._reader.tokenizer

    def uses(self, lines: Sequence[Line]) -> np.ndarray:
        """(lines, dimensions): the vector of the target in each (left, target, right)."""
        vectors = np.zeros((len(lines), network.SENSE_DIMENSIONS), np.float32)
        for rows, found in self.vectors(self.pieces(lines)):
            vectors[rows] = found
        return vectors

    def definitions(self, texts: Sequence[str], parts_of_speech: Sequence[str] | None = None) -> np.ndarray:
        """(texts, dimensions): the vector of each definition.

        texts:           best as the headword and up to two synonyms, a colon, and the definition.
        parts_of_speech: for each, NOUN, VERB, ADJ or ADV, or "" for any other.
        """
        parts = [""] * len(texts) if parts_of_speech is None else parts_of_speech
        for part in set(parts):
            check_choice("part of speech", part, network.PARTS_OF_SPEECH)
        sentences = sentence_vectors(self._sentence_model, texts)
        if "translation" in self._tensors:
            sentences = sentences @ self._tensors["translation"]
        head = network.DefinitionHead(sentences.shape[1])
        head.load_state_dict(self._group("definitions."))
        with torch.inference_mode():
            return head(sentences, torch.tensor([network.PARTS_OF_SPEECH.index(part) for part in parts]).long()).numpy()

    def pieces(self, lines: Sequence[Line]) -> list[Pieces]:
        """Tokenise each (left, target, right)."""
        return self._reader.pieces(lines)

    def vectors(self, texts: Sequence[Pieces]) -> Iterator[tuple[list[int], np.ndarray]]:
        """Yield the numbers of some texts, and their targets' vectors. Targets in the same text share one pass."""
        for rows, states in _read(self._reader, texts, in_16_bits=self.precision == "bfloat16"):
            yield rows, functional.normalize(functional.linear(states, **self._group("uses."))).numpy()

    @cached_property
    def _reader(self) -> PretrainedModel:
        """The model that reads uses, with the adapter's corrections added to its weights."""
        reader = self._uses_base.load()
        layers = reader.model.requires_grad_(False).encoder.layer
        for name, linear in network.linear_layers(layers):
            if factors := self._group(f"layers.{name}."):
                linear.weight = torch.nn.Parameter(linear.weight + factors["up"] @ factors["down"], False)
            if self.precision == "int8":
                layers.set_submodule(name, network.EightBitLinear(linear))
            elif self.precision == "bfloat16":
                linear.bfloat16()
        reader.model.to(device())
        return reader

    @cached_property
    def _sentence_model(self) -> PretrainedModel:
        found = self._definitions_base.load()
        found.model.to(device())
        return found

    def _group(self, prefix: str) -> dict[str, torch.Tensor]:
        return {name.removeprefix(prefix): value for name, value in self._tensors.items() if name.startswith(prefix)}


def sentence_vectors(model: PretrainedModel, texts: Sequence[str]) -> torch.Tensor:
    """(texts, width): the mean of a sentence model's last layer over each text, at length 1."""
    pieces = model.tokenizer(list(texts), truncation=True, max_length=DEFINITION_PIECES).input_ids if texts else []
    vectors = torch.zeros(len(texts), model.model.config.hidden_size)
    with progress("Reading definitions", len(texts)) as advance:
        for rows, states in _read(model, [Pieces(ids, 0, len(ids)) for ids in pieces]):
            vectors[rows] = states
            advance(len(rows))
    return functional.normalize(vectors)


def _read(
    model: PretrainedModel, texts: Sequence[Pieces], *, in_16_bits: bool = False
) -> Iterator[tuple[list[int], torch.Tensor]]:
    rows_of = defaultdict(list)
    for row, text in enumerate(texts):
        rows_of[tuple(text.ids)].append(row)
    distinct = list(rows_of)
    for numbers in batches([len(ids) for ids in distinct]):
        batch = [distinct[number] for number in numbers]
        places = [(place, row) for place, ids in enumerate(batch) for row in rows_of[ids]]
        with torch.no_grad(), torch.autocast("cpu", torch.bfloat16) if in_16_bits else nullcontext():
            states = network.read(model.model, batch, [(place, *texts[row][1:]) for place, row in places])
        yield [row for _, row in places], states.cpu()
