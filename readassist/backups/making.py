"""Backing up a site, running or not, on this release's schema or any other."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

import psycopg
from django.utils import timezone

from readassist.backups import archive, files, tables
from readassist.backups.archive import Manifest
from readassist.backups.errors import BackupError
from readassist.runtime import database, locks

# Sign-ins must not come back, and the rest is about one site's machines, not its data.
WITHOUT_ROWS = {"accounts_session", "backups_latest", "runtime_unfinished"}
_ATTEMPTS = 3


class _FileDeleted(Exception):
    """The snapshot may name a model that is no longer in storage."""


def back_up(path: Path) -> Manifest:
    try:
        for _ in range(_ATTEMPTS):
            with suppress(_FileDeleted):
                return _write(path)
        cause = "stored files keep going missing while they are copied"
    except OSError as error:
        cause = error.strerror or str(error)
        if error.filename and not str(error.filename).endswith(archive.DRAFT_SUFFIX):
            cause += f" ({error.filename})"
    except psycopg.Error as error:
        cause = str(error).partition("\n")[0]
    raise BackupError(f"No backup was written to {path}: {cause}.")


def _write(path: Path) -> Manifest:
    # A model's files are stored before its row and deleted after it, and never change between.
    stored_before = files.carried()
    with _snapshot() as (session, manifest):
        stored = files.carried()
        if not stored_before <= stored:
            raise _FileDeleted
        with archive.writing(path, manifest) as writer:
            for name in sorted(stored):
                try:
                    writer.add_file(name, files.read(name))
                except FileNotFoundError:
                    raise _FileDeleted from None
            for name in tables.names(session):
                table = tables.describe(session, name)
                if name in WITHOUT_ROWS:
                    writer.add_table(name, table, [])
                elif name != tables.MIGRATIONS:
                    # After a failure, the connection is stuck until the COPY has been ended.
                    with closing(tables.read(session, name, table)) as text:
                        writer.add_table(name, table, text)
    return manifest


@contextmanager
def _snapshot() -> Iterator[tuple[tables.Session, Manifest]]:
    """Every table as it is at one moment. Writers carry on, but a migration waits."""
    with closing(locks.connect()) as session:
        with database.steady_schema():
            names = tables.names(session)
            session.execute("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            tables.prepare_transaction(session, names, "ACCESS SHARE")
            migrations = tables.applied_migrations(session)
        if not migrations:
            raise BackupError(
                "There is no site to back up. Check READASSIST_HOME and DATABASE_URL."
            )
        yield session, Manifest(timezone.now(), version("readassist"), migrations)
