"""What a command needs before it can use the database."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models.signals import pre_migrate
from django.utils.module_loading import import_string

from readassist.runtime import home, locks
from readassist.runtime.home import StartupError
from readassist.runtime.postgres import EmbeddedPostgres

_schema_holder: ContextVar[psycopg.Connection[Any]] = ContextVar("schema_holder")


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


@contextmanager
def steady_schema() -> Iterator[psycopg.Connection[Any]]:
    """Keep other processes from migrating or restoring. Yields the lock's connection; may nest."""
    if holder := _schema_holder.get(None):
        yield holder
        return
    with locks.connect() as session:
        session.execute("SELECT pg_advisory_lock(%s)", [locks.key("schema")])
        token = _schema_holder.set(session)
        try:
            yield session
        finally:
            _schema_holder.reset(token)


@contextmanager
def migrating() -> Iterator[None]:
    """Wrap Django's `migrate`, so that `STEPS_BEFORE_MIGRATING` run if it has anything to do."""

    def announce(plan: list[object], **_: object) -> None:
        pre_migrate.disconnect(announce)  # Django sends it for each app.
        for step in settings.STEPS_BEFORE_MIGRATING if plan else ():
            import_string(step)()

    with steady_schema():
        pre_migrate.connect(announce)
        try:
            yield
        finally:
            pre_migrate.disconnect(announce)


def bring_up_to_date() -> None:
    with migrating():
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
