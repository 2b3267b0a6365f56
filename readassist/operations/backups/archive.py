"""The backup file: a ZIP of a format number, tables, stored files and a manifest.

Every later release must read what this one writes. docs/operator/backups.md describes the layout.
"""

import errno
import hashlib
import json
import lzma
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from predictors.errors import InputError

FORMAT = 1
CHUNK_BYTES = 1 << 20
DRAFT_SUFFIX = ".partial"
# The database may be on the same disk, and it stops when that is full.
MOST_RESERVED_BYTES = 200_000_000
# It comes first, so that even the start of a file shows what the file is.
_MARKER = "readassist-backup-format"
_MARKER_OFFSET = 30
_MANIFEST = "manifest.json"
# zipfile has no one error for a broken file.
_SIGNS_OF_DAMAGE = (
    *(BadZipFile, EOFError, KeyError, OSError, OverflowError, RuntimeError, TypeError),
    *(ValueError, lzma.LZMAError, zlib.error),
)


class BackupError(InputError):
    """A backup cannot be made or restored. The message names the cause and the remedy."""


@dataclass
class Table:
    columns: list[str]
    # The last number given out for each column that counts itself up.
    sequences: dict[str, int]
    rows: int = 0
    sha256: str = ""


@dataclass
class Manifest:
    made_at: datetime
    release: str
    # Each as APP.NAME.
    migrations: list[str]
    tables: dict[str, Table] = field(default_factory=dict)
    # Their SHA-256, by their names in storage.
    files: dict[str, str] = field(default_factory=dict)


class Writer:
    def __init__(self, archive: ZipFile, manifest: Manifest, folder: Path) -> None:
        self._archive, self._manifest, self._folder = archive, manifest, folder

    def add_table(self, name: str, table: Table, text: Iterable[bytes]) -> None:
        """Add a table's rows, given in the text format of COPY, which has a row a line."""

        def counted() -> Iterator[bytes]:
            for chunk in text:
                table.rows += chunk.count(b"\n")
                yield chunk

        table.sha256 = self._add(f"tables/{name}", counted())
        self._manifest.tables[name] = table

    def add_file(self, name: str, content: Iterable[bytes]) -> None:
        self._manifest.files[name] = self._add(f"files/{name}", content)

    def _add(self, name: str, chunks: Iterable[bytes]) -> str:
        digest = hashlib.sha256()
        with self._archive.open(name, "w", force_zip64=True) as member:
            for chunk in chunks:
                disk = shutil.disk_usage(self._folder)
                if disk.free < min(MOST_RESERVED_BYTES, disk.total // 20):
                    raise OSError(errno.ENOSPC, "the disk is full, or nearly so")
                digest.update(chunk)
                member.write(chunk)
        return digest.hexdigest()


class Backup:
    """A file whose every part has been checked."""

    def __init__(self, archive: ZipFile, manifest: Manifest) -> None:
        self._archive, self.manifest = archive, manifest

    def open_table(self, name: str) -> IO[bytes]:
        return self._archive.open(f"tables/{name}")

    def open_file(self, name: str) -> IO[bytes]:
        return self._archive.open(f"files/{name}")


@contextmanager
def writing(path: Path, manifest: Manifest) -> Iterator[Writer]:
    """Write a backup's file so that it appears whole, for its owner alone, or not at all."""
    _check_replaceable(path)
    descriptor, draft = tempfile.mkstemp(DRAFT_SUFFIX, f".{path.name[:60]}.", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                archive.writestr(_MARKER, str(FORMAT))
                yield Writer(archive, manifest, path.parent)
                fields = asdict(manifest) | {"made_at": manifest.made_at.isoformat()}
                archive.writestr(_MANIFEST, json.dumps(fields, indent=1))
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    _make_names_durable(path.parent)


@contextmanager
def reading(path: Path) -> Iterator[Backup]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise BackupError(f"Cannot read {path}: {error.strerror}.") from error
    with file:
        if not file.seekable():
            raise BackupError(f"{path} is a pipe. Save the backup as a file first.")
        if not _is_marked(file):
            raise BackupError(f"{path} is not a ReadAssist backup.")
        try:
            archive = ZipFile(file)
        except _SIGNS_OF_DAMAGE as error:
            raise BackupError(f"{path} is cut short, or its end is damaged.") from error
        with archive:
            yield _checked(archive, path)


def checksum(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while chunk := file.read(CHUNK_BYTES):
        digest.update(chunk)
    return digest.hexdigest()


def _checked(archive: ZipFile, path: Path) -> Backup:
    part = _MARKER
    try:
        if (number := int(archive.read(part))) <= FORMAT:
            fields = json.loads(archive.read(part := _MANIFEST))
            fields["made_at"] = datetime.fromisoformat(fields["made_at"])
            fields["tables"] = {name: Table(**each) for name, each in fields["tables"].items()}
            manifest = Manifest(**fields)
            expected = {f"tables/{name}": each.sha256 for name, each in manifest.tables.items()}
            expected |= {f"files/{name}": digest for name, digest in manifest.files.items()}
            for part, digest in expected.items():
                with archive.open(part) as member:
                    if checksum(member) != digest:
                        raise BadZipFile
            return Backup(archive, manifest)
    except _SIGNS_OF_DAMAGE as error:
        raise BackupError(f"{path} is damaged: {part} is not as it was written.") from error
    raise BackupError(f"{path} is from a newer release (format {number}). Upgrade first.")


def _is_marked(file: IO[bytes]) -> bool:
    start = file.read(_MARKER_OFFSET + len(_MARKER))
    return start.startswith(b"PK") and start[_MARKER_OFFSET:] == _MARKER.encode()


def _check_replaceable(path: Path) -> None:
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            if not path.stat().st_size or _is_marked(file):
                return
    raise BackupError(f"{path} exists and is not a backup. Give the name of a new file.")


def _make_names_durable(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
