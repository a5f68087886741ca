"""The Python API: one short method for each command, grouped into a module for each kind of work.

The packages that they call are loaded on first use, so that a quick command does not wait for scipy.
"""

from pathlib import Path

from corpusdb.api.audit import Auditing
from corpusdb.api.colleagues import Colleagues
from corpusdb.api.comparison import Comparison
from corpusdb.api.dictionaries import Dictionaries
from corpusdb.api.docstrings import document
from corpusdb.api.entries import Entries
from corpusdb.api.experiments import Experiments
from corpusdb.api.headwords import Headwords
from corpusdb.api.ingest import Ingest
from corpusdb.api.papers import Papers
from corpusdb.api.phrases import Phrases
from corpusdb.api.queries import Queries
from corpusdb.api.reports import Reports
from corpusdb.api.search import Search
from corpusdb.api.senses import Senses
from corpusdb.api.sketches import Sketches
from corpusdb.api.spaces import Spaces
from corpusdb.api.storage import Storage
from corpusdb.api.subcorpora import Subcorpora
from corpusdb.api.substitution import Substitution
from corpusdb.api.vectors import Vectors
from corpusdb.api.workbench import Serving
from corpusdb.options import COMMANDS

for each in COMMANDS.values():
    document(each)


class Database(
    Ingest,
    Subcorpora,
    Search,
    Sketches,
    Phrases,
    Queries,
    Senses,
    Colleagues,
    Entries,
    Headwords,
    Dictionaries,
    Auditing,
    Reports,
    Comparison,
    Spaces,
    Vectors,
    Substitution,
    Experiments,
    Papers,
    Storage,
    Serving,
):
    """A corpus database, with a method for each command. Get one from `connect`.

    Each call sees the latest state, threads can share it, and it needs no closing.
    """


def connect(path: str | Path, *, memory: str = "2GB", show_sql: bool = False, confined: bool = False) -> Database:
    """Open the database in the folder `path`. If there is none, the first `ingest` creates it.

    memory:   what DuckDB may hold before it spills to disk.
    show_sql: print each step's SQL and time to stderr.
    confined: for running other people's SQL. It can then reach no file outside the database, and can only read.
    """
    return Database(path, memory=memory, show_sql=show_sql, confined=confined)
