"""Time the workbench's pages, a correction and retagging. It writes to the database, so give it a copy.

python benchmarks/workbench.py DB WORD
"""

import re
import statistics
import sys
import threading
import time
from collections import defaultdict
from html import unescape

import httpx

import corpusdb
from corpusdb.web.server import Server

SEARCHED = ["river", "church", "music", "the", "new york", "fun*", '"the" []{0,2} "bank"']


def seconds(client: httpx.Client, path: str, data: dict | None = None, **options: object) -> tuple[float, float]:
    """The time and the CPU time from the request to the finished page."""
    start, cpu = time.perf_counter(), time.process_time()
    answer = client.post(path, data=data) if data else client.get(path, params=options)
    while answer.status_code == 202:
        answer = client.get(unescape(re.search(r'data-poll="(.*?)"', answer.text)[1]))
    answer.raise_for_status()
    return time.perf_counter() - start, time.process_time() - cpu


def measure(client: httpx.Client, db: corpusdb.Database, word: str) -> dict[str, list[tuple[float, float]]]:
    times = defaultdict(list)
    seconds(client, "/kwic", target="house")  # loads the libraries
    for name, options in [("first page", {}), ("next page", {"page": 2}), ("in a subcorpus", {"where": "name < 'M'"})]:
        times[f"Concordance, {name}"] = [seconds(client, "/kwic", target=target, **options) for target in SEARCHED]
    for line in db.review(word, limit=3):
        moved = {"target": word, "position": line["position"], "sense": line["sense"]}
        times["Save a correction"].append(seconds(client, "/do/move", moved))
        times["Retag"].append(seconds(client, "/do/tag", {"target": word}))
        times["Lines to check, first page"].append(seconds(client, "/correct", target=word))
        times["Lines to check, next page"].append(seconds(client, "/correct", target=word, page=2))
    return times


def main(path: str, word: str) -> None:
    db = corpusdb.connect(path)
    db.senses(word)
    server = Server(corpusdb.connect(path, confined=True), port=0)
    threading.Thread(target=server.run).start()
    try:
        client = httpx.Client(base_url=server.address.partition("?")[0], trust_env=False, timeout=600)
        client.get(server.address)
        times = measure(client, db, word)
    finally:
        server.should_exit = True
    print("| | Median, ms | Slowest, ms | Median CPU, ms | Most CPU, ms |\n|---|---:|---:|---:|---:|")
    for name, pairs in times.items():
        figures = [summary(each) for each in zip(*pairs, strict=True) for summary in (statistics.median, max)]
        print(f"| {name} | {' | '.join(f'{1000 * each:,.0f}' for each in figures)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
