"""`readassist serve`: the whole site on one machine."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection, HTTPException
from ipaddress import ip_address

from django.conf import settings

from readassist.runtime import database, filelocks, home, network, processes, web
from readassist.runtime.errors import StartupError
from readassist.runtime.postgres import EmbeddedPostgres
from readassist.runtime.supervisor import Service, Supervisor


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
            stack.enter_context(filelocks.exclusive_now(settings.HOME / "serve.lock"))
        except BlockingIOError:
            raise StartupError(
                f"ReadAssist is already serving the data in {settings.HOME}. "
                "Stop it first, or set READASSIST_HOME to another folder."
            ) from None
        # The children of a killed supervisor take a moment to notice and give up the port.
        yield stack.enter_context(filelocks.exclusive(settings.HOME / "children.lock"))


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
