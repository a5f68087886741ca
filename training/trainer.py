"""One pass over the training texts, with checkpoints."""

import logging
import time
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from corpusdb.encoders.network import SENSE_DIMENSIONS, DefinitionHead, read
from training.learner import Choices, UseHead, definition_loss, teacher_loss, trains_in_16_bits, use_loss
from training.lessons import Batch, Inventory

LOW_RANK_RATE = 1e-3
HEAD_RATE = 6e-4
WARM_UP = 42  # steps; the rates then stay level, and fall to 0 over the second half
FIRST_FIT = 30  # batches
CHECKPOINT_EVERY = 100  # steps
UNKNOWN_PART_OF_SPEECH = 0.2  # how often a definition comes without one

log = logging.getLogger(__name__)


class Trainer(nn.Module):
    """Trains a model's low-rank corrections and the two heads.

    sentences: a sentence model's vector of each of the inventory's definitions.
    states:    what the model made of each use when it met it. Its students learn from these.
    taught:    a student's aim for each use: first the labelled ones, and then the unlabelled.
    earlier:   a running mean of each sense's uses.
    """

    states: Tensor
    earlier: Tensor
    steps_done: Tensor

    def __init__(self, model: Any, inventory: Inventory, sentences: Tensor) -> None:
        super().__init__()
        self.model, self.inventory, self.sentences = model, inventory, sentences.to(model.device)
        self.use_head = UseHead(model.config.hidden_size)
        self.definition_head = _plain_definition_head(sentences)
        self.none_fits = nn.Parameter(torch.tensor(0.3))
        self.taught: Tensor | None = None
        self.register_buffer("states", torch.zeros(len(inventory.right), model.config.hidden_size).half())
        self.register_buffer("earlier", torch.zeros(len(sentences), SENSE_DIMENSIONS))
        self.register_buffer("steps_done", torch.tensor(0))
        self.to(model.device)

    @torch.no_grad()
    def learn_from(self, teacher: "Trainer", unlabelled: Tensor) -> None:
        """Start from a finished trainer's space of senses, and aim for its vectors, `unlabelled` among them."""
        self.definition_head.load_state_dict(teacher.definition_head.state_dict())
        labelled = teacher.use_head(teacher.states.float()) * teacher.states.any(1, keepdim=True)
        self.taught = torch.cat([labelled, unlabelled.to(labelled)])
        self.earlier = teacher.earlier.clone()
        self.none_fits.copy_(teacher.none_fits)

    @torch.no_grad()
    def vectors(self, batches: list[Batch]) -> Tensor:
        """The vector of each use in these batches, in the order of their numbers."""
        vectors = torch.cat([self.use_head(self._read(batch)).half() for batch in batches])
        return vectors[torch.cat([batch.uses for batch in batches]).argsort()]

    def fit(self, batches: list[Batch], steps: int, checkpoint: Path) -> None:
        """Train on the first `steps` batches, going on from the checkpoint if there is one."""
        low_rank = [parameter for parameter in self.model.parameters() if parameter.requires_grad]
        heads = [*self.use_head.parameters(), *self.definition_head.parameters(), self.none_fits]
        optimizer = torch.optim.AdamW([{"params": low_rank}, {"params": heads}], betas=(0.9, 0.98), fused=True)
        if checkpoint.exists():
            saved = torch.load(checkpoint, self.model.device)
            self.load_state_dict(saved["trainer"], strict=False)
            optimizer.load_state_dict(saved["optimizer"])
        else:
            self._fit_use_head(batches[-FIRST_FIT:])
        losses, steps = [], min(steps, len(batches))
        for step in range(int(self.steps_done), steps):
            torch.manual_seed(step)
            share = min((step + 1) / WARM_UP, 1, 2 * (1 - step / steps))
            for group, rate in zip(optimizer.param_groups, (LOW_RANK_RATE, HEAD_RATE), strict=True):
                group["lr"] = rate * share
            optimizer.zero_grad()
            losses.append(self._step(batches[step]))
            nn.utils.clip_grad_norm_([*low_rank, *heads], 1.0)
            optimizer.step()
            self.steps_done += 1
            if self.steps_done % CHECKPOINT_EVERY == 0 or self.steps_done == steps:
                self._save(optimizer, checkpoint)
                figures = step + 1, steps, time.process_time(), *torch.tensor(losses).nanmean(0).tolist()
                log.info("Step %d of %d, after %.0f s of CPU: loss %.3f, accuracy %.3f", *figures)
                losses.clear()

    def definitions(self, senses: Tensor, *, unknown: float = 0) -> Tensor:
        """The vectors of these senses. A share of them, `unknown`, are not told their part of speech."""
        parts = self.inventory.parts_of_speech[senses.cpu()] * (torch.rand(len(senses)) >= unknown)
        return self.definition_head(self.sentences[senses], parts.to(self.model.device))

    def _read(self, batch: Batch) -> Tensor:
        with torch.autocast(self.model.device.type, torch.bfloat16, enabled=trains_in_16_bits()):
            return read(self.model, batch.texts, batch.spans)

    @torch.no_grad()
    def _fit_use_head(self, batches: list[Batch]) -> None:
        states = torch.cat([self._read(batch) for batch in batches])
        uses = torch.cat([batch.uses for batch in batches])
        aims = self.definitions(self.inventory.right[uses]) if self.taught is None else self.taught[uses]
        self.use_head.start_from(states, aims)

    def _step(self, batch: Batch) -> tuple[float, float]:
        """Find the gradient for one batch. Returns the loss, and the share of uses nearest to the right definition."""
        states, is_labelled = self._read(batch), batch.uses < len(self.inventory.right)
        uses = self.use_head(states)
        loss = uses.new_zeros(()) if self.taught is None else teacher_loss(uses, self.taught[batch.uses])
        accuracy = torch.nan
        if is_labelled.any():
            self.states[batch.uses[is_labelled]] = states[is_labelled].detach().half()
            labelled_loss, accuracy = self._labelled_loss(uses[is_labelled], batch.uses[is_labelled])
            loss = loss + labelled_loss
        loss.backward()
        return loss.item(), accuracy

    def _labelled_loss(self, uses: Tensor, numbers: Tensor) -> tuple[Tensor, float]:
        choices = Choices(*(tensor.to(self.model.device) for tensor in self.inventory.choices(numbers)))
        definitions = self.definitions(choices.senses, unknown=UNKNOWN_PART_OF_SPEECH)
        loss = definition_loss(uses, definitions, self.none_fits, choices)
        loss += use_loss(uses, self.earlier[choices.senses], choices)
        with torch.no_grad():
            right = choices.senses[choices.right]
            self.earlier[right] = 0.7 * self.earlier[right] + uses
            nearest = (uses @ definitions.T).masked_fill(~choices.is_own, -1).argmax(1)
        return loss, (nearest == choices.right).float().mean().item()

    def _save(self, optimizer: torch.optim.Optimizer, checkpoint: Path) -> None:
        frozen = {f"model.{name}" for name in self.model.state_dict() if not name.endswith((".up", ".down"))}
        state = {name: tensor for name, tensor in self.state_dict().items() if name not in frozen}
        save({"trainer": state, "optimizer": optimizer.state_dict()}, checkpoint)


def save(value: Any, file: Path) -> None:
    """Save so that a kill leaves either the old file or the new one."""
    torch.save(value, partial := file.with_suffix(".partial"))
    partial.replace(file)


@torch.no_grad()
def _plain_definition_head(sentences: Tensor) -> DefinitionHead:
    """A head that at first only centres the sentence model's vectors, and marks their part of speech."""
    head = DefinitionHead(sentences.shape[1])
    nn.init.eye_(head.direct.weight)
    head.direct.bias.copy_(-head.direct.weight @ nn.functional.normalize(sentences).mean(0) * sentences.shape[1] ** 0.5)
    nn.init.zeros_(head.bent[-1].get_parameter("weight"))
    head.part_of_speech.weight.normal_(0, 0.3)[0] = 0
    return head
