"""Score substitutes with any model: those of a counted space, a masked language model, or both."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from corpusdb.store.directory import Store
from corpusdb.store.schema.corpora import CorpusInfo
from corpusdb.substitution.choices import ENCODER, MIXED, MODEL_NAMES, choose_source
from corpusdb.substitution.masked import MaskedModel
from corpusdb.substitution.parsers import choose_parser, relation_names
from corpusdb.substitution.sentences import Analyser
from corpusdb.substitution.space_models import SpaceModels
from corpusdb.substitution.weights import weighted_sum
from corpusdb.substitution.words import Candidates, Occurrence, Word, word_class


class Ranker:
    """Scores substitutes with a counted space, a masked language model (`encoder`), or both.

    With neither `space` nor `encoder`, it takes the database's only space. `parse` is a spaCy model.
    """

    def __init__(
        self, store: Store, space: str | None, parse: str | None, encoder: str | None = None, corpus: str | None = None
    ) -> None:
        with store.read() as session:
            space, corpus = choose_source(session.manifest, space, corpus, needs_space=encoder is None)
            self._corpus: CorpusInfo = session.manifest.corpora[corpus].info if corpus else {}
            self._common_words = [word for (word,) in session.rows("substitution/common_words", corpus=corpus)]
            info: Any = session.manifest.spaces[space].info if space else {}
        language, is_syntactic = self._corpus.get("language"), info.get("kind") == "dependency"
        model = choose_parser(parse, self._corpus, self._common_words) if parse or is_syntactic else None
        relations = relation_names(model, info["settings"].get("scheme"), language) if is_syntactic else {}
        self.masked: MaskedModel | None = None
        if encoder is not None:
            self.masked = store.cache.get(
                "model", ("masked", encoder, language), lambda: MaskedModel(encoder, language)
            )
        self.counted = None if space is None else SpaceModels(store, space)
        self.analyser = Analyser(store, corpus, language, model, self.counted.forms if self.counted else {}, relations)

    @cached_property
    def tagger(self) -> Analyser | None:
        """The analyser that tags and lemmatises the masked model's words, or None if no spaCy model is available."""
        model = self.analyser.model or choose_parser(None, self._corpus, self._common_words)
        return replace(self.analyser, model=model) if model else None

    def lemmatised(self, word: str, tag: str | None) -> Word:
        """A `Word` with the lemma of a word that has no context, such as a candidate substitute."""
        return self.counted.lemmatised(word, tag) if self.counted else Word(word, word, tag)

    def with_predictions(self, occurrences: Sequence[Occurrence]) -> list[Occurrence]:
        """Attach the masked model's prediction, if any, to each occurrence, for `scores` and `shortlist`."""
        if self.masked is None:
            return list(occurrences)
        predictions = self.masked.predict([occurrence.slot for occurrence in occurrences])
        return [replace(each, prediction=prediction) for each, prediction in zip(occurrences, predictions, strict=True)]

    def shortlist(self, masked: MaskedModel, occurrence: Occurrence, size: int) -> Candidates:
        """The lemmas of the masked model's `size` best words. With a tagger, only those in the target's word class."""
        slot, tag = occurrence.slot, occurrence.target.tag
        forms, lemmas = masked.best_forms(occurrence.prediction, [slot.word, occurrence.target.lemma], size), []
        if self.tagger:
            forms_in_place = [slot.word, *forms]
            sentences = self.tagger.analyse([slot.left + form + slot.right for form in forms_in_place])
            own, *words = (
                sentence.words[sentence.position_at(len(slot.left), len(slot.left) + len(form))]
                for sentence, form in zip(sentences, forms_in_place, strict=True)
            )
            tag = tag or own.tag
            lemmas = [
                word.lemma for word in words if word_class(word.tag) == word_class(tag) and word.lemma != own.lemma
            ]
        lemmas = lemmas or self.analyser.as_words(masked.as_lemmas(forms))
        others = [lemma for lemma in dict.fromkeys(lemmas) if lemma != occurrence.target.lemma]
        return Candidates([Word(lemma, lemma, tag) for lemma in others], is_vocabulary=True)

    def scores(
        self, occurrence: Occurrence, candidates: Candidates, names: Sequence[str], fall_back: bool = True
    ) -> list[np.ndarray]:
        """An array of the candidate substitutes' scores for each model in `names`, in that order.

        Without a space, the model `none` is the cosine of the masked model's embeddings, which ignores the context.
        """
        scores = {}
        if self.masked:
            words = [word.word for word in candidates.words]
            signals = self.masked.signals(occurrence.prediction, occurrence.target.lemma, words)
            scores = {ENCODER: self.masked.score(signals, candidates.is_vocabulary), "none": signals["embedding"]}
        if self.counted:
            scores |= self.counted.scores(occurrence, candidates, [n for n in names if n in MODEL_NAMES], fall_back)
            if MIXED in names:
                best = self.counted.best.score(occurrence, candidates)
                scores[MIXED] = weighted_sum({"best": best, ENCODER: scores[ENCODER]}, MIXED)
        return [scores[name] for name in names]
