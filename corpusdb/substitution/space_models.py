"""The models that need a counted space: those of Dinu, Thater and Laue (2012), and `best`."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from corpusdb.errors import CorpusdbError
from corpusdb.spaces.load import load_space
from corpusdb.store.directory import Store
from corpusdb.substitution import models
from corpusdb.substitution.auxiliary import load_auxiliary_spaces
from corpusdb.substitution.best import BestModel
from corpusdb.substitution.weighted import WeightedSpace
from corpusdb.substitution.words import Candidates, Occurrence, RowIndex, Word, word_class


class SpaceModels:
    """Scores substitutes with the counted space `name`. `forms` gives each word its commonest lemma and tag."""

    def __init__(self, store: Store, name: str) -> None:
        self._store, self.name = store, name
        with store.read() as session:
            self._entry = session.manifest.spaces[name]
            info = self._entry.info
            if info["kind"] == "dense":
                raise CorpusdbError(f"These models need counts, and {name!r} is dense. Give a space from `count`.")
            has_lemmas = info["settings"]["unit"] != "word"
            forms = session.rows("substitution/forms", corpus=info["corpus"], space=name) if has_lemmas else []
            self.forms = {word: Word(word, lemma, tag) for word, lemma, tag in forms}
            self.space = WeightedSpace(load_space(session, name))
        self._vocabularies: dict[str | None, Candidates] = {}

    @cached_property
    def best(self) -> BestModel:
        with self._store.read() as session:
            if session.manifest.spaces.get(self.name) != self._entry:
                raise CorpusdbError(f"The space {self.name!r} changed while it was in use. Try again.")
            return BestModel(self.space, load_auxiliary_spaces(self._store, session, self.name, self.space))

    def lexicons(self, model: str) -> list[RowIndex]:
        """The word-to-row indexes of the spaces that a model uses. `best` adds one with stop words and rarer words."""
        return [self.space.lexicon, *([self.best.auxiliary.bigrams.lexicon] if model == "best" else [])]

    def lemmatised(self, word: str, tag: str | None) -> Word:
        """Lemmatise a word out of context. It is its own lemma if the space has it in this word class."""
        lexicon, plain = self.space.lexicon, Word(word, word, tag)
        row, form = lexicon.find(plain), self.forms.get(word)
        if form is None or (row >= 0 and (tag is None or word_class(lexicon.tags[row]) == word_class(tag))):
            return plain
        return Word(word, form.lemma, tag) if row < 0 or word_class(form.tag) == word_class(tag) else plain

    def label_of(self, target: Word, model: str) -> tuple[str, str | None]:
        """The word and tag of the target's row in the model's space. An unknown target is an error."""
        for lexicon in self.lexicons(model):
            if (row := lexicon.find(target)) >= 0:
                return lexicon.words[row], lexicon.tags[row]
        raise CorpusdbError(
            f"The word {target.word!r} is not in the space {self.name!r}: it is unknown, too rare or a stop word. "
            "Check its spelling, count a space with more words, or use --encoder auto."
        )

    def vocabulary(self, tag: str | None) -> Candidates:
        """The space's words with this tag, from the most frequent. In a space without tags, all of them."""
        if tag not in self._vocabularies:
            lexicon = self.space.lexicon
            rows = zip(lexicon.words, lexicon.tags, self.space.lengths, strict=False)
            words = [Word(word, word, own) for word, own, length in rows if own == tag and length]
            self._vocabularies[tag] = Candidates(words, is_vocabulary=True)
        return self._vocabularies[tag]

    def scores(
        self, occurrence: Occurrence, candidates: Candidates, names: Sequence[str], fall_back: bool = True
    ) -> dict[str, np.ndarray]:
        """Map each model in `names` to an array of the candidates' scores, with NaN for words that it does not know.

        With `fall_back`, a model that can use no word of the context scores by the target's vector out of context.
        """
        space = self.space
        compare = cache(lambda model: models.compare(space, model, occurrence, candidates))

        def score(name: str) -> np.ndarray:
            if name == "best":
                return self.best.score(occurrence, candidates)
            if parts := models.MODELS[name]:
                scores = models.combine([compare(part) for part in parts])
                if scores.any() or not fall_back:
                    return scores
            return space.cosines(candidates, space.row(space.lexicon.find(occurrence.target)))

        def is_known(name: str) -> np.ndarray:
            return np.max([candidates.rows(lexicon) for lexicon in self.lexicons(name)], axis=0) >= 0

        return {name: np.where(is_known(name), score(name), np.nan) for name in names}
