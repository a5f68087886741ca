"""The ranked substitutes of a word in a user's sentence, or in each of a file of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from corpusdb.errors import CorpusdbError, InputError
from corpusdb.progress import log, progress
from corpusdb.substitution.best import TOPIC_WINDOW
from corpusdb.substitution.models import MODELS
from corpusdb.substitution.ranker import Ranker
from corpusdb.substitution.targets import find_target, find_targets
from corpusdb.substitution.words import Candidates, Occurrence

CONTEXT_WORDS_SHOWN = 3
SHORTLIST = 80  # how many of the masked model's likeliest words are ranked; `top` adds more


@dataclass(frozen=True)
class Ranking:
    """The options of `substitute`. `candidates` is None to rank the whole vocabulary, and `top` is per sentence."""

    model: str
    candidates: Sequence[str] | None = None
    top: int | None = None
    explain: bool = False


def substitute_one(ranker: Ranker, text: str, target: str, position: int | None, ranking: Ranking) -> pa.Table:
    """A table of the substitutes for the word `target` in the sentence `text`, with their scores, best first."""
    (sentence,) = ranker.analyser.analyse([text])
    (occurrence,) = ranker.with_predictions([find_target(ranker, sentence, target, position)])
    return rank(ranker, occurrence, ranking)


def substitute_file(ranker: Ranker, path: Path, encoding: str, target: str | None, ranking: Ranking) -> pa.Table:
    """A table of the ranked substitutes for each sentence in a file. Unknown targets are skipped with a warning."""
    found, tables = find_targets(ranker, path, encoding, target), []
    with progress("Substituting", len(found)) as advance:
        for name, occurrence in zip(found, ranker.with_predictions([*found.values()]), strict=True):
            try:
                ranked = rank(ranker, occurrence, ranking)
            except CorpusdbError as error:
                log.warning("Skipped sentence %s: %s", name, error)
            else:
                for column, value in (("target", occurrence.target.word), ("sentence", name)):
                    ranked = ranked.add_column(0, column, pa.repeat(value, len(ranked)))
                tables.append(ranked)
            advance(1)
    if not tables:
        raise InputError(path, None, "no sentence here has a target that the model knows.")
    return pa.concat_tables(tables)


def rank(ranker: Ranker, occurrence: Occurrence, ranking: Ranking) -> pa.Table:
    """A table of one occurrence's substitutes and scores, best first. Unknown candidates come last, unscored."""
    candidates, own_word = _candidates(ranker, occurrence, ranking)
    (scores,) = ranker.scores(occurrence, candidates, [ranking.model])
    words = candidates.spellings
    if np.isnan(scores).any():
        log.warning("Not in the space, so without a score: %s.", ", ".join(words[np.isnan(scores)]))
    order = np.argsort(-scores, kind="stable")
    order = order[words[order] != own_word][: ranking.top]
    table = pa.table(
        {"word": pa.array(words[order], pa.string()), "score": pa.array(scores[order], pa.float64(), from_pandas=True)}
    )
    if ranking.explain:
        table = table.append_column("context", _explanations(ranker, occurrence, candidates, ranking.model, order))
    return table


def _candidates(ranker: Ranker, occurrence: Occurrence, ranking: Ranking) -> tuple[Candidates, str | None]:
    """The candidates to score and, if they are a space's whole vocabulary, the target word to leave out."""
    tag, own_word = occurrence.target.tag, None
    if ranker.counted and not ranker.masked:
        own_word, tag = ranker.counted.label_of(occurrence.target, ranking.model)
        if ranking.candidates is None:
            return ranker.counted.vocabulary(tag), own_word
    if ranker.masked and ranking.candidates is None:
        return ranker.shortlist(ranker.masked, occurrence, SHORTLIST + 2 * (ranking.top or 0)), None
    words = sorted(set(ranker.analyser.as_words(ranking.candidates or [])))
    return Candidates([ranker.lemmatised(word, tag) for word in words]), None


def _explanations(
    ranker: Ranker, occurrence: Occurrence, candidates: Candidates, model: str, order: np.ndarray
) -> pa.Array:
    """For each candidate in `order`, a string that lists the context words which raised its score most."""
    arcs, nearby = occurrence.arcs, occurrence.nearby(TOPIC_WINDOW, TOPIC_WINDOW)
    if ranker.counted and model in MODELS:
        arcs, nearby = ranker.counted.space.context_positions(occurrence), []
    relations = dict.fromkeys(nearby, "") | {position: relation for relation, position in arcs}
    cases = [occurrence, *ranker.with_predictions([*map(occurrence.without, relations)])]
    scores = np.array([ranker.scores(case, candidates, [model], fall_back=False)[0][order] for case in cases])
    labels = [occurrence.words[at].word + (f" ({relation})" if relation else "") for at, relation in relations.items()]

    def listed(gains: np.ndarray) -> str:
        highest = np.argsort(-gains)[:CONTEXT_WORDS_SHOWN]
        return ", ".join(f"{labels[at]} {gains[at]:+.2g}" for at in highest if gains[at] > 1e-6)

    return pa.array(map(listed, (scores[0] - scores[1:]).T), pa.string())
