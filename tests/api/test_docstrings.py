"""Each command's docstring has an example that runs, and names the columns that the example returns."""

import inspect
import re
import shutil
from contextlib import nullcontext
from pathlib import Path
from unittest import mock

import pytest
from toy_encoder import toy_encoder

import corpusdb
import corpusdb.api
from corpusdb.api.parameters import EXPERIMENTS
from corpusdb.options import COMMANDS

EXAMPLES = Path(__file__).parents[2] / "examples"
# These need a download, a spaCy model or a browser, so their examples are only held against their signatures.
NOT_RUN = {"annotate", "evaluate", "fetch", "reproduce", "serve"}
OTHER_WORDS = """Liberty needs freedom. Students acquire knowledge, and buy or gain a banana under the moon.
We run a shop. They run out of tea."""


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory, from_file, conllu):
    """The files that the examples name, and databases of plain, of labelled and of parsed text."""
    folder = tmp_path_factory.mktemp("docstrings")
    (folder / "texts").mkdir()
    sheet = ["file,year"]
    for number, file in enumerate(sorted(EXAMPLES.glob("texts/*.txt"))):
        (folder / "texts" / file.name).write_text(file.read_text(encoding="utf-8") + OTHER_WORDS, encoding="utf-8")
        sheet.append(f"{file.name},{(1850, 1960, 2020)[number % 3]}")
    (folder / "sheet.csv").write_text("\n".join(sheet), encoding="utf-8")
    (folder / "glove.6B.300d.txt").write_text("bank 1 0\nriver 0 1\n", encoding="utf-8")
    (folder / "headwords.txt").write_text("bank\nplant\n", encoding="utf-8")
    (folder / "examples").mkdir()
    shutil.copy(EXAMPLES / "dictionary.csv", folder / "examples")
    plain = corpusdb.connect(folder / "plain")
    plain.ingest(folder / "texts", metadata=folder / "sheet.csv")
    for space in "near", "words", "deps", "wiki", "old":
        plain.count(space, window=3)
    plain.senses("bank", senses=2)

    labelled = (EXAMPLES / "labelled.csv").read_text(encoding="utf-8").replace("plant", "line")
    header, *rows = labelled.splitlines(keepends=True)
    more = [row.replace("bank", word) for word in ("hard", "serve") for row in rows if ",bank," in row]
    (folder / "labelled.csv").write_text("".join([header, *rows, *more]), encoding="utf-8")
    db = corpusdb.connect(folder / "labelled")
    db.ingest(folder / "labelled.csv")
    (folder / "wiki.txt").write_text("".join(row.partition(",")[0] + "\n" for row in rows + more), encoding="utf-8")
    db.ingest(folder / "wiki.txt", corpus="wiki")
    db.count("wiki", corpus="wiki")
    shutil.copytree(from_file("parsed.conllu", conllu.replace("green", "powerful")).path, folder / "parsed")
    return folder


def example(name):
    return COMMANDS[name].function.__doc__.partition("Example:\n")[2].strip()


@pytest.mark.parametrize("name", sorted(COMMANDS.keys() - NOT_RUN))
def test_an_example_runs_and_gives_the_columns_that_are_listed(name, stand_ins, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(stand_ins, tmp_path / "work"))
    needs_labels = COMMANDS[name].task == EXPERIMENTS and name != "pseudoword"
    db = corpusdb.connect("labelled" if needs_labels else "parsed" if name == "sketch" else "plain")
    if name in ("examples", "redo"):
        db.senses("bank", name={"2": "river"})
    if name == "redo":
        db.undo()
    if name == "score":
        db.label("bank", db.kwic("bank", corpus="main")["position"], sense="river", origin="model", corpus="main")
    if name == "agreement":
        for annotator in "AB":
            db.label("bank", db.kwic("bank", limit=3)["position"], sense="river", annotator=annotator)
    if name == "audit":
        db.import_dictionary("examples/dictionary.csv", name="small")
    with toy_encoder() if name == "audit" else nullcontext():
        table = eval(example(name), {"db": db})
    listed = COMMANDS[name].description.partition("Columns:")[2]
    assert listed
    if name != "sql":  # its columns are the query's
        fixed = set(filter(str.isidentifier, table.columns))  # not one that is named after the SQL in `by`
        assert fixed - set(re.findall(r"\w+", listed)) == set()


@pytest.mark.parametrize("name", sorted(NOT_RUN))
def test_an_example_that_cannot_run_here_fits_its_signature(name):
    command, caller = COMMANDS[name], mock.Mock()
    eval(example(name), {"db": caller, "corpusdb": caller})
    [(_, arguments, named)] = caller.method_calls
    inspect.signature(command.function).bind(*([None] if command.takes_database else []), *arguments, **named)
    assert "Columns:" in command.description or not command.returns_table
