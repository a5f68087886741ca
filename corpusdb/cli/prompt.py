"""The SQL prompt."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from corpusdb import CorpusdbError, Database, store
from corpusdb.cli.output import no_more_than_shown, show
from corpusdb.progress import log


def run_prompt(database: Database, format: str, limit: int | None = None) -> None:
    """Read SQL statements and print their results. An error ends a piped script, but not a session in a terminal."""
    is_terminal = sys.stdin.isatty()
    if is_terminal:
        with suppress(ImportError):
            import readline  # noqa: F401  (gives input() editing and history)
        log.info("End a statement with ; and leave with Ctrl-D. Try SHOW TABLES; or DESCRIBE tokens;")
    with database.sql_session() as run:
        for statement in _statements(is_terminal):
            try:
                show(no_more_than_shown(partial(run, statement), format, limit), format)
            except (CorpusdbError, KeyboardInterrupt) as error:
                if not is_terminal:
                    raise
                log.error("%s", str(error) or "Interrupted.")


def _statements(is_terminal: bool) -> Iterator[str]:
    """Each statement on standard input, once its closing semicolon is typed. Ctrl-C drops an unfinished one."""
    text = ""
    while True:
        try:
            line = input(("     ...> " if text else "corpusdb> ") if is_terminal else "")
        except KeyboardInterrupt:
            text = ""
            print()
            continue
        except EOFError:
            break
        if not text and line.strip().rstrip(";").lower() in (".quit", ".exit", "quit", "exit", r"\q"):
            break
        text = f"{text}\n{line}".lstrip()
        if store.is_complete(text):
            yield text
            text = ""
    if text.strip():
        yield text
