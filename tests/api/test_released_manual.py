"""A program that follows the manual of a release keeps working: run what that manual shows."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

import corpusdb
import corpusdb.languages
from corpusdb.cli.app import app
from corpusdb.options import COMMANDS

ROOT = Path(__file__).parents[2]
MANUAL = tomllib.loads((ROOT / "tests/fixtures/manual-0.1.0.toml").read_text(encoding="utf-8"))

# What no longer works on purpose: a command line as in the fixture, or `COMMAND --option`, with what replaces it.
# CHANGELOG.md must give that upgrade step.
UPGRADES: dict[str, str] = {}

# These pages make their own databases. The others assume one called `db`.
FROM_NOTHING = {"README", "cookbook", "metadata", "python", "tutorial", "tutorial-change"}
OTHER_WORDS = "Liberty and freedom need energy, and welfare needs money. A bright boy is clever, and has fun."


def command(name):
    return typer.main.get_command(app).get_command(None, name)


def words(line):
    return shlex.split(re.sub(r" > \w+\.\w+$", "", line))


def lines(page, kind):
    return [UPGRADES.get(line, line) for line in MANUAL["pages"][page].get(kind, "").splitlines()]


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory):
    """A folder with the files and the database that the examples name, made from the bundled sample."""
    folder = tmp_path_factory.mktemp("manual")
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "speeches").mkdir()
    sheet = ["file,year,party,genre,title,speech_who"]
    for number, file in enumerate(sorted(ROOT.glob("examples/texts/*.txt"))):
        year = (1850, 1960, 2020)[number % 3] + number
        name = f"{year}_{file.stem[0]}.txt"
        (folder / "speeches" / name).write_text(file.read_text(encoding="utf-8") + OTHER_WORDS, encoding="utf-8")
        sheet.append(f"{name},{year},{'AB'[number % 2]},{('poetry', 'prose')[number % 2]},{file.stem},A")
    (folder / "speeches.csv").write_text("\n".join(sheet), encoding="utf-8")
    shutil.copytree(folder / "speeches", folder / "state-of-the-union/texts")
    shutil.copy(folder / "speeches.csv", folder / "state-of-the-union/metadata.csv")
    db = corpusdb.connect(folder / "db")
    db.ingest(folder / "speeches", metadata=folder / "speeches.csv")
    db.count("words", window=5)
    db.count("deps", window=2)
    corpusdb.connect(shutil.copytree(db.path, folder / "unnamed")).senses("bank", senses=3)
    db.senses("bank", senses=2)
    db.senses("bank", name={"1": "money", "2": "river"})
    return folder


@pytest.fixture
def folder(stand_ins, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(stand_ins, tmp_path / "work"))


@pytest.mark.parametrize("page", MANUAL["pages"])
def test_a_pages_examples_run(page, folder):
    if page in FROM_NOTHING | {"senses"}:
        shutil.rmtree("db")
    if page == "senses":
        Path("unnamed").rename("db")
    for line in lines(page, "run"):
        result = CliRunner().invoke(app, words(line), catch_exceptions=False)
        assert result.exit_code == 0, f"{line}\n{result.output}"
    for line in lines(page, "parse"):
        name, *arguments = words(line)
        command(name).make_context(name, arguments)
    db = corpusdb.connect("db")
    exec(MANUAL["pages"][page].get("python", ""), {"corpusdb": corpusdb, "db": db, "query": "FROM tokens"})
    for query in MANUAL["pages"][page].get("sql", "").split(";\n")[:-1]:
        assert db.sql(query).columns


@pytest.mark.parametrize("name", MANUAL["options"])
def test_a_command_keeps_the_options_that_the_manual_names(name):
    flags = {flag for each in command(name).params for flag in each.opts}
    shared = {"fetch": "--format", "serve": ""}.get(name, "--format --limit --memory --show-sql")
    for option in f"{MANUAL['options'][name]} {shared}".split():
        flag, _, choices = option.partition("=")
        flag = UPGRADES.get(f"{name} {flag}", flag).split()[-1]
        assert flag in flags
        for choice in filter(None, choices.split("|")):
            COMMANDS[name].parameters[flag[2:].replace("-", "_")].checked(choice)
    assert callable(corpusdb.fetch if name == "fetch" else getattr(corpusdb.Database, name.replace("-", "_")))


def test_the_members_that_the_manual_names(folder):
    db = corpusdb.connect("db")
    owners = {"corpusdb": corpusdb, "Database": db, "Table": db.kwic("bank"), "Space": db.space("words")}
    for owner, names in MANUAL["members"].items():
        assert [name for name in names.split() if not hasattr(owners[owner], name)] == []
    exec(MANUAL["calls"]["python"], {"corpusdb": corpusdb, "db": db})


def test_the_views_and_macros_that_the_manual_names(stand_ins):
    with corpusdb.connect(stand_ins / "db").sql_session() as run:
        run("CREATE TABLE some_hits AS SELECT 0::BIGINT AS hit, 1::BIGINT AS position, 1 AS length")
        run("CREATE TABLE some_counts AS SELECT 1 AS observed, 2 AS row_total, 2 AS column_total, 9 AS total")
        for source, columns in MANUAL["sql"].items():
            assert set(columns.split()) <= set(run(f"FROM {source} LIMIT 1").columns), source


def test_the_changelog_gives_every_upgrade_step():
    changelog = "".join(file.read_text(encoding="utf-8") for file in ROOT.glob("CHANGELOG.md"))
    assert [new for new in UPGRADES.values() if new not in changelog] == []
