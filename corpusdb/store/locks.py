"""Locks on folders. They need no write access, and end with their process."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import portalocker
from portalocker import LockFlags

from corpusdb.progress import progress

LOCK_FILE = ".lock"  # Windows cannot lock a folder, so there a writer leaves this file in it


@contextmanager
def shared_lock(folder: Path) -> Iterator[None]:
    """Lock the folder for reading. Other readers may lock it too."""
    path = folder / LOCK_FILE if os.name == "nt" else folder
    if not path.exists():
        yield
        return
    with _opened(path, os.O_RDONLY) as descriptor:
        portalocker.lock(descriptor, LockFlags.SHARED)
        yield


@contextmanager
def exclusive_lock(folder: Path, wait: float = 0) -> Iterator[bool]:
    """Lock the folder against everyone else. It yields False if it is still taken after `wait` seconds."""
    path, flags = (folder / LOCK_FILE, os.O_RDWR | os.O_CREAT) if os.name == "nt" else (folder, os.O_RDONLY)
    deadline = time.monotonic() + wait
    with _opened(path, flags) as descriptor:
        if not (is_won := _try_lock(descriptor)) and wait:
            with progress("Waiting for another writer", None) as advance:
                while not (is_won := _try_lock(descriptor)) and time.monotonic() < deadline:
                    time.sleep(0.02)
                    advance(0)
        yield is_won


def _try_lock(descriptor: int) -> bool:
    try:
        portalocker.lock(descriptor, LockFlags.EXCLUSIVE | LockFlags.NON_BLOCKING)
    except portalocker.AlreadyLocked:
        return False
    return True


@contextmanager
def _opened(path: Path, flags: int) -> Iterator[int]:
    descriptor = os.open(path, flags)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
