"""The word class of each token as one letter, so that the shapes of phrases can be written as regular expressions."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import pyarrow as pa

from corpusdb.explore.tag_sets import word_classes
from corpusdb.languages import DEFAULT_LANGUAGE, load_stop_words
from corpusdb.search.text import Text
from corpusdb.store.scope import Scope

_DEFAULTS = {"possessive": None, "has_separable_verbs": False, "has_capital_nouns": False}
_CLASSES = pa.schema({"name": pa.string(), "class": pa.string()})


def define_classes(scope: Scope) -> dict[str, Any]:
    """Define the SQL macro `classified`. Return the settings of the corpus's language in data/function-words.toml."""
    entry = _function_words().get(scope.language or DEFAULT_LANGUAGE, {})
    _, tags = word_classes(Text.of(scope).lexicon.tags) or (None, {})
    words = dict.fromkeys(load_stop_words(None, scope.language), "R" if entry or tags else "P")
    for letter in [key for key in entry if key not in _DEFAULTS]:
        words |= dict.fromkeys(entry[letter].split(), letter)
    for table, classes in (("listed_classes", words), ("tag_classes", tags)):
        scope.put(table, pa.table([list(classes), list(classes.values())], _CLASSES.names).cast(_CLASSES))
    scope.run("explore/phrases/classified")
    return {name: entry.get(name, default) for name, default in _DEFAULTS.items()}


@cache
def _function_words() -> dict[str, Any]:
    return tomllib.loads((files("corpusdb") / "data" / "function-words.toml").read_text(encoding="utf-8"))
