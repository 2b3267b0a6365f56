"""Setting aside one item of a job if it kills its process, so that it holds up no other."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from celery import Task
from django.db import OperationalError, connection

from readassist.runtime import locks

REST = timedelta(hours=1)
# A task gets more, so that one bad item is set aside before the whole task is.
TRIES, TRIES_OF_A_TASK = 2, 6

_BEGIN = """
    INSERT INTO runtime_unfinished AS work VALUES (%s, 1, now())
    ON CONFLICT (name) DO UPDATE SET starts = work.starts + 1, last_start = now()
    WHERE work.starts < %s OR work.last_start < now() - %s
"""

_under_way: set[str] = set()


class KeepsCrashing(RuntimeError):
    pass


@contextmanager
def attempt(name: str, tries: int = TRIES) -> Iterator[None]:
    """Guard one item of work: after `tries` deaths in a row, raise, but try once an hour."""
    if not _commit(_BEGIN, name, tries, REST):
        raise KeepsCrashing(f"{name} keeps ending its process, so it is tried only once an hour")
    _under_way.add(name)
    try:
        yield
    finally:
        _end(name)


class GuardedTask(Task):
    """A Celery task whose message, which comes back after a crash, cannot crash for ever."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self.request.called_directly:
            return super().__call__(*args, **kwargs)
        with attempt(f"{self.name} on {socket.gethostname()}", TRIES_OF_A_TASK):
            return self.run(*args, **kwargs)


def forgive_unfinished() -> None:
    """Do not count the items under way as crashes, because this process was asked to stop."""
    for name in _under_way.copy():
        _end(name)


def _end(name: str) -> None:
    _under_way.discard(name)
    with suppress(OperationalError):
        _commit("DELETE FROM runtime_unfinished WHERE name = %s", name)


def _commit(statement: str, *values: object) -> int:
    """Run a statement outside the caller's transaction, which a death would undo."""
    with connection.wrap_database_errors, locks.connect() as session:
        return session.execute(statement, values).rowcount
