"""`readassist serve`: the whole site on one machine, with its processes kept running."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection, HTTPException
from ipaddress import ip_address

from django.conf import settings

from readassist.runtime import database, home, network, processes, web
from readassist.runtime.home import StartupError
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


def serve(host: str, port: int, say: Callable[[str], None]) -> None:
    """Run until interrupted. Postgres starts first and stops last."""
    base_url = web.site_url(host, port)
    with _only_server() as lock:
        web.check_port_is_free(host, port)
        with database.available(), closing(_supervisor(host, port, lock)) as supervisor:
            _prepare(base_url, lock)
            supervisor.run(until=lambda: _is_healthy(host, port))
            if not (network.BEHIND_PROXY or ip_address(host).is_loopback):
                say("Warning: without https, others on this network can read passwords and pages.")
            say(f"ReadAssist is ready at {base_url}/ (data in {settings.HOME}). Ctrl-C stops it.")
            supervisor.run(until=lambda: False)


@contextmanager
def _only_server() -> Iterator[int]:
    """Yield a lock for the children to inherit, which outlasts a supervisor that is killed."""
    home.create(settings.HOME)
    with ExitStack() as stack:
        try:
            stack.enter_context(home.exclusive_now(settings.HOME / "serve.lock"))
        except BlockingIOError:
            raise StartupError(
                f"ReadAssist is already serving the data in {settings.HOME}. "
                "Stop it first, or set READASSIST_HOME to another folder."
            ) from None
        # The children of a killed supervisor take a moment to notice and give up the port.
        yield stack.enter_context(home.exclusive(settings.HOME / "children.lock"))


def _supervisor(host: str, port: int, lock: int) -> Supervisor:
    elsewhere = [] if host == network.DEFAULT_LISTEN_HOST else ["--host", host]
    commands = [
        ["web", *elsewhere, "--port", str(port)],
        *(["worker", queue] for queue in settings.CELERY_TASK_QUEUES),
        ["scheduler"],
    ]
    services = [Service(*command, inherit=lock) for command in commands]
    postgres = EmbeddedPostgres(settings.HOME) if settings.EMBEDDED_POSTGRES else None
    return Supervisor(services, postgres)


def _prepare(base_url: str, lock: int) -> None:
    """In a child, so that the supervisor does not keep what the loaders import."""
    child = processes.Child("prepare", base_url, inherit=[lock])
    try:
        if child.wait():
            raise StartupError("The site could not be prepared; the cause is above.")
    finally:
        processes.stop([child])


def _is_healthy(host: str, port: int) -> bool:
    with closing(HTTPConnection(web.nearby(host), port, timeout=1)) as connection:
        try:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
        except (OSError, HTTPException):
            return False
