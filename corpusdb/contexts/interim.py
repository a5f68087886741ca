"""The earlier way to make a vectorizer, until its last two callers use VectorSources."""

from typing import Any

from corpusdb.contexts import vectorizer
from corpusdb.contexts.sources import VectorSources


def ContextVectorizer(first: Any, scope: Any = None, seed: int = 0, **options: Any) -> Any:
    if scope is None:
        return vectorizer.ContextVectorizer(first, seed=seed, **options)
    made: Any = vectorizer.ContextVectorizer(VectorSources(first, scope, **options), seed=seed)
    made.stop_list = lambda: made.sources.stop_words
    return made
