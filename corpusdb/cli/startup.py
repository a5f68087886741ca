"""Most of a quick command's time goes into importing libraries. These two functions shorten that."""

import atexit
import gc
import os
import sys
from contextlib import suppress

from corpusdb.table import Table


def skip_needless_work() -> None:
    """Cut idle threads' spinning and garbage collection, which take a seventh of a quick command's time."""
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # numpy's idle threads sleep at once
    gc.set_threshold(100_000)  # imports make many objects, and next to no garbage
    atexit.register(gc.freeze)  # the process's memory is about to be freed anyway


def keep_pandas_unloaded() -> None:
    """Stop Arrow from importing pandas, which no command uses and which takes a quarter of a quick command's time.

    Arrow imports pandas the first time it converts a Python value, only to see if that is a Series. It never looks
    again, so let the first time be while pandas is marked as missing.
    """
    if "pandas" not in sys.modules:
        sys.modules["pandas"] = None  # type: ignore[assignment]
        with suppress(AttributeError):  # Arrow's Python code checks for pandas, and fails on the None
            Table([{"number": 0}])
        Table([{"number": 0}])  # Arrow's C++ code checks separately
        del sys.modules["pandas"]
