"""Checking the experiments' options, which may come as lists or as text with commas."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from corpusdb import contexts, experiments, learners
from corpusdb.api.base import as_list
from corpusdb.api.parameters import File, Names
from corpusdb.errors import CorpusdbError, check_choice
from corpusdb.options import COMMANDS

Numbers = int | str | Sequence[int | str]


def check_key(key: File | None, settings: int, overwrite: bool) -> None:
    """Check that the key file can be written, before a run that may be long."""
    if overwrite and key is None:
        raise CorpusdbError("--overwrite goes with --key.")
    if key is not None:
        if settings > 1:
            raise CorpusdbError(
                "A key file holds one setting's answers. Give one --vectors and, for K-Means, one --metric."
            )
        path = Path(key).expanduser()
        if path.is_dir() or not path.parent.is_dir():
            raise CorpusdbError(f"Cannot write {path}. Name a file in a folder that exists.")
        for file in (path, path.with_stem(f"{path.stem}.gold")):
            if file.exists() and not overwrite:  # it may be a benchmark's own key
                raise CorpusdbError(f"{file} exists. Give --key another name, or add --overwrite.")


def refuse_with_dictionary(values: Mapping[str, Any]) -> None:
    """Refuse the options of `disambiguate` that are about learning from labels, as --dictionary learns nothing."""
    usable = ("targets", "dictionary", "encoder", "corpus", "where", "confusion", "key", "overwrite")
    for name, each in COMMANDS["disambiguate"].parameters.items():
        value, default = values[name], each.parameter.default
        if name not in usable and (value is not None if default is None else value != default):
            raise CorpusdbError(f"{each.flag} has no use with --dictionary, which learns nothing from the labels.")


def names_in(values: Names | None) -> list[str]:
    return list(dict.fromkeys(value.lower() for value in as_list(values)))


def vectors_in(
    values: Any, encoder: str | None, with_best: bool = False
) -> tuple[list[str], "contexts.VectorTable | None"]:
    """Split --vectors into a list of names, such as `c1`, and the user's table of vectors (named `own`) or None.

    with_best: the default also has `best`, which `senses` and `tag` use, after the paper's three.
    """
    if values is None:
        values = "c1,c2,c2n" + ",best" * with_best if encoder is None else "best"
    several = values if isinstance(values, list | tuple) else [values]
    tables = [value for value in several if not isinstance(value, str)]
    if len(tables) > 1:
        raise CorpusdbError("--vectors takes one table of your own vectors, with the columns `position` and `vector`.")
    names = names_in([value if isinstance(value, str) else "own" for value in several])
    return names, contexts.VectorTable.of(tables[0]) if tables else None


def check_learner(learner: Any, *, is_clustering: bool) -> None:
    """Refuse a learner, given by name or as an estimator, unless it is the clusterer or classifier that is needed."""
    if isinstance(learner, str) and is_clustering:
        check_choice("clusterer", learner, learners.registry.CLUSTERERS)
    elif isinstance(learner, str):
        check_choice("classifier", learner, learners.registry.CLASSIFIERS)
    elif learner is not None:
        experiments.estimators.check_estimator_kind(learner, is_clustering)


def metrics_in(values: Names) -> list[str]:
    for metric in names_in(values) or [""]:
        check_choice("metric", metric, learners.METRICS)
    return names_in(values)


def numbers_in(option: str, values: Numbers | None, least: int) -> list[int]:
    several = [values] if isinstance(values, int | str) else values or []
    return [whole_number(option, text, least) for text in names_in([str(value) for value in several])]


def whole_number(option: str, value: int | str, least: int) -> int:
    if not str(value).isdecimal() or int(value) < least:
        raise CorpusdbError(f"--{option} takes a whole number of {least} or more, not {value!r}.")
    return int(value)
