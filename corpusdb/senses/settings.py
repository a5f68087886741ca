"""The options that decide which sense an occurrence gets."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import corpusdb.senses
from corpusdb import contexts, encoders
from corpusdb.contexts.presets import preset_for
from corpusdb.encoders.choices import model_name
from corpusdb.hashing import digest
from corpusdb.languages import StopWords, load_stop_words
from corpusdb.senses.labelling import Labelling
from corpusdb.store.scope import Scope

DEFAULTS: dict[str, Any] = {"vectors": "best", "seed": 0}


@dataclass(frozen=True)
class Settings:
    """The options of the `senses` command that affect clustering. None means that an option was not given."""

    senses: int | None = None
    vectors: str | None = None
    space: str | None = None
    encoder: str | None = None
    stop_words: list[str] | None = None
    seed: int | None = None

    @classmethod
    def typed(cls, language: str | None, *, stop_words: StopWords, encoder: str | None, **others: Any) -> Self:
        """Make settings from a user's options, resolving the stop list and the encoder so that they can be saved."""
        words = None if stop_words is None else sorted(set(load_stop_words(stop_words, language)))
        model = encoder and encoders.lasting_name(encoder)
        return cls(stop_words=words, encoder=model, **others)

    @property
    def given(self) -> dict[str, Any]:
        """The options that were given, by name."""
        return {name: value for name, value in asdict(self).items() if value is not None}

    def differing(self, labelling: Labelling) -> set[str]:
        """The names of the options whose given values differ from those used for the saved clusters."""
        saved = DEFAULTS | (labelling.inventory.settings or {})
        if labelling.inventory.where not in (None, labelling.scope.where):
            saved.pop("senses", None)  # that was the number in another subcorpus
        return {name for name, value in self.given.items() if value != saved.get(name)}

    def or_saved(self, labelling: Labelling) -> Self:
        """These settings, with unset options taken from the saved clusters. A space since removed is left out."""
        saved = dict(labelling.inventory.settings or {})
        if saved.get("space") not in labelling.scope.manifest.spaces:
            saved["space"] = None
        return replace(self, **saved | self.given)

    def preset_digest(self, language: str | None) -> str:
        """A digest of the tuned numbers that these options stand for. A new release may change them."""
        return digest(repr(preset_for(self.encoder and model_name(self.encoder, language))))

    def model(self, labelling: Labelling, other: Scope | None = None) -> "corpusdb.senses.models.SenseModel":
        """The model that clusters and tags with these options. Only this loads scikit-learn, which is slow.

        other: a second corpus that hits may lie in. Word vectors then come from the larger of the two.
        """
        scopes = sorted(
            filter(None, [labelling.scope, other]), key=lambda each: each.manifest.corpora[each.corpus].info["tokens"]
        )
        options = self.space, self.encoder, self.stop_words, scopes[-1].corpus if other else None
        sources = contexts.VectorSources(labelling.store, scopes[0], *options)
        vectorizer = contexts.ContextVectorizer(sources, target=labelling.hits.name, seed=self.seed or 0)
        return corpusdb.senses.models.SenseModel(vectorizer, self.vectors or DEFAULTS["vectors"])
