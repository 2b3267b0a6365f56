"""The file is whole or refused, and is written whole or not at all."""

import random
import resource
import shutil
import zipfile
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from readassist.operations.backups import archive
from readassist.operations.backups.archive import BackupError, Manifest, Table

ROWS, WEIGHTS = b"1\tana\n2\tzo\xc3\xab\n", random.Random(0).randbytes(300)


def write(path, weights=WEIGHTS):
    manifest = Manifest(datetime(2027, 1, 2, tzinfo=UTC), "0.1.0", ["accounts.0001_initial"])
    with archive.writing(path, manifest) as writer:
        writer.add_table("people", Table(["id", "name"], {"id": 7}), [ROWS[:4], ROWS[4:]])
        writer.add_file("models/a/weights", [weights])
    return manifest


def read(path):
    with archive.reading(path) as backup:
        rows, weights = backup.open_table("people"), backup.open_file("models/a/weights")
        return backup.manifest, rows.read(), weights.read()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "site.zip"


def test_what_is_written_is_read_by_its_owner_alone(path):
    manifest = write(path)
    assert read(path) == (manifest, ROWS, WEIGHTS)
    assert manifest.tables["people"].rows == 2
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_change_to_any_byte_is_refused_or_harmless(path):
    expected, whole, dice = (write(path), ROWS, WEIGHTS), path.read_bytes(), random.Random(0)
    refused = 0
    for place in range(len(whole)):
        changed = bytearray(whole)
        changed[place] ^= 1 << dice.randrange(8)
        path.write_bytes(changed)
        try:
            assert read(path) == expected
        except BackupError:
            refused += 1
    assert refused > len(whole) / 2


def test_a_file_cut_anywhere_is_refused(path):
    write(path)
    whole = path.read_bytes()
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        with pytest.raises(BackupError, match="cut short" if length > 60 else None):
            read(path)


def test_a_part_that_was_edited_and_packed_again_is_named(path, tmp_path):
    write(path)
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "edited.zip", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"ana", b"eve"))
    with pytest.raises(BackupError, match="damaged: tables/people"):
        read(tmp_path / "edited.zip")


def test_a_later_format_is_refused(path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(archive, "FORMAT", archive.FORMAT + 1)
        write(path)
    with pytest.raises(BackupError, match="newer release"):
        read(path)


def test_another_file_is_neither_read_nor_replaced(path):
    with pytest.raises(BackupError, match="No such file"):
        read(path)
    with zipfile.ZipFile(path, "w") as other:
        other.writestr("thesis.txt", "Chapter one")
    with pytest.raises(BackupError, match="not a ReadAssist backup"):
        read(path)
    for taken in (path, path.parent):
        with pytest.raises(BackupError, match="exists and is not a backup"):
            write(taken)
    assert zipfile.ZipFile(path).read("thesis.txt") == b"Chapter one"


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_failed_write_leaves_the_earlier_backup_and_nothing_else(path):
    write(path)
    with pytest.raises(OSError, match="too large"), files_limited_to(50_000):
        write(path, random.Random(0).randbytes(100_000))
    assert (list(path.parent.iterdir()), read(path)[2]) == ([path], WEIGHTS)
    write(path, b"newer")
    assert read(path)[2] == b"newer"


def test_the_last_of_the_disk_is_left_for_the_database(path, monkeypatch):
    nearly_full = shutil.disk_usage("/")._replace(total=10**11, free=10**8)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: nearly_full)
    with pytest.raises(OSError, match="disk is full"):
        write(path)
    assert list(path.parent.iterdir()) == []
