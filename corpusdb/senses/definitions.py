"""Looking a word's uses up in an imported dictionary: which senses each may have, and the vectors of both."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb import encoders
from corpusdb.contexts.encoded import EncodedVectors
from corpusdb.contexts.hits import places
from corpusdb.encoders.choices import is_adapter, model_name
from corpusdb.encoders.loading import identity
from corpusdb.errors import CorpusdbError
from corpusdb.explore.tag_sets import word_classes
from corpusdb.hashing import number_for
from corpusdb.languages import language_code, language_of
from corpusdb.learners.definitions import Evidence, Weights, sense_vector, weights_for
from corpusdb.progress import log
from corpusdb.readers.keys import target_of
from corpusdb.search.text import Text
from corpusdb.search.windows import tokens_around
from corpusdb.senses.glosses import definition_text, example_lines
from corpusdb.store.directory import Store
from corpusdb.store.saved_vectors import load_cached, save_cached
from corpusdb.store.scope import Scope

Row = dict[str, Any]

PHRASE_REACH = 5  # tokens on each side of a use
SAVE_EVERY = 5000  # texts
# The word classes that the encoder knows.
_PARTS_OF_SPEECH = {"N": "NOUN", "V": "VERB", "A": "ADJ", "R": "ADV"}


class Candidates(NamedTuple):
    """The senses that some uses of a word may have: its own, and then those of longer headwords that they are part of.

    senses:   rows of `dictionary_senses`, with `headword`, the word as the corpus spells it.
    evidence: has a row for each use, and a column for each of `senses`.
    """

    senses: list[Row]
    evidence: Evidence

    @property
    def ids(self) -> list[str]:
        """Each sense's id. One that another word shares has its headword before it, unless it is of the first word."""
        first = self.senses[0]["word"]
        return [
            f"{sense['word']} {sense['sense']}" if sense["is_id_shared"] and sense["word"] != first else sense["sense"]
            for sense in self.senses
        ]


class Dictionary:
    """An imported dictionary, as one corpus and one trained encoder see it. Use it outside any write.

    It gives `scope` the tables of sql/senses/definitions/headwords.sql.

    encoder: a value of --encoder. Default: auto.
    """

    def __init__(self, store: Store, scope: Scope, name: str, encoder: str | None = None) -> None:
        self.store, self.scope, self.name = store, scope, scope.manifest.dictionary_name(name)
        self.model = model_name(encoder or "auto", scope.language)
        if not is_adapter(self.model):
            raise CorpusdbError(
                f"{encoder} was not trained to read definitions. With --dictionary, give --encoder auto or fast."
            )
        self.weights: Weights = weights_for(self.model)
        self.identity, self._text = identity(self.model), Text.of(scope)
        self.encoded = EncodedVectors(store, scope, [self._text], self.model)
        # A dictionary of several languages, such as Wiktionary, is read for the corpus's alone.
        languages = scope.manifest.dictionaries[self.name].info["languages"]
        own = [each for each in languages if language_code(each) == language_of(scope.language).code]
        scope.run("senses/definitions/headwords", dictionary=self.name, languages=own or languages)

    def headwords(self, targets: Collection[str]) -> dict[str, str]:
        """The headword of each target that has an entry: the target itself, or `book` for a labelled one, book.n."""
        spellings = [(target, word) for target in targets for word in (target_of(target), target)]
        query = "SELECT DISTINCT headword FROM headword_senses WHERE headword IN (SELECT unnest($words::VARCHAR[]))"
        known = set(self.scope.query(query, {"words": [word for _, word in spellings]})[0].to_pylist())
        return {target: word for target, word in spellings if word in known}

    def candidates(self, uses: Mapping[str, pa.Table], headwords: Mapping[str, str]) -> dict[str, Candidates]:
        """Read the uses of some targets, and the senses that they may have. A target with no sense is left out.

        uses:      tables of hits. One whose `origin` is `file` was marked there as this very word, so is in no phrase.
        headwords: by target.
        """
        entries = self._entries(headwords.values())
        uses = {target: hits for target, hits in uses.items() if entries.get(headwords.get(target, "")) and len(hits)}
        if not uses:
            return {}
        # All targets are read together, as one table of hits.
        sizes, hits = list(map(len, uses.values())), pa.concat_tables(map(places, uses.values()))
        targets, words = np.repeat(list(uses), sizes), np.repeat([headwords[target] for target in uses], sizes)
        hits = hits.append_column("hit", [np.arange(len(hits))]).append_column("word", [words])
        phrases, classes = self._phrases(hits), self._classes(hits)
        entries |= self._entries(phrases)
        senses = {target: list(entries[headwords[target]]) for target in uses}
        for phrase in sorted(phrases):
            for target in np.unique(targets[phrases[phrase]]):
                senses[target] += entries[phrase]
        rows = dict(zip(uses, np.split(np.arange(len(hits)), np.cumsum(sizes)[:-1]), strict=True))
        allowed = {target: _allowed(own, classes[own], senses[target], phrases) for target, own in rows.items()}
        # To save time, a sense that no use may have is not read.
        self._add_vectors([senses[each][at] for each in uses for at in np.flatnonzero(allowed[each].any(axis=0))])
        vectors = self.encoded.of(hits)
        return {target: _candidates(vectors[rows[target]], senses[target], allowed[target]) for target in uses}

    def _entries(self, headwords: Iterable[str]) -> dict[str, list[Row]]:
        """Each headword's senses that say what they mean."""
        senses = self.scope.table("senses/definitions/senses_of", headwords=sorted(set(headwords))).to_pylist()
        return {word: _readable(list(own)) for word, own in groupby(senses, itemgetter("headword"))}

    def _phrases(self, hits: pa.Table) -> dict[str, np.ndarray]:
        """The numbers of the hits that lie in each headword of several words."""
        free = hits.filter((pc.field("origin") != "file") & (pc.field("length") == 1))
        self.scope.put("looked_up", free)
        self.scope.put("near_uses", tokens_around(self._text, free, PHRASE_REACH, PHRASE_REACH, within_sentence=True))
        inside = self.scope.table("senses/definitions/phrases").group_by("headword").aggregate([("hit", "list")])
        return {row["headword"]: np.array(row["hit_list"]) for row in inside.to_pylist()}

    def _classes(self, hits: pa.Table) -> np.ndarray:
        """Each hit's word class, or "" if the corpus does not say. That of a phrase's first word would mislead."""
        tags = self._text.lexicon["pos"].take(self._text.types(hits["position"].to_numpy()))
        classes = np.array([self._class_of_tag.get(tag, "") for tag in tags.to_pylist()])
        return np.where(hits["length"].to_numpy() == 1, classes, "")

    @cached_property
    def _class_of_tag(self) -> dict[str, str]:
        types = pa.table({name: self._text.lexicon[name] for name in ("pos", "frequency")}).drop_null()
        counts = types.group_by("pos").aggregate([("frequency", "sum")])
        return _classes({row["pos"]: row["frequency_sum"] for row in counts.to_pylist()})

    def _add_vectors(self, senses: list[Row]) -> None:
        """Give each sense its `vector`, and say whether it `has_examples` that could be read."""
        texts = [(definition_text(sense), _PARTS_OF_SPEECH.get(_class_of(sense["word_class"]), "")) for sense in senses]
        lines = [example_lines(sense) for sense in senses]
        definitions = self._vectors(texts, lambda some: self._encoder.definitions(*zip(*some, strict=True)))
        examples = self._vectors([line for some in lines for line in some], lambda some: self._encoder.uses(some))
        for sense, text, some in zip(senses, texts, lines, strict=True):
            sense["vector"] = sense_vector(definitions[text], [examples[line] for line in some])
            sense["has_examples"] = bool(some)

    @property
    def _encoder(self) -> "encoders.TrainedEncoder":
        return cast("encoders.TrainedEncoder", self.encoded.model())

    def _vectors(self, texts: Sequence[Any], encode: Callable[[list[Any]], np.ndarray]) -> dict[Any, np.ndarray]:
        """The vector of each text. It is saved under a hash of the text, so an edited dictionary reuses the rest."""
        by_hash = {number_for(text): text for text in texts}
        corpus, name, known = self.scope.corpus, json.dumps(["dictionaries", *self.identity]), {}
        with self.store.read() as session:
            if saved := load_cached(session, corpus, name, pa.array(by_hash, pa.int64()), by="hash"):
                known = dict(zip(saved["hash"].to_pylist(), saved["vector"].to_numpy(), strict=True))
        missing = [key for key in by_hash if key not in known]
        for start in range(0, len(missing), SAVE_EVERY):
            keys = missing[start : start + SAVE_EVERY]
            vectors = encode([by_hash[key] for key in keys]).astype(np.float16)
            known.update(zip(keys, vectors, strict=True))
            column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
            save_cached(self.store, self.scope, corpus, name, pa.table({"hash": keys, "vector": column}), by="hash")
        return {text: known[key].astype(np.float32) for key, text in by_hash.items()}


