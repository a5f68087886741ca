import ast
import re
from pathlib import Path

import pytest

import corpusdb.api
from corpusdb.web.actions import ACTIONS
from corpusdb.web.messages import for_page
from corpusdb.web.views import VIEWS


def test_no_message_of_the_program_keeps_a_flag_or_a_command():
    packages = ["api", "store", "search", "explore", "senses", "ingest", "readers", "spaces", "change", "substitution"]
    files = [file for name in packages for file in (Path(corpusdb.__file__).parent / name).rglob("*.py")]
    calls = [node for file in files for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Raise)]
    texts = [node.value for call in calls for node in ast.walk(call) if isinstance(node, ast.Constant)]
    messages = [text for text in texts if isinstance(text, str) and re.search("--[a-z]|`corpusdb", text)]
    assert len(messages) > 100
    assert [text for text in messages if re.search("--[a-z]|`corpusdb", for_page(text, {}))] == []


@pytest.mark.parametrize(
    ("form", "message", "reworded"),
    [
        (
            ACTIONS["label"],
            "Lines kept: 3. To change it, add --all.",
            "Lines kept: 3. To change it, add “Replace my other labels”.",
        ),
        (ACTIONS["tag"], "Lines kept: 3. To change it, add --all.", "Lines kept: 3."),
        (ACTIONS["ingest"], "Skipped: a.txt. --replace reads it anew.", "Skipped: a.txt. “Replace” reads it anew."),
        (VIEWS["/kwic"], "Ingest VRT, or use --parse.", "Ingest VRT, or use “Annotate”, under Corpora."),
        (VIEWS["/collocates"], "--stop-words none lists them.", "“Stop words: keep them” lists them."),
        (VIEWS["/change"], "--where and --reference-where overlap.", "“Later” and “Earlier” overlap."),
        (
            VIEWS["/kwic"],
            "No hits of the phrase wait --what in 9 tokens.",
            "No hits of the phrase wait --what in 9 tokens.",
        ),
        (ACTIONS["ingest"], "/tmp/x/corpusdb-job-a_1/a.csv, line 2: bad.", "a.csv, line 2: bad."),
    ],
)
def test_a_message_is_reworded_for_its_form(form, message, reworded):
    assert for_page(message, form.fields) == reworded
