"""Folders that an experiment resumes from: held by one run, and never left half written."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from predictors.corpora.dlu import Record
from predictors.errors import InputError
from predictors.learning.folders import MANIFEST


@contextmanager
def claim(folder: Path, job: str) -> Iterator[None]:
    """Hold a folder that is new, empty or from an earlier job of this sort."""
    marker = folder / f".{job}"
    if folder.is_file() or (not marker.exists() and any(folder.glob("[!.]*"))):
        raise InputError(f"{folder} holds something that is no {job}. Name a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    marker.touch()
    # SQLite's lock works on every system, and is freed when its process is killed.
    with closing(sqlite3.connect(marker, timeout=0)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise InputError(
                f"Another {job} is using {folder} ({error}). Wait for it, or name another folder."
            ) from None
        yield


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(text.encode())
    partial.replace(path)


def write_json(path: Path, value: object, indent: int | None = 2) -> None:
    write_text(path, json.dumps(value, indent=indent, allow_nan=False) + "\n")


def read_json(path: Path) -> dict[str, Any]:
    """Empty where there is no file yet."""
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return {}
    except (TypeError, ValueError):
        raise InputError(f"{path} is corrupt. Delete it, and its work is done again.") from None


def fingerprint(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def fingerprint_records(records: Iterable[Record]) -> str:
    """Of what the records say, however their file was laid out."""
    return fingerprint([record.to_json() for record in records])


def fingerprint_place(place: Path) -> str:
    """Of a file, or those directly in a folder. A manifest has the checksums of its model."""
    paths = [place / MANIFEST] if (place / MANIFEST).is_file() else [place, *place.glob("[!.]*")]
    return fingerprint({path.name: _checksum(path) for path in paths if path.is_file()})


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
