"""The backups that the site makes and drops by itself."""

import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from readassist.backups import archive, kept, tables, tasks
from readassist.backups.errors import BackupError
from readassist.backups.models import Reason
from readassist.celery import app

pytestmark = pytest.mark.django_db


@pytest.fixture
def starts(monkeypatch):
    """The times at which the worker started the backup's process."""
    times = []
    monkeypatch.setattr(tasks.maker, "start", lambda: times.append(timezone.now()))
    monkeypatch.setattr(tasks, "_started_at", datetime.min.replace(tzinfo=UTC))
    return times


def test_one_is_made_each_day_and_caught_up_after_a_stop(command, clock, backups):
    assert kept.last_backup() is None
    for hours, count in [(0, 1), (23, 1), (2, 2), (100, 3), (0, 3)]:
        clock(hours=hours)
        command("daily_backup")
        assert len(kept.in_folder()) == count
    with archive.reading(kept.in_folder()[-1].path) as newest:
        assert kept.last_backup() == newest.manifest.made_at
    assert backups.stat().st_mode & 0o777 == 0o700


def test_a_backup_by_hand_counts_as_the_last_but_not_as_the_days(command, tmp_path):
    command("backup", tmp_path / "mine.zip")
    assert timezone.now() - kept.last_backup() < timedelta(minutes=1)
    assert kept.is_due()
    with pytest.raises(BackupError, match=r"No backup was written .* No such file"):
        command("backup", tmp_path / "missing" / "mine.zip")


def test_a_disk_that_fills_in_the_middle_of_a_table_leaves_nothing(command, backups, monkeypatch):
    disk, free = shutil.disk_usage("/"), iter(range(20, -1, -1))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk._replace(free=next(free) * 10**9))
    monkeypatch.setattr(tables, "CHUNK_BYTES", 1)
    monkeypatch.setattr(tables, "names", lambda _: ["auth_permission"])
    with pytest.raises(BackupError, match=r"No backup was written .* the disk is full"):
        command("daily_backup")
    assert (list(backups.iterdir()), kept.last_backup()) == ([], None)


def test_only_the_sites_own_expired_backups_are_dropped(clock, backups):
    made = []
    for days in (0, 1, 10):
        clock(days=days)
        made.append(kept.new_path(Reason.DAILY))
    own = [backups / name for name in ("mine.zip", f"{made[0].name}.keep", "automatic-old.zip")]
    draft = backups / f".{made[0].name}.x{archive.DRAFT_SUFFIX}"
    for path in (*made, *own, draft):
        path.touch()
        os.utime(path, (0, 0))

    def left_after(**wait):
        clock(**wait)
        kept.drop_expired()
        return set(backups.iterdir())

    assert left_after(days=3, hours=12) == {*made[1:], *own}
    assert left_after(days=300) == {made[2], *own}
    kept.record(Reason.DAILY, timezone.now())  # Another machine has made one.
    assert left_after(days=0) == set(own)


def test_the_worker_tries_again_an_hour_after_a_failure(starts, clock):
    assert app.conf.beat_schedule["tend-backups"]["task"] == tasks.tend_backups.name
    for minutes, count in [(0, 1), (30, 1), (31, 2)]:
        clock(minutes=minutes)
        tasks.tend_backups()
        assert len(starts) == count
    kept.record(Reason.DAILY, timezone.now())
    clock(hours=2)
    tasks.tend_backups()
    assert len(starts) == 2


def test_they_can_be_turned_off(starts, command, monkeypatch):
    monkeypatch.setenv(kept.VARIABLE, "off")
    tasks.tend_backups()
    command("daily_backup")
    assert (starts, kept.last_backup()) == ([], None)


def test_a_folder_that_would_not_work_is_refused(monkeypatch, settings):
    for folder, cause in [("on", "whole path"), (settings.MEDIA_ROOT / "b", "which is backed up")]:
        monkeypatch.setenv(kept.VARIABLE, str(folder))
        with pytest.raises(BackupError, match=cause):
            kept.folder()
