import subprocess
import sys
from pathlib import Path


def test_a_few_random_kills_lose_nothing():
    script = Path(__file__).parents[2] / "benchmarks" / "kills.py"
    done = subprocess.run(
        [sys.executable, script, "--kills", "6", "--only", "redo", "migration-2"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
