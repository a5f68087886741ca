"""Time searches: as whole commands, in an open database beside polars-corpus and conc, and at ten times the size.

With --against, another checkout of corpusdb takes turns with this one, each on a database that its own code has built.
What it builds stays in --work, so that a second run only measures.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import duckdb
from measuring import Cost, measure

import corpusdb

RUNNER = Path(__file__).parent / "peers" / "run_search.py"
COPIES = 10
PROCESSES = 3  # of each version, for the queries in an open database
COMMANDS = [
    ["kwic", '[word=".*"]', "--limit", "5"],
    ["kwic", "the", "--sort", "right", "--limit", "20"],
    ["kwic", '"the" []{0,20} "of"', "--limit", "20"],
    ["collocates", "the", "--limit", "20"],
    ["collocates", "the", "--format", "csv"],
    ["frequencies", "--limit", "20"],
    ["frequencies", "--format", "csv"],
    ["sql", "SELECT * FROM tokens", "--limit", "2"],
]
FIXED_HITS = ["all lines of the word", "a sorted page of the word", "collocates of the word"]
TEXTS = "SELECT string_agg({}, '{}' ORDER BY position) AS text FROM tokens GROUP BY document ORDER BY document"


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def heading(*cells: str) -> None:
    print(f"\n| {' | '.join(cells)} |\n|---{'|---:' * (len(cells) - 1)}|")


@dataclass(frozen=True)
class Version:
    """A checkout of corpusdb, and the folder that holds its databases."""

    checkout: Path
    work: Path

    @property
    def python(self) -> list[object]:
        return ["env", f"PYTHONPATH={self.checkout.absolute()}", sys.executable, "-P"]

    def run(self, database: Path, command: str, *words: object) -> Cost:
        if "--output" in words:  # a command does not write over a file
            Path(str(words[-1])).unlink(missing_ok=True)
        return measure(*self.python, "-m", "corpusdb", command, database, *words)[0]


def time_command(database: Path, words: list[str], options: argparse.Namespace) -> tuple[float, float, int]:
    """The median seconds, the mean seconds of CPU, and the peak MB."""
    before = sum(os.times()[2:4])
    costs = [options.ours.run(database, *words) for _ in range(options.runs)]
    seconds, gigabytes = statistics.median(cost.seconds for cost in costs), max(cost.gigabytes for cost in costs)
    return seconds, (sum(os.times()[2:4]) - before) / options.runs, round(1000 * gigabytes)


def time_open(python: list[object], tool: str, path: Path, options: argparse.Namespace, *only: str) -> dict:
    cost, printed = measure(*python, RUNNER, tool, path, options.word, options.runs * (3 if only else 1), *only)
    return json.loads(printed.splitlines()[-1]) | {"megabytes": round(1000 * cost.gigabytes)}


def export(database: Path, query: str, path: Path) -> None:
    if not path.exists():
        with duckdb.connect(config={"memory_limit": "6GB"}) as connection:
            connection.execute(corpusdb.connect(database).init_sql())
            connection.execute(f"COPY ({query}) TO $path", {"path": str(path)})


def commands(database: Path, options: argparse.Namespace) -> None:
    heading("Command", "Seconds", "CPU seconds", "Peak MB")
    for words in COMMANDS:
        row(f"`{' '.join(words)}`", *time_command(database, words, options))


def senses(database: Path, options: argparse.Namespace) -> None:
    """The commands that first need a space, or saved senses."""
    heading("Command", "Seconds", "CPU seconds", "Peak MB")
    options.ours.run(database, "senses", options.word)
    for words in sense_commands(options):
        options.ours.run(database, *words)
        row(f"`{' '.join(words)}`", *time_command(database, words, options))


def sense_commands(options: argparse.Namespace) -> list[list[str]]:
    report = str(options.work / "report.html")
    return [["neighbours", options.word, "--limit", "20"], ["report", options.word, "--output", report]]


def prepare(database: Path, options: argparse.Namespace) -> None:
    """Give the peers the same tokens."""
    tokens = "SELECT form AS token, word, document AS file_id FROM tokens ORDER BY position"
    export(database, tokens, options.work / "tokens.parquet")
    if "conc" in options.peers and not (options.work / "peer.corpus" / "corpus.json").exists():
        export(database, TEXTS.format("regexp_replace(form, '\\s', '', 'g')", " "), options.work / "texts.csv")
        measure(options.python, RUNNER, "build-conc", options.work)


def peers(database: Path, options: argparse.Namespace) -> None:
    ours = time_open(options.ours.python, "corpusdb", database, options)
    theirs = {tool: time_open([options.python], tool, options.work, options) for tool in options.peers}
    disagreements = []
    names = [f"{tool} {report['version']}" for tool, report in theirs.items()]
    heading("Query", "Checked", "corpusdb: seconds (CPU)", *(f"{name}: times as long (by CPU)" for name in names))
    for name, own in ours["queries"].items():
        cells = []
        for tool, report in theirs.items():
            other = report["queries"].get(name)
            if other and other["check"] not in (None, own["check"]):
                disagreements.append(f"{tool} gives {other['check']} for {name}, and corpusdb {own['check']}.")
            cells.append(f"{other['wall'] / own['wall']:.1f} ({other['cpu'] / own['cpu']:.1f})" if other else "")
        row(name, f"{own['check']:,}", f"{own['wall']:.3f} ({own['cpu']:.3f})", *cells)
    row("seconds to load", "", *(report["load"] for report in (ours, *theirs.values())))
    row("peak MB", "", *(report["megabytes"] for report in (ours, *theirs.values())))
    if disagreements:
        sys.exit("\n".join(disagreements))


def enlarge(database: Path, options: argparse.Namespace) -> None:
    """Ten copies of the corpus. Each document keeps the word in one copy only, so its hits are spread over all ten."""
    export(database, TEXTS.format("form || space_after", ""), texts := options.work / "texts.parquet")
    for version in options.versions:
        for copy in range(COPIES):
            if (done := version.work / f"copy-{copy}.done").exists():
                continue
            without = f"regexp_replace(text, '(?i)\\b({options.word})\\b', '\\1x', 'g')"
            # The copy's number ends each text, as ingest skips a text that it already has.
            text = f"if(file_row_number % {COPIES} = {copy}, text, {without}) || ' {copy}'"
            query = f"SELECT {text} AS text FROM read_parquet($path, file_row_number = true)"
            duckdb.sql(query, params={"path": str(texts)}).write_parquet(str(file := done.with_suffix(".parquet")))
            version.run(version.work / "large", "ingest", file)
            file.unlink()
            done.touch()


def scaling(database: Path, options: argparse.Namespace) -> None:
    sizes = database, options.work / "large"
    heading("Query", "Hits", "Seconds (CPU)", f"At {COPIES} times the size", "Ratio (by CPU)")
    small, large = (time_open(options.ours.python, "corpusdb", path, options, *FIXED_HITS) for path in sizes)
    for name in FIXED_HITS:
        one, ten = small["queries"][name], large["queries"][name]
        times = [f"{each['wall']:.3f} ({each['cpu']:.3f})" for each in (one, ten)]
        ratios = f"{ten['wall'] / one['wall']:.1f} ({ten['cpu'] / one['cpu']:.1f})"
        row(name, f"{one['check']:,}; {ten['check']:,}", *times, ratios)
    row("peak MB", "", small["megabytes"], large["megabytes"], large["megabytes"] / small["megabytes"])
    for words in (["kwic", options.word], ["collocates", options.word]):
        one, ten = (time_command(path, words, options) for path in sizes)
        row(f"`{' '.join(words)}` as a command", "", one[0], ten[0], ten[0] / one[0])
        row("its peak MB", "", one[2], ten[2], ten[2] / one[2])


def beside(database: Path, options: argparse.Namespace) -> None:
    """Every command and query of both versions, on new databases, so that first calls are timed too."""
    with tempfile.TemporaryDirectory(dir=options.work) as folder:
        databases = {version: Path(folder) / str(number) for number, version in enumerate(options.versions)}
        for version, path in databases.items():
            version.run(path, "ingest", options.corpus)
        take_turns(databases, [*COMMANDS, ["senses", options.word], *sense_commands(options)], options)


def beside_large(database: Path, options: argparse.Namespace) -> None:
    """The same at ten times the size, for what `scaling` times."""
    databases = {version: version.work / "large" for version in options.versions}
    take_turns(databases, [["kwic", options.word], ["collocates", options.word]], options, *FIXED_HITS)


def take_turns(databases: dict[Version, Path], lines: list[list[str]], options: argparse.Namespace, *only: str) -> None:
    heading("Command", "Seconds", "Other's", "Ratio", "First call", "Other's", "Ratio")
    for words in lines:
        turns = [[each.run(databases[each], *words).seconds for each in databases] for _ in range(1 + options.runs)]
        first, *later = turns
        ours, other = map(statistics.median, zip(*later, strict=True))
        row(f"`{' '.join(words)}`", ours, other, ours / other, *first, first[0] / first[1])

    heading("Query in an open database", "Seconds", "Other's", "Ratio", "By CPU", "Checked")
    timings = defaultdict(list)
    for _ in range(PROCESSES):
        for version, database in databases.items():
            for name, timing in time_open(version.python, "corpusdb", database, options, *only)["queries"].items():
                timings[name].append(timing)
    for name, turns in timings.items():
        wall, cpu = ([statistics.median(t[key] for t in turns[at::2]) for at in (0, 1)] for key in ("wall", "cpu"))
        checks = " against ".join(dict.fromkeys(f"{turn['check']:,}" for turn in turns))
        row(name, *wall, wall[0] / wall[1], cpu[0] / cpu[1], checks)


PARTS = {part.__name__: part for part in (commands, prepare, peers, enlarge, scaling, senses, beside, beside_large)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="English text to ingest")
    parser.add_argument("--work", type=Path, default=Path("build/bench-search"))
    parser.add_argument("--against", type=Path, help="a checkout of another version, for beside and beside_large")
    parser.add_argument("--python", default=".venv-search/bin/python", help="a Python that has the peers")
    parser.add_argument("--peers", nargs="*", default=["polars-corpus", "conc"])
    parser.add_argument("--parts", nargs="+", choices=PARTS)
    parser.add_argument("--word", default="bank", help="a word with about 5,000 hits")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    parts = arguments.parts or [part for part in PARTS if arguments.against or "beside" not in part]
    if not arguments.against and any("beside" in part for part in parts):
        parser.error("beside and beside_large need --against")
    arguments.ours = Version(Path(__file__).parents[1], arguments.work)
    arguments.versions = [arguments.ours]
    if arguments.against:
        arguments.versions.append(Version(arguments.against, arguments.work / "other"))
    for version in arguments.versions:
        version.work.mkdir(parents=True, exist_ok=True)
    if parts != ["beside"] and not (arguments.work / "db").exists():
        arguments.ours.run(arguments.work / "db", "ingest", arguments.corpus)
    for part in parts:
        PARTS[part](arguments.work / "db", arguments)
