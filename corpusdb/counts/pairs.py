"""Count a window space: rank the features, make each shard's pairs, and sum them by range of rows."""

import hashlib
import shutil
import uuid
from dataclasses import asdict, dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from corpusdb.counts.tasks import Plan, make_pairs, release_sql, sum_part
from corpusdb.counts.window import Window, require_unit
from corpusdb.errors import CorpusdbError
from corpusdb.languages import StopWords, load_stop_words
from corpusdb.progress import log
from corpusdb.store.directory import Transaction
from corpusdb.store.entries import Entry
from corpusdb.store.folder import RESUME, SCRATCH
from corpusdb.store.manifest import check_name
from corpusdb.store.scope import Scope
from corpusdb.threads import cores, map_ahead
from corpusdb.workers import executor, run_all

DEFAULT_FEATURES = 20_000
MAX_FEATURES = 2_000_000
MAX_PARTS = 64
TOKENS_PER_PART = 2_000_000
MEMORY_PER_THREAD = 250_000_000


@dataclass(frozen=True)
class WindowSettings:
    """A space of the `rows` most frequent words by the `features` most frequent, stop words aside.

    stop_words: None for the list of the corpus's language.
    """

    window: Window
    rows: int
    features: int
    stop_words: StopWords = None
    where: str | None = None

    def __post_init__(self) -> None:
        if not 1 <= min(self.rows, self.features) <= max(self.rows, self.features) <= MAX_FEATURES:
            raise CorpusdbError(f"--features and --rows must be from 1 to {MAX_FEATURES:,}.")

    def as_json(self) -> dict[str, Any]:
        fields = asdict(self)
        return fields.pop("window") | fields

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "WindowSettings":
        """The inverse of `as_json`. A missing field takes its default, and the rows default to the features."""
        window = Window(**{name: fields[name] for name in Window().values if name in fields})
        features = fields.get("features", DEFAULT_FEATURES)
        return cls(window, fields.get("rows", features), features, fields.get("stop_words"), fields.get("where"))


def count_windows(
    transaction: Transaction, name: str, corpus: str | None, settings: WindowSettings, cluster: str | None = None
) -> None:
    """Save the space `name`, in place of any of that name."""
    check_name(name, "space")
    scope = Scope(transaction, corpus, settings.where)
    settings = replace(settings, stop_words=load_stop_words(settings.stop_words, scope.language))
    _make_candidates(scope, settings)
    scope.make("counts/ranked", size=max(settings.rows, settings.features))
    _count(transaction, scope, name, settings, None, cluster)


def update_windows(transaction: Transaction, name: str, cluster: str | None = None) -> None:
    """Add to a space the texts that were appended to its corpus. The corpus must not have changed in any other way."""
    earlier = transaction.manifest.spaces[name]
    settings = WindowSettings.from_json(earlier.info["settings"])
    scope = Scope(transaction, earlier.info["corpus"], settings.where)
    _make_candidates(scope, settings)
    scope.make("counts/update/ranked", space=name)
    _count(transaction, scope, name, settings, earlier, cluster)


def _make_candidates(scope: Scope, settings: WindowSettings) -> None:
    require_unit(scope, settings.window.unit)
    scope.make("counts/candidates", unit=settings.window.unit, stop_words=settings.stop_words)


def _count(
    transaction: Transaction,
    scope: Scope,
    name: str,
    settings: WindowSettings,
    earlier: Entry | None,
    cluster: str | None,
) -> None:
    """Count the words of the scope's table `ranked`, in the text that the `earlier` space has not seen."""
    shards = _shards_after(scope, earlier.info["tokens"] if earlier else 0)
    threads = 1 if cluster else max(1, min(cores(), transaction.options.memory // MEMORY_PER_THREAD))
    plan = _plan(scope, name, settings, earlier)
    files = {
        table: [transaction.save_query(table, f"counts/{table}", scope, **plan.values)] for table in ("rows", "columns")
    }
    scope.execute("DROP TABLE candidates; DROP TABLE ranked")

    unpaired = [shard for shard in shards if not plan.pairs_of(shard).is_dir()]
    if len(unpaired) < len(shards):
        log.info("Resuming: %d of %d shards were finished before.", len(shards) - len(unpaired), len(shards))
    with executor(threads, cluster, plan.scratch, release_sql) as pool:
        run_all(pool, "Pairing", make_pairs, [(plan, shard) for shard in unpaired])
        pair_files = [file for shard in shards for file in plan.pairs_of(shard).iterdir()]
        written = run_all(pool, "Summing", sum_part, [(plan, pair_files, part) for part in range(len(plan.edges) - 1)])

    cells = (path.rename(transaction.new_path("cells")) for path in written if path)
    files["cells"] = list(map_ahead(transaction.register_file, cells, cores()))
    shape = {"words": plan.rows, "features": plan.features, "is_triangle": plan.is_triangle}
    info: Any = {"kind": "window", **scope.manifest.corpus_state(scope.corpus), **shape, "settings": settings.as_json()}
    transaction.manifest.spaces[name] = Entry(info, files)
    shutil.rmtree(plan.folder)


def _shards_after(scope: Scope, counted: int) -> list[Path]:
    """The files that hold the corpus's tokens, apart from its first `counted`."""
    shards = scope.paths(scope.manifest.corpora[scope.corpus], "tokens")
    ends = accumulate(pq.read_metadata(shard).num_rows for shard in shards)
    return [shard for shard, end in zip(shards, ends, strict=True) if end > counted]


def _plan(scope: Scope, name: str, settings: WindowSettings, earlier: Entry | None) -> Plan:
    """Cut the rows into parts, and write the files that the tasks read."""
    ((labels, labels_digest),) = scope.rows("counts/labels")
    if not labels:
        raise CorpusdbError("There is nothing to count: no word is left. Check --where and --stop-words.")
    state = scope.manifest.corpus_state(scope.corpus)
    rows, features = min(settings.rows, labels), min(settings.features, labels)
    is_triangle = rows == features and settings.window.left == settings.window.right
    parts = min(MAX_PARTS, 1 + state["tokens"] // TOKENS_PER_PART)
    edges = [*(first for (first,) in scope.rows("counts/parts", parts=parts, rows=rows, is_triangle=is_triangle)), rows]
    first_position = scope.rows("counts/update/first_position", counted=earlier.info["tokens"])[0][0] if earlier else 0

    # An interrupted count resumes only if all that its pairs depend on is the same.
    inputs = scope.manifest.corpora[scope.corpus].files, settings.as_json(), labels_digest, edges, first_position
    root = scope.root.absolute()
    folder = root / RESUME / f"{state['corpus_id']}-{_digest(name)}-{_digest(inputs)}"
    for other_attempt in set(folder.parent.glob(f"*-{_digest(name)}-*")) - {folder}:
        shutil.rmtree(other_attempt)
    folder.mkdir(parents=True, exist_ok=True)
    scratch = root / SCRATCH / uuid.uuid4().hex
    scratch.mkdir()

    earlier_cells = scope.paths(earlier, "cells") if earlier else []
    is_subcorpus = settings.where is not None
    plan = Plan(
        settings.window,
        features,
        edges,
        is_triangle,
        is_subcorpus,
        first_position,
        earlier_cells,
        folder,
        scratch,
        scope.options,
    )
    scope.execute(f"CREATE TEMP TYPE key_type AS {'INTEGER' if rows << plan.row_shift < 2**31 else 'BIGINT'}")
    scope.copy("counts/coding", plan.coding, **plan.values)
    if is_subcorpus:
        scope.copy("counts/chosen_sentences", plan.sentences)
    return plan


def _digest(facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
