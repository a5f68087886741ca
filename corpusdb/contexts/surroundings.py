"""The kinds of vectors that are made from the tokens around each hit, alone or with dense word vectors.

Each method returns a matrix with a row for each hit. `fit` lists the training rows, from which weights are learnt.
"""

from collections.abc import Hashable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.preprocessing import normalize

from corpusdb.contexts.hits import nearby_tokens
from corpusdb.contexts.sources import VectorSources
from corpusdb.contexts.word_vectors import centred, shares
from corpusdb.counts.window import Window
from corpusdb.explore.tag_sets import word_classes
from corpusdb.languages import is_english, load_stop_words
from corpusdb.spaces.space import Space, positions_in

REACH = 40
# Other sentences count fully if their topic has this cosine with that of the hit's own. Running text has about 0.3.
COHERENT = 0.15
MAX_TRAITS = 30
# The share of a form's own mean that `formless` takes away. Taking all would hide a sense that has a form to itself,
# as `interests` has. Where forms also mark case or person, the English share would make a sense of each form.
ENGLISH_FORM_SHARE, FORM_SHARE = 0.4, 0.8
_CLASSES = pa.schema({"pos": pa.string(), "class": pa.string()})


class Reading(NamedTuple):
    """Which words around a hit to count, and how distance weights them: the parameters of context_words.sql."""

    first: int
    last: int
    power: float
    inside: int = 1
    outside: int = 0
    drops_stop_words: bool = True
    only_linked: bool = False


COUNTS = Reading(-20, 20, power=0, outside=1)
OWN_SENTENCE = Reading(-REACH, REACH, power=0.5)
OTHER_SENTENCES = OWN_SENTENCE._replace(inside=0, outside=1)
LINKED = Reading(-REACH, REACH, power=0, only_linked=True)
BEFORE = Reading(-2, -1, power=2, drops_stop_words=False)
AFTER = BEFORE._replace(first=1, last=2)
NEAREST = Reading(-4, 4, power=1)
LEFT = Reading(-3, -1, power=1, drops_stop_words=False)
RIGHT = LEFT._replace(first=1, last=3)


