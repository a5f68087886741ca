"""Run the command line as a process: its messages, signals and exit code."""

import codecs
import io
import json
import logging
import os
import signal
import socket
import sys
import threading

import corpusdb
from corpusdb.cli.app import app
from corpusdb.cli.startup import skip_needless_work
from corpusdb.progress import log
from corpusdb.rendering import printable_lines

INTERRUPTED = 130  # the exit code after Ctrl-C


class _Terminal(io.TextIOWrapper):
    """Standard output without control characters, so that a corpus's text cannot send commands to the terminal."""

    def write(self, text: str) -> int:
        return super().write(printable_lines(text))


class _PlainText(logging.Formatter):
    """Messages without control characters."""

    def format(self, record: logging.LogRecord) -> str:
        return printable_lines(record.getMessage())


def _escaped(error: UnicodeError) -> tuple[str, int]:
    """Write a character that the output's encoding lacks as a \\uXXXX escape, so that JSON output stays valid."""
    assert isinstance(error, UnicodeEncodeError)
    return json.dumps(error.object[error.start : error.end].replace("─", "-"))[1:-1], error.end


def _set_up_streams() -> None:
    """Use UTF-8 for files and pipes, whatever the system's code page, unless PYTHONIOENCODING says otherwise."""
    codecs.register_error("escaped", _escaped)
    encoding = sys.stdout.encoding if sys.stdout.isatty() or os.environ.get("PYTHONIOENCODING") else "utf-8"
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.isatty():
        sys.stdout = _Terminal(sys.stdout.detach(), encoding, "escaped", line_buffering=True)
    elif isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=encoding, errors="escaped", newline="")
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin.reconfigure(encoding="utf-8-sig")


def _set_up_signals() -> None:
    """Make Ctrl-C stop a running query. Python's own handler would wait for DuckDB, so a thread interrupts it."""
    receiver, sender = socket.socketpair()
    sender.setblocking(False)

    def pass_on() -> None:
        with sender:
            while number := receiver.recv(1):
                if number[0] in (signal.SIGINT, signal.SIGTERM) and (sql := sys.modules.get("corpusdb.store.sql")):
                    sql.interrupt_all()

    signal.set_wakeup_fd(sender.fileno())
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up, as after Ctrl-C
    threading.Thread(target=pass_on, daemon=True).start()


def main() -> None:
    """Run the command that was typed. An error that the user can put right is printed without a traceback."""
    _set_up_streams()
    handler = logging.StreamHandler()
    handler.setFormatter(_PlainText())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    _set_up_signals()
    skip_needless_work()
    try:
        app(prog_name="corpusdb")
    except (corpusdb.CorpusdbError, OSError, MemoryError, UnicodeError) as error:
        log.error("Error: %s", str(error) or "out of memory.")
        sys.exit(1)
    except (KeyboardInterrupt, SystemExit) as ending:
        if getattr(ending, "code", INTERRUPTED) != INTERRUPTED:  # typer turns Ctrl-C into this exit code
            raise
        log.error("Interrupted.")
        sys.exit(INTERRUPTED)
