"""Let users' SQL find any target, as `kwic` does."""

from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
from duckdb.func import PythonUDFType

from corpusdb import search
from corpusdb.store.manifest import Manifest
from corpusdb.store.queries import AnalystSession
from corpusdb.store.session import Session
from corpusdb.store.sql import SqlOptions


class SearchingSession(AnalystSession):
    """A session whose macro `occurrences` also takes phrases, wildcards, regular expressions and CQL."""

    def refresh(self) -> None:
        super().refresh()
        finder = _finder(self.root, self.manifest, self.options)
        matches = duckdb.sqltype("STRUCT(position BIGINT, length INTEGER)[]")
        self.connection.create_function("search_corpus", finder, [str, str], matches, type=PythonUDFType.ARROW)
        self.connection.execute("CREATE OR REPLACE MACRO searched(target, corpus) AS search_corpus(target, corpus)")


def _finder(root: Path, manifest: Manifest, options: SqlOptions) -> Any:
    """Make the function behind SQL's `search_corpus`, which returns the matches for each (target, corpus) pair."""
    # The DuckDB that calls the function is busy with the user's query, so the search has one of its own.
    session = cache(lambda: Session(root, manifest, options))

    def find(targets: pa.ChunkedArray, corpora: pa.ChunkedArray) -> pa.Array:
        found = [
            search.Spans.joined(list(search.Occurrences(session(), target, corpus=corpus).batches()))
            for target, corpus in zip(targets.to_pylist(), corpora.to_pylist(), strict=True)
        ]
        matches = search.Spans.joined(found).to_arrow().to_struct_array().combine_chunks()
        return pa.ListArray.from_arrays([0, *accumulate(map(len, found))], matches)

    return find
