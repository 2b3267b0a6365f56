"""`readassist serve`: the whole site on one machine."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection, HTTPException

from django.conf import settings

from readassist.runtime import database, filelocks, home, processes, web
from readassist.runtime.errors import StartupError
from readassist.runtime.postgres import EmbeddedPostgres
from readassist.runtime.supervisor import Service, Supervisor


def serve(port: int, say: Callable[[str], None]) -> None:
    """Run until interrupted. Postgres starts first and stops last."""
    base_url = f"http://{web.ADDRESS}:{port}"
    with _only_server():
        web.check_port_is_free(port)
        with database.available(), closing(_supervisor(port)) as supervisor:
            _prepare(base_url)
            supervisor.run(until=lambda: _is_healthy(port))
            say(f"ReadAssist is ready at {base_url}/ (data in {settings.HOME}). Ctrl-C stops it.")
            supervisor.run(until=lambda: False)


@contextmanager
def _only_server() -> Iterator[None]:
    home.create(settings.HOME)
    with ExitStack() as stack:
        try:
            stack.enter_context(filelocks.exclusive_now(settings.HOME / "serve.lock"))
        except BlockingIOError:
            raise StartupError(
                f"ReadAssist is already serving the data in {settings.HOME}. "
                "Stop it first, or set READASSIST_HOME to another folder."
            ) from None
        yield


def _supervisor(port: int) -> Supervisor:
    services = [
        Service("web", "--port", str(port)),
        *(Service("worker", queue) for queue in settings.CELERY_TASK_QUEUES),
        Service("scheduler"),
    ]
    postgres = EmbeddedPostgres(settings.HOME) if settings.EMBEDDED_POSTGRES else None
    return Supervisor(services, postgres)


def _prepare(base_url: str) -> None:
    """In a child, so that the supervisor does not keep what the loaders import."""
    child = processes.Child("prepare", base_url)
    try:
        if child.wait():
            raise StartupError("The site could not be prepared; the cause is above.")
    finally:
        processes.stop([child])


def _is_healthy(port: int) -> bool:
    with closing(HTTPConnection(web.ADDRESS, port, timeout=1)) as connection:
        try:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
        except (OSError, HTTPException):
            return False
