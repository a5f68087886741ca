"""Run each command in a thread of its own, so that long work shows progress and blocks no other page."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from corpusdb.errors import CorpusdbError
from corpusdb.progress import Watcher, log, watcher

MAX_KEPT = 100
SLOW = 5  # seconds, after which other pages show a job too


@dataclass(eq=False, kw_only=True)
class Job(Watcher):
    """A command that is running or has ended. `page` is the URL of its result, or None if the command writes."""

    command: str
    page: str | None
    key: Hashable = None
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    ended: threading.Event = field(default_factory=threading.Event)
    result: Any = None
    error: str | None = None
    started: float = field(default_factory=time.monotonic)

    @property
    def seconds(self) -> int:
        return int(time.monotonic() - self.started)

    @property
    def is_slow(self) -> bool:
        return self.page is None or self.seconds >= SLOW

    def run(self, work: Callable[[], Any]) -> None:
        watcher.set(self)
        try:
            self.result = work()
        except KeyboardInterrupt:
            self.error = "Cancelled. Nothing was lost."
        except (CorpusdbError, OSError, MemoryError) as error:
            self.error = str(error) or "Out of memory."
        except Exception as error:
            log.exception("%s failed.", self.command)
            self.error = f"corpusdb failed ({type(error).__name__}). The terminal that runs it has the details."
        finally:
            self.ended.set()


class Jobs:
    """The jobs that are running, and the latest that have ended."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        log.addFilter(_tell_watcher)

    def start(self, command: str, page: str | None, work: Callable[[], Any], key: Hashable = None) -> Job:
        """Run `work` in a new thread, or return the job with the same `key` if it is running or has succeeded."""
        with self._lock:
            for job in self._jobs.values():
                if key is not None and job.key == key and not (job.error or job.is_cancelled):
                    return job
            for old in [each for each in self._jobs.values() if each.ended.is_set()][:-MAX_KEPT]:
                del self._jobs[old.id]
            job = Job(command=command, page=page, key=key)
            self._jobs[job.id] = job
        threading.Thread(target=job.run, args=[work]).start()
        return job

    def __getitem__(self, id: str) -> Job:
        if job := self._jobs.get(id):
            return job
        raise CorpusdbError("That work has ended. Load the page again.")

    def running(self) -> list[Job]:
        return [job for job in [*self._jobs.values()] if not job.ended.is_set()]

    def cancel_all(self) -> None:
        for job in self.running():
            job.cancel()
            job.ended.wait()


def _tell_watcher(record: logging.LogRecord) -> bool:
    """Send a job's messages to its page in place of the terminal."""
    watching = watcher.get()
    if watching is None or record.exc_info:
        return True
    watching.messages.append(record.getMessage())
    return False
