"""Replacing a stopped site's data with a backup's, in one transaction."""

import time
from collections.abc import Callable
from pathlib import Path

import psycopg
from django.core.exceptions import SuspiciousFileOperation
from django.core.management.sql import emit_post_migrate_signal
from django.db import Error, connection, transaction
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from readassist.operations.backups import archive, files, retention, safeguards, tables
from readassist.operations.backups.archive import Backup, BackupError, Manifest
from readassist.operations.backups.making import back_up
from readassist.operations.models import Reason
from readassist.privacy import erasure
from readassist.research.models import Export, Status
from readassist.runtime import database

Say = Callable[[str], object]
# A connection that has been closed stays in the server's list for a moment.
_PATIENCE_SECONDS = 2
_KEPT = (
    "Kept as they are now: passwords, roles, ages, who teaches or has left each class, class "
    "codes, archived classes, hidden and flagged articles, the age of consent and the log of "
    "exports."
)
_UNKNOWN = (
    "This site knows nothing of what happened after the backup. Accounts that were deleted since "
    "are back, and so are withdrawn consents, revoked tokens, old passwords, roles and ages, and "
    "removed teachers and pupils. Later exports are not in the log. If you have a newer backup, "
    "restore that first, and then this one over it with --overwrite."
)


def restore(path: Path, say: Say, *, overwrite: bool = False, safety: bool = True) -> Manifest:
    with archive.reading(path) as backup:
        _check_release(backup.manifest, path)
        database.disconnect()
        with database.steady_schema() as guard:
            _check_alone(guard)
            had_data = tables.hold_data(guard)
            if had_data and not overwrite:
                raise BackupError(
                    "This site already has data. Add --overwrite to replace it; "
                    "it is backed up first."
                )
            try:
                _replace(backup, say, safety=had_data and safety)
            except (Error, psycopg.Error, OSError, SuspiciousFileOperation) as error:
                cause = str(error).partition("\n")[0]
                raise BackupError(f"The restore failed, and nothing changed: {cause}.") from error
            try:
                if had_data:
                    files.delete_those_not_in(backup)
            except OSError as error:
                say(f"Some files of the replaced site could not be deleted: {error}.")
        return backup.manifest


def _replace(backup: Backup, say: Say, *, safety: bool) -> None:
    with transaction.atomic():
        session = connection.connection
        # From here on, nothing can be written that the safety backup would miss.
        tables.prepare_transaction(session, tables.names(session), "EXCLUSIVE")
        if safety:
            _keep_present_data(say)
        # It ends before the commit, which may succeed even if it is interrupted.
        with files.added_from(backup):
            outcome, is_kept = _replace_tables(session, backup, say)
    say(_KEPT if is_kept else _UNKNOWN)
    if any(outcome):
        say(
            f"Accounts deleted again: {outcome.accounts}. Consents withdrawn again: "
            f"{outcome.consents}. Tokens and invitations revoked again: {outcome.keys}."
        )


def _replace_tables(
    session: tables.Session, backup: Backup, say: Say
) -> tuple[erasure.Outcome, bool]:
    """Return what was erased or withdrawn again, and whether the site's safeguards were kept."""
    lists, present = erasure.read_lists(), safeguards.read_present()
    given_out = {name: tables.describe(session, name).sequences for name in tables.names(session)}
    tables.drop_all(session)
    _migrate(only=set(backup.manifest.migrations))
    _load(session, backup, say)
    _migrate()
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
    # Open pages and queued tasks still hold ids of the replaced site.
    for name in given_out.keys() & tables.names(session):
        tables.advance_sequences(session, name, given_out[name])
    is_kept = safeguards.keep(present)
    Export.objects.filter(status=Status.READY).update(status=Status.EXPIRED)
    retention.record(Reason.MANUAL, backup.manifest.made_at)
    outcome = erasure.replay(lists)
    connection.check_constraints()
    return outcome, is_kept and bool(present.states)


def _load(session: tables.Session, backup: Backup, say: Say) -> None:
    names = [name for name in tables.names(session) if name != tables.MIGRATIONS]
    saved = backup.manifest.tables
    if missing := sorted(set(names) - set(saved)):
        raise BackupError(f"The backup lacks the table {missing[0]}, so nothing changed.")
    for name in sorted(set(saved) - set(names)):
        say(f"The table {name} is not ReadAssist's. Its rows are only in the backup.")
    with tables.emptied_for_loading(session, names):
        for name in names:
            with backup.open_table(name) as text:
                tables.load(session, name, saved[name], text)
            tables.advance_sequences(session, name, saved[name].sequences)


def _migrate(only: set[str] | None = None) -> None:
    # A table cannot be altered while checks of its rows wait for the end of the transaction.
    executor = MigrationExecutor(connection, lambda *_: connection.check_constraints())
    targets = executor.loader.graph.leaf_nodes()
    plan = [s for s in executor.migration_plan(targets) if only is None or _names(s[0]) & only]
    executor.migrate(targets, plan)


def _names(migration: Migration) -> set[str]:
    """Return what a backup may call a migration: its own name, or those that it replaces."""
    return {str(migration), *map(".".join, migration.replaces)}


def _keep_present_data(say: Say) -> None:
    try:
        back_up(path := retention.new_path(Reason.RESTORE))
    except BackupError as error:
        raise BackupError(
            f"{error} So nothing was restored. Put that right, or add --no-safety-backup."
        ) from error
    say(f"The site's present data is in {path}.")


def _check_release(manifest: Manifest, path: Path) -> None:
    known = {
        name for each in MigrationLoader(None).disk_migrations.values() for name in _names(each)
    }
    if unknown := sorted(set(manifest.migrations) - known):
        raise BackupError(
            f"{path} is from a newer release ({manifest.release}, with the migration "
            f"{unknown[0]}). Upgrade first."
        )


def _check_alone(session: tables.Session) -> None:
    """A running process keeps rows by their ids, and would mix the old site with the new."""
    others = """
        SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND usename = session_user
            AND backend_type = 'client backend' AND pid <> pg_backend_pid()
    """
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while session.execute(others).fetchone():
        if time.monotonic() > deadline:
            raise BackupError(
                "The site's database is in use. Stop the site on every machine, and whatever else "
                "is connected with its account, and then restore."
            )
        time.sleep(0.1)
