"""Derive corpusdb/data/sense-presets.json from development data: never from Senseval-3 or HILS.

The data are SemCor's lemmas in single sentences and in passages, pseudowords of very unequal senses, and words with one
sense, the last two from Wikipedia. One number changes at a time, for as long as the score rises.
"""

import json
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import pyarrow as pa
from sense_data import ONE_SENSE, SPACE, WIKIPEDIA, command_line, open_database
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.extmath import safe_sparse_dot

from corpusdb.contexts.notation import parse
from corpusdb.contexts.presets import PRESETS_FILE, Preset
from corpusdb.contexts.registry import KINDS
from corpusdb.contexts.sources import VectorSources
from corpusdb.contexts.vectorizer import ContextVectorizer
from corpusdb.experiments.protocols import splits
from corpusdb.experiments.scores import mapping
from corpusdb.experiments.targets import labelled_targets, pseudoword
from corpusdb.learners.merging import MergedGroups
from corpusdb.search.occurrences import Occurrences
from corpusdb.store.directory import Store
from corpusdb.store.scope import Scope
from corpusdb.store.session import Session

PSEUDOWORDS = (
    "hospital prison, bishop senator wheat, lake ship coffee steel, novel album, engine weapon horse, "
    "disease tax treaty piano, destroyed elected wrote, married defeated, ancient wealthy, "
    "treaty album horse prison steel"
)
SENSE_SIZES = (400, 120, 80, 50, 50)
ONE_SENSE_SIZES = (400, 50)
MIN_WHOLE = 0.85  # the share of the words with one sense that must stay whole, at each size
# What each kind of data counts for: the mean `clustering_score`.
IMPORTANCE = {"passages": 2, "semcor": 1, "semcor unparsed": 1, "large": 0.4, "small": 0.4}
IMPORTANCE |= {"one sense": 0.3, "one sense, common": 0.2}
PARSED_PARTS = ("arguments", "frame", "class", "syntax")
MIN_GAIN = 0.002
# Each preset's encoder. The one for other languages is tuned on English too, for want of labelled data.
XLM_R = "FacebookAI/xlm-roberta-base"
PRESETS = {"counts": None, "encoder": "google-bert/bert-base-uncased", XLM_R: XLM_R}

# The values to try for each part's length and each parameter of the clusterer, starting from the first. No data here
# tell names or word classes apart, so theirs are set: enough to divide groups whose contexts differ too.
# A bar with no values is the highest that keeps MIN_WHOLE of the words with one sense whole.
Choices = dict[str, tuple[float, ...]]
CLUSTERING: dict[str, Choices] = {
    "counts": {
        "topic": (1,),
        "slot:formless": (0.55, 0.4, 0.7),
        "after": (0.35, 0.25, 0.45),
        "near": (0.55, 0.4),
        "arguments": (0.4,),
        "frame": (0.25,),
        "name": (0.35,),
        "class": (0.5,),
        "smoothing": (2, 1),
        "cut": (1.08, 1.04, 1.12),
        "chance": (0.2, 0.1, 0.3),
        "allowance": (0.012, 0, 0.02),
        "centre_cosine": (),
        "zipf": (0.15, 0, 0.1, 0.2),
    },
    "encoder": {
        "encoder:formless": (1,),
        "topic": (0.4, 0.2, 0.6, 0.8),
        "frame": (0.1, 0.2),
        "name": (0.3,),
        "class": (0.4,),
        "smoothing": (0.5, 0, 1, 2),
        "cut": (1, 0.92, 0.96, 1.04, 1.08),
        "centre_cosine": (0.85, 0.7, 0.75, 0.8, 0.9),
        "member_cosine": (0.45, 0.3, 0.35, 0.4, 0.5),
        "chance": (0,),
    },
}
COUNTED: Choices = {
    "position": (1, 0.7, 1.4),
    "bag": (0.7, 0.5, 1),
    "topic": (1,),
    "sides": (0.7, 0.5, 1),
    "syntax": (0.8, 0.5, 1.1),
}
CLASSIFYING = {"counts": COUNTED, "encoder": {"encoder": (2, 1.4, 3, 4)} | COUNTED}
MERGING = ("smoothing", "cut", "centre_cosine", "member_cosine", "chance", "word_cosine", "allowance", "lowering")
NOT_PARTS = (*MERGING, "zipf")


