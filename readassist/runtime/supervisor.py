"""Keeps the site's processes running."""

import logging
import time
from collections.abc import Callable

from readassist.runtime import processes
from readassist.runtime.errors import StartupError
from readassist.runtime.postgres import EmbeddedPostgres

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.2
LONGEST_PAUSE_SECONDS = 30.0
STEADY_SECONDS = 60.0


class Backoff:
    """Restart at once the first time, then pause for longer and longer while failures repeat."""

    def __init__(self) -> None:
        self._pause = 0.0
        self._resume_at = float("-inf")

    def failed(self, now: float) -> None:
        was_steady = now - self._resume_at > STEADY_SECONDS
        self._pause = 0 if was_steady else min(max(2 * self._pause, 0.5), LONGEST_PAUSE_SECONDS)
        self._resume_at = now + self._pause

    def is_over(self, now: float) -> bool:
        return now >= self._resume_at


class Service:
    """A `readassist` command that is started again whenever it ends."""

    def __init__(self, *arguments: str, inherit: int) -> None:
        self._inherit = inherit
        self._arguments = arguments
        self._backoff = Backoff()
        self.child: processes.Child | None = None

    def tend(self) -> None:
        if self.child and (code := self.child.exit_code()) is not None:
            logger.warning("'%s' ended with status %s; restarting it.", self, code)
            processes.stop([self.child])  # Its descendants may still hold the port or a task.
            self.child = None
            self._backoff.failed(time.monotonic())
        if not self.child and self._backoff.is_over(time.monotonic()):
            self.child = processes.Child(*self._arguments, inherit=[self._inherit])

    def __str__(self) -> str:
        return " ".join(self._arguments)


class Supervisor:
    def __init__(self, services: list[Service], postgres: EmbeddedPostgres | None) -> None:
        self._services = services
        self._postgres = postgres
        self._postgres_backoff = Backoff()

    def run(self, until: Callable[[], bool]) -> None:
        while not until():
            self._tend_postgres()
            for service in self._services:
                service.tend()
            time.sleep(TICK_SECONDS)

    def close(self) -> None:
        processes.stop(service.child for service in self._services if service.child)

    def _tend_postgres(self) -> None:
        if not self._postgres or self._postgres.is_alive():
            return
        if self._postgres_backoff.is_over(time.monotonic()):
            logger.warning("PostgreSQL has stopped; restarting it.")
            try:
                self._postgres.ensure_running()
            except StartupError as error:
                logger.error("%s", error)
            self._postgres_backoff.failed(time.monotonic())
