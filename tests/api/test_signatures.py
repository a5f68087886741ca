import inspect

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import LinearSVC

import corpusdb
import corpusdb.api
from corpusdb.options import COMMANDS


def test_help_is_short_and_in_pythons_terms():
    signature = str(inspect.signature(corpusdb.Database.kwic))
    assert signature.startswith("(self, target, *, corpus=None, where=None,")
    assert len(signature) < 500
    documentation = inspect.getdoc(corpusdb.Database.kwic)
    assert "sort: What to order the lines by. One of: position, left, match, right." in documentation
    assert "--" not in documentation
    assert {"connect", "Database", "Table"} <= set(dir(corpusdb))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_docstring_names_the_parameters_that_only_python_has(name):
    command = COMMANDS[name]
    only_python = inspect.signature(command.function).parameters.keys() - command.parameters.keys() - {"self", "limit"}
    assert [each for each in only_python if f"`{each}`" not in command.function.__doc__] == []


def test_a_limit_cuts_any_commands_table(clustered_sample):
    assert clustered_sample.check(limit=2).to_list() == clustered_sample.check().to_list()[:2]
    with pytest.raises(corpusdb.CorpusdbError, match="0 or more"):
        clustered_sample.check(limit=-1)


def test_the_history_shows_an_object_by_its_type(tmp_path):
    db = corpusdb.connect(tmp_path / "db")
    db.ingest(pd.DataFrame({"text": ["An owl."]}), corpus="birds")
    assert db.history()["command"] == ["ingest '<DataFrame>' --corpus birds"]
    values = {"targets": (["a", "b"],), "learner": LinearSVC(), "seed": np.int64(3), "vectors": np.eye(2)}
    typed = "disambiguate a b --vectors '<ndarray>' --learner '<LinearSVC>' --seed 3"
    assert sorted(COMMANDS["disambiguate"].as_typed(values).split()) == sorted(typed.split())
