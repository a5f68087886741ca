"""Time the workbench's pages, a correction and retagging. It writes to the database, so give it a copy.

It needs chromium and chromedriver.

python benchmarks/workbench.py DB WORD
"""

import re
import shutil
import statistics
import sys
import threading
import time
from collections import defaultdict
from html import unescape

import httpx
from selenium import webdriver

import corpusdb
from corpusdb.web.server import Server

SEARCHED = ["river", "church", "music", "the", "new york", "fun*", '"the" []{0,2} "bank"']
# Presses 1 on a line, and gives the milliseconds until the frame that shows it as corrected has been drawn.
_CORRECT = """
const [done, line, start] = [arguments[0], one("tr[data-position]:not(.mine)"), performance.now()];
line.dispatchEvent(new KeyboardEvent("keydown", { key: "1", bubbles: true }));
requestAnimationFrame(() => setTimeout(() => done(line.matches(".mine") ? performance.now() - start : null)));
"""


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


def showing(address: str, word: str) -> list[float]:
    """The milliseconds in which a browser shows each of five corrections."""
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    for flag in ("--headless", "--no-sandbox", "--no-proxy-server", "--disable-background-networking"):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        browser.get(address.replace("/?", f"/correct?target={word}&"))
        browser.implicitly_wait(60)
        browser.find_element("css selector", "tr[data-position]")
        return [browser.execute_async_script(_CORRECT) for _ in range(5)]


def main(path: str, word: str) -> None:
    db = corpusdb.connect(path)
    db.senses(word)
    server = Server(corpusdb.connect(path, confined=True), port=0)
    threading.Thread(target=server.run).start()
    try:
        client = httpx.Client(base_url=server.address.partition("?")[0], trust_env=False, timeout=600)
        client.get(server.address)
        times, shown = measure(client, db, word), showing(server.address, word)
    finally:
        server.should_exit = True
    print("| | Median, ms | Slowest, ms | Median CPU, ms | Most CPU, ms |\n|---|---:|---:|---:|---:|")
    for name, pairs in times.items():
        figures = [summary(each) for each in zip(*pairs, strict=True) for summary in (statistics.median, max)]
        print(f"| {name} | {' | '.join(f'{1000 * each:,.0f}' for each in figures)} |")
    print(f"\nA correction shows in {statistics.median(shown):.0f} ms, and at most {max(shown):.0f}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
