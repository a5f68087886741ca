"""Time a process, and take the peak memory of it and its children."""

import json
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float
    cpu_seconds: float = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.seconds + other.seconds, max(self.gigabytes, other.gigabytes), self.cpu_seconds + other.cpu_seconds
        )


def measure(*command: object) -> tuple[Cost, str]:
    """The cost of the whole process, and what it printed."""
    with tempfile.TemporaryFile("w+") as output, ThreadPoolExecutor(1) as pool:
        started, cpu_before, has_ended = time.perf_counter(), _childrens_cpu_seconds(), threading.Event()
        process = subprocess.Popen(list(map(str, command)), stdout=output)
        peak = pool.submit(_peak_bytes, psutil.Process(process.pid), has_ended)
        try:
            code = process.wait()
        finally:
            seconds = time.perf_counter() - started
            has_ended.set()
        if code:
            raise subprocess.CalledProcessError(code, command)
        cost = Cost(seconds, peak.result() / 1e9, _childrens_cpu_seconds() - cpu_before)
        output.seek(0)
        return cost, output.read()


def _childrens_cpu_seconds() -> float:
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system


def _peak_bytes(process: psutil.Process, has_ended: threading.Event) -> int:
    peak = 0
    while not has_ended.wait(0.05):
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
    return peak


def corpusdb_cost(command: str, database: Path, *arguments: object) -> Cost:
    return measure(sys.executable, "-m", "corpusdb", command, database, *arguments)[0]


def peer_cost(*command: object) -> tuple[Cost, str]:
    """A peer times its own work, so its start and its reading of the input are left out. Also gives its version."""
    cost, printed = measure(*command)
    report = json.loads(printed.splitlines()[-1])
    return Cost(report["seconds"], cost.gigabytes), report["version"]
