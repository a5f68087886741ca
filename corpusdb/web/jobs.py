"""Run each command in a thread of its own, so that long work shows progress, blocks no page, and outlives its page."""

import logging
import secrets
import shutil
import threading
import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any

from corpusdb.errors import CorpusdbError
from corpusdb.progress import Watcher, log, watcher

MAX_KEPT = 100  # ended jobs that are listed, and as many that are not
MAX_KEPT_ROWS = 2_000_000  # in the tables of the results that are kept
SLOW = 5  # seconds, after which a page's job is listed too


@dataclass(eq=False, kw_only=True)
class Job(Watcher):
    """A command that is waiting, is running or has ended.

    title:    names it for the user.
    action:   the name of the action, if it writes.
    page:     the URL of its result, if it is a page's.
    key:      what a page's result depends on. While that stays the same, the result is used again.
    values:   the command's options.
    fields:   the fields of its form, which its messages are reworded for.
    folder:   holds its uploaded files, or the file that it makes.
    is_quiet: it is a card's, which is never listed, or a write that is listed only if it fails.
    is_told:  a page has shown how it ended.
    status:   its latest message about the wait, which is not kept. `has_warning` if one of the others is a warning.
    result:   `table`, `file` or other variables for a template, once it has succeeded.
    """

    title: str
    action: str | None = None
    page: str | None = None
    key: Hashable = None
    values: Mapping[str, Any] = field(default_factory=dict)
    fields: Mapping[str, Any] = field(default_factory=dict)
    folder: Path | None = None
    is_quiet: bool = False
    is_told: bool = False
    status: str = ""
    has_warning: bool = False
    result: dict[str, Any] = field(default_factory=dict)
    error: str | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    waits_for: list["Job"] = field(default_factory=list)
    ended: threading.Event = field(default_factory=threading.Event)
    started_at: float = field(default_factory=time.time)
    ended_at: float | None = None

    @property
    def seconds(self) -> int:
        return int((self.ended_at or time.time()) - self.started_at)

    @property
    def is_listed(self) -> bool:
        if self.page:
            return self.seconds >= SLOW and not self.is_quiet
        return bool(self.error) or not self.is_quiet

    def must_follow(self, earlier: "Job") -> bool:
        """Whether to wait for an earlier job. Writes keep their order, unless each is about a word of its own."""
        targets = [str(each.values.get("target", "")).casefold() for each in (self, earlier)]
        return bool(self.action and earlier.action) and (targets[0] == targets[1] or not all(targets))

    def run(self, work: Callable[[], dict[str, Any]]) -> None:
        watcher.set(self)
        try:
            while self.waits_for:
                if self.waits_for[0].ended.wait(0.2):
                    del self.waits_for[0]
                self.check()
            self.result = work()
        except KeyboardInterrupt:
            self.error = "Cancelled. Nothing was lost."
        except (CorpusdbError, OSError, MemoryError) as error:
            self.error = str(error) or "Out of memory."
        except Exception as error:
            log.exception("%s failed.", self.title)
            self.error = f"corpusdb failed ({type(error).__name__}). The terminal that runs it has the details."
        finally:
            if "file" not in self.result:
                self.remove_files()
            self.ended_at = time.time()
            self.ended.set()

    def remove_files(self) -> None:
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)


class Jobs:
    """The jobs that have not ended, and the latest that have."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}  # the one that was used longest ago comes first
        self._lock = threading.Lock()
        log.addFilter(_tell_watcher)

    def start(self, job: Job, work: Callable[[], dict[str, Any]]) -> Job:
        """Run `work` as this job, in its turn. If one with the same `key` is running or has succeeded, return that."""
        with self._lock:
            for other in self._jobs.values():
                if job.key is not None and other.key == job.key and not (other.error or other.is_cancelled):
                    return other
            self._forget_old()
            job.waits_for = [each for each in self._jobs.values() if not each.ended.is_set() and job.must_follow(each)]
            self._jobs[job.id] = job
        threading.Thread(target=job.run, args=[work]).start()
        return job

    def get(self, id: str | None) -> Job | None:
        """The job with this id, if it is still kept. It is then kept for longer."""
        with self._lock:
            if job := self._jobs.pop(id or "", None):
                self._jobs[job.id] = job
            return job

    def __getitem__(self, id: str) -> Job:
        if job := self.get(id):
            return job
        raise CorpusdbError("That work has ended. Load the page again.")

    def listed(self) -> list[Job]:
        """The jobs that the user may want to hear of, from the earliest."""
        with self._lock:
            return sorted((job for job in self._jobs.values() if job.is_listed), key=lambda job: job.started_at)

    def close(self) -> None:
        """Cancel and forget all work, and delete its files."""
        with self._lock:
            jobs, self._jobs = [*self._jobs.values()], {}
        for job in reversed(jobs):
            job.cancel()
        for job in jobs:
            job.ended.wait()
            job.remove_files()

    def _forget_old(self) -> None:
        ended = [job for job in reversed(self._jobs.values()) if job.ended.is_set()]
        for is_listed in (True, False):
            for job in _past_the_limits([job for job in ended if job.is_listed == is_listed]):
                self._jobs.pop(job.id).remove_files()


def _past_the_limits(jobs: list[Job]) -> Iterable[Job]:
    rows = accumulate((len(job.result.get("table") or ()) for job in jobs), initial=0)
    return (
        job
        for at, (job, before) in enumerate(zip(jobs, rows, strict=False))
        if at >= MAX_KEPT or before > MAX_KEPT_ROWS
    )


def _tell_watcher(record: logging.LogRecord) -> bool:
    """Send a job's messages to its page in place of the terminal."""
    job = watcher.get()
    if not isinstance(job, Job) or record.exc_info:
        return True
    if getattr(record, "is_about_the_wait", False):
        job.status = record.getMessage()
    else:
        job.messages.append(record.getMessage())
        job.has_warning |= record.levelno >= logging.WARNING
    return False
