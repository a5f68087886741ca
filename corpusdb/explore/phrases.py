"""A word's idioms, phrasal verbs, compounds and fixed frames, inflected and with gaps.

The steps in sql/explore/phrases find the runs of tokens around each hit that have a phrase's shape, count them, and
weigh the evidence for each. `benchmarks/phrases.py` fits the weights.
"""

from importlib.resources import files
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from corpusdb.errors import CorpusdbError
from corpusdb.explore.word_classes import define_classes
from corpusdb.search.cql import is_cql
from corpusdb.search.occurrences import Occurrences
from corpusdb.search.windows import tokens_around

MAX_HITS = 500_000
HITS_PER_COUNT = 200  # by default, a phrase needs one more use for each so many hits
# A phrase is a fragment if this share of its uses lie in one longer phrase.
WHOLE_SHARE = 0.75
# A phrase reaches this many tokens from the target. A particle that is known to be the verb's may lie FAR from it.
NEAR, FAR = 5, 12
# A strong phrase has this score, and this share of a sample of the hits. A compound is never one, as the word mostly
# keeps one of its usual senses there.
STRONG_SCORE, STRONG_SHARE, STRONG_COUNT, STRONG_SAMPLE = 70, 0.02, 10, 1500
STRONG_SHAPES = ("particle", "frame", "verbal", "idiom")
SURE_PARTICLE_SHARE = 0.1  # a particle this common needs no score, which is low in a few documents
_COLUMNS = ("type_id", "form", "word", "lemma_word", "pos")


def phrases(hits: Occurrences, min_count: int | None = None, min_documents: int = 1) -> pa.Table:
    """Rank the phrases that the hits are part of, with names last."""
    if hits.count > MAX_HITS:
        raise CorpusdbError(
            f"There are {hits.count:,} occurrences of {hits.matched}, and the limit for phrases is {MAX_HITS:,}. "
            "Choose a part of the corpus with --where."
        )
    min_count = min_count or usual_min_count(hits.count // HITS_PER_COUNT)
    make_features(hits, hits.scope.query("FROM hits"), min_count, min_documents)
    return _scores(hits).drop_columns("shape")


def usual_min_count(size: int) -> int:
    """The uses that a phrase needs by default: from 2 in a small body of text to 5 in a large one."""
    return min(2 + size, 5)


def phrase_positions(hits: Occurrences, phrase: str) -> list[int]:
    """The positions of the hits that `phrases` counts for a phrase. Empty if it has no phrase's shape, or no use."""
    phrase = " ".join(phrase.split())
    words = phrase.split() if " " in phrase else [phrase.removesuffix(hits.name)]  # the particle of "ankommen"
    _make_uses(hits, hits.scope.query("FROM hits"), words)
    return _positions(hits, phrase)


def strong_phrases(hits: Occurrences) -> list[tuple[str, list[int]]]:
    """The phrases that surely have a meaning of their own, best first, each with the positions of its hits.

    A hit that is part of two goes to the longer.
    """
    if hits.count < STRONG_COUNT:
        return []
    sample = hits.scope.query("FROM hits WHERE hit % $step = 0", {"step": -(-hits.count // STRONG_SAMPLE)})
    make_features(hits, sample, max(STRONG_COUNT, round(STRONG_SHARE * len(sample))), 1)
    is_strong = (pc.field("score") >= STRONG_SCORE) & pc.field("shape").isin(STRONG_SHAPES)
    is_strong |= (pc.field("shape") == "particle") & (pc.field("frequency") >= SURE_PARTICLE_SHARE * len(sample))
    strong = _scores(hits).filter(is_strong & (pc.field("kind") != "name"))["phrase"].to_pylist()
    taken: set[int] = set()
    own = {}
    for phrase in sorted(strong, key=len, reverse=True):
        find = _positions if len(sample) == hits.count else phrase_positions
        own[phrase] = sorted(set(find(hits, phrase)) - taken)
        taken.update(own[phrase])
    return [(phrase, own[phrase]) for phrase in strong if len(own[phrase]) >= STRONG_COUNT]


def make_features(hits: Occurrences, rows: pa.Table, min_count: int, min_documents: int) -> None:
    """Make the table `features`: the candidate phrases of some `rows` of the hits, with the evidence for each."""
    scope, language = hits.scope, _make_uses(hits, rows)
    scope.make("explore/phrases/frequent", min_count=min_count, min_documents=min_documents)
    scope.make("explore/phrases/candidates", min_count=min_count, **language)
    has_lemmas = hits.text.lexicon.has("lemma")
    sizes = {"hits": hits.count, "tokens": scope.tokens, "rate": hits.count / max(len(rows), 1)}
    scope.make("explore/phrases/features", whole_share=WHOLE_SHARE, has_lemmas=has_lemmas, **sizes, **language)


def _positions(hits: Occurrences, phrase: str) -> list[int]:
    """The positions of a phrase's hits in the table `uses`."""
    return hits.scope.table("explore/phrases/positions", phrase=phrase)["position"].to_pylist()


def _scores(hits: Occurrences) -> pa.Table:
    hits.scope.put("weights", csv.read_csv(str(files("corpusdb") / "data" / "phrase-weights.csv")))
    return hits.scope.table("explore/phrases/scores")


def _make_uses(hits: Occurrences, rows: pa.Table, words: list[str] | None = None) -> dict[str, Any]:
    """Make the table `uses`, for some `rows` of the hits. Return the settings of the corpus's language.

    words: to save time, skip the hits that lack one of these words nearby.
    """
    scope, language = hits.scope, define_classes(hits.scope)
    reach = FAR if scope.is_parsed or language["has_separable_verbs"] else NEAR
    scope.put("nearby", tokens_around(hits.text, rows, NEAR + 1, reach + 1, within_sentence=True, columns=_COLUMNS))
    if words is not None:
        words = [word for word in words if word != language["possessive"]]
        scope.put("nearby", scope.table("explore/phrases/narrow", words=words))
    is_query = is_cql(hits.name) or hits.name.startswith("/")
    scope.make("explore/phrases/arcs", is_parsed=scope.is_parsed)
    scope.make("explore/phrases/surroundings", target=None if is_query else hits.name, **language)
    scope.make("explore/phrases/runs", near=NEAR, far=reach)
    scope.make("explore/phrases/shapes")
    scope.make("explore/phrases/uses", **language)
    return language
