import re
import runpy
import shutil
from pathlib import Path

import pytest

import corpusdb
import corpusdb.api
from corpusdb.options import COMMANDS

ROOT = Path(__file__).parents[2]


def test_the_python_page_runs_and_names_all_that_is_public(tmp_path, monkeypatch):
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert len(names["lines"]) == 96
    assert names["bank"].nnz > 0
    assert "bank" in names["common"]
    assert [name for name in corpusdb.__all__ if name not in page or not hasattr(corpusdb, name)] == []


def test_the_sql_page_lists_every_view_with_its_columns(make_db):
    page, db = (ROOT / "docs/sql.md").read_text(encoding="utf-8"), make_db(["p"])
    views = [name for name in db.sql("SHOW TABLES")["name"] if not name.startswith("stored_")]
    rows = dict(re.findall(r"^\| `(\w+)` \|[^|]*\|(.*)", page.partition("| Column |")[0], re.MULTILINE))
    assert sorted(rows) == views
    for view in set(views) - {"regions", "labels"}:
        assert " ".join(re.findall(r"`(.*?)`", rows[view])).split() == db.sql(f"FROM {view}").columns


@pytest.mark.parametrize(
    "page", [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_commands_page_lists_every_command():
    page = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"^\| `([a-z][a-z-]+) [A-Z]", page, re.MULTILINE)) == sorted(COMMANDS)


def test_the_reference_is_up_to_date():
    script = runpy.run_path(str(ROOT / "docs/write_reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "Run `make reference`."
