"""Locks between processes on one machine. The kernel releases them when their holder dies."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path


def exclusive(path: Path) -> AbstractContextManager[int]:
    return _locked(path, fcntl.LOCK_EX)


def exclusive_now(path: Path) -> AbstractContextManager[int]:
    """Take the lock, or raise BlockingIOError instead of waiting."""
    return _locked(path, fcntl.LOCK_EX | fcntl.LOCK_NB)


def shared(path: Path) -> AbstractContextManager[int]:
    return _locked(path, fcntl.LOCK_SH)


def is_held(path: Path) -> bool:
    try:
        with exclusive_now(path):
            return False
    except BlockingIOError:
        return True


@contextmanager
def _locked(path: Path, operation: int) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, operation)
        yield descriptor
    finally:
        # Closing, unlike unlocking, leaves the lock with any child that inherited it.
        os.close(descriptor)
