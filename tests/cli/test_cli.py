import gzip
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

import corpusdb
from corpusdb.cli.app import app
from corpusdb.options import COMMANDS

ROOT = Path(__file__).parents[2]


def run(*arguments):
    """What a command prints. It runs in this process, which saves its start."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("cli") / "db"
    run("ingest", path, ROOT / "examples/labelled.csv")
    return path


@pytest.mark.parametrize(
    ("command", "columns", "rows"),
    [
        ("info", "corpus documents tokens", 1),
        ("geometry", "target vectors parallelism spread", 6),
        ("disambiguate", "target vectors accuracy majority", 8),
        ("discriminate", "target vectors metric accuracy", 14),
    ],
)
def test_the_main_job(db, command, columns, rows):
    printed = json.loads(run(command, db, "--format", "json"))
    assert len(printed) == rows
    assert set(columns.split()) <= set(printed[0])
    assert printed == getattr(corpusdb.connect(db), command)().to_list()


def test_compressed_standard_input(tmp_path):
    command = [sys.executable, "-m", "corpusdb", "ingest", tmp_path / "db", "-"]
    subprocess.run(command, input=gzip.compress(b"owl saw owl"), check=True, capture_output=True)
    assert corpusdb.connect(tmp_path / "db").info()["tokens"] == [3]


def test_the_prompt_takes_a_script(db, cli):
    script = "CREATE TABLE t AS SELECT ';' AS x;\nSELECT x\nFROM t;\n"
    assert cli("sql", db, "--format", "csv", input=script).stdout.split()[-2:] == ["x", '";"']


def test_only_a_limit_cuts_the_rows_short(db, cli):
    assert len(run("sql", db, "FROM range(500)").splitlines()) == 502
    done = cli("sql", db, "FROM range(500)", "--limit", 3, "--format", "csv", "--show-sql")
    assert done.stdout.split() == ["range", "0", "1", "2"]
    assert "FROM range(500)" in done.stderr


def test_errors_are_plain(db, cli, tmp_path):
    assert "no database" in cli("info", tmp_path / "nothing", code=1).stderr
    assert "nope" in cli("sql", db, "FROM nope", code=1).stderr
    with pytest.raises(corpusdb.CorpusdbError, match="Choose from: bank, plant"):
        run("geometry", db, "owl")


def test_help_loads_no_heavy_library():
    program = "import sys, corpusdb.cli; print({'duckdb', 'numpy', 'pyarrow.lib', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_a_search_does_not_load_pandas(db, cli):
    imported = cli("kwic", db, "bank", "--format", "csv", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "pyarrow.lib" in imported
    assert "pandas.core" not in imported


@pytest.mark.parametrize("name", COMMANDS)
def test_the_example_in_a_commands_help_parses(name):
    program, typed, *arguments = shlex.split(re.search("Example: (.*)", run(name, "--help"))[1])
    assert (program, typed) == ("corpusdb", name)
    typer.main.get_command(app).get_command(None, name).make_context(name, arguments)


def test_help_explains_arguments_and_gives_defaults():
    shown = " ".join(run("kwic", "--help").split())
    assert "A word, a phrase" in shown
    assert "--window N Tokens on each side. Default: 6." in shown
    assert "position|left|match|right" in shown


def test_a_zero_is_a_value_and_a_wrong_option_exits_with_2(db, cli):
    assert json.loads(run("kwic", db, "bank", "--limit", 0, "--format", "json")) == []
    assert json.loads(run("kwic", db, "bank", "--window", 0, "--format", "JSON"))[0]["left"] == ""
    assert "--window" in cli("kwic", db, "bank", "--widow", 2, code=2).stderr


def test_a_misspelt_command_gets_a_suggestion(cli):
    assert "'kwic'" in cli("kwik", code=2).stderr
