import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pyarrow as pa

from corpusdb import Table

DATABASE = Path(__file__).parents[1] / "fixtures" / "format-2"


def test_a_narrow_encoding_and_values_that_python_cannot_hold_lose_nothing(cli):
    values = {"word": "łódź 🦉", "time": "2020-01-01 00:00:00.000000001", "day": "12000-01-01"}
    query = "SELECT '{word}' AS word, '{time}'::TIMESTAMP_NS AS time, '{day}'::DATE AS day".format(**values)
    done = cli("sql", DATABASE, query, "--format", "json", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (json.loads(done.stdout), done.stderr) == ([values], "")


def test_escape_codes_do_not_reach_a_terminal():
    screen, terminal = pty.openpty()
    query = "SELECT 'a' || chr(27) || '[2J' || chr(155) || '2Jz' AS word"
    command = [sys.executable, "-m", "corpusdb", "sql", DATABASE, query, "--format", "csv"]
    subprocess.run(command, stdout=terminal, check=True)
    shown = os.read(screen, 1000).decode()
    assert "2Jz" in shown
    assert not {"\x1b", "\x9b"} & set(shown)


def test_half_floats_are_shown():
    assert "1.50" in Table(pa.table({"m": pa.array([1.5]).cast(pa.float16())})).render()
