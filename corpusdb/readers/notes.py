"""Messages about the input files, each reported once for all the files that it concerns."""

import logging
from collections import Counter, defaultdict

from corpusdb.errors import InputError
from corpusdb.progress import log

MAX_NAMED_FILES = 20


class UnreadFileError(InputError):
    """A file of a kind that has no text for us. Among other files, it is named and skipped."""


class Notes:
    """Collects messages and errors about the input files while they are read.

    failures: the files that should have text, but could not be read.
    unread:   the files that were skipped, as their format has no text that can be read.
    has_read: some file has had text, now or when it was ingested before.
    """

    def __init__(self, failures: list[InputError] | None = None) -> None:
        self.failures, self.has_read = failures or [], False
        self.unread: list[UnreadFileError] = []
        self._examples: dict[str, str] = {}
        self._counts: defaultdict[tuple[int, str], Counter[str]] = defaultdict(Counter)

    @property
    def left_out(self) -> set[str]:
        """The names of the files that failed or were skipped."""
        return {error.source for error in (*self.failures, *self.unread)}

    def add(self, source: str, message: str, count: int = 1, level: int = logging.INFO, example: str = "") -> None:
        """Note a message about a file. `{count}` in it becomes the total of all files, `{example}` the first's."""
        if count:
            self._examples.setdefault(message, example)
            self._counts[level, message][source] += count

    def report(self) -> None:
        for (level, message), counts in self._counts.items():
            text = message.replace("{count}", f"{counts.total():,}").replace("{example}", self._examples[message])
            log.log(level, "%s: %s", listed(list(counts), 1), text)
        by_cause = defaultdict(list)
        for error in self.unread:
            by_cause[error.cause].append(error.source)
        if self.unread:
            lines = [f"\n  {listed(files, MAX_NAMED_FILES)}: {cause}" for cause, files in by_cause.items()]
            subject = "1 file was" if len(self.unread) == 1 else f"{len(self.unread):,} files were"
            log.warning("%s not read:%s", subject, "".join(lines))


def listed(files: list[str], most: int) -> str:
    """The first few names, and how many more there are."""
    return ", ".join(files[:most]) + (f" and {len(files) - most:,} more" if len(files) > most else "")
