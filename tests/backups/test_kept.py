"""The backups that the site makes and drops by itself."""

import os
import re
import shutil
from datetime import timedelta

import pytest
from django.utils import timezone

from readassist.operations.backups import archive, making, retention, tables
from readassist.operations.backups.archive import BackupError
from readassist.operations.models import Reason
from tests.support.jobs import run_job, run_jobs

pytestmark = pytest.mark.django_db


def test_one_is_made_each_day_and_caught_up_after_a_stop(command, clock, backups):
    assert retention.last_backup() is None
    for hours, count in [(0, 1), (23, 1), (2, 2), (100, 3), (0, 3)]:
        clock(hours=hours)
        run_job("DailyBackup")
        assert len(retention.in_folder()) == count
    with archive.reading(retention.in_folder()[-1].path) as newest:
        assert retention.last_backup() == newest.manifest.made_at
    assert backups.stat().st_mode & 0o777 == 0o700


def test_a_backup_by_hand_counts_as_the_last_but_not_as_the_days(command, tmp_path):
    command("backup", tmp_path / "mine.zip")
    assert timezone.now() - retention.last_backup() < timedelta(minutes=1)
    assert retention.is_due()
    with pytest.raises(BackupError, match=r"No backup was written .* No such file"):
        command("backup", tmp_path / "missing" / "mine.zip")


def test_a_disk_that_fills_in_the_middle_of_a_table_leaves_nothing(backups, monkeypatch, capsys):
    disk, free = shutil.disk_usage("/"), iter(range(20, -1, -1))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk._replace(free=next(free) * 10**9))
    monkeypatch.setattr(tables, "CHUNK_BYTES", 1)
    monkeypatch.setattr(tables, "names", lambda _: ["auth_permission"])
    run_job("DailyBackup")
    assert re.search(r"No backup was written .* the disk is full", capsys.readouterr().err)
    assert (list(backups.iterdir()), retention.last_backup()) == ([], None)


def test_only_the_sites_own_expired_backups_are_dropped(clock, backups):
    made = []
    for days in (0, 1, 10):
        clock(days=days)
        made.append(retention.new_path(Reason.DAILY))
    own = [backups / name for name in ("mine.zip", f"{made[0].name}.keep", "automatic-old.zip")]
    draft = backups / f".{made[0].name}.x{archive.DRAFT_SUFFIX}"
    for path in (*made, *own, draft):
        path.touch()
        os.utime(path, (0, 0))

    def left_after(**wait):
        clock(**wait)
        retention.drop_expired()
        return set(backups.iterdir())

    assert left_after(days=3, hours=12) == {*made[1:], *own}
    assert left_after(days=300) == {made[2], *own}
    retention.record(Reason.DAILY, timezone.now())  # Another machine has made one.
    assert left_after(days=0) == set(own)


def test_the_worker_tries_again_an_hour_after_a_failure(clock, monkeypatch):
    def back_up(path):
        starts.append(path)
        raise BackupError("No room.")

    starts = []
    monkeypatch.setattr(making, "back_up", back_up)
    for minutes, count in [(0, 1), (30, 1), (31, 2)]:
        clock(minutes=minutes)
        run_jobs("DailyBackup")
        assert len(starts) == count
    retention.record(Reason.DAILY, timezone.now())
    clock(hours=2)
    run_jobs("DailyBackup")
    assert len(starts) == 2


def test_they_can_be_turned_off(monkeypatch):
    monkeypatch.setenv(retention.VARIABLE, "off")
    making.DailyBackup.sweep()
    assert not making.DailyBackup.states().exists()
    run_job("DailyBackup")
    assert retention.last_backup() is None


def test_a_folder_that_would_not_work_is_refused(monkeypatch, settings):
    for folder, cause in [("on", "whole path"), (settings.MEDIA_ROOT / "b", "which is backed up")]:
        monkeypatch.setenv(retention.VARIABLE, str(folder))
        with pytest.raises(BackupError, match=cause):
            retention.folder()
