import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def test_the_tutorial_runs_and_its_classifier_beats_the_baseline(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    names = {}
    for cell in re.findall(r"```python\n(.*?)```", (ROOT / "docs/tutorial-python.md").read_text("utf-8"), re.DOTALL):
        exec(cell, names)
    assert names["first"]["position"] == names["labels"].position.tolist()
    assert (names["scores"].accuracy > names["scores"].majority).all()
    [row], labels, test = names["held_out"], names["labels"], names["test"]
    assert row["accuracy"] == pytest.approx(100 * names["classifier"].score(names["C1"][test], labels.sense[test]))
    assert (tmp_path / "bank.png").stat().st_size > 1000