def _readable(senses: list[Row]) -> list[Row]:
    """The senses that say what they mean. A heading over subsenses need not, and any other gets a warning."""
    parents, readable = {sense["parent"] for sense in senses}, []
    for sense in senses:
        if sense["definition"] or sense["synonyms"] or sense["examples"]:
            readable.append(sense)
        elif sense["sense"] not in parents:
            log.warning(
                "The sense %s of %r has no definition, synonym or example, so no use can be matched to it.",
                *(sense["sense"], sense["word"]),
            )
    return readable


def _allowed(hits: np.ndarray, classes: np.ndarray, senses: list[Row], phrases: Mapping[str, np.ndarray]) -> np.ndarray:
    """(uses, senses): whether each use may have each sense.

    It may have the word's senses of its own word class or, if there are none, of any. It may also have those of a
    longer headword that it lies in. `hits` are the uses' numbers, which `phrases` lists for each such headword.
    """
    wanted, is_phrase = np.array([_class_of(sense["word_class"]) for sense in senses]), _is_phrase(senses)
    agrees = ((classes[:, None] == wanted) | (wanted == "")) & ~is_phrase
    allowed = agrees | (~agrees.any(axis=1) | (classes == ""))[:, None]
    for column in np.flatnonzero(is_phrase):
        allowed[:, column] = np.isin(hits, phrases[senses[column]["headword"]])
    return allowed


def _is_phrase(senses: list[Row]) -> np.ndarray:
    return np.array([sense["headword"] != senses[0]["headword"] for sense in senses])


def _candidates(uses: np.ndarray, senses: list[Row], is_allowed: np.ndarray) -> Candidates:
    vectors = np.array([sense.get("vector", np.zeros_like(uses[0])) for sense in senses])
    has_examples = np.array([sense.get("has_examples", False) for sense in senses])
    ranks = np.array([sense["rank"] for sense in senses])
    return Candidates(senses, Evidence(uses, vectors, has_examples, ranks, _is_phrase(senses), is_allowed))


@cache
def _class_of(tag: str | None) -> str:
    return _classes({tag: 1}).get(tag, "") if tag else ""


def _classes(frequencies: Mapping[str, int]) -> dict[str, str]:
    """The word class of each tag: see explore/tag_sets.py. An auxiliary is a verb, as in most dictionaries."""
    found = word_classes(frequencies)
    return {tag: kind.replace("X", "V") for tag, kind in found[1].items()} if found else {}
