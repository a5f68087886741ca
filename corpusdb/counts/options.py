"""Check the options of `count`, and run the count that they ask for. An option that would do nothing is refused."""

from collections.abc import Iterable
from typing import Any

import pyarrow.parquet as pq

from corpusdb.counts.dependencies import count_dependencies
from corpusdb.counts.pairs import WindowSettings, count_windows
from corpusdb.errors import CorpusdbError
from corpusdb.languages import load_stop_words
from corpusdb.progress import log
from corpusdb.store.transaction import Transaction

_THRESHOLDS = ("min_frequency", "min_feature_frequency")


def count(transaction: Transaction, name: str, given: dict[str, Any], cluster: str | None) -> None:
    """Count the space `name` from the start. `given` has only the options that were set, by their names in Python."""
    settings = _with_sides(given)
    corpus, context = settings.pop("corpus", None), settings.pop("context", "window")
    if context == "window":
        if thresholds := settings.keys() & _THRESHOLDS:
            raise CorpusdbError(
                f"{_flags(thresholds)} can only go with --context dependency. "
                "Set the size of a window space with --features and --rows."
            )
        count_windows(transaction, name, corpus, WindowSettings.from_json(settings), cluster)
        return
    unused = given.keys() - {"corpus", "context", "where", "stop_words", "unit", *_THRESHOLDS}
    if settings.pop("unit", "lemma-pos") != "lemma-pos":
        unused.add("unit")
    if cluster:
        unused.add("cluster")
    if unused:
        raise CorpusdbError(
            "A dependency space counts lemmas with their tags, on this machine, and takes no window options. "
            f"Leave out {_flags(unused)}. Set its size with --min-frequency and --min-feature-frequency."
        )
    count_dependencies(transaction, name, corpus, **settings)


def update(transaction: Transaction, name: str, given: dict[str, Any], cluster: str | None) -> None:
    """Bring the space `name` up to date, keeping its settings. An option in `given` that differs is an error.

    If its corpus has only gained texts, a window space counts just those. Otherwise the space is counted again.
    """
    manifest = transaction.manifest
    info = manifest.spaces[manifest.space_name(name)].info
    if info["kind"] == "dense":
        raise CorpusdbError(f"--update needs a space from `count`, and {name!r} is dense. Make it again as before.")
    corpus = manifest.corpora[manifest.corpus_name(info["corpus"])].info
    own = {"corpus": info["corpus"], "context": info["kind"]} | {
        option: value for option, value in info["settings"].items() if option not in ("weighting", "scheme")
    }
    asked = _with_sides(given)
    if "stop_words" in asked:
        asked["stop_words"] = load_stop_words(asked["stop_words"], corpus.get("language"))
    if changed := [option if option in given else "window" for option in asked if asked[option] != own.get(option)]:
        raise CorpusdbError(
            f"--update keeps the settings of the space {name!r}, so it cannot change {_flags(changed)}. "
            "To count with other settings, leave out --update."
        )
    if not manifest.is_stale(name):
        log.info("The space %r is up to date.", name)
    elif info["kind"] == "window" and corpus["id"] == info["corpus_id"] and not info.get("is_outdated"):
        count_windows(transaction, name, info["corpus"], WindowSettings.from_json(own), cluster, manifest.spaces[name])
    else:
        log.info("Counting the space %r again from the start, with its own settings.", name)
        count(transaction, name, own, cluster)


def summary(transaction: Transaction, name: str) -> dict[str, Any]:
    """The kind and size of a counted space."""
    space = transaction.manifest.spaces[name]
    facts = {key: space.info.get(key) for key in ("kind", "corpus", "words", "features")}
    cells = sum(pq.read_metadata(path).num_rows for path in transaction.paths(space, "cells"))
    return {"space": name, **facts, "stored_cells": cells}


def _with_sides(given: dict[str, Any]) -> dict[str, Any]:
    """Replace the option `window` with `left` and `right`, keeping either if it is already set."""
    settings = dict(given)
    if {"window", "left", "right"} <= given.keys():
        raise CorpusdbError("--left and --right set both sides of the window. Leave out --window.")
    return dict.fromkeys(("left", "right"), settings.pop("window")) | settings if "window" in given else settings


def _flags(options: Iterable[str]) -> str:
    return ", ".join(sorted({"--" + option.replace("_", "-") for option in options}))
