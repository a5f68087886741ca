"""Run the command line as a process: its messages, signals and exit code."""

import atexit
import codecs
import gc
import io
import json
import logging
import os
import signal
import socket
import sys
import threading

import click

import corpusdb
from corpusdb.cli.app import app
from corpusdb.progress import log

INTERRUPTED = 130  # the exit code after Ctrl-C


class _Terminal(io.TextIOWrapper):
    """Standard output on a terminal, which a corpus's text cannot send commands to."""

    def write(self, text: str) -> int:
        from corpusdb.rendering import printable_lines

        return super().write(printable_lines(text))


class _PlainText(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        from corpusdb.rendering import printable_lines

        return printable_lines(record.getMessage())


def _escaped(error: UnicodeError) -> tuple[str, int]:
    """What an encoding lacks, spelt as in JSON, which so stays valid."""
    assert isinstance(error, UnicodeEncodeError)
    return json.dumps(error.object[error.start : error.end].replace("─", "-"))[1:-1], error.end


def _set_up_streams() -> None:
    """Files and pipes carry UTF-8, whatever the system's code page, unless PYTHONIOENCODING asks for another."""
    codecs.register_error("escaped", _escaped)
    encoding = sys.stdout.encoding if sys.stdout.isatty() or os.environ.get("PYTHONIOENCODING") else "utf-8"
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.isatty():
        sys.stdout = _Terminal(sys.stdout.detach(), encoding, "escaped", line_buffering=True)
    elif isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=encoding, errors="escaped", newline="")
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin.reconfigure(encoding="utf-8-sig")


def _set_up_signals() -> None:
    """Python acts on Ctrl-C only between its own instructions, so a thread passes it on to DuckDB."""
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
    _set_up_streams()
    handler = logging.StreamHandler()
    handler.setFormatter(_PlainText())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    _set_up_signals()
    # Together these save a quick command a fifth of its time: idle BLAS threads spin, and imports set off collections.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="corpusdb", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except (corpusdb.CorpusdbError, OSError, MemoryError, UnicodeError) as error:
        log.error("Error: %s", str(error) or "out of memory.")
        sys.exit(1)
    except (KeyboardInterrupt, click.Abort):
        log.error("Interrupted.")
        sys.exit(INTERRUPTED)
