import re
import shlex

from typer.testing import CliRunner

import corpusdb
from corpusdb.cli.app import app

# A command, and the first line of the output that is shown under it, if any is.
STEP = re.compile(r"```sh\n(.*)\n```(?:\n\n```text\n(.*))?")


def test_the_tutorial_works_as_written(request, tmp_path, monkeypatch, truth, saved, edit):
    root = request.config.rootpath
    tutorial = (root / "docs" / "tutorial.md").read_text(encoding="utf-8")
    steps = STEP.findall(tutorial)
    assert len(steps) == tutorial.count("```sh")
    (tmp_path / "examples").symlink_to(root / "examples")
    monkeypatch.chdir(tmp_path)

    for command, header in steps:
        program, *arguments = shlex.split(command)
        if arguments[0] == "label":
            edit(tmp_path / "lines.csv", {min(truth): "unsure"})
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert (program, result.exit_code) == ("corpusdb", 0), result.output
        assert not header or result.stdout.splitlines()[0].split() == header.split()

    db = corpusdb.connect("tutorial-db")
    assert saved(db, "user") == {min(truth): "unsure"}
    assert sum(sense == truth[position] for position, sense in saved(db).items()) >= 86
    assert "95 tagged, 1 labelled by you" in (tmp_path / "bank.html").read_text(encoding="utf-8")


def test_the_readmes_commands_work_as_written(request, tmp_path, monkeypatch):
    root = request.config.rootpath
    commands = re.findall(r"^(?:\$ )?corpusdb (.*)", (root / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    (tmp_path / "examples").symlink_to(root / "examples")
    monkeypatch.chdir(tmp_path)
    for command in commands:
        result = CliRunner().invoke(app, shlex.split(command, comments=True), catch_exceptions=False)
        assert result.exit_code == 0, result.output
    assert (tmp_path / "bank.html").exists()
