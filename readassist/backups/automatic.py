"""The backups that nobody has to ask for."""

import sys
import zlib
from datetime import timedelta

from readassist.backups import kept, tables
from readassist.backups.errors import BackupError
from readassist.backups.making import back_up
from readassist.backups.models import Reason
from readassist.runtime import locks

LOCK = "daily-backup"
_SAME_UPGRADE = timedelta(hours=1)


def back_up_if_due() -> None:
    with locks.advisory_lock(LOCK, wait=False) as is_ours:
        if is_ours and kept.are_on() and kept.is_due():
            kept.record(Reason.DAILY, back_up(kept.new_path(Reason.DAILY)).made_at)
            kept.drop_expired()


def back_up_before_migration() -> None:
    with locks.connect() as session:
        if not (kept.are_on() and tables.hold_data(session)):
            return
        schema = zlib.crc32(" ".join(tables.applied_migrations(session)).encode())
    label = f"{Reason.MIGRATION}-{schema:08x}"
    print("Backing up the site before migrating its database.", file=sys.stderr)
    try:
        made_at = back_up(path := kept.new_path(label)).made_at
    except BackupError as error:
        raise BackupError(
            f"{error} So the database was not migrated. Put that right or set {kept.VARIABLE} to "
            "another folder, and try again. Or run `readassist backup FILE`, and then "
            f"`{kept.VARIABLE}=off readassist migrate`."
        ) from error
    kept.record(Reason.MIGRATION, made_at)
    # A service that keeps restarting into a failing migration must not fill the disk.
    for each in kept.in_folder():
        if each.label == label and each.path != path and each.made_at > made_at - _SAME_UPGRADE:
            each.path.unlink(missing_ok=True)
    print(f"The backup is {path}.", file=sys.stderr)
