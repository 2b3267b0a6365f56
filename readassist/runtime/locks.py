"""Locks held in Postgres, which reach across machines and end with their holder."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any

import psycopg
from django.db import connection


@contextmanager
def advisory_lock(name: str, *, wait: bool) -> Iterator[bool]:
    """Yield whether the lock was got. It has its own connection, so transactions do not matter."""
    with connect() as session:
        if wait:
            session.execute("SELECT pg_advisory_lock(%s)", [key(name)])
        elif session.execute("SELECT pg_try_advisory_lock(%s)", [key(name)]).fetchone() != (True,):
            yield False
            return
        try:
            yield True
        finally:
            # Closing would release it too, but only a moment after this function has returned.
            with suppress(psycopg.OperationalError):
                session.execute("SELECT pg_advisory_unlock_all()")


def lock_for_transaction(name: str) -> None:
    """Wait for a lock that lasts until the current transaction ends."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [f"readassist.{name}"])


def is_locked(name: str) -> bool:
    return bool(holders(name))


def holders(name: str) -> list[str]:
    """List the application name of each connection that has the lock."""
    return [application for application, _ in sessions(name)]


def sessions(name: str) -> list[tuple[str, datetime | None]]:
    """List the application name and starting time of each connection that has the lock."""
    with connection.cursor() as cursor:
        # Within a transaction the list of connections is frozen, and the list of locks is not.
        cursor.execute(
            """
            SELECT coalesce(application_name, ''), backend_start FROM pg_locks
            JOIN pg_database ON pg_database.oid = database LEFT JOIN pg_stat_activity USING (pid)
            WHERE locktype = 'advisory' AND granted AND pg_database.datname = current_database()
              AND classid = 0 AND objid = %s ORDER BY 1
            """,
            [key(name)],
        )
        return list(cursor.fetchall())


def connect() -> psycopg.Connection[Any]:
    """Open a connection to the site's database, outside Django's pool."""
    return psycopg.connect(**connection.get_connection_params(), autocommit=True)


def key(name: str) -> int:
    return zlib.crc32(f"readassist:{name}".encode())
