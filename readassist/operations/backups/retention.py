"""The backups that the site keeps by itself: where they are, and for how long."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.db import connection
from django.db.models import Max
from django.utils import timezone

from readassist.operations.backups.archive import DRAFT_SUFFIX, BackupError
from readassist.operations.models import Latest, Reason

VARIABLE = "READASSIST_BACKUPS"
EVERY = timedelta(days=1)
KEPT_FOR = timedelta(days=14)

_TIME = "%Y%m%dT%H%M%S.%fZ"
_NAME = r"automatic-(\d{8}T\d{6}\.\d{6}Z)-([a-z0-9-]+)\.zip"


class Kept(NamedTuple):
    made_at: datetime
    label: str
    path: Path


def last_backup() -> datetime | None:
    """Return when the newest backup of any kind was made, on whichever machine."""
    newest: datetime | None = Latest.objects.aggregate(newest=Max("made_at"))["newest"]
    return newest


def record(reason: Reason, made_at: datetime) -> None:
    if Latest._meta.db_table in connection.introspection.table_names():  # Not on an old schema.
        Latest.objects.update_or_create(reason=reason, defaults={"made_at": made_at})


def is_due() -> bool:
    """Say whether the day's backup is due.

    A time in the future is from a clock that was wrong, and must not put backups off.
    """
    now = timezone.now()
    recent = Latest.objects.filter(made_at__gt=now - EVERY, made_at__lt=now + EVERY)
    return not recent.filter(reason=Reason.DAILY).exists()


def are_on() -> bool:
    return os.environ.get(VARIABLE, "").lower() != "off"


def folder() -> Path:
    if not (are_on() and (chosen := os.environ.get(VARIABLE))):
        return Path(settings.HOME) / "backups"
    path = Path(chosen).expanduser()
    if not path.is_absolute():
        raise BackupError(f"{VARIABLE} must be off, or a folder's whole path.")
    if path.resolve().is_relative_to(settings.MEDIA_ROOT):
        raise BackupError(f"{VARIABLE} cannot be in {settings.MEDIA_ROOT}, which is backed up.")
    return path


def new_path(label: str) -> Path:
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise BackupError(f"Cannot keep backups in {folder()}: {error.strerror}.") from error
    return folder() / f"automatic-{timezone.now():{_TIME}}-{label}.zip"


def in_folder() -> list[Kept]:
    """Oldest first. Files under any other name are the operator's."""
    found = []
    for path in folder().glob("automatic-*"):
        if match := re.fullmatch(_NAME, path.name):
            with suppress(ValueError):
                made_at = datetime.strptime(match[1], _TIME).replace(tzinfo=UTC)
                found.append(Kept(made_at, match[2], path))
    return sorted(found)


def drop_expired() -> None:
    """Delete expired backups. The newest stays, unless a machine has made the day's."""
    now, found = timezone.now(), in_folder()
    for each in found[:-1] if is_due() else found:
        if each.made_at < now - KEPT_FOR:
            each.path.unlink(missing_ok=True)
    for draft in folder().glob(f".automatic-*{DRAFT_SUFFIX}"):  # Left by a process that was killed.
        with suppress(FileNotFoundError):
            if draft.stat().st_mtime < (now - EVERY).timestamp():
                draft.unlink()


def tidy_at_start(say: Callable[[str], object], **_: object) -> None:
    """Drop expired backups, which a machine without a worker also has from its migrations."""
    if are_on():
        try:
            drop_expired()
        except OSError as error:
            say(f"Cannot drop old backups from {folder()}: {error.strerror}.")
