"""What each adapter is made from, and the steps from the texts to its file."""

import json
import logging
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import safetensors.torch
import torch
from torch import Tensor

from corpusdb.encoders.network import as_bert, checksum
from corpusdb.encoders.pretrained import PretrainedModel, device, load_weights
from corpusdb.encoders.trained import Base, sentence_vectors
from training.data import Material, Text
from training.learner import LOW_RANK_SCALE, LowRank, add_low_rank, trains_in_16_bits
from training.lessons import Inventory, batches
from training.trainer import Trainer, save

WORDS = 600_000
UNLABELLED_WORDS = 160_000
SAVE_EVERY = 4000  # definitions

log = logging.getLogger(__name__)


class Model(NamedTuple):
    """The first `layers` of a BERT, DistilBERT or RoBERTa model on the hub."""

    name: str
    revision: str | None
    layers: int

    def load(self) -> tuple[PretrainedModel, Base]:
        """The model on its device, and what identifies its weights."""
        loaded = load_weights(self.name, revision=self.revision, layers=self.layers)
        base = Base(*self, checksum(loaded.model))
        return replace(loaded, model=as_bert(loaded.model).to(device())), base


class Recipe(NamedTuple):
    """An adapter corrects the top `trained_layers` of the model for `uses`, at a `rank`, in `steps` batches."""

    name: str
    uses: Model
    definitions: Model
    trained_layers: int
    rank: int
    steps: int


BERT = Model("google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594", 10)
XLM_R = Model("FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089", 10)
DISTILBERT = Model("distilbert/distilbert-base-uncased", "12040accade4e8a0f71eabdb258fecc2e7e948be", 4)
MINI = Model("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 6)
MULTILINGUAL = Model(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", 12
)
RECIPES = {
    recipe.name: recipe
    for recipe in (
        Recipe("english", BERT, MINI, trained_layers=6, rank=16, steps=1300),
        Recipe("english-fast", DISTILBERT, MINI, trained_layers=4, rank=32, steps=1100),
        Recipe("multilingual", XLM_R, MULTILINGUAL, trained_layers=5, rank=16, steps=500),
        Recipe(
            "multilingual-fast", MULTILINGUAL._replace(layers=8), MULTILINGUAL, trained_layers=5, rank=32, steps=600
        ),
    )
}


class Workshop:
    """Makes adapters. The `teacher` is trained first, and the others learn from it. `work` holds checkpoints."""

    def __init__(self, material: Material, teacher: Recipe, work: Path) -> None:
        self.material, self.teacher, self.work = material, teacher, work
        self.texts = material.training_texts(WORDS)
        self.inventory = Inventory(material, self.texts)
        work.mkdir(parents=True, exist_ok=True)

    def write(self, recipe: Recipe, file: Path) -> None:
        """Train an adapter, or finish its training, and save it as `corpusdb.encoders.trained` reads it."""
        trainer, base = self._trained_teacher if recipe == self.teacher else self._train(recipe)
        tensors = {f"uses.{name}": tensor for name, tensor in trainer.use_head.folded().items()}
        tensors |= {f"definitions.{name}": tensor for name, tensor in trainer.definition_head.state_dict().items()}
        tensors["none_fits"] = trainer.none_fits
        for name, layer in trainer.model.encoder.layer.named_modules():
            if isinstance(layer, LowRank):
                tensors |= {f"layers.{name}.up": LOW_RANK_SCALE * layer.up, f"layers.{name}.down": layer.down}
        if recipe.definitions != self.teacher.definitions:
            tensors["translation"] = self._translation(recipe.definitions)
        bases = {"uses": base._asdict(), "definitions": recipe.definitions.load()[1]._asdict()}
        halves = {name: tensor.detach().half().cpu().contiguous() for name, tensor in tensors.items()}
        if not halves["uses.weight"].isfinite().all():  # a state that hardly varies has a weight too large for 16 bits
            halves["uses.weight"] = tensors["uses.weight"].detach().cpu()
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(safetensors.torch.save(halves, {"corpusdb": json.dumps(bases)}))
        log.info("Wrote %s.", file)

    @cached_property
    def _trained_teacher(self) -> tuple[Trainer, Base]:
        return self._train(self.teacher)

    @cached_property
    def _unlabelled(self) -> tuple[list[Text], Tensor]:
        """Unlabelled texts, and the teacher's vectors of their targets."""
        texts, file = self.material.unlabelled_texts(UNLABELLED_WORDS), self.work / "unlabelled.pt"
        if not file.exists():
            log.info("Reading %d unlabelled sentences.", len(texts))
            save(self._trained_teacher[0].vectors(batches(texts, self.teacher.uses.load()[0].tokenizer)), file)
        return texts, torch.load(file)

    def _train(self, recipe: Recipe) -> tuple[Trainer, Base]:
        sentences = self._sentences(recipe.definitions)
        if recipe.definitions != self.teacher.definitions:
            sentences = sentences @ self._translation(recipe.definitions)
        loaded, base = recipe.uses.load()
        torch.manual_seed(0)
        add_low_rank(loaded.model, recipe.trained_layers, recipe.rank)
        trainer, texts = Trainer(loaded.model, self.inventory, sentences), self.texts
        if recipe != self.teacher:
            unlabelled, vectors = self._unlabelled
            trainer.learn_from(self._trained_teacher[0], vectors)
            texts = texts + unlabelled
        log.info("Training %s.", recipe.name)
        is_taught = None if trainer.taught is None else trainer.taught.any(1).tolist()
        trainer.fit(batches(texts, loaded.tokenizer, is_taught), recipe.steps, self.work / f"{recipe.name}.pt")
        return trainer, base

    def _sentences(self, model: Model) -> Tensor:
        """A sentence model's vectors of the definitions. Each is read once, and kept."""
        definitions, file = self.inventory.definitions, self.work / f"definitions-{Path(model.name).name}.pt"
        known = torch.load(file) if file.exists() else {}
        if missing := sorted(set(definitions) - known.keys()):
            log.info("Reading %d definitions with %s.", len(missing), model.name)
            loaded, _ = model.load()
            for start in range(0, len(missing), SAVE_EVERY):
                some = missing[start : start + SAVE_EVERY]
                with torch.autocast(device(), torch.bfloat16, enabled=trains_in_16_bits()):
                    known.update(zip(some, sentence_vectors(loaded, some), strict=True))
                save(known, file)
        return torch.nn.functional.normalize(torch.stack([known[definition] for definition in definitions]))

    def _translation(self, model: Model) -> Tensor:
        """The ridge regression from another sentence model's vectors to those that the teacher learnt with."""
        source, target = self._sentences(model), self._sentences(self.teacher.definitions)
        return torch.linalg.solve(source.T @ source + torch.eye(source.shape[1]), source.T @ target)