@dataclass
class Word:
    """A development word: its senses, and for each part the products of its instances' vectors."""

    kind: str
    senses: np.ndarray
    products: dict[str, np.ndarray]
    commonness: float = 0
    _grouped: dict[Any, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)

    def cosines(self, lengths: dict[str, float]) -> np.ndarray:
        products = sum(lengths[part] ** 2 * self.products[part] for part in lengths.keys() & self.products.keys())
        scale = np.sqrt(products.diagonal().clip(1e-9))
        return (products / scale / scale[:, None]).astype(np.float32)

    def clusters(self, settings: dict[str, float]) -> np.ndarray:
        """Each instance's cluster. Unstable ones are not merged here, which would take six times as long."""
        clusterer = MergedGroups(**as_preset(settings, {}).for_word(self.commonness).merging)
        key = tuple(value for name, value in settings.items() if name not in NOT_PARTS[2:])
        if key not in self._grouped:
            self._grouped = {key: (cosines := self.cosines(settings), clusterer.groups(cosines))}
        return clusterer.merged(*self._grouped[key])


def development_words(store: Store, session: Session, encoder: str | None, parts: list[str]) -> Iterator[Word]:
    def word(kind: str, vectorizer: ContextVectorizer, hits: pa.Table, senses: Any, rows: Any = slice(None)) -> Word:
        contexts = vectorizer.contexts(hits)
        fit = contexts.rows_of(hits)[rows]
        usable = [part for part in parts if kind == "semcor" or part not in PARSED_PARTS]
        vectors = {part: contexts.part(parse(part, KINDS)[0], fit)[fit] for part in usable}
        products = {part: safe_sparse_dot(rows, rows.T, dense_output=True) for part, rows in vectors.items()}
        return Word(kind, np.asarray(senses)[rows], products, vectorizer.commonness(hits))

    has_encoder = encoder is not None
    vectorizer, wikipedia = (
        ContextVectorizer(VectorSources(store, Scope(session, corpus), SPACE, encoder))
        for corpus in ("development", WIKIPEDIA)
    )
    targets = labelled_targets(session, [], "development")
    if has_encoder:
        vectorizer.sources.encoded.of(pa.concat_tables(target.instances for target in targets))
    for target in targets:
        yield (parsed := word("semcor", vectorizer, target.instances, target.senses))
        unparsed = {part: products for part, products in parsed.products.items() if part not in PARSED_PARTS}
        yield Word("semcor unparsed", parsed.senses, unparsed, parsed.commonness)
    passages = ContextVectorizer(VectorSources(store, Scope(session, "passages"), SPACE))
    for target in [] if has_encoder else labelled_targets(session, [], "passages"):
        yield word("passages", passages, target.instances, target.senses)
    for name in ONE_SENSE["development"].split()[: 8 if has_encoder else None]:
        hits = Occurrences(session, name, corpus=WIKIPEDIA).store().scope.query("FROM hits")
        for size in (120, 50) if has_encoder else ONE_SENSE_SIZES:
            hits = hits.take(wikipedia.sample(hits, size))
            yield word("one sense", wikipedia, hits, np.zeros(len(hits)))
    for name in [] if has_encoder else ONE_SENSE["common"].split():
        hits = Occurrences(session, name, corpus=WIKIPEDIA).store().scope.query("FROM hits")
        hits = hits.take(wikipedia.sample(hits, ONE_SENSE_SIZES[0]))
        yield word("one sense, common", wikipedia, hits, np.zeros(len(hits)))
    for names in [] if has_encoder else PSEUDOWORDS.split(", "):  # an encoder would see only a mask
        target = pseudoword(session, WIKIPEDIA, names.split())
        senses = [target.instances.filter(target.senses == part) for part in target.parts]
        hits = pa.concat_tables(
            each.take(wikipedia.sample(each, size)) for each, size in zip(senses, SENSE_SIZES, strict=False)
        )
        masked = replace(wikipedia, parts=target.parts)
        yield word("large", masked, hits, hits["sense"])
        yield from (
            word("small", masked, hits, hits["sense"], replace(wikipedia, seed=seed).sample(hits, 70))
            for seed in (1, 2)
        )


