"""What is trained, and the loss that trains it."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from corpusdb.encoders.network import SENSE_DIMENSIONS, linear_layers
from corpusdb.encoders.pretrained import has_16_bits

LOW_RANK_SCALE = 2
SHARPNESS = 20  # a softmax is taken over so many times the cosines
WEIGHTS = {"other lemmas": 0.3, "none fits": 0.25, "other uses": 0.5, "teacher": 4.0}


class LowRank(nn.Module):
    """A frozen linear layer with a trained correction of low rank: LoRA (Hu et al. 2021)."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5 / 2)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, states: Tensor) -> Tensor:
        return torch.addmm(self.frozen(states), states @ self.down.T, self.up.T, alpha=LOW_RANK_SCALE)


def add_low_rank(model: Any, layers: int, rank: int) -> None:
    """Make the model's top `layers` trainable."""
    model.requires_grad_(False)
    for height, layer in enumerate(reversed(model.encoder.layer)):
        for name, linear in linear_layers(layer):
            if trains_in_16_bits():
                linear.bfloat16()
            if height < layers:
                layer.set_submodule(name, LowRank(linear, rank).to(model.device))


def trains_in_16_bits() -> bool:
    """Whether the device has bfloat16 instructions, which make training several times as fast."""
    return has_16_bits() or (torch.cuda.is_available() and torch.cuda.is_bf16_supported())


class UseHead(nn.Module):
    """Standardises the model's states, and maps them to the space of senses."""

    mean: Tensor
    spread: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.linear = nn.Linear(width, SENSE_DIMENSIONS)
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))

    def forward(self, states: Tensor) -> Tensor:
        return functional.normalize(self.linear((states - self.mean) / self.spread))

    @torch.no_grad()
    def start_from(self, states: Tensor, senses: Tensor) -> None:
        """Begin with the ridge regression of senses on states. A short training has no steps to spare."""
        self.mean, self.spread = states.mean(0), states.std(0)
        scaled = (states - self.mean) / self.spread
        ridge = torch.eye(states.shape[1], device=states.device) * len(states) / 2
        weight = torch.linalg.solve(scaled.T @ scaled + ridge, scaled.T @ senses).T
        self.linear.weight.copy_(weight * 0.03 / weight.std())
        self.linear.bias.zero_()

    def folded(self) -> dict[str, Tensor]:
        """The weight and bias of one linear layer that does the same."""
        weight = self.linear.weight / self.spread
        return {"weight": weight, "bias": self.linear.bias - weight @ self.mean}


class Choices(NamedTuple):
    """For some uses: the senses among which they choose, and as (uses, senses), which are whose."""

    senses: Tensor  # their numbers
    is_own: Tensor  # whether the sense belongs to the use's lemma
    right: Tensor  # for each use, the column of its sense
    weights: Tensor  # for each use


def definition_loss(uses: Tensor, definitions: Tensor, none_fits: Tensor, choices: Choices) -> Tensor:
    """Each use should be nearest to its sense's definition, and only that should be nearer than `none_fits`."""
    scores = SHARPNESS * uses @ definitions.T
    own = torch.cat([scores.masked_fill(~choices.is_own, -torch.inf), SHARPNESS * none_fits.expand(len(uses), 1)], 1)
    without_right = own.scatter(1, choices.right[:, None], -torch.inf)
    losses = (
        functional.cross_entropy(own, choices.right, reduction="none")
        + WEIGHTS["other lemmas"] * functional.cross_entropy(scores, choices.right, reduction="none")
        - WEIGHTS["none fits"] * without_right.log_softmax(1)[:, -1]
    )
    return (losses * choices.weights).mean()


def use_loss(uses: Tensor, earlier: Tensor, choices: Choices) -> Tensor:
    """Each use should be nearer to earlier uses of its sense than to those of its lemma's other senses.

    `earlier` has a running mean for each of the senses, which is zero until one is met.
    """
    is_met = choices.is_own & earlier.any(1)
    rows = is_met.gather(1, choices.right[:, None])[:, 0]
    scores = (SHARPNESS * uses @ functional.normalize(earlier).T).masked_fill(~is_met, -torch.inf)
    losses = functional.cross_entropy(scores[rows], choices.right[rows], reduction="none")
    return WEIGHTS["other uses"] * (losses * choices.weights[rows]).sum() / len(uses)


def teacher_loss(uses: Tensor, taught: Tensor) -> Tensor:
    """A student's vector of a use should be its teacher's."""
    return WEIGHTS["teacher"] * (1 - (uses * taught).sum(1)).mean()
