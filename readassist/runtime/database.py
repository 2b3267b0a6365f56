"""What a command needs before it can use the database."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import psycopg
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from readassist.runtime import home, locks
from readassist.runtime.errors import StartupError
from readassist.runtime.postgres import EmbeddedPostgres


@contextmanager
def available() -> Iterator[None]:
    """Keep the embedded server running, or check that the operator's own answers."""
    home.create(settings.HOME)
    with ExitStack() as stack:
        if settings.EMBEDDED_POSTGRES:
            stack.enter_context(EmbeddedPostgres(settings.HOME).in_use())
        else:
            _check_reachable()
        stack.callback(disconnect)
        yield


def bring_up_to_date() -> None:
    with locks.advisory_lock("schema", wait=True):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)
        if settings.QUEUE_IN_POSTGRES:
            _install_queues()


def disconnect() -> None:
    connection.close()
    connection.close_pool()  # type: ignore[attr-defined]


def _install_queues() -> None:
    from readassist.runtime import transport  # Not needed with Redis.

    with locks.connect() as session:
        transport.install(session, list(settings.CELERY_TASK_QUEUES))


def _check_reachable() -> None:
    try:
        locks.connect().close()
    except psycopg.Error as error:
        cause = str(error).splitlines()[0]
        raise StartupError(f"Cannot use the database in DATABASE_URL: {cause}") from error