def clustering_score(word: Word, settings: dict[str, float]) -> float:
    """Whether a word with one sense stays whole, or else the ARI plus half the accuracy gained on one cluster."""
    clusters, senses = word.clusters(settings), np.unique(word.senses, return_inverse=True)[1]
    if not (clusters.any() and senses.any()):
        return float(not clusters.any() and not senses.any())
    gain = np.mean(mapping(senses, clusters) == senses) - np.bincount(senses).max() / len(senses)
    return adjusted_rand_score(senses, clusters) + float(gain) / 2


def with_threshold(words: list[Word], settings: dict[str, float], bar: str) -> dict[str, float]:
    """Add the highest `bar` that leaves enough words with one sense whole, in large samples and in small."""
    single = [word for word in words if word.kind == "one sense"]

    def splits_too_many(percent: int) -> bool:
        whole = [not word.clusters(settings | {bar: percent / 100}).any() for word in single]
        return min(fmean(whole[::2]), fmean(whole[1::2])) < MIN_WHOLE

    return settings | {bar: max(1, bisect_left(range(1, 100), True, key=splits_too_many)) / 100}


def classifying_score(word: Word, settings: dict[str, float]) -> float:
    """The accuracy of ridge regression, which stands in for the SVM, as it needs only the cosines."""
    cosines, (senses, classes) = word.cosines(settings) + 0.2, np.unique(word.senses, return_inverse=True)
    scores = []
    for train, test in splits(len(classes), 0):
        known = cosines[np.ix_(train, train)] + np.eye(len(train)) / 3
        margins = cosines[np.ix_(test, train)] @ np.linalg.solve(known, np.eye(len(senses))[classes[train]])
        scores.append(np.mean(margins.argmax(axis=1) == classes[test]))
    return fmean(scores)


def tuned(words: list[Word], choices: Choices, score: Callable[[Word, dict[str, float]], float]) -> dict[str, float]:
    def completed(settings: dict[str, float]) -> dict[str, float]:
        return next((with_threshold(words, settings, bar) for bar in choices if not choices[bar]), settings)

    def total(settings: dict[str, float]) -> float:
        settings = completed(settings)
        kinds = dict.fromkeys(word.kind for word in words)
        means = {kind: fmean(score(word, settings) for word in words if word.kind == kind) for kind in kinds}
        print(*settings.values(), *(f"| {kind} {mean:.3f}" for kind, mean in means.items()), flush=True)
        return sum(IMPORTANCE[kind] * mean for kind, mean in means.items())

    print(*choices)
    best = {name: values[0] for name, values in choices.items() if values}
    totals, before = {tuple(best.values()): total(best)}, None
    while best != before:
        before = best
        for trial in ({name: value} for name, values in choices.items() for value in values):
            key = tuple((best | trial).values())
            totals[key] = totals.get(key) or total(best | trial)
            if totals[key] > totals[tuple(best.values())] + MIN_GAIN:
                best = best | trial
    return completed(best)


def recipe(settings: dict[str, float]) -> str:
    return "+".join(part if x == 1 else f"{part}:x{x}" for part, x in settings.items() if x and part not in NOT_PARTS)


def as_preset(clustering: dict[str, float], classifying: dict[str, float]) -> Preset:
    merging = {parameter: clustering[parameter] for parameter in MERGING if parameter in clustering}
    return Preset(recipe(clustering), recipe(classifying), merging, clustering.get("zipf", 0))


def save_preset(name: str, clustering: dict[str, float], classifying: dict[str, float]) -> None:
    file, preset = Path(str(PRESETS_FILE)), asdict(as_preset(clustering, classifying))
    file.write_text(json.dumps(json.loads(file.read_text()) | {name: preset}, indent=1) + "\n")


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--presets", nargs="+", choices=list(PRESETS), default=list(PRESETS))
    options = parser.parse_args()
    store = open_database(options.database, options.data, "development", "passages")._store
    for name in options.presets:
        kind = "encoder" if PRESETS[name] else "counts"
        parts = [part for part in CLUSTERING[kind] | CLASSIFYING[kind] if part not in NOT_PARTS]
        with store.read() as session:
            words = list(development_words(store, session, PRESETS[name], parts))
        clustering = tuned(words, CLUSTERING[kind], clustering_score)
        # A pseudoword's senses differ in topic far more than a real word's, so only SemCor counts here.
        classifying = tuned([word for word in words if "semcor" in word.kind], CLASSIFYING[kind], classifying_score)
        save_preset(name, clustering, classifying)


if __name__ == "__main__":
    main()