class Surroundings:
    """The tokens around some hits, which are fetched once, and the kinds of vectors that are made from them.

    parts: the real words that make up a pseudoword. They are hidden, or they would give away the sense.
    """

    def __init__(self, sources: VectorSources, hits: pa.Table, window: Window, parts: tuple[str, ...]) -> None:
        self.sources, self.hits, self.window, self.parts = sources, hits, window, parts
        self.sql, self.reach = sources.scope, max(REACH, window.reach)

    def tokens(self) -> pa.Table:
        """A cached table of the tokens around every hit, with their lemmas, tags and heads."""
        if "tokens" not in self._counted:
            columns, window = ("form", "word", "lemma_word", "pos", "sentence"), Window.of(self.reach)
            self.sql.put("window_tokens", nearby_tokens(self.sources.texts, self.hits, window, columns))
            # The language's own stop words stay, as they show constructions. Those that the user added are left out.
            hidden = sorted({*self.sources.stop_words} - {*load_stop_words(None, self.sql.language)})
            is_parsed = any(scope.is_parsed for scope in self.sources.scopes)
            self._counted["tokens"] = self.sql.table(
                "contexts/context_tokens", parts=list(self.parts), hidden=hidden, is_parsed=is_parsed
            )
        return self._counted["tokens"]

    def features(self, kind: str, fit: np.ndarray) -> sparse.csr_array:
        """A sparse matrix of hits by `position`, `bag` or `syntax` features, with rows scaled to length 1.

        Features that occur in none of the training rows, `fit`, are then dropped.
        """
        counts = self._features(kind)
        return (normalize(counts) if counts.shape[1] else counts)[:, np.unique(counts[fit].indices)]

    def traits(self, kind: str, fit: np.ndarray) -> np.ndarray:
        """A dense matrix of hits by the 30 commonest `name`, `class` or `frame` features, centred on the `fit` rows."""
        counts = self._features(kind)
        hits_with = np.bincount(counts[fit].indices, minlength=counts.shape[1])
        commonest = counts[:, np.argsort(-hits_with, kind="stable")[: min(MAX_TRAITS, np.sum(hits_with > 1))]].toarray()
        return commonest - commonest[fit].mean(axis=0)

    def formless(self, vectors: np.ndarray, fit: np.ndarray) -> np.ndarray:
        """Shift each word form's vectors towards the overall mean, so that `ran` and `running` are not two senses."""
        if "forms" not in self._counted:
            self._counted["forms"] = self._table("forms")["form"].to_numpy()
        forms = self._counted["forms"]
        members = sparse.csr_array((np.ones(len(fit), np.float32), (forms[fit], fit)), (forms.max() + 1, len(forms)))
        offsets = members @ (vectors - vectors[fit].mean(axis=0)) / (members.sum(axis=1)[:, None] + 2)
        share = ENGLISH_FORM_SHARE if is_english(self.sql.language) else FORM_SHARE
        return normalize(vectors - share * offsets[forms])

    def topic(self, fit: np.ndarray) -> np.ndarray:
        """For each hit, a unit-length sum of nearby words' vectors, favouring near, rare and associated words."""
        space = self.sources.word_vectors.topic
        seen = self._words(space, COUNTS)[fit].sum(axis=0)
        attraction = np.log((seen + 1) / (shares(space) * seen.sum() + 1)).clip(0)
        weights = (_rarity(space) * (1 + attraction)).astype(np.float32)
        mean = self._usual_topic(seen.sum())
        inside = self._summed(OWN_SENTENCE, weights, mean)
        if self.window.within_sentence:
            return normalize(inside)
        outside = self._summed(OTHER_SENTENCES, weights, mean)
        # In a list of unrelated sentences, the neighbouring ones are only noise.
        own, others = (centred(rows[fit], rows[fit].mean(axis=0)) for rows in (inside, outside))
        coherence = (own * others).sum(axis=1).mean()
        return normalize(inside + float(np.clip(coherence / COHERENT, 0, 1)) * outside)

    def arguments(self) -> np.ndarray:
        """For each hit, a unit-length sum of the word vectors of its head and dependents. Zeros without a parse."""
        return normalize(self._summed(LINKED, np.ones(len(self.sources.topic_rows), np.float32), self._usual_topic(0)))

    def near(self) -> np.ndarray:
        """The sum of the topic vectors of the words within four tokens, which are often the hit's arguments."""
        weights = np.ones(len(self.sources.topic_rows), np.float32)
        return normalize(self._summed(NEAREST, weights, self._usual_topic(0)))

    def sides(self) -> np.ndarray:
        """For each hit, the summed word-order vectors of the two words before it, joined to those of the two after."""
        return np.hstack([self.side(BEFORE), self.side(AFTER)]) / 2**0.5

    def side(self, reading: Reading) -> np.ndarray:
        """For each hit, the unit-length sum of the word-order vectors of the words that `reading` selects."""
        return normalize(self._words(self.sources.word_vectors.order, reading) @ self.sources.order_rows)

    def slot(self) -> np.ndarray:
        """The word-order vectors of three words on each side. Rare ones weigh more, so that `the` decides little."""
        space = self.sources.word_vectors.order
        weights = sparse.diags_array(_rarity(space).astype(np.float32))
        return normalize(
            np.hstack([self._words(space, side) @ weights @ self.sources.order_rows for side in (LEFT, RIGHT)])
        )

    def _summed(self, reading: Reading, weights: np.ndarray, mean: np.ndarray) -> np.ndarray:
        """For each hit, the weighted sum of its context words' topic vectors, each centred on `mean`."""
        words = self._words(self.sources.word_vectors.topic, reading) @ sparse.diags_array(weights)
        return words @ self.sources.topic_rows - np.outer(words.sum(axis=1), mean)

    def _usual_topic(self, context_words: float) -> np.ndarray:
        """The mean topic vector of the corpus. It is subtracted, since all senses share the corpus's general subject.

        If the target's contexts make up most of the corpus, that is the target's own mean, and subtracting it would
        split any word in two. So as their share grows, the mean of the text behind the space takes its place. If they
        make up most of that text too, nothing is subtracted.
        """
        space, rows = self.sources.word_vectors.topic, self.sources.topic_rows
        texts = [(shares(space), pc.sum(space.rows["frequency"]).as_py() or np.inf)]
        if self.sources.space:
            texts.append((self.sources.topic_frequencies + 1e-9, self.sources.topic_frequencies.sum() + 1))
        mean = np.zeros(rows.shape[1], np.float32)
        for frequencies, size in texts:
            weights, coverage = frequencies * _rarity(space), min(1.0, float(2 * context_words / size))
            mean = coverage * mean + (1 - coverage) * (weights / weights.sum()).astype(np.float32) @ rows
        return mean

    def _features(self, kind: str) -> sparse.csr_array:
        """A sparse matrix of hits by features, sorted by name. `kind` names the SQL, as in bag_features.sql."""
        if kind not in self._counted:
            found = self._table(f"{kind}_features", reach=REACH)
            names = pc.unique(found["feature"]).sort()
            cells = {"row_id": found["hit"], "column_id": positions_in(found["feature"], names)}
            self._counted[kind] = as_matrix(pa.table(cells | {"weight": found["weight"]}), len(self.hits), len(names))
        return self._counted[kind]

    def _words(self, space: Space, reading: Reading) -> sparse.csr_array:
        """A hit-by-word matrix of the weights of the space's words near each hit, as `reading` selects them."""
        if (space, reading) not in self._counted:
            self.sql.put("space_words", self.sources.words_of(space, reading.drops_stop_words))
            cells = self._table("context_words", unit=space.settings.get("unit", "word"), **reading._asdict())
            self._counted[space, reading] = as_matrix(cells, len(self.hits), len(space.rows))
        return self._counted[space, reading]

    def _table(self, step: str, **values: Any) -> pa.Table:
        self.sql.put("context_tokens", self.tokens())
        self.sql.put("word_classes", self._word_classes)
        return self.sql.table(f"contexts/{step}", **values)

    @cached_property
    def _word_classes(self) -> pa.Table:
        """A table that maps each part-of-speech tag to its word class or, in an unknown tag set, its first letter."""
        tags = {row["values"]: row["counts"] for row in pc.value_counts(self.tokens()["pos"].drop_null()).to_pylist()}
        _, classes = word_classes(tags) or ("", {tag: tag[:1] for tag in tags})
        return pa.table([list(classes), list(classes.values())], schema=_CLASSES)

    @cached_property
    def _counted(self) -> dict[Hashable, Any]:
        """A cache of the tokens and counts around these hits. The store keeps it, to make retagging quick."""
        corpora = [scope.manifest.corpora[scope.corpus] for scope in self.sources.scopes]
        files = tuple(file.path for corpus in corpora for files in corpus.files.values() for file in files)
        spans = (self.hits[column].to_numpy().tobytes() for column in ("position", "length"))
        key = files, *spans, self.reach, self.parts, tuple(self.sources.stop_words), self.sql.language
        return self.sql.cache.get("contexts", key, dict)


def as_matrix(cells: pa.Table, height: int, width: int) -> sparse.csr_array:
    """Build a sparse matrix from a table of cells with `row_id`, `column_id` and `weight`."""
    row, column = (cells[name].to_numpy().astype(np.int32) for name in ("row_id", "column_id"))
    return sparse.csr_array((cells["weight"].to_numpy(), (row, column)), shape=(height, width))


def _rarity(space: Space) -> np.ndarray:
    """An array of each word's log inverse frequency, for weighting rare words above common ones."""
    return np.log(1 / (8 * shares(space))).clip(0.1)
