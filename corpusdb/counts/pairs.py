"""Count a window space: rank the features, make each shard's pairs, and sum them by range of rows."""

import shutil
import uuid
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from corpusdb.counts.tasks import CODING, SENTENCES, Plan, make_pairs, new_duckdb, sum_part
from corpusdb.counts.window import Window, require_unit
from corpusdb.errors import CorpusdbError
from corpusdb.hashing import digest
from corpusdb.languages import StopWords, load_stop_words
from corpusdb.progress import log
from corpusdb.store.entries import Entry
from corpusdb.store.folder import RESUME, SCRATCH
from corpusdb.store.manifest import check_name
from corpusdb.store.scope import Scope
from corpusdb.store.transaction import Transaction
from corpusdb.threads import cores, map_ahead
from corpusdb.workers import executor, run_all

DEFAULT_FEATURES = 20_000
MAX_FEATURES = 2_000_000
MAX_PARTS = 64
TOKENS_PER_PART = 2_000_000
MEMORY_PER_THREAD = 250_000_000


@dataclass(frozen=True)
class WindowSettings:
    """Settings for a window space: the `rows` commonest words by the `features` commonest, without stop words.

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
    transaction: Transaction,
    name: str,
    corpus: str | None,
    settings: WindowSettings,
    cluster: str | None = None,
    earlier: Entry | None = None,
) -> None:
    """Count a corpus and save it as the space `name`, replacing any space of that name.

    earlier: the space to update. Only the texts appended since are counted, so nothing else may have changed.
    """
    check_name(name, "space")
    scope = Scope(transaction, corpus, settings.where)
    require_unit(scope, settings.window.unit)
    settings = replace(settings, stop_words=load_stop_words(settings.stop_words, scope.language))
    scope.make("counts/candidates", unit=settings.window.unit, stop_words=settings.stop_words)
    if earlier:
        scope.make("counts/update/ranked", space=name)
    else:
        scope.make("counts/ranked", size=max(settings.rows, settings.features), min_frequency=1)

    shards = _shards_after(scope, earlier.info["tokens"] if earlier else 0)
    threads = 1 if cluster else max(1, min(cores(), transaction.options.memory // MEMORY_PER_THREAD))
    plan = _plan(scope, name, settings, earlier, is_local=cluster is None)
    files = {
        table: [transaction.save_query(table, f"counts/{table}", scope, **plan.values)] for table in ("rows", "columns")
    }
    scope.execute("DROP TABLE candidates; DROP TABLE ranked")

    unpaired = [shard for shard in shards if not plan.pairs_of(shard).is_dir()]
    if len(unpaired) < len(shards):
        log.info("Resuming: %d of %d shards were finished before.", len(shards) - len(unpaired), len(shards))
    with plan.duckdb or nullcontext(), executor(threads, cluster, plan.scratch) as pool:
        run_all(pool, "Pairing", make_pairs, [(plan, shard) for shard in unpaired])
        pair_files = [file for shard in shards for file in plan.pairs_of(shard).iterdir()]
        written = run_all(pool, "Summing", sum_part, [(plan, pair_files, part) for part in range(len(plan.edges) - 1)])

    cells = (path.rename(transaction.new_path("cells")) for path in written if path)
    files["cells"] = list(map_ahead(transaction.register_file, cells, cores()))
    shape = {"words": plan.edges[-1], "features": plan.features, "is_triangle": plan.is_triangle}
    info: Any = {"kind": "window", **scope.manifest.corpus_state(scope.corpus), **shape, "settings": settings.as_json()}
    transaction.manifest.spaces[name] = Entry(info, files)
    shutil.rmtree(plan.folder)


def _shards_after(scope: Scope, counted: int) -> list[Path]:
    """The shards that hold tokens beyond the first `counted` tokens of the corpus."""
    shards = scope.paths(scope.manifest.corpora[scope.corpus], "tokens")
    ends = accumulate(pq.read_metadata(shard).num_rows for shard in shards)
    return [shard for shard, end in zip(shards, ends, strict=True) if end > counted]


def _plan(scope: Scope, name: str, settings: WindowSettings, earlier: Entry | None, is_local: bool) -> Plan:
    """Plan a count: divide the space's rows into parts, and write the files that the tasks read."""
    words = len(scope.connection.table("ranked"))
    if not words:
        raise CorpusdbError("There is nothing to count: no word is left. Check --where and --stop-words.")
    corpus = scope.manifest.corpora[scope.corpus]
    rows, features = min(settings.rows, words), min(settings.features, words)
    is_triangle = rows == features and settings.window.left == settings.window.right
    parts = min(MAX_PARTS, 1 + corpus.info["tokens"] // TOKENS_PER_PART)
    edges = [*(first for (first,) in scope.rows("counts/parts", parts=parts, rows=rows, is_triangle=is_triangle)), rows]
    first_position = scope.rows("counts/update/first_position", counted=earlier.info["tokens"])[0][0] if earlier else 0

    # An interrupted count resumes only if all of these inputs are unchanged.
    inputs = corpus.files, settings, earlier and earlier.files, edges
    root = scope.root.absolute()
    folder = root / RESUME / f"{corpus.info['id']}-{digest(repr(name))}-{digest(repr(inputs))}"
    for other_attempt in set(folder.parent.glob(f"*-{digest(repr(name))}-*")) - {folder}:
        shutil.rmtree(other_attempt)
    folder.mkdir(parents=True, exist_ok=True)
    scratch = root / SCRATCH / uuid.uuid4().hex
    scratch.mkdir()

    plan = Plan(
        window=settings.window,
        features=features,
        edges=edges,
        is_triangle=is_triangle,
        is_subcorpus=settings.where is not None,
        first_position=first_position,
        earlier_cells=scope.paths(earlier, "cells") if earlier else [],
        folder=folder,
        scratch=scratch,
        options=scope.options,
        duckdb=new_duckdb(scope.options, scratch) if is_local else None,
    )
    scope.execute(f"CREATE TEMP TYPE key_type AS {'INTEGER' if rows << plan.row_shift < 2**31 else 'BIGINT'}")
    scope.copy("counts/coding", scratch / CODING, **plan.values)
    if plan.is_subcorpus:
        scope.execute("COPY (SELECT sentence FROM scope_sentences) TO $file", {"file": str(scratch / SENTENCES)})
    return plan
