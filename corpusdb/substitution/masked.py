"""Substitutes from a masked language model, such as RoBERTa.

The model reads a sentence twice. With the target masked, it says which words fit the context. With the target in
place, it says which are like the target there. A word's score is a weighted sum of those and a few more signals.
"""

import math
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from corpusdb.arrays import starts_of
from corpusdb.encoders.choices import model_name
from corpusdb.encoders.pretrained import load_model
from corpusdb.errors import CorpusdbError
from corpusdb.languages import dictionary_lemmas, load_stop_words
from corpusdb.substitution.weights import Signals, weight_set, weighted_sum
from corpusdb.substitution.words import Slot, in_dictionary

FORMS_PER_SLOT = 20  # how many of the likeliest forms `shared_substitutes` and `as_lemmas` look at
STEM_SHARE = 0.7  # a word that begins with this share of the target is taken to derive from it: bank, banker
MIN_STEM = 4
_PREDICTING = threading.Lock()  # a loaded model is shared, and `predict` hooks into it


class MaskedModel:
    """A masked language model that proposes and scores substitutes.

    encoder:  a Hugging Face name, a folder or `auto`.
    language: the language whose dictionary gives lemmas.
    """

    def __init__(self, encoder: str, language: str | None) -> None:
        self._model, self._language = load_model(model_name(encoder, language, masked=True), masked=True), language
        self._decoder = self._model.model.get_output_embeddings()
        if self._decoder is None or self._model.tokenizer.mask_token is None:
            raise CorpusdbError(f"The model {self._model.name!r} cannot predict masked words. Try --encoder auto.")
        self._vectors = self._decoder.weight.detach().cpu().numpy()
        bias = self._decoder.bias
        self._biases = np.zeros(len(self._vectors), np.float32) if bias is None else bias.detach().cpu().numpy()
        self._centre = self._vectors.mean(axis=0)

        self._stop_words = set(load_stop_words(None, language))
        self._word_pieces, self._forms = self._whole_words()
        self._lemma_of = dict(zip(self._forms, dictionary_lemmas(self._forms, language), strict=True))
        self._pieces_of: dict[str, list[int]] = defaultdict(list)  # a word's own pieces, and its inflections'
        for piece, form in zip(self._word_pieces, self._forms, strict=True):
            for word in {form.casefold(), self._lemma_of[form].casefold()}:
                self._pieces_of[word].append(piece)

    def predict(self, slots: Sequence[Slot]) -> np.ndarray:
        """Each slot's hidden states with its word masked and unmasked, as an array of shape (slots, 2, width)."""
        words = [(slot, word) for slot in slots for word in (self._model.tokenizer.mask_token, slot.word)]
        # After a space, a word has the pieces that it has in the middle of a sentence.
        texts = self._model.pieces([(slot.left.rstrip() + " ", word, slot.right) for slot, word in words])
        states, batches = np.zeros((len(texts), self._vectors.shape[1]), np.float32), []

        def take_input(_: object, inputs: Any) -> Any:
            batches.append(inputs[0])
            return inputs[0][:, :0]  # scoring every piece at every position would take half as long again

        with _PREDICTING, self._decoder.register_forward_pre_hook(take_input):
            for rows, _ in self._model.run(texts, "Predicting words"):
                if not batches:
                    raise CorpusdbError(f"The head of {self._model.name!r} is of an unknown kind. Try --encoder auto.")
                for row, state in zip(rows, batches.pop().cpu().numpy(), strict=True):
                    states[row] = state[texts[row].start : texts[row].stop].mean(axis=0)
        return states.reshape(len(slots), 2, self._vectors.shape[1])

    def signals(self, prediction: np.ndarray, target: str, words: Sequence[str]) -> Signals:
        """The signals of each word in the place of the lemma `target`. docs/substitution.md defines them."""
        groups = [self._pieces(word) for word in (target, *words)]
        pieces, sizes = np.concatenate(groups), np.array([len(group) for group in groups])
        starts = starts_of(sizes)
        is_split = np.array([word.casefold() not in self._pieces_of for word in (target, *words)])
        vectors = self._vectors[pieces] - self._centre
        logits = vectors @ prediction.T + self._biases[pieces, None]
        # The probabilities of a word's forms add up. A word in several pieces has only the mean of their logits.
        means = np.add.reduceat(logits, starts) / sizes[:, None]
        masked, in_place = np.where(is_split[:, None], means, np.logaddexp.reduceat(logits, starts)).T
        embeddings = np.add.reduceat(vectors, starts)
        embeddings /= np.linalg.norm(embeddings, axis=1, keepdims=True)
        similarity = embeddings @ embeddings[0]
        signals = {
            "masked": masked,
            "in place": in_place,
            "embedding": similarity,
            # Tokenizers number their pieces from the most frequent.
            "rarity": np.log1p(np.where(is_split, len(self._vectors), np.minimum.reduceat(pieces, starts))),
            "is split": is_split,
            "embedding if split": similarity * is_split,
            "is the target": np.array([word == target for word in (target, *words)]),
        }
        return {name: values[1:] for name, values in signals.items()}

    def score(self, signals: Signals, is_vocabulary: bool) -> np.ndarray:
        return weighted_sum(signals, weight_set("encoder", is_vocabulary))

    def best_forms(self, prediction: np.ndarray, own: Sequence[str], size: int) -> list[str]:
        """The `size` likeliest whole words to replace a target. `own` lists the target's spellings.

        Words that derive from the target are left out (banks, banker). So are stop words, unless the target is one.
        """
        logits = (self._vectors @ prediction.sum(axis=0) + 2 * self._biases)[self._word_pieces]
        words = {word.casefold() for word in (*own, *dictionary_lemmas(own, self._language))}
        stems = tuple(
            word[: max(MIN_STEM, math.ceil(STEM_SHARE * len(word)))] for word in words if len(word) >= MIN_STEM
        )
        unwanted = words if words & self._stop_words else words | self._stop_words

        def is_wanted(form: str) -> bool:
            spellings = {form.casefold(), self._lemma_of[form].casefold()}
            return not (spellings & unwanted or form.casefold().startswith(stems))

        return list(islice(filter(is_wanted, (self._forms[at] for at in np.argsort(-logits))), size))

    def as_lemmas(self, forms: Sequence[str]) -> list[str]:
        """Lemmatise a slot's best forms without a tagger. The dictionary alone would turn `gifted` into `gift`.

        If most forms are inflected, all are lemmatised. Otherwise only those whose lemma is also among the forms.
        """
        lemmas = [self._lemma_of[form] for form in forms]
        is_inflected = [form.casefold() != lemma.casefold() for form, lemma in zip(forms, lemmas, strict=True)]
        if 2 * sum(is_inflected[:FORMS_PER_SLOT]) > len(is_inflected[:FORMS_PER_SLOT]):
            return lemmas
        return [lemma if lemma in forms else form for form, lemma in zip(forms, lemmas, strict=True)]

    def shared_substitutes(self, slots: Sequence[Slot], top: int) -> list[str]:
        """The `top` lemmas that best suit all of these slots, such as the typical lines of one sense."""
        predictions, own = self.predict(slots), [slot.word for slot in slots]
        found = (self.as_lemmas(self.best_forms(prediction, own, FORMS_PER_SLOT)) for prediction in predictions)
        words = list(dict.fromkeys(lemma.lower() for lemmas in found for lemma in lemmas))
        targets = dictionary_lemmas(own, self._language)
        scores = [self.score(self.signals(*each, words), True) for each in zip(predictions, targets, strict=True)]
        return [words[at] for at in np.argsort(-np.sum(scores, axis=0))[:top]] if words else []

    def _pieces(self, word: str) -> list[int]:
        tokenizer = self._model.tokenizer
        known = self._pieces_of.get(word.casefold())
        return known or tokenizer.encode(f" {word}", add_special_tokens=False) or [tokenizer.mask_token_id]

    def _whole_words(self) -> tuple[np.ndarray, list[str]]:
        """The pieces that are words of the dictionary on their own, and their texts."""
        backend = self._model.tokenizer.backend_tokenizer
        pieces = range(min(backend.get_vocab_size(), len(self._vectors)))
        texts = [text.strip() for text in backend.decode_batch([[piece] for piece in pieces])]
        pieces_of_letters = [piece for piece in pieces if _is_letters(texts[piece])]
        is_listed = in_dictionary([texts[piece] for piece in pieces_of_letters], self._language)
        listed = np.array(pieces_of_letters, int)[is_listed].tolist()
        again = backend.encode_batch([f" {texts[piece]}" for piece in listed], add_special_tokens=False)
        whole = [piece for piece, encoded in zip(listed, again, strict=True) if encoded.ids == [piece]]
        return np.array(whole, int), [texts[piece] for piece in whole]


def _is_letters(text: str) -> bool:
    """Whether the text is all letters and combining marks (as Hindi needs), and more than one ASCII letter."""
    return len(text.encode()) > 1 and (text.isalpha() or all(unicodedata.category(c)[0] in "LM" for c in text))
